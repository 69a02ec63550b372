"""Offers entities with like names to a person. It runs off to the side, after the runs that named them."""

from collections import defaultdict
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from claims.models import Duplicate, Entity, Resemblance
from claims.recall.items import entity_of
from claims.rules.likeness import likeness, likeness_keys
from claims.statements import Json
from hyperstruck import jobs
from hyperstruck.ids import derived_id
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch, insert, lock_agent
from hyperstruck.scope import Scope, scoped

_AT_A_TIME, _MOST_OFFERS = 1000, 3
# A key that more entities than this share says little, so only some of them are tried.
_SHARING = """
SELECT DISTINCT wanted.entity, other.entity_id
FROM unnest(%s::uuid[], %s::text[], %s::text[]) AS wanted(entity, key, owner),
LATERAL (SELECT entity_id FROM claims_resemblance WHERE key = wanted.key AND agent_id = %s AND end_user = wanted.owner
         AND entity_id <> wanted.entity LIMIT 20) other
"""


def undecided_pairs() -> QuerySet[Duplicate]:
    return Duplicate.objects.filter(is_dismissed=False, first__merged_into=None, second__merged_into=None)


def open_duplicates(scope: Scope, entity_id: UUID | None = None) -> QuerySet[Duplicate]:
    pairs = undecided_pairs()
    pairs = pairs if scope.sees_all_end_users else pairs.filter(end_user__any={"", scope.end_user})
    about = Q(first_id=entity_id) | Q(second_id=entity_id) if entity_id else Q(agent__any=scope.agent_ids)
    return pairs.filter(about).select_related("first", "second")


def duplicate_of(pair: Duplicate) -> Json:
    first, second = (entity_of(each.id, each.name, each.kind, each.told_apart_by) for each in (pair.first, pair.second))
    marks = {"rule": pair.rule, "reason_sentence": pair.reason, "raised_at": pair.raised_at}
    return {"id": pair.id, "first": first, "second": second, **marks}


def compare_new_entities(*, scope: Scope, **_: Any) -> None:
    lock_agent(scope.agent_id)
    with scoped(replace(scope, purpose=Purpose.CURATE)):
        new = list(Entity.objects.filter(agent_id=scope.agent_id, is_compared=False)[:_AT_A_TIME])
        keys = [(entity, key) for entity in new for key in likeness_keys(entity.name)]
        Resemblance.objects.filter(entity__any=[entity.id for entity in new]).delete()
        insert([Resemblance(entity_id=each.id, key=key, **scope.writing(each.end_user).owner) for each, key in keys])
        columns = [[each.id for each, _ in keys], [key for _, key in keys], [each.end_user for each, _ in keys]]
        near = defaultdict(list)
        for entity_id, other_id in fetch(_SHARING, [*columns, scope.agent_id]):
            near[entity_id].append(other_id)
        others = Entity.objects.filter(id__any={each for ids in near.values() for each in ids}, merged_into=None)
        by_id = {entity.id: entity for entity in others}
        pairs = {
            pair.id: pair
            for each in new
            for pair in _pairs(scope, each, [by_id[i] for i in near[each.id] if i in by_id])
        }
        insert(pairs.values())
        Entity.objects.filter(id__any=[entity.id for entity in new]).update(is_compared=True)
    if len(new) == _AT_A_TIME:
        jobs.request(scope, "likeness")


def _pairs(scope: Scope, entity: Entity, others: list[Entity]) -> list[Duplicate]:
    pairs = []
    for other in others:
        are_two = entity.told_apart_by and other.told_apart_by  # each has an id, and the ids differ
        if not are_two and (found := likeness(entity.name, other.name)):
            first, second = sorted((entity.id, other.id))
            marks = {"rule": found.rule, "reason": found.reason, "raised_at": timezone.now()}
            owner = scope.writing(entity.end_user).owner
            pairs.append(
                Duplicate(id=derived_id("pair", first, second), first_id=first, second_id=second, **marks, **owner)
            )
    return pairs[:_MOST_OFFERS]
