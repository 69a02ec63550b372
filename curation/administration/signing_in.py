"""allauth's pages, each shown only to whom it can serve."""

from collections.abc import Callable
from typing import Any

from allauth.account import views as account
from allauth.account.utils import get_next_redirect_url
from allauth.mfa.base import views as mfa
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from curation.administration.kit import open_page
from curation.pages import see_other, takes_forms
from hyperstruck import single_sign_on
from hyperstruck.errors import BadRequest, NotFound
from hyperstruck.models import User
from hyperstruck.second_factor import has_second_factor

View = Callable[..., HttpResponse]


@login_required
def reauthenticate(request: HttpRequest) -> Any:
    assert isinstance(request.user, User)
    if request.user.has_usable_password():
        return account.reauthenticate(request)
    return render(request, "account/reauthenticate.html")


@login_required
def reauthenticate_by_code(request: HttpRequest) -> Any:
    assert isinstance(request.user, User)
    if has_second_factor(request.user):
        return mfa.reauthenticate(request)
    return see_other(reverse("account_reauthenticate", query=request.GET))


@takes_forms
@open_page
def give_code(request: HttpRequest) -> Any:
    # allauth takes a form without the field for a security key's, which is not on offer.
    if request.method == "POST" and "code" not in request.POST:
        raise BadRequest("The form has no code.")
    return mfa.authenticate(request)


def by_mail(view: View) -> View:
    @open_page
    def if_mail_is_sent(request: HttpRequest, **ids: Any) -> HttpResponse:
        if not settings.SENDS_MAIL:
            raise NotFound("This server sends no mail. Whoever runs it can give you a new password.")
        return view(request, **ids)

    return if_mail_is_sent


@require_safe
@open_page
def leave_for_provider(request: HttpRequest) -> HttpResponse:
    """Reached by a link, since `form-action 'self'` stops a form whose answer redirects elsewhere."""
    return single_sign_on.begin(request, get_next_redirect_url(request))


@require_safe
@open_page
def back_from_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    return single_sign_on.finish(request)
