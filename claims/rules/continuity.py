"""Whether a sighting supports a claim that is already on its line, or starts another."""

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Generic, TypeVar

from claims.rules.evidence import Backing, Evidence, Moment, Sighting, Voice, first_moment, with_sighting
from claims.rules.states import Listing, Standing

Known = TypeVar("Known", bound=Evidence)
# How many of a value's earlier stretches a late sighting is tried against.
_STRETCHES_TRIED = 20


class Timeline(Generic[Known]):
    """One line's claims, with what each source has said in order, so that a sighting costs no replay."""

    def __init__(self, claims: Iterable[Known]) -> None:
        self._by_value: dict[tuple[str, bool], list[Known]] = defaultdict(list)
        self._words: dict[str, dict[Voice, list[tuple[Moment, Known]]]] = defaultdict(lambda: defaultdict(list))
        for claim in sorted(claims, key=lambda claim: first_moment(claim.backings)):
            self.add(claim)

    def add(self, claim: Known) -> None:
        self._by_value[claim.value_key, claim.is_reachable].append(claim)
        for backing in claim.backings:
            for moment in {backing.since, backing.last.moment}:
                self._note(claim, backing.last.voice, moment, backing.last.listing)

    def like(self, value_key: str, is_reachable: bool) -> list[Known]:
        return self._by_value[value_key, is_reachable]

    def continued(self, value_key: str, is_reachable: bool, sighting: Sighting) -> Known | None:
        """None if the value is new, or returns after another."""
        same = self.like(value_key, is_reachable)[::-1]
        let_in = Standing.RELEASED if is_reachable else Standing.IN_USE
        if found := self._same_stretch([claim for claim in same if claim.standing == let_in], sighting):
            return found
        for claim in same:
            # Its own source cannot queue a rejected value again, but another may be heard.
            if claim.standing == Standing.REJECTED and any(b.source == sighting.origin.source for b in claim.backings):
                return claim
        waiting = (claim for claim in same if claim.standing in (Standing.HELD, Standing.WAITING))
        return next((claim for claim in waiting if not _was_left_by(claim, sighting.moment)), None)

    def support(self, claim: Known, sighting: Sighting, *, is_new_passage: bool) -> None:
        before, _ = self._around(claim.standing, sighting.voice, sighting.moment)
        is_resumed = sighting.listing == Listing.ALONE and before is not None and before[1] is not claim
        _back(claim, with_sighting(claim.backings, sighting, is_new_passage=is_new_passage, is_resumed=is_resumed))
        self._note(claim, sighting.voice, sighting.moment, sighting.listing)

    def _same_stretch(self, same: list[Known], sighting: Sighting) -> Known | None:
        if not same or sighting.listing != Listing.ALONE:
            return next((claim for claim in same if not _was_left_by(claim, sighting.moment)), None)
        standing, value, moment = same[0].standing, same[0].value_key, sighting.moment
        before, after = self._around(standing, sighting.voice, moment)
        for word in (before, after):
            if word and word[1].value_key == value and self._holds_at(word[1], moment):
                return word[1]
        # Otherwise it joins a claim that others stood behind while its source did: a live one first.
        live = [words[-1][1] for words in self._words[standing].values() if words and words[-1][1].value_key == value]
        for claim in live + same[:_STRETCHES_TRIED]:
            if self._holds_at(claim, moment) and (not after or first_moment(claim.backings) < after[0]):
                return claim
        return None

    def _holds_at(self, claim: Known, moment: Moment) -> bool:
        """Whether it had not yet ended."""
        for backing in claim.backings:
            _, after = self._around(claim.standing, backing.last.voice, backing.last.moment)
            left = min(filter(None, (backing.left, after and after[0])), default=None)
            if not left or moment < left:
                return True
        return False

    def _around(
        self, standing: str, voice: Voice, moment: Moment
    ) -> tuple[tuple[Moment, Known] | None, tuple[Moment, Known] | None]:
        words = self._words[standing][voice]
        index = bisect_right(words, moment, key=lambda word: word[0])
        return words[index - 1] if index else None, words[index] if index < len(words) else None

    def _note(self, claim: Known, voice: Voice, moment: Moment, listing: Listing) -> None:
        if listing == Listing.PART:
            return
        before, after = self._around(claim.standing, voice, moment)
        is_between = before and after and before[0] < moment and before[1] is after[1] is not claim
        if after and is_between and listing == Listing.ALONE:
            # It arrived late, and shows that the source said something else in between.
            resumed_at, interrupted = after
            backings = interrupted.backings
            _back(
                interrupted,
                [replace(b, since=max(b.since, resumed_at)) if b.last.voice == voice else b for b in backings],
            )
        insort(self._words[claim.standing][voice], (moment, claim), key=lambda word: word[0])


def _was_left_by(claim: Evidence, moment: Moment) -> bool:
    return all(backing.left and backing.left < moment for backing in claim.backings)


def _back(claim: Any, backings: list[Backing]) -> None:
    claim.backings = backings  # read-only in `Evidence`, which a model's field would not otherwise fit
