"""An agent's tools, and the profile that says how each one's results are read."""

import re
from dataclasses import asdict, replace
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from claims.actions.profiles import save_profile
from claims.episodes import Step
from claims.reading.profiles import NO_PROFILE, Profile
from claims.tools.catalogue import profiles_of, stored_profile, tools_with_results
from claims.tools.preview import compare, stored_calls
from curation.decisions.asking import ask_of
from curation.forms import Form, Listing
from curation.pages import Context, choose_agent, page, show, show_form, takes_forms
from documents.wording import Words, phrase_of
from hyperstruck import jsontext
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, Forbidden, Refusal
from hyperstruck.scope import scoped

_LONGEST_SAMPLE = 100_000
_LISTS = ("qualifiers", "ignored", "readings", "trusted")


class Names(forms.CharField):
    def __init__(self, label: str, help_text: str) -> None:
        super().__init__(label=label, help_text=help_text, required=False, max_length=2000)

    def clean(self, value: Any) -> Words:
        return tuple(dict.fromkeys(filter(None, map(phrase_of, re.split(r"[,;\n]", super().clean(value))))))


class Sample(forms.CharField):
    def __init__(self, label: str, rows: int) -> None:
        widget = forms.Textarea({"rows": rows, "spellcheck": "false"})
        super().__init__(label=label, required=False, max_length=_LONGEST_SAMPLE, widget=widget)

    def clean(self, value: Any) -> Any:
        try:
            return jsontext.from_bytes(text.encode()) if (text := super().clean(value)) else None
        except (Refusal, ValueError) as error:
            raise forms.ValidationError(f"It must be JSON. {error}") from None


class ToolName(Form):
    tool = forms.CharField(max_length=200)


class ProfileForm(Form):
    is_ignored = forms.BooleanField(label="Ignore this tool", required=False)
    is_reachable = forms.BooleanField(label="Anyone could write what it returns", required=False)
    source = forms.CharField(
        help_text="The system behind it. Tools with the same source never corroborate each other.",
        required=False,
        max_length=200,
    )
    subject = forms.CharField(
        help_text="The argument or field that names what a result is about.", required=False, max_length=200
    )
    qualifiers = Names("Qualifiers", "The arguments or fields that a value is only true for, such as date, region.")
    ignored = Names("Fields to ignore", "Such as internal_flags, address.geo. All that is under one goes with it.")
    readings = Names("Readings", "Fields that keep moving, as a balance does. Their attributes become readings.")
    trusted = Names("Free text to trust", "For stewards: the whole path of each field that only your own people write.")
    args = Sample("Arguments", 2)
    result = Sample("Result", 5)

    def clean_args(self) -> Any:
        if not isinstance(args := self.cleaned_data["args"], dict | None):
            raise forms.ValidationError('It must be a JSON object, such as {"carrier": "Norwell Cartage"}.')
        return args

    def profile(self) -> Profile:
        sent = {name: value for name, value in self.cleaned_data.items() if name not in ("args", "result")}
        return replace(Profile(**sent), subject=phrase_of(sent["subject"]))


@require_safe
@page
def tool_list(request: HttpRequest, person: Person) -> HttpResponse:
    context, words = choose_agent(request, person, Right.CURATE), Listing.read(request.GET)["q"]
    if agent := context["agent"]:
        with scoped(person.viewing(agent.id)):
            called, profiles = tools_with_results(agent.id), profiles_of(agent.id)
        names = sorted(name for name in called | profiles if words.casefold() in name.casefold())
        context["tools"] = [(name, called.get(name), _in_words(profiles.get(name, NO_PROFILE))) for name in names]
    return show(request, person, "tools/list.html", context | {"q": words})


@takes_forms
@page
def tool(request: HttpRequest, person: Person, agent_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    name = ToolName.read(request.GET)["tool"]
    with scoped(person.viewing(agent_id)):
        saved, revision = stored_profile(agent_id, name)
    form = ProfileForm.of(request, initial=asdict(saved) | {each: ", ".join(getattr(saved, each)) for each in _LISTS})
    # A preview keeps the revision that its form began with.
    frame = {"agent": person.agents[agent_id], "tool": name, "revision": request.POST.get("revision", revision)}

    def context() -> Context:
        is_whole = form.is_bound and form.cleaned_data.keys() == form.fields.keys()
        proposed, sent = (form.profile(), form.cleaned_data) if is_whole else (saved, {})
        pasted = sent.get("result") is not None and [Step(id="1", name=name, args=sent["args"], result=sent["result"])]
        with scoped(person.viewing(agent_id)) as scope:
            steps = pasted or stored_calls(scope, name)
            compared = [
                compare(scope, each, saved=saved, proposed=proposed, now=timezone.now(), is_pasted=bool(pasted))
                for each in steps
            ]
        is_changed = proposed != replace(saved, former_sources=())
        return frame | {"compared": compared, "is_pasted": bool(pasted), "is_changed": is_changed and is_whole}

    def act(sent: Context) -> str | HttpResponse:
        if "save" not in request.POST:
            return show(request, person, "tools/tool.html", context() | {"form": form})
        try:
            save_profile(ask=ask_of(request, person, agent_id), tool=name, profile=form.profile())
        except Conflict:
            frame["revision"] = revision  # the preview now compares with the other person's
            raise
        except Forbidden as refusal:  # shown on the form, so that what was typed is not lost
            raise Refusal(str(refusal)) from None
        messages.success(request, f"Saved the profile of {name}. It applies to results that are read from now on.")
        return request.get_full_path()

    return show_form(request, person, "tools/tool.html", form, act, context)


def _in_words(profile: Profile) -> str:
    said = {
        "ignored": profile.is_ignored,
        "anyone could write it": profile.is_reachable,
        f"from {profile.source}": profile.source,
        f"about its {profile.subject}": profile.subject,
        **{
            f"{verb} {', '.join(names)}": names
            for verb, names in zip(
                ("qualified by", "ignores", "has readings in", "trusts"),
                (getattr(profile, each) for each in _LISTS),
                strict=True,
            )
        },
    }
    return "; ".join(words for words, is_so in said.items() if is_so)
