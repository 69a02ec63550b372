"""What an agent starts a run knowing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple
from uuid import uuid4

from claims.recall.items import ITEM_COLUMNS, hide_personal, item_of
from claims.recall.naming import MOST_ENTITIES, NAMED, Naming
from claims.recall.text import fenced, line_of, look_up_notice, names_of
from claims.rules.names import key_of
from claims.rules.settlement import Place
from claims.rules.words import search_words_among
from claims.runs import run_id_of
from claims.statements import Json, statements_in, with_sources
from hyperstruck.ids import digest
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope

MOST_LINES = 80
MOST_CHARACTERS = 8000
MOST_VALUES_ON_A_LINE = 25
_MOST_GOAL_WORDS = 100

# Turns are dealt to the entities in rounds, so that one with many lines cannot crowd out another.
_LINES_OF_CHOSEN = f"""LATERAL (
    SELECT line.ctid AS row, line.related, row_number() OVER (
        ORDER BY item IS NULL, is_waiting DESC,
            CASE WHEN words && %(words)s::varchar[] THEN
                (SELECT count(*) FROM unnest(words) word WHERE word = ANY (%(words)s::varchar[])) ELSE 0 END DESC,
            is_aged, end_user DESC, changed_at DESC, attribute, line) AS turn
    FROM claims_line line
    WHERE entity_id = chosen.entity_id AND end_user = ANY (%(users)s::varchar[])
    ORDER BY turn LIMIT {MOST_LINES + 1}) found"""

_RESOLVE = """
WITH RECURSIVE {named}, chosen AS (
    SELECT entity_id, 0 AS tier, first, last FROM named {own}
), direct AS (
    SELECT chosen.*, found.* FROM chosen LEFT JOIN {lines} ON true
), linked AS (
    SELECT target AS entity_id FROM direct, unnest(related) target
    WHERE tier < 2 AND target NOT IN (SELECT entity_id FROM chosen WHERE tier < 2)
    GROUP BY target ORDER BY min(turn), target LIMIT {most_entities}
), ranked AS (
    SELECT entity_id, tier, first, last, row, turn FROM direct
    WHERE tier < 2 OR entity_id NOT IN (SELECT entity_id FROM linked)
  UNION ALL
    SELECT chosen.entity_id, 2, NULL, NULL, row, turn FROM linked chosen, {lines}
  ORDER BY tier, turn NULLS FIRST, first, entity_id LIMIT {most_rows}
)
SELECT tier, first, last, ranked.entity_id::text, {columns} FROM ranked
LEFT JOIN LATERAL (SELECT * FROM claims_line WHERE ctid = ranked.row OFFSET 0) line ON true
LEFT JOIN LATERAL (SELECT * FROM claims_entity WHERE id = ranked.entity_id OFFSET 0) entity ON true
ORDER BY tier, turn NULLS FIRST, first, ranked.entity_id
"""
# An end user's own entities: first the one that the caller's id for them names, then the latest.
_OWN = """UNION ALL SELECT entity_id, min(tier), NULL, NULL FROM (
      SELECT entity_id, 1 AS tier, NULL::timestamptz AS changed_at FROM claims_term
      WHERE agent_id = %(agent)s AND end_user = %(user)s AND key = %(user_key)s AND role < 3
    UNION ALL
      (SELECT entity_id, 3, changed_at FROM claims_line WHERE agent_id = %(agent)s AND end_user = %(user)s
       AND item IS NOT NULL ORDER BY changed_at DESC LIMIT 1000)) own
    WHERE entity_id NOT IN (SELECT entity_id FROM named) GROUP BY entity_id"""
_PARTS = {
    "named": NAMED,
    "lines": _LINES_OF_CHOSEN,
    "columns": ITEM_COLUMNS,
    "most_entities": MOST_ENTITIES,
    "most_rows": MOST_LINES + MOST_ENTITIES + 1,
}
# Without the spacing, since psycopg parses a statement of over 4,096 bytes anew on every call.
_FOR_ANYONE, _FOR_END_USER = (" ".join(_RESOLVE.format(own=own, **_PARTS).split()) for own in ("", _OWN))

# Recall promises to store nothing, so it does not wait for the disk. If PostgreSQL crashes, the notes
# of the last moment's offers can be lost. No claim or decision can.
_OFFER = """
INSERT INTO claims_offer (id, organization_id, agent_id, end_user, run_id, claim_ids, entity_ids, at)
VALUES (%s, %s, %s, %s, %s, %s::uuid[], %s::uuid[], %s) RETURNING set_config('synchronous_commit', 'off', true)
"""


class Found(NamedTuple):
    """A row of the statement above."""

    tier: int  # 0 if the goal names it, 2 if a value does, and otherwise it is the end user's own
    first: int  # the goal's tokens that name it, if it is named
    last: int
    entity_id: str
    has_line: bool
    item: Json | None  # None if it has no line, or one that shows only that there is reference material

    @classmethod
    def of(cls, row: Sequence[Any]) -> "Found":
        tier, first, last, entity_id, *columns = row
        line, _, stored, visible_entity, *_ = columns
        return cls(tier, first, last, entity_id, bool(line), item_of(columns) if stored and visible_entity else None)


@dataclass
class Recalled:
    outcome: str
    text: str | None = None
    items: list[Json] = field(default_factory=list)
    claim_ids: list[str] = field(default_factory=list)
    entity_ids: dict[str, int] = field(default_factory=dict)  # each with its tier


def resolve(
    *, scope: Scope, run_id: str, goal: str, user_id: str | None, hides_personal: bool, now: datetime
) -> Recalled:
    """One statement reads, and one notes what the run was offered."""
    recalled = recall(scope=scope, goal=goal, user_id=user_id, hides_personal=hides_personal)
    if recalled.entity_ids:
        owner = (scope.organization_id, scope.agent_id, scope.end_user)
        offered = _array(recalled.claim_ids), _array(recalled.entity_ids)
        fetch(_OFFER, [uuid4(), *owner, run_id_of(scope.agent_id, run_id), *offered, now])
    return recalled


def recall(*, scope: Scope, goal: str, user_id: str | None, hides_personal: bool) -> Recalled:
    naming = Naming.of(goal)
    params = naming.params(scope) | {"words": search_words_among(naming.tokens)[:_MOST_GOAL_WORDS]}
    if scope.end_user:
        rows = fetch(_FOR_END_USER, params | {"user": scope.end_user, "user_key": key_of(user_id or "")})
    else:
        rows = fetch(_FOR_ANYONE, params)
    if not rows:
        return Recalled("no_entity_named")

    found = list(map(Found.of, rows))
    items = [item for each in found if each.item and (item := _steering(each.item))]
    if scope.end_user:
        items = _without_superseded(items)
    if hides_personal:
        hide_personal(items)
    named = [each for each in found if each.tier == 0]
    recalled = _fit(items, _notices(named, items, naming), named=len({each.entity_id for each in named}))
    recalled.entity_ids = {each.entity_id: each.tier for each in found}
    return recalled


def _steering(item: Json) -> Json | None:
    """The second of the two guards. The first is the database, which shows this purpose nothing reachable."""
    statements = statements_in(item)
    if all(map(_may_steer, statements)):
        return item
    current = item["current"] if item["current"] and _may_steer(item["current"]) else None
    beside = list(filter(_may_steer, item["beside"]))
    return with_sources(item | {"current": current, "beside": beside}) if current or beside else None


def _may_steer(statement: Json) -> bool:
    is_notice = statement["place"] == Place.WAITING and "citation" not in statement
    return is_notice or not (statement.get("is_reachable") or statement.get("is_held"))


def _without_superseded(items: list[Json]) -> list[Json]:
    """An end user's line and the shared one can each hold the same source's word. The later is its word now."""
    said: dict[str, list[Json]] = defaultdict(list)
    for item in (each for each in items if each["current"] and not each["beside"]):
        entity = item["entity"].get("identifier") or item["entity"]["name"]
        said[digest(entity, item["attribute"]["id"], item["qualifiers"], item["current"]["source"])].append(item)
    for alike in said.values():
        alike.sort(key=lambda item: datetime.fromisoformat(item["current"]["observed_at"]))
    earlier = {item["id"] for alike in said.values() for item in alike[:-1]}
    return [item for item in items if item["id"] not in earlier]


def _notices(named: list[Found], items: list[Json], naming: Naming) -> list[str]:
    """For a named entity that has only reference material. It is named as the goal named it."""
    answered = {item["entity"]["id"] for item in items}
    spans = (naming.span(each.first, each.last) for each in named if each.has_line and each.entity_id not in answered)
    return [look_up_notice(naming.text[start:end]) for start, end in dict.fromkeys(spans)]


def _fit(items: list[Json], notices: list[str], *, named: int) -> Recalled:
    names, by_entity = names_of(items), {item["entity"]["id"]: list[tuple[Json, str]]() for item in items}
    has_more = {item["entity"]["id"] for item in items if not only_repeats_name(item)}
    room, count, is_cut = MOST_CHARACTERS - sum(map(len, notices)), 0, named > MOST_ENTITIES
    for item in items:
        entity_id = item["entity"]["id"]
        if entity_id in has_more and only_repeats_name(item):
            continue
        if len(item["beside"]) >= MOST_VALUES_ON_A_LINE:
            item, is_cut = with_sources(item | {"beside": item["beside"][: MOST_VALUES_ON_A_LINE - 1]}), True
        line = line_of(item, names[entity_id], statements_in(item))
        if len(line) > room or count == MOST_LINES:
            is_cut = True
            continue
        room, count = room - len(line), count + 1
        by_entity[entity_id].append((item, line))
    kept = [each for lines in by_entity.values() for each in lines]
    if not kept and not notices and not is_cut:
        return Recalled("no_match")
    return Recalled(
        outcome="bound_partial" if is_cut else "bound" if kept else "no_match",
        text=fenced([line for _, line in kept] + notices) or None,
        items=[item for item, _ in kept],
        claim_ids=[statement["id"] for item, _ in kept for statement in statements_in(item)],
    )


def only_repeats_name(item: Json) -> bool:
    is_alone = item["current"] and not item["beside"] and item["attribute"]["name"] == "name"
    return bool(is_alone and item["current"]["value"].get("text") == item["entity"]["name"])


def _array(ids: Any) -> str:
    return f"{{{','.join(map(str, ids))}}}"
