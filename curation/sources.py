"""What each source has said, and how it has fared."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from claims.recall.reveal import with_masks
from claims.sources import access_source_by_id, sources_of, words_of
from curation.forms import Listing
from curation.pages import choose_agent, page, show
from curation.paging import page_of
from hyperstruck.access import Person, Right
from hyperstruck.scope import scoped


@require_safe
@page
def source_list(request: HttpRequest, person: Person) -> HttpResponse:
    context, words = choose_agent(request, person, Right.CURATE), Listing.read(request.GET)["q"]
    if agent := context["agent"]:
        with scoped(person.viewing(agent.id)) as scope:
            sources = sources_of(scope)
            context["page"] = page_of(request, sources.filter(origin__label__icontains=words) if words else sources)
    return show(request, person, "sources/list.html", context | {"q": words})


@require_safe
@page
def source(request: HttpRequest, person: Person, agent_id: UUID, source_id: UUID) -> HttpResponse:
    person.require(Right.CURATE, agent_id)
    with scoped(person.viewing(agent_id)):
        own = access_source_by_id(source_id)
        shown = page_of(request, words_of(own))
        with_masks([support.claim for support in shown.rows])
    context = {"agent": person.agents[agent_id], "source": own, "may_erase": person.may(Right.ERASE, agent_id)}
    return show(request, person, "sources/source.html", context | {"page": shown})
