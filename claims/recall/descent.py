"""A few of a document's cited units at a time, with all that came of them. `lineage` has the whole graph."""

from dataclasses import dataclass
from uuid import UUID

from claims.recall.citations import shown_units
from claims.recall.gists import Gist, gists_of, masked_labels, without_bank_codes
from claims.supports import RECORD_KIND
from documents.citation import unit_id
from documents.models import Document
from documents.quotes import units_by_id
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope

MOST_CLAIMS, MOST_RECALLS, MOST_RUNS_NAMED = 5, 2000, 3

# Versions with one text share its units, which are shown under the first. Any segmenter's count.
_CITED = f"""
WITH numbered AS (
    SELECT id, text_id, row_number() OVER (ORDER BY created_at, id) AS number
    FROM documents_version WHERE document_id = %(document)s
), texts AS MATERIALIZED (
    SELECT id, sha256 FROM documents_text WHERE document_id = %(document)s
), first AS (
    SELECT DISTINCT ON (sibling.id) numbered.id AS version, number, sibling.id AS text FROM numbered
    JOIN texts own ON own.id = numbered.text_id JOIN texts sibling ON sibling.sha256 = own.sha256
    ORDER BY sibling.id, number
), page AS (
    SELECT * FROM (SELECT * FROM first ORDER BY number DESC, text OFFSET 0) first, LATERAL (
        SELECT DISTINCT unit_index FROM record_support_edges WHERE text_id = first.text
        ORDER BY unit_index LIMIT %(skip)s::int + %(limit)s::int) edge
    ORDER BY number DESC, text, unit_index OFFSET %(skip)s::int LIMIT %(limit)s::int
)
SELECT version, number, text, unit_index, claims[:{MOST_CLAIMS}], cardinality(claims) FROM page, LATERAL (
    SELECT array_agg(record_id ORDER BY start, record_id) AS claims FROM record_support_edges edge
    WHERE text_id = page.text AND edge.unit_index = page.unit_index AND record_kind = '{RECORD_KIND}') citing
ORDER BY number DESC, text, unit_index
"""
_TOLD = f"""
SELECT claim, cardinality(runs), runs[1], ARRAY(
    SELECT COALESCE((SELECT label FROM claims_run WHERE id = run), '') FROM unnest(runs[:{MOST_RUNS_NAMED}]) run)
FROM (
    SELECT claim, array_agg(run_id ORDER BY at DESC) AS runs FROM (
        SELECT claim, run_id, max(at) AS at FROM (
            SELECT run_id, claim_ids, at FROM claims_offer WHERE agent_id = %(agent)s AND at >= %(since)s
            ORDER BY at DESC LIMIT {MOST_RECALLS}) recent, unnest(claim_ids) claim
        WHERE claim_ids && %(claims)s::uuid[] AND claim = ANY (%(claims)s::uuid[]) GROUP BY claim, run_id) told
    GROUP BY claim) told
"""


@dataclass(frozen=True)
class Told:
    count: int
    last_id: UUID
    latest: list[str]  # their names. A run that was never reported has none.


@dataclass(frozen=True)
class Branch:
    gist: Gist
    told: Told | None
    successor: "Branch | None"


@dataclass(frozen=True)
class Stem:
    version_id: UUID
    version_number: int
    unit_id: UUID
    words: str
    branches: list[Branch]
    more: int  # claims that are not among those


def stems_of(scope: Scope, document: Document, *, skip: int, limit: int) -> list[Stem]:
    """For a curator's scope, newest version first."""
    rows = fetch(_CITED, {"document": document.id, "skip": skip, "limit": limit})
    words = shown_units(scope, units_by_id([unit_id(text, index) for _, _, text, index, *_ in rows]))
    gists = gists_of(scope, {claim for *_, claims, _ in rows for claim in claims or ()})
    gists |= gists_of(scope, {gist.claim.replaced_by for gist in gists.values() if gist.claim.replaced_by})
    words = without_bank_codes(words, gists.values())
    params = {"agent": document.agent_id, "since": document.created_at, "claims": list(gists)}
    offered = fetch(_TOLD, params)
    shown = masked_labels(scope, (name for *_, names in offered for name in names))
    told = {claim: Told(count, last, [shown[name] for name in names]) for claim, count, last, names in offered}

    def branch(gist: Gist, *, goes_on: bool = True) -> Branch:
        successor = gists.get(gist.claim.replaced_by) if goes_on and gist.claim.replaced_by else None
        return Branch(gist, told.get(gist.claim.id), branch(successor, goes_on=False) if successor else None)

    return [
        Stem(
            version,
            number,
            unit_id(text, index),
            words[unit_id(text, index)],
            [branch(gists[each]) for each in dict.fromkeys(claims or ()) if each in gists],
            max(0, (count or 0) - MOST_CLAIMS),
        )
        for version, number, text, index, claims, count in rows
    ]
