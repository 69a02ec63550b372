"""Finds each observation's place in the books: its entity, its attribute, its line and its guard."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from uuid import UUID

from claims.book import Book, line_id_of
from claims.directory import Directory
from claims.filing import Splits
from claims.models import Entity
from claims.observations import Observation
from claims.precedents import attributes_of, protected_attributes, reference_material_on
from claims.rules.echoes import could_be_from
from claims.rules.guards import starting_guard, stricter
from claims.rules.homes import Homes
from claims.rules.states import Guard, Listing
from claims.rules.values import key_digest
from claims.supports import AsSaid


@dataclass(slots=True)
class Entry:
    seen: Observation
    entity: Entity | None
    attribute: str
    qualifiers: dict[str, str]
    value_key: str
    as_said: AsSaid
    line: UUID = field(init=False)
    guard: Guard = Guard.NONE
    homes: list[str] = field(default_factory=list)  # its wording is new, and might be one of these


class Clerk:
    def __init__(self, book: Book, observations: Sequence[Observation], *, looks_up: bool) -> None:
        candidates = [each.candidate for each in observations]
        mentions = [c.subject for c in candidates] + [c.related for c in candidates if c.related]
        self._book, self._attributes, self._looks_up = book, book.attributes, looks_up
        self.directory = Directory(book.scope, mentions)
        self._attributes.load(candidate.attribute for candidate in candidates)
        self.entries = self._identify(self._doubt_reference_material(observations))
        self._find_homes()
        self._address()

    def _doubt_reference_material(self, observations: Sequence[Observation]) -> Sequence[Observation]:
        """What the agent could have read in a released claim, and then sent to a tool, is still an outsider's word."""
        echoes = {
            at: entity.id
            for at, each in enumerate(observations)
            if each.sighting.is_echo and each.sighting.moment.step and not (each.is_reachable or each.candidate.is_name)
            if (entity := self._find(each))
        }
        texts = reference_material_on(self._book.scope.agent_id, set(echoes.values())) if echoes else {}
        return [
            replace(each, is_reachable=True)
            if at in echoes and could_be_from(each.candidate.leaves, texts.get(echoes[at], []))
            else each
            for at, each in enumerate(observations)
        ]

    def _identify(self, observations: Sequence[Observation]) -> list[Entry]:
        # What is sure to be let in goes first, so that a held claim finds an entity that its own run names.
        entities = {at: self._learn(each) for at, each in enumerate(observations) if self._teaches(each)}
        entries = []
        for at, each in enumerate(observations):
            read, entity = each.candidate, entities.get(at) or self._find(each)
            if not entity and each.is_reachable and self._looks_up and not read.route:
                entity = self._learn(each)
            if entity or not each.is_inferred:
                first_owner = self.directory.first_owner(read.subject, entity) if entity else None
                as_said = first_owner, read.attribute, read.qualifiers
                attribute = self._attributes.filed_as(read.attribute)
                entries.append(Entry(each, entity, attribute, read.qualifiers, key_digest(read.value.key), as_said))
        return entries

    def _teaches(self, seen: Observation) -> bool:
        if seen.is_reachable or seen.is_inferred or seen.entity_id:
            return False
        attribute = self._attributes.filed_as(seen.candidate.attribute)
        return self._guard_of(attribute, seen.candidate.qualifiers) == Guard.NONE or not self._find(seen)

    def _find_homes(self) -> None:
        """A new wording might be an attribute that its entity already has. Two fields of one record never are."""
        # A wording that another entity already has is no way round this one's protection.
        near_protected = cache(Homes(protected_attributes(self._book.scope.agent_id)).likely_for)
        new = [
            (entry, entry.entity.id)
            for entry in self.entries
            if entry.entity and not entry.seen.is_inferred
            if not self._attributes.known(entry.attribute) or near_protected(entry.attribute)
            if self._guard_of(entry.attribute, entry.qualifiers) == Guard.NONE
        ]
        had = attributes_of({entity_id for _, entity_id in new}) if new else {}
        together = defaultdict(set)
        for entry in (each for each in self.entries if each.entity and had):
            together[entry.seen.sighting.document_id, entry.entity].add(entry.attribute)
        has = {entity_id: set(names) for entity_id, names in had.items()}
        homes = {entity_id: Homes(names) for entity_id, names in had.items()}
        for entry, entity_id in (each for each in new if each[1] in homes and each[0].attribute not in has[each[1]]):
            beside = together[entry.seen.sighting.document_id, entry.entity]
            entry.homes = [name for name in homes[entity_id].likely_for(entry.attribute) if name not in beside]
        self._attributes.load(name for entry, _ in new for name in entry.homes)
        for entry, _ in new:
            for name in [each for each in entry.homes if self._attributes.guard_of(each) == Guard.PROTECTED][:1]:
                entry.attribute, entry.as_said, entry.homes = name, (entry.as_said[0], name, entry.qualifiers), []

    def _address(self) -> None:
        scope, splits = self._book.scope, Splits(self._book)
        for entry in self.entries:
            about = entry.entity.id if entry.entity else entry.seen.candidate.subject
            entry.line = line_id_of(scope, about, entry.attribute, entry.qualifiers)
            entry.guard = self._guard_of(entry.attribute, entry.qualifiers)
            if entry.guard != Guard.NONE and entry.seen.sighting.listing == Listing.WHOLE:
                # Leaving a guarded value out of a list must not be a way to end it.
                entry.seen = replace(entry.seen, sighting=replace(entry.seen.sighting, listing=Listing.PART))
        splits.load((entry.line, entry.attribute) for entry in self.entries)
        for entry in self.entries:
            if (
                entry.entity
                and not entry.seen.is_reachable
                and (more := splits.qualifier(entry.line, entry.seen.sighting))
            ):
                entry.qualifiers = entry.qualifiers | more
                entry.line = line_id_of(scope, entry.entity.id, entry.attribute, entry.qualifiers)

    def _find(self, seen: Observation) -> Entity | None:
        if seen.entity_id:
            return Entity.objects.get(id=seen.entity_id)
        return self.directory.find(seen.candidate.subject, seen.sighting.origin.source)

    def _learn(self, seen: Observation) -> Entity:
        source, at, subject = seen.sighting.origin.source, seen.sighting.moment.at, seen.candidate.subject
        return self.directory.learn(subject, source, at, trusted=seen.trusted_subject, is_reachable=seen.is_reachable)

    def _guard_of(self, attribute: str, qualifiers: dict[str, str]) -> Guard:
        guard = Guard(self._attributes.guard_of(attribute))
        by_type = starting_guard(attribute, qualifiers) if "type" in qualifiers else Guard.NONE
        return guard if by_type == starting_guard(attribute) else stricter(guard, by_type)
