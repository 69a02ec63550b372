"""For the sign-in pages, whose views are allauth's."""

from typing import Any

from django import template
from django.conf import settings
from django.forms import BaseForm

from hyperstruck.second_factor import has_second_factor
from hyperstruck.single_sign_on import provider_name

register = template.Library()
register.filter(has_second_factor)

_LABELS = {"password1": "New password", "password2": "The same again"}


@register.simple_tag
def ways_in() -> dict[str, Any]:
    return {"provider": provider_name(), "sends_mail": settings.SENDS_MAIL}


@register.filter
def plain(form: BaseForm) -> BaseForm:
    """Without allauth's placeholders, which repeat the labels, and its help, which is not a line of text."""
    for name, field in form.fields.items():
        field.widget.attrs.pop("placeholder", None)
        form[name].label, form[name].help_text = _LABELS.get(name, form[name].label), ""
    return form
