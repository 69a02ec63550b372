"""Identity: which known entity a mention is. Likeness never merges, and a held claim teaches nothing."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from claims.models import Entity, Term
from claims.rules.names import LONGEST_KEY, Mention, later_word_keys, name_key
from hyperstruck.rows import append, fetch, insert
from hyperstruck.scope import Scope

Role = Term.Role

# A name that more entities than this share is ambiguous whichever of them are loaded.
_CANDIDATES = """
SELECT wanted.key, term.entity_id FROM unnest(%(keys)s::text[]) AS wanted(key), unnest(%(users)s::text[]) AS owner(id),
LATERAL (SELECT entity_id FROM claims_term
         WHERE agent_id = %(agent)s AND end_user = owner.id AND key = wanted.key AND role < 3
         ORDER BY role LIMIT 8) term
"""


class Directory:
    """Loads every entity that the mentions could mean, works in memory, and saves what changed."""

    def __init__(self, scope: Scope, mentions: Iterable[Mention]) -> None:
        self._scope = scope
        self._entities: dict[UUID, Entity] = {}
        self._by_key: dict[str, list[Term]] = defaultdict(list)
        self._of_entity: dict[UUID, list[Term]] = defaultdict(list)
        self._changed: dict[UUID, Entity] = {}
        self._new_terms: list[Term] = []
        self._adopted: list[UUID] = []
        self._learned: dict[tuple[Mention, Mention, str], Entity] = {}
        found = entities_by_key(scope, {key for mention in set(mentions) for key in mention.keys})
        terms = Term.objects.filter(entity__any={entity_id for _, entity_id in found})
        for term in terms.select_related("entity") if found else ():
            self._entities.setdefault(term.entity_id, term.entity)
            self._index(term)

    def keys_of(self, entity: Entity) -> set[str]:
        return {term.key for term in self._of_entity[entity.id] if term.role != Role.LATER_WORDS}

    def find(self, mention: Mention, source: str) -> Entity | None:
        by_id = self._by_id(mention, source)
        if by_id and not by_id.is_reachable:
            return by_id
        # An outsider who claimed the id first must not draw a known entity's claims away from its guards.
        by_name = self._by_name(mention, source)
        return by_name if by_name and not by_name.is_reachable else by_id or by_name

    def first_owner(self, mention: Mention, entity: Entity) -> UUID:
        """The entity that the mention would mean if nothing had been merged."""
        terms = [t for t in self._of_entity[entity.id] if t.role != Role.LATER_WORDS and t.key in mention.keys]
        best = min(terms, key=lambda term: (term.role, bool(term.first_of)), default=None)
        return (best and best.first_of) or entity.id

    def twins_of(self, entity: Entity) -> set[UUID]:
        """An end user's entity, made before the agent knew of it for everyone, is also that shared one."""
        terms = self._terms(self.keys_of(entity)) if entity.end_user else ()
        return {entity.id, *(term.entity_id for term in terms if not self._entities[term.entity_id].end_user)}

    def learn(
        self, mention: Mention, source: str, at: datetime, *, trusted: Mention | None = None, is_reachable: bool = False
    ) -> Entity:
        """Finds or makes the entity. Only `trusted` is remembered of the mention, if that is given."""
        trusted = trusted or mention
        if known := self._learned.get((mention, trusted, source)):
            return known
        entity = self.find(mention, source)
        if entity and is_reachable:
            return entity  # an outsider adds no alias to what is known
        if not entity or (entity.is_reachable and entity.end_user != self._scope.end_user):
            entity = Entity(kind=trusted.kind[:LONGEST_KEY], is_reachable=is_reachable, **self._scope.owner)
            self._entities[entity.id] = entity
            self._name(entity, trusted, at)
        elif entity.is_reachable:
            self._adopt(entity, trusted, at)
        elif entity.end_user == self._scope.end_user and self.first_owner(mention, entity) == entity.id:
            self._update_name(entity, trusted, at)
        self._add_terms(entity, trusted, source)
        self._learned[mention, trusted, source] = entity
        return entity

    def save(self, now: datetime) -> bool:
        """Returns whether any name is new."""
        if self._adopted:
            Term.objects.filter(agent_id=self._scope.agent_id, entity__any=self._adopted, is_reachable=True).delete()
        insert(
            self._changed.values(), update=("kind", "name", "told_apart_by", "named_at", "is_reachable", "is_compared")
        )
        for term in self._new_terms:
            term.added_at = now
        append(self._new_terms)
        return not all(entity.is_compared for entity in self._changed.values())

    def _by_id(self, mention: Mention, source: str) -> Entity | None:
        terms = [t for t in self._terms(mention.id_keys[:1]) if t.role == Role.ID and t.text == mention.identifier]
        if mention.is_bare and mention.name:
            # Customer 42 in one system and a differently named customer 42 in another are two firms.
            terms = [t for t in terms if t.source == source or self._could_be_named(t.entity_id, mention)]
        best = min(
            terms,
            key=lambda t: (t.is_reachable, not self._is_own(t.entity_id), t.source != source, t.entity_id),
            default=None,
        )
        return self._entities[best.entity_id] if best else None

    def _by_name(self, mention: Mention, source: str) -> Entity | None:
        fitting: dict[UUID, None] = {}
        for term in self._terms(mention.keys):
            if len(fitting) > 16:
                break
            is_same_id = term.role == Role.ID or term.key in mention.id_keys
            if not mention.id or not self._has_other_id(term.entity_id, mention, None if is_same_id else source):
                fitting[term.entity_id] = None
        matches = [each for each in fitting if not self._entities[each].is_reachable] or list(fitting)
        matches = [each for each in matches if self._is_own(each)] or matches
        if len(matches) > 1:  # ambiguous, so it can only be the one that is known by this name alone
            matches = sorted(each for each in matches if not self._ids_of(each))
        return self._entities[matches[0]] if matches else None

    def _has_other_id(self, entity_id: UUID, mention: Mention, source: str | None) -> bool:
        """Two ids of one kind are two entities, and so are two records of one system that only share a name."""
        return any(t.id_kind == _id_kind(mention) or t.source == source for t in self._ids_of(entity_id))

    def _could_be_named(self, entity_id: UUID, mention: Mention) -> bool:
        entity = self._entities[entity_id]
        return not entity.named_at or name_key(mention.name) in self.keys_of(entity)

    def _ids_of(self, entity_id: UUID) -> list[Term]:
        return [term for term in self._of_entity[entity_id] if term.role == Role.ID]

    def _terms(self, keys: Iterable[str]) -> Iterable[Term]:
        # Many records can share a name, and a few of them already make it ambiguous.
        return (term for key in keys for term in self._by_key[key][:32])

    def _is_own(self, entity_id: UUID) -> bool:
        return self._entities[entity_id].end_user == self._scope.end_user

    def _name(self, entity: Entity, mention: Mention, at: datetime) -> None:
        entity.name, entity.named_at = mention.label, at if mention.name else None
        entity.told_apart_by, entity.is_compared = mention.told_apart_by, not mention.name
        self._changed[entity.id] = entity

    def _update_name(self, entity: Entity, mention: Mention, at: datetime) -> None:
        if not mention.id:
            return
        if not entity.named_at:
            is_better = bool(mention.name or mention.aliases) and mention.label != entity.name
        else:
            is_renamed = mention.name and name_key(mention.name) != name_key(entity.name)
            is_better = bool(is_renamed) and at >= entity.named_at
        if is_better:
            self._name(entity, mention, at)
        elif not entity.told_apart_by:
            entity.told_apart_by = mention.told_apart_by
            self._changed[entity.id] = entity

    def _adopt(self, entity: Entity, mention: Mention, at: datetime) -> None:
        """An ordinary source now names it, so nothing that an outsider called it is kept."""
        for term in self._of_entity.pop(entity.id):
            self._by_key[term.key] = [each for each in self._by_key[term.key] if each is not term]
        self._adopted.append(entity.id)
        entity.kind, entity.is_reachable = mention.kind[:LONGEST_KEY], False
        self._name(entity, mention, at)

    def _add_terms(self, entity: Entity, mention: Mention, source: str) -> None:
        name_role = Role.NAME if mention.id else Role.ONLY_NAME
        wanted = [(key, Role.ID, mention.identifier) for key in mention.id_keys]
        wanted += [(name_key(name), name_role, name) for name in (mention.name, *mention.aliases)]
        wanted += [(key, Role.LATER_WORDS, "") for key in later_word_keys(mention.name)]
        first_of = self.first_owner(mention, entity)
        for key, role, text in wanted:
            have = (t.role for t in self._of_entity[entity.id] if t.key == key)
            if key and not any(each <= role or (each == Role.NAME and role == Role.ONLY_NAME) for each in have):
                term = Term(
                    entity_id=entity.id,
                    first_of=None if first_of == entity.id else first_of,
                    key=key,
                    role=role.value,
                    text=text[:LONGEST_KEY],
                    id_kind=_id_kind(mention) if role == Role.ID else "",
                    source=source,
                    is_reachable=entity.is_reachable,
                    **self._scope.owner,
                )
                self._new_terms.append(term)
                self._index(term)

    def _index(self, term: Term) -> None:
        self._of_entity[term.entity_id].append(term)
        if term.role != Role.LATER_WORDS:
            same_key = self._by_key[term.key]
            same_key.insert(len(same_key) if term.role == Role.NAME else 0, term)


def entities_by_key(scope: Scope, keys: Iterable[str]) -> list[tuple[str, UUID]]:
    return fetch(_CANDIDATES, {"keys": list(keys), "users": list({"", scope.end_user}), "agent": scope.agent_id})


def mention_of_entity(entity_id: str) -> Mention | None:
    """A mention that finds the entity with this id of ours, if the scope has it."""
    try:
        terms = Term.objects.filter(entity_id=UUID(entity_id), is_reachable=False).select_related("entity")
    except ValueError:
        return None
    if not (term := terms.order_by("role").first()):
        return None
    entity = term.entity
    own_id = term.text.removeprefix(f"{entity.kind} ") if term.role == Role.ID else ""
    return Mention(entity.kind, own_id, entity.name if entity.named_at else "")


def _id_kind(mention: Mention) -> str:
    return (mention.id_kind or mention.kind)[:LONGEST_KEY]
