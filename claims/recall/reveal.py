"""Shows a curator a masked value in full. Each showing is audited."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from uuid import UUID

from claims.models import Attribute, Claim
from claims.rules.guards import starting_guard
from claims.rules.states import Guard
from claims.rules.values import written
from claims.statements import Json, shown_value
from hyperstruck.models import AuditEvent
from hyperstruck.scope import Scope


def reveal(scope: Scope, statements: Sequence[Json]) -> None:
    masked = {UUID(each["id"]): each for each in statements if each.get("is_masked")}
    for claim in Claim.objects.filter(id__any=masked):
        value = _in_full(claim)
        masked[claim.id] |= {"value": value, "statement": f"{claim.wording}: {written(value)}", "is_masked": False}
    note_reveal(scope, masked)


def reveal_claim(scope: Scope, claim_id: UUID, *, to: UUID) -> str:
    note_reveal(replace(scope, revealed_to=to), [claim_id])
    return written(_in_full(Claim.objects.get(id=claim_id)))


def note_reveal(scope: Scope, subject_ids: Collection[UUID]) -> None:
    marks = {"organization_id": scope.organization_id, "kind": "revealed", "actor_id": scope.revealed_to}
    AuditEvent.objects.bulk_create(AuditEvent(subject_id=each, **marks) for each in subject_ids)


def with_masks(claims: Sequence[Claim]) -> Sequence[Claim]:
    """For showing claims that were not read through a line. Their values are masked in memory only."""
    names = {claim.attribute for claim in claims if claim.route_ending}
    known = Attribute.objects.filter(agent__any={claim.agent_id for claim in claims}, name__any=names)
    guards = (
        {(agent, name): guard for agent, name, guard in known.values_list("agent_id", "name", "guard")} if names else {}
    )
    for claim in (each for each in claims if each.route_ending):
        # An attribute has no row until one of its claims is let in.
        guard = guards.get((claim.agent_id, claim.attribute)) or starting_guard(claim.attribute)
        claim.value = shown_value(claim, guard == Guard.PROTECTED)
    return claims


def bank_codes_of(claims: Iterable[Claim]) -> set[str]:
    """To withhold beside their routes, since a steward has to hear these on the call too."""
    return {claim.route["bank_code"] for claim in claims if claim.route and claim.route["bank_code"]}


def _in_full(claim: Claim) -> Json:
    route = claim.route and " ".join(filter(None, (claim.route["bank_code"], claim.route["number"])))
    return {"type": "text", "text": route} if route else claim.value
