"""Records a run's observations: identifies, files and admits each, in a fixed number of statements."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from claims.admitter import GUARDS_A_VALUE, Admitter, admit_claim
from claims.attributes import Attributes
from claims.book import Book, line_id_of, subject_key_of
from claims.directory import Directory
from claims.models import Claim, Decision, Entity
from claims.observations import Observation, Spot
from claims.precedents import reference_material_on
from claims.rules.continuity import Timeline
from claims.rules.echoes import could_be_from
from claims.rules.evidence import Sighting
from claims.rules.guards import family_of, starting_guard, stricter
from claims.rules.states import Cause, Guard, Listing, Standing
from claims.rules.values import key_digest
from claims.supports import Supports
from documents.masking import ending_of
from hyperstruck.rows import insert
from hyperstruck.scope import Scope


@dataclass(slots=True)
class Entry:
    """An observation with its place in the books."""

    seen: Observation
    entity: Entity | None
    line: UUID
    guard: Guard
    value_key: str


class Ledger:
    """For one run, or one reading of a document. The caller holds the agent's lock."""

    def __init__(self, scope: Scope, now: datetime, run_id: UUID, delivered_by: UUID) -> None:
        self._scope, self._now, self._book = scope, now, Book(scope)
        self._supports = Supports(scope, run_id, delivered_by)
        self._timelines: dict[UUID, Timeline[Any]] = {}
        self._decisions: list[Decision] = []

    def record(
        self, observations: Sequence[Observation], *, still_says: Callable[[UUID], Spot | None] | None = None
    ) -> list[Claim]:
        """Returns the claims that were written or corroborated.

        For a version of a document, `still_says` gives where it repeats an earlier claim without a change.
        """
        if not observations:
            return []
        candidates = [each.candidate for each in observations]
        mentions = [c.subject for c in candidates] + [c.related for c in candidates if c.related]
        self._directory = Directory(self._scope, mentions)
        self._admitter = Admitter(self._scope, self._directory)
        self._attributes = Attributes(self._scope, (candidate.attribute for candidate in candidates))
        entries = self._identify(self._doubt_reference_material(observations))
        self._load(entries)
        self._supports.load(self._known_claims(entries))
        if still_says:
            self._carry(entries, still_says)
        claims = {claim.id: claim for claim in map(self._enter, entries)}

        self._directory.save()
        self._book.settle_and_save(self._attributes, self._now)
        self._supports.save()
        insert(self._decisions)
        return list(claims.values())

    def _doubt_reference_material(self, observations: Sequence[Observation]) -> Sequence[Observation]:
        """What the agent could have read in a released claim, and then sent to a tool, is still an outsider's word."""
        echoes = {
            at: entity.id
            for at, each in enumerate(observations)
            if each.sighting.is_echo
            and each.sighting.moment.step
            and not each.is_reachable
            and not each.candidate.is_name
            if (entity := self._find(each))
        }
        if not echoes:
            return observations
        texts = reference_material_on(self._scope.agent_id, set(echoes.values()))
        return [
            replace(each, is_reachable=True)
            if echoes.get(at) in texts and could_be_from(each.candidate.leaves, texts[echoes[at]])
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
            if guard != Guard.NONE and each.sighting.listing == Listing.WHOLE:
                # Leaving a guarded value out of a list must not be a way to end it.
                each = replace(each, sighting=replace(each.sighting, listing=Listing.PART))
            entries.append(Entry(each, entity, line, guard, key_digest(candidate.value.key)))
        return entries

    def _find(self, seen: Observation) -> Entity | None:
        return self._directory.find(seen.candidate.subject, seen.sighting.origin.source)

    def _learn(self, seen: Observation) -> Entity:
        source, at = seen.sighting.origin.source, seen.sighting.moment.at
        return self._directory.learn(seen.candidate.subject, source, at, trusted=seen.trusted_subject)

    def _guard_of(self, seen: Observation) -> Guard:
        candidate = seen.candidate
        guard = Guard(self._attributes.guard_of(candidate.attribute))
        return (
            stricter(guard, starting_guard(candidate.attribute, candidate.qualifiers))
            if candidate.qualifiers
            else guard
        )

    def _load(self, entries: list[Entry]) -> None:
        self._book.place_strays(self._directory, {entry.entity for entry in entries if entry.entity})
        self._book.load({entry.line for entry in entries}, since=min(e.seen.sighting.moment.at for e in entries))
        self._attributes.load(self._book.attribute_names())
        self._timelines = {line: Timeline(claims) for line, claims in self._book.lines.items()}
        guarded = [entry for entry in entries if entry.guard in GUARDS_A_VALUE]
        self._admitter.load(
            {entry.entity for entry in guarded if entry.entity},
            {entry.seen.candidate.attribute for entry in guarded},
            (claim for line in {entry.line for entry in guarded} for claim in self._book.lines[line]),
        )

    def _known_claims(self, entries: list[Entry]) -> list[tuple[UUID, UUID]]:
        said = {(e.line, e.value_key, e.seen.is_reachable, e.seen.sighting.document_id) for e in entries}
        return [(c.id, doc) for line, key, is_open, doc in said for c in self._timelines[line].like(key, is_open)]

    def _carry(self, entries: list[Entry], still_says: Callable[[UUID], Spot | None]) -> None:
        """A new word on a line takes back its source's earlier ones, but not those that stand beside it unchanged."""
        words = {(e.line, e.seen.sighting.voice): e.seen.sighting for e in entries if _takes_back(e.seen.sighting)}
        for (line, voice), new in words.items():
            for claim in self._book.lines[line]:
                own = next((b.last for b in claim.backings if b.last.voice == voice and not b.left), None)
                if own and (spot := still_says(claim.id)):
                    again = replace(own, moment=new.moment, document_id=new.document_id, citation=spot.citation)
                    self._timelines[line].support(claim, again, is_new_passage=False)
                    self._supports.add(claim.id, again, spot)
                    self._book.touch(claim)

    def _enter(self, entry: Entry) -> Claim:
        seen, candidate, sighting = entry.seen, entry.seen.candidate, entry.seen.sighting
        in_use, timeline, line = None, self._timelines[entry.line], self._book.lines[entry.line]
        if entry.entity and entry.guard in GUARDS_A_VALUE:
            family = family_of(candidate.attribute, candidate.qualifiers)
            in_use = self._admitter.before(entry.entity, family, sighting.moment.step)

        claim: Claim | None = timeline.continued(entry.value_key, seen.is_reachable, sighting)
        if not claim:
            claim = self._new_claim(entry)
            claim.standing, claim.cause = admit_claim(claim, sighting, entry.guard, in_use)
            timeline.add(claim)
            line.append(claim)
            if in_use:
                self._admitter.note(claim)
        timeline.support(claim, sighting, is_new_passage=self._supports.add(claim.id, sighting, seen.spot))
        claim.is_quiet &= seen.is_quiet
        claim.is_personal |= candidate.is_personal

        is_held_change = (claim.standing, claim.cause) == (Standing.HELD, Cause.CONSEQUENTIAL)
        if is_held_change and admit_claim(claim, sighting, entry.guard, in_use, line)[0] == Standing.IN_USE:
            claim.standing = Standing.IN_USE
            self._timelines[entry.line] = Timeline(line)
            kind = Decision.Kind.CORROBORATION.value
            self._decisions.append(Decision(kind=kind, claim_id=claim.id, at=self._now, **self._scope.owner))
        if claim.standing == Standing.IN_USE:
            self._attributes.file(claim)
            if related := candidate.related:
                claim.related_id = self._directory.learn(related, sighting.origin.source, sighting.moment.at).id
        self._book.touch(claim)
        return claim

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
            route_ending=ending_of(candidate.route.number) if candidate.route else "",
            due_at=candidate.duty.due_at if candidate.duty else None,
            is_reading=candidate.is_reading,
            is_reachable=entry.seen.is_reachable,
            is_personal=False,
            is_quiet=True,
            recorded_at=self._now,
            backings=[],
            **self._scope.owner,
        )


def count_in_use(claims: Sequence[Claim]) -> int:
    return sum(claim.standing == Standing.IN_USE for claim in claims)


def _takes_back(sighting: Sighting) -> bool:
    return sighting.listing != Listing.PART
