"""Makes an edition's passages the ones that search finds. Each is embedded once, while the text is being read."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from documents.models import Passage
from documents.outline import Form, Outline, Segment
from documents.texts import Edition
from hyperstruck import embedding
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope

AT_A_TIME = 100
_STORED = "SELECT id, is_current, embedding IS NOT NULL FROM documents_passage WHERE document_id = %s"


class StorePassages(Protocol):
    def __call__(self, *, leaving: int = 0) -> None: ...


@contextmanager
def indexing(scope: Scope, edition: Edition) -> Iterator[StorePassages]:
    """Nothing is written until the function that it yields is called. What that leaves is stored after the block."""
    stored = fetch(_STORED, [edition.document.id]) if edition.document.head_id else []
    current = dict(zip(edition.passage_ids, edition.masked.units, strict=True))
    embedded = {each for each, _, has_vector in stored if has_vector}
    marks = {"document_id": edition.document.id, "is_current": True, **scope.owner}
    new = {each: _meaning_of(unit, edition.masked) for each, unit in current.items() if each not in embedded}

    def store(*, leaving: int = 0) -> None:
        while len(vectors) > leaving:
            batch = [vectors.popleft() for _ in range(min(AT_A_TIME, len(vectors)))]
            passages = [
                Passage(id=each, words_id=edition.words_ids[current[each].index], embedding=vector.result(), **marks)
                for each, vector in batch
            ]
            insert(passages, update=("embedding",))

    with embedding.embedding_aside(new) as vectors:
        yield store
        store()
    if turned := [each for each, was_current, _ in stored if was_current != (each in current)]:
        fetch("UPDATE documents_passage SET is_current = NOT is_current WHERE id = ANY(%s)", [turned])


def _meaning_of(unit: Segment, outline: Outline) -> str:
    """A sentence often leaves its topic to the heading, and a cell to its column."""
    words = unit.text
    if unit.form == Form.ROW and unit.lead is not None:
        pairs = zip(outline.units[unit.lead].cells, unit.cells, strict=False)
        words = ", ".join(f"{name.text}: {cell.text}" for name, cell in pairs if cell.text)
    return f"{unit.headings[-1]}: {words}" if unit.headings and unit.form != Form.HEADING else words
