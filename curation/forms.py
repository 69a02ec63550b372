"""What all forms share. `{{ form }}` draws the fields, under a summary of their errors."""

from collections.abc import Iterable
from typing import Any, Self

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from hyperstruck.errors import Refusal


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


class Form(forms.Form):
    @classmethod
    def of(cls, request: HttpRequest, **options: Any) -> Self:
        return cls(request.POST if request.method == "POST" else None, **options)

    @classmethod
    def read(cls, data: QueryDict) -> dict[str, Any]:
        """For filters and hidden fields, whose errors have no place beside them."""
        form = cls(data)
        if not form.is_valid():
            raise Refusal(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
        return form.cleaned_data


def offer(form: forms.BaseForm, name: str, choices: Iterable[tuple[object, str]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = list(choices)


class DayInput(forms.DateInput):
    input_type = "date"


class Listing(Form):
    agent = forms.UUIDField(required=False)
    q = forms.CharField(required=False, max_length=200)
    page = forms.IntegerField(required=False, min_value=1, max_value=100_000)
