"""The steward's page for one payment route: what differs, whom to call, and the typed match."""

from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone

from claims.actions.held import refuse_change
from claims.actions.routes import CallBack, access_route_by_id, confirm_route
from claims.contacts import Contact, contacts_before
from claims.models import Claim, Line
from claims.queues import subject_name
from claims.reading.candidates import Route
from claims.reading.routes import needs_bank_code
from claims.route_changes import difference, previous_route
from claims.rules.states import Standing
from claims.rules.values import spoken
from curation.decisions.asking import announce, ask_of, note_field
from curation.decisions.history import in_words, newest_first
from curation.evidence import badge_of, evidence_for
from curation.forms import Form, offer
from curation.pages import Context, page, show_form, takes_forms
from curation.queues.conflicts import contenders_on
from hyperstruck.access import Person, Right
from hyperstruck.errors import Forbidden, Refusal
from hyperstruck.scope import scoped

_ELSEWHERE = "elsewhere"


class _Heard(forms.TextInput):
    """What was typed is never sent back, nor kept by the browser."""

    def __init__(self) -> None:
        super().__init__({"autocomplete": "off", "spellcheck": "false", "class": "account"})

    def format_value(self, value: Any) -> None:
        return None


class CallBackForm(Form):
    use_required_attribute = False  # "Could not verify" needs none of them

    called = forms.ChoiceField(label="Which number did you call?", widget=forms.RadioSelect)
    number_from = forms.CharField(
        label="Where did that number come from?",
        help_text="Such as a signed contract or a public register. Never the message that asked for this route.",
        max_length=200,
    )
    answered_by = forms.CharField(label="Who answered?", max_length=200)
    called_at = forms.DateTimeField(
        label="When, in UTC?", widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    )
    bank_code = forms.CharField(label="Bank code, as they said it", max_length=40, widget=_Heard)
    number = forms.CharField(
        label="Account, as they said it", help_text="Spaces and dashes do not count.", max_length=500, widget=_Heard
    )
    note = note_field()

    def ask_about(self, route: Route, contacts: list[Contact], *, is_refusing: bool) -> None:
        if contacts:
            choices = [(str(each.claim_id), f"{each.number} ({each.attribute})") for each in contacts]
            offer(self, "called", [*choices, (_ELSEWHERE, "Another number")])
            self.fields["number_from"].label = "If another, where did it come from?"
            self.fields["number_from"].required = self.data.get("called") == _ELSEWHERE
        else:
            del self.fields["called"]
        if not needs_bank_code(route):
            del self.fields["bank_code"]
        for field in self.fields.values() if is_refusing and self.is_bound else ():
            field.required = False


@takes_forms
@page
def check_route(request: HttpRequest, person: Person, agent_id: UUID, claim_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    if not person.may(Right.STEWARD, agent_id):
        raise Forbidden("Only a steward or an admin decides on a payment route.")
    with scoped(person.viewing(agent_id)):
        claim = access_route_by_id(claim_id)
        contacts = contacts_before(claim)
    form, is_refusing = (
        CallBackForm.of(request, initial={"called_at": timezone.now()}),
        request.POST.get("choice") == "refuse",
    )
    form.ask_about(Route(**claim.route or {}), contacts, is_refusing=is_refusing)

    def act(sent: Context) -> str:
        ask, what = ask_of(request, person, agent_id), f"{spoken(claim.value)} for {subject_name(claim)}"
        if not ask.actor.has_just_signed_in:  # leaving to sign in would lose what was typed
            raise Refusal("Your sign-in is over five minutes old, so nothing was written.")
        if is_refusing:
            made, done = refuse_change(ask=ask, claim_id=claim_id), f"Rejected {what}, which could not be verified."
        elif request.POST.get("choice") == "confirm":
            heard = Route(sent["number"], sent.get("bank_code", ""))
            made, done = confirm_route(ask=ask, claim_id=claim_id, heard=heard, call=_call(sent)), f"Confirmed {what}."
        else:
            raise Refusal("Choose one of the buttons. Nothing was written.")
        announce(request, ask, made, done, back=reverse("queue-routes"))
        return reverse("queue-routes")

    return show_form(
        request, person, "queue/check_route.html", form, act, partial(_about, person, claim_id, agent_id, contacts)
    )


def _about(person: Person, claim_id: UUID, agent_id: UUID, contacts: list[Contact]) -> Context:
    with scoped(person.viewing(agent_id)) as scope:
        claim = access_route_by_id(claim_id)
        line, previous = Line.objects.get(line=claim.line), previous_route(claim)
        rivals = [each for each in contenders_on(line) if each.standing == Standing.WAITING]
        return {
            "claim": claim,
            "subject": subject_name(claim),
            "badge": badge_of(claim),
            # The others are given so that their bank codes are withheld too.
            "evidence": evidence_for(scope, [claim, *rivals, *filter(None, [previous])])[0],
            "rivals": rivals if rivals != [claim] else [],
            "previous": previous,
            "difference": previous and difference(claim, previous),
            "contacts": contacts,
            "revision": line.revision,
            "is_open": _can_be_confirmed(claim, line),
            "is_fresh": person.has_just_signed_in,
            "decisions": in_words(newest_first(claim__line=claim.line)[:5]),
        }


def _can_be_confirmed(claim: Claim, line: Line) -> bool:
    """A verdict alone leaves an outsider's route as reference material, which a call-back can still make payable."""
    is_reference = claim.standing == Standing.RELEASED and not (line.item and _has_one_in_use(line.item))
    return not claim.ended_at and (claim.standing == Standing.WAITING or is_reference)


def _has_one_in_use(item: dict[str, Any]) -> bool:
    return bool(item["current"] and item["current"]["place"] == "leads")


def _call(sent: Context) -> CallBack:
    contact = sent.get("called", _ELSEWHERE)
    contact_id = None if contact == _ELSEWHERE else UUID(contact)
    return CallBack(sent["answered_by"], sent["called_at"], contact_id, sent["number_from"])
