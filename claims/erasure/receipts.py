"""What an erasure may say of itself. Each of the three guarantees is given only once it has been checked."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from claims.erasure.actions import Eraser
from claims.erasure.plans import Kind, Tally
from claims.erasure.steps import erasing
from claims.erasure.subjects import DryRun
from claims.models import Entity
from documents.models import Document
from hyperstruck.access import Person, Right
from hyperstruck.errors import NotFound
from hyperstruck.models import Erasure
from hyperstruck.scope import scoped

NEWEST_FIRST = ("-at", "id")
_NOT_REACHED = {
    Kind.ENTITY: ("documents", "runs"),
    Kind.DOCUMENT: ("other_sources", "decisions"),
    Kind.SOURCE: ("other_sources", "decisions"),
    Kind.RETENTION: ("other_sources", "decisions"),
    Kind.END_USER: ("shared_claims",),
    Kind.AGENT: ("audit",),
    Kind.ORGANIZATION: ("account",),
}
_IF_ANY = {"linked": "linked_entities", "unconfirmed_routes": "unconfirmed_routes", "other_agents": "other_agents"}


@dataclass(frozen=True)
class Receipt:
    id: UUID
    kind: Kind
    subject_id: UUID
    agent_ids: tuple[UUID, ...]
    actor_id: UUID | None
    at: datetime
    tally: Tally
    is_dry_run: bool = False
    has_destroyed_keys: bool = False
    has_deleted_rows: bool = False
    completed_at: datetime | None = None

    @classmethod
    def of(cls, erasure: Erasure | DryRun) -> "Receipt":
        if isinstance(erasure, DryRun):
            plan = erasure.plan
            return cls(plan.id, plan.kind, plan.subject_id, plan.agent_ids, plan.actor_id, plan.at, erasure.tally, True)
        return cls(
            *(erasure.id, Kind(erasure.kind), erasure.subject_id, tuple(erasure.agent_ids), erasure.actor_id),
            at=erasure.at,
            tally=Tally.model_validate(erasure.tally),
            has_destroyed_keys=bool(erasure.keys_destroyed_at),
            has_deleted_rows=bool(erasure.rows_deleted_at),
            completed_at=erasure.completed_at,
        )

    @property
    def residue(self) -> list[str]:
        """What the sweep, or a repeat, has yet to do."""
        done = {"keys": self.has_destroyed_keys, "rows": self.has_deleted_rows, "files": self.completed_at}
        return [] if self.is_dry_run else [name for name, is_done in done.items() if not is_done]

    @property
    def not_reached(self) -> list[str]:
        counted = [name for count, name in _IF_ANY.items() if self.tally.of(count)]
        return [*_NOT_REACHED[self.kind], *counted, "backups"]


def receipts_for(eraser: Eraser, *, of_all_agents: bool) -> QuerySet[Erasure]:
    """In the eraser's scope. `of_all_agents` includes those that have been deleted."""
    erasures = Erasure.objects.filter(organization_id=eraser.organization_id).defer("plan")
    return erasures if of_all_agents else erasures.filter(agent_ids__contained_by=list(eraser.agent_ids))


def access_receipt_by_id(eraser: Eraser, receipt_id: UUID, *, of_all_agents: bool) -> Receipt:
    """Whoever asked for an erasure can always read its receipt."""
    with scoped(eraser.scope):
        erasure = Erasure.objects.filter(id=receipt_id).first()
    is_theirs = erasure and (erasure.actor_id == eraser.id or set() < set(erasure.agent_ids) <= set(eraser.agent_ids))
    if not erasure or not (of_all_agents or is_theirs):
        raise NotFound("There is no such receipt.")
    return Receipt.of(erasure)


def reader_of(person: Person) -> Eraser:
    """Also of one who may erase nothing, for whom every receipt but their own is missing."""
    return Eraser(person.user.id, person.organization_id, person.agents_with(Right.ERASE))


def access_receipt_as(person: Person, receipt_id: UUID) -> Receipt:
    return access_receipt_by_id(reader_of(person), receipt_id, of_all_agents=person.is_admin)


def left_standing(eraser: Eraser, receipt: Receipt) -> dict[str, Any]:
    """Those of the documents and entities that it did not reach which are still there to erase."""
    with scoped(eraser.scope):
        documents = Document.objects.filter(id__any=receipt.tally.documents, is_withdrawn=False)
        linked = Entity.objects.filter(id__any=receipt.tally.linked)
        return {"documents": sorted(documents, key=lambda each: not each.job_id), "linked": list(linked)}


def receipt_of_deleted_organization(user_id: UUID, receipt_id: UUID) -> Receipt | None:
    """It has the organization's own id, since no membership is left to find it by."""
    with scoped(erasing(receipt_id)):
        erasure = Erasure.objects.filter(id=receipt_id, actor_id=user_id).first()
    return Receipt.of(erasure) if erasure else None
