"""One claim: its evidence, correcting it, and revealing it."""

from dataclasses import replace
from datetime import UTC, date, datetime, time
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from claims.actions.corrections import Correction, correct
from claims.models import Claim, Support
from claims.queues import access_claim_by_id, subject_name
from claims.recall import lists
from claims.recall.reveal import reveal_claim
from claims.rules.evidence import last_sighting
from claims.rules.names import name_key
from claims.rules.states import LET_IN, Mode, Standing
from claims.rules.values import LONGEST_VALUE, Value, absent, as_text, typed, written
from curation.decisions.asking import announce, ask_of, note_field, revision_of
from curation.decisions.history import in_words, newest_first
from curation.evidence import evidence_for
from curation.forms import DayInput, Form
from curation.pages import Context, page, show, show_form, takes_forms
from hyperstruck.access import Person, Right
from hyperstruck.errors import NotFound
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped

_MOST_LISTED = 20


class ValueCorrection(Form):
    reason = forms.ChoiceField(
        label="What happened?",
        choices=[("wrong", "It was wrong"), ("changed", "It was right, and has since changed")],
        widget=forms.RadioSelect,
    )
    value = forms.CharField(
        label="The right value",
        help_text="Leave it empty only if nothing takes its place.",
        required=False,
        max_length=LONGEST_VALUE,
    )
    ends = forms.BooleanField(label="Nothing takes its place", required=False)
    since = forms.DateField(label="Since when", required=False, widget=DayInput)
    note = note_field()

    def clean(self) -> None:
        if "value" in self.cleaned_data and bool(self.cleaned_data["value"]) == self.cleaned_data["ends"]:
            self.add_error("value", "Give the right value, or else say that nothing takes its place.")

    def correction(self, claim: Claim) -> Correction:
        sent = self.cleaned_data
        value = absent("none") if sent["ends"] else _as_read(sent["value"], claim)
        return Correction(
            claim.id, value=value, effective_at=_start_of(sent["since"]), was_wrong=sent["reason"] == "wrong"
        )


class ObligationCorrection(Form):
    mode = forms.ChoiceField(
        label="Where does it stand?",
        choices=[(Mode.DONE, "It was met"), (Mode.DROPPED, "It was dropped"), (Mode.OWED, "It is still owed")],
        widget=forms.RadioSelect,
    )
    due = forms.DateField(label="A new due date", required=False, widget=DayInput)
    note = note_field()

    def correction(self, claim: Claim) -> Correction:
        sent = self.cleaned_data
        return Correction(claim.id, mode=Mode(sent["mode"]), due_at=_start_of(sent["due"]), was_wrong=False)


@require_safe
@page
def evidence(request: HttpRequest, person: Person, agent_id: UUID, claim_id: UUID) -> HttpResponse:
    with scoped(person.viewing(agent_id)) as scope:
        claim, is_curating = access_claim_by_id(claim_id), scope.purpose == Purpose.CURATE
        if claim.is_personal and not is_curating:
            raise NotFound("There is no such claim.")
        supports = Support.objects.filter(claim=claim, is_void=False).select_related("run")
        latest = list(supports.order_by("-said_at")[: _MOST_LISTED + 1])
        context = _about(scope, claim) | {
            "supports": latest[:_MOST_LISTED],
            "has_more": len(latest) > _MOST_LISTED,
            "decisions": in_words(newest_first(claim=claim)[:_MOST_LISTED]) if is_curating else [],
            "may_correct": is_curating and claim.standing in LET_IN and not (claim.ended_at or claim.route),
            "may_reveal": is_curating and person.may(Right.CHANGE, agent_id) and _is_masked(claim),
            "may_check": bool(claim.route) and person.may(Right.STEWARD, agent_id) and not claim.ended_at,
            "is_held": claim.standing == Standing.HELD and not claim.ended_at,
            "is_curating": is_curating,
            "may_open": is_curating or not last_sighting(claim.backings).moment.step,
        }
    return show(request, person, "entities/evidence.html", context)


@takes_forms
@page
def correct_claim(request: HttpRequest, person: Person, agent_id: UUID, claim_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    with scoped(person.viewing(agent_id)):
        claim = access_claim_by_id(claim_id)
    is_owed = bool(last_sighting(claim.backings).mode)
    form = ObligationCorrection.of(request) if is_owed else ValueCorrection.of(request)

    def act(_: Context) -> str:
        ask = ask_of(request, person, agent_id)
        with scoped(ask.actor.viewing(claim.end_user)) as scope:
            wanted = _linked(scope, form.correction(claim), claim)
        made = correct(ask=ask, correction=wanted)
        back, own = reverse("dossier", args=[agent_id, claim.entity_id]), made[0].claim
        done = f"Corrected “{claim.attribute}” for {subject_name(claim)}."
        if own and own.standing == Standing.WAITING:
            done = f"“{claim.attribute.capitalize()}” is protected, so your correction waits for a steward or an admin."
        elif own and own.standing == Standing.REJECTED:
            done = "Only an outsider had said that it was owed, so it is no longer shown to the agent."
        elif own and own.is_reachable:
            done = "An outsider gave that same value, so it was only released, as reference material."
        announce(request, ask, made, done, back=back)
        return back

    def context() -> Context:
        with scoped(person.viewing(agent_id)) as scope:
            return _about(scope, access_claim_by_id(claim_id)) | {
                "revision": revision_of(claim.line),
                "is_owed": is_owed,
            }

    return show_form(request, person, "entities/correct.html", form, act, context)


@takes_forms
@page
def reveal(request: HttpRequest, person: Person, agent_id: UUID, claim_id: UUID) -> HttpResponse:
    """The value is in the reply to the POST, since a redirect would have to keep it somewhere."""
    for right in (Right.CURATE, Right.CHANGE):
        person.require(right, agent_id)
    with scoped(person.viewing(agent_id)) as scope:
        claim = access_claim_by_id(claim_id)
        if not _is_masked(claim):
            raise NotFound("That value is not masked.")
        context: dict[str, Any] = {"claim": claim, "subject": subject_name(claim)}
        if request.method == "POST":
            context["revealed"] = reveal_claim(scope, claim_id, to=person.user.id)
    return show(request, person, "entities/reveal.html", context)


def _about(scope: Scope, claim: Claim) -> Context:
    return {"claim": claim, "subject": subject_name(claim), "evidence": evidence_for(scope, [claim], each_side=3)[0]}


def _is_masked(claim: Claim) -> bool:
    return bool(claim.route_ending) and written(claim.value).endswith(f"nds {claim.route_ending}")


def _linked(scope: Scope, correction: Correction, old: Claim) -> Correction:
    """Where the old value was an entity, a new one that is just one entity's name is that entity."""
    if not (old.related_id and correction.value):
        return correction
    name = written(correction.value.shown)
    found = [each for each in lists.entities_matching(scope, name, limit=3) if name_key(each.name) == name_key(name)]
    is_one = len(found) == 1 and not found[0].is_reachable and found[0].end_user in ("", old.end_user)
    return replace(correction, related_id=found[0].id) if is_one else correction


def _as_read(text: str, claim: Claim) -> Value:
    """As its source's word was read, so that the two compare by meaning."""
    if claim.value["type"] == "entity":
        return as_text(text, kind="entity")
    return typed(text, last_word=claim.attribute.rpartition(" ")[2])


def _start_of(day: date | None) -> datetime | None:
    return datetime.combine(day, time.min, UTC) if day else None
