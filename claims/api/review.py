"""The three queues, and people's decisions on them."""

from contextlib import AbstractContextManager
from typing import Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router

from claims import queues
from claims.actions.attributes import adopt
from claims.actions.held import decide_held
from claims.actions.proposals import resolve_proposal
from claims.api.shapes.decisions import HeldPage, LinesTouched, ProposalPage, ProposalResolved, UnfiledPage
from claims.api.writes import CurationWrite, asking, lines_touched
from claims.filing import SOURCE, TOOL
from claims.models import Attribute, Claim, Decision, Line, Proposal
from claims.recall.display import rendered
from claims.recall.reveal import with_masks
from claims.rules.evidence import last_sighting
from claims.rules.values import written
from claims.statements import Json
from hyperstruck.api.base import reply
from hyperstruck.api.callers import Call, calling
from hyperstruck.api.description import needs
from hyperstruck.api.paging import Paged
from hyperstruck.purposes import Purpose

router = Router(tags=["Review queues"])


class QueueQuery(Paged):
    quiet: bool = False


class Adoption(CurationWrite):
    attribute_id: UUID


class Resolution(CurationWrite):
    status: Literal["confirmed", "rejected"]


def _curating(request: HttpRequest) -> AbstractContextManager[Call]:
    return calling(request, need="claims:curate", purpose=Purpose.CURATE)


@router.get("/org/claims/quarantine", response=HeldPage, openapi_extra=needs("claims:curate"))
def list_held(request: HttpRequest, query: Query[QueueQuery]) -> HttpResponse:
    """List held claims.

    Gives what waits for a person, oldest first, across the agents that the caller curates.
    """
    with _curating(request) as call:
        held = queues.held_claims(quiet=query.quiet).filter(agent__any=call.scope.agent_ids)
        claims, cursor = query.page(call.scope.organization_id, held, queues.OLDEST_FIRST)
        lines = queues.lines_of(call.scope, with_masks(claims))
    return reply(
        {"items": [_row(claim, lines[claim.line]) | _why_held(claim) for claim in claims], "next_cursor": cursor}
    )


@router.get("/org/claims/abstained", response=UnfiledPage, openapi_extra=needs("claims:curate"))
def list_unfiled(request: HttpRequest, query: Query[Paged]) -> HttpResponse:
    """List unfiled claims.

    Gives one claim for each wording that might mean a known attribute, with its likely homes.
    """
    with _curating(request) as call:
        unfiled = queues.unfiled_wordings().filter(agent__any=call.scope.agent_ids)
        wordings, cursor = query.page(call.scope.organization_id, unfiled, ("id",))
        claims = queues.first_claims_of(wordings)
        lines = queues.lines_of(call.scope, claims)
        named = Attribute.objects.filter(
            agent__any=call.scope.agent_ids, name__any={h for w in wordings for h in w.homes}
        )
        ids = {(agent, name): own for agent, name, own in named.values_list("agent_id", "name", "id")}
    items = [
        _row(claim, lines[claim.line])
        | {"attribute": {"id": wording.id, "name": wording.name}}
        | {"likely_homes": [{"id": ids[claim.agent_id, name], "name": name} for name in wording.homes]}
        for wording, claim in zip(wordings, claims, strict=True)
    ]
    return reply({"items": items, "next_cursor": cursor})


@router.get("/org/claims/split-proposals", response=ProposalPage, openapi_extra=needs("claims:curate"))
def list_proposals(request: HttpRequest, query: Query[Paged]) -> HttpResponse:
    """List split proposals.

    A line whose value keeps flipping gets a proposal to split it by what the value follows.
    """
    with _curating(request) as call:
        proposals = queues.open_proposals().filter(agent__any=call.scope.agent_ids)
        page, cursor = query.page(call.scope.organization_id, proposals, ("created_at", "id"))
    return reply({"items": list(map(_proposal, page)), "next_cursor": cursor})


@router.post(
    "/agents/{agent_id}/claims/{claim_id}/release",
    response=LinesTouched,
    openapi_extra=needs("claims:curate", 409, person=True),
)
def release(request: HttpRequest, agent_id: UUID, claim_id: UUID, body: CurationWrite) -> HttpResponse:
    """Release a held claim.

    A reachable claim becomes reference material, and any other goes into use. A payment route or a protected change
    takes a verdict instead.
    """
    ask = asking(request, agent_id, body)
    return reply(lines_touched(ask, decide_held(ask=ask, claim_id=claim_id, kind=Decision.Kind.RELEASE)))


@router.post(
    "/agents/{agent_id}/claims/{claim_id}/reject",
    response=LinesTouched,
    openapi_extra=needs("claims:curate", 409, person=True),
)
def reject(request: HttpRequest, agent_id: UUID, claim_id: UUID, body: CurationWrite) -> HttpResponse:
    """Reject a held claim.

    It stays on record for curators only. The same value from the same source is not queued again.
    """
    ask = asking(request, agent_id, body)
    return reply(lines_touched(ask, decide_held(ask=ask, claim_id=claim_id, kind=Decision.Kind.REJECT)))


@router.post(
    "/agents/{agent_id}/claims/{claim_id}/adopt",
    response=LinesTouched,
    openapi_extra=needs("claims:curate", 409, person=True),
)
def adopt_claim(request: HttpRequest, agent_id: UUID, claim_id: UUID, body: Adoption) -> HttpResponse:
    """File an unfiled claim.

    Files its wording under the attribute. Send the wording's own attribute to keep it apart.
    """
    ask = asking(request, agent_id, body)
    return reply(lines_touched(ask, adopt(ask=ask, claim_id=claim_id, attribute_id=body.attribute_id)))


@router.post(
    "/agents/{agent_id}/claims/split-proposals/{proposal_id}/resolve",
    response=ProposalResolved,
    openapi_extra=needs("claims:curate", 409, person=True),
)
def resolve_split(request: HttpRequest, agent_id: UUID, proposal_id: UUID, body: Resolution) -> HttpResponse:
    """Decide a split proposal.

    Confirming it refiles the line's claims by the proposed qualifier.
    """
    resolve_proposal(ask=asking(request, agent_id, body), proposal_id=proposal_id, status=Proposal.Status(body.status))
    return reply({"request_id": body.request_id, "proposal_id": proposal_id, "status": body.status})


def _row(claim: Claim, line: Line) -> Json:
    return {
        "claim_id": claim.id,
        "revision": line.revision,
        "agent_id": claim.agent_id,
        "entity_id": claim.entity_id,
        "canonical_name": queues.subject_name(claim),
        "statement": rendered(f"{claim.wording}: {written(claim.value)}"),
        "channel_trust": "untrusted" if claim.is_reachable else "trusted",
        "provenance_class": _provenance_class(claim),
        "recorded_at": claim.recorded_at,
    }


def _provenance_class(claim: Claim) -> str:
    genre = last_sighting(claim.backings).origin.genre
    return {"tool_result": "tool", "correction": "agent"}.get(genre, "document")


def _why_held(claim: Claim) -> Json:
    seen = last_sighting(claim.backings)
    return {
        "quarantine_cause": claim.cause,
        "corroboration_count": sum(bool(backing.independent_from) for backing in claim.backings),
        "provenance": {
            "channel": seen.origin.channel,
            "source_id": seen.origin.label,
            "source_time": seen.moment.at,
            "author": seen.origin.author or None,
            "genre": seen.origin.genre,
        },
    }


def _proposal(proposal: Proposal) -> Json:
    return {
        "proposal_id": proposal.id,
        "agent_id": proposal.agent_id,
        "entity_id": proposal.entity_id,
        "canonical_name": proposal.entity.name,
        "attribute_key": proposal.attribute,
        "classification": {SOURCE: "source", TOOL: "tool", "": "volatile"}.get(proposal.qualifier, "argument"),
        "proposed_qualifier": proposal.qualifier or None,
        "status": proposal.status,
        "created_at": proposal.created_at,
    }
