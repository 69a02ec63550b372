"""Checks that what is stored is whole and agrees with itself. It changes nothing, and reports only ids."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from claims.recovery import erasures, file_checks, line_checks, row_checks
from claims.recovery.sample import Sample
from hyperstruck.launcher.admin import require_every_row

Check = Callable[[Sample], Iterator[str]]

_CHECKS: dict[str, Check] = {
    "keys": file_checks.keys,
    "blobs": file_checks.hashes,
    "citations": row_checks.citations,
    "edges of the reverse index": row_checks.reverse_index,
    "lines": line_checks.lines,
    "jobs": row_checks.jobs,
    "erasures": erasures.check,
}


@dataclass(frozen=True)
class Finding:
    what: str
    count: int
    faults: list[str]


def verify(admin: Any, organization_id: UUID | None = None) -> Iterator[Finding]:
    require_every_row(admin)
    for what, check in _CHECKS.items():
        count, faults = _run(check, admin, organization_id)
        if faults:
            # Files have no snapshot. One that a job or an erasure removed meanwhile is not wanted the second time.
            faults &= _run(check, admin, organization_id)[1]
        yield Finding(what, count, sorted(faults))


def _run(check: Check, admin: Any, organization_id: UUID | None) -> tuple[int, set[str]]:
    with admin.connection.transaction():
        admin.connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        admin.connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        sample = Sample(admin, organization_id)
        faults = set(check(sample))
    return sample.count, faults
