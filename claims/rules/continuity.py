"""How a new sighting relates to the claims that are already on its line."""

from collections.abc import Sequence
from typing import TypeVar

from claims.rules.evidence import Evidence, Sighting, first_moment, last_sighting
from claims.rules.states import Guard, Listing, Standing
from claims.rules.support import weigh

Known = TypeVar("Known", bound=Evidence)


def continued_claim(same_value: Sequence[Known], line: Sequence[Evidence], sighting: Sighting) -> Known | None:
    """The claim that the sighting supports. None if its value is new, or returns after another."""
    source = sighting.origin.source
    for standings in ((Standing.IN_USE, Standing.RELEASED), (Standing.REJECTED,), (Standing.HELD, Standing.WAITING)):
        for claim in sorted((c for c in same_value if c.standing in standings), key=first_moment, reverse=True):
            if claim.standing == Standing.REJECTED:
                # Its own source cannot queue it again, but another may be heard.
                fits = any(backing.source == source for backing in claim.backings)
            else:
                can_end = claim.standing != Standing.WAITING and (claim.standing != Standing.HELD or claim.is_quiet)
                fits = not can_end or not _is_another_stretch(claim, line, sighting)
            if fits:
                return claim
    return None


def changes_value(
    claim: Evidence, sighting: Sighting, guard: Guard, *, alike: Sequence[Evidence], in_use: Sequence[Evidence]
) -> bool:
    """`in_use` is the attribute's claims on this entity, and `alike` those with the claim's qualifiers."""
    weights = weigh(alike)
    live = [each for each in alike if not weights[each.id].ended_at]
    if any(each.value_key == claim.value_key for each in live):
        return False
    if guard == Guard.PROTECTED:
        # The values that one result gives together are the first value, not changes to each other.
        return any(first_moment(each)[1:] != sighting.moment[1:] for each in in_use)
    own_words = [b.last for each in live for b in each.backings if b.source == sighting.origin.source]
    if any(word.listing == Listing.ALONE and word.moment > sighting.moment for word in own_words):
        return False  # an older word goes straight into history
    return any(sighting.listing == Listing.ALONE or first_moment(each)[1:] != sighting.moment[1:] for each in live)


def _is_another_stretch(claim: Evidence, line: Sequence[Evidence], sighting: Sighting) -> bool:
    if sighting.listing != Listing.ALONE or len(line) == 1:
        return False
    first, last = first_moment(claim), last_sighting(claim.backings).moment
    peers = [each for each in line if each.standing == claim.standing]
    if sighting.moment > last:
        ended_at = weigh(peers)[claim.id].ended_at
        return ended_at is not None and ended_at <= sighting.moment.at
    words = (b for each in peers if each is not claim for b in each.backings if b.source == sighting.origin.source)
    return any(sighting.moment < moment < first for word in words for moment in (word.first, word.last.moment))
