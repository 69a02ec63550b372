"""Follows a document forward: its versions, their cited units, the claims, what replaced those, and who was told."""

from typing import Any

from claims.models import Claim
from claims.recall.reveal import with_masks
from claims.statements import Json
from claims.supports import RECORD_KIND
from documents.citation import Citation
from documents.models import Document
from hyperstruck.rows import fetch

MOST_LINKS, MOST_RECALLS = 5000, 100_000
_LINEAGE = f"""
WITH RECURSIVE walk(kind, id, parent) AS (
    SELECT 'version', id, NULL::uuid FROM documents_version
    WHERE document_id = %(document)s AND sha256 = COALESCE(%(version)s, sha256)
  UNION
    SELECT next.*, walk.id FROM walk, LATERAL (
        SELECT DISTINCT 'unit', edge.unit_id FROM documents_version version
        JOIN documents_text own ON own.id = version.text_id
        JOIN documents_text sibling ON sibling.document_id = own.document_id AND sibling.sha256 = own.sha256
        JOIN record_support_edges edge ON edge.text_id = sibling.id
        WHERE walk.kind = 'version' AND version.id = walk.id AND unit_index = COALESCE(%(unit)s, unit_index)
      UNION ALL
        SELECT 'claim', record_id FROM documents_unit unit
        JOIN record_support_edges edge ON edge.text_id = unit.text_id AND unit_index = unit.index
        WHERE walk.kind = 'unit' AND unit.id = walk.id AND record_kind = '{RECORD_KIND}'
      UNION ALL
        SELECT 'claim', replaced_by FROM claims_claim
        WHERE walk.kind = 'claim' AND id = walk.id AND replaced_by IS NOT NULL
    ) next
), walked AS MATERIALIZED (
    SELECT * FROM walk LIMIT {MOST_LINKS + 1}
), links AS (
    SELECT * FROM walked
  UNION ALL
    SELECT DISTINCT 'run', run_id, claim FROM (
        SELECT run_id, unnest(claim_ids) AS claim FROM (
            SELECT * FROM claims_offer WHERE agent_id = %(agent)s AND at >= %(since)s
            ORDER BY at DESC LIMIT {MOST_RECALLS}) recent) offered
    WHERE (claim IN (SELECT id FROM walked)) IS TRUE
  LIMIT {MOST_LINKS + 1}
)
SELECT kind, id, parent, CASE kind
    WHEN 'version' THEN (SELECT json_build_object('version', sha256, 'relation', relation, 'created_at', created_at)
                         FROM documents_version WHERE id = links.id)
    WHEN 'unit' THEN (SELECT json_build_array(sha256, segmenter_version, index, 0, "end" - start)
                      FROM documents_unit unit JOIN documents_text text ON text.id = text_id WHERE unit.id = links.id)
    WHEN 'claim' THEN NULL
    ELSE (SELECT json_build_object('run_id', NULLIF(label, '')) FROM claims_run WHERE id = links.id) END
FROM links
"""
_RELATIONS = {("version", "unit"): "contains", ("unit", "claim"): "supports", ("claim", "claim"): "replaced_by"}


def lineage_of(document: Document, *, version: str | None, unit_index: int | None) -> Json:
    """For a curator's scope. The graph is one statement."""
    params = {"document": document.id, "agent": document.agent_id, "since": document.created_at}
    rows = fetch(_LINEAGE, params | {"version": version, "unit": unit_index})
    links = rows[:MOST_LINKS]
    nodes = {node: {"id": node, "kind": kind, **_facts(document, kind, facts)} for kind, node, _, facts in links}
    for claim in with_masks(list(Claim.objects.filter(id__any=[i for i, n in nodes.items() if n["kind"] == "claim"]))):
        shown = ("line", "entity_id", "attribute", "qualifiers", "value", "standing", "ended_at")
        nodes[claim.id] |= {"subject": claim.mention.label, **{name: getattr(claim, name) for name in shown}}
    edges = [
        {"from": parent, "to": node, "relation": _RELATIONS.get((nodes[parent]["kind"], kind), "offered_to")}
        for kind, node, parent, _ in links
        if parent in nodes
    ]
    return {"nodes": list(nodes.values()), "edges": edges, "is_complete": len(rows) <= MOST_LINKS}


def _facts(document: Document, kind: str, facts: Any) -> Json:
    return (
        {"citation": Citation(document.doc_id, *facts)}
        if kind == "unit"
        else facts or ({"run_id": None} if kind == "run" else {})
    )
