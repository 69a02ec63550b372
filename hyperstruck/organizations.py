"""Actions that make organizations, their members and their agents."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from guardian.shortcuts import assign_perm

from hyperstruck.access import Person
from hyperstruck.accounts import proven_account
from hyperstruck.errors import Forbidden, NotFound, Refusal
from hyperstruck.ids import derived_id
from hyperstruck.models import Agent, AuditEvent, Erasure, Membership, Organization, Role, Space, User
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

FIRST_SPACE = "General"
# Owners and admins need no grant.
_FIRST_GRANTS = {Role.CURATOR: "curate_space", Role.VIEWER: "view_space"}


def administering(organization_id: UUID) -> Scope:
    return Scope(organization_id, (), Purpose.CURATE)


@contextmanager
def as_admin(actor: Person) -> Iterator[None]:
    """One admin's act at a time, or two owners could remove each other."""
    actor.require_admin()
    with scoped(administering(actor.organization_id)):
        lock_organization(actor.organization_id)
        if not Membership.objects.filter(pk=actor.membership.pk, role=actor.membership.role).exists():
            raise Forbidden("Your role has just been changed.")
        yield


def lock_organization(organization_id: UUID) -> None:
    Organization.objects.select_for_update(no_key=True).get(id=organization_id)


def members_of(actor: Person) -> QuerySet[Membership]:
    actor.require_admin()
    members = Membership.objects.filter(organization_id=actor.organization_id)
    return members.select_related("user").order_by("user__email")


def access_member(actor: Person, user_id: UUID) -> Membership:
    if not (member := members_of(actor).filter(user_id=user_id).first()):
        raise NotFound("There is no such member.")
    return member


def roles_given_by(member: Membership) -> list[Role]:
    return [role for role in Role if member.is_admin and (role != Role.OWNER or member.role == Role.OWNER)]


def require_may_give(actor: Person, role: Role) -> None:
    if role not in roles_given_by(actor.membership):
        raise Forbidden("Only an owner can make an owner.")


def checked_name(name: str, *, of: str) -> str:
    if not name.strip() or len(name) > 200 or not name.isprintable():
        raise Refusal(f"The name of {of} must be 1 to 200 printable characters.")
    return name


def find_organization(name: str) -> Organization:
    organization = Organization.objects.filter(name__iexact=checked_name(name, of="an organization")).first()
    if not organization:
        raise NotFound(f"There is no organization named {name}. Make it with `hyperstruck createorg`.")
    return organization


@transaction.atomic
def create_organization(*, name: str, owner_email: str, password: str | None) -> Organization:
    if Organization.objects.filter(name__iexact=checked_name(name, of="an organization")).exists():
        raise Refusal(f"There is already an organization named {name}.")
    organization = Organization.objects.create(name=name)
    with scoped(administering(organization.id)):
        Space.objects.create(organization=organization, name=FIRST_SPACE, is_default=True)
    add_member(organization=organization, email=owner_email, password=password, role=Role.OWNER)
    return organization


def add_member(*, organization: Organization, email: str, password: str | None, role: Role) -> Membership:
    """For the operator. Someone who already has an account keeps their password, unless a copied link made it."""
    with scoped(administering(organization.id)):
        user = proven_account(email, password or "")
        return enrol(organization, user, role, Space.objects.get(is_default=True), is_invited=False)


def enrol(organization: Organization, user: User, role: Role, space: Space | None, *, is_invited: bool) -> Membership:
    """A curator or a viewer starts with their role's right on `space`."""
    membership, is_new = Membership.objects.get_or_create(organization=organization, user=user, defaults={"role": role})
    if not is_new:
        raise Refusal(f"{user.email} already belongs to {organization.name}.")
    space = space if role in _FIRST_GRANTS else None
    if space:
        assign_perm(_FIRST_GRANTS[role], user, space)
    kind, actor_id = ("invitation_accepted", user.id) if is_invited else ("member_added", None)
    marks = {"actor_id": actor_id, "subject_id": user.id, "place_id": space and space.id, "detail": role}
    AuditEvent.objects.create(organization=organization, kind=kind, **marks)
    return membership


def ensure_agent(*, organization_id: UUID, name: str, actor_id: UUID | None = None) -> Agent:
    with scoped(administering(organization_id)):
        agent, is_new = Agent.objects.get_or_create(
            organization_id=organization_id,
            name=checked_name(name, of="an agent"),
            defaults={"space": lambda: Space.objects.get(is_default=True)},
        )
        if is_new:
            AuditEvent.objects.create(
                organization_id=organization_id, kind="agent_created", actor_id=actor_id, subject_id=agent.id
            )
    return agent


def agent_name_key(organization_id: UUID, name: str) -> UUID:
    return derived_id("agent name", organization_id, name)


def was_deleted(organization_id: UUID, agent_name: str) -> bool:
    """A run must not make such an agent anew, or a replay would bring back what it held. A person can."""
    with scoped(Scope(organization_id, (), Purpose.ERASE)):
        return Erasure.objects.filter(name_key=agent_name_key(organization_id, agent_name)).exists()


def set_looks_up(scope: Scope, looks_up: bool, *, actor_id: UUID) -> None:
    """It applies to claims that arrive from now on."""
    with scoped(scope):
        if Agent.objects.filter(id=scope.agent_id).exclude(looks_up=looks_up).update(looks_up=looks_up):
            kind = "agent_set_to_look_up" if looks_up else "agent_set_to_hold"
            marks = {"kind": kind, "actor_id": actor_id, "subject_id": scope.agent_id}
            AuditEvent.objects.create(organization_id=scope.organization_id, **marks)


def scopes_where(purpose: Purpose, question: str) -> list[Scope]:
    """For beat: one statement asks a question in each organization's scope, since with no scope there are no rows.

    In the question, $1 is the organization, $2 its agents and $3 the time. It gives an array of agents, or nothing.
    """
    asked = [list(Organization.objects.values_list("id", flat=True)), purpose.value, question, timezone.now()]
    with transaction.atomic(durable=True):  # the last scope must not outlast it
        found = fetch("SELECT * FROM ask_each_organization(%s::uuid[], %s, %s, %s)", asked)
    return [Scope(organization_id, tuple(agent_ids), purpose) for organization_id, agent_ids in found]


def agents_named(organization_name: str | None, agent_name: str | None) -> list[Agent]:
    """For the operator's commands. A name that is not given leaves every one in."""
    agents: list[Agent] = []
    for organization in [find_organization(organization_name)] if organization_name else Organization.objects.all():
        with scoped(administering(organization.id)):
            agents += Agent.objects.filter(name=agent_name) if agent_name else Agent.objects.all()
    if agent_name and not agents:
        raise NotFound(f"There is no agent named {agent_name}.")
    return agents


def choose_agent(organization_name: str | None, agent_name: str | None) -> Agent:
    """Neither needs naming while there is only one."""
    found = [find_organization(organization_name)] if organization_name else list(Organization.objects.all()[:2])
    if len(found) != 1:
        raise Refusal(
            "Name the organization with --org." if found else "Make an organization with `hyperstruck createorg`."
        )
    if agent_name:
        return ensure_agent(organization_id=found[0].id, name=agent_name)
    if len(agents := agents_named(found[0].name, None)) != 1:
        raise Refusal("Name the agent with --agent.")
    return agents[0]
