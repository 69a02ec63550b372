"""What earlier runs have shown, and later words must be read in the light of."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

import orjson

from claims.rules.guards import starting_guard
from claims.rules.states import PROTECTING
from claims.rules.values import written
from hyperstruck.rows import fetch

_NUMBERS = """
SELECT DISTINCT COALESCE(route ->> 'number', value ->> 'text', value ->> 'number'), attribute, CASE
    WHEN route IS NOT NULL THEN 'payment_route'
    ELSE (SELECT guard FROM claims_attribute WHERE agent_id = %(agent)s AND name = claim.attribute) END
FROM claims_claim claim
WHERE agent_id = %(agent)s AND route_ending <> '' AND route_ending = ANY(%(endings)s::varchar[])
AND (NOT is_reachable OR standing = 'released' OR %(or_held)s) AND (route IS NOT NULL OR %(or_protected)s)
"""
_ATTRIBUTES = """
SELECT DISTINCT entity_id, attribute FROM claims_line
WHERE entity_id = ANY(%s) AND 'steer' = ANY (purposes) AND item IS NOT NULL AND item -> 'is_unfiled' IS NULL
"""


def route_numbers_ending(
    agent_id: UUID, endings: Collection[str], *, or_protected: bool = False, or_held: bool = False
) -> list[str]:
    """Without `or_held`, an outsider alone cannot have an honest number masked."""
    rows = fetch(
        _NUMBERS, {"agent": agent_id, "endings": list(endings), "or_protected": or_protected, "or_held": or_held}
    )
    return [number for number, attribute, guard in rows if (guard or starting_guard(attribute)) in PROTECTING]


def protected_attributes(agent_id: UUID) -> list[str]:
    rows = fetch("SELECT name FROM claims_attribute WHERE agent_id = %s AND guard = 'protected'", [agent_id])
    return [name for (name,) in rows]


def attributes_of(entity_ids: Collection[UUID]) -> dict[UUID, list[str]]:
    """Those that an agent is told of, so that nothing held or reachable has a say."""
    names = defaultdict(list)
    for entity_id, name in sorted(fetch(_ATTRIBUTES, [list(entity_ids)])):
        names[entity_id].append(name)
    return names


def reference_material_on(agent_id: UUID, entity_ids: Collection[UUID]) -> dict[UUID, list[str]]:
    rows = fetch(
        "SELECT entity_id, value::text FROM claims_claim "
        "WHERE agent_id = %s AND standing = 'released' AND entity_id = ANY(%s)",
        [agent_id, list(entity_ids)],
    )
    texts = defaultdict(list)
    for entity_id, value in rows:
        texts[entity_id].append(written(orjson.loads(value)))
    return texts
