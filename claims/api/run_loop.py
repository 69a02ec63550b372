"""The calls that an agent makes around each run."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Router

from claims import runs
from claims.episodes import Label, LongText, Report, RunId, RunLoopRequest
from claims.ingest.distill import Distill, accept_distill
from claims.recall.resolve import Recalled, resolve
from claims.run_status import status_of_run
from hyperstruck.api.base import reply
from hyperstruck.api.callers import Call, calling
from hyperstruck.errors import NotFound
from hyperstruck.purposes import Purpose

router = Router()


class Goal(RunLoopRequest):
    run_id: RunId
    goal: LongText
    tool_in_play: object = None
    resolve_idempotency_key: Label | None = None


class Declined(RunLoopRequest):
    run_id: RunId
    reason: str


@router.post("/resolve")
def resolve_goal(request: HttpRequest, body: Goal) -> HttpResponse:
    with calling(
        request, need="agents:read", purpose=Purpose.STEER, agent_name=body.agent_name, user_id=body.user_id
    ) as call:
        if body.tool_in_play:
            recalled = Recalled("suppressed")
        elif not call.scope.agent_ids:
            recalled = Recalled("no_entity_named")
        else:
            recalled = resolve(
                scope=call.scope,
                run_id=body.run_id,
                goal=body.goal,
                user_id=body.user_id,
                hides_personal=call.hides_personal,
                now=timezone.now(),
            )
    return reply(
        {
            "injected_text": None,
            "offered_learning_ids": [],
            "is_all_offered": False,
            "has_reported_outcomes": False,
            "injected_facts_text": recalled.text,
            "offered_claim_ids": recalled.claim_ids,
            "claims": recalled.items or None,
            "fact_lane": {
                "outcome": recalled.outcome,
                "is_complete": recalled.outcome != "bound_partial",
                "is_degraded": False,
            },
        }
    )


@router.post("/observe")
def observe(request: HttpRequest, body: Report) -> HttpResponse:
    return _accept(request, body, body.episode.run_id, "observed_at")


@router.post("/reinforce")
def reinforce(request: HttpRequest, body: Report) -> HttpResponse:
    used_well = body.episode.outcome.is_success and body.is_delivered is not False
    return _accept(request, body, body.episode.run_id, "reinforced_at", used_well)


@router.post("/decline")
def decline(request: HttpRequest, body: Declined) -> HttpResponse:
    return _accept(request, body, body.run_id, "declined_at")


@router.post("/distill")
def distill(request: HttpRequest, body: Distill) -> HttpResponse:
    def store(call: Call) -> bool:
        return accept_distill(scope=call.scope, request=body, actor=call.actor, now=timezone.now())

    return _accepted(request, body, body.run_id, store)


@router.get("/learning-runs/{path:run_id}/status")
def run_status(request: HttpRequest, run_id: str) -> HttpResponse:
    with calling(request, need="agents:read", purpose=Purpose.READ) as call:
        return reply(status_of_run(scope=call.scope, run_id=run_id.replace("\0", "")))


def _accept(
    request: HttpRequest, body: RunLoopRequest, run_id: str, closing: runs.Closing, used_well: bool | None = None
) -> HttpResponse:
    def store(call: Call) -> bool:
        return runs.accept_run(
            scope=call.scope,
            run_id=run_id,
            closing=closing,
            body=request.body if isinstance(body, Report) else None,
            used_claims_well=used_well,
            actor=call.actor,
            now=timezone.now(),
        )

    return _accepted(request, body, run_id, store)


def _accepted(request: HttpRequest, body: RunLoopRequest, run_id: str, store: Callable[[Call], bool]) -> HttpResponse:
    with calling(
        request, need="agents:write", purpose=Purpose.INGEST, agent_name=body.agent_name, user_id=body.user_id
    ) as call:
        if not call.scope.agent_ids:
            raise NotFound("There is no such agent, and this caller cannot make one.")
        is_duplicate = store(call)
        waiting = runs.count_waiting_lines(call.scope)
    return reply(
        {"status": "accepted", "run_id": run_id, "is_duplicate": is_duplicate, "keys_awaiting_review": waiting}, 202
    )
