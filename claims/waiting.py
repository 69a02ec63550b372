"""Everything that waits for a person, across agents. No question here costs more as the queues grow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import F, QuerySet, Value
from django.db.models.expressions import RawSQL

from claims import queues
from claims.look_alikes import undecided_pairs
from hyperstruck.access import Right
from hyperstruck.rows import fetch

MOST_COUNTED = 100


class Waiting(NamedTuple):
    """In the order of a queue: oldest first."""

    since: datetime
    id: UUID
    agent_id: UUID


@dataclass(frozen=True)
class Queue:
    name: str
    rows: Callable[[], QuerySet[Any]]
    since: str
    key: str = "id"
    source: str = ""  # the column that it can be filtered by
    right: Right = Right.CURATE  # that deciding takes

    @cached_property
    def sql(self) -> str:
        """One agent's. Its constants are written out, so that a prepared plan can use the partial indexes."""
        columns = {"at": F(self.since), "own": F(self.key), "by": F(self.source) if self.source else Value("")}
        rows = self.rows().filter(agent_id=RawSQL("each_agent", ())).annotate(**columns).values_list(*columns)
        composed = connection.ops.compose_sql(*rows.order_by().query.sql_with_params())  # type: ignore[attr-defined]
        return f"({composed}) AS waiting(since, id, source)"


ROUTES = Queue("routes", queues.unconfirmed_routes, "waits_since", "line", right=Right.STEWARD)
PROTECTED = Queue("protected", queues.protected_changes, "waits_since", "line", right=Right.CHANGE)
CONFLICTS = Queue("conflicts", queues.conflicts, "changed_at", "line")
HELD = Queue("held", queues.held_claims, "recorded_at", source="sole_source")
QUIET = Queue("quiet", lambda: queues.held_claims(quiet=True), "recorded_at", source="sole_source")
UNFILED = Queue("unfiled", queues.unfiled_wordings, "made_at")
SPLITS = Queue("splits", queues.open_proposals, "created_at")
LOOK_ALIKES = Queue("look-alikes", undecided_pairs, "raised_at")
MOST_DANGEROUS_FIRST = (ROUTES, PROTECTED, CONFLICTS, HELD, UNFILED, SPLITS, LOOK_ALIKES)


class Backlog(NamedTuple):
    number: int  # it stops at MOST_COUNTED
    since: datetime | None


def count_waiting(agent_ids: Sequence[UUID], *, most: int = MOST_COUNTED) -> dict[UUID, dict[str, Backlog]]:
    """For each agent, by the queue's name."""
    return {
        agent_id: {queue.name: Backlog(*found[2 * at : 2 * at + 2]) for at, queue in enumerate(MOST_DANGEROUS_FIRST)}
        for agent_id, *found in fetch(_counting(most), [list(agent_ids)])
    }


@cache
def _counting(most: int) -> str:
    counts = (
        f"LATERAL (SELECT count(*), min(since) FROM (SELECT since FROM {each.sql} ORDER BY since LIMIT {most}) oldest)"
        for each in MOST_DANGEROUS_FIRST
    )
    return f"SELECT * FROM unnest(%s::uuid[]) each_agent, {', '.join(f'{sql} q{at}' for at, sql in enumerate(counts))}"


@dataclass(frozen=True)
class Selection:
    """One queue, for some agents, and perhaps one source."""

    queue: Queue
    agent_ids: Sequence[UUID]
    source: str = ""

    def first(self, limit: int) -> list[Waiting]:
        return self._listed("true", "ASC", limit)

    def after(self, item: Waiting, limit: int, *, or_itself: bool = False) -> list[Waiting]:
        return self._listed(f"(since, id) {'>=' if or_itself else '>'} (%(since)s, %(id)s)", "ASC", limit, item)

    def before(self, item: Waiting, limit: int) -> list[Waiting]:
        """The nearest first."""
        return self._listed("(since, id) < (%(since)s, %(id)s)", "DESC", limit, item)

    def count(self, *, before: Waiting | None = None) -> int:
        within = self._within("(since, id) < (%(since)s, %(id)s)" if before else "true", "ASC", MOST_COUNTED)
        return min(int(fetch(f"SELECT count(*) FROM {within}", self._params(before))[0][0]), MOST_COUNTED)

    def _listed(self, where: str, order: str, limit: int, item: Waiting | None = None) -> list[Waiting]:
        within = self._within(where, order, limit)
        sql = f"SELECT since, id, each_agent FROM {within} ORDER BY since {order}, id {order} LIMIT {limit}"
        return [Waiting(*row) for row in fetch(sql, self._params(item))]

    def _within(self, where: str, order: str, limit: int) -> str:
        """Each agent's are read from its own index, in order."""
        where += " AND source = %(source)s" if self.source else ""
        own = f"SELECT since, id FROM {self.queue.sql} WHERE {where} ORDER BY since {order}, id {order} LIMIT {limit}"
        return f"unnest(%(agents)s::uuid[]) each_agent, LATERAL ({own}) own"

    def _params(self, item: Waiting | None) -> dict[str, object]:
        return {"agents": list(self.agent_ids), "source": self.source} | (item._asdict() if item else {})
