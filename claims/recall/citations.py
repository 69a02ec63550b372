from dataclasses import replace

from claims.models import Support
from claims.statements import Json
from documents.citation import Citation
from documents.quotes import read_units
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope


def resolve_citation(*, scope: Scope, citation: Citation, hides_personal: bool) -> Json:
    """Anyone but a curator is shown a field only if a claim that they can read cites it."""
    unit_id = citation.unit_id(scope.agent_id)
    citing = Support.objects.filter(agent_id=scope.agent_id, unit_id=unit_id)
    if hides_personal:
        citing = citing.filter(claim__is_personal=False)
    unit = read_units([unit_id]).get(unit_id) if scope.purpose == Purpose.CURATE or citing.exists() else None
    if unit is None:
        return {"outcome": "missing", "citation": citation, "reason": "There is no such unit."}
    end = len(unit) if citation.end is None else citation.end
    if citation.start > min(end, len(unit)):
        return {"outcome": "missing", "citation": citation, "reason": "The span starts after it or its unit ends."}
    quote = unit[citation.start : end]
    if end > len(unit):
        return {"outcome": "truncated", "citation": citation, "retained_quote": quote, "retained_end_char": len(unit)}
    return {"outcome": "resolved", "citation": replace(citation, end=end), "quote": quote}
