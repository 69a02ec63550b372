"""A person's own account, which outlives any one membership."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.internal.flows.login import record_authentication
from allauth.account.signals import authentication_step_completed
from allauth.core import context as current
from allauth.mfa.models import Authenticator
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

from hyperstruck import mail
from hyperstruck.audit import record_of_account
from hyperstruck.errors import Refusal
from hyperstruck.models import User


class InvitedOnly(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """The page that follows already shows who is signed in."""

    def is_safe_url(self, url: str) -> bool:
        """Only this host and port. allauth's own check also fails on a malformed address."""
        return url_has_allowed_host_and_scheme(url, current.request.get_host())

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> Any:
        is_single = "sociallogin" in (options["signal_kwargs"] or {})
        record_of_account(user, "signed_in", detail="single sign-on" if is_single else "a password")
        return super().post_login(request, user, **options)

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        if user := User.objects.filter(email=credentials.get("email", "").lower()).first():
            record_of_account(user, "sign_in_failed", detail="password", is_own_act=False)

    @transaction.atomic
    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        record_of_account(user, "password_reset")

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        # A password would let someone stay in after the provider has shut them out.
        if user.has_usable_password():
            mail.send(user.email, "Choose a new Hyperstruck password", "account/password_reset.txt", context)


@receiver(authentication_step_completed)
def _note_fresh_sign_in(user: User, method: str, reauthenticated: bool = False, **_: Any) -> None:
    if reauthenticated:
        record_of_account(user, "signed_in_again", detail="a code" if method == "mfa" else "a password")


def checked_email(email: str) -> str:
    try:
        validate_email(email)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from None
    return email.lower()


def create_account(email: str, password: str | None, *, name: str = "", is_email_proven: bool = True) -> User:
    """With no password, it opens only by single sign-on."""
    user = User(email=checked_email(email), name=_checked_name(name), is_email_proven=is_email_proven)
    _set_password(user, password)
    user.save()
    return user


def proven_account(email: str, password: str | None, *, name: str = "") -> User:
    """For whoever is known to have the address: by the operator's word, or the sign-on provider's.

    An account made from a copied link may be someone else's doing, so nothing that opened it still does.
    """
    user = User.objects.select_for_update().filter(email=email.lower()).first()
    if not user:
        return create_account(email, password, name=name)
    if not user.is_email_proven:
        user.is_email_proven = True
        _set_password(user, password)  # which also ends its sessions
        user.save()
        Authenticator.objects.filter(user=user).delete()
        record_of_account(user, "account_reclaimed", is_own_act=False)
    return user


def sign_in_new_account(request: HttpRequest, user: User) -> None:
    """Choosing the password counts as giving it, so a required second factor can be set up at once."""
    InvitedOnly().login(request, user)
    record_authentication(request, user, "password")
    record_of_account(user, "signed_in", detail="an invitation")


@transaction.atomic
def rename_account(user: User, name: str) -> None:
    if User.objects.filter(id=user.id).exclude(name=_checked_name(name)).update(name=name):
        record_of_account(user, "name_changed")


@transaction.atomic
def change_password(request: HttpRequest, user: User, password: str) -> None:
    """Every session but this one ends."""
    _set_password(user, password)
    user.save(update_fields=["password"])
    record_of_account(user, "password_changed")
    update_session_auth_hash(request, user)


def _checked_name(name: str) -> str:
    if len(name) > 200 or not name.isprintable():
        raise Refusal("A name must be at most 200 printable characters.")
    return name


def _set_password(user: User, password: str | None) -> None:
    try:
        if password is not None:
            validate_password(password, user)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from None
    user.set_password(password)
