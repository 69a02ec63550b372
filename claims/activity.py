"""How many claims an agent learned, had held, and had settled, day by day."""

from collections import defaultdict
from datetime import date, datetime, timedelta
from uuid import UUID

from claims.models import Activity
from hyperstruck.ids import derived_id
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope

KINDS = ("learned", "held", "settled")
_ADD = """
INSERT INTO claims_activity AS own (id, organization_id, agent_id, end_user, day, learned, held, settled)
VALUES (%s, %s, %s, '', %s, %s, %s, %s) ON CONFLICT (id) DO UPDATE
SET learned = own.learned + excluded.learned, held = own.held + excluded.held, settled = own.settled + excluded.settled
"""


def note_activity(scope: Scope, at: datetime, *, learned: int = 0, held: int = 0, settled: int = 0) -> None:
    if learned or held or settled:
        own_id = derived_id("activity", scope.agent_id, at.date())
        fetch(_ADD, [own_id, scope.organization_id, scope.agent_id, at.date(), learned, held, settled])


def activity_since(scope: Scope, first: date, days: int) -> dict[UUID, dict[str, list[int]]]:
    """For each agent and kind, a count for each of the days."""
    counts: dict[UUID, dict[str, list[int]]] = defaultdict(lambda: {kind: [0] * days for kind in KINDS})
    rows = Activity.objects.filter(agent__any=scope.agent_ids, day__gte=first, day__lt=first + timedelta(days))
    for agent_id, day, *found in rows.values_list("agent_id", "day", *KINDS):
        for kind, count in zip(KINDS, found, strict=True):
            counts[agent_id][kind][(day - first).days] = count
    return counts
