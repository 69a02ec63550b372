"""The replies that list an agent's claims, entities and attributes."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from claims.api.shapes.lines import ClaimItem, Entity, LineAttribute


class ClaimPage(BaseModel):
    items: list[ClaimItem]
    total: int
    cursor: str | None


class SearchResult(BaseModel):
    as_of: datetime
    computed_at: datetime
    shape: Literal["point", "set", "absent", "since", "as_of"]
    text: str = Field(description="The claims, written out by code.")
    claims: list[ClaimItem]
    shares_no_word: bool = Field(description="They were matched by meaning alone.")
    more_matched: int
    cursor: str | None
    degraded: Literal["embedding_unavailable"] | None
    owed_rule: None


class EntityPage(BaseModel):
    items: list[Entity]
    total: int | None = Field(None, description="Only without `q`.")
    cursor: str | None = None


class Duplicate(BaseModel):
    """Two entities that look alike."""

    id: UUID
    first: Entity
    second: Entity
    rule: Literal["first_name", "replaced_line", "register_code", "meaning", "model", "person", "other"]
    reason_sentence: str
    raised_at: datetime


class Dossier(BaseModel):
    """The aliases, relations and look-alikes are on the first page only."""

    entity: Entity
    claims: list[ClaimItem]
    aliases: list[str]
    relations: list[ClaimItem] = Field(description="Other entities' lines that name this one.")
    possible_duplicates: list[Duplicate]
    cursor: str | None


class Attribute(LineAttribute):
    consequential: bool = Field(description="A change on one source's word is held.")
    is_many_valued: bool
    is_unfiled: bool
    ages_after_days: int
    nature_set_by: str | None
    nature_set_at: datetime | None
    folded_into: UUID | None


class AttributePage(BaseModel):
    items: list[Attribute]
    cursor: str | None


class ToDecideEntry(BaseModel):
    kind: Literal["conflict", "duplicate"]
    conflict: ClaimItem | None = None
    duplicate: Duplicate | None = None


class ToDecidePage(BaseModel):
    entries: list[ToDecideEntry]
    groups: list[str] = Field(max_length=0, description="Always empty.")
    total: int
    cursor: str | None
