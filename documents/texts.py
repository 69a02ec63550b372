"""An upload's text, as units and passages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from documents import blobs, segmenter
from documents.citation import Citation, text_id, unit_id
from documents.masking import Span, mask_in_place
from documents.models import Document, Passage, Text, Unit, Version
from documents.outline import Form, Outline, Segment
from hyperstruck import embedding
from hyperstruck.ids import derived_id
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope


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
    texts = Text.objects.filter(sha256=edition.sha256).exclude(document=edition.document)
    others = set(texts.values_list("document_id", flat=True))
    return Version.objects.filter(document__any=others, text__sha256=edition.sha256, is_reachable=False).exists()


def store_edition(scope: Scope, edition: Edition) -> None:
    """Makes its passages the ones that search finds. What an earlier version stored is not written again."""
    document_id = edition.document.id
    text = Text(
        id=edition.id,
        document_id=document_id,
        sha256=edition.sha256,
        segmenter_version=segmenter.VERSION,
        **scope.owner,
    )
    if insert([text]):
        insert(list(_units(scope, edition)))
    stored = fetch(
        "SELECT id, is_current, embedding IS NOT NULL FROM documents_passage WHERE document_id = %s", [document_id]
    )
    current = dict(zip(edition.passage_ids, edition.masked.units, strict=True))
    if turned := [each for each, was_current, _ in stored if was_current != (each in current)]:
        fetch("UPDATE documents_passage SET is_current = NOT is_current WHERE id = ANY(%s)", [turned])
    embedded = {each for each, _, has_vector in stored if has_vector}
    new = {each: _meaning_of(unit, edition.masked) for each, unit in current.items() if each not in embedded}
    for ids, vectors in embedding.embed_all(new):
        marks = {"document_id": document_id, "is_current": True, **scope.owner}
        passages = [
            Passage(id=each, words_id=edition.words_ids[current[each].index], embedding=vector, **marks)
            for each, vector in zip(ids, vectors, strict=True)
        ]
        insert(passages, update=("embedding",))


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


def _meaning_of(unit: Segment, outline: Outline) -> str:
    """A sentence often leaves its topic to the heading, and a cell to its column."""
    words = unit.text
    if unit.form == Form.ROW and unit.lead is not None:
        pairs = zip(outline.units[unit.lead].cells, unit.cells, strict=False)
        words = ", ".join(f"{name.text}: {cell.text}" for name, cell in pairs if cell.text)
    return f"{unit.headings[-1]}: {words}" if unit.headings and unit.form != Form.HEADING else words
