"""What the administration pages share."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any
from uuid import UUID, uuid4

from django import forms
from django.contrib import messages
from django.contrib.auth.password_validation import validate_password
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from curation.errors import error_page
from curation.forms import Form
from curation.pages import Act, Context, show_form
from hyperstruck.access import Person, Right
from hyperstruck.errors import Forbidden, Refusal


class Once(Form):
    """For a form whose answer is shown once, so that a reload is known for one."""

    request_id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4)


class IdChoice(forms.TypedChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(coerce=UUID, empty_value=None, **options)


def name_field(label: str = "Name", **options: Any) -> forms.CharField:
    return forms.CharField(label=label, max_length=200, widget=forms.TextInput({"autocomplete": "off"}), **options)


def password_field(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        strip=False,
        max_length=1000,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="At least 8 characters, and not a common one.",
    )


def explained(choices: Iterable[tuple[str, str, str]]) -> list[tuple[str, str]]:
    """Choices that each have a value, a name and a sentence about it."""
    label = '<span>{} <span class="meta about">{}</span></span>'
    return [(value, format_html(label, name, about)) for value, name, about in choices]


def require_some_agent(person: Person) -> None:
    if not person.is_admin and not person.agents_with(Right.CHANGE):
        raise Forbidden("You may not change any agent. Ask an admin for that right.")


def ask(request: HttpRequest, person: Person | None, form: BaseForm, act: Act, **page: Any) -> HttpResponse:
    """A page that is one form. It takes a `title`, a `button`, the way `back`, and perhaps `notes` and `is_final`."""
    return show_form(request, person, "admin/form.html", form, act, page)


def done(request: HttpRequest, message: str, url_name: str, *ids: UUID) -> str:
    messages.success(request, message)
    return reverse(url_name, args=ids)


def open_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a page that needs no sign-in. It shows a refusal as a page."""

    @wraps(view)
    def anyone(request: HttpRequest, **ids: Any) -> HttpResponse:
        try:
            return view(request, **ids)
        except Refusal as refusal:
            return error_page(request, refusal.status, str(refusal))

    return anyone


def way_back(words: object, url_name: str, *ids: UUID) -> Context:
    return {"words": str(words), "url": reverse(url_name, args=ids)}
