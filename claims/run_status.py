"""Says how a reported run stands."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from claims.models import Run
from claims.runs import run_id_of
from hyperstruck.errors import NotFound
from hyperstruck.models import Job
from hyperstruck.scope import Scope

State = Job.State
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def status_of_run(*, scope: Scope, run_id: str) -> dict[str, Any]:
    ids = [run_id_of(agent_id, run_id) for agent_id in scope.agent_ids]
    runs = list(Run.objects.filter(id__any=ids).select_related("job"))
    if not runs:
        raise NotFound("There is no such run.")
    # A key for all agents may have used one id with several.
    run = max(runs, key=lambda each: (each.job and each.job.accepted_at) or each.observed_at or _LONG_AGO)
    status = status_of(run)
    is_finished = status["state"] == State.FINISHED
    counts = {
        "claim_count": status["claim_count"] if is_finished else None,
        "learning_count": 0 if is_finished else None,
    }
    return {"run_id": run_id} | status | counts


def status_of(run: Run) -> dict[str, Any]:
    return _of_episode(run) if run.items is None else _of_distill(run)


def _of_episode(run: Run) -> dict[str, Any]:
    return {
        "run_kind": "observe",
        "state": _shown(run.job.state) if run.job else State.FINISHED.value,
        "finished_at": run.job.finished_at if run.job else run.declined_at,
        "claim_count": run.claim_count or 0,
        "reason": (run.job.reason or None) if run.job else None,
    }


def _of_distill(run: Run) -> dict[str, Any]:
    """It is finished when each item has been read or has failed, and failed if they all have."""
    items = run.items or []
    jobs = {str(job.id): job for job in Job.objects.filter(id__any=[UUID(i["job"]) for i in items if "job" in i])}
    states = {_shown(job.state) for job in jobs.values()}
    is_waiting = not states.isdisjoint(Job.WAITING)
    own = [UUID(item["job"]) for item in items if item["outcome"] in ("stored", "new_version")]
    ended = max((job.finished_at for job in jobs.values() if job.finished_at), default=_LONG_AGO)
    return {
        "run_kind": "distill",
        "state": states.pop() if len(states) == 1 else (State.RUNNING if is_waiting else State.FINISHED).value,
        "finished_at": None if is_waiting else max(ended, run.observed_at or ended),
        "claim_count": sum(each.claim_count or 0 for each in Run.objects.filter(id__any=own)),
        "documents": [_item(item, jobs.get(item.get("job"))) for item in items],
    }


def _item(item: dict[str, Any], job: Job | None) -> dict[str, Any]:
    shown = {name: value for name, value in item.items() if name != "job"}
    if not job or job.state == State.FINISHED:
        return shown
    outcome = "queued" if job.state in Job.WAITING else job.state
    return shown | {"outcome": outcome, "reason": job.reason or None}


def _shown(state: str) -> str:
    return State.FAILED.value if state in Job.UNSUCCESSFUL else state
