"""Signing in through the operator's OpenID Connect provider, whose word on a verified address is taken each time."""

import logging
from typing import Any, NoReturn

from allauth.account.signals import user_logged_in
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from hyperstruck import invitations
from hyperstruck.access import PROVIDER_SIGN_IN, is_recent
from hyperstruck.accounts import proven_account
from hyperstruck.audit import record_of_account
from hyperstruck.errors import Forbidden, NotFound, Refusal
from hyperstruck.models import Membership, User

logger = logging.getLogger(__name__)


class ProviderFailed(Refusal):
    status = 502


def provider_name() -> str:
    """Empty without single sign-on."""
    providers = settings.SOCIALACCOUNT_PROVIDERS
    return str(providers["openid_connect"]["APPS"][0]["name"]) if providers else ""


def begin(request: HttpRequest, next_url: str | None) -> HttpResponse:
    """Someone who is signed in is asked to prove it anew."""
    if not provider_name():
        raise NotFound("Single sign-on is not set up here.")
    provider = MembersOnly().get_provider(request, "sso")
    demand = {"prompt": "login", "max_age": "0"} if request.user.is_authenticated else {}
    try:
        response: HttpResponse = provider.redirect(request, "login", next_url, auth_params=demand)
    except (OSError, KeyError) as error:
        _provider_failed(error)
    return response


def finish(request: HttpRequest) -> HttpResponse:
    if not provider_name():
        raise NotFound("Single sign-on is not set up here.")
    try:
        response: HttpResponse = views.callback(request, "sso")
    except (OSError, KeyError) as error:
        _provider_failed(error)
    return response


class MembersOnly(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        email = _verified_email(sociallogin)
        if isinstance(request.user, User):
            _sign_in_again(request, request.user, email, sociallogin)
            raise ImmediateHttpResponse(HttpResponseRedirect(sociallogin.get_redirect_url(request) or "/"))
        sociallogin.user = _member_or_invited(email, str(sociallogin.account.extra_data["userinfo"].get("name") or ""))

    def on_authentication_error(self, request: HttpRequest, provider: Any, **facts: Any) -> None:
        if error := facts["exception"]:
            _provider_failed(error)
        raise Forbidden("The sign-in was cancelled or refused, or it took too long. Try again.")


@receiver(user_logged_in)
def _note_sign_in(request: HttpRequest, sociallogin: SocialLogin | None = None, **_: Any) -> None:
    if sociallogin:
        request.session[PROVIDER_SIGN_IN] = _signed_in_at(sociallogin)


def _verified_email(login: SocialLogin) -> str:
    claims = login.account.extra_data
    if "id_token" not in claims or claims["id_token"].get("sub") != claims["userinfo"].get("sub"):
        raise Forbidden("The provider’s ID token is missing, or is about someone else.")
    # In ASCII alone, since lowering the Kelvin sign would turn one person's address into another's.
    verified = [each.email for each in login.email_addresses if each.verified]
    if not verified or not str(claims["userinfo"].get("email")).isascii():
        raise Forbidden("The provider has not verified your email address, so it cannot sign you in here.")
    return str(verified[0]).lower()


@transaction.atomic
def _member_or_invited(email: str, name: str) -> User:
    """A member accepts another organization's invitation by its link. For anyone else, signing in accepts."""
    is_member = Membership.objects.filter(user__email=email).exists()
    waiting = [] if is_member else list(invitations.waiting_for(email))
    if not is_member and not waiting:
        raise Forbidden(f"{email} is neither a member nor invited. Ask an admin for an invitation.")
    user = proven_account(email, None, name="".join(filter(str.isprintable, name))[:200])
    for invitation in waiting if user.is_active else ():
        invitations.accept(invitations.Link(invitation, is_mailed=False), user)
    return user


def _sign_in_again(request: HttpRequest, user: User, email: str, login: SocialLogin) -> None:
    if email != user.email:
        raise Forbidden(f"The provider signed in {email}, but you are here as {user.email}.")
    if not is_recent(signed_in_at := _signed_in_at(login)):
        raise Forbidden("The provider did not ask you to sign in again. Sign out there first, then try again.")
    # This browser holds both the account and the address.
    User.objects.filter(id=user.id).update(is_email_proven=True)
    request.session[PROVIDER_SIGN_IN] = signed_in_at
    record_of_account(user, "signed_in_again", detail="single sign-on")


def _signed_in_at(login: SocialLogin) -> float:
    """When the person last proved themselves to the provider. A redirect through it proves nothing new."""
    moment = login.account.extra_data["id_token"].get("auth_time")
    return moment if isinstance(moment, int | float) else 0


def _provider_failed(error: Exception) -> NoReturn:
    logger.error("The sign-on provider failed.", exc_info=error)
    raise ProviderFailed("The sign-on provider could not be reached, or its answer could not be used.") from None
