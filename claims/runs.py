"""Accepts reports of runs, once each, and says how they stand."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID, uuid4

import orjson

from claims.models import Run
from hyperstruck import jobs
from hyperstruck.errors import NotFound
from hyperstruck.ids import derived_id
from hyperstruck.models import Job
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope

Closing = Literal["observed_at", "reinforced_at", "declined_at"]

# One statement decides, so of eight copies that arrive at once exactly one is first.
_NOTE = """
INSERT INTO claims_run AS run (id, organization_id, agent_id, end_user, label, job_id, used_claims_well, {closing})
VALUES (%(id)s, %(organization_id)s, %(agent_id)s, %(end_user)s, '', %(job)s, %(used)s, %(now)s)
ON CONFLICT (id) DO UPDATE SET
    {closing} = excluded.{closing},
    job_id = COALESCE(run.job_id, excluded.job_id),
    used_claims_well = COALESCE(excluded.used_claims_well, run.used_claims_well)
WHERE run.{closing} IS NULL
RETURNING job_id
"""


def run_id_of(agent_id: UUID, callers_id: str) -> UUID:
    return derived_id("run", agent_id, callers_id)


def accept_run(
    *,
    scope: Scope,
    run_id: str,
    closing: Closing,
    body: bytes | None,
    used_claims_well: bool | None,
    actor: tuple[UUID, str],
    now: datetime,
) -> bool:
    """Returns whether it is a duplicate. The body is read once, whichever route brings it first."""
    job_id = uuid4() if body else None
    values = {"id": run_id_of(scope.agent_id, run_id), "job": job_id, "used": used_claims_well, "now": now}
    noted = fetch(_NOTE.format(closing=closing), values | scope.owner)
    if body and job_id and noted == [(job_id,)]:
        jobs.enqueue(scope=scope, job_id=job_id, kind="harvest", payload=orjson.dumps(actor) + b"\n" + body, now=now)
    return not noted


def count_waiting_lines(scope: Scope) -> int:
    query = "SELECT count(*) FROM claims_line WHERE agent_id = %s AND is_waiting AND 'read' = ANY (purposes)"
    return int(fetch(query, [scope.agent_id])[0][0])


def run_status(*, scope: Scope, run_id: str) -> dict[str, Any]:
    ids = [run_id_of(agent_id, run_id) for agent_id in scope.agent_ids]
    runs = list(Run.objects.filter(id__any=ids).select_related("job"))
    if not runs:
        raise NotFound("There is no such run.")
    # A key for all agents may have used one id with several.
    run = max(runs, key=lambda each: each.job.accepted_at.timestamp() if each.job else 0)
    state = run.job.state if run.job else Job.State.FINISHED.value
    is_finished = state == Job.State.FINISHED
    return {
        "run_id": run_id,
        "run_kind": "observe",
        "state": state,
        "finished_at": run.job.finished_at if run.job else run.declined_at,
        "claim_count": (run.claim_count or 0) if is_finished else None,
        "learning_count": 0 if is_finished else None,
        "reason": (run.job.reason or None) if run.job else None,
    }
