"""What earlier runs have shown to be a payment route, or reference material, and later ones must treat as such."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

import orjson

from claims.rules.values import written
from hyperstruck.rows import fetch


def route_numbers_ending(agent_id: UUID, endings: Collection[str]) -> list[str]:
    """Only ordinary sources' routes: an outsider must not be able to have an honest number masked."""
    rows = fetch(
        "SELECT DISTINCT route ->> 'number' FROM claims_claim "
        "WHERE agent_id = %s AND route_ending <> '' AND route_ending = ANY(%s::varchar[]) AND NOT is_reachable",
        [agent_id, list(endings)],
    )
    return [number for (number,) in rows]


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
