"""What came of reading each version."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from claims.models import Run
from documents.models import Version
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope


@dataclass(frozen=True)
class Reading:
    in_use: int
    held: int  # or otherwise kept out of use
    retired: int
    dropped: int  # secrets
    unread: list[str]
    follows: str  # the version before it, if there was one

    @property
    def found(self) -> int:
        return self.in_use + self.held


def readings_of(scope: Scope, version_ids: Collection[UUID | None]) -> dict[UUID | None, Reading]:
    """A count can betray a held claim, so only a curator is given any."""
    if scope.purpose != Purpose.CURATE:
        return {}
    found = Version.objects.filter(id__any=version_ids).values_list("id", "unread", "previous_version")
    versions = {each: (unread, follows) for each, unread, follows in found}
    return {
        run.id: Reading(
            run.claim_count or 0,
            run.held_count or 0,
            run.retired_count or 0,
            sum((run.dropped or {}).values()),
            *versions[run.id],
        )
        for run in Run.objects.filter(id__any=versions)
    }
