"""The three queues, as curators see them."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from claims.models import Attribute, Claim, Line, Proposal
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


def held_claims(scope: Scope, *, quiet: bool = False) -> QuerySet[Claim]:
    """Oldest first. The `quiet` ones are free text in ordinary records, which asks for nobody's time."""
    claims = Claim.objects.filter(agent__any=scope.agent_ids, standing=Standing.HELD.value, is_queued=not quiet)
    return claims.filter(ended_at=None).select_related("entity").order_by(*OLDEST_FIRST)


def unfiled_wordings(scope: Scope) -> QuerySet[Attribute]:
    """Each with `claim_id`, of the oldest claim that it has in use."""
    lines = Line.objects.filter(attribute_id=OuterRef(OuterRef("id"))).values("line")
    claims = Claim.objects.filter(line__in=lines, standing=Standing.IN_USE.value, ended_at=None).order_by(*OLDEST_FIRST)
    wordings = (
        Attribute.objects.filter(agent__any=scope.agent_ids, folded_into=None).exclude(homes=[]).defer("embedding")
    )
    return wordings.annotate(claim_id=Subquery(claims.values("id")[:1])).exclude(claim_id=None)


def first_claims_of(wordings: Sequence[Any]) -> list[Claim]:
    claims = Claim.objects.filter(id__any=[wording.claim_id for wording in wordings]).select_related("entity")
    by_id = {claim.id: claim for claim in claims}
    return [by_id[wording.claim_id] for wording in wordings]


def open_proposals(scope: Scope) -> QuerySet[Proposal]:
    proposals = Proposal.objects.filter(agent__any=scope.agent_ids, status=Proposal.Status.PROPOSED.value)
    return proposals.filter(entity__merged_into=None).select_related("entity")


def lines_of(scope: Scope, claims: Sequence[Claim]) -> dict[UUID, Line]:
    lines = Line.objects.filter(agent__any=scope.agent_ids, line__any=[claim.line for claim in claims])
    return {line.line: line for line in lines}


def subject_name(claim: Claim) -> str:
    return claim.entity.name if claim.entity else claim.mention.label
