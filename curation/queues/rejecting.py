"""Rejecting several held claims together: those that were ticked, or all from one source."""

from collections import defaultdict
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from claims.actions.held import MOST_REJECTED_TOGETHER, reject_together, revisions_of
from claims.models import Claim
from claims.recall.reveal import with_masks
from claims.rules.states import Standing
from claims.sources import label_of, sources_with_queued
from claims.waiting import HELD, Selection
from curation.decisions.asking import NoteForm, announce, ask_of
from curation.pages import Context, curating, page, show, show_form, takes_forms
from curation.paging import page_of
from curation.queues.tabs import tabs_of
from curation.queues.views import Filters
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, Refusal
from hyperstruck.ids import digest
from hyperstruck.scope import Scope, scoped

_LISTED = 25


@require_safe
@page
def held_by_source(request: HttpRequest, person: Person) -> HttpResponse:
    agent_id = Filters.read(request.GET)["agent"]
    with scoped(curating(person, agent_id)) as scope:
        shown = page_of(request, sources_with_queued(scope))
        context = {"page": shown, "tabs": tabs_of(scope.agent_ids, "held"), "agent": person.agents.get(agent_id)}
    context["agents"] = [person.agents[each] for each in person.agents_with(Right.CURATE)]
    context["rows"] = [(source, person.agents[source.agent_id]) for source in shown.rows]
    return show(request, person, "queue/by_source.html", context)


@takes_forms
@page
def reject(request: HttpRequest, person: Person) -> HttpResponse:
    filters = Filters.read(request.GET)
    with scoped(curating(person, filters["agent"])) as scope:
        by_agent = _chosen(request, scope, filters["source"])
        seen = {agent_id: revisions_of(ids) for agent_id, ids in by_agent.items()}
        ids = [each for own in by_agent.values() for each in own]
        claims = Claim.objects.filter(id__any=ids[:_LISTED]).select_related("entity").order_by("recorded_at", "id")
        context = {"claims": with_masks(list(claims)), "count": len(ids), "seen": digest(sorted(seen.items()))}
        context["source"] = filters["source"] and label_of(scope.agent_ids, filters["source"])
    back = reverse("queue-held") + (f"?agent={filters['agent']}" if filters["agent"] else "")

    def act(_: Context) -> str:
        asks = {agent_id: ask_of(request, person, agent_id) for agent_id in sorted(by_agent)}
        if request.POST.get("seen") != context["seen"] or not ids:
            raise Conflict("These claims have changed since you saw them, so nothing was rejected. Look again.")
        with transaction.atomic():
            made = [reject_together(ask=ask, claim_ids=by_agent[own], seen=seen[own]) for own, ask in asks.items()]
        done = f"Rejected {len(ids):,} claim{'s' * (len(ids) != 1)}."
        if len(asks) == 1:
            announce(request, next(iter(asks.values())), made[0], done, back=back)
        else:
            messages.success(request, f"{done} Each agent’s can be undone under Decided.")
        return back

    context |= {"is_cut": len(ids) == MOST_REJECTED_TOGETHER, "back": back}
    return show_form(request, person, "queue/reject.html", NoteForm.of(request), act, context)


def _chosen(request: HttpRequest, scope: Scope, source: str) -> dict[UUID, list[UUID]]:
    """Those that are still held, oldest first."""
    if source:
        found = [
            (each.id, each.agent_id) for each in Selection(HELD, scope.agent_ids, source).first(MOST_REJECTED_TOGETHER)
        ]
    else:
        try:
            ticked = [forms.UUIDField().clean(each) for each in request.GET.getlist("claim")[:MOST_REJECTED_TOGETHER]]
        except forms.ValidationError:
            raise Refusal("That is not a claim’s id.") from None
        held = Claim.objects.filter(id__any=ticked, standing=Standing.HELD.value, ended_at=None)
        found = list(held.order_by("recorded_at", "id").values_list("id", "agent_id"))
    by_agent = defaultdict(list)
    for claim_id, agent_id in found:
        by_agent[agent_id].append(claim_id)
    return by_agent
