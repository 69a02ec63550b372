"""What a person needs in order to judge a claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from claims.models import Claim
from claims.recall.citations import shown_units
from claims.recall.reveal import bank_codes_of
from claims.rules.evidence import Sighting, behind, last_sighting
from claims.rules.states import Standing
from documents.citation import unit_id
from documents.masking import without_codes
from documents.quotes import WITHDRAWN, units_by_id
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope


@dataclass(frozen=True)
class Evidence:
    """The cited words between their neighbours. There are none if the source was withdrawn."""

    claim: Claim
    seen: Sighting
    before: list[str]
    parts: tuple[str, str, str] | None  # the cited unit: up to the span, the span, and the rest
    after: list[str]

    @property
    def other_sources(self) -> list[str]:
        return [each.last.origin.label for each in self.claim.backings if each.source != self.seen.origin.source]


def evidence_for(scope: Scope, claims: Sequence[Claim], *, each_side: int = 2) -> list[Evidence]:
    """The claims are one agent's."""
    if not claims:
        return []
    # The units around it may be held or personal, so only a curator is shown them.
    offsets = range(-each_side, each_side + 1) if scope.purpose == Purpose.CURATE else range(1)
    sightings = [last_sighting(behind(claim) or claim.backings) for claim in claims]
    around = [
        {at: unit_id(seen.citation.text_id(seen.document_id), seen.citation.unit_index + at) for at in offsets}
        for seen in sightings
    ]
    units = units_by_id({each for ids in around for each in ids.values()})
    words, codes = shown_units(replace(scope, agent_ids=(claims[0].agent_id,)), units), bank_codes_of(claims)
    return [
        _evidence(claim, seen, {at: without_codes(words[each], codes) for at, each in ids.items() if each in words})
        for claim, seen, ids in zip(claims, sightings, around, strict=True)
    ]


def badge_of(claim: Claim) -> str:
    if claim.standing in (Standing.REJECTED, Standing.LAPSED, Standing.REPORTED):
        return claim.standing
    if claim.ended_at:
        return "ended"
    if claim.route:
        return "not_confirmed" if claim.standing == Standing.WAITING else "confirmed"
    return {Standing.IN_USE: "", Standing.WAITING: "held"}.get(Standing(claim.standing), claim.standing)


def _evidence(claim: Claim, seen: Sighting, words: dict[int, str]) -> Evidence:
    own, start, end = words.get(0), seen.citation.start, seen.citation.end
    parts = (
        (_short(own[:start]), _short(own[start:end]), _short(own[end or len(own) :]))
        if own and own != WITHDRAWN
        else None
    )
    before, after = ([_short(text) for at, text in words.items() if at * side > 0] for side in (-1, 1))
    return Evidence(claim, seen, before, parts, after)


def _short(text: str) -> str:
    """A mask keeps its text's length for the sake of offsets, and a reader needs none of that."""
    return re.sub("•{5,}", "•••• ", text)
