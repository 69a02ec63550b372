"""When values differ: which leads, and whether they are in conflict. The first row that fits decides."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import combinations

from claims.rules.evidence import (
    ANY_VALUE,
    Evidence,
    Moment,
    Verdict,
    are_apart,
    bearing_of,
    behind,
    first_moment,
    last_sighting,
)
from claims.rules.states import Bearing, ConflictKind, Listing
from claims.rules.times import clock_of
from claims.rules.values import are_comparable, time_of_day

USUAL_AGE, READING_AGE = timedelta(days=90), timedelta(days=1)
_MOST_COMPARED = 20


@dataclass(frozen=True, slots=True)
class Nature:
    """What a line's attribute brings to its rules."""

    is_many_valued: bool = False
    is_reading: bool = False
    is_protected: bool = False
    is_unfiled: bool = False
    ages_after: timedelta = USUAL_AGE


@dataclass(frozen=True, slots=True)
class Ranking:
    order: Sequence[Evidence]  # the leader first
    conflict: ConflictKind | None = None
    all_stand: bool = False
    verdict: Verdict | None = None


def rank(live: Sequence[Evidence], asides: Sequence[Evidence], nature: Nature, now: datetime) -> Ranking:
    """`live` are the ordinary answers that have not ended, oldest first."""
    parts = [claim for claim in asides if _changes_a_part(claim, live)]
    verdict = _holding_verdict([*live, *parts], asides)
    stands = set(verdict.stands) if verdict else set()
    if verdict and (winners := [claim for claim in (*live, *asides) if claim.value_key in stands]):
        if any(bearing_of(claim) == Bearing.PART for claim in winners) or not is_list(live, nature):
            others = [claim for claim in _newest_first(live) if claim.value_key not in stands]
            order = [claim for claim in _newest_first(winners) if bearing_of(claim) in (Bearing.ANSWER, Bearing.PART)]
            return _unless_in_doubt(Ranking([*order, *others], None, len(order) > 1, verdict), [], live)
        return _unless_in_doubt(Ranking(live, None, True, verdict), [], live)
    if nature.is_protected and (pinned := _pinned(live)):  # nothing out-earns it, not even time
        return Ranking([pinned, *(claim for claim in _newest_first(live) if claim is not pinned)])
    if is_list(live, nature):
        unnamed = [claim for claim in live if _replaces_something_unnamed(claim, live)]
        conflict = ConflictKind.TWO_VALUES_ONE_KEY if unnamed else None
        return _unless_in_doubt(Ranking(_newest_first(live) if unnamed else live, conflict, True), parts, live)
    if any(claim.course.volatile_at for claim in live):
        return Ranking(_newest_first(live), None, True)
    return _unless_in_doubt(_among_rivals(live, nature, now), parts, live)


def _unless_in_doubt(ranking: Ranking, parts: Sequence[Evidence], live: Sequence[Evidence]) -> Ranking:
    """The rows that come before any comparison of values."""
    settled_at = ranking.verdict.moment if ranking.verdict else None
    if any(at and not (settled_at and at < settled_at) for at in (claim.course.restated_at for claim in live)):
        return Ranking(ranking.order, ConflictKind.SAME_VALUE_CHANGE_STATED, ranking.all_stand)
    if parts:
        return Ranking([*_newest_first(parts), *ranking.order], ConflictKind.PARTIAL_CHANGE, ranking.all_stand)
    if any(claim.course.neighbour for claim in live):
        return Ranking(ranking.order, ConflictKind.CROSS_KEY_UNDECIDED, ranking.all_stand)
    return ranking


def _among_rivals(live: Sequence[Evidence], nature: Nature, now: datetime) -> Ranking:
    newest_first = _newest_first(live)
    if len(live) < 2:
        return Ranking(newest_first)
    if nature.is_reading:
        return Ranking(newest_first, ConflictKind.READERS_DISAGREE if _are_at_once(newest_first) else None)
    strength = _strengths(live, nature, now)
    newcomer = live[-1]
    has_out_earned = all(strength[newcomer.id] > strength[claim.id] for claim in live[:-1])
    if not has_out_earned and any(_cannot_be_weighed(*pair) for pair in combinations(live[-_MOST_COMPARED:], 2)):
        return Ranking(newest_first, ConflictKind.TWO_VALUES_ONE_KEY)
    if not (established := [claim for claim in live if claim.course.established_at or strength[claim.id] >= 2]):
        return Ranking(newest_first, ConflictKind.READERS_DISAGREE if _are_at_once(newest_first) else None)

    # A rival needs strictly more independent sources, so a tie goes to the value that was established first.
    leader = min(established, key=lambda claim: (-strength[claim.id], claim.course.established_at or _latest(claim)))
    strongest = max(newest_first, key=lambda claim: strength[claim.id])
    leader = strongest if strength[strongest.id] > strength[leader.id] else leader
    rivals = [claim for claim in newest_first if claim is not leader]
    for rival in (each for each in rivals if _is_linked(each, leader)):
        return Ranking([rival, *(claim for claim in newest_first if claim is not rival)], ConflictKind.READERS_DISAGREE)
    return Ranking([leader, *rivals])


def _pinned(live: Sequence[Evidence]) -> Evidence | None:
    """The one that led when the line was protected, unless a merge has since brought another."""
    pinned = [claim for claim in live if claim.course.is_pinned]
    sides = {backing.last.apart_since for claim in live for backing in claim.backings} if pinned else ()
    return pinned[0] if len(pinned) == len(sides) == 1 else None


def _holding_verdict(contenders: Sequence[Evidence], asides: Sequence[Evidence]) -> Verdict | None:
    """A verdict holds until a value arrives that it did not consider."""
    verdicts = (claim.course.verdict for claim in (*contenders, *asides) if claim.course.verdict)
    latest: Verdict | None = max(verdicts, key=lambda verdict: verdict.moment, default=None)
    if not latest or any(are_apart(latest, b.last) for claim in contenders for b in behind(claim)):
        return None
    return latest if {claim.value_key for claim in contenders} <= set(latest.considered) else None


def is_list(live: Sequence[Evidence], nature: Nature) -> bool:
    return nature.is_many_valued or any(b.last.listing != Listing.ALONE for claim in live for b in claim.backings)


def _latest(claim: Evidence) -> Moment:
    return last_sighting(behind(claim)).moment


def _newest_first(claims: Sequence[Evidence]) -> list[Evidence]:
    return sorted(claims, key=_latest, reverse=True)


def _are_at_once(newest_first: Sequence[Evidence]) -> bool:
    """One result, or one version of one document, gave both."""
    return _latest(newest_first[0]) == _latest(newest_first[1])


def _strengths(live: Sequence[Evidence], nature: Nature, now: datetime) -> dict[object, float]:
    """Independent sources, an aged one counting half. Whoever gives a time with its day also backs the bare time."""

    def strength(claim: Evidence) -> float:
        independent = [backing for backing in behind(claim) if backing.independent_from]
        aged = [b for b in independent if now - b.last.moment.at >= nature.ages_after]
        return len(independent) - len(aged) / 2

    own, at_times = {claim.id: strength(claim) for claim in live}, defaultdict[str | None, float](float)
    for claim in live:
        at_times[time_of_day(claim.value)] += own[claim.id]
    bare = {c.id: clock for c in live if c.value["type"] == "time" and (clock := clock_of(c.value["text"]))}
    return own | {each: at_times[clock] for each, clock in bare.items()}


def _cannot_be_weighed(one: Evidence, other: Evidence) -> bool:
    earlier, later = sorted((last_sighting(behind(claim)) for claim in (one, other)), key=lambda seen: seen.moment)
    return not are_comparable(one.value, other.value) or are_apart(later, earlier)


def _is_linked(rival: Evidence, leader: Evidence) -> bool:
    """It came after the leader was established, from a source that was behind it or saying that it replaces it."""
    once_behind, since = {b.source for b in leader.backings}, leader.course.established_at
    return bool(since) and any(
        backing.since > since and (backing.source in once_behind or backing.last.replaces == ANY_VALUE)
        for backing in behind(rival)
    )


def _changes_a_part(claim: Evidence, live: Sequence[Evidence]) -> bool:
    is_part = bearing_of(claim) == Bearing.PART and any(b.last.is_bare_change for b in claim.backings)
    return is_part and bool(live) and all(first_moment(each.backings) < _latest(claim) for each in live)


def _replaces_something_unnamed(claim: Evidence, live: Sequence[Evidence]) -> bool:
    seen = claim.backings[0].last
    return bool(seen.is_bare_change and not seen.replaces and first_moment(live[0].backings) < claim.backings[0].first)
