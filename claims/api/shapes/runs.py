"""The replies of the run loop and of steering."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from claims.api.shapes.lines import ClaimItem


class FactLane(BaseModel):
    outcome: Literal["bound", "bound_partial", "no_match", "no_entity_named", "suppressed"]
    is_complete: bool = Field(description="False if the claims were cut to fit.")
    is_degraded: bool


class Recall(BaseModel):
    injected_facts_text: str | None = Field(description="A fenced block for the prompt, marked as data.")
    offered_claim_ids: list[UUID] = Field(description="The statements in that block.")
    claims: list[ClaimItem] | None = Field(description="Null, never empty.")
    fact_lane: FactLane
    injected_text: None
    offered_learning_ids: list[str] = Field(max_length=0, description="Always empty.")
    is_all_offered: Literal[False]
    has_reported_outcomes: Literal[False]


class Accepted(BaseModel):
    status: Literal["accepted"]
    run_id: str
    is_duplicate: bool = Field(description="This agent has sent this run to this route before, so nothing was done.")
    keys_awaiting_review: int = Field(description="How many lines that the agent is told of wait for a person.")


class DistilledItem(BaseModel):
    index: int
    item_id: str
    outcome: Literal["queued", "stored", "new_version", "unchanged", "refused", "failed"]
    doc_id: str | None = None
    version: str | None = None
    reason: str | None = None


class RunStatus(BaseModel):
    run_id: str
    run_kind: Literal["observe", "distill"]
    state: Literal["queued", "running", "finished", "failed"]
    reason: str | None = None
    finished_at: datetime | None
    claim_count: int | None = Field(description="Claims written or corroborated, and not held. Null until finished.")
    learning_count: Literal[0] | None
    documents: list[DistilledItem] | None = Field(None, description="For a distill.")


class Bound(BaseModel):
    value: str | None = Field(description="Null if none is in use, several match, or it is masked.")
    reason: str


class Checked(BaseModel):
    ok: bool
    reason: str
