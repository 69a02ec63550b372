"""Settles every line again from its claims, and compares that with what recall reads."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import groupby, islice
from uuid import UUID

import orjson
from django.db import transaction
from django.utils import timezone
from pydantic import ValidationError

from claims.book import Book
from claims.lines import settle_line
from claims.models import Line
from claims.recovery.sample import Sample
from hyperstruck.purposes import Purpose
from hyperstruck.rows import as_json, fetch
from hyperstruck.scope import Scope, scoped

_AT_A_TIME = 500
_LINES = """
SELECT organization_id, agent_id, end_user, line FROM claims_claim own WHERE {ours}
UNION SELECT organization_id, agent_id, end_user, line FROM claims_line own WHERE {ours} ORDER BY 1, 2, 3
"""


def lines(sample: Sample) -> Iterator[str]:
    for (organization_id, agent_id, end_user), rows in groupby(sample.rows(_LINES), key=lambda row: row[:3]):
        scope = Scope(organization_id, (agent_id,), Purpose.INGEST, end_user)
        while batch := [row[3] for row in islice(rows, _AT_A_TIME)]:
            sample.count += len(batch)
            yield from _faults(scope, batch)


def _faults(scope: Scope, line_ids: list[UUID]) -> list[str]:
    try:
        with transaction.atomic():
            fetch("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            with scoped(scope):
                return [f"Line {each} is not as its claims settle." for each in _differing(scope, line_ids)]
    except (ValidationError, LookupError):
        if len(line_ids) == 1:
            return [f"Line {line_ids[0]} has a claim that cannot be read."]
        return [fault for each in line_ids for fault in _faults(scope, [each])]


def _differing(scope: Scope, line_ids: list[UUID]) -> Iterator[UUID]:
    book, stored = Book(scope, timezone.now()), defaultdict[UUID, dict[str, Line]](dict)
    book.load(line_ids)
    for row in Line.objects.filter(line__any=line_ids):
        stored[row.line] |= dict.fromkeys(row.purposes, row)
    for line_id, claims in book.lines.items():
        rows = stored[line_id]
        # A line whose time has come waits for a job, and until then is as it was just before.
        now = min([book.now, *(row.settle_at - timedelta(microseconds=1) for row in rows.values() if row.settle_at)])
        settled = settle_line(claims, book.attributes.of(claims[0]), now) if claims else {}
        if rows.keys() != settled.keys() or any(
            _plain(columns) != _plain({name: getattr(rows[purpose], name) for name in columns})
            for purpose, columns in settled.items()
        ):
            yield line_id


def _plain(value: object) -> object:
    return orjson.loads(as_json(value))
