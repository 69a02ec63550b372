"""Which sources still stand behind each claim on a line. A source that changes its word stops."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise
from uuid import UUID

from claims.rules.evidence import Backing, Evidence, Moment
from claims.rules.states import Listing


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
    def independent_sources(self) -> int:
        return sum(backing.is_independent for backing in self.behind)

    @property
    def is_established(self) -> bool:
        """Whether two independent sources have stood behind it at once."""
        independent = [backing for backing in self.stretch if backing.is_independent]
        return any(not earlier.left or later.since < earlier.left for earlier, later in pairwise(independent))


def weigh(claims: Sequence[Evidence]) -> dict[UUID, Weight]:
    """Goes by when each thing was said, not by when it arrived."""
    words: dict[str, set[Moment]] = defaultdict(set)
    for claim in claims:
        for backing in claim.backings:
            if backing.last.listing != Listing.PART:
                words[backing.source] |= {backing.first, backing.since, backing.last.moment}
    in_order = {source: sorted(moments) for source, moments in words.items()}
    return {c.id: Weight([_with_left(b, in_order.get(b.source, [])) for b in c.backings]) for c in claims}


def _with_left(backing: Backing, words: list[Moment]) -> Backing:
    # A moment found earlier stands, because the claim that showed it may no longer be loaded.
    index = bisect_right(words, backing.last.moment)
    if index == len(words) or (backing.left and backing.left <= words[index]):
        return backing
    return replace(backing, left=words[index])
