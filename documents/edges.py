"""The reverse index: what cites this?"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from documents.citation import Citation, unit_id
from documents.models import SupportEdge
from hyperstruck.ids import derived_id
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope

_NOBODY, _LAST_UNIT = UUID(int=0), 2**31 - 1
_EDGES = """
SELECT {columns} FROM documents_text text, LATERAL (
    SELECT id, unit_index, record_id, start, "end" FROM record_support_edges edge
    WHERE text_id = text.id AND unit_index BETWEEN %(first)s AND %(last)s AND record_kind = %(kind)s {where}) edge
WHERE text.document_id = %(document)s AND text.sha256 = COALESCE(%(sha256)s, text.sha256)
AND segmenter_version = COALESCE(%(segmenter)s, segmenter_version) {then}
"""
_COLUMNS = 'record_id::text, sha256, segmenter_version, unit_index, start, "end", text.id::text, edge.id::text'
_PAGE = """AND (unit_index, id) > (CASE text.id WHEN %(text)s THEN %(unit)s ELSE -1 END, %(edge)s::uuid)
ORDER BY unit_index, id LIMIT %(limit)s"""


class Citing(NamedTuple):
    record_id: str
    citation: Citation
    position: tuple[str, int, str]  # at which the next page begins


@dataclass(frozen=True)
class Cited:
    """A document, one of its texts, or one unit; and the kind of record that is asked for."""

    document_id: UUID
    doc_id: str
    record_kind: str
    text_sha256: str | None = None
    unit_index: int | None = None
    segmenter_version: str | None = None
    seen_in: str = ""  # a table whose policies say which of these records the caller may know of

    def count(self) -> int:
        return int(fetch(_EDGES.format(columns="count(*)", where=self._visible, then=""), self._params)[0][0])

    def record_ids(self) -> list[str]:
        """All of them, as one string from the database, which costs far less than a row for each."""
        ((found,),) = fetch(
            _EDGES.format(columns="array_agg(record_id)::text", where=self._visible, then=""), self._params
        )
        return found[1:-1].split(",") if found else []

    def page(self, *, after: tuple[str, int, str] | None, limit: int) -> list[Citing]:
        sql = _EDGES.format(
            columns=_COLUMNS,
            where=f"{self._visible} {_PAGE}",
            then="AND text.id >= %(text)s ORDER BY text.id, unit_index, edge.id LIMIT %(limit)s",
        )
        text, unit, edge = after or (str(_NOBODY), -1, str(_NOBODY))
        rows = fetch(sql, self._params | {"text": UUID(text), "unit": unit, "edge": edge, "limit": limit})
        return [Citing(row[0], Citation(self.doc_id, *row[1:6]), (row[6], row[3], row[7])) for row in rows]

    @property
    def _visible(self) -> str:
        return f"AND (SELECT true FROM {self.seen_in} WHERE id = edge.record_id)" if self.seen_in else ""

    @property
    def _params(self) -> dict[str, object]:
        first, last = (0, _LAST_UNIT) if self.unit_index is None else (self.unit_index, self.unit_index)
        params = {"document": self.document_id, "sha256": self.text_sha256, "kind": self.record_kind}
        return params | {"segmenter": self.segmenter_version, "first": first, "last": last}


def add_edges(scope: Scope, record_kind: str, citing: Iterable[tuple[UUID, UUID, Citation]]) -> None:
    """Each is a record's id, a document's id and a citation into it. One that is already there is skipped."""
    edges, owner = [], scope.owner
    for record_id, document_id, citation in citing:
        text = citation.text_id(document_id)
        edges.append(
            SupportEdge(
                id=derived_id("edge", text, citation.unit_index, citation.start, record_id),
                unit_id=unit_id(text, citation.unit_index),
                text_id=text,
                unit_index=citation.unit_index,
                record_kind=record_kind,
                record_id=record_id,
                start=citation.start,
                end=citation.end or 0,
                **owner,
            )
        )
    insert(edges)
