"""A person's own account. These pages also open for someone whom no organization lets in."""

from collections.abc import Callable
from contextlib import suppress

from allauth.account.forms import ReauthenticateForm
from allauth.account.utils import get_next_redirect_url
from allauth.mfa.adapter import get_adapter
from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from qrcode import QRCode

from curation.administration.kit import ask, done, password_field, way_back
from curation.forms import Form
from curation.notices.digest import digest_panel
from curation.pages import Context, page, see_other, show, show_form, takes_forms
from hyperstruck import accounts, second_factor
from hyperstruck.access import Person, has_given_second_factor, signed_in_person
from hyperstruck.errors import Forbidden
from hyperstruck.models import Membership, User

_CODE = {"autocomplete": "one-time-code", "inputmode": "numeric"}


class NameForm(Form):
    name = forms.CharField(
        max_length=200,
        required=False,
        help_text="Shown beside your decisions.",
        widget=forms.TextInput({"autocomplete": "name"}),
    )


class PasswordForm(Form, ReauthenticateForm):  # type: ignore[misc]
    password = forms.CharField(
        label="Current password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )
    new_password = password_field("New password")


class CodeForm(Form):
    code = forms.CharField(label="The app’s code", max_length=20, widget=forms.TextInput(_CODE))


def own_page(view: Callable[[HttpRequest, Person | None, User], HttpResponse]) -> Callable[..., HttpResponse]:
    def with_user(request: HttpRequest, person: Person | None) -> HttpResponse:
        assert isinstance(request.user, User)
        return view(request, person, request.user)

    return takes_forms(page(with_user, _person_if_let_in))


def _person_if_let_in(request: HttpRequest) -> Person | None:
    with suppress(Forbidden):
        return signed_in_person(request)
    return None


@own_page
def account_page(request: HttpRequest, person: Person | None, user: User) -> HttpResponse:
    def act(values: Context) -> str:
        accounts.rename_account(user, values["name"])
        return done(request, "Your name is saved.", "account")

    context = {
        "memberships": Membership.objects.filter(user=user).select_related("organization").order_by("pk"),
        "digest": person and digest_panel(person),
        "codes_left": second_factor.recovery_codes_left(user),
    }
    form = NameForm.of(request, initial={"name": user.name})
    return show_form(request, person, "account/account.html", form, act, context)


@own_page
def change_password(request: HttpRequest, person: Person | None, user: User) -> HttpResponse:
    if not user.has_usable_password():
        raise Forbidden("You sign in through your organization’s provider, and have no password here.")

    def act(values: Context) -> str:
        accounts.change_password(request, user, values["new_password"])
        return done(request, "Your password is changed, and your other sessions are signed out.", "account")

    words = {"title": "Change your password", "button": "Change the password", "back": _back()}
    return ask(request, person, PasswordForm.of(request, user=user), act, **words)


@own_page
def set_up_second_factor(request: HttpRequest, person: Person | None, user: User) -> HttpResponse:
    """Where a missing second factor leads: to setting one up, or to giving a code."""
    next_url = get_next_redirect_url(request) or reverse("account")
    if second_factor.has_second_factor(user):
        has_given = has_given_second_factor(request)
        return see_other(next_url if has_given else reverse("mfa_reauthenticate", query={"next": next_url}))

    def act(values: Context) -> HttpResponse:
        codes = second_factor.turn_on(request, user, values["code"])
        return show(request, _person_if_let_in(request), "mfa/codes.html", {"codes": codes, "next": next_url})

    secret = second_factor.pending_secret(request)
    context = {
        "secret": " ".join(secret[at : at + 4] for at in range(0, len(secret), 4)),
        "required_by": second_factor.required_by(user),
        **_drawn(get_adapter().build_totp_url(user, secret)),
    }
    return show_form(request, person, "mfa/set_up.html", CodeForm.of(request), act, context)


@own_page
def renew_recovery_codes(request: HttpRequest, person: Person | None, user: User) -> HttpResponse:
    second_factor.require_may_change(request)

    def act(values: Context) -> HttpResponse:
        codes = second_factor.renew_recovery_codes(request, user)
        return show(request, person, "mfa/codes.html", {"codes": codes, "next": reverse("account")})

    words = {"title": "Make new recovery codes?", "button": "Make new codes", "back": _back()}
    return ask(request, person, Form.of(request), act, notes=["The ones that you have stop working."], **words)


@own_page
def turn_off_second_factor(request: HttpRequest, person: Person | None, user: User) -> HttpResponse:
    second_factor.require_may_change(request)
    requiring = second_factor.required_by(user)

    def act(values: Context) -> str:
        second_factor.turn_off(request, user)
        return done(request, "Your second factor is removed.", "second_factor" if requiring else "account")

    notes = ["The app’s codes and your recovery codes stop working. To change phones, remove it and set up another."]
    notes += [f"{name} requires one, so you will set up another next." for name in requiring[:1]]
    words = {"title": "Remove your second factor?", "button": "Remove it", "back": _back(), "is_final": True}
    return ask(request, person, Form.of(request), act, notes=notes, **words)


def _back() -> Context:
    return way_back("Your account", "account")


def _drawn(text: str) -> Context:
    """As a path for an inline SVG, since the CSP allows no data: image."""
    code = QRCode(mask_pattern=2)  # any mask reads; trying all eight takes five times as long
    code.add_data(text)
    rows = code.get_matrix()
    squares = (f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, is_dark in enumerate(row) if is_dark)
    return {"side": len(rows), "squares": "".join(squares)}
