"""What the calls give back. Fields that a later server adds are ignored."""

from datetime import datetime
from typing import Any

from pydantic import AliasPath, BaseModel, ConfigDict, Field


class Recall(BaseModel):
    """If memory could not be asked, it is empty, `outcome` is `failed` and `error` says why."""

    model_config = ConfigDict(validate_by_name=True)

    text: str | None = Field(default=None, validation_alias="injected_facts_text")
    claims: list[dict[str, Any]] | None = None
    outcome: str = Field(validation_alias=AliasPath("fact_lane", "outcome"))
    error: str | None = None


class Found(BaseModel):
    text: str
    claims: list[dict[str, Any]]
    more_matched: int
    degraded: str | None = None


class Checked(BaseModel):
    """True only if the server said so."""

    ok: bool
    reason: str

    def __bool__(self) -> bool:
        return self.ok


class Bound(BaseModel):
    value: str | None
    reason: str

    def __bool__(self) -> bool:
        return self.value is not None


class Accepted(BaseModel):
    run_id: str
    is_duplicate: bool
    keys_awaiting_review: int | None = None


class RunStatus(BaseModel):
    state: str
    reason: str | None = None
    finished_at: datetime | None = None
    claim_count: int | None = None


class Agent(BaseModel):
    id: str
    name: str


class Agents(BaseModel):
    items: list[Agent]
    next_cursor: str | None = None
