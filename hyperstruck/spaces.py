"""Spaces group agents, so that one grant or one steward covers them all."""

from uuid import UUID

from guardian.models import UserObjectPermission

from hyperstruck import audit
from hyperstruck.access import Person
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.models import Agent, Space
from hyperstruck.organizations import administering, as_admin, checked_name
from hyperstruck.scope import scoped


def spaces_of(actor: Person) -> list[Space]:
    actor.require_admin()
    with scoped(administering(actor.organization_id)):
        return list(Space.objects.order_by("-is_default", "name"))


def access_space(actor: Person, space_id: UUID) -> Space:
    for space in spaces_of(actor):
        if space.id == space_id:
            return space
    raise NotFound("There is no such space.")


def make_space(*, actor: Person, name: str) -> Space:
    with as_admin(actor):
        space = Space.objects.create(organization_id=actor.organization_id, name=_free_name(name))
        audit.record(actor, "space_created", space.id)
    return space


def change_space(*, actor: Person, space_id: UUID, name: str, becomes_default: bool = False) -> None:
    with as_admin(actor):
        space = access_space(actor, space_id)
        if name != space.name:
            Space.objects.filter(id=space.id).update(name=_free_name(name))
            audit.record(actor, "space_renamed", space.id)
        if becomes_default and not space.is_default:
            Space.objects.filter(is_default=True).update(is_default=False)
            Space.objects.filter(id=space.id).update(is_default=True)
            audit.record(actor, "space_made_default", space.id)


def remove_space(*, actor: Person, space_id: UUID) -> None:
    with as_admin(actor):
        space = access_space(actor, space_id)
        if space.is_default:
            raise Conflict("This is the default space. Make another one the default first.")
        if Agent.objects.filter(space=space).exists():
            raise Conflict("This space still has agents. Move them first.")
        UserObjectPermission.objects.filter(object_pk=str(space.id)).delete()
        audit.record(actor, "space_removed", space.id)
        space.delete()


def _free_name(name: str) -> str:
    if Space.objects.filter(name=checked_name(name, of="a space")).exists():
        raise Refusal(f"There is already a space named {name}.")
    return name
