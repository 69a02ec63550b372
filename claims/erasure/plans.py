"""What one erasure is to remove, and what it came to. Both hold only ids, digests and counts."""

from datetime import datetime
from uuid import UUID

from pydantic import BaseModel

from hyperstruck.models import Erasure
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope

Kind = Erasure.Kind


class Part(BaseModel):
    """One agent's share. Whatever else must go follows from it, in whichever database it is applied to."""

    agent_id: UUID
    documents: dict[UUID, str] = {}  # each with its key's fingerprint
    texts: list[UUID] = []  # of documents that stay
    entities: list[UUID] = []
    claims: list[UUID] = []
    mentions: list[UUID] = []  # claims on other entities whose value is an erased one
    runs: list[UUID] = []  # that must not be read again
    tombstones: list[UUID] = []


class Plan(BaseModel):
    id: UUID
    organization_id: UUID
    kind: Kind
    subject_id: UUID
    name_key: UUID | None = None
    actor_id: UUID | None
    at: datetime
    parts: list[Part]

    @property
    def agent_ids(self) -> tuple[UUID, ...]:
        return tuple(part.agent_id for part in self.parts)

    @property
    def end_user(self) -> str:
        return self.subject_id.hex if self.kind == Kind.END_USER else ""

    @property
    def takes_agents(self) -> bool:
        return self.kind in (Kind.AGENT, Kind.ORGANIZATION)

    @property
    def scope(self) -> Scope:
        return Scope(self.organization_id, self.agent_ids, Purpose.ERASE)

    def scope_of(self, part: Part) -> Scope:
        return Scope(self.organization_id, (part.agent_id,), Purpose.ERASE)


class Tally(BaseModel):
    """Of a dry run what would go, and of a finished erasure what went."""

    counts: dict[str, int] = {}
    versions: list[str] = []  # of one document, their hashes
    documents: list[UUID] = []  # some of those that stay, though they mention the entity
    linked: list[UUID] = []  # some of the entities that stay
    files: dict[UUID, list[str] | None] = {}  # that are still to be deleted

    def of(self, name: str) -> int:
        return self.counts.get(name, 0)
