"""Writes the audit trail, in the transaction of the act. `trail.py` reads it."""

from uuid import UUID

from hyperstruck.access import Person
from hyperstruck.models import AuditEvent, Membership, User
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped


def record(actor: Person, kind: str, subject_id: UUID, *, place_id: UUID | None = None, detail: str = "") -> None:
    AuditEvent.objects.create(
        organization_id=actor.organization_id,
        kind=kind,
        actor_id=actor.user.id,
        subject_id=subject_id,
        place_id=place_id,
        detail=detail,
    )


def record_of_account(user: User, kind: str, *, detail: str = "", is_own_act: bool = True) -> None:
    """An account opens each of its organizations, so each of them is told."""
    marks = {"kind": kind, "actor_id": user.id if is_own_act else None, "subject_id": user.id, "detail": detail}
    for organization_id in Membership.objects.filter(user=user).values_list("organization_id", flat=True):
        with scoped(Scope(organization_id, (), Purpose.CURATE)):
            AuditEvent.objects.create(organization_id=organization_id, **marks)
