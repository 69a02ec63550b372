"""An agent's entities, and what is owed among them."""

from django.db.models import Count, F
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from claims.models import Entity, Line
from claims.models.lines import OWED
from claims.recall import lists
from claims.recall.items import hide_personal, load_items
from claims.rules.states import Mode
from claims.statements import statements_in
from curation.forms import Listing
from curation.pages import choose_agent, page, show
from curation.paging import page_of
from hyperstruck.access import Person
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped

_MOST_FOUND = 25


@require_safe
@page
def entity_list(request: HttpRequest, person: Person) -> HttpResponse:
    context, words = choose_agent(request, person), Listing.read(request.GET)["q"]
    if agent := context["agent"]:
        with scoped(person.viewing(agent.id)) as scope:
            shown = page_of(request, find_entities(scope, words) if words else _by_name(scope))
            lines = Line.objects.filter(entity__any=[entity.id for entity in shown.rows], item__isnull=False)
            counts = dict(lines.values_list("entity").annotate(Count("id")))
        context |= {"q": words, "page": shown, "rows": [(entity, counts.get(entity.id, 0)) for entity in shown.rows]}
    return show(request, person, "entities/list.html", context)


@require_safe
@page
def obligations(request: HttpRequest, person: Person) -> HttpResponse:
    context = choose_agent(request, person)
    if agent := context["agent"]:
        with scoped(person.viewing(agent.id)) as scope:
            lines = lists.lines_where(scope).filter(OWED).order_by(F("due_at").asc(nulls_last=True), "line")
            shown = page_of(request, lines.values_list("line", flat=True))
            items = load_items(shown.rows)
        if scope.purpose != Purpose.CURATE:
            hide_personal(items)
        owed = [
            (item, each)
            for item in items
            for each in statements_in(item)
            if each.get("mode") == Mode.OWED and not (each.get("is_held") or each.get("is_reported"))
        ]
        owed.sort(key=lambda pair: pair[1].get("due_at", "later"))
        today = timezone.now().date().isoformat()
        context |= {"page": shown, "owed": owed, "today": today, "is_curating": scope.purpose == Purpose.CURATE}
    return show(request, person, "entities/obligations.html", context)


def find_entities(scope: Scope, words: str) -> list[Entity]:
    return lists.entities_matching(scope, words, limit=_MOST_FOUND)


def _by_name(scope: Scope) -> object:
    return lists.entities_of(scope).filter(agent_id=scope.agent_id).order_by("name", "id")
