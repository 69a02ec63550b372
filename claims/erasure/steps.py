"""Carries an erasure out. Each step can be repeated, so whoever finds one unfinished does them all again."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from uuid import UUID

from django.db import connection
from django.utils import timezone

from claims.erasure import journal, traces
from claims.erasure.plans import Kind, Plan, Tally
from claims.erasure.rows import delete_rows
from claims.erasure.tombstones import lock_name
from claims.notices.events import ERASURE_FINISHED, announce
from documents import withdrawal
from documents.models import Document
from hyperstruck import jobs
from hyperstruck.models import Agent, ApiKey, AuditEvent, Erasure, Organization, Tombstone
from hyperstruck.organizations import scopes_where
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope, scoped

# What the dry run counted, and deleting the rows does not count again.
_COUNTED_BEFORE = ("keys", "jobs", "uploads", "results", "linked", "passing", "other_agents")
_ANY_UNFINISHED = "SELECT $2 FROM hyperstruck_erasure WHERE organization_id = $1 AND completed_at IS NULL LIMIT 1"


def erasing(organization_id: UUID, *agent_ids: UUID) -> Scope:
    return Scope(organization_id, agent_ids, Purpose.ERASE)


@contextmanager
def alone_with(agent_ids: Iterable[UUID], *, waits_for_jobs: bool = False) -> Iterator[None]:
    """Waits for jobs that have begun to write, and keeps the others from beginning. The locks go with the process.

    An agent's row cannot go while a job is so much as reading, so its deletion `waits_for_jobs` to end.
    """
    with ExitStack() as locks:
        for agent_id in sorted(agent_ids):
            for name in [f"jobs {agent_id}"] * waits_for_jobs + [lock_name(agent_id)]:
                fetch("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [name])
                locks.callback(_unlock, name, connection.connection)
        yield


def begin(plan: Plan, tally: Tally) -> None:
    """Once this is committed the erasure will finish, whatever becomes of this process."""
    with scoped(plan.scope):
        marks = plan.model_dump(exclude={"parts"}) | {"agent_ids": list(plan.agent_ids)}
        Erasure.objects.create(plan=plan.model_dump(mode="json"), tally=tally.model_dump(mode="json"), **marks)
        present = set(Agent.objects.filter(id__any=plan.agent_ids).values_list("id", flat=True))
        for part in (each for each in plan.parts if each.agent_id in present):
            owner = plan.scope_of(part).owner
            insert([Tombstone(id=mark, at=plan.at, **owner) for mark in set(part.tombstones)], update=("at",))
            Document.objects.filter(id__any=part.documents).update(is_withdrawn=True)
        if plan.takes_agents:
            keys = ApiKey.objects.filter(organization_id=plan.organization_id, revoked_at=None)
            (keys.filter(agent__any=present) if plan.kind == Kind.AGENT else keys).update(revoked_at=plan.at)
        event = {"kind": f"{plan.kind.value}_erased", "actor_id": plan.actor_id, "subject_id": plan.id, "at": plan.at}
        AuditEvent.objects.create(organization_id=plan.organization_id, **event)


def finish(organization_id: UUID, erasure_id: UUID) -> None:
    """The caller is `alone_with` its agents."""
    with scoped(erasing(organization_id)):
        erasure = Erasure.objects.get(id=erasure_id)
    if erasure.completed_at:
        return
    plan, tally = Plan.model_validate(erasure.plan), Tally.model_validate(erasure.tally)
    journal.write_entry(journal.Entry(plan=plan, tally=tally))
    if not erasure.rows_deleted_at:  # after that, the same `doc_id` can be another document's
        _destroy_keys(plan)
        tally = _delete_rows(plan, tally)
    _complete(plan, _delete_files(tally))


def finish_earlier(scope: Scope) -> None:
    """Those of these agents' that are under way, or were cut short."""
    for erasure in _unfinished(scope.organization_id):
        if not set(erasure.agent_ids).isdisjoint(scope.agent_ids):
            _take_over(erasure)


def organizations_with_unfinished() -> list[UUID]:
    return [scope.organization_id for scope in scopes_where(Purpose.ERASE, _ANY_UNFINISHED)]


def finish_abandoned(organization_id: UUID) -> None:
    """For the sweep, of which only one at a time waits behind a long erasure."""
    if unfinished := _unfinished(organization_id):
        with jobs.holding(f"erasures {organization_id}") as is_ours:
            for erasure in unfinished if is_ours else ():
                _take_over(erasure)


def _unfinished(organization_id: UUID) -> list[Erasure]:
    with scoped(erasing(organization_id)):
        waiting = Erasure.objects.filter(organization_id=organization_id, completed_at=None)
        return list(waiting.defer("plan", "tally").order_by("at"))


def _take_over(erasure: Erasure) -> None:
    with alone_with(erasure.agent_ids, waits_for_jobs=erasure.kind in (Kind.AGENT, Kind.ORGANIZATION)):
        finish(erasure.organization_id, erasure.id)


def _destroy_keys(plan: Plan) -> None:
    for part in plan.parts:
        withdrawal.destroy_keys(part.documents)
    with scoped(plan.scope):
        for part in plan.parts:
            traces.cancel(traces.jobs_of(plan, part), timezone.now())
        Erasure.objects.filter(id=plan.id, keys_destroyed_at=None).update(keys_destroyed_at=timezone.now())


def _delete_rows(plan: Plan, tally: Tally) -> Tally:
    with scoped(plan.scope):
        counts, files = delete_rows(plan, timezone.now())
        counts += Counter({name: tally.of(name) for name in _COUNTED_BEFORE})
        tally = tally.model_copy(update={"counts": dict(counts), "files": files})
        Erasure.objects.filter(id=plan.id).update(tally=tally.model_dump(mode="json"), rows_deleted_at=timezone.now())
    return tally


def _delete_files(tally: Tally) -> Tally:
    counts = tally.counts | {"files": withdrawal.delete_files(tally.files)}
    return tally.model_copy(update={"counts": counts, "files": {}})


def _complete(plan: Plan, tally: Tally) -> None:
    outcome = journal.write_outcome(plan.id, journal.Outcome(tally=tally, completed_at=timezone.now()))
    with scoped(plan.scope):
        if plan.kind == Kind.ORGANIZATION:
            Organization.objects.filter(id=plan.organization_id).delete()
        Erasure.objects.filter(id=plan.id).update(plan=None, **outcome.model_dump(mode="json"))
        announce(plan.organization_id, ERASURE_FINISHED, "erasure_ids", [plan.id], kind=plan.kind.value)


def _unlock(name: str, locked_on: object) -> None:
    if connection.connection is locked_on:  # a connection that was lost took its locks with it
        fetch("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [name])
