"""API keys. A key is shown once; only its hash is kept."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from hyperstruck import audit
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, Forbidden, NotFound, Refusal, Unauthenticated
from hyperstruck.ids import derived_id
from hyperstruck.models import ApiKey, AuditEvent, Organization
from hyperstruck.organizations import administering, checked_name, ensure_agent, lock_organization
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

DEFAULT_SCOPES = ("agents:read", "agents:write", "claims:read")
SCOPES = (*DEFAULT_SCOPES, "claims:correct", "claims:curate")

_USE_IS_STALE = "(last_used_at IS NULL OR last_used_at < now() - interval '1 minute')"
_ENTER = f"""
SELECT entered.*, (SELECT {_USE_IS_STALE} FROM hyperstruck_apikey WHERE id = entered.key_id)
FROM enter_scope_by_key(%s, %s, %s, %s, %s) entered
"""
_NOTE_USE = f"""
UPDATE hyperstruck_apikey SET last_used_at = now()
WHERE id = (SELECT id FROM hyperstruck_apikey WHERE id = %s AND {_USE_IS_STALE} FOR NO KEY UPDATE SKIP LOCKED)
"""


@dataclass(frozen=True)
class KeyHolder:
    id: UUID
    label: str
    scopes: list[str]
    is_for_all_agents: bool


def create_key(
    *, organization: Organization, label: str, agent_name: str | None, scopes: Collection[str] = DEFAULT_SCOPES
) -> str:
    """For the operator. With no `agent_name`, the key is for all agents."""
    with scoped(administering(organization.id)):
        agent = None if agent_name is None else ensure_agent(organization_id=organization.id, name=agent_name)
        return _mint(ApiKey(organization=organization, agent=agent), label, scopes)


def issue_key(*, actor: Person, agent_id: UUID | None, label: str, scopes: Collection[str], request_id: UUID) -> str:
    """With no `agent_id`, the key is for all agents. One request makes one key, however often it is sent."""
    require_may_issue(actor, agent_id)
    if agent_id and "claims:curate" in scopes and not actor.may(Right.ERASE, agent_id):
        raise Refusal("A key with claims:curate can erase, and you may not. Leave that scope out, or ask an admin.")
    with scoped(administering(actor.organization_id)):
        lock_organization(actor.organization_id)
        key_id = unused_key_id(actor, request_id)
        key = ApiKey(id=key_id, organization_id=actor.organization_id, agent_id=agent_id, created_by=actor.user.id)
        return _mint(key, label, scopes)


def may_issue(actor: Person, agent_id: UUID) -> bool:
    """Any key reaches personal values and end users' claims, which a person needs the curate right for."""
    return actor.may(Right.CHANGE, agent_id) and actor.may(Right.CURATE, agent_id)


def require_may_issue(actor: Person, agent_id: UUID | None) -> None:
    if agent_id is None:
        actor.require_admin()
    else:
        actor.require(Right.CHANGE, agent_id)
        if not may_issue(actor, agent_id):
            raise Forbidden("A key reads personal values, so making one needs the curate right too. Ask an admin.")
    actor.require_fresh_sign_in()


def unused_key_id(actor: Person, request_id: UUID) -> UUID:
    key_id = derived_id("key", actor.user.id, request_id)
    if ApiKey.objects.filter(id=key_id).exists():
        raise Conflict(
            "That form has made its key, which cannot be shown again. If it is lost, revoke it and make another.",
            code="already_made",
        )
    return key_id


def keys_of(actor: Person) -> QuerySet[ApiKey]:
    """An admin's are all of them, and anyone else's are those of the agents that they may change."""
    keys = ApiKey.objects.filter(organization_id=actor.organization_id).order_by("-created_at", "id")
    return keys if actor.is_admin else keys.filter(agent__any=actor.agents_with(Right.CHANGE))


def access_key(actor: Person, key_id: UUID) -> ApiKey:
    if not (key := keys_of(actor).filter(id=key_id).first()):
        raise NotFound("There is no such key.")
    return key


def revoke_key(*, actor: Person, key_id: UUID) -> None:
    """It needs no fresh sign-in: nothing should stand between a leak and its end."""
    with scoped(administering(actor.organization_id)):
        key = access_key(actor, key_id)
        if ApiKey.objects.filter(id=key.id, revoked_at=None).update(revoked_at=timezone.now()):
            audit.record(actor, "key_revoked", key.id, place_id=key.agent_id)


def enter_scope_by_key(
    token: str, *, purpose: Purpose, end_user: str, agent_name: str | None, agent_id: UUID | None
) -> tuple[KeyHolder, Scope]:
    """Checks the key and sets the open transaction's scope to the agents that it may name, in one statement."""
    rows = fetch(_ENTER, [hash_of(token), agent_name, agent_id, end_user, purpose.value])
    if not rows:
        raise Unauthenticated("The API key is unknown or was revoked.")
    *holder, organization_id, agent_ids, is_use_stale = rows[0]
    if is_use_stale:
        # After the call's own transaction, so that a slow call cannot hold the row against its revocation.
        transaction.on_commit(lambda: fetch(_NOTE_USE, [holder[0]]), robust=True)
    return KeyHolder(*holder), Scope(organization_id, tuple(agent_ids), purpose, end_user)


def hash_of(token: str) -> str:
    # A token has 192 random bits, so a slow hash would add nothing.
    return hashlib.sha256(token.encode()).hexdigest()


def _mint(key: ApiKey, label: str, scopes: Collection[str]) -> str:
    if not scopes or set(scopes) - set(SCOPES):
        raise Refusal(f"A key's scopes must be among {', '.join(SCOPES)}.")
    token = f"hsk_{secrets.token_hex(24)}"
    key.label, key.token_hash, key.scopes = checked_name(label, of="a key"), hash_of(token), sorted(set(scopes))
    key.save(force_insert=True)
    marks = {"actor_id": key.created_by, "subject_id": key.id, "place_id": key.agent_id}
    AuditEvent.objects.create(organization_id=key.organization_id, kind="key_created", **marks)
    return token
