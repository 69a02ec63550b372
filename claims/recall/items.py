"""Stored lines as the API's claim items."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Literal
from uuid import UUID

import orjson
from django.db.models.expressions import RawSQL

from claims.models import Claim
from claims.recall.citations import shown_units
from claims.recall.reveal import reveal
from claims.rules.settlement import Place
from claims.rules.states import LineState
from claims.statements import Json, statement_of, statements_in, with_sources
from documents.citation import Citation
from documents.quotes import WITHDRAWN, units_by_id
from hyperstruck.rows import as_json, fetch
from hyperstruck.scope import Scope

Detail = Literal["concise", "cited", "full"]
MOST_HISTORY = 200

# For a query that has `line` and `entity`. Names are joined here because an entity can be renamed.
ITEM_COLUMNS = """
line.line::text, line.revision, line.item::text, entity.id::text, entity.name, entity.kind, entity.told_apart_by,
CASE WHEN line.related <> '{}' THEN (
    SELECT COALESCE(json_object_agg(id, json_build_object('id', id, 'name', name, 'type', kind)), '{}')::text
    FROM claims_entity WHERE id = ANY (line.related)) END
"""
_LATEST_ENDED = """
SELECT ended.id FROM unnest(%s::uuid[]) wanted, LATERAL (
    SELECT id FROM claims_claim WHERE line = wanted AND ended_at IS NOT NULL AND standing <> 'absorbed'
    ORDER BY ended_at DESC, id LIMIT %s) ended
"""
_PERSONAL = {"value": {"type": "none"}, "statement": "", "citation": None, "related": None}


def entity_of(entity_id: UUID | str, name: str, kind: str, identifier: str) -> Json:
    entity = {"id": entity_id, "name": name, "type": kind or "entity"}
    return entity | {"identifier": identifier} if identifier else entity


def item_of(row: Sequence[Any]) -> Json:
    line, revision, stored, entity_id, name, kind, identifier, related = row
    item: Json = {"id": line, "revision": revision, "entity": entity_of(entity_id, name, kind, identifier)}
    item |= orjson.loads(stored)
    if related:
        entities = orjson.loads(related)
        for statement in (each for each in statements_in(item) if "related" in each):
            statement["related"] = entities.get(statement["related"])
    if "conflicts_with" in item:
        item["conflicts_with"]["entity"] = item["entity"]
    if item["attribute"]["kind"] == "obligation":
        for statement in statements_in(item):
            statement |= {"holder": item["entity"], "recipient": statement.get("related")}
    return item


def load_items(line_ids: Iterable[UUID]) -> list[Json]:
    rows = fetch(
        f"""SELECT {ITEM_COLUMNS} FROM unnest(%s::uuid[]) WITH ORDINALITY AS wanted(id, position)
        JOIN claims_line line ON line.line = wanted.id
        JOIN claims_entity entity ON entity.id = line.entity_id ORDER BY position""",
        [list(line_ids)],
    )
    return list(map(item_of, rows))


def add_history(items: Sequence[Json], most: int = MOST_HISTORY) -> None:
    latest = RawSQL(_LATEST_ENDED, ([UUID(item["id"]) for item in items], most))
    protected = {item["id"] for item in items if item["attribute"]["protected"]}
    history = defaultdict(list)
    for claim in Claim.objects.filter(id__in=latest).order_by("-ended_at", "id"):
        history[str(claim.line)].append(
            statement_of(claim, Place.EARLIER, str(claim.line) in protected) | {"related": None}
        )
    for item in items:
        item["history"] = orjson.loads(as_json(history[item["id"]]))


def hide_personal(items: Sequence[Json]) -> None:
    for item in items:
        for statement in (each for each in statements_in(item) if each.get("is_personal")):
            statement.update(_PERSONAL)
            item["qualifiers"] = dict.fromkeys(item["qualifiers"], "(personal)")


def in_detail(
    scope: Scope, items: Sequence[Json], detail: Detail | None, *, hides_personal: bool, has_history: bool = False
) -> Sequence[Json]:
    """`has_history` if the items are of another time, and came with their own."""
    if detail == "full" and not has_history:
        add_history(items)
    for item in items if detail != "full" else ():
        item["history"] = []
    if scope.revealed_to:
        reveal(scope, [each for item in items for each in statements_in(item)])
    if hides_personal:
        hide_personal(items)
    is_cited = detail in ("cited", "full")
    shown = [with_sources(item) if is_cited else _concise(item) for item in items]
    _quote(scope, [each for item in shown for each in statements_in(item) if each.get("citation")], is_cited=is_cited)
    return shown


def _concise(item: Json) -> Json:
    if item["state"] == LineState.CONFLICTING or not item["beside"]:
        return item
    return with_sources(item | {"beside": [each for each in item["beside"] if each["place"] != Place.ALSO_ON_RECORD]})


def _quote(scope: Scope, statements: list[Json], *, is_cited: bool) -> None:
    """No row holds a document's sentence, so a statement that was read from one gets its words here."""
    wanted = [each for each in statements if is_cited or each.get("is_sentence")]
    unit_ids = [Citation(**each["citation"]).unit_id(UUID(each["document"]["id"])) for each in wanted]
    units = shown_units(scope, units_by_id(unit_ids))
    for statement, unit_id in zip(wanted, unit_ids, strict=True):
        words = units.get(unit_id, WITHDRAWN)
        statement |= {"statement": words} if statement.get("is_sentence") else {}
        statement |= {"excerpt": words} if is_cited else {}
