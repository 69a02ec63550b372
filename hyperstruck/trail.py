"""Reads the audit trail. An event holds only ids, so names are looked up as they are today."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from hyperstruck import audit
from hyperstruck.access import Person
from hyperstruck.errors import NotFound, Refusal
from hyperstruck.keyset import rows_after
from hyperstruck.models import ApiKey, AuditEvent, Invitation, Space, User
from hyperstruck.organizations import administering
from hyperstruck.rows import fetch
from hyperstruck.scope import scoped

MOST_EXPORTED = 50_000
_ORDER = ("-at", "-id")
# Steps from one value to the next in an index, so it costs the same however many events each has.
_DISTINCT = """
WITH RECURSIVE found(value) AS (
    (SELECT {0} FROM hyperstruck_auditevent WHERE organization_id = %(id)s ORDER BY {0} LIMIT 1)
    UNION ALL
    SELECT (SELECT {0} FROM hyperstruck_auditevent WHERE organization_id = %(id)s AND {0} > value ORDER BY {0} LIMIT 1)
    FROM found WHERE value IS NOT NULL)
SELECT value FROM found WHERE value IS NOT NULL
"""


class Event(NamedTuple):
    id: UUID
    at: datetime
    kind: str
    actor_id: UUID | None
    subject_id: UUID
    place_id: UUID | None
    detail: str


@dataclass(frozen=True)
class Search:
    actor: UUID | None = None
    kind: str = ""
    since: date | None = None
    until: date | None = None
    id: UUID | None = None


@dataclass(frozen=True)
class Found:
    events: list[Event]
    names: dict[UUID, str]


@dataclass(frozen=True)
class Choices:
    kinds: list[str]
    actors: list[UUID]


def choices(actor: Person) -> Choices:
    """What there is to search by, people who have left and kinds that other parts record included."""
    actor.require_admin()
    with scoped(administering(actor.organization_id)):
        found = (fetch(_DISTINCT.format(column), {"id": actor.organization_id}) for column in ("kind", "actor_id"))
        return Choices(*([value for (value,) in rows] for rows in found))


def find(actor: Person, search: Search, *, before: UUID | None, most: int, also_name: Collection[UUID] = ()) -> Found:
    """The newest first, from after the event `before`."""
    actor.require_admin()
    with scoped(administering(actor.organization_id)):
        # One id or kind is in most events and another in none, so no one plan suits a search.
        fetch("SELECT set_config('plan_cache_mode', 'force_custom_plan', true)")
        position = AuditEvent.objects.filter(id=before).values_list("at", "id").first() if before else None
        if before and not position:
            raise NotFound("There is no such event.")
        events = _read(rows_after(_matching(actor, search), _ORDER, position)[:most])
        return Found(events, _names(actor, events, also_name))


def export(actor: Person, search: Search, file_type: str) -> Found:
    actor.require_admin()
    actor.require_fresh_sign_in()
    with scoped(administering(actor.organization_id)):
        matching = _matching(actor, search)
        if matching[MOST_EXPORTED:].exists():
            raise Refusal(f"More than {MOST_EXPORTED:,} events match. Export a few dates at a time.")
        events = _read(matching.order_by(*_ORDER))
        audit.record(actor, "audit_exported", actor.organization_id, detail=f"{len(events):,} as {file_type.upper()}")
        return Found(events, _names(actor, events, ()))


def _matching(actor: Person, search: Search) -> QuerySet[AuditEvent]:
    wanted: dict[str, Any] = {
        "actor_id": search.actor,
        "kind": search.kind,
        "at__gte": search.since and datetime.combine(search.since, time.min, UTC),
        "at__lte": search.until and datetime.combine(search.until, time.max, UTC),
    }
    events = AuditEvent.objects.filter(organization_id=actor.organization_id, **{k: v for k, v in wanted.items() if v})
    if not search.id:
        return events
    return events.filter(Q(subject_id=search.id) | Q(place_id=search.id) | Q(actor_id=search.id) | Q(id=search.id))


def _read(events: QuerySet[AuditEvent]) -> list[Event]:
    return [Event(*row) for row in events.values_list(*Event._fields)]


def _names(actor: Person, events: Sequence[Event], more: Collection[UUID]) -> dict[UUID, str]:
    ids = {*more, *(each for event in events for each in (event.actor_id, event.subject_id, event.place_id) if each)}
    ours = {"organization_id": actor.organization_id, "id__any": ids}
    return {
        # By address, since anyone can give themselves any name.
        **dict(User.objects.filter(id__any=ids).values_list("id", "email")),
        **dict(Invitation.objects.filter(**ours).values_list("id", "email")),
        **{key: f"the key “{label}”" for key, label in ApiKey.objects.filter(**ours).values_list("id", "label")},
        **{space: f"the space {name}" for space, name in Space.objects.values_list("id", "name")},
        **{agent.id: f"the agent {agent.name}" for agent in actor.agents.values()},
    }
