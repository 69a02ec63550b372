"""Finds what is new by comparing what waits with what was seen waiting.

A mark in time would miss a transaction that commits late, and an old claim that an undo puts back.
"""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from claims.models import Notice
from claims.notices.events import announce
from claims.notices.topics import GUARDED, TOPICS, Topic
from hyperstruck.rows import delete, fetch, insert
from hyperstruck.scope import Scope

_MOST_CHANGES = 5000  # of one topic in one round; the rest are still differences in the next
# A full join is never a nested loop, whatever the planner believes of the sizes.
_DIFFERENCE = """
SELECT known.id, each_agent, item.id FROM ({items}) item FULL JOIN (
    SELECT id, agent_id, item_id FROM claims_notice WHERE organization_id = %(organization)s AND topic = %(topic)s
) known ON (known.agent_id, known.item_id) = (each_agent, item.id)
WHERE known.id IS NULL OR item.id IS NULL ORDER BY known.id IS NULL LIMIT {most}
"""


def watch(scope: Scope, wanted: Collection[str]) -> None:
    """The long queues are read only for a webhook that wants them, or to see a silent item leave."""
    watched = {*wanted, *(topic.event for topic in GUARDED)}
    unwatched = Notice.objects.filter(organization_id=scope.organization_id).exclude(topic__in=watched)
    unwatched.filter(is_silent=False).delete()
    silenced = set(unwatched.values_list("topic", flat=True))
    for topic in (each for each in TOPICS if each.event in watched | silenced):
        new = _forget_what_left(scope, topic)
        for agent_id, ids in new.items() if topic.event in watched else ():
            insert([topic.notice(scope, agent_id, item_id) for item_id in ids])
            announce(scope.organization_id, topic.event, topic.ids, topic.subjects(ids), agent_id=agent_id)


def _forget_what_left(scope: Scope, topic: Topic) -> dict[UUID, list[UUID]]:
    """Returns each agent's items that have no notice yet."""
    asked = {"organization": scope.organization_id, "agents": list(scope.agent_ids), "topic": topic.event}
    changes = fetch(_DIFFERENCE.format(items=topic.of_agents, most=_MOST_CHANGES), asked)
    delete(Notice, id=[notice_id for notice_id, _, _ in changes if notice_id])
    new = defaultdict(list)
    for _, agent_id, item_id in (each for each in changes if not each[0]):
        new[agent_id].append(item_id)
    return new
