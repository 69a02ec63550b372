"""The rules of a line: which claim leads, which stand beside it, and which have ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from claims.rules.evidence import ANY_VALUE, Evidence, bearing_of, first_moment, last_sighting
from claims.rules.states import Bearing, ConflictKind, LineState, Listing, Mode, Standing
from claims.rules.support import Weight, weigh
from hyperstruck.purposes import Purpose


class Place(StrEnum):
    LEADS = "leads"
    ONE_OF_SEVERAL = "one_of_several"
    ALSO_ON_RECORD = "also_on_record"
    NO_ANSWER = "no_answer"  # an occasion, a view, a forecast or the like
    REFERENCE = "reference"
    WAITING = "waiting"
    HELD = "held"
    REJECTED = "rejected"
    EARLIER = "earlier"


@dataclass(frozen=True, slots=True)
class Nature:
    """What a line's attribute brings to its rules."""

    is_many_valued: bool = False
    is_reading: bool = False
    is_guarded: bool = False


@dataclass(frozen=True, slots=True)
class Settlement:
    state: LineState
    conflict: ConflictKind | None
    places: dict[UUID, Place]  # in the order in which they are shown
    weights: dict[UUID, Weight]
    queued: set[UUID]
    has_reference: bool


_SEES = {
    Purpose.STEER: {Standing.IN_USE, Standing.WAITING},
    Purpose.READ: {Standing.IN_USE, Standing.WAITING, Standing.RELEASED},
    Purpose.CURATE: set(Standing),
}
PURPOSES = tuple(_SEES)


def settle(claims: Sequence[Evidence], *, nature: Nature, purpose: Purpose) -> Settlement:
    """Settles one line on only the evidence that `purpose` may see, so the result can leak no other."""
    by_standing: dict[str, list[Evidence]] = {standing: [] for standing in Standing}
    for claim in sorted(claims, key=_oldest_first):
        if claim.standing in _SEES[purpose]:
            by_standing[claim.standing].append(claim)
    in_use, released = by_standing[Standing.IN_USE], by_standing[Standing.RELEASED]
    held, waiting = by_standing[Standing.HELD], by_standing[Standing.WAITING]

    # Each group is weighed alone: a reachable claim never ends an ordinary one, nor a held one any in use.
    # Free text or a sentence that was rewritten, and a change that its source took back, stop waiting.
    changes = [claim for claim in held if not claim.is_reachable]
    weights = {claim.id: Weight(list(claim.backings)) for claim in held}
    weights |= weigh(changes + in_use) if changes else {}
    weights |= weigh(in_use) | weigh(released) | weigh([c for c in held if c.is_reachable and _can_be_rewritten(c)])
    ended = {claim_id for claim_id, weight in weights.items() if weight.ended_at}
    live = [claim for claim in in_use if claim.id not in ended and not bearing_of(claim)]
    asides = [claim for claim in in_use[::-1] if claim.id not in ended and bearing_of(claim)]
    is_many = nature.is_many_valued or any(b.last.listing != Listing.ALONE for claim in live for b in claim.backings)
    ranked, disagree = (live, False) if is_many else _rank(live, weights, nature)

    beside = Place.ONE_OF_SEVERAL if is_many else Place.ALSO_ON_RECORD
    places = {claim.id: beside if at else Place.LEADS for at, claim in enumerate(ranked)}
    for group, place in (
        (asides, Place.NO_ANSWER),
        (waiting, Place.WAITING),
        (released[::-1], Place.REFERENCE),
        (held[::-1], Place.HELD),
        (by_standing[Standing.REJECTED][::-1], Place.REJECTED),
    ):
        places |= {claim.id: place for claim in group if claim.id not in ended}
    places |= dict.fromkeys(sorted(ended), Place.EARLIER)

    conflict = ConflictKind.PROTECTED_CHANGE if waiting else ConflictKind.READERS_DISAGREE if disagree else None
    answers = live or [claim for claim in released if claim.id not in ended and not bearing_of(claim)]
    has_ended = any(claim.id in ended for claim in in_use + released) or (bool(ended) and len(ended) == len(places))
    state = LineState.CONFLICTING if conflict else _state(answers, asides, has_ended=has_ended)
    values = set() if is_many else {claim.value_key for claim in live}
    queued = {c.id for c in held if c.id not in ended and (not c.is_quiet or values - {c.value_key})}
    references = [claim for claim in claims if claim.standing == Standing.RELEASED]
    has_reference = any(not weight.ended_at for weight in weigh(references).values())
    return Settlement(state, conflict, places, weights, queued, has_reference)


def _can_be_rewritten(claim: Evidence) -> bool:
    return claim.is_quiet or not claim.backings[0].first.step


def _state(answers: list[Evidence], asides: list[Evidence], *, has_ended: bool) -> LineState:
    modes = {last_sighting(claim.backings).mode for claim in answers}
    if None in modes:
        return LineState.SETTLED
    if modes:
        return LineState.OPEN if Mode.OWED in modes else LineState.DONE if Mode.DONE in modes else LineState.ENDED
    is_over = all(bearing_of(claim) == Bearing.ENDING for claim in asides) if asides else has_ended
    return LineState.ENDED if is_over else LineState.UNANSWERED


def _oldest_first(claim: Evidence) -> tuple[object, ...]:
    return first_moment(claim.backings), claim.backings[0].last.citation.unit_index, claim.value_key


def _rank(live: list[Evidence], weights: dict[UUID, Weight], nature: Nature) -> tuple[list[Evidence], bool]:
    """The values of a line that holds one, the leader first, and whether they are in conflict."""
    if len(live) < 2:
        return live, False
    # On a guarded line, saying an old value again must not be a way to put it back in the lead.
    latest = {
        claim.id: weights[claim.id].since if nature.is_guarded else last_sighting(weights[claim.id].behind).moment
        for claim in live
    }
    newest_first = sorted(live, key=lambda claim: latest[claim.id], reverse=True)
    established = [claim for claim in live if weights[claim.id].is_established and not nature.is_reading]
    if not established:
        return newest_first, latest[newest_first[0].id] == latest[newest_first[1].id]  # one result gave both

    # A rival needs strictly more independent sources, so a tie goes to the value that was there first.
    most = max(weights[claim.id].independent_sources for claim in live)
    holders = [claim for claim in established if weights[claim.id].independent_sources == most]
    leader = holders[0] if holders else newest_first[0]
    rivals = [claim for claim in newest_first if claim is not leader]
    once_behind = {backing.source for backing in weights[leader.id].stretch}
    for rival in rivals:
        weight = weights[rival.id]
        is_linked = any(b.source in once_behind or b.last.replaces == ANY_VALUE for b in weight.behind)
        if is_linked and weight.since > weights[leader.id].since:
            return [rival, *(claim for claim in newest_first if claim is not rival)], True
    return [leader, *rivals], False
