"""Which sources still stand behind each claim on a line. A source that changes its word stops."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from uuid import UUID

from claims.rules.evidence import Backing, Evidence, Moment, first_moment
from claims.rules.states import Listing


@dataclass(frozen=True, slots=True)
class Weight:
    behind: list[Backing]
    since: Moment
    ended_at: datetime | None  # when the last source behind it changed its word
    is_established: bool  # two independent sources have stood behind it at once

    @property
    def independent_sources(self) -> int:
        return sum(backing.is_independent for backing in self.behind)


def weigh(claims: Sequence[Evidence]) -> dict[UUID, Weight]:
    """Depends only on when each thing was said, never on the order in which it arrived."""
    words: dict[str, set[Moment]] = defaultdict(set)
    for claim in claims:
        for backing in claim.backings:
            if backing.last.listing != Listing.PART:
                words[backing.source] |= {backing.first, backing.last.moment}
    in_order = defaultdict(list, {source: sorted(moments) for source, moments in words.items()})
    return {claim.id: _weigh(claim, in_order) for claim in claims}


def _weigh(claim: Evidence, words: dict[str, list[Moment]]) -> Weight:
    stretches = [(backing, _next_word(backing.last.moment, words[backing.source])) for backing in claim.backings]
    behind = [backing for backing, left in stretches if left is None]
    independent = sorted(((b.first, left) for b, left in stretches if b.is_independent), key=lambda s: s[0])
    return Weight(
        behind=behind,
        since=first_moment(claim),
        ended_at=None if behind else max(left.at for _, left in stretches if left),
        is_established=any(left is None or began < left for (_, left), (began, _) in pairwise(independent)),
    )


def _next_word(after: Moment, words: list[Moment]) -> Moment | None:
    index = bisect_right(words, after)
    return words[index] if index < len(words) else None
