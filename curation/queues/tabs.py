"""The queues' names and counts, as the tabs above each."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from claims.waiting import MOST_COUNTED, MOST_DANGEROUS_FIRST, count_waiting

TITLES = {
    "routes": "Payment routes",
    "protected": "Protected",
    "conflicts": "Conflicting",
    "held": "Held",
    "unfiled": "Unfiled",
    "splits": "Splits",
    "look-alikes": "Look-alikes",
    "quiet": "Held quietly",
}


class Tab(NamedTuple):
    name: str
    title: str
    number: int | None
    is_here: bool


def tabs_of(agent_ids: Sequence[UUID], here: str) -> list[Tab]:
    backlogs = count_waiting(agent_ids).values()
    counts = {each.name: sum(backlog[each.name].number for backlog in backlogs) for each in MOST_DANGEROUS_FIRST}
    tabs = [Tab(name, TITLES[name], min(count, MOST_COUNTED), name == here) for name, count in counts.items()]
    return [*tabs, Tab("decided", "Decided", None, here == "decided")]
