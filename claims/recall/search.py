"""Ranks lines against a question: by the entities that it names, by shared words, and by meaning."""

from dataclasses import dataclass
from datetime import datetime
from threading import Lock
from uuid import UUID

from cachetools import TTLCache, cached

from claims.recall.items import ITEM_COLUMNS, item_of
from claims.recall.naming import NAMED, Naming
from claims.rules.answers import shapes_asked_for, topic_of
from claims.rules.words import search_words
from claims.statements import Json
from hyperstruck import embedding
from hyperstruck.ids import digest
from hyperstruck.rows import as_json, fetch
from hyperstruck.scope import Scope

_MOST_WORDS = 40
_MOST_CANDIDATES = 200  # found in each of the three ways
_MOST_OF_A_WORD = 2000
_WHOSE = "(%(all_users)s OR end_user = ANY (%(users)s::varchar[]))"
_VISIBLE = f"agent_id = %(agent)s AND {_WHOSE}"
_SINCE = "changed_at >= COALESCE(%(since)s::timestamptz, '-infinity')"

_OF_ENTITIES = f"""
SELECT line.*, 1 AS named FROM unnest(%(entities)s::uuid[]) AS wanted(id),
LATERAL (SELECT ctid AS row, * FROM claims_line WHERE {_WHOSE} AND entity_id = wanted.id OFFSET 0) line
"""
# With no whole name to go by: entities of which it has a word, attributes near it, and values. Each is read from an
# index, and the latest come first.
_OF_ANYTHING = f"""
SELECT line.*, found.named FROM (SELECT id, max(named) AS named FROM (
    (SELECT line.id, 1 AS named FROM unnest(%(words)s::text[]) word,
     LATERAL (SELECT entity_id FROM claims_term WHERE {_VISIBLE} AND length(word) > 3
              AND key >= word AND key < word || chr(1114111) ORDER BY key LIMIT 10) term,
     LATERAL (SELECT id FROM claims_line WHERE {_WHOSE} AND entity_id = term.entity_id LIMIT {_MOST_OF_A_WORD}) line)
  UNION ALL
    (SELECT line.id, 0 FROM (
        SELECT id, string_to_array(name, ' ') && %(spellings)s::text[] AS is_worded,
            embedding <=> %(vector)s::vector AS distance
        FROM claims_attribute WHERE agent_id = %(agent)s ORDER BY distance, is_worded DESC, name LIMIT 5) near,
     LATERAL (SELECT id FROM claims_line WHERE {_WHOSE} AND attribute_id = near.id AND {_SINCE}
              ORDER BY changed_at DESC, line LIMIT {_MOST_CANDIDATES}) line
     WHERE is_worded OR distance < 0.6)
  UNION ALL
    (SELECT row_id, 0 FROM unnest(%(words)s::text[]) AS wanted(word), LATERAL (
        SELECT row_id, changed_at FROM claims_valueword WHERE word = wanted.word AND {_VISIBLE} AND {_SINCE}
        ORDER BY changed_at DESC FETCH FIRST {_MOST_OF_A_WORD} ROWS WITH TIES) hit
     GROUP BY row_id ORDER BY count(*) DESC, max(changed_at) DESC FETCH FIRST {_MOST_CANDIDATES} ROWS WITH TIES)
) every GROUP BY id) found, LATERAL (SELECT ctid AS row, * FROM claims_line WHERE id = found.id OFFSET 0) line
"""
_SHARED = """CASE WHEN line.{0} && %(words)s::varchar[]
THEN (SELECT count(*) FROM unnest(line.{0}) word WHERE word = ANY (%(words)s::varchar[])) ELSE 0 END"""
_RANKED = f"""
WITH scored AS (
    SELECT row, line.line, line.entity_id, line.attribute, named, is_aged, {_SHARED.format("words")} AS in_attribute,
        cardinality(line.words) AS of_attribute, {_SHARED.format("value_words")} AS in_value,
        (%(shapes)s::jsonb -> shape)::float AS fit, meaning
    FROM ({{candidates}}) line LEFT JOIN LATERAL (
        SELECT 1 - (embedding <=> %(vector)s::vector) AS meaning FROM claims_attribute WHERE id = line.attribute_id
        OFFSET 0) attribute ON true
    WHERE line.entity_id IS NOT NULL AND {_SINCE} OFFSET 0
), page AS (
    SELECT *, count(*) OVER () AS matched, row_number() OVER (
        ORDER BY named + COALESCE(meaning, 0) + 0.3 * in_attribute / greatest(of_attribute, 1)
                 + 0.3 * least(in_value, 3) + 0.18 * COALESCE(fit, 0) - 0.05 * is_aged::int DESC, attribute, line
    ) AS position
    FROM scored ORDER BY position LIMIT %(limit)s OFFSET %(offset)s
)
SELECT matched, named + in_attribute + in_value > 0, {{columns}} FROM page,
LATERAL (SELECT * FROM claims_line WHERE ctid = page.row OFFSET 0) line,
LATERAL (SELECT * FROM claims_entity WHERE id = page.entity_id OFFSET 0) entity ORDER BY position
"""
_AMONG_ENTITIES, _AMONG_ANYTHING = (
    " ".join(_RANKED.format(candidates=candidates, columns=ITEM_COLUMNS).split())
    for candidates in (_OF_ENTITIES, _OF_ANYTHING)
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
    vector = _vector_of(scope, topic_of(rest)) if embedding.is_installed() else None
    words = search_words(rest)[:_MOST_WORDS]
    entities = [entity_id] if entity_id else [each for each, _, _ in named]
    params |= {
        "all_users": scope.sees_all_end_users,
        "entities": entities,
        "words": words,
        "spellings": [*words, *(f"{word}s" for word in words)],
        "shapes": as_json({shape.value: weight for shape, weight in shapes_asked_for(rest).items()}),
        "vector": vector,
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


# Agents ask the same few things about many entities, and the model takes longer than all the rest of a search. The
# key is a digest, and includes the agent so that nobody can time what another has asked.
@cached(
    TTLCache(maxsize=2000, ttl=600), key=lambda scope, topic: digest(scope.agent_id, scope.end_user, topic), lock=Lock()
)
def _vector_of(scope: Scope, topic: str) -> str | None:
    return embedding.embed(topic)
