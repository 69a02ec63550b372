"""The calls that an agent makes around each run."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Router

from claims import runs
from claims.api.shapes.runs import Accepted, Recall, RunStatus
from claims.episodes import Label, LongText, Report, RunId, RunLoopRequest, SentReport
from claims.ingest.distill import Distill, accept_distill
from claims.recall.resolve import Recalled, resolve
from claims.run_status import status_of_run
from hyperstruck.api.base import reply
from hyperstruck.api.callers import Call, calling
from hyperstruck.api.description import needs
from hyperstruck.errors import NotFound
from hyperstruck.purposes import Purpose

router = Router(tags=["Run loop"])


class Goal(RunLoopRequest):
    run_id: RunId
    goal: LongText
    tool_in_play: object = None
    resolve_idempotency_key: Label | None = None


class Declined(RunLoopRequest):
    run_id: RunId
    reason: str


@router.post("/resolve", response=Recall, openapi_extra=needs("agents:read"))
def resolve_goal(request: HttpRequest, body: Goal) -> HttpResponse:
    """Recall claims for a goal.

    Returns the claims in use about the entities that the goal names, as a block for the prompt. Held and reachable
    statements are left out, and with `tool_in_play` everything is.
    """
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


@router.post("/observe", response={202: Accepted}, openapi_extra=needs("agents:write"))
def observe(request: HttpRequest, body: SentReport) -> HttpResponse:
    """Report a finished run.

    Stores the episode, to be read for claims in the background. A new `agent_name` makes the agent, if the key is for
    all agents.
    """
    return _accept(request, body, body.episode.run_id, "observed_at")


@router.post("/reinforce", response={202: Accepted}, openapi_extra=needs("agents:write"))
def reinforce(request: HttpRequest, body: SentReport) -> HttpResponse:
    """Close a run.

    Says whether the claims that were offered served well. The episode is read once, from whichever of this and
    `/observe` comes first.
    """
    used_well = body.episode.outcome.is_success and body.is_delivered is not False
    return _accept(request, body, body.episode.run_id, "reinforced_at", used_well)


@router.post("/decline", response={202: Accepted}, openapi_extra=needs("agents:write"))
def decline(request: HttpRequest, body: Declined) -> HttpResponse:
    """Close a run with nothing to report.

    An unknown run is accepted too.
    """
    return _accept(request, body, body.run_id, "declined_at")


@router.post("/distill", response={202: Accepted}, openapi_extra=needs("agents:write"))
def distill(request: HttpRequest, body: Distill) -> HttpResponse:
    """Send evidence in bulk.

    Stores each item as a document, to be read in the background. The `run_id` must start with `distill:`.
    """

    def store(call: Call) -> bool:
        return accept_distill(scope=call.scope, request=body, actor=call.actor, now=timezone.now())

    return _accepted(request, body, body.run_id, store)


@router.get("/learning-runs/{path:run_id}/status", response=RunStatus, openapi_extra=needs("agents:read"))
def run_status(request: HttpRequest, run_id: str) -> HttpResponse:
    """Get a run's status.

    Once it is `finished`, its claims can be recalled.
    """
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
