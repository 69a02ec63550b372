"""An authenticator app's codes, and recovery codes. allauth checks them; this keeps them sealed and audited."""

from base64 import b64decode, b64encode
from typing import Any

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.base.internal.flows import post_authentication
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.signals import authentication_failed, authenticator_used
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest

from hyperstruck import vault
from hyperstruck.access import require_fresh_sign_in, require_second_factor
from hyperstruck.audit import record_of_account
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.ids import derived_id
from hyperstruck.models import Organization, User

# One for the installation, since allauth does not say whose secret it hands over.
KEY_NAME = vault.key_name("accounts", derived_id("second factor"))
_PENDING = "pending_second_factor"


class Sealed(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {"incorrect_code": "That code is wrong, or has been used."}

    def encrypt(self, text: str) -> str:
        return b64encode(vault.make_key(KEY_NAME).seal(text.encode(), name=KEY_NAME)).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return vault.fetch_key(KEY_NAME).open(b64decode(encrypted_text), name=KEY_NAME).decode()


@receiver(authentication_failed)
def _note_wrong_code(user: User, **_: Any) -> None:
    record_of_account(user, "sign_in_failed", detail="code", is_own_act=False)


@receiver(authenticator_used)
def _note_recovery(user: User, authenticator: Authenticator, **_: Any) -> None:
    if authenticator.type == Authenticator.Type.RECOVERY_CODES:
        record_of_account(user, "recovery_code_used")


def has_second_factor(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user).exists())


def recovery_codes_left(user: User) -> int | None:
    """None without a second factor."""
    codes = Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).first()
    return len(codes.wrap().get_unused_codes()) if codes else None


def required_by(user: User) -> list[str]:
    requiring = Organization.objects.filter(membership__user=user, requires_second_factor=True)
    return list(requiring.values_list("name", flat=True))


def pending_secret(request: HttpRequest) -> str:
    """The same until it is confirmed, so that a reload does not undo a scan."""
    require_fresh_sign_in(request)
    if _PENDING not in request.session:
        request.session[_PENDING] = Sealed().encrypt(generate_totp_secret())
    return Sealed().decrypt(request.session[_PENDING])


@transaction.atomic
def turn_on(request: HttpRequest, user: User, code: str) -> list[str]:
    """Returns the recovery codes, which are shown this once."""
    _lock(user)
    if has_second_factor(user):
        raise Conflict("You already have a second factor.")
    app = TOTP.activate(user, pending_secret(request))
    if not app.validate_code(code):
        raise Refusal("That code is wrong. Type the one that the app shows now, and check the phone’s clock.")
    del request.session[_PENDING]
    post_authentication(request, app.instance)
    record_of_account(user, "second_factor_added")
    return list(RecoveryCodes.activate(user).get_unused_codes())


def require_may_change(request: HttpRequest) -> None:
    """A session from before the second factor was set up has only shown a password."""
    require_second_factor(request)
    require_fresh_sign_in(request)


@transaction.atomic
def renew_recovery_codes(request: HttpRequest, user: User) -> list[str]:
    _lock(user)
    require_may_change(request)
    # In place, or a session that began with a recovery code would no longer count as having given one.
    codes = Authenticator.objects.get(user=user, type=Authenticator.Type.RECOVERY_CODES)
    codes.data = {"seed": Sealed().encrypt(RecoveryCodes.generate_seed()), "used_mask": 0}
    codes.save(update_fields=["data"])
    record_of_account(user, "recovery_codes_renewed")
    return list(codes.wrap().get_unused_codes())


@transaction.atomic
def turn_off(request: HttpRequest, user: User) -> None:
    """Where it is required, the next page asks for another. That is how to change phones."""
    require_may_change(request)
    Authenticator.objects.filter(user=user).delete()
    record_of_account(user, "second_factor_removed")


@transaction.atomic
def reset_for_operator(email: str) -> None:
    user = User.objects.filter(email=email.lower()).first()
    if not user or not Authenticator.objects.filter(user=user).delete()[0]:
        raise NotFound(f"No account with the address {email} has a second factor.")
    record_of_account(user, "second_factor_reset", is_own_act=False)


def _lock(user: User) -> None:
    User.objects.select_for_update(no_key=True).get(id=user.id)
