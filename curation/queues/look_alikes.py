"""Pairs of entities with like names."""

from functools import partial
from typing import Any
from uuid import UUID

from claims.actions.desk import Ask
from claims.actions.entities import merge, tell_apart
from claims.models import Decision, Duplicate, Entity
from claims.waiting import LOOK_ALIKES, Waiting
from curation.entities.comparison import side_by_side
from curation.queues.cases import Case, Choice, Kind, Titles, short
from hyperstruck.errors import NotFound
from hyperstruck.scope import Scope

_MERGES = (
    "They become one entity, which both names find. Values that differ become conflicts, and a confirmed payment route "
    "of the other waits again."
)
_APART = "They stay two entities, and you are not asked again."


def _titles(ids: list[UUID]) -> Titles:
    rows = Duplicate.objects.filter(id__any=ids).values_list("id", "first__name", "second__name")
    return {own: (first, f"or {second}") for own, first, second in rows}


def _case(pair_id: UUID) -> Case:
    if not (pair := Duplicate.objects.filter(id=pair_id).select_related("first", "second").first()):
        raise NotFound("There is no such pair.")
    first, second = pair.first, pair.second
    merges = [
        Choice(
            value=str(into.id),
            verb=f"Merge into “{short(into.name)}”",
            key=key,
            effect=_MERGES,
            done=f"Merged {other.name} into {into.name}.",
            act=partial(_merge, other, into),
        )
        for key, into, other in (("1", first, second), ("2", second, first))
        if other.is_reachable or not into.is_reachable
    ]
    apart = Choice(
        "apart", "Keep apart", "b", _APART, f"Kept {first.name} and {second.name} apart.", partial(_part, pair)
    )
    return Case(
        queue=LOOK_ALIKES,
        waiting=Waiting(pair.raised_at, pair.id, pair.agent_id),
        subject=f"{first.name} and {second.name}",
        topic="",
        badge="open",
        why=f"{pair.reason} Likeness alone never merges, so the agent takes them for two.",
        is_open=not (pair.is_dismissed or first.merged_into or second.merged_into),
        choices=[*merges, apart],
        also_about=[first.id, second.id],
        evidence=partial(_evidence, first, second),
    )


def _merge(entity: Entity, into: Entity, ask: Ask) -> list[Decision]:
    return merge(ask=ask, entity_id=entity.id, into=into.id, or_its_survivor=False)


def _part(pair: Duplicate, ask: Ask) -> list[Decision]:
    return tell_apart(ask=ask, duplicate_id=pair.id)


def _evidence(first: Entity, second: Entity, _: Scope) -> dict[str, Any]:
    return side_by_side(first, second)


LOOK_ALIKE_PAIRS = Kind(
    LOOK_ALIKES,
    "queue/look_alike.html",
    _titles,
    _case,
    "Two entities wait here when their names are close, as with a typing slip or an abbreviation. Only a person "
    "merges them.",
)
