from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from claims.actions.undo import undo
from curation.decisions.asking import NoteForm, ask_of
from curation.decisions.history import in_words, newest_first
from curation.pages import Context, choose_agent, page, show, show_form, takes_forms
from curation.paging import page_of
from curation.queues.tabs import tabs_of
from hyperstruck.access import Person, Right
from hyperstruck.errors import NotFound
from hyperstruck.scope import scoped


@require_safe
@page
def decided(request: HttpRequest, person: Person) -> HttpResponse:
    context = choose_agent(request, person, Right.CURATE)
    if agent := context["agent"]:
        with scoped(person.viewing(agent.id)):
            shown = page_of(request, newest_first(agent_id=agent.id))
            context |= {"page": shown, "decisions": in_words(shown.rows), "tabs": tabs_of([agent.id], "decided")}
    return show(request, person, "decisions/list.html", context)


@takes_forms
@page
def undo_decision(request: HttpRequest, person: Person, agent_id: UUID, request_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    with scoped(person.viewing(agent_id)):
        made = newest_first(request_id=request_id).exclude(effects__has_key="neighbour_of")
        if not (found := in_words(made[:1])):
            raise NotFound("There is no such decision.")
    (told,) = found

    def act(_: Context) -> str:
        undo(ask=ask_of(request, person, agent_id), decided_by=request_id)
        what = f"{told.count} claims" if told.count > 1 else told.where or told.what
        messages.success(request, f"Undid the decision on {what}.")
        back = request.GET.get("next", "")
        is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
        return back if is_ours else f"{reverse('decided')}?agent={agent_id}"

    return show_form(request, person, "decisions/undo.html", NoteForm.of(request), act, {"told": told})
