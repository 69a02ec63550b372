"""Ranks lines against a question: by the entities that it names, by shared words, and by meaning."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from claims.recall.items import ITEM_COLUMNS, item_of
from claims.recall.naming import NAMED, Naming
from claims.rules.words import search_words
from claims.statements import Json
from hyperstruck import embedding
from hyperstruck.rows import as_json, fetch
from hyperstruck.scope import Scope

_MOST_WORDS = 40
_MOST_CANDIDATES = 2000
_WHOSE = "(%(all_users)s OR end_user = ANY (%(users)s::varchar[]))"
_VISIBLE = f"agent_id = %(agent)s AND {_WHOSE}"

_OF_ENTITIES = f"""
SELECT line.*, 1 AS named FROM unnest(%(entities)s::uuid[]) AS wanted(id),
LATERAL (SELECT ctid AS row, * FROM claims_line WHERE {_WHOSE} AND entity_id = wanted.id OFFSET 0) line
"""
# With no whole name to go by: entities of which it has a word, attributes near it in meaning, and values.
_OF_ANYTHING = f"""
SELECT line.ctid AS row, line.*, found.named FROM (SELECT row, max(named) AS named FROM (
    (SELECT line.row, 1 AS named FROM unnest(%(words)s::text[]) word,
     LATERAL (SELECT entity_id FROM claims_term WHERE {_VISIBLE} AND length(word) > 3
              AND key >= word AND key < word || chr(1114111) ORDER BY key LIMIT 10) term,
     LATERAL (SELECT ctid AS row FROM claims_line WHERE {_WHOSE} AND entity_id = term.entity_id
              LIMIT {_MOST_CANDIDATES}) line)
  UNION ALL
    (SELECT line.row, 0 FROM (
        SELECT id FROM claims_attribute WHERE agent_id = %(agent)s AND embedding <=> %(vector)s::vector < 0.6
        ORDER BY embedding <=> %(vector)s::vector LIMIT 3) near,
     LATERAL (SELECT ctid AS row FROM claims_line WHERE {_WHOSE} AND attribute_id = near.id
              ORDER BY changed_at DESC, line LIMIT {_MOST_CANDIDATES}) line)
  UNION ALL
    (SELECT ctid, 0 FROM claims_line WHERE {_VISIBLE} AND (words || value_words) && %(words)s::varchar[]
     ORDER BY value_words && %(words)s::varchar[] DESC, changed_at DESC, line LIMIT {_MOST_CANDIDATES})
) every GROUP BY row) found JOIN claims_line line ON line.ctid = found.row
"""
_SHARED = "(SELECT count(*) FROM unnest(line.{}) word WHERE word = ANY (%(words)s::varchar[]))"
_RANKED = f"""
WITH scored AS (
    SELECT row, line.line, line.entity_id, line.attribute, named, is_aged, {_SHARED.format("words")} AS in_attribute,
        cardinality(line.words) AS of_attribute, {_SHARED.format("value_words")} AS in_value,
        (SELECT 1 - (embedding <=> %(vector)s::vector) FROM claims_attribute WHERE id = line.attribute_id) AS meaning
    FROM ({{candidates}}) line
    WHERE line.entity_id IS NOT NULL AND (%(since)s::timestamptz IS NULL OR changed_at >= %(since)s::timestamptz)
), page AS (
    SELECT *, count(*) OVER () AS matched, row_number() OVER (
        ORDER BY named + COALESCE(meaning, 0) + 0.3 * in_attribute / greatest(of_attribute, 1)
                 + 0.3 * least(in_value, 3) - 0.05 * is_aged::int DESC, attribute, line) AS position
    FROM scored ORDER BY position LIMIT %(limit)s OFFSET %(offset)s
)
SELECT matched, named + in_attribute + in_value > 0, {{columns}} FROM page,
LATERAL (SELECT * FROM claims_line WHERE ctid = page.row OFFSET 0) line,
LATERAL (SELECT * FROM claims_entity WHERE id = page.entity_id OFFSET 0) entity ORDER BY position
"""
_AMONG_ENTITIES, _AMONG_ANYTHING = (
    _RANKED.format(candidates=candidates, columns=ITEM_COLUMNS) for candidates in (_OF_ENTITIES, _OF_ANYTHING)
)


@dataclass(frozen=True)
class Found:
    items: list[Json]
    matched: int
    shares_no_word: bool
    is_by_words_only: bool


def search(
    *, scope: Scope, question: str, entity_id: UUID | None, since: datetime | None, limit: int, offset: int
) -> Found:
    naming = Naming.of(question)
    params = naming.params(scope)
    named = fetch(f"WITH RECURSIVE {NAMED} SELECT * FROM named", params)
    # Without its names, the question is about the attribute alone.
    rest = naming.text
    for start, end in sorted({naming.span(first, last) for _, first, last in named}, reverse=True):
        rest = f"{rest[:start]}it{rest[end:]}"
    vector = embedding.embed(rest.replace("it's", "its"))
    entities = [entity_id] if entity_id else [each for each, _, _ in named]
    params |= {
        "all_users": scope.sees_all_end_users,
        "entities": entities,
        "words": search_words(rest)[:_MOST_WORDS],
        "vector": as_json(vector) if vector else None,
        "since": since,
        "limit": limit,
        "offset": offset,
    }
    rows = fetch(_AMONG_ENTITIES if entities else _AMONG_ANYTHING, params)
    return Found(
        items=[item_of(row[2:]) for row in rows],
        matched=rows[0][0] if rows else 0,
        shares_no_word=bool(rows) and not any(row[1] for row in rows),
        is_by_words_only=vector is None,
    )
