"""Finds where an entity is named outside its own claims."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from uuid import UUID

from claims.erasure.reach import claims_where
from claims.erasure.tombstones import could_name
from claims.models import Entity, Term
from claims.rules.names import name_key, normal_form, without_legal_suffix
from hyperstruck.rows import fetch

_WORD = re.compile(r"[^\W_]+")
# By way of its entities, so that no other agent's claims are read.
_SAYING = """
SELECT id, entity_id, end_user, value ->> 'text', ARRAY(SELECT value FROM jsonb_each_text(qualifiers)) FROM (
    SELECT claim.* FROM claims_entity entity, LATERAL (
        SELECT id, entity_id, end_user, value, qualifiers FROM claims_claim WHERE entity_id = entity.id OFFSET 0) claim
    WHERE entity.agent_id = %(agent)s
  UNION ALL
    SELECT id, entity_id, end_user, value, qualifiers FROM claims_claim WHERE agent_id = %(agent)s AND entity_id IS NULL
) claim WHERE (value::text || qualifiers::text) ~* %(pattern)s
"""


@dataclass
class Mentions:
    strays: list[UUID] = field(default_factory=list)  # held claims about it, that were never placed on it
    values: list[UUID] = field(default_factory=list)  # claims whose value or qualifier is its name
    passing: dict[UUID, UUID | None] = field(default_factory=dict)  # those that name it among other words, by entity
    namesakes: set[UUID] = field(default_factory=set)


def mentions_of(entity: Entity, family: Collection[UUID], terms: Collection[Term]) -> Mentions:
    keys, ids = {term.key for term in terms}, {term.key for term in terms if term.role == Term.Role.ID}
    whose = {"agent_id": entity.agent_id} | ({"end_user": entity.end_user} if entity.end_user else {})
    alike = Term.objects.filter(**whose, key__any=keys, role__lt=Term.Role.LATER_WORDS).exclude(entity__any=family)
    others = list(alike.values_list("entity_id", "key", "end_user"))
    found = Mentions(namesakes={each for each, _, _ in others})
    # A name that another entity has too could mean either.
    own = {key for key in keys if could_name(key)} - {key for _, key, user in others if user == entity.end_user}
    for row in claims_where(**whose, entity=None, subject_key__any=keys).values():
        said = row.mention
        if not (ids and said.id) or not ids.isdisjoint(said.id_keys):
            found.strays.append(row.id)
    if not (pattern := "|".join(filter(None, (_pattern(term) for term in terms if could_name(term.key))))):
        return found
    saying = fetch(_SAYING, {"agent": entity.agent_id, "pattern": pattern})
    strays = set(found.strays)
    for claim_id, entity_id, end_user, text, qualifiers in saying:
        if entity_id in family or claim_id in strays or entity.end_user not in ("", end_user):
            continue
        texts = [(text or "").removeprefix("no longer "), *qualifiers]
        if not own.isdisjoint(map(name_key, texts)):
            found.values.append(claim_id)
        elif re.search(rf"(?<![a-z0-9])(?:{pattern})(?![a-z0-9])", " ".join(texts), re.IGNORECASE):
            found.passing[claim_id] = entity_id
    return found


def _pattern(term: Term) -> str:
    """Only letters and digits go into it, so it means the same to PostgreSQL and to Python."""
    return "[^a-zA-Z0-9]*".join(_WORD.findall(normal_form(without_legal_suffix(term.text))))
