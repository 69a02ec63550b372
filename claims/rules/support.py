"""Which sources still stand behind each claim on a line. A source that changes its word stops."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from uuid import UUID

from claims.rules.evidence import ANY_VALUE, Backing, Evidence, Moment, Sighting, Voice, last_sighting
from claims.rules.states import Bearing, Listing


@dataclass(frozen=True, slots=True)
class Weight:
    backings: list[Backing]  # each with the moment at which its source left, if it has

    @property
    def behind(self) -> list[Backing]:
        return [backing for backing in self.backings if not backing.left]

    @property
    def stretch(self) -> list[Backing]:
        """Those of its latest unbroken stretch, earliest first. A late arrival can show a gap."""
        found: list[Backing] = []
        for backing in sorted(self.backings, key=lambda each: each.since):
            is_unbroken = any(not earlier.left or backing.since < earlier.left for earlier in found)
            found = [*found, backing] if is_unbroken else [backing]
        return found

    @property
    def since(self) -> Moment:
        return self.stretch[0].since

    @property
    def ended_at(self) -> datetime | None:
        """When the last source behind it changed its word."""
        left = [backing.left.at for backing in self.backings if backing.left]
        return max(left) if len(left) == len(self.backings) else None

    @property
    def held_until(self) -> datetime | None:
        """The same, or the day from which its successor says that it holds."""
        return max(b.until or b.left.at for b in self.backings if b.left) if self.ended_at else None

    @property
    def independent_sources(self) -> int:
        return sum(backing.is_independent for backing in self.behind)

    @property
    def is_established(self) -> bool:
        """Whether two independent sources have stood behind it at once."""
        independent = [backing for backing in self.stretch if backing.is_independent]
        return any(not earlier.left or later.since < earlier.left for earlier, later in pairwise(independent))


def weigh(claims: Sequence[Evidence]) -> dict[UUID, Weight]:
    """Goes by when each thing was said, not by when it arrived."""
    words: dict[Voice, set[Moment]] = defaultdict(set)
    for claim in claims:
        for backing in claim.backings:
            if backing.last.listing != Listing.PART:
                words[backing.last.voice] |= {backing.first, backing.since, backing.last.moment}
    in_order = {voice: sorted(moments) for voice, moments in words.items()}
    weights = {c.id: Weight([_with_left(b, in_order.get(b.last.voice, [])) for b in c.backings]) for c in claims}
    if any(backing.last.replaces for claim in claims for backing in claim.backings):
        weights |= _replaced(claims, weights)
    return weights


def successors(claims: Sequence[Evidence]) -> dict[UUID, UUID]:
    """For each claim that has ended, the one that was said in its place, if there is one."""
    said: dict[object, UUID] = {}
    for claim in claims:
        for backing in claim.backings:
            for moment in (backing.first, backing.since, backing.last.moment):
                if backing.last.listing != Listing.PART or backing.last.replaces == ANY_VALUE:
                    said.setdefault((claim.standing, moment), claim.id)
                said[claim.standing, moment, backing.last.replaces] = claim.id
    found = {}
    for claim in (each for each in claims if Weight(list(each.backings)).ended_at):
        left = max(backing.left for backing in claim.backings if backing.left)
        if successor := said.get((claim.standing, left, claim.value_key)) or said.get((claim.standing, left)):
            found[claim.id] = successor
    return found


def _replaced(claims: Sequence[Evidence], weights: dict[UUID, Weight]) -> dict[UUID, Weight]:
    """A later word that says it replaces a value ends it, whoever said it, unless that value is established."""
    endings: dict[str, list[Sighting]] = defaultdict(list)
    for claim in claims:
        for seen in (backing.last for backing in claim.backings):
            if seen.replaces:
                endings[seen.replaces].append(seen)
            if seen.bearing == Bearing.ANSWER:
                endings[f"not {claim.value_key}"].append(seen)
    found = {}
    for claim in claims:
        last, weight = last_sighting(claim.backings), weights[claim.id]
        later = [seen for key in _ended_under(claim, last) for seen in endings[key] if seen.moment > last.moment]
        if later and not weight.is_established:
            first = min(later, key=lambda seen: seen.moment)
            found[claim.id] = Weight([_ended_by(backing, first) for backing in weight.backings])
    return found


def _ended_under(claim: Evidence, last: Sighting) -> tuple[str, ...]:
    """An answer ends when it is replaced, and a denial when what it denied is said again."""
    if last.bearing in (Bearing.DENIAL, Bearing.ENDING):
        return (f"not {last.replaces}",)
    return () if last.bearing else (ANY_VALUE, claim.value_key)


def _ended_by(backing: Backing, seen: Sighting) -> Backing:
    if backing.left and backing.left < seen.moment:
        return backing
    return replace(backing, left=seen.moment, until=seen.effective_at)


def _with_left(backing: Backing, words: list[Moment]) -> Backing:
    # A moment found earlier stands, because the claim that showed it may no longer be loaded.
    index = bisect_right(words, backing.last.moment)
    if index == len(words) or (backing.left and backing.left <= words[index]):
        return backing
    return replace(backing, left=words[index])
