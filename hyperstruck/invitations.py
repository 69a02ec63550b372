"""An invitation is a link that works once, for one address.

The admin who made it has seen it, so it proves nothing about the address. It never opens an account that exists, and
where mail can be sent, only the mailed link makes a new one.
"""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from hyperstruck import audit, mail
from hyperstruck.access import Person
from hyperstruck.accounts import checked_email, create_account
from hyperstruck.errors import Conflict, Forbidden, NotFound
from hyperstruck.keys import hash_of
from hyperstruck.models import Invitation, Membership, Role, Space, User
from hyperstruck.organizations import (
    administering,
    as_admin,
    enrol,
    lock_organization,
    members_of,
    require_may_give,
)
from hyperstruck.scope import scoped
from hyperstruck.spaces import access_space

DAYS = 7
_GONE = "This invitation has been used, has expired or was revoked. Ask for another."


@dataclass(frozen=True)
class Link:
    invitation: Invitation
    is_mailed: bool  # it came with the proof that only the mail carries

    @property
    def has_account(self) -> bool:
        return User.objects.filter(email=self.invitation.email).exists()

    @property
    def may_make_account(self) -> bool:
        return self.is_mailed or not settings.SENDS_MAIL


def open_invitations(actor: Person) -> QuerySet[Invitation]:
    """With those that have expired, so that an admin sees who never came."""
    actor.require_admin()
    return Invitation.objects.filter(organization_id=actor.organization_id, closed_at=None).order_by("email")


def waiting_for(email: str) -> QuerySet[Invitation]:
    return _usable().filter(email=email).order_by("expires_at")


def invite(*, actor: Person, email: str, role: Role, space_id: UUID | None) -> tuple[Invitation, str]:
    """Returns the link's token too, which is kept nowhere."""
    email, token, now = checked_email(email), secrets.token_hex(24), timezone.now()
    with as_admin(actor):
        require_may_give(actor, role)
        actor.require_fresh_sign_in()
        if members_of(actor).filter(user__email=email).exists():
            raise Conflict(f"{email} is already a member.")
        earlier = open_invitations(actor).filter(email=email)
        if earlier.filter(expires_at__gt=now).exists():
            raise Conflict(f"{email} is already invited. A link is shown only once; for a new one, revoke the old.")
        earlier.update(closed_at=now)
        invitation = Invitation.objects.create(
            organization=actor.membership.organization,
            email=email,
            role=role,
            space_id=access_space(actor, space_id).id if space_id else None,
            token_hash=hash_of(token),
            invited_by=actor.user.id,
            expires_at=now + timedelta(days=DAYS),
        )
        audit.record(actor, "invited", invitation.id, detail=role)
    return invitation, token


def mail_invitation(invitation: Invitation, url: str) -> bool:
    context = {"invitation": invitation, "url": f"{url}?proof={_proof(invitation)}"}
    subject = f"Join {invitation.organization.name} on Hyperstruck"
    return mail.send(invitation.email, subject, "account/invitation.txt", context)


def revoke_invitation(*, actor: Person, invitation_id: UUID) -> Invitation:
    with as_admin(actor):
        if not (invitation := open_invitations(actor).filter(id=invitation_id).first()):
            raise NotFound("There is no such invitation. It may have been accepted or revoked.")
        Invitation.objects.filter(id=invitation.id).update(closed_at=timezone.now())
        audit.record(actor, "invitation_revoked", invitation.id)
    return invitation


def follow(token: str, proof: str) -> Link:
    if not (invitation := _usable().filter(token_hash=hash_of(token)).select_related("organization").first()):
        raise NotFound(_GONE)
    return Link(invitation, constant_time_compare(proof, _proof(invitation)))


def was_accepted_by(token: str, user: User) -> bool:
    used = Invitation.objects.filter(token_hash=hash_of(token), email=user.email, organization__membership__user=user)
    return used.exists()


@transaction.atomic
def accept(link: Link, user: User) -> Membership:
    """`user` is signed in."""
    invitation = link.invitation
    if user.email != invitation.email:
        raise Forbidden(f"This invitation is for {invitation.email}. Sign out, then open the link again.")
    with scoped(administering(invitation.organization_id)):
        lock_organization(invitation.organization_id)
        if not _usable().filter(id=invitation.id).update(closed_at=timezone.now()):
            raise NotFound(_GONE)
        if link.is_mailed:
            User.objects.filter(id=user.id).update(is_email_proven=True)
        space = Space.objects.filter(id=invitation.space_id).first() if invitation.space_id else None
        return enrol(invitation.organization, user, Role(invitation.role), space, is_invited=True)


def accept_with_new_account(link: Link, *, name: str, password: str) -> Membership:
    if not link.may_make_account:
        raise Forbidden("To make your account, open the link that was mailed to you.")
    try:
        with transaction.atomic():
            user = create_account(link.invitation.email, password, name=name, is_email_proven=link.is_mailed)
            return accept(link, user)
    except IntegrityError:
        raise Conflict("This address already has an account. Sign in to it, then open the link again.") from None


def _usable() -> QuerySet[Invitation]:
    return Invitation.objects.filter(closed_at=None, expires_at__gt=timezone.now())


def _proof(invitation: Invitation) -> str:
    return salted_hmac("mailed invitation", invitation.token_hash, algorithm="sha256").hexdigest()[:32]
