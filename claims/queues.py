"""What is in each queue. Every query is for a curator's scope, and its caller says which agents."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from claims.models import Attribute, Claim, Line, Proposal
from claims.models.entities import UNFILED
from claims.models.lines import CHANGE_WAITS, IN_CONFLICT, ROUTE_WAITS
from claims.recall.reveal import with_masks
from claims.rules.states import Standing
from hyperstruck.errors import NotFound
from hyperstruck.scope import Scope

OLDEST_FIRST = ("recorded_at", "id")


def access_claim_by_id(claim_id: UUID) -> Claim:
    """In the caller's scope, where a hidden claim and a missing one are the same."""
    claim = Claim.objects.filter(id=claim_id).exclude(standing=Standing.ABSORBED.value).select_related("entity").first()
    if not claim:
        raise NotFound("There is no such claim.")
    return with_masks([claim])[0]


def unconfirmed_routes() -> QuerySet[Line]:
    return Line.objects.filter(ROUTE_WAITS)


def protected_changes() -> QuerySet[Line]:
    return Line.objects.filter(CHANGE_WAITS)


def conflicts() -> QuerySet[Line]:
    return Line.objects.filter(IN_CONFLICT)


def held_claims(*, quiet: bool = False) -> QuerySet[Claim]:
    """The `quiet` ones are free text in ordinary records, which asks for nobody's time."""
    claims = Claim.objects.filter(standing__fixed=Standing.HELD.value, is_queued=not quiet, ended_at=None)
    return claims.select_related("entity")


def unfiled_wordings() -> QuerySet[Attribute]:
    return with_first_claim(Attribute.objects.filter(UNFILED)).exclude(claim_id=None)


def with_first_claim(wordings: QuerySet[Attribute]) -> QuerySet[Any]:
    """Each with `claim_id`, of a claim that it has in use."""
    claims = Claim.objects.filter(line=OuterRef("line"), standing=Standing.IN_USE.value, ended_at=None)
    lines = Line.objects.filter(attribute_id=OuterRef("id")).annotate(claim_id=Subquery(claims.values("id")[:1]))
    return wordings.defer("embedding").annotate(claim_id=Subquery(lines.exclude(claim_id=None).values("claim_id")[:1]))


def first_claims_of(wordings: Sequence[Any]) -> list[Claim]:
    claims = Claim.objects.filter(id__any=[wording.claim_id for wording in wordings]).select_related("entity")
    by_id = {claim.id: claim for claim in claims}
    return [by_id[wording.claim_id] for wording in wordings]


def open_proposals() -> QuerySet[Proposal]:
    proposals = Proposal.objects.filter(status=Proposal.Status.PROPOSED.value, entity__merged_into=None)
    return proposals.select_related("entity")


def lines_of(scope: Scope, claims: Sequence[Claim]) -> dict[UUID, Line]:
    lines = Line.objects.filter(agent__any=scope.agent_ids, line__any=[claim.line for claim in claims])
    return {line.line: line for line in lines}


def subject_name(claim: Claim) -> str:
    return claim.entity.name if claim.entity else claim.mention.label
