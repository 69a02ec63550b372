"""Reads units back. Every way out passes through the mask."""

from collections.abc import Collection, Iterable
from functools import cache
from uuid import UUID

from documents import blobs
from documents.masking import mask_in_place
from documents.models import Unit


def read_units(unit_ids: Collection[UUID]) -> dict[UUID, str]:
    units = Unit.objects.filter(id__any=unit_ids).select_related("text") if unit_ids else ()
    return {unit.id: words for unit, words in _decrypted(units)}


def read_around(agent_id: UUID, unit_id: UUID, *, each_side: int) -> tuple[list[str], str, list[str]]:
    """The units before, the unit itself, and those after."""
    cited = Unit.objects.get(id=unit_id)
    near = Unit.objects.filter(
        agent_id=agent_id, text_id=cited.text_id, index__range=(cited.index - each_side, cited.index + each_side)
    )
    lines = [words for _, words in _decrypted(near.select_related("text").order_by("index"))]
    at = min(cited.index, each_side)
    return lines[:at], lines[at], lines[at + 1 :]


def _decrypted(units: Iterable[Unit]) -> list[tuple[Unit, str]]:
    text_of = cache(lambda document_id, sha256: blobs.read(document_id, sha256).decode())
    return [
        (
            unit,
            mask_in_place(text_of(unit.text.document_id, unit.text.sha256)[unit.start : unit.end], unit.masked_spans),
        )
        for unit in units
    ]
