"""Who is calling the JSON API, and the scope that the call runs in."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from uuid import UUID

from django.db import transaction
from django.http import HttpRequest
from ninja.security import HttpBearer
from ninja.utils import check_csrf

from hyperstruck.access import Person, Right, signed_in_person
from hyperstruck.bodies import size_of_body
from hyperstruck.errors import Forbidden, NotFound, Unauthenticated
from hyperstruck.keys import KeyHolder, enter_scope_by_key
from hyperstruck.organizations import ensure_agent, was_deleted
from hyperstruck.purposes import Purpose
from hyperstruck.rates import count_call
from hyperstruck.scope import Scope, end_user_key, scoped

_PARSED_FOR_ANYONE = 64 * 1024  # bytes. A longer body is worth a statement that checks its key first.
_RIGHT_FOR_SCOPE = {
    "agents:read": Right.VIEW,
    "claims:read": Right.VIEW,
    "claims:correct": Right.CURATE,
    "claims:curate": Right.CURATE,
    "agents:write": Right.CHANGE,
}


class KeyOrSession(HttpBearer):
    """Only notes the credential. `calling` checks a key in the statement that sets the scope."""

    def __call__(self, request: HttpRequest) -> object:
        if "HTTP_AUTHORIZATION" in request.META:
            scheme, _, token = request.META["HTTP_AUTHORIZATION"].partition(" ")
            if scheme.lower() == "bearer" and token.strip().startswith("hsk_"):
                if size_of_body(request) > _PARSED_FOR_ANYONE:
                    _require_known_key(token.strip())
                return self.authenticate(request, token)
        elif request.user.is_authenticated:
            if check_csrf(request):
                raise Forbidden("A signed-in call needs the CSRF token in X-CSRFToken.", code="csrf_failed")
            return signed_in_person(request)
        raise Unauthenticated("Send an API key as `Authorization: Bearer hsk_...`.")

    def authenticate(self, request: HttpRequest, token: str) -> str:
        return token.strip()


@dataclass(frozen=True)
class Call:
    caller: KeyHolder | Person
    scope: Scope

    @property
    def actor(self) -> tuple[UUID, str]:
        if isinstance(self.caller, Person):
            return self.caller.user.id, str(self.caller.user)
        return self.caller.id, f"{self.caller.label} key"

    @property
    def may_reveal(self) -> bool:
        if isinstance(self.caller, Person):
            return all(self.caller.may(right, self.scope.agent_id) for right in (Right.CURATE, Right.CHANGE))
        return {"claims:curate", "agents:write"} <= set(self.caller.scopes)

    @property
    def hides_personal(self) -> bool:
        """A personal value is for its agent and for curators."""
        return isinstance(self.caller, Person) and not all(
            self.caller.may(Right.CURATE, agent_id) for agent_id in self.scope.agent_ids
        )


@contextmanager
def calling(
    request: HttpRequest,
    *,
    need: str | None,
    purpose: Purpose,
    agent_name: str | None = None,
    agent_id: UUID | None = None,
    user_id: str | None = None,
) -> Iterator[Call]:
    """Runs the block in the scope of the named agent, or of all that the caller may use.

    An unknown `agent_name` that the caller cannot create leaves the scope with no agent.
    A curator who reads one agent by its id gets the curating purpose.
    """
    credential, end_user = request.auth, end_user_key(user_id)  # type: ignore[attr-defined]
    with transaction.atomic():
        caller: KeyHolder | Person
        if isinstance(credential, Person):
            caller, entered = credential, None
            scope = _persons_scope(
                credential, _RIGHT_FOR_SCOPE[need or "claims:read"], purpose, agent_name, agent_id, end_user
            )
            may_curate = agent_id is not None and credential.may(Right.CURATE, agent_id)
        else:
            caller, entered = enter_scope_by_key(
                credential, purpose=purpose, end_user=end_user, agent_name=agent_name, agent_id=agent_id
            )
            scope = _keys_scope(caller, entered, need, agent_name)
            may_curate = "claims:curate" in caller.scopes
        if agent_id and not scope.agent_ids:
            raise NotFound("There is no such agent.")
        if agent_id and may_curate and purpose == Purpose.READ:
            scope = replace(scope, purpose=Purpose.CURATE)
        call = Call(caller, scope)
        count_call(call.actor[0], is_write=need == "agents:write")
        with scoped(scope, is_set=scope is entered):
            yield call


def require_known_caller(request: HttpRequest) -> None:
    """For a request that is refused before `calling`: a bad key is told of first."""
    if isinstance(token := getattr(request, "auth", None), str):
        _require_known_key(token)


def _require_known_key(token: str) -> None:
    enter_scope_by_key(token, purpose=Purpose.STEER, end_user="", agent_name="", agent_id=None)


def _keys_scope(key: KeyHolder, scope: Scope, need: str | None, agent_name: str | None) -> Scope:
    if need and need not in key.scopes:
        raise Forbidden(f"This key lacks the scope {need}.")
    if agent_name and not scope.agent_ids and key.is_for_all_agents and "agents:write" in key.scopes:
        if was_deleted(scope.organization_id, agent_name):
            return replace(scope)  # a copy, so that it is entered again
        agent = ensure_agent(organization_id=scope.organization_id, name=agent_name, actor_id=key.id)
        return replace(scope, agent_ids=(agent.id,))
    return scope


def _persons_scope(
    person: Person, right: Right, purpose: Purpose, agent_name: str | None, agent_id: UUID | None, end_user: str
) -> Scope:
    if agent_name is None and agent_id is None:
        if person.is_denied(right):
            raise Forbidden(f"You may not {right} any agent. Ask an admin for that right.")
        return person.scope(purpose, person.agents_with(right), end_user)
    named = tuple(a.id for a in person.agents.values() if a.id == agent_id or a.name == agent_name)
    for each in named:
        person.require(right, each)
        if end_user:
            person.require(Right.CURATE, each)  # an end user's claims are not a viewer's to read
    return person.scope(purpose, named, end_user)
