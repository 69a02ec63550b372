"""Runs: what each was offered and what it taught, and what an agent would be told now."""

from collections.abc import Sequence
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from claims.models import Claim, Offer, Run, Support
from claims.recall.explain import explain
from claims.recall.reveal import with_masks
from claims.rules.states import Standing
from claims.run_status import status_of
from claims.runs import retry_run, run_id_of
from claims.waiting import MOST_COUNTED
from curation.forms import Form, Listing
from curation.pages import Context, choose_agent, page, see_other, show
from curation.paging import page_of
from documents.citation import document_id
from hyperstruck.access import Person, Right
from hyperstruck.errors import NotFound
from hyperstruck.models import Job
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped

_LISTED = 25
_WHY = {
    "named": "The goal names it.",
    "linked": "It is the value of a line that was recalled.",
    "own": "It belongs to this end user.",
    "notice": "It waits for a person, so the agent gets only a notice.",
    "held": "It is held, and hidden from the agent.",
    "waiting": "It waits for a steward, and the agent does not know this payee.",
    "reference": "Anyone could have written it, so it is only found by search.",
    "rejected": "It was rejected.",
    "lapsed": "Its release lapsed.",
    "reported": "It is the agent’s own conclusion.",
    "no_room": "There was no room. Lines nearer to the goal came first.",
    "only_its_name": "It only repeats the entity’s name.",
    "later_word": "A longer name, or its source’s later word to this end user, took its place.",
}


class RunFilters(Listing):
    failed = forms.BooleanField(required=False)


class GoalForm(Form):
    goal = forms.CharField(
        label="The agent’s goal",
        help_text="Name a firm, a person or a record, as a task would.",
        max_length=1000,
        widget=forms.Textarea({"rows": 2}),
    )
    user_id = forms.CharField(label="For the end user", required=False, max_length=200)


@require_safe
@page
def run_list(request: HttpRequest, person: Person) -> HttpResponse:
    context, query = choose_agent(request, person, Right.CURATE), RunFilters.read(request.GET)
    if agent := context["agent"]:
        runs = Run.objects.filter(agent_id=agent.id, reported_at__isnull=False).select_related("job")
        if query["q"]:
            runs = runs.filter(id=run_id_of(agent.id, query["q"]))
        if query["failed"]:
            failed = Job.objects.filter(agent_id=agent.id, state__in=Job.UNSUCCESSFUL)
            runs = runs.filter(job__any=list(failed.order_by("-accepted_at").values_list("id", flat=True)[:1000]))
        with scoped(person.viewing(agent.id)):
            context["page"] = page_of(request, runs.order_by("-reported_at", "-id"))
    return show(request, person, "runs/list.html", context | {"q": query["q"], "failed": query["failed"]})


@require_safe
@page
def run(request: HttpRequest, person: Person, agent_id: UUID, run_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    with scoped(person.viewing(agent_id)):
        own = Run.objects.filter(id=run_id).select_related("job").first()
        offers = list(Offer.objects.filter(run_id=run_id).order_by("at").values_list("claim_ids", "at")[:100])
        if not own and not offers:
            raise NotFound("There is no such run.")
        offered = list(dict.fromkeys(each for ids, _ in offers for each in ids))
        taught = _taught_by(run_id, Listing.read(request.GET)["page"] or 1)
        shown = [page_of(request, ids, _LISTED) for ids in (offered, taught)]
        context: Context = {
            "agent": person.agents[agent_id],
            "run": own,
            "status": own and status_of(own),
            "recalls": [at for _, at in offers],
            "offered": (len(offered), _claims(shown[0].rows)),
            "taught": (len(taught), _claims(shown[1].rows)),
            "page": max(shown, key=lambda each: each.has_next),
        }
    for item in context["status"].get("documents", ()) if own else ():
        item["document_id"] = own and "doc_id" in item and document_id(agent_id, item["doc_id"], own.end_user)
    return show(request, person, "runs/run.html", context)


@require_POST
@page
def retry(request: HttpRequest, person: Person, agent_id: UUID, run_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    with scoped(person.viewing(agent_id)) as scope:
        retry_run(scope=scope, run_id=run_id, actor_id=person.user.id)
    messages.success(request, "The run is queued to be read again.")
    return see_other(reverse("run", args=[agent_id, run_id]))


@require_safe
@page
def preview(request: HttpRequest, person: Person) -> HttpResponse:
    context, form = choose_agent(request, person), GoalForm(request.GET if "goal" in request.GET else None)
    agent = context["agent"]
    if agent and not person.may(Right.CURATE, agent.id):
        del form.fields["user_id"]  # an end user's claims are not a viewer's to read
    if agent and form.is_valid():
        viewing, sent = person.viewing(agent.id), form.cleaned_data
        found = explain(viewing=viewing, goal=sent["goal"], user_id=sent.get("user_id") or None)
        context |= {"found": found, "is_curating": viewing.purpose == Purpose.CURATE}
        context["told"], context["left_out"] = (
            [(item, each, _WHY[why]) for item, each, why in rows] for rows in (found.told, found.left_out)
        )
    return show(request, person, "runs/preview.html", context | {"form": form}, 422 if form.errors else 200)


def _taught_by(run_id: UUID, page_number: int) -> list[UUID]:
    """As far as the count and the page need."""
    supports = Support.objects.filter(run_id=run_id).values_list("claim_id", flat=True)
    return list(dict.fromkeys(supports[: 2 * MOST_COUNTED + 2 * page_number * _LISTED]))


def _claims(ids: Sequence[UUID]) -> Sequence[Claim]:
    claims = Claim.objects.filter(id__any=ids).exclude(standing=Standing.ABSORBED.value).select_related("entity")
    return with_masks(sorted(claims, key=lambda claim: ids.index(claim.id)))
