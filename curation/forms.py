from typing import Any

from django import forms
from django.http import QueryDict

from claims.models import Decision
from hyperstruck.errors import Refusal


class Form(forms.Form):
    @classmethod
    def read(cls, data: QueryDict) -> dict[str, Any]:
        form = cls(data)
        if not form.is_valid():
            raise Refusal(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
        return form.cleaned_data


class QueueFilters(Form):
    agent = forms.UUIDField(required=False)
    quiet = forms.BooleanField(required=False)


class DecisionForm(Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in (Decision.Kind.RELEASE, Decision.Kind.REJECT)])
    request_id = forms.UUIDField()
    revision = forms.IntegerField()
    note = forms.CharField(required=False, max_length=2000)


class Listing(Form):
    agent = forms.UUIDField(required=False)
    q = forms.CharField(required=False, max_length=200)
    page = forms.IntegerField(required=False)
