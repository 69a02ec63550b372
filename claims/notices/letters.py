"""What alerts and digests share: counts by agent and queue, with links, and nothing else."""

from collections.abc import Mapping
from uuid import UUID

from django.conf import settings

from claims.models import Mailbox
from claims.notices.topics import QUEUED, Queued
from hyperstruck import mail
from hyperstruck.access import Person, person_of
from hyperstruck.ids import derived_id
from hyperstruck.models import Membership
from hyperstruck.rows import insert

Counts = Mapping[tuple[UUID, Queued], int]


def member(organization_id: UUID, user_id: UUID) -> Person | None:
    """With the rights that they have at this moment."""
    members = Membership.objects.filter(organization_id=organization_id, user_id=user_id, user__is_active=True)
    found = members.select_related("user", "organization").first()
    return person_of(found) if found else None


def note_in_mailbox(organization_id: UUID, user_id: UUID, **times: object) -> None:
    own = {"id": derived_id("mailbox", organization_id, user_id), "organization_id": organization_id}
    insert([Mailbox(user_id=user_id, **own, **times)], update=tuple(times))


def write_to(person: Person, counts: Counts, subject: str, template: str) -> bool:
    """`subject` may have {what} and {where}."""
    agents = [
        (agent, [(topic.counted(counts[key]), topic.queue.name) for topic in QUEUED if (key := (own, topic)) in counts])
        for own, agent in person.agents.items()
    ]
    agents = [(agent, queues) for agent, queues in agents if queues]
    totals = {topic: sum(number for (_, each), number in counts.items() if each == topic) for topic in QUEUED}
    what = " and ".join(topic.counted(total) for topic, total in totals.items() if total)
    where = agents[0][0].name if len(agents) == 1 else f"{len(agents)} agents"
    context = {"agents": agents, "organization": person.membership.organization.name, "url": settings.LINK_URL}
    return mail.send(person.user.email, subject.format(what=what, where=where), template, context)
