"""An upload's text, as units and passages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from documents import blobs, segmenter
from documents.citation import Citation, text_id, unit_id
from documents.masking import Span, mask_in_place
from documents.models import Document, Text, Unit
from documents.outline import Form, Outline
from hyperstruck.ids import derived_id
from hyperstruck.rows import append, fetch, insert
from hyperstruck.scope import Scope

_COPY = """
SELECT true FROM documents_text text, LATERAL (
    SELECT FROM documents_version WHERE text_id = text.id AND NOT is_reachable LIMIT 1) version
WHERE text.sha256 = %(sha256)s AND text.document_id <> %(document)s LIMIT 1
"""


@dataclass(frozen=True)
class Edition:
    """One text of a document, as today's segmenter splits it."""

    document: Document
    outline: Outline
    masked_spans: Sequence[Sequence[Span]]  # for each unit

    @cached_property
    def sha256(self) -> str:
        return blobs.sha256_of(self.outline.text.encode())

    @cached_property
    def id(self) -> UUID:
        return text_id(self.document.id, self.sha256, segmenter.VERSION)

    @cached_property
    def masked(self) -> Outline:
        """What may be shown, embedded or sent to a model. Offsets are the same."""
        units = [
            replace(unit, text=mask_in_place(unit.text, spans)) if spans else unit
            for unit, spans in zip(self.outline.units, self.masked_spans, strict=True)
        ]
        shown = {old.text: new.text for old, new in zip(self.outline.units, units, strict=True) if old is not new}
        if shown:
            units = [replace(unit, headings=tuple(shown.get(each, each) for each in unit.headings)) for unit in units]
        spans = [
            (u.start + a, u.start + b) for u, spans in zip(units, self.masked_spans, strict=True) for a, b in spans
        ]
        return Outline(mask_in_place(self.outline.text, spans), units)

    @cached_property
    def passage_ids(self) -> list[UUID]:
        units = self.outline.units
        leads = ("" if unit.lead is None else units[unit.lead].text for unit in units)
        return [
            derived_id("passage", self.document.id, unit.headings, lead, unit.text)
            for unit, lead in zip(units, leads, strict=True)
        ]

    @cached_property
    def words_ids(self) -> list[UUID]:
        return [derived_id("words", self.document.id, unit.text) for unit in self.outline.units]

    def cite(self, index: int, span: Span) -> Citation:
        return Citation(self.document.doc_id, self.sha256, segmenter.VERSION, index, *span)


def is_copy(edition: Edition) -> bool:
    """Whether another ordinary document has the same text. What an outsider sent first must change nothing."""
    return bool(fetch(_COPY, {"sha256": edition.sha256, "document": edition.document.id}))


def store_edition(scope: Scope, edition: Edition) -> None:
    """What an earlier version stored is not written again."""
    marks = {"document_id": edition.document.id, "sha256": edition.sha256, "segmenter_version": segmenter.VERSION}
    if insert([Text(id=edition.id, **marks, **scope.owner)]):
        append(list(_units(scope, edition)))


def _units(scope: Scope, edition: Edition) -> Iterator[Unit]:
    path: list[int] = []
    owner = scope.owner
    for unit, spans, passage in zip(edition.outline.units, edition.masked_spans, edition.passage_ids, strict=True):
        if unit.form == Form.HEADING:
            path = [*path[: len(unit.headings) - 1], unit.index]
        yield Unit(
            id=unit_id(edition.id, unit.index),
            text_id=edition.id,
            index=unit.index,
            start=unit.start,
            end=unit.end,
            masked_spans=spans,
            headings=path[: len(unit.headings)],
            passage_id=passage,
            words_id=edition.words_ids[unit.index],
            **owner,
        )
