"""Durable jobs. PostgreSQL holds the promise; Celery is only the bell, and carries only an organization's id."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import accumulate, takewhile
from uuid import UUID, uuid4

from cryptography.exceptions import InvalidTag
from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from hyperstruck import backlog, bells, memos, vault
from hyperstruck.errors import CannotStart, Outage, Refusal
from hyperstruck.logs import telling_of_jobs
from hyperstruck.models import Job, Spool
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

MOST_ATTEMPTS = 4
# After this long an agent's work goes to the back of the queue, so that a bulk load starves nobody.
TURN_SECONDS = 1
MOST_TOGETHER, MOST_BYTES_TOGETHER = max(settings.JOBS_TOGETHER.values()), 64 * 1024
_OUTAGE_WAIT, _LONGEST_WAIT = timedelta(seconds=5), timedelta(minutes=2)

_ENQUEUE = """
WITH spooled AS (
    INSERT INTO hyperstruck_spool (id, organization_id, agent_id, end_user, sealed)
    VALUES (%(id)s, %(organization_id)s, %(agent_id)s, %(end_user)s, %(sealed)s)
) INSERT INTO hyperstruck_job
    (id, organization_id, agent_id, end_user, kind, state, size, attempts, reason, accepted_at, due_at)
VALUES (%(id)s, %(organization_id)s, %(agent_id)s, %(end_user)s, %(kind)s, 'queued', %(size)s, 0, '', %(now)s, %(now)s)
"""
_REQUEST = """
INSERT INTO hyperstruck_job
    (id, organization_id, agent_id, end_user, kind, state, attempts, reason, accepted_at, due_at)
SELECT %(id)s, %(organization_id)s, %(agent_id)s, '', %(kind)s::varchar, 'queued', 0, '', %(now)s, %(now)s WHERE (
    SELECT true FROM hyperstruck_job WHERE agent_id = %(agent_id)s AND due_at IS NOT NULL
    AND state = 'queued' AND kind = %(kind)s::varchar ORDER BY accepted_at DESC LIMIT 1) IS NULL
"""
_DUE = f"SELECT * FROM hyperstruck_job WHERE agent_id = %s AND due_at <= %s ORDER BY accepted_at LIMIT {MOST_TOGETHER}"
_START = """
UPDATE hyperstruck_job
SET attempts = attempts + 1, state = CASE WHEN state IN ('finished', 'refused') THEN state ELSE 'running' END
WHERE id = ANY(%s) RETURNING *
"""

logger = logging.getLogger(__name__)


class TooSlow(BaseException):
    """Not an Exception, so that no reader takes it for a fault in a file and goes on."""


def enqueue(*, scope: Scope, job_id: UUID, kind: str, payload: bytes, now: datetime, rings: bool = True) -> Job:
    """A command that does the work itself rings no bell."""
    if rings and kind in settings.JOB_KINDS_LIMITED:
        backlog.require_room(scope.agent_id)
    name = _key_name(job_id)
    job = Job(id=job_id, kind=kind, size=len(payload), accepted_at=now, due_at=now, **scope.owner)
    sealed = vault.make_key(name).seal(payload, name=name)
    fetch(_ENQUEUE, {"id": job_id, "kind": kind, "size": job.size, "now": now, "sealed": sealed} | scope.owner)
    if rings:
        transaction.on_commit(lambda: bells.ring(scope.organization_id))
    return job


def request(scope: Scope, kind: str) -> None:
    """For work that has no input, and needs doing once however often it is asked for."""
    now = timezone.now()
    fetch(_REQUEST, {"id": uuid4(), "kind": kind, "now": now} | scope.owner)
    transaction.on_commit(lambda: bells.ring(scope.organization_id))


def work(agent_id: UUID, *, seconds: float = TURN_SECONDS) -> bool:
    """Takes one turn at an agent's jobs, in order of arrival. False if another worker is at them."""
    with holding(f"jobs {agent_id}") as is_ours:
        deadline, locked_on = time.monotonic() + seconds, connection.connection
        # After a lost connection Django makes another, which does not hold the lock.
        while is_ours and connection.connection is locked_on and time.monotonic() < deadline:
            if not (started := _start_next(agent_id)):
                break
            if len(started) == 1:
                _attempt(started[0])
            else:
                _attempt_together(started)
            memos.forget()
    return is_ours


@contextmanager
def holding(lock: str) -> Iterator[bool]:
    """Yields whether it was free. It goes with the connection, so a killed worker's job is free at once."""
    ((is_taken,),) = fetch("SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", [lock])
    locked_on = connection.connection
    try:
        yield is_taken
    finally:
        if is_taken and connection.connection is locked_on:
            fetch("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [lock])


def see_through(job: Job) -> Job:
    """Works, or waits for the worker, until the job has ended or has been put off."""
    while True:
        job = Job.objects.get(id=job.id)
        if not job.due_at or job.due_at > timezone.now():
            return job
        if not work(job.agent_id):
            time.sleep(0.05)


def retry(job: Job) -> None:
    Job.objects.filter(id=job.id, state=Job.State.FAILED).update(
        state=Job.State.QUEUED, attempts=0, due_at=timezone.now()
    )
    transaction.on_commit(lambda: bells.ring(job.organization_id))


def _key_name(job_id: UUID) -> str:
    return vault.key_name("jobs", job_id)


def scope_of(job: Job) -> Scope:
    return Scope(job.organization_id, (job.agent_id,), Purpose.INGEST, job.end_user)


def _start_next(agent_id: UUID) -> list[Job]:
    """The next job, and those behind it that can share its transaction."""
    due = list(Job.objects.raw(_DUE, [agent_id, timezone.now()]))
    due = due and due[: settings.JOBS_TOGETHER.get(due[0].kind, 1)]
    sizes = accumulate(job.size for job in due)
    together = list(takewhile(lambda job: next(sizes) <= MOST_BYTES_TOGETHER and _can_join(job, due[0]), due))
    # The attempt is counted before it is made, so that a job which kills its worker also runs out of them.
    started = Job.objects.raw(_START, [[job.id for job in together or due[:1]]]) if due else ()
    return sorted(started, key=lambda job: job.accepted_at)


def _can_join(job: Job, first: Job) -> bool:
    is_alike = (job.kind, job.end_user) == (first.kind, first.end_user)
    return is_alike and job.state == Job.State.QUEUED and not job.attempts


def _attempt_together(started: list[Job]) -> None:
    """If it fails, each has had an attempt, and so is next tried alone: that finds whose fault it was."""
    try:
        _run(*started)
    except (Exception, TooSlow) as error:
        if not isinstance(error, Outage | Refusal):
            logger.warning(
                "%s jobs could not be read together, and are tried one at a time.", len(started), exc_info=True
            )
        Job.objects.filter(id__any=[job.id for job in started], state=Job.State.RUNNING).update(state=Job.State.QUEUED)
    else:
        _let_go(*started)


def _attempt(job: Job) -> None:
    if job.state == Job.State.RUNNING:
        if job.attempts > MOST_ATTEMPTS:
            return _put_back(job, reason="The worker stopped each time that it tried this job.", wait=None)
        try:
            _run(job)
        except (Outage, CannotStart) as outage:
            return _put_off(job, str(outage), getattr(outage, "payload", None))
        except TooSlow as reason:
            return _put_back(job, reason=str(reason), wait=None)
        except Refusal as refusal:
            _refuse(job, str(refusal))
        except Exception as error:
            logger.exception("Job %s failed.", job.id)
            return _handle_failure(job, error)
    elif job.state == Job.State.REFUSED:  # an erasure cancelled it, and may have had to leave its row in the spool
        _refuse(job, job.reason)
    return _let_go(job)


def _let_go(*ended: Job) -> None:
    # Only after the commit, and a job stays due until it is done: a crash here loses nothing.
    for job in ended:
        vault.destroy_key(_key_name(job.id))
    fetch("UPDATE hyperstruck_job SET due_at = NULL WHERE id = ANY(%s)", [[job.id for job in ended]])


@telling_of_jobs
def _run(*started: Job) -> None:
    names, first = {job.id: _key_name(job.id) for job in started}, started[0]
    with scoped(scope_of(first)) as scope:
        spooled = fetch("DELETE FROM hyperstruck_spool WHERE id = ANY(%s) RETURNING id, sealed", [list(names)])
        keys = vault.fetch_keys([names[job_id] for job_id, _ in spooled])
        opened = {job_id: keys[names[job_id]].open(sealed, name=names[job_id]) for job_id, sealed in spooled}
        handler = import_string(settings.JOB_HANDLERS[first.kind])
        if first.kind in settings.JOBS_TOGETHER:
            handler(scope=scope, payloads={job: opened.get(job.id, b"") for job in started})
        else:
            handler(scope=scope, job=first, payload=opened.get(first.id, b""))
        _end(started, Job.State.FINISHED)


def _refuse(job: Job, reason: str) -> None:
    with scoped(scope_of(job)):
        Spool.objects.filter(id=job.id).delete()
        _end([job], Job.State.REFUSED, reason)


def _end(ended: Sequence[Job], state: Job.State, reason: str = "") -> None:
    fetch(
        "UPDATE hyperstruck_job SET state = %s, reason = %s, finished_at = %s WHERE id = ANY(%s)",
        [state.value, reason, timezone.now(), [job.id for job in ended]],
    )


def _put_off(job: Job, reason: str, payload: bytes | None = None) -> None:
    """An outage is not the job's fault, so it costs no attempt. The longer it lasts, the less often we ask."""
    job.attempts -= 1
    wait = min(max((timezone.now() - job.accepted_at) / 4, _OUTAGE_WAIT), _LONGEST_WAIT)
    _put_back(job, reason=reason, wait=wait)
    if payload and Job.objects.filter(id=job.id, state=Job.State.QUEUED).exists():  # and not cancelled
        name = _key_name(job.id)
        with scoped(scope_of(job)):
            Spool.objects.filter(id=job.id).update(sealed=vault.fetch_key(name).seal(payload, name=name))


def _handle_failure(job: Job, error: Exception) -> None:
    if isinstance(error, InvalidTag | FileNotFoundError):
        reason = "A key that it needs is missing, or was wrapped by another master key."
    elif _is_outage(error):
        return _put_off(job, "The database or the file store is unavailable.")
    else:
        reason = f"It could not be read ({type(error).__name__}). The worker's log shows where."
    wait = timedelta(seconds=2**job.attempts) if job.attempts < MOST_ATTEMPTS else None
    return _put_back(job, reason=reason, wait=wait)


def _is_outage(error: Exception) -> bool:
    # Class 54 is a limit that this job's own data passed.
    is_too_large = (getattr(error.__cause__, "sqlstate", None) or "").startswith("54")
    return isinstance(error, OSError | OperationalError | InterfaceError) and not is_too_large


def _put_back(job: Job, *, reason: str, wait: timedelta | None) -> None:
    Job.objects.filter(id=job.id).exclude(state__in=(Job.State.FINISHED, Job.State.REFUSED)).update(
        state=Job.State.QUEUED if wait else Job.State.FAILED,
        due_at=timezone.now() + wait if wait else None,
        attempts=job.attempts,
        reason=reason,
    )
