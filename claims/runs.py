"""Accepts reports of runs, once each."""

from datetime import datetime
from typing import Literal
from uuid import UUID, uuid4

import orjson

from claims.models import Run
from claims.upkeep import offered_to, released_claims
from hyperstruck import jobs
from hyperstruck.errors import Conflict, NotFound
from hyperstruck.ids import derived_id
from hyperstruck.models import AuditEvent, Job
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope

Closing = Literal["observed_at", "reinforced_at", "declined_at"]

# One statement decides, so of eight copies that arrive at once exactly one is first.
_NOTE = """
INSERT INTO claims_run AS run (id, organization_id, agent_id, end_user, label, job_id, used_claims_well,
    reported_at, {closing})
VALUES (%(id)s, %(organization_id)s, %(agent_id)s, %(end_user)s, '', %(job)s, %(used)s, %(now)s, %(now)s)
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
    rings: bool = True,
) -> bool:
    """Returns whether it is a duplicate. The body is read once, whichever route brings it first."""
    job_id, own_id = uuid4() if body else None, run_id_of(scope.agent_id, run_id)
    values = {"id": own_id, "job": job_id, "used": used_claims_well, "now": now}
    noted = fetch(_NOTE.format(closing=closing), values | scope.owner)
    if body and job_id and noted == [(job_id,)]:
        jobs.enqueue(scope=scope, job_id=job_id, kind="harvest", payload=payload_of(actor, body), now=now, rings=rings)
    if noted == [(None,)] and released_claims(scope).filter(entity__any=offered_to([own_id])[own_id].entities).exists():
        jobs.enqueue(scope=scope, job_id=uuid4(), kind="decline", payload=own_id.bytes, now=now)
    return not noted


def payload_of(actor: tuple[UUID, str], body: bytes) -> bytes:
    return orjson.dumps(actor) + b"\n" + body


def retry_run(*, scope: Scope, run_id: UUID, actor_id: UUID) -> None:
    if not (run := Run.objects.filter(id=run_id).select_related("job").first()):
        raise NotFound("There is no such run.")
    if not run.job or run.job.state != Job.State.FAILED:
        raise Conflict("Only a run that has failed can be retried.")
    jobs.retry(run.job)
    marks = {"kind": "job_retried", "actor_id": actor_id, "subject_id": run.job.id}
    AuditEvent.objects.create(organization_id=scope.organization_id, **marks)


def count_waiting_lines(scope: Scope) -> int:
    query = "SELECT count(*) FROM claims_line WHERE agent_id = %s AND is_waiting AND 'read' = ANY (purposes)"
    return int(fetch(query, [scope.agent_id])[0][0])
