"""Mails those who can decide on a payment route or a protected change, each of them once for each."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from uuid import UUID

from claims.models import Mailbox, Notice
from claims.notices.letters import member, note_in_mailbox, write_to
from claims.notices.topics import GUARDED, Queued
from hyperstruck import grants
from hyperstruck.access import Right
from hyperstruck.models import Agent, Membership, Role
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

BETWEEN_ALERTS, AFTER_A_FAILURE = timedelta(minutes=10), timedelta(minutes=2)
_MAILED = "UPDATE claims_notice SET mailed_to = mailed_to || %s::uuid WHERE id = ANY(%s)"


def owed_an_alert(scope: Scope, now: datetime) -> list[UUID]:
    loud = Notice.objects.filter(organization_id=scope.organization_id, is_silent=False)
    told = list(loud.filter(topic__any=[t.event for t in GUARDED]).values_list("agent_id", "mailed_to").distinct())
    if not told:
        return []
    resting = Mailbox.objects.filter(organization_id=scope.organization_id, alert_after__gt=now)
    deciders = _deciders(scope)
    owed = {user_id for agent_id, mailed_to in told for user_id in deciders[agent_id] - set(mailed_to)}
    return sorted(owed - set(resting.values_list("user_id", flat=True)))


def send_alert(scope: Scope, user_id: UUID, now: datetime) -> None:
    """It is marked only once the mail server has taken it, so a crash may repeat a mail but loses none."""
    with scoped(scope):
        person = member(scope.organization_id, user_id)
        theirs = [agent_id for agent_id, deciders in _deciders(scope).items() if user_id in deciders]
        news = {own: (agent, topic) for topic in GUARDED for own, agent in _untold(scope, topic, theirs, user_id)}
        if not (person and news):
            return
        note_in_mailbox(scope.organization_id, user_id, alert_after=now + AFTER_A_FAILURE)
    if write_to(person, Counter(news.values()), "To decide: {what} for {where}", "notices/alert.txt"):
        with scoped(scope):
            fetch(_MAILED, [user_id, list(news)])
            note_in_mailbox(scope.organization_id, user_id, alert_after=now + BETWEEN_ALERTS)


def _deciders(scope: Scope) -> dict[UUID, set[UUID]]:
    """For each agent, its space's stewards, or else the admins and owners. A viewer's grants give no such right."""
    members = Membership.objects.filter(organization_id=scope.organization_id, user__is_active=True)
    able = {each.user_id: each for each in members.exclude(role=Role.VIEWER)}
    spaces = dict(Agent.objects.filter(id__any=scope.agent_ids).values_list("id", "space_id"))
    stewards = defaultdict(set)
    for user_id, held in grants.grants_on(list(set(spaces.values()))).items():
        for space_id in (each for each, rights in held.items() if Right.STEWARD in rights and user_id in able):
            stewards[space_id].add(user_id)
    admins = {user_id for user_id, each in able.items() if each.is_admin}
    return defaultdict(set, {agent_id: stewards[space_id] or admins for agent_id, space_id in spaces.items()})


def _untold(scope: Scope, topic: Queued, agent_ids: list[UUID], user_id: UUID) -> list[tuple[UUID, UUID]]:
    """The queue is read again, since other people's mail may have taken a while."""
    waiting = set(fetch(topic.of_agents, {"agents": agent_ids}))
    notices = Notice.objects.filter(organization_id=scope.organization_id, topic=topic.event, is_silent=False)
    untold = notices.exclude(mailed_to__contains=[user_id]).values_list("id", "agent_id", "item_id")
    return [(own, agent_id) for own, agent_id, item_id in untold if (agent_id, item_id) in waiting]
