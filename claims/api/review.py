"""The held queue, and people's decisions on it."""

from typing import Annotated
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Query, Router
from pydantic import BaseModel, ConfigDict, Field

from claims import queues
from claims.decisions import decide_claim
from claims.models import Claim, Decision, Line
from claims.recall.display import rendered
from claims.recall.items import load_items
from claims.rules.evidence import last_sighting
from claims.statements import Json, as_said
from hyperstruck.api.base import reply
from hyperstruck.api.callers import calling, require_person
from hyperstruck.api.paging import Paged
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped

router = Router()


class QueueQuery(Paged):
    quiet: bool = False


class CurationWrite(BaseModel):
    model_config = ConfigDict(extra="forbid")

    request_id: UUID
    note: Annotated[str, Field(max_length=2000)] | None = None
    revision: int | None = None


@router.get("/org/claims/quarantine")
def list_held(request: HttpRequest, query: Query[QueueQuery]) -> HttpResponse:
    with calling(request, need="claims:curate", purpose=Purpose.CURATE) as call:
        held = queues.held_claims(call.scope, quiet=query.quiet)
        claims, cursor = query.page(call.scope.organization_id, held, queues.OLDEST_FIRST)
        lines = queues.lines_of(call.scope, claims)
    return reply({"items": [_review_row(claim, lines[claim.line]) for claim in claims], "next_cursor": cursor})


@router.post("/agents/{agent_id}/claims/{claim_id}/release")
def release(request: HttpRequest, agent_id: UUID, claim_id: UUID, body: CurationWrite) -> HttpResponse:
    return _decide(request, agent_id, claim_id, Decision.Kind.RELEASE, body)


@router.post("/agents/{agent_id}/claims/{claim_id}/reject")
def reject(request: HttpRequest, agent_id: UUID, claim_id: UUID, body: CurationWrite) -> HttpResponse:
    return _decide(request, agent_id, claim_id, Decision.Kind.REJECT, body)


def _decide(
    request: HttpRequest, agent_id: UUID, claim_id: UUID, kind: Decision.Kind, body: CurationWrite
) -> HttpResponse:
    person = require_person(request, agent_id)
    claim = decide_claim(
        person=person,
        agent_id=agent_id,
        claim_id=claim_id,
        kind=kind,
        request_id=body.request_id,
        revision=body.revision,
        note=body.note or "",
        now=timezone.now(),
    )
    with scoped(person.viewing(agent_id)):
        return reply({"request_id": body.request_id, "claims": load_items([claim.line])})


def _review_row(claim: Claim, line: Line) -> Json:
    seen = last_sighting(claim.backings)
    return {
        "claim_id": claim.id,
        "revision": line.revision,
        "agent_id": claim.agent_id,
        "entity_id": claim.entity_id,
        "canonical_name": queues.subject_name(claim),
        "statement": rendered(as_said(claim)),
        "channel_trust": "untrusted" if claim.is_reachable else "trusted",
        "provenance_class": "tool" if seen.moment.step else "document",
        "recorded_at": claim.recorded_at,
        "quarantine_cause": claim.cause,
        "corroboration_count": sum(backing.is_independent for backing in claim.backings),
        "provenance": {
            "channel": seen.origin.channel,
            "source_id": seen.origin.label,
            "source_time": seen.moment.at,
            "author": seen.origin.author or None,
            "genre": seen.origin.genre,
        },
    }
