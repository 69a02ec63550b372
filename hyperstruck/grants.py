"""Gives curators and viewers their rights on a space or an agent. `access.py` works out what those come to."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from uuid import UUID

from guardian.models import UserObjectPermission
from guardian.shortcuts import assign_perm, remove_perm

from hyperstruck import audit
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.ids import digest
from hyperstruck.models import Agent, Membership, Role, Space
from hyperstruck.organizations import access_member, as_admin
from hyperstruck.spaces import access_space, spaces_of

Place = Space | Agent
Grants = dict[UUID, set[Right]]  # by the id of the space or agent


def places_of(actor: Person) -> dict[UUID, Place]:
    """Each space, followed by its agents."""
    places: dict[UUID, Place] = {}
    for space in spaces_of(actor):
        places |= {space.id: space} | {a.id: a for a in actor.agents.values() if a.space_id == space.id}
    return places


def grants_on(place_ids: Collection[UUID], user_id: UUID | None = None) -> dict[UUID, Grants]:
    """By person."""
    rows = UserObjectPermission.objects.filter(object_pk__any=[str(each) for each in place_ids])
    rows = rows.filter(user_id=user_id) if user_id else rows
    found: dict[UUID, Grants] = defaultdict(dict)
    for holder, place_id, name in rows.values_list("user_id", "object_pk", "permission__codename"):
        found[holder].setdefault(UUID(place_id), set()).add(Right(name.split("_")[0]))
    return found


def grantable(role: str, place: Place) -> list[Right]:
    if role == Role.CURATOR:
        return [right for right in Right if right != Right.STEWARD or isinstance(place, Space)]
    return [Right.VIEW] if role == Role.VIEWER else []


def revision_of(grants: Grants) -> str:
    return digest({str(place_id): sorted(rights) for place_id, rights in grants.items()})[:16]


def in_order(rights: Collection[Right]) -> list[str]:
    return [right.value for right in Right if right in rights]


def set_grants(*, actor: Person, user_id: UUID, wanted: Mapping[UUID, set[Right]], revision: str) -> None:
    """Replaces all of one member's grants, unless they have changed since `revision`."""
    with as_admin(actor):
        member, places = access_member(actor, user_id), places_of(actor)
        actor.require_fresh_sign_in()
        held = grants_on(places, user_id)[user_id]
        if revision != revision_of(held):
            raise Conflict("Someone else has changed this member’s access. Nothing was saved; it now stands as shown.")
        if wanted.keys() - places.keys():
            raise NotFound("There is no such space or agent.")
        for place_id, place in places.items():
            _grant(actor, member, place, held.get(place_id, set()), wanted.get(place_id, set()))


def set_steward(*, actor: Person, space_id: UUID, user_id: UUID, is_steward: bool) -> None:
    with as_admin(actor):
        space, member = access_space(actor, space_id), access_member(actor, user_id)
        actor.require_fresh_sign_in()
        held = grants_on([space.id], user_id)[user_id].get(space.id, set())
        _grant(actor, member, space, held, held | {Right.STEWARD} if is_steward else held - {Right.STEWARD})


def fit_grants_to_role(actor: Person, member: Membership) -> None:
    """A right that the role cannot use goes, or a later promotion would bring it back unasked."""
    places = places_of(actor)
    for place_id, held in grants_on(places, member.user_id)[member.user_id].items():
        kept = {Role.CURATOR: held, Role.VIEWER: {Right.VIEW}}.get(Role(member.role), set())
        _grant(actor, member, places[place_id], held, kept)


def drop_grants(member: Membership) -> None:
    place_ids = [*Space.objects.values_list("id", flat=True), *Agent.objects.values_list("id", flat=True)]
    UserObjectPermission.objects.filter(user=member.user, object_pk__any=[str(each) for each in place_ids]).delete()


def _grant(actor: Person, member: Membership, place: Place, held: set[Right], wanted: set[Right]) -> None:
    if held == wanted:
        return
    if beyond := in_order(wanted - set(grantable(member.role, place))):
        raise Refusal(f"The role {member.role} cannot be granted {beyond[0]} on {place.name}.")
    for right in held ^ wanted:
        change = assign_perm if right in wanted else remove_perm
        change(f"{right}_{place._meta.model_name}", member.user, place)
    for kind, rights in (("rights_granted", wanted - held), ("rights_withdrawn", held - wanted)):
        if rights:
            audit.record(actor, kind, member.user_id, place_id=place.id, detail=", ".join(in_order(rights)))
