"""Shares the workers: organizations take turns, and so do the agents of each."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn
from uuid import UUID

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone

from hyperstruck import bells, jobs
from hyperstruck.models import Organization
from hyperstruck.rows import fetch

MOST_PROCESSOR_SECONDS = 30 * 60

# Hops from agent to agent along the index, so that it costs the same however many jobs each has waiting.
_WITH_DUE_JOBS = """
WITH RECURSIVE waiting AS (
    (SELECT organization_id, agent_id FROM hyperstruck_job WHERE due_at <= %(now)s ORDER BY agent_id LIMIT 1)
  UNION ALL
    SELECT next.* FROM waiting, LATERAL (
        SELECT organization_id, agent_id FROM hyperstruck_job
        WHERE due_at <= %(now)s AND agent_id > waiting.agent_id ORDER BY agent_id LIMIT 1) next
) SELECT * FROM waiting
"""


def ring_for_waiting_jobs() -> None:
    for organization_id in {organization_id for organization_id, _ in _waiting()}:
        bells.ring(organization_id)


def answer_bell(organization_id: UUID) -> None:
    """A bell that finds no seat, or no free agent, is dropped: whoever is at work rings when their turn ends."""
    bells.silence(organization_id)
    if _take_turn(organization_id) and _waiting_agents(organization_id):
        bells.ring(organization_id)


def _take_turn(organization_id: UUID) -> bool:
    last_served, agents = f"turn:{organization_id}", _waiting_agents(organization_id)
    last = UUID(int=cache.get(last_served, 0) if len(agents) > 1 else 0)
    for agent_id in sorted(agents, key=lambda each: (each <= last, each)):
        with jobs.holding(f"jobs {agent_id}") as is_free:
            if is_free:
                with _seat(organization_id) as is_seated:
                    if is_seated and len(agents) > 1:
                        cache.set(last_served, agent_id.int)
                        bells.ring(organization_id)  # another worker may be idle
                    return is_seated and _work_within_limit(agent_id)
    return False


@contextmanager
def _seat(organization_id: UUID) -> Iterator[bool]:
    """Where there are several organizations, no one of them has every worker, however long its jobs take."""
    is_shared = Organization.objects.exclude(id=organization_id).exists()
    for seat in range(max(1, (settings.ALL_WORKER_PROCESSES or settings.CELERY_WORKER_CONCURRENCY) - is_shared)):
        with jobs.holding(f"seat {seat} {organization_id}") as is_taken:
            if is_taken:
                yield True
                return
    yield False


def _work_within_limit(agent_id: UUID) -> bool:
    """Counts processor time, since a job may rightly wait long for a language model."""
    signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_PROCESSOR_SECONDS)
    # A library's own loop never lets that handler run. This signal has none, so it ends the process.
    signal.setitimer(signal.ITIMER_PROF, MOST_PROCESSOR_SECONDS + 300)
    try:
        return jobs.work(agent_id)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.setitimer(signal.ITIMER_PROF, 0)


def _give_up(*_: object) -> NoReturn:
    raise jobs.TooSlow(f"It was stopped after {MOST_PROCESSOR_SECONDS // 60:.0f} minutes of processor time.")


def _waiting_agents(organization_id: UUID) -> list[UUID]:
    return [agent_id for owner, agent_id in _waiting() if owner == organization_id]


def _waiting() -> list[tuple[UUID, ...]]:
    return fetch(_WITH_DUE_JOBS, {"now": timezone.now()})
