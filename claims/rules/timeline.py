"""Hears a line's words in the order in which they were said. A source that changes its word leaves its old claim."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Generic, TypeVar

from claims.rules.evidence import (
    ANY_VALUE,
    BEGINNING,
    Backing,
    Evidence,
    Moment,
    Sighting,
    Verdict,
    Voice,
    are_apart,
    bearing_of,
    behind,
    ending_of,
    first_moment,
    is_open_at,
    last_sighting,
)
from claims.rules.states import CORRECTING, LET_IN, Bearing, Force, Listing, Standing

Known = TypeVar("Known", bound=Evidence)


class Timeline(Generic[Known]):
    """A word costs no replay. One that is not `in_order` is heard only roughly, and the line must then be replayed."""

    def __init__(self, claims: Iterable[Known], *, is_many_valued: bool = False) -> None:
        self._is_many_valued, self._latest = is_many_valued, BEGINNING
        self._by_value: dict[str, list[Known]] = defaultdict(list)
        self._live: dict[object, Known] = {}
        self._answers: dict[object, Known] = {}  # those of the live ones that are in use, and answer
        self._behind: dict[Voice, dict[object, Known]] = defaultdict(dict)
        self._denials: dict[str, list[Known]] = defaultdict(list)
        self._known: set[object] = set()
        self._swept: set[object] = set()
        self.volatile_at: Moment | None = None
        self.touched: dict[object, Known] = {}
        for claim in sorted(claims, key=lambda claim: first_moment(claim.backings)):
            self._index(claim)
            self._latest = max(self._latest, *(b.left or b.last.moment for b in claim.backings))
            self._latest = max(self._latest, claim.course.verdict.moment if claim.course.verdict else BEGINNING)
            self.volatile_at = self.volatile_at or claim.course.volatile_at

    def like(self, value_key: str, *standings: Standing) -> Iterator[Known]:
        """Newest first."""
        return (claim for claim in reversed(self._by_value[value_key]) if claim.standing in standings)

    def answers(self) -> Iterator[Known]:
        return iter(self._answers.values())

    def continued(self, value_key: str, is_reachable: bool, seen: Sighting, *, only_live: bool = False) -> Known | None:
        """The claim that a word supports. None if the value is new, or returns after it has ended."""
        same = [claim for claim in reversed(self._by_value[value_key]) if claim.is_reachable == is_reachable]
        let_in = [claim for claim in same if claim.standing in LET_IN and not (only_live and ending_of(claim))]
        # Its own source cannot queue a rejected or a lapsed value again, but another may be heard.
        refused = [c for c in same if c.standing in (Standing.REJECTED, Standing.LAPSED) and _own(c, seen)]
        waiting = [claim for claim in same if claim.standing in (Standing.HELD, Standing.WAITING, Standing.REPORTED)]
        found = [claim for claim in let_in if _is_repeat(claim, seen)] or [
            c for c in let_in if is_open_at(c, seen.moment)
        ]
        return next(iter(found or refused or [claim for claim in waiting if is_open_at(claim, seen.moment)]), None)

    def in_order(self, claim: Known, seen: Sighting) -> bool:
        if seen.force == Force.NONE or seen.moment >= self._latest:
            return True
        # A source that only says again what it was saying at that time changes nothing that came after.
        own, says_more = _own(claim, seen), seen.replaces or seen.is_bare_change or seen.listing == Listing.WHOLE
        is_as_independent = seen.is_echo or bool(own and own.independent_from and own.independent_from <= seen.moment)
        is_alone = not self._takes_back(seen) or all(each is claim for each, _ in self._said_before(claim, seen))
        return _is_repeat(claim, seen) and not says_more and is_as_independent and is_alone

    def is_a_turn(self, claim: Known, seen: Sighting) -> bool:
        """Whether another value was said since this one last was."""
        said_at = last_sighting(claim.backings).moment if claim.backings else BEGINNING
        return seen.listing == Listing.ALONE and any(last_sighting(c.backings).moment > said_at for c in self.answers())

    def hear(self, claim: Known, seen: Sighting, *, is_new_passage: bool) -> None:
        self.touched[claim.id] = claim
        if seen.force == Force.NONE:
            refreshed_at = max(claim.course.refreshed_at or seen.moment.at, seen.moment.at)
            claim.course = replace(claim.course, refreshed_at=refreshed_at)
            return
        self._latest = max(self._latest, seen.moment)
        self._note_course(claim, seen)
        claim.backings = [
            *(b for b in claim.backings if b.source != seen.origin.source),
            _backing(claim, seen, is_new_passage),
        ]
        if not claim.course.established_at and _independent_at(claim, seen.moment) > 1:
            claim.course = replace(claim.course, established_at=seen.moment)
        self._index(claim)
        if seen.force == Force.QUIET:
            return
        if self._takes_back(seen) and self._is_first(claim, seen, seen.voice):
            for other, own in self._said_before(claim, seen):
                self._end(other, [own], seen.moment, claim, seen)
        self._replace(claim, seen)

    def leave(self, claim: Known, source: str, moment: Moment, *, was_wrong: bool) -> None:
        """The source stops standing behind the claim, and says nothing in its place."""
        own = [b for b in claim.backings if b.source == source and b.left in (None, moment) and b.last.moment < moment]
        self._end(claim, own, moment, was_wrong=was_wrong)

    def rule(self, verdict: Verdict) -> None:
        winners = [claim for key in verdict.stands for claim in islice(self._on_its_side(verdict, key), 1)]
        for claim in filter(ending_of, winners):  # it was dated before the value that it was let in to replace
            claim.backings = [replace(b, left=None, until=None, was_wrong=False) for b in claim.backings]
            self._index(claim)
        for claim in winners[:2]:  # on every member of a long list, it would take room by the square
            claim.course = replace(claim.course, verdict=verdict)
        for claim in (each for key in verdict.ends for each in self._on_its_side(verdict, key)):
            self._end(
                claim,
                _reached_by(verdict, claim),
                verdict.moment,
                next(iter(winners), None),
                was_wrong=verdict.were_wrong,
            )
        self._latest = max(self._latest, verdict.moment)

    def turn_volatile(self, moment: Moment) -> None:
        self.volatile_at = moment
        for claim in self.answers():
            claim.course = replace(claim.course, volatile_at=moment)

    def _on_its_side(self, verdict: Verdict, value_key: str) -> Iterator[Known]:
        alike = self.like(value_key, Standing.IN_USE)
        return (claim for claim in alike if not all(are_apart(verdict, backing.last) for backing in claim.backings))

    def _note_course(self, claim: Known, seen: Sighting) -> None:
        course, is_answer = claim.course, claim.standing == Standing.IN_USE and not seen.bearing
        if is_answer and not claim.backings:
            claim.course = replace(course, is_successor=bool(self._answers), volatile_at=self.volatile_at)
        elif is_answer and seen.is_bare_change and seen.listing == Listing.ALONE and not course.is_successor:
            is_news = not any(b.last.replaces or b.first == seen.moment for b in claim.backings)
            claim.course = replace(course, restated_at=seen.moment) if is_news else course

    def _takes_back(self, seen: Sighting) -> bool:
        keeps_each = self._is_many_valued or (self.volatile_at and self.volatile_at <= seen.moment)
        return seen.listing == Listing.WHOLE or (seen.listing == Listing.ALONE and not keeps_each)

    def _said_before(self, claim: Known, seen: Sighting) -> list[tuple[Known, Backing]]:
        """The claims that this word's source stands behind, and that the word can end."""
        return [
            (other, own)
            for other in self._behind[seen.voice].values()
            if (own := _own(other, seen)) and own.last.moment < seen.moment
            if _reaches(claim, other) and not are_apart(seen, own.last)
        ]

    def _replace(self, claim: Known, seen: Sighting) -> None:
        """A word that says it replaces a value ends it, whoever said it, unless that value is established."""
        named = self._by_value.get(seen.replaces, [])
        if seen.replaces == ANY_VALUE and not self._is_many_valued and self._is_first(claim, seen, ANY_VALUE):
            named = [each for each in self._live.values() if not bearing_of(each)]
        denials = [] if seen.bearing else self._denials.get(claim.value_key, [])
        is_correction = seen.force in CORRECTING
        for other in (*named, *denials):
            last = last_sighting(other.backings)
            is_movable = is_correction or not other.course.established_at
            if other is not claim and last.moment < seen.moment and _reaches(claim, other) and is_movable:
                self._end(
                    other, _reached_by(seen, other), seen.moment, claim, seen, was_wrong=seen.force == Force.CORRECTS
                )
        if is_correction and claim.standing == Standing.IN_USE:  # it holds against the old value's return
            considered = (claim.value_key, seen.replaces, *(each.value_key for each in self.answers()))
            verdict = Verdict(seen.moment, seen.origin.label, (claim.value_key,), tuple(sorted(set(considered))))
            verdict = replace(verdict, apart_since=seen.apart_since)
            claim.course = replace(claim.course, verdict=verdict)

    def _is_first(self, claim: Known, seen: Sighting, sweep: object) -> bool:
        """The other members of one list have nothing more to end."""
        key = sweep, claim.standing, claim.is_reachable, seen.moment, seen.origin.source, seen.apart_since
        is_first = key not in self._swept
        self._swept.add(key)
        return is_first

    def _end(
        self,
        claim: Known,
        leaving: list[Backing],
        moment: Moment,
        successor: Known | None = None,
        seen: Sighting | None = None,
        *,
        was_wrong: bool = False,
    ) -> None:
        if not leaving:
            return
        marks = {"left": moment, "until": seen and seen.effective_at, "was_wrong": was_wrong}
        sources = {backing.source for backing in leaving}
        claim.backings = [replace(b, **marks) if b.source in sources else b for b in claim.backings]
        self.touched[claim.id] = claim
        for backing in leaving:
            self._behind[backing.last.voice].pop(claim.id, None)
        if ending_of(claim) and self._live.pop(claim.id, None):
            self._answers.pop(claim.id, None)
            claim.replaced_by = successor.id if successor and successor.standing == claim.standing else None

    def _index(self, claim: Known) -> None:
        if claim.id not in self._known:
            self._known.add(claim.id)
            self._by_value[claim.value_key].append(claim)
            if bearing_of(claim) in (Bearing.DENIAL, Bearing.ENDING):
                self._denials[claim.backings[0].last.replaces].append(claim)
        for backing in behind(claim):
            self._behind[backing.last.voice][claim.id] = self._live[claim.id] = claim
            claim.replaced_by = None
            if claim.standing == Standing.IN_USE and not backing.last.bearing:
                self._answers[claim.id] = claim


def _own(claim: Evidence, seen: Sighting) -> Backing | None:
    return next((backing for backing in claim.backings if backing.source == seen.origin.source), None)


def _reached_by(word: Sighting | Verdict, claim: Evidence) -> list[Backing]:
    return [backing for backing in behind(claim) if not are_apart(word, backing.last)]


def _is_repeat(claim: Evidence, seen: Sighting) -> bool:
    own = _own(claim, seen)
    return bool(own and own.since <= seen.moment and (not own.left or seen.moment < own.left))


def _independent_at(claim: Evidence, moment: Moment) -> int:
    standing = (b for b in claim.backings if b.since <= moment and (not b.left or moment < b.left))
    return sum(bool(b.independent_from and b.independent_from <= moment) for b in standing)


def _backing(claim: Evidence, seen: Sighting, is_new_passage: bool) -> Backing:
    moment = seen.moment
    own = _own(claim, seen) or Backing(moment, moment, seen, 0, None)
    if moment < own.first:
        own = replace(own, first=moment, since=moment if own.since == own.first else own.since)
    elif own.left and own.left <= moment:
        own = replace(own, since=own.since if own.left == moment else moment, left=None, until=None, was_wrong=False)
    independent_from = own.independent_from if seen.is_echo else min(own.independent_from or moment, moment)
    last = seen if moment > own.last.moment else own.last
    return replace(own, last=last, passages=own.passages + is_new_passage, independent_from=independent_from)


def _reaches(claim: Evidence, other: Evidence) -> bool:
    """A reachable word never ends an ordinary claim, nor a held one any that is let in."""
    if claim.is_reachable != other.is_reachable:
        return False
    if other.standing != Standing.HELD:
        return bool(claim.standing == other.standing and other.standing in LET_IN)
    # A change that its source took back stops waiting, and so does free text or a sentence that was rewritten.
    can_be_rewritten = not other.is_reachable or other.is_quiet or not other.backings[0].first.step
    return claim.standing in (Standing.IN_USE, Standing.HELD) and bool(can_be_rewritten)
