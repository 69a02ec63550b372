"""What a person needs in order to judge one claim."""

from dataclasses import replace
from typing import Any

from claims.models import Claim, Decision, Support
from claims.queues import subject_name
from claims.recall.citations import shown_units
from claims.rules.evidence import last_sighting
from claims.rules.states import Standing
from documents.quotes import units_around
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope

_MOST_SUPPORTS = 20


def evidence_for(scope: Scope, claim: Claim) -> dict[str, Any]:
    seen = last_sighting(claim.backings)
    # The units around it may be held or personal, so only a curator is shown them.
    each_side = 3 if scope.purpose == Purpose.CURATE else 0
    cited = seen.citation.unit_id(seen.document_id)
    units = units_around(cited, each_side=each_side)
    words, at = (
        list(shown_units(replace(scope, agent_ids=(claim.agent_id,)), units).values()),
        [unit.id for unit in units].index(cited),
    )
    start, end = seen.citation.start, seen.citation.end
    parts = {"lead_in": words[at][:start], "cited": words[at][start:end], "rest": words[at][end:]}
    return {
        "claim": claim,
        "subject": subject_name(claim),
        "seen": seen,
        "passage": {"before": words[:at], "after": words[at + 1 :], **parts},
        "other_sources": [b.last.origin.label for b in claim.backings if b.source != seen.origin.source],
    }


def record_of(claim: Claim) -> dict[str, Any]:
    supports = Support.objects.filter(agent_id=claim.agent_id, claim=claim, is_void=False).select_related("run")
    decisions = list(Decision.objects.filter(agent_id=claim.agent_id, claim=claim).order_by("at"))
    return {
        "supports": list(supports.order_by("-said_at")[:_MOST_SUPPORTS]),
        "support_count": supports.count(),
        "decisions": decisions,
    }


def badge_of(claim: Claim) -> str:
    if claim.ended_at:
        return "ended"
    if claim.route and claim.standing != Standing.REJECTED:
        return "not_confirmed" if claim.standing == Standing.WAITING else "confirmed"
    return {Standing.IN_USE: "", Standing.WAITING: "held"}.get(Standing(claim.standing), claim.standing)
