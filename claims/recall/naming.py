"""Finds the entities that a text names, through the index of terms. It never guesses."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from claims.rules.names import Token, normal_form, tokens_of
from hyperstruck.rows import as_json, fetch
from hyperstruck.scope import Scope

MOST_ENTITIES = 25

# From each word, a span grows by one token for as long as some term begins with it. So the work follows
# the text's length, not the number of entities. A name inside a longer one is dropped, unless only an
# outsider has used the longer one.
NAMED = f"""
spans(first, last, key) AS (
    SELECT at, at, ltrim(%(pieces)s::jsonb ->> at, '.') COLLATE "C"
    FROM generate_series(0, %(tokens)s::int - 1) at WHERE (%(breaks)s::jsonb -> at)::bool
  UNION ALL
    SELECT first, last + 1, key || (%(pieces)s::jsonb ->> last + 1) FROM spans
    WHERE last + 1 < %(tokens)s::int AND (
        SELECT true FROM claims_term term
        WHERE agent_id = %(agent)s AND end_user = ANY (%(users)s::varchar[])
          AND term.key > spans.key AND term.key < spans.key || chr(1114111) LIMIT 1)
), hits AS MATERIALIZED (
    SELECT first, last, term.* FROM spans, LATERAL (
        SELECT entity_id, is_reachable FROM claims_term term
        WHERE agent_id = %(agent)s AND end_user = ANY (%(users)s::varchar[]) AND term.key = spans.key AND role < 3
        LIMIT {MOST_ENTITIES + 1}) term
    WHERE (%(breaks)s::jsonb -> last + 1)::bool LIMIT 2000
), named AS (
    SELECT * FROM (
        SELECT DISTINCT ON (entity_id) entity_id, first, last FROM hits hit WHERE NOT EXISTS (
            SELECT FROM hits longer WHERE NOT longer.is_reachable AND longer.first <= hit.first
            AND longer.last >= hit.last AND longer.last - longer.first > hit.last - hit.first)
        ORDER BY entity_id, first) found
    ORDER BY first, entity_id LIMIT {MOST_ENTITIES + 1}
)"""


@dataclass(frozen=True)
class Naming:
    text: str
    tokens: list[Token]

    @classmethod
    def of(cls, text: str) -> "Naming":
        return cls(normal_form(text), tokens_of(text))

    def params(self, scope: Scope) -> dict[str, Any]:
        return {
            "agent": scope.agent_id,
            "users": sorted({"", scope.end_user}),
            "tokens": len(self.tokens),
            "pieces": as_json([token.piece for token in self.tokens]),
            "breaks": as_json([*(token.begins_word for token in self.tokens), True]),
        }

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self.tokens[first].start, self.tokens[last].end


def entities_named(scope: Scope, text: str) -> set[UUID]:
    return {each for each, *_ in fetch(f"WITH RECURSIVE {NAMED} SELECT * FROM named", Naming.of(text).params(scope))}
