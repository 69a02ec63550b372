"""Finds the sentences and rows of documents' current versions, by meaning."""

from dataclasses import replace
from functools import partial
from uuid import UUID

from claims.recall.citations import shown_units
from claims.statements import Json
from documents.citation import Citation
from documents.quotes import heading_paths, units_by_id
from hyperstruck import embedding
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

# Up to here an agent's passages are simply all compared. The index is shared, so it serves a small agent badly.
MOST_COMPARED = 2000
_COUNT = "SELECT count(*) FROM (SELECT FROM documents_passage WHERE agent_id = %s AND is_current LIMIT %s) passage"
_FOR_AGENTS = """
AND NOT (SELECT is_reachable FROM documents_document WHERE id = passage.document_id)
AND (SELECT true FROM claims_support support WHERE support.words_id = passage.words_id AND
     (SELECT standing FROM claims_claim WHERE id = support.claim_id) NOT IN ('in_use', 'released') LIMIT 1) IS NULL
"""
_INDEXED = "documents_passage passage WHERE is_current AND embedding IS NOT NULL"
_COMPARED = """(
    SELECT * FROM documents_passage WHERE agent_id = %(agent)s AND is_current AND embedding IS NOT NULL
    ORDER BY (embedding <=> %(vector)s::halfvec) + 0 OFFSET 0) passage WHERE true"""
_NEAREST = """
SELECT unit.id, document.doc_id FROM (
    SELECT id, document_id, embedding <=> %(vector)s::halfvec AS distance FROM {passages}
    AND (%(all_users)s OR end_user = ANY (%(users)s::varchar[])) {visible} {order} LIMIT {limit}) near,
LATERAL (SELECT doc_id, text_id FROM documents_document WHERE id = near.document_id AND NOT is_withdrawn
         OFFSET 0) document,
LATERAL (SELECT id FROM documents_unit WHERE passage_id = near.id AND text_id = document.text_id
         ORDER BY index LIMIT 1) unit
ORDER BY distance, unit.id
"""


def search_passages(*, scope: Scope, question: str, limit: int) -> list[Json] | None:
    """None without the embedding model."""
    if not (vector := embedding.embed(question)):
        return None
    is_curating = scope.purpose == Purpose.CURATE
    # To leave out what a held claim cites, the statement must be able to see that claim. It returns only ids.
    with scoped(scope if is_curating else replace(scope, purpose=Purpose.INGEST)):
        found = _nearest(scope, vector, "" if is_curating else _FOR_AGENTS, limit)
    units = {unit.id: unit for unit in units_by_id(found)}
    words, paths = shown_units(scope, units.values()), heading_paths(units.values(), partial(shown_units, scope))
    return [
        {
            "citation": Citation(
                doc_id, unit.text.sha256, unit.text.segmenter_version, unit.index, 0, len(words[each])
            ),
            "text": words[each],
            "heading_path": paths[each],
        }
        for each, doc_id in found.items()
        if (unit := units.get(each))
    ]


def _nearest(scope: Scope, vector: str, visible: str, limit: int) -> dict[UUID, str]:
    params: dict[str, object] = {"agent": scope.agent_id, "vector": vector}
    params |= {"all_users": scope.sees_all_end_users, "users": list({"", scope.end_user})}
    parts = {"visible": visible, "limit": int(limit)}
    if fetch(_COUNT, [scope.agent_id, MOST_COMPARED])[0][0] == MOST_COMPARED:
        fetch(
            "SELECT set_config('hnsw.iterative_scan', 'strict_order', true), set_config('hnsw.ef_search', '80', true)"
        )
        rows = fetch(_NEAREST.format(passages=_INDEXED, order="ORDER BY distance", **parts), params)
        if len(rows) == limit:
            return dict(rows)
    return dict(fetch(_NEAREST.format(passages=_COMPARED, order="", **parts), params))
