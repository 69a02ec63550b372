"""Receipts. They hold no names or values."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

_RESIDUE = "What is not done yet, because a store was away. The sweep finishes it, and so does a repeat."
NotReached = Literal[
    "documents",
    "runs",
    "linked_entities",
    "other_sources",
    "decisions",
    "unconfirmed_routes",
    "shared_claims",
    "other_agents",
    "audit",
    "account",
    "backups",
]


class ErasedScope(BaseModel):
    scope: Literal["text", "search_index", "claims"]
    disposition: Literal["key_destroyed", "deleted", "deleted_incomplete"]
    technique: Literal["crypto_erase", "delete"]
    count: int | None = Field(None, description="Of keys, vectors or claims. Absent while it is incomplete.")
    verified: bool | None = Field(None, description="A second look found none of them. Absent in a dry run.")
    reason: str | None = None


class DocumentReceipt(BaseModel):
    doc_id: str
    erasure_id: UUID
    versions: list[str]
    is_complete: bool
    cancelled_jobs: int
    completed_at: datetime | None
    scopes: list[ErasedScope]


class EntityReceipt(BaseModel):
    id: UUID
    subject_kind: Literal["entity"]
    subject_id: UUID
    claims_erased: int = Field(description="The sum of the statements, obligations and relations.")
    statements_erased: int
    obligations_erased: int
    relations_erased: int
    verdicts_erased: int
    aliases_erased: int
    references_cleared: int = Field(description="Claims on other entities whose value was this one.")
    residue: list[Literal["keys", "rows", "files"]] = Field(description=_RESIDUE)
    not_reached: list[NotReached]


class ErasureReceipt(BaseModel):
    id: UUID
    subject_kind: Literal["document", "source", "entity", "end_user", "retention", "agent", "organization"]
    subject_id: UUID = Field(description="Of a source or an end user, a digest.")
    agent_ids: list[UUID]
    requested_at: datetime
    completed_at: datetime | None
    is_complete: bool
    cancelled_jobs: int
    scopes: list[ErasedScope]
    counts: dict[str, int]
    residue: list[Literal["keys", "rows", "files"]] = Field(description=_RESIDUE)
    not_reached: list[NotReached]
    document_ids: list[UUID] = Field(description="Up to 50 that mention an erased entity, and stay.")
    linked_entity_ids: list[UUID] = Field(description="Up to 50 that were linked to an erased entity, and stay.")


class ErasurePage(BaseModel):
    items: list[ErasureReceipt]
    next_cursor: str | None


class Retention(BaseModel):
    days: int | None = Field(description="Null while it is off.")
    would_erase: ErasureReceipt | None = Field(None, description="In a dry run: what the period would take today.")
