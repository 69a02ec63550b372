"""A line and its parts, which most replies share."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from claims.rules.settlement import Place
from claims.rules.states import Bearing, ConflictKind, LineState, Mode


class Entity(BaseModel):
    id: UUID
    name: str
    type: str
    identifier: str | None = Field(None, description="Tells it from others of the same name.")


class Named(BaseModel):
    id: UUID
    name: str


class LineAttribute(Named):
    kind: Literal["value", "reading", "obligation", "event", "view", "relation"]
    nature: Literal["standing", "reading"] = Field(description="A reading, such as a balance, is expected to move.")
    protected: bool = Field(description="Only a person can change its value.")


class Value(BaseModel):
    """A masked value is the text `Ends 4417`. A boolean is the text `true` or `false`."""

    type: Literal["text", "number", "time", "quantity", "money", "boolean", "entity", "none"]
    text: str | None = None
    number: float | None = None
    unit: str | None = None
    currency: str | None = None
    time: datetime | None = None


class Citation(BaseModel):
    """An address in a text that never changes. Offsets count characters from the start of the unit."""

    doc_id: str
    text_sha256: str
    segmenter_version: str
    unit_index: int
    start: int
    end: int | None = Field(None, description="Exclusive.")


class CitedDocument(BaseModel):
    id: UUID = Field(description="Our id for the document or run, not the caller's `doc_id`.")
    kind: str | None = None
    title: str | None = None
    author: str | None = None
    channel: str | None = None
    date: datetime | None = None


class Cite(BaseModel):
    """A step of a run, or a passage of a document."""

    step: int | None = None
    passage: int | None = None


class Source(Cite):
    document_id: UUID


class Statement(BaseModel):
    """One value on a line."""

    id: UUID
    value: Value
    statement: str = Field(description="The source's words.")
    place: Place
    label: str | None = Field(None, description="Its place in words. The leading statement has none.")
    valid_from: datetime
    valid_until: datetime | None = None
    ended_because: Literal["changed", "wrong"] | None = None
    observed_at: datetime = Field(description="When a source last said it.")
    recorded_at: datetime
    support: int = Field(description="How many passages say it.")
    source: str
    source_count: int | None = None
    document: CitedDocument | None = None
    cite: Cite | None = None
    citation: Citation | None = None
    excerpt: str | None = Field(None, description="With `detail` of `cited` or `full`.")
    bearing: Bearing | None = None
    related: Entity | None = Field(None, description="The entity that the value names.")
    mode: Mode | None = None
    due_at: datetime | None = None
    holder: Entity | None = Field(None, description="Who owes an obligation.")
    recipient: Entity | None = None
    needs_verification: bool = Field(False, description="It is old: check before relying on it.")
    is_reachable: bool = Field(False, description="An attacker could have written its source. Nothing clears this.")
    is_held: bool = Field(False, description="Only curators see it.")
    is_reported: bool = Field(False, description="It rests on the agent's own word.")
    is_masked: bool = False
    is_personal: bool = False
    is_sentence: bool = Field(False, description="It was read from prose, not from a field.")


class OtherLine(BaseModel):
    id: str
    entity: Entity
    attribute: Named


class ClaimItem(BaseModel):
    """A line: one entity, attribute and set of qualifiers, with the statements on it."""

    id: str
    revision: int = Field(description="Counts the changes that this caller can see.")
    entity: Entity
    attribute: LineAttribute
    qualifiers: dict[str, str]
    state: LineState
    current: Statement | None = Field(description="The statement that leads.")
    beside: list[Statement] = Field(description="The other live statements.")
    history: list[Statement] = Field(description="Ended statements, with `detail` of `full`.")
    sources: list[Source]
    conflict_kind: ConflictKind | None = None
    reason_sentence: str | None = None
    conflicts_with: OtherLine | None = None
    is_unfiled: bool = Field(False, description="Its wording waits for a person to file it.")
