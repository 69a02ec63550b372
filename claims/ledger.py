"""Records observations: files and admits each, and hears it on its line, in a fixed number of statements."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from uuid import UUID

from claims.activity import note_activity
from claims.admitter import GUARDS_A_VALUE, Admitter, force_of, independent_sources
from claims.book import Book, subject_key_of
from claims.entries import Clerk, Entry
from claims.erasure.stand_ins import give_way
from claims.models import Claim, Decision
from claims.observations import Observation, Spot
from claims.questions import ask_about_neighbours, propose_splits
from claims.rules.admission import admit
from claims.rules.evidence import Course, Origin, Sighting, behind
from claims.rules.guards import account_number_in, families_of
from claims.rules.states import LET_IN, PROTECTING, Cause, Listing, Standing
from claims.supports import Supports
from documents.masking import ending_of
from hyperstruck import jobs
from hyperstruck.models import Agent
from hyperstruck.rows import insert
from hyperstruck.scope import Scope

StillSays = Callable[[UUID], Spot | None]
SourceNow = Callable[[Origin], str]


class Ledger:
    """For one reading of a document, or for runs that are about different things. The caller holds the agent's lock."""

    def __init__(self, scope: Scope, now: datetime) -> None:
        self._scope, self._now, self._book = scope, now, Book(scope, now)
        self._supports = Supports(scope)
        self._by_run: dict[UUID, dict[UUID, Claim]] = defaultdict(dict)
        self._decisions: list[Decision] = []
        self._turned: dict[UUID, Claim] = {}
        self._looks_up = False

    def record(
        self,
        observations: Sequence[Observation],
        *,
        still_says: StillSays | None = None,
        source_now: SourceNow | None = None,
    ) -> list[Claim]:
        """Returns the claims that were written or corroborated.

        For a version of a document, `still_says` gives where it repeats an earlier claim without a change.
        """
        if not observations:
            return []
        is_any_reachable = any(each.is_reachable for each in observations)
        self._looks_up = is_any_reachable and Agent.objects.filter(id=self._scope.agent_id, looks_up=True).exists()
        clerk = Clerk(self._book, observations, looks_up=self._looks_up)
        if not (entries := clerk.entries):
            return []
        self._directory, self._admitter = clerk.directory, Admitter(self._scope, clerk.directory)
        self._load(entries)
        if source_now:
            self._keep_voices(entries, source_now)
        if still_says:
            self._carry(entries, still_says)
        claims = {claim.id: claim for claim in map(self._enter, entries)}
        ask_about_neighbours(self._book, claims.values())

        if self._directory.save(self._now):
            jobs.request(self._scope, "likeness")
        self._book.save(self._supports)
        insert(self._decisions)
        propose_splits(self._book, self._turned)
        self._count([claim for claim in claims.values() if claim.recorded_at == self._now], entries[0])
        return list(claims.values())

    def claims_by_run(self) -> dict[UUID, list[Claim]]:
        return {run_id: list(claims.values()) for run_id, claims in self._by_run.items()}

    def _count(self, new: list[Claim], first: Entry) -> None:
        held = sum(claim.standing in (Standing.HELD, Standing.WAITING) for claim in new)
        note_activity(self._scope, first.seen.sighting.moment.arrived_at, learned=count_in_use(new), held=held)

    def _load(self, entries: list[Entry]) -> None:
        book = self._book
        book.place_strays(self._directory, {entry.entity for entry in entries if entry.entity})
        book.load({*book.lines, *(e.line for e in entries)}, since=min(e.seen.sighting.moment.at for e in entries))
        guarded = [entry for entry in entries if entry.guard in GUARDS_A_VALUE]
        self._admitter.load(
            {entry.entity for entry in guarded if entry.entity},
            {entry.attribute for entry in guarded},
            (claim for line in {entry.line for entry in guarded} for claim in book.lines[line]),
        )
        protected = [entry for entry in guarded if entry.guard in PROTECTING]
        self._admitter.load_erased(
            {(e.entity, family) for e in protected if e.entity for family in families_of(e.attribute, e.qualifiers)}
        )
        said = {(e.line, e.attribute, e.value_key, e.seen.sighting.document_id) for e in entries}
        self._supports.load(
            [
                (c.id, document)
                for line, name, key, document in said
                for c in book.timeline(line, name).like(key, *Standing)
            ]
        )

    def _keep_voices(self, entries: list[Entry], source_now: SourceNow) -> None:
        """Where a tool spoke before its source was renamed it keeps the old name, or it would corroborate itself."""
        former = {
            (line, source_now(backing.last.origin)): backing.source
            for line in {entry.line for entry in entries}
            for claim in self._book.lines[line]
            for backing in claim.backings
            if source_now(backing.last.origin) != backing.source
        }
        for entry in entries:
            seen = entry.seen.sighting
            if source := former.get((entry.line, seen.origin.source)):
                entry.seen = replace(entry.seen, sighting=replace(seen, origin=replace(seen.origin, source=source)))

    def _carry(self, entries: list[Entry], still_says: StillSays) -> None:
        """A new word on a line takes back its source's earlier ones, but not those that stand beside it unchanged."""
        words = {(e.line, e.seen.sighting.voice): e for e in entries if e.seen.sighting.listing != Listing.PART}
        for (line, voice), entry in words.items():
            new = entry.seen.sighting
            for claim in self._book.lines[line]:
                own = next((backing.last for backing in behind(claim) if backing.last.voice == voice), None)
                if own and (spot := still_says(claim.id)):
                    again = replace(own, moment=new.moment, document_id=new.document_id, citation=spot.citation)
                    again = replace(again, replaces="", is_bare_change=False)
                    again = force_of(again, claim, entry.guard, self._book.timeline(line, entry.attribute))
                    self._hear(claim, again, spot, entry, is_carried=True)

    def _enter(self, entry: Entry) -> Claim:
        observed, read, seen = entry.seen, entry.seen.candidate, entry.seen.sighting
        in_use, timeline = None, self._book.timeline(entry.line, entry.attribute)
        if entry.entity and entry.guard in GUARDS_A_VALUE and not observed.is_inferred:
            in_use = self._admitter.before(
                entry.entity, families_of(entry.attribute, entry.qualifiers), seen.moment.step
            )

        # A protected value ends when a person clicks, so a word dated before that is no mere repeat.
        only_live = entry.guard in PROTECTING
        claim: Claim | None = timeline.continued(entry.value_key, observed.is_reachable, seen, only_live=only_live)
        if not claim or (observed.is_approved and claim.standing != Standing.IN_USE):
            claim = self._new_claim(entry)
            changes = bool(
                in_use and in_use.is_changed_by(claim, entry.guard, source=seen.origin.source, moment=seen.moment)
            )
            claim.standing, claim.cause = self._admit(entry, changes_value=changes, sources=1)
            if in_use:
                self._admitter.note(claim)
            if claim.route:
                give_way(self._book, claim)
        if not observed.is_approved:
            seen = force_of(seen, claim, entry.guard, timeline)
        if claim.standing == Standing.IN_USE and not seen.bearing and timeline.is_a_turn(claim, seen):
            self._turned[claim.line] = claim
        self._hear(claim, seen, observed.spot, entry)
        self._by_run[observed.arrival.run_id][claim.id] = claim
        claim.is_quiet &= observed.is_quiet
        claim.is_personal |= read.is_personal

        if (claim.standing, claim.cause) == (Standing.HELD, Cause.CONSEQUENTIAL):
            self._corroborate(entry, claim)
        if claim.standing in LET_IN:
            self._book.attributes.file(claim, entry.homes if claim.standing == Standing.IN_USE else ())
        if claim.standing == Standing.IN_USE and read.related:
            claim.related_id = self._directory.learn(read.related, seen.origin.source, seen.moment.at).id
        return claim

    def _admit(self, entry: Entry, *, changes_value: bool, sources: int) -> tuple[Standing, Cause]:
        if entry.seen.is_inferred:
            return Standing.REPORTED, Cause.NONE
        return admit(
            guard=entry.guard,
            is_reachable=entry.seen.is_reachable,
            changes_value=changes_value and not entry.seen.is_approved,
            sources=sources,
            looks_up=self._looks_up,
        )

    def _corroborate(self, entry: Entry, claim: Claim) -> None:
        same = self._book.timeline(entry.line, entry.attribute).like(claim.value_key, Standing.HELD, Standing.LAPSED)
        sources = independent_sources(each for each in same if not each.is_reachable)
        if self._admit(entry, changes_value=True, sources=sources)[0] == Standing.IN_USE:
            self._book.stand(claim, Standing.IN_USE)
            kind = Decision.Kind.CORROBORATION.value
            self._decisions.append(Decision(kind=kind, claim_id=claim.id, at=self._now, **self._scope.owner))

    def _hear(self, claim: Claim, seen: Sighting, spot: Spot, entry: Entry, *, is_carried: bool = False) -> None:
        timeline = self._book.timeline(claim.line, claim.attribute)
        if not timeline.in_order(claim, seen):
            self._book.replay_from(claim.line, seen.moment)
        is_new = self._supports.add(entry.seen.arrival, claim, seen, spot, entry.as_said, is_carried=is_carried)
        timeline.hear(claim, seen, is_new_passage=is_new)
        self._book.touch(claim)

    def _new_claim(self, entry: Entry) -> Claim:
        read = entry.seen.candidate
        number = read.route.number if read.route else account_number_in(entry.attribute, read.value.shown)
        return Claim(
            line=entry.line,
            entity_id=entry.entity.id if entry.entity else None,
            subject=read.subject.stored,
            subject_key=subject_key_of(read.subject),
            attribute=entry.attribute,
            qualifiers=entry.qualifiers,
            wording=read.wording,
            value=read.value.shown,
            value_key=entry.value_key,
            route=asdict(read.route) if read.route else None,
            route_ending=ending_of(number),
            due_at=read.duty.due_at if read.duty else None,
            is_reading=read.is_reading,
            is_reachable=entry.seen.is_reachable,
            is_personal=False,
            is_quiet=True,
            recorded_at=self._now,
            backings=[],
            course=Course(),
            **self._scope.owner,
        )


def count_in_use(claims: Sequence[Claim]) -> int:
    return sum(claim.standing == Standing.IN_USE for claim in claims)
