"""The one page before any erasure: its dry run, and a name to type."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from claims.erasure.actions import Request
from claims.erasure.receipts import Receipt, left_standing
from claims.rules.names import key_of
from curation.erasure.wording import account_of
from curation.forms import Form
from curation.pages import Context, see_other, show
from hyperstruck.access import Person
from hyperstruck.errors import Conflict

_LONGEST_TYPED = 60


class Confirmation(Form):
    name = forms.CharField(max_length=1000, widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}))

    def __init__(self, *args: Any, name: str) -> None:
        super().__init__(*args)
        shown = "".join(filter(str.isprintable, " ".join(name.split())))[:_LONGEST_TYPED].strip()
        self._wanted = shown if key_of(shown) else "erase"
        self.fields["name"].label = f"Type “{self._wanted}” to go on"

    def clean_name(self) -> str:
        if key_of(self.cleaned_data["name"]) != key_of(self._wanted):
            raise forms.ValidationError("That is not the name. Nothing was erased.")
        return self._wanted


def confirm(
    request: HttpRequest,
    person: Person,
    asked: Request,
    context: Context,
    *,
    name: str,
    act: Callable[[str], str] | None = None,
) -> HttpResponse:
    """`act` takes the fingerprint that was previewed, and returns where to go next. By default it erases.

    `context` has a `title`, a `button`, the way `back`, and perhaps the values `carried` from a form before this one.
    """
    is_sent = request.method == "POST" and ("carried" not in context or "previewed" in request.POST)
    form, status = Confirmation(request.POST if is_sent else None, name=name), 422 if is_sent else 200
    if form.is_valid():
        previewed = request.POST.get("previewed", "")
        try:
            return see_other(act(previewed) if act else receipt_url(asked.carry_out(previewed=previewed).id))
        except Conflict as conflict:
            form, status, context = Confirmation(None, name=name), 409, context | {"changed": str(conflict)}
    dry = asked.preview()
    receipt = Receipt.of(dry)
    shown = account_of(receipt) | left_standing(asked.eraser, receipt) | {"form": form, "previewed": dry.fingerprint}
    return show(request, person, "erasure/confirm.html", context | shown, status)


def receipt_url(receipt_id: object) -> str:
    return reverse("receipt", args=[receipt_id])
