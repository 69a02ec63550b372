"""Shows a curator a masked value in full. Each showing is audited."""

from collections.abc import Collection, Sequence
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
    guarded = Attribute.objects.filter(
        agent__any={c.agent_id for c in claims}, name__any=names, guard=Guard.PROTECTED.value
    )
    protected = set(guarded.values_list("agent_id", "name")) if names else set()
    for claim in claims:
        claim.value = shown_value(claim, (claim.agent_id, claim.attribute) in protected or _starts_protected(claim))
    return claims


def _in_full(claim: Claim) -> Json:
    route = claim.route and " ".join(filter(None, (claim.route["bank_code"], claim.route["number"])))
    return {"type": "text", "text": route} if route else claim.value


def _starts_protected(claim: Claim) -> bool:
    """A held claim's attribute may have no row yet."""
    return claim.standing == "held" and starting_guard(claim.attribute) == Guard.PROTECTED
