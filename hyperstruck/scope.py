"""The scope that PostgreSQL's policies read. With no scope, a tenant table has no rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction

from hyperstruck.ids import digest
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch


@dataclass(frozen=True)
class Scope:
    organization_id: UUID
    agent_ids: tuple[UUID, ...]
    purpose: Purpose
    end_user: str = ""
    revealed_to: UUID | None = None  # a curator who has asked to see masked values

    @property
    def agent_id(self) -> UUID:
        (only,) = self.agent_ids
        return only

    @property
    def sees_all_end_users(self) -> bool:
        return self.purpose == Purpose.CURATE and not self.end_user

    def writing(self, end_user: str) -> "Scope":
        """The scope in which one end user's lines, or the shared ones, are changed."""
        return Scope(self.organization_id, self.agent_ids, Purpose.INGEST, end_user)

    @property
    def owner(self) -> dict[str, Any]:
        """The columns that place a new row in this scope."""
        return {"organization_id": self.organization_id, "agent_id": self.agent_id, "end_user": self.end_user}


_current: ContextVar[Scope | None] = ContextVar("scope", default=None)


def end_user_key(user_id: str | None) -> str:
    """Callers' ids for people are often e-mail addresses, so only a digest is stored."""
    return digest("end user", user_id)[:32] if user_id else ""


@contextmanager
def scoped(scope: Scope, *, is_set: bool = False) -> Iterator[Scope]:
    """Runs the block in a transaction, to which the scope is local: a pooled connection cannot keep it.

    `is_set` is for a caller whose own statement has set this scope in the open transaction.
    """
    outer = _current.get()
    token = _current.set(scope)
    try:
        with transaction.atomic(savepoint=not is_set):
            if not is_set:
                _enter(scope)
            yield scope
            if outer:
                _enter(outer)
    finally:
        _current.reset(token)


def _enter(scope: Scope) -> None:
    fetch(
        "SELECT enter_scope(%s, %s::uuid[], %s, %s)",
        [scope.organization_id, list(scope.agent_ids), scope.end_user, scope.purpose.value],
    )
