"""An agent's attributes: how each is guarded, how it ages, and which are synonyms."""

from typing import Any
from uuid import UUID

from django import forms
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from claims.actions.attributes import fold, outline_of, set_nature
from claims.actions.desk import Ask
from claims.models import Attribute, Decision, Line
from claims.recall import lists
from claims.rules.states import Guard
from curation.decisions.asking import announce, ask_of, note_field
from curation.decisions.history import in_words, newest_first
from curation.forms import Form, Listing
from curation.pages import Context, choose_agent, page, show, show_form, takes_forms
from curation.paging import page_of
from documents.wording import phrase_of
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.scope import scoped

_MOST_SUGGESTED = 200


class NatureForm(Form):
    guard = forms.ChoiceField(
        label="Who can change its value?",
        widget=forms.RadioSelect,
        choices=[
            (Guard.NONE, "No guard: any ordinary source"),
            (Guard.CONSEQUENTIAL, "Consequential: two sources that agree, or a curator"),
            (Guard.PROTECTED, "Protected: only a steward or an admin"),
        ],
    )
    holds = forms.ChoiceField(
        label="What does it hold?",
        widget=forms.RadioSelect,
        choices=[
            ("one", "One value at a time, as an address does"),
            ("many", "Several values at once, as a list of depots does"),
            ("reading", "A reading that keeps moving, as a balance does"),
        ],
    )
    ages_after_days = forms.IntegerField(
        label="Days until it ages",
        help_text="After this long without being seen or used, a value reads “verify before relying”.",
        min_value=1,
        max_value=36_500,
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)
    note = note_field()

    def wanted(self) -> dict[str, Any]:
        """Only what was changed, so that a reading takes its own usual age."""
        sent = self.cleaned_data
        parts: dict[str, dict[str, Any]] = {
            "guard": {
                "protected": sent["guard"] == Guard.PROTECTED,
                "consequential": sent["guard"] == Guard.CONSEQUENTIAL,
            },
            "holds": {"is_many_valued": sent["holds"] == "many", "is_reading": sent["holds"] == "reading"},
            "ages_after_days": {"ages_after_days": sent["ages_after_days"]},
        }
        return {name: value for field in self.changed_data for name, value in parts.get(field, {}).items()}


class FoldForm(Form):
    into = forms.CharField(
        label="The attribute that it means",
        max_length=200,
        widget=forms.TextInput({"list": "attributes", "autocomplete": "off"}),
    )


@require_safe
@page
def attribute_list(request: HttpRequest, person: Person) -> HttpResponse:
    context, words = choose_agent(request, person), Listing.read(request.GET)["q"]
    if agent := context["agent"]:
        with scoped(person.viewing(agent.id)) as scope:
            home = Subquery(Attribute.objects.filter(id=OuterRef("folded_into")).values("name"))
            rows = lists.attributes_of(scope).annotate(home=home).order_by("name")
            context["page"] = page_of(request, rows.filter(name__contains=phrase_of(words)) if words else rows)
        context |= {"q": words, "is_curating": person.may(Right.CURATE, agent.id)}
    return show(request, person, "attributes/list.html", context)


@takes_forms
@page
def attribute(request: HttpRequest, person: Person, agent_id: UUID, attribute_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    with scoped(person.viewing(agent_id)):
        context = _about(person, agent_id, attribute_id)
    own: Attribute = context["attribute"]
    now_is = {
        "guard": own.guard,
        "holds": "reading" if own.is_reading else "many" if own.is_many_valued else "one",
        "ages_after_days": own.nature.ages_after.days,
    }
    initial, is_folding = now_is | {"seen": outline_of(own)}, "into" in request.POST
    form = FoldForm.of(request) if is_folding else NatureForm.of(request, initial=initial)

    def act(sent: Context) -> str:
        ask = ask_of(request, person, agent_id)
        if isinstance(form, FoldForm):
            with scoped(ask.actor.viewing()):
                if not (home := Attribute.objects.filter(agent_id=agent_id, name=phrase_of(sent["into"])).first()):
                    raise Refusal(f"This agent has no attribute named “{sent['into']}”.")
                if home.folded_into:
                    raise Refusal(f"“{home.name}” is itself folded into another attribute. Name that one.")
            made, done = fold(ask=ask, attribute_id=own.id, into=home.id), f"Folded “{own.name}” into “{home.name}”."
        else:
            made, done = _save(ask, form, own), f"Saved “{own.name}”."
        announce(request, ask, made, done, back=request.path)
        return request.path

    context |= {
        "nature": NatureForm(initial=initial) if is_folding else form,
        "folding": form if is_folding else FoldForm(),
    }
    return show_form(request, person, "attributes/attribute.html", form, act, context)


def _save(ask: Ask, form: NatureForm, own: Attribute) -> list[Decision]:
    seen, wanted = form.cleaned_data["seen"], form.wanted()
    if not wanted and seen == outline_of(own):
        raise Refusal("Nothing was changed.")
    try:
        return set_nature(ask=ask, attribute_id=own.id, wanted=wanted, seen=seen)
    except Conflict:
        form.data = {**form.initial, "note": form.cleaned_data["note"]}
        raise


def _about(person: Person, agent_id: UUID, attribute_id: UUID) -> Context:
    attributes = Attribute.objects.defer("embedding")
    if not (own := attributes.filter(id=attribute_id).first()):
        raise NotFound("There is no such attribute.")
    others = attributes.filter(agent_id=agent_id, folded_into=None).exclude(id=own.id).order_by("name")
    lines = Line.objects.filter(attribute_id=own.id, entity__isnull=False)
    return {
        "agent": person.agents[agent_id],
        "attribute": own,
        "home": own.folded_into and attributes.get(id=own.folded_into),
        "is_fixed": own.guard == Guard.ROUTE
        or (own.guard == Guard.PROTECTED and not person.may(Right.CHANGE, agent_id)),
        "suggested": list(others.values_list("name", flat=True)[:_MOST_SUGGESTED]),
        "examples": list(lines.values_list("entity_id", "entity__name")[:5]),
        "decisions": in_words(newest_first(claim=None, subject_id=own.id)[:10]),
    }
