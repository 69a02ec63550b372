"""Claims that a document still stands behind, though its current version no longer has their words."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from uuid import UUID

from claims.attributes import Attributes
from claims.ingest.earlier import NOT_RETIRED
from claims.models import Claim
from claims.rules.guards import starting_guard
from claims.rules.states import PROTECTING, Standing
from documents.models import Document
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope

_VANISHED = f"""
WITH gone AS MATERIALIZED (
    SELECT words_id FROM documents_passage WHERE document_id = %(document)s AND NOT is_current
    EXCEPT SELECT words_id FROM documents_passage WHERE document_id = %(document)s AND is_current
), said AS MATERIALIZED (
    SELECT DISTINCT ON (claim_id) support.* FROM gone, LATERAL (
        SELECT claim_id, unit_id, source, arrived_at, document_id,
            (sighting #>> '{{citation,unit_index}}')::int AS index
        FROM claims_support WHERE words_id = gone.words_id OFFSET 0) support
    WHERE %(claims)s::uuid[] IS NULL OR claim_id = ANY (%(claims)s::uuid[]) ORDER BY claim_id, arrived_at DESC
)
SELECT claim_id, unit_id FROM (SELECT * FROM said ORDER BY arrived_at DESC, index, claim_id OFFSET 0) support
WHERE (SELECT ended_at IS NULL AND standing IN ('in_use', 'released', 'held', 'waiting') AND EXISTS (
           SELECT FROM jsonb_array_elements(backings) backing
           WHERE backing ->> 'left' IS NULL AND backing #>> '{{last,origin,source}}' = support.source)
       FROM claims_claim WHERE id = support.claim_id)
AND {NOT_RETIRED} AND (
    SELECT true FROM claims_support other WHERE other.document_id = support.document_id
    AND other.claim_id = support.claim_id
    AND (other.words_id IN (SELECT words_id FROM gone)) IS NOT TRUE LIMIT 1) IS NULL
OFFSET %(skip)s LIMIT %(limit)s
"""


class Bar(StrEnum):
    """Why a claim cannot be retired."""

    ROUTE = "A payment route ends only when a steward confirms another."
    PROTECTED = "This value is protected. Only a verdict or a correction, by someone who may change it, ends it."
    CHANGE_IS_HELD = "A change to this value is held. Release or reject that first."
    OUTSIDERS = "An outsider could have written the current version, so what it leaves out ends nothing of ours."


def vanished_from(
    document: Document, *, among: Collection[UUID] | None = None, skip: int = 0, limit: int | None = None
) -> dict[UUID, UUID]:
    """For a curator's scope. Each claim's id with that of the unit which last said it, latest version first."""
    params = {"document": document.id, "claims": None if among is None else list(among), "skip": skip, "limit": limit}
    return dict(fetch(_VANISHED, params))


def bars_to_retiring(scope: Scope, document: Document, claims: Sequence[Claim]) -> dict[UUID, Bar]:
    protected, bars = protected_among(scope, claims), {}
    held = Claim.objects.filter(line__any={c.line for c in claims}, ended_at=None, standing=Standing.HELD.value)
    changing = set(held.filter(is_reachable=False).values_list("line", flat=True))
    for claim in claims:
        if claim.route:
            bars[claim.id] = Bar.ROUTE
        elif claim.id in protected or claim.standing == Standing.WAITING:
            bars[claim.id] = Bar.PROTECTED
        elif claim.line in changing and claim.standing == Standing.IN_USE:
            bars[claim.id] = Bar.CHANGE_IS_HELD
        elif document.is_reachable and not claim.is_reachable:
            bars[claim.id] = Bar.OUTSIDERS
    return bars


def protected_among(scope: Scope, claims: Sequence[Claim]) -> set[UUID]:
    attributes = Attributes(scope)
    attributes.load({claim.attribute for claim in claims})
    return {
        claim.id
        for claim in claims
        if attributes.guard_of(claim.attribute) in PROTECTING
        or starting_guard(claim.attribute, claim.qualifiers) in PROTECTING
    }
