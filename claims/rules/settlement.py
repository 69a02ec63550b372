"""The state of a line: which claim leads, which stand beside it, and which may go into a call."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from uuid import UUID

from claims.rules.evidence import Evidence, Verdict, bearing_of, behind, ending_of, first_moment, last_sighting
from claims.rules.ranking import Nature, Ranking, rank
from claims.rules.states import Bearing, ConflictKind, LineState, Mode, Standing
from hyperstruck.purposes import Purpose


class Place(StrEnum):
    LEADS = "leads"
    ONE_OF_SEVERAL = "one_of_several"
    ALSO_ON_RECORD = "also_on_record"
    NO_ANSWER = "no_answer"  # an occasion, a view, a forecast or the like
    WAITING = "waiting"
    REFERENCE = "reference"
    HELD = "held"
    REJECTED = "rejected"
    LAPSED = "lapsed"
    REPORTED = "reported"
    EARLIER = "earlier"


@dataclass(frozen=True, slots=True)
class Settlement:
    state: LineState
    conflict: ConflictKind | None
    places: dict[UUID, Place]  # in the order in which they are shown
    verdict: Verdict | None
    steering: list[UUID]  # the claims that may go into a call
    to_verify: set[UUID]
    queued: set[UUID]
    settle_at: datetime | None  # when time alone next changes any of this
    has_reference: bool


_BESIDE = {
    Standing.WAITING: Place.WAITING,
    Standing.RELEASED: Place.REFERENCE,
    Standing.HELD: Place.HELD,
    Standing.REJECTED: Place.REJECTED,
    Standing.LAPSED: Place.LAPSED,
    Standing.REPORTED: Place.REPORTED,
}
_SEES = {
    Purpose.STEER: {Standing.IN_USE, Standing.WAITING},
    Purpose.READ: {Standing.IN_USE, Standing.WAITING, Standing.RELEASED},
    Purpose.CURATE: {Standing.IN_USE, *_BESIDE},
}
PURPOSES = tuple(_SEES)


def settle(claims: Sequence[Evidence], *, nature: Nature, purpose: Purpose, now: datetime) -> Settlement:
    """Settles one line on only the evidence that `purpose` may see, so the result can leak no other."""
    seen = sorted((claim for claim in claims if claim.standing in _SEES[purpose]), key=_oldest_first)
    ended, current = [c for c in seen if ending_of(c)], [c for c in seen if not ending_of(c)]
    in_use = [claim for claim in current if claim.standing == Standing.IN_USE]
    live, asides = [c for c in in_use if not bearing_of(c)], [c for c in in_use[::-1] if bearing_of(c)]
    ranking = rank(live, asides, nature, now)

    beside = Place.ONE_OF_SEVERAL if ranking.all_stand else Place.ALSO_ON_RECORD
    places = {claim.id: beside if at else Place.LEADS for at, claim in enumerate(ranking.order)}
    places |= {claim.id: Place.NO_ANSWER for claim in asides if claim.id not in places}
    others = _others(current, in_use) if len(in_use) < len(current) else []
    places |= {claim.id: _BESIDE[claim.standing] for claim in others}
    places |= dict.fromkeys(sorted(claim.id for claim in ended), Place.EARLIER)

    conflict = ConflictKind.PROTECTED_CHANGE if Place.WAITING in places.values() else ranking.conflict
    references = [claim for claim in others if claim.standing == Standing.RELEASED]
    expiries = {claim.id: fresh_at(claim) + nature.ages_after for claim in (*in_use, *references)}
    doubted = {claim.id for claim in live if _is_doubted(claim)}
    values = set() if ranking.all_stand else {claim.value_key for claim in live}
    return Settlement(
        state=LineState.CONFLICTING if conflict else _state(ranking, asides, others, ended),
        conflict=conflict,
        places=places,
        verdict=None if conflict else ranking.verdict,
        steering=[] if ranking.conflict or nature.is_unfiled else _steering(ranking, doubted),
        to_verify=doubted | {each for each, at in expiries.items() if at <= now},
        queued={c.id for c in others if c.standing == Standing.HELD and (not c.is_quiet or values - {c.value_key})},
        settle_at=min((at for at in (*expiries.values(), *_halvings(live, nature)) if at > now), default=None),
        has_reference=any(claim.standing == Standing.RELEASED and not ending_of(claim) for claim in claims),
    )


def fresh_at(claim: Evidence) -> datetime:
    """When it was last observed, by its source's time, or used."""
    said_at = last_sighting(claim.backings).moment.at
    return max(said_at, claim.course.refreshed_at or said_at)


def _others(current: list[Evidence], in_use: list[Evidence]) -> list[Evidence]:
    """What waits comes first, oldest first and once for each value. The rest come newest first."""
    waiting: dict[str, Evidence] = {}
    for claim in (each for each in current if each.standing == Standing.WAITING):
        waiting.setdefault(claim.value_key, claim)
    for claim in in_use:
        waiting.pop(claim.value_key, None)
    rest = [claim for claim in current[::-1] if claim.standing not in (Standing.IN_USE, Standing.WAITING)]
    return [*waiting.values(), *sorted(rest, key=lambda claim: list(_BESIDE).index(claim.standing))]


def _state(ranking: Ranking, asides: list[Evidence], others: list[Evidence], ended: list[Evidence]) -> LineState:
    answers = ranking.order or [c for c in others if c.standing == Standing.RELEASED and not bearing_of(c)]
    modes = {last_sighting(claim.backings).mode for claim in answers}
    if None in modes:
        return LineState.SETTLED
    if modes:
        return LineState.OPEN if Mode.OWED in modes else LineState.DONE if Mode.DONE in modes else LineState.ENDED
    if asides:
        return LineState.ENDED if all(bearing_of(c) == Bearing.ENDING for c in asides) else LineState.UNANSWERED
    if any(claim.standing != Standing.HELD for claim in ended) or (ended and not others):
        return LineState.ENDED
    is_reported = others and all(claim.standing == Standing.REPORTED for claim in others)
    return LineState.REPORTED if is_reported else LineState.UNANSWERED


def _steering(ranking: Ranking, doubted: set[UUID]) -> list[UUID]:
    standing = ranking.order if ranking.all_stand else ranking.order[:1]
    return [claim.id for claim in standing if claim.id not in doubted and not claim.backings[0].last.mode]


def _is_doubted(claim: Evidence) -> bool:
    since = claim.course.doubted_at
    return bool(since and max(backing.last.moment.arrived_at for backing in claim.backings) < since)


def _halvings(live: list[Evidence], nature: Nature) -> list[datetime]:
    """When each support will begin to count half, which matters only among rivals."""
    return [b.last.moment.at + nature.ages_after for claim in live for b in behind(claim)] if len(live) > 1 else []


def _oldest_first(claim: Evidence) -> tuple[object, ...]:
    return first_moment(claim.backings), claim.backings[0].last.citation.unit_index, claim.value_key
