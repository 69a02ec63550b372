"""Reads units back. Every way out but a reveal passes through the mask."""

from collections.abc import Callable, Collection, Iterable
from functools import cache
from uuid import UUID

from documents import blobs
from documents.citation import unit_id
from documents.masking import mask_in_place
from documents.models import Text, Unit

WITHDRAWN = "Withdrawn"  # in place of the words, for a reader who comes while their document is going


def read_units(unit_ids: Collection[UUID]) -> dict[UUID, str]:
    return words_of_units(units_by_id(unit_ids))


def units_by_id(unit_ids: Collection[UUID]) -> list[Unit]:
    return list(Unit.objects.filter(id__any=unit_ids).select_related("text")) if unit_ids else []


def heading_paths(
    units: Collection[Unit], read: Callable[[list[Unit]], dict[UUID, str]] | None = None
) -> dict[UUID, list[str]]:
    paths = {unit.id: [unit_id(unit.text_id, index) for index in unit.headings] for unit in units}
    headings = (read or words_of_units)(units_by_id({each for path in paths.values() for each in path}))
    return {each: [headings.get(heading, WITHDRAWN) for heading in path] for each, path in paths.items()}


def words_of_units(units: Iterable[Unit], *, is_masked: bool = True) -> dict[UUID, str]:
    text_of = cache(unless_withdrawn)
    return {
        unit.id: WITHDRAWN
        if (text := text_of(unit.text)) is None
        else mask_in_place(text[unit.start : unit.end], unit.masked_spans if is_masked else ())
        for unit in units
    }


def is_stored(text_id: UUID) -> bool:
    return Text.objects.filter(id=text_id, document__is_withdrawn=False).exists()


def unless_withdrawn(text: Text) -> str | None:
    """Only the database can say that it was. A key that is merely missing is a fault."""
    try:
        return blobs.read(text.document_id, text.sha256).decode()
    except FileNotFoundError:
        if is_stored(text.id):
            raise
        return None
