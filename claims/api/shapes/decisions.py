"""The replies of the queues and the curation writes."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from claims.api.shapes.lines import ClaimItem, Entity, Named
from claims.api.shapes.reads import Attribute
from claims.models import Decision


class RenderedText(BaseModel):
    raw_text: str
    display_text: str = Field(description="With links defused and hidden characters exposed.")
    raw_char_count: int
    visible_char_count: int


class ReviewRow(BaseModel):
    claim_id: UUID = Field(description="A statement's id.")
    revision: int
    agent_id: UUID
    entity_id: UUID | None
    canonical_name: str
    statement: RenderedText
    channel_trust: Literal["trusted", "untrusted"]
    provenance_class: Literal["tool", "document", "person", "agent"]
    recorded_at: datetime


class Origin(BaseModel):
    channel: str
    source_id: str | None
    source_time: datetime | None
    author: str | None
    genre: str


class HeldRow(ReviewRow):
    quarantine_cause: Literal["untrusted", "high_stakes", "protected_change", "payment_route"] | None
    corroboration_count: int
    provenance: Origin


class HeldPage(BaseModel):
    items: list[HeldRow]
    next_cursor: str | None


class UnfiledRow(ReviewRow):
    attribute: Named = Field(description="The wording, as an attribute of its own.")
    likely_homes: list[Named]


class UnfiledPage(BaseModel):
    items: list[UnfiledRow]
    next_cursor: str | None


class ProposalRow(BaseModel):
    proposal_id: UUID
    agent_id: UUID
    entity_id: UUID
    canonical_name: str
    attribute_key: str
    classification: Literal["source", "tool", "argument", "volatile"] = Field(description="What the value follows.")
    proposed_qualifier: str | None
    status: Literal["proposed"]
    created_at: datetime


class ProposalPage(BaseModel):
    items: list[ProposalRow]
    next_cursor: str | None


class DecisionRow(BaseModel):
    id: UUID
    kind: Decision.Kind
    request_id: UUID | None
    subject_id: UUID | None
    claim_id: UUID | None
    actor_label: str
    note: str
    undoes: UUID | None = Field(description="The request that it takes back.")
    is_undone: bool
    at: datetime


class DecisionPage(BaseModel):
    items: list[DecisionRow]
    next_cursor: str | None


class Decided(BaseModel):
    request_id: UUID


class LinesTouched(Decided):
    claims: list[ClaimItem]


class VerdictGiven(LinesTouched):
    verdict_ids: list[UUID]


class Corrected(LinesTouched):
    statement_id: UUID


class AttributeChanged(Decided):
    attribute: Attribute


class Merged(Decided):
    surviving_id: UUID


class Parted(Decided):
    entity_ids: list[UUID]


class AliasAdded(Decided):
    entity: Entity
    aliases: list[str]


class ProposalResolved(Decided):
    proposal_id: UUID
    status: Literal["confirmed", "rejected"]


class SettingsChanged(Decided):
    reachable_claims: Literal["hold", "look_up"]
