"""What admins do to members, and to the rule on second factors."""

from uuid import UUID

from allauth.mfa.models import Authenticator
from django.db.models import QuerySet
from django.utils import timezone

from hyperstruck import audit
from hyperstruck.access import Person
from hyperstruck.errors import Conflict, Forbidden
from hyperstruck.grants import drop_grants, fit_grants_to_role
from hyperstruck.invitations import open_invitations, revoke_invitation
from hyperstruck.keys import keys_of, revoke_key
from hyperstruck.models import ApiKey, Membership, Organization, Role
from hyperstruck.organizations import access_member, as_admin, members_of, require_may_give, roles_given_by


def may_touch(actor: Person, member: Membership) -> bool:
    return member.role in roles_given_by(actor.membership)


def member_to_change(actor: Person, user_id: UUID) -> Membership:
    member = access_member(actor, user_id)
    if not may_touch(actor, member):
        raise Forbidden("Only an owner can change an owner.")
    actor.require_fresh_sign_in()
    return member


def change_role(*, actor: Person, user_id: UUID, role: Role) -> None:
    with as_admin(actor):
        member = member_to_change(actor, user_id)
        require_may_give(actor, role)
        if role == member.role:
            return
        _require_another_owner(actor, member)
        member.role = role
        _revoke_invitations(actor, member, kept_roles=roles_given_by(member))
        fit_grants_to_role(actor, member)
        member.save(update_fields=["role"])
        audit.record(actor, "role_changed", user_id, detail=role)


def remove_member(*, actor: Person, user_id: UUID, revokes_keys: bool) -> None:
    """Their next request is refused, since every request reads the membership."""
    with as_admin(actor):
        member = member_to_change(actor, user_id)
        _require_another_owner(actor, member)
        _revoke_invitations(actor, member, kept_roles=[])
        open_invitations(actor).filter(email=member.user.email).update(closed_at=timezone.now())
        for key in keys_made_by(actor, user_id) if revokes_keys else ():
            revoke_key(actor=actor, key_id=key.id)
        drop_grants(member)
        member.delete()
        audit.record(actor, "member_removed", user_id)


def keys_made_by(actor: Person, user_id: UUID) -> QuerySet[ApiKey]:
    return keys_of(actor).filter(created_by=user_id, revoked_at=None)


def reset_second_factor(*, actor: Person, user_id: UUID) -> None:
    with as_admin(actor):
        member = member_to_change(actor, user_id)
        if why := why_not_reset(actor, member):
            raise Conflict(why)
        if Authenticator.objects.filter(user_id=user_id).delete()[0]:
            audit.record(actor, "second_factor_reset", user_id)


def why_not_reset(actor: Person, member: Membership) -> str:
    if member.user_id == actor.user.id:
        return "You change your own second factor under Your account."
    if Membership.objects.filter(user_id=member.user_id).exclude(pk=member.pk).exists():
        return "Their second factor also guards another organization, so it cannot be reset from this one."
    return ""


def set_requires_second_factor(*, actor: Person, is_required: bool) -> None:
    with as_admin(actor):
        actor.require_fresh_sign_in()
        if is_required and not Authenticator.objects.filter(user=actor.user).exists():
            raise Conflict("Set up your own second factor first, under Your account.")
        organization = Organization.objects.filter(id=actor.organization_id)
        if organization.exclude(requires_second_factor=is_required).update(requires_second_factor=is_required):
            kind = "second_factor_required" if is_required else "second_factor_made_optional"
            audit.record(actor, kind, actor.organization_id)


def _require_another_owner(actor: Person, member: Membership) -> None:
    if member.role == Role.OWNER and members_of(actor).filter(role=Role.OWNER).count() == 1:
        raise Conflict("This is the last owner. Make someone else an owner first.")


def _revoke_invitations(actor: Person, member: Membership, *, kept_roles: list[Role]) -> None:
    """Whoever made a link may have kept it, and could come back by it."""
    for invitation in open_invitations(actor).filter(invited_by=member.user_id).exclude(role__in=kept_roles):
        revoke_invitation(actor=actor, invitation_id=invitation.id)
