"""What a signed-in person may do with each agent, by role and object permission."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any
from uuid import UUID

from allauth.account.authentication import get_authentication_records
from allauth.mfa.models import Authenticator
from django.http import HttpRequest
from guardian.core import ObjectPermissionChecker

from hyperstruck.errors import Forbidden, NotFound
from hyperstruck.models import Agent, Membership, Role, User
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped


class Right(StrEnum):
    VIEW = "view"
    CURATE = "curate"
    CHANGE = "change"
    ERASE = "erase"
    STEWARD = "steward"  # confirms payment routes


PROVIDER_SIGN_IN = "provider_sign_in"  # in the session: when the sign-on provider last saw the person's credentials
_FRESH_SECONDS, _CLOCKS_DIFFER = 300, 60
_SIGN_IN_AGAIN = "Sign in again, then do this within five minutes."
_STEWARDS_RIGHTS = {Right.VIEW, Right.CURATE, Right.CHANGE, Right.STEWARD}


@dataclass(frozen=True)
class Person:
    user: User
    membership: Membership
    agents: dict[UUID, Agent]  # those that the person may see, by name
    rights: dict[UUID, set[Right]]
    other_memberships: Sequence[Membership] = ()
    has_just_signed_in: bool = False

    @property
    def is_admin(self) -> bool:
        return self.membership.is_admin

    @property
    def organization_id(self) -> UUID:
        return self.membership.organization_id

    def require_admin(self) -> None:
        if not self.is_admin:
            raise Forbidden("Only an admin or an owner can do this.")

    def require_fresh_sign_in(self) -> None:
        if not self.has_just_signed_in:
            raise Forbidden(_SIGN_IN_AGAIN, code="sign_in_again")

    def may(self, right: Right, agent_id: UUID) -> bool:
        return right in self.rights.get(agent_id, ())

    def agents_with(self, right: Right) -> tuple[UUID, ...]:
        return tuple(agent_id for agent_id in self.agents if self.may(right, agent_id))

    def is_denied(self, right: Right) -> bool:
        """For every agent. With no agent to see there is nothing to deny, and a list is simply empty."""
        return bool(self.agents) and not self.agents_with(right)

    def scope(self, purpose: Purpose, agent_ids: tuple[UUID, ...], end_user: str = "") -> Scope:
        return Scope(self.membership.organization_id, agent_ids, purpose, end_user)

    def require(self, right: Right, agent_id: UUID) -> None:
        if not self.may(Right.VIEW, agent_id):
            raise NotFound("There is no such agent.")
        if not self.may(right, agent_id):
            raise Forbidden(f"You may not {right} this agent. Ask an admin for that right.")

    def viewing(self, agent_id: UUID) -> Scope:
        """All that this person may see of one agent."""
        self.require(Right.VIEW, agent_id)
        return self.scope(Purpose.CURATE if self.may(Right.CURATE, agent_id) else Purpose.READ, (agent_id,))


def signed_in_person(request: HttpRequest) -> Person:
    """The session's user, in the organization that they last chose or else first joined."""
    assert isinstance(request.user, User)
    memberships = list(Membership.objects.filter(user=request.user).select_related("organization", "user"))
    if not memberships:
        raise Forbidden("You do not belong to an organization.", code="no_organization")
    chosen = request.session.get("organization")
    current, *others = sorted(memberships, key=lambda each: (str(each.organization_id) != chosen, each.pk))
    if current.organization.requires_second_factor:
        require_second_factor(request)
    return replace(person_of(current), other_memberships=others, has_just_signed_in=has_just_signed_in(request))


def has_just_signed_in(request: HttpRequest) -> bool:
    records = get_authentication_records(request, request.user)
    typed = [record["at"] for record in records if record["method"] in ("password", "mfa")]
    return any(map(is_recent, [*typed, request.session.get(PROVIDER_SIGN_IN, 0)]))


def is_recent(moment: float) -> bool:
    return -_CLOCKS_DIFFER < time.time() - moment < _FRESH_SECONDS


def require_fresh_sign_in(request: HttpRequest) -> None:
    if not has_just_signed_in(request):
        raise Forbidden(_SIGN_IN_AGAIN, code="sign_in_again")


def has_given_second_factor(request: HttpRequest) -> bool:
    """In this session, and one that has not been removed or reset since."""
    given = [record["id"] for record in get_authentication_records(request, request.user) if record["method"] == "mfa"]
    return bool(given and Authenticator.objects.filter(user=request.user, id__any=given).exists())


def require_second_factor(request: HttpRequest) -> None:
    if not has_given_second_factor(request):
        raise Forbidden("This needs a second factor. Go to /accounts/second-factor/.", code="second_factor_required")


def person_of(membership: Membership) -> Person:
    with scoped(Scope(membership.organization_id, (), Purpose.READ)):
        agents = list(Agent.objects.select_related("space").order_by("name"))
    rights = {agent.id: set(Right) for agent in agents} if membership.is_admin else _granted_rights(membership, agents)
    return Person(membership.user, membership, {a.id: a for a in agents if rights[a.id]}, rights)


def _granted_rights(membership: Membership, agents: list[Agent]) -> dict[UUID, set[Right]]:
    checker: Any = ObjectPermissionChecker(membership.user)
    if agents:
        checker.prefetch_perms(agents)
        checker.prefetch_perms(list({agent.space for agent in agents}))
    ceiling = {Right.VIEW} if membership.role == Role.VIEWER else set(Right)
    rights = {}
    for agent in agents:
        granted = {name.split("_")[0] for name in checker.get_perms(agent) + checker.get_perms(agent.space)}
        found = {right for right in Right if right in granted}
        if granted:
            found |= _STEWARDS_RIGHTS if "steward" in granted else {Right.VIEW}
        rights[agent.id] = found & ceiling
    return rights
