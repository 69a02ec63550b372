from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from claims.queues import access_claim_by_id
from claims.recall import lists
from claims.recall.items import add_history, hide_personal, load_items
from claims.statements import statements_in
from curation.evidence import badge_of, evidence_for, record_of
from curation.forms import Listing
from curation.pages import page, show
from hyperstruck.access import Person
from hyperstruck.errors import NotFound
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped

_ENTITIES_ON_A_PAGE, _LINES_ON_A_PAGE = 50, 100


@require_safe
@page
def entity_list(request: HttpRequest, person: Person) -> HttpResponse:
    query = Listing.read(request.GET)
    agent_id = query["agent"] or next(iter(person.agents), None)
    if not agent_id:
        return show(request, person, "entities/list.html", {})
    with scoped(person.viewing(agent_id)) as scope:
        if query["q"]:
            found = lists.entities_matching(scope, query["q"], limit=_ENTITIES_ON_A_PAGE)
            shown = Paginator(found, _ENTITIES_ON_A_PAGE).get_page(1)
        else:
            shown = Paginator(lists.entities_of(scope).order_by("name", "id"), _ENTITIES_ON_A_PAGE).get_page(
                query["page"]
            )
        lines = lists.lines_where(scope).filter(entity__any=[entity.id for entity in shown])
        counts = dict(lines.values_list("entity").annotate(Count("id")))
        rows = [(entity, counts.get(entity.id, 0)) for entity in shown]
        context = {"agent": person.agents[agent_id], "q": query["q"], "page": shown, "rows": rows}
        return show(request, person, "entities/list.html", context)


@require_safe
@page
def dossier(request: HttpRequest, person: Person, agent_id: UUID, entity_id: UUID) -> HttpResponse:
    with scoped(person.viewing(agent_id)) as scope:
        entity = lists.access_entity_by_id(entity_id)
        lines = lists.lines_where(scope, entity=entity.id).order_by("-is_waiting", "attribute", "words", "line")
        shown = Paginator(lines.values_list("line", "end_user"), _LINES_ON_A_PAGE).get_page(request.GET.get("page"))
        items = load_items([line for line, _ in shown])
        add_history(scope, items)
        is_curating = scope.purpose == Purpose.CURATE
        if not is_curating:
            hide_personal(items)
        context = {
            "agent": person.agents[agent_id],
            "entity": entity,
            "aliases": lists.aliases_of(entity) if is_curating else [],
            "page": shown,
            "lines": [(item, statements_in(item), end_user) for item, (_, end_user) in zip(items, shown, strict=True)],
        }
        return show(request, person, "entities/dossier.html", context)


@require_safe
@page
def evidence(request: HttpRequest, person: Person, agent_id: UUID, claim_id: UUID) -> HttpResponse:
    with scoped(person.viewing(agent_id)) as scope:
        claim = access_claim_by_id(claim_id)
        if claim.is_personal and scope.purpose != Purpose.CURATE:
            raise NotFound("There is no such claim.")
        context = evidence_for(scope, claim) | record_of(claim) | {"badge": badge_of(claim)}
        return show(request, person, "claims/evidence.html", context)
