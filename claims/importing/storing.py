"""Reads a recorded run into an agent: for good, or in a rehearsal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from claims.harvest import harvest_runs
from claims.importing.records import Recorded
from claims.management.reporting import Outcome, word_for_unfinished
from claims.models import Run
from claims.runs import accept_run, payload_of, run_id_of
from documents import blobs
from hyperstruck import jobs
from hyperstruck.errors import Outage, Refusal
from hyperstruck.models import Agent, Job
from hyperstruck.purposes import Purpose
from hyperstruck.rows import insert
from hyperstruck.scope import Scope, end_user_key, scoped

_ACTOR = UUID(int=0), "the import command"
NEW, _KNOWN = "new", "already there"


def store_run(agent: Agent, run: Recorded) -> Callable[[], Outcome]:
    """It is read when the outcome is asked for, together with the others that have been stored by then."""
    with scoped(_scope(agent, run)) as scope:
        stored = Run.objects.filter(id=run_id_of(agent.id, run.run_id)).select_related("job")
        is_known = stored.filter(job__isnull=False).exists() or accept_run(
            scope=scope,
            run_id=run.run_id,
            closing="observed_at",
            body=run.body,
            used_claims_well=None,
            actor=_ACTOR,
            now=timezone.now(),
            rings=False,
        )
        job = stored.get().job
    return partial(_see_through, job, _KNOWN if is_known else _new(run))


def _see_through(job: Job | None, word: str) -> Outcome:
    if job and job.due_at:
        job = jobs.see_through(job)
    if job and job.state != Job.State.FINISHED:
        return word_for_unfinished(job), job.reason
    return word, ""


@contextmanager
def rehearsal() -> Iterator[None]:
    """Nothing done inside lasts. The agent's other work waits until it ends."""
    with transaction.atomic(), blobs.only_in_memory():
        yield
        transaction.set_rollback(True)


def rehearse_run(agent: Agent, run: Recorded) -> Outcome:
    """Not through the queue, whose worker would also take the agent's real jobs and destroy their keys."""
    now = timezone.now()
    try:
        with scoped(_scope(agent, run)) as scope:
            if not insert([Run(id=run_id_of(agent.id, run.run_id), label="", reported_at=now, **scope.owner)]):
                return _KNOWN, ""
            insert([job := Job(id=uuid4(), kind="harvest", accepted_at=now, **scope.owner)])
            harvest_runs(scope=scope, payloads={job: payload_of(_ACTOR, run.body)})
    except (Outage, Refusal) as cause:
        return "failed", str(cause)
    return _new(run), ""


def _scope(agent: Agent, run: Recorded) -> Scope:
    return Scope(agent.organization_id, (agent.id,), Purpose.INGEST, end_user_key(run.user_id))


def _new(run: Recorded) -> str:
    """Counted apart, or a log in a form that is not understood would pass for one that was read."""
    return NEW if run.has_steps else "with no tool call"
