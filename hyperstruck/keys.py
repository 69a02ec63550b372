"""API keys. A key is shown once; only its hash is kept."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from hyperstruck.errors import Refusal, Unauthenticated
from hyperstruck.models import ApiKey, AuditEvent, Organization
from hyperstruck.organizations import administering, checked_name, ensure_agent
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

DEFAULT_SCOPES = ("agents:read", "agents:write", "claims:read")
SCOPES = (*DEFAULT_SCOPES, "claims:correct", "claims:curate")


@dataclass(frozen=True)
class KeyHolder:
    id: UUID
    label: str
    scopes: list[str]
    is_for_all_agents: bool


def create_key(
    *, organization: Organization, label: str, agent_name: str | None, scopes: Collection[str] = DEFAULT_SCOPES
) -> str:
    """With no `agent_name`, the key is for all agents."""
    if not scopes or set(scopes) - set(SCOPES):
        raise Refusal(f"A key's scopes must be among {', '.join(SCOPES)}.")
    token = f"hsk_{secrets.token_hex(24)}"
    with scoped(administering(organization.id)):
        key = ApiKey.objects.create(
            organization=organization,
            agent=None if agent_name is None else ensure_agent(organization_id=organization.id, name=agent_name),
            label=checked_name(label, of="a key"),
            token_hash=_hash(token),
            scopes=sorted(set(scopes)),
        )
        AuditEvent.objects.create(organization=organization, kind="key_created", subject_id=key.id)
    return token


def enter_scope_by_key(
    token: str, *, purpose: Purpose, end_user: str, agent_name: str | None, agent_id: UUID | None
) -> tuple[KeyHolder, Scope]:
    """Checks the key and sets the open transaction's scope to the agents that it may name, in one statement."""
    rows = fetch(
        "SELECT * FROM enter_scope_by_key(%s, %s, %s, %s, %s)",
        [_hash(token), agent_name, agent_id, end_user, purpose.value],
    )
    if not rows:
        raise Unauthenticated("The API key is unknown or was revoked.")
    *holder, organization_id, agent_ids = rows[0]
    return KeyHolder(*holder), Scope(organization_id, tuple(agent_ids), purpose, end_user)


def _hash(token: str) -> str:
    # A key has 192 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()
