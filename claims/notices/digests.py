"""One mail a day of what waits, for a curator who has asked for it."""

from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from claims.models import Mailbox
from claims.notices.alerts import AFTER_A_FAILURE
from claims.notices.letters import Counts, member, note_in_mailbox, write_to
from claims.notices.topics import QUEUED
from hyperstruck.access import Person, Right
from hyperstruck.errors import Forbidden
from hyperstruck.organizations import administering
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

_COUNT = """
SELECT each_agent, count(*) FROM ({items} EXCEPT
    SELECT agent_id, item_id FROM claims_notice
    WHERE organization_id = %(organization)s AND topic = %(topic)s AND is_silent) loud GROUP BY each_agent
"""


def may_take_digest(person: Person) -> bool:
    return person.is_admin or bool(person.agents_with(Right.CURATE))


def takes_digest(person: Person) -> bool:
    with scoped(administering(person.organization_id)):
        return _takers(person.organization_id).filter(user_id=person.user.id).exists()


def choose_digest(*, actor: Person, is_wanted: bool, now: datetime) -> None:
    if is_wanted and not may_take_digest(actor):
        raise Forbidden("The digest is for curators. Ask an admin for the right to curate an agent.")
    with scoped(administering(actor.organization_id)):
        note_in_mailbox(actor.organization_id, actor.user.id, digest_after=_next_after(now) if is_wanted else None)


def owed_a_digest(scope: Scope, now: datetime) -> list[UUID]:
    return list(_takers(scope.organization_id).filter(digest_after__lte=now).values_list("user_id", flat=True))


def send_digest(scope: Scope, user_id: UUID, now: datetime) -> None:
    own = _takers(scope.organization_id).filter(user_id=user_id)
    with scoped(scope):
        if not own.update(digest_after=now + AFTER_A_FAILURE):
            return
        person = member(scope.organization_id, user_id)
        counts = _waiting_for(person) if person else {}
    if not (person and counts) or write_to(person, counts, "Today’s queue for {where}", "notices/digest.txt"):
        with scoped(scope):
            own.update(digest_after=_next_after(now) if person else None)


def _takers(organization_id: UUID) -> QuerySet[Mailbox]:
    return Mailbox.objects.filter(organization_id=organization_id, digest_after__isnull=False)


def _next_after(now: datetime) -> datetime:
    today = now.replace(hour=settings.DIGEST_HOUR, minute=0, second=0, microsecond=0)
    return today if today > now else today + timedelta(days=1)


def _waiting_for(person: Person) -> Counts:
    asked = {"organization": person.organization_id, "agents": list(person.agents_with(Right.CURATE))}
    return {
        (agent_id, topic): number
        for topic in QUEUED
        for agent_id, number in fetch(_COUNT.format(items=topic.of_agents), asked | {"topic": topic.event})
    }
