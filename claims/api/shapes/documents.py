"""The replies about documents and citations."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from claims.api.shapes.lines import Citation, Value
from claims.rules.states import Standing
from documents.models import Version

State = Literal["queued", "ingesting", "ready", "failed"]


class DocumentSummary(BaseModel):
    id: UUID
    doc_id: str
    state: State
    reason: str | None
    ingest: Literal["queued", "ingesting", "ingested", "failed"]
    ingest_error: str | None
    extraction_state: Literal["pending", "done", "failed", "not_eligible"]
    head_version: str | None
    text_sha256: str | None
    segmenter_version: str | None
    title: str | None
    file_name: str | None
    channel: str | None
    occurred_at: datetime | None


class DocumentPage(BaseModel):
    items: list[DocumentSummary]
    next_cursor: str | None


class DocumentVersion(BaseModel):
    version: str
    state: Literal["current", "superseded"]
    document_type: str
    size_bytes: int
    relation: Version.Relation
    complete_scopes: list[str]
    retention_class: Literal["standard"]
    previous_version: str | None
    text_sha256: str
    keeps_original: bool
    unread: list[str] = Field(description="Each part that could not be read, and why.")
    created_at: datetime


class DocumentWithVersions(DocumentSummary):
    versions: list[DocumentVersion] = Field(description="The latest ones, oldest first.")


class Stored(BaseModel):
    doc_id: str
    version: str = Field(description="The SHA-256 of the bytes.")
    state: State
    enqueued: bool
    job_id: UUID | None


class Quote(BaseModel):
    outcome: Literal["resolved", "truncated", "withdrawn", "missing"]
    citation: Citation
    doc_id: str | None = Field(None, description="If withdrawn.")
    quote: str | None = Field(None, description="If resolved.")
    retained_quote: str | None = Field(None, description="If truncated: the span runs past the text.")
    retained_end_char: int | None = None
    reason: str | None = Field(None, description="If missing.")


class Citing(BaseModel):
    statement_id: UUID
    citation: Citation


class CitingPage(BaseModel):
    items: list[Citing]
    total: int
    next_cursor: str | None


class Passage(BaseModel):
    citation: Citation
    text: str
    heading_path: list[str]


class Passages(BaseModel):
    items: list[Passage]
    degraded: Literal["embedding_unavailable"] | None


class VersionNode(BaseModel):
    id: UUID
    kind: Literal["version"]
    version: str
    relation: Version.Relation
    created_at: datetime


class UnitNode(BaseModel):
    id: UUID
    kind: Literal["unit"]
    citation: Citation


class ClaimNode(BaseModel):
    id: UUID
    kind: Literal["claim"]
    subject: str
    line: UUID
    entity_id: UUID | None
    attribute: str
    qualifiers: dict[str, str]
    value: Value
    standing: Standing
    ended_at: datetime | None


class RunNode(BaseModel):
    id: UUID
    kind: Literal["run"]
    run_id: str | None


class Edge(BaseModel):
    start: UUID = Field(alias="from")
    to: UUID
    relation: Literal["contains", "supports", "replaced_by", "offered_to"]


class Lineage(BaseModel):
    nodes: list[VersionNode | UnitNode | ClaimNode | RunNode]
    edges: list[Edge]
    is_complete: bool
