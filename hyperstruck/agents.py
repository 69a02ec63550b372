"""What people do to agents: make one, change its settings, and move it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from uuid import UUID

from django.db import IntegrityError, transaction

from hyperstruck import audit
from hyperstruck.access import Person, Right, person_of
from hyperstruck.errors import Refusal
from hyperstruck.keys import DEFAULT_SCOPES, issue_key, unused_key_id
from hyperstruck.models import Agent
from hyperstruck.organizations import administering, as_admin, checked_name, set_looks_up
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped
from hyperstruck.spaces import access_space

FIRST_KEY = "First key"


def access_agent(actor: Person, agent_id: UUID) -> Agent:
    actor.require(Right.CHANGE, agent_id)
    return actor.agents[agent_id]


def make_agent(*, actor: Person, name: str, space_id: UUID, request_id: UUID) -> tuple[Agent, str]:
    """With its first key, whose token is returned."""
    with as_admin(actor):
        unused_key_id(actor, request_id)  # said first, since a form that is sent again also repeats the name
        space = access_space(actor, space_id)
        with _naming(name):
            agent = Agent.objects.create(organization_id=actor.organization_id, space=space, name=name)
        audit.record(actor, "agent_created", agent.id)
        maker = replace(person_of(actor.membership), has_just_signed_in=actor.has_just_signed_in)
        token = issue_key(actor=maker, agent_id=agent.id, label=FIRST_KEY, scopes=DEFAULT_SCOPES, request_id=request_id)
    return agent, token


def change_agent(*, actor: Person, agent_id: UUID, name: str, looks_up: bool) -> None:
    access_agent(actor, agent_id)
    with scoped(administering(actor.organization_id)):
        with _naming(name):
            if Agent.objects.filter(id=agent_id).exclude(name=name).update(name=name):
                audit.record(actor, "agent_renamed", agent_id)
        set_looks_up(actor.scope(Purpose.CURATE, (agent_id,)), looks_up, actor_id=actor.user.id)


def move_agent(*, actor: Person, agent_id: UUID, space_id: UUID) -> None:
    """The new space's grants and stewards take the place of the old one's."""
    access_agent(actor, agent_id)
    with as_admin(actor):
        actor.require_fresh_sign_in()
        space = access_space(actor, space_id)
        if Agent.objects.filter(id=agent_id).exclude(space=space).update(space=space):
            audit.record(actor, "agent_moved", agent_id, place_id=space.id)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """The constraint decides, since a key can make an agent at any moment."""
    checked_name(name, of="an agent")
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise Refusal(f"There is already an agent named {name}.") from None
