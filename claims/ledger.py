"""Records a run's observations: identifies, files and admits each, in a fixed number of statements."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from uuid import UUID

import orjson

from claims.attributes import Attributes
from claims.book import Book, line_id_of, qualifier_keys, subject_key_of
from claims.directory import Directory
from claims.models import Claim, Decision, Entity, Support
from claims.observations import Observation
from claims.rules.admission import admit, starting_guard, stricter
from claims.rules.continuity import changes_value, continued_claim
from claims.rules.echoes import could_be_from
from claims.rules.evidence import with_sighting
from claims.rules.states import Cause, Guard, Listing, Standing
from claims.rules.support import weigh
from claims.rules.values import written
from documents.wording import phrase_of
from hyperstruck.ids import digest
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope

_RELEASED = """
SELECT entity_id, value::text FROM claims_claim WHERE agent_id = %s AND standing = 'released' AND entity_id = ANY(%s)
"""
_ALREADY_CITED = """
SELECT claim, unit FROM unnest(%s::uuid[], %s::uuid[]) AS pair(claim, unit)
WHERE (SELECT true FROM claims_support WHERE agent_id = %s AND unit_id = unit AND claim_id = claim LIMIT 1)
"""


@dataclass(slots=True)
class Entry:
    """An observation with its place in the books."""

    seen: Observation
    entity: Entity | None
    line: UUID
    guard: Guard
    value_key: str
    unit_id: UUID


class Ledger:
    """For one run. The caller holds the agent's lock."""

    def __init__(self, scope: Scope, now: datetime) -> None:
        self._scope, self._now, self._book = scope, now, Book(scope)
        self._same_value: dict[tuple[UUID, str, bool], list[Claim]] = defaultdict(list)
        self._guarded: dict[tuple[UUID | None, str], list[Claim]] = defaultdict(list)
        self._decisions: list[Decision] = []

    def record(self, observations: Sequence[Observation], *, run_id: UUID, delivered_by: UUID) -> int:
        """Returns the number of claims in use that were written or corroborated."""
        candidates = [each.candidate for each in observations]
        mentions = [c.subject for c in candidates] + [c.related for c in candidates if c.related]
        self._directory = Directory(self._scope, mentions)
        self._attributes = Attributes(self._scope, (candidate.attribute for candidate in candidates))
        entries = self._identify(self._doubt_reference_material(observations))
        self._load(entries)
        cited = self._already_cited(entries)

        supports, claims = [], {}
        for entry in entries:
            claim = self._enter(entry, cited)
            claims[claim.id] = claim
            supports.append(self._support(entry, claim, run_id, delivered_by))

        self._directory.save()
        self._book.settle_and_save(self._attributes, self._now)
        insert(supports)
        insert(self._decisions)
        return sum(claim.standing == Standing.IN_USE for claim in claims.values())

    def _doubt_reference_material(self, observations: Sequence[Observation]) -> Sequence[Observation]:
        """What the agent could have read in a released claim, and then sent to a tool, is still an outsider's word."""
        echoes = {
            at: entity.id
            for at, each in enumerate(observations)
            if each.sighting.is_echo and not each.is_reachable and not each.candidate.is_name
            if (entity := self._directory.find(each.candidate.subject, each.sighting.origin.source))
        }
        if not echoes:
            return observations
        texts = defaultdict(list)
        for entity_id, value in fetch(_RELEASED, [self._scope.agent_id, list(set(echoes.values()))]):
            texts[entity_id].append(written(orjson.loads(value)))
        return [
            replace(each, is_reachable=True)
            if at in echoes and could_be_from(each.candidate.leaves, texts[echoes[at]])
            else each
            for at, each in enumerate(observations)
        ]

    def _identify(self, observations: Sequence[Observation]) -> list[Entry]:
        guards = [self._guard_of(each) for each in observations]
        # What is sure to be let in goes first, so that a held claim finds an entity that its own run names.
        entities = {
            at: self._learn(each)
            for at, (each, guard) in enumerate(zip(observations, guards, strict=True))
            if not each.is_reachable and (guard == Guard.NONE or not self._find(each))
        }
        entries = []
        for at, (each, guard) in enumerate(zip(observations, guards, strict=True)):
            candidate, entity = each.candidate, entities.get(at) or self._find(each)
            line = line_id_of(self._scope, entity or candidate.subject, candidate.attribute, candidate.qualifiers)
            unit_id = each.sighting.citation.unit_id(self._scope.agent_id)
            entries.append(Entry(each, entity, line, guard, digest(candidate.value.key)[:32], unit_id))
        return entries

    def _find(self, seen: Observation) -> Entity | None:
        return self._directory.find(seen.candidate.subject, seen.sighting.origin.source)

    def _learn(self, seen: Observation) -> Entity:
        source, at = seen.sighting.origin.source, seen.sighting.moment.at
        return self._directory.learn(seen.candidate.subject, source, at, trusted=seen.trusted_subject)

    def _guard_of(self, seen: Observation) -> Guard:
        candidate = seen.candidate
        guard = Guard(self._attributes.guard_of(candidate.attribute))
        if kind := candidate.qualifiers.get("type"):  # an address whose type is "delivery"
            return stricter(guard, starting_guard(f"{phrase_of(kind)} {candidate.attribute}"))
        return guard

    def _load(self, entries: list[Entry]) -> None:
        self._book.place_strays(self._directory, {entry.entity for entry in entries if entry.entity})
        self._book.load({entry.line for entry in entries}, since=min(e.seen.sighting.moment.at for e in entries))
        self._attributes.load(self._book.attribute_names())
        for claims in self._book.lines.values():
            for claim in claims:
                self._index(claim)
        # A guard holds under every qualifier, and against what the agent knows for all its end users.
        if guarded := [entry for entry in entries if entry.guard != Guard.NONE and entry.entity]:
            for claim in Claim.objects.filter(
                agent_id=self._scope.agent_id,
                entity__any={entry.entity.id for entry in guarded if entry.entity},
                attribute__any={entry.seen.candidate.attribute for entry in guarded},
                ended_at=None,
            ):
                if claim.line not in self._book.lines:
                    self._guarded[claim.entity_id, claim.attribute].append(claim)

    def _index(self, claim: Claim) -> None:
        self._same_value[claim.line, claim.value_key, claim.is_reachable].append(claim)
        self._guarded[claim.entity_id, claim.attribute].append(claim)

    def _already_cited(self, entries: list[Entry]) -> set[tuple[UUID, UUID]]:
        pairs = [(claim.id, entry.unit_id) for entry in entries for claim in self._claims_like(entry)]
        if not pairs:
            return set()
        claims, units = map(list, zip(*pairs, strict=True))
        return {(claim, unit) for claim, unit in fetch(_ALREADY_CITED, [claims, units, self._scope.agent_id])}

    def _claims_like(self, entry: Entry) -> list[Claim]:
        return self._same_value[entry.line, entry.value_key, entry.seen.is_reachable]

    def _enter(self, entry: Entry, cited: set[tuple[UUID, UUID]]) -> Claim:
        seen, sighting = entry.seen, entry.seen.sighting
        if entry.guard != Guard.NONE and sighting.listing == Listing.WHOLE:
            # Leaving a guarded value out of a list must not be a way to end it.
            entry.seen = replace(seen, sighting=(sighting := replace(sighting, listing=Listing.PART)))
        claim = continued_claim(self._claims_like(entry), self._book.lines[entry.line], sighting)
        is_new = claim is None
        claim = claim or self._new_claim(entry)
        claim.backings = with_sighting(claim.backings, sighting, is_new_passage=(claim.id, entry.unit_id) not in cited)
        claim.is_quiet &= seen.is_quiet
        claim.is_personal |= seen.candidate.is_personal
        cited.add((claim.id, entry.unit_id))
        if is_new:
            claim.standing, claim.cause = self._admit(entry, claim)
            self._book.lines[entry.line].append(claim)
            self._index(claim)
        elif (claim.standing, claim.cause) == (Standing.HELD, Cause.CONSEQUENTIAL):
            claim.standing, _ = self._admit(entry, claim)
            if claim.standing == Standing.IN_USE:
                kind = Decision.Kind.CORROBORATION.value
                self._decisions.append(Decision(kind=kind, claim_id=claim.id, at=self._now, **self._scope.owner))
        if claim.standing == Standing.IN_USE:
            self._attributes.file(claim)
            if related := seen.candidate.related:
                claim.related_id = self._directory.learn(related, sighting.origin.source, sighting.moment.at).id
        self._book.touch(claim)
        return claim

    def _admit(self, entry: Entry, claim: Claim) -> tuple[Standing, Cause]:
        changes, sources = False, 1
        if entry.guard in (Guard.PROTECTED, Guard.CONSEQUENTIAL) and entry.entity:
            in_use = [c for c in self._guarded[claim.entity_id, claim.attribute] if c.standing == Standing.IN_USE]
            qualifiers = qualifier_keys(claim.qualifiers)
            alike = [each for each in in_use if qualifier_keys(each.qualifiers) == qualifiers]
            changes = changes_value(claim, entry.seen.sighting, entry.guard, alike=alike, in_use=in_use)
            ordinary = [each for each in self._book.lines[entry.line] if not each.is_reachable and each is not claim]
            sources = weigh([*ordinary, claim])[claim.id].independent_sources
        return admit(guard=entry.guard, is_reachable=claim.is_reachable, changes_value=changes, sources=sources)

    def _new_claim(self, entry: Entry) -> Claim:
        candidate = entry.seen.candidate
        return Claim(
            line=entry.line,
            entity_id=entry.entity.id if entry.entity else None,
            subject=asdict(candidate.subject),
            subject_key=subject_key_of(candidate.subject),
            attribute=candidate.attribute,
            qualifiers=candidate.qualifiers,
            wording=candidate.wording,
            value=candidate.value.shown,
            value_key=entry.value_key,
            route=asdict(candidate.route) if candidate.route else None,
            is_reading=candidate.is_reading,
            is_reachable=entry.seen.is_reachable,
            is_personal=False,
            is_quiet=True,
            recorded_at=self._now,
            backings=[],
            **self._scope.owner,
        )

    def _support(self, entry: Entry, claim: Claim, run_id: UUID, delivered_by: UUID) -> Support:
        sighting = entry.seen.sighting
        return Support(
            claim_id=claim.id,
            unit_id=entry.unit_id,
            start=sighting.citation.start,
            end=sighting.citation.end or 0,
            run_id=run_id,
            step=sighting.moment.step,
            source=sighting.origin.source,
            origin=sighting.origin,
            listing=sighting.listing,
            is_echo=sighting.is_echo,
            said_at=sighting.moment.at,
            arrived_at=sighting.moment.arrived_at,
            delivered_by=delivered_by,
            **self._scope.owner,
        )
