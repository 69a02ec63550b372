"""Everything known about one entity, and the whole history of one of its lines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from claims.models import Claim, Entity, Line
from claims.recall import lists
from claims.recall.as_of import Clocks, as_they_stood
from claims.recall.items import add_history, hide_personal, load_items
from claims.rules.settlement import Place
from claims.rules.states import LineState, Standing
from claims.rules.words import search_words
from claims.statements import Json, statement_of, statements_in
from curation.decisions.history import Told, in_words, newest_first
from curation.entities.timeline import IN_USE, Axis, Row, rows_of
from curation.forms import Listing
from curation.pages import Context, page, show
from curation.paging import page_of
from hyperstruck.access import Person, Right
from hyperstruck.errors import NotFound
from hyperstruck.purposes import Purpose
from hyperstruck.rows import as_json
from hyperstruck.scope import Scope, scoped

_LINES, _ROWS, _EARLIER, _DECISIONS = 15, 8, 4, 2


class DossierQuery(Listing):
    as_of = forms.DateField(required=False)
    known = forms.BooleanField(required=False)


class Shown(NamedTuple):
    item: Json
    leaders: list[Json]
    rows: list[Row]
    decisions: list[Told]
    has_more: bool
    is_an_end_users: bool


@require_safe
@page
def dossier(request: HttpRequest, person: Person, agent_id: UUID, entity_id: UUID) -> HttpResponse:
    query = DossierQuery.read(request.GET)
    clocks = _clocks(query["as_of"], is_known=query["known"])
    with scoped(person.viewing(agent_id)) as scope:
        entity = lists.access_entity_by_id(entity_id)
        lines = clocks.had_begun(Line.objects.filter(entity_id=entity.id, item__isnull=False))
        lines = lines.filter(words__contains=search_words(query["q"])) if query["q"] else lines
        in_order = lines.order_by("end_user", "attribute", "line").values_list("line", "end_user")
        shown = page_of(request, in_order, _LINES)
        items = load_items(line for line, _ in shown.rows)
        if clocks:
            items = as_they_stood(scope, items, clocks, timezone.now())
        else:
            add_history(items, _EARLIER + 1)
        items.sort(key=lambda item: item["state"] != LineState.CONFLICTING)
        context = heading_of(person, scope, entity) | _drawn(scope, items, clocks, {str(i) for i, u in shown.rows if u})
        context["relations"] = [] if clocks or shown.number > 1 else _relations(scope, entity)
    return show(request, person, "entities/dossier.html", query | context | {"page": shown})


@require_safe
@page
def line_history(request: HttpRequest, person: Person, agent_id: UUID, line_id: UUID) -> HttpResponse:
    with scoped(person.viewing(agent_id)) as scope:
        if not Line.objects.filter(line=line_id, item__isnull=False).exists() or not (items := load_items([line_id])):
            raise NotFound("There is no such line.")
        (item,), is_curating = items, scope.purpose == Purpose.CURATE
        ended = Claim.objects.filter(line=line_id, ended_at__isnull=False).exclude(standing=Standing.ABSORBED.value)
        live, protected = statements_in(item), item["attribute"]["protected"]
        shown = page_of(request, _Statements(live, ended.order_by("-ended_at", "id"), protected))
        item |= {"current": None, "beside": shown.rows}
        if not is_curating:
            hide_personal(items)
        axis = Axis.over(shown.rows, timezone.now())
        context = heading_of(person, scope, lists.access_entity_by_id(UUID(item["entity"]["id"]))) | {
            "item": item,
            "axis": axis,
            "rows": rows_of(item, shown.rows, axis, agent_id, may_decide=is_curating),
            "decisions": in_words(newest_first(claim__line=line_id)[:25]) if is_curating else [],
            "page": shown,
        }
    return show(request, person, "entities/line.html", context)


def heading_of(person: Person, scope: Scope, entity: Entity) -> Context:
    is_curating = scope.purpose == Purpose.CURATE
    return {
        "agent": person.agents[entity.agent_id],
        "entity": entity,
        "aliases": lists.aliases_of(entity) if is_curating else [],
        "is_curating": is_curating,
        "may_reveal": is_curating and person.may(Right.CHANGE, entity.agent_id),
        "may_erase": person.may(Right.ERASE, entity.agent_id),
    }


@dataclass(frozen=True)
class _Statements:
    """Those that are live, and then those that have ended, as one list to take a page of."""

    live: list[Json]
    ended: Any
    is_protected: bool

    def __getitem__(self, span: slice) -> list[Json]:
        live, ended, is_protected = self.live, self.ended, self.is_protected
        claims = ended[max(span.start - len(live), 0) : max(span.stop - len(live), 0)]
        earlier = [statement_of(claim, Place.EARLIER, is_protected) | {"related": None} for claim in claims]
        return [*live[span], *orjson.loads(as_json(earlier))]


def _clocks(day: date | None, *, is_known: bool) -> Clocks:
    end = min(datetime.combine(day, time.max, UTC), timezone.now()) if day else None
    return Clocks(end, end if is_known else None)


def _drawn(scope: Scope, items: Sequence[Json], clocks: Clocks, personal: set[str]) -> Context:
    may_decide, decided = scope.purpose == Purpose.CURATE and not clocks, defaultdict(list)
    if scope.purpose != Purpose.CURATE:
        hide_personal(items)
    if may_decide:
        for told in in_words(
            newest_first(claim__line__any=[UUID(item["id"]) for item in items])[: _LINES * _DECISIONS]
        ):
            decided[str(told.decision.claim and told.decision.claim.line)].append(told)
    listed = {item["id"]: statements_in(item | {"history": item["history"][:_EARLIER]})[:_ROWS] for item in items}
    axis = Axis.over((each for own in listed.values() for each in own), clocks.as_of or timezone.now())
    lines = [
        Shown(
            item=item,
            leaders=[each for each in listed[item["id"]] if each["place"] in IN_USE],
            rows=rows_of(item, listed[item["id"]], axis, scope.agent_id, may_decide=may_decide),
            decisions=decided[item["id"]][:_DECISIONS],
            has_more=len(statements_in(item)) > len(listed[item["id"]]) or len(decided[item["id"]]) > _DECISIONS,
            is_an_end_users=item["id"] in personal,
        )
        for item in items
    ]
    return {"lines": lines, "axis": axis, "may_decide": may_decide}


def _relations(scope: Scope, entity: Entity) -> list[tuple[UUID, str, str]]:
    return list(lists.relations_of(scope, entity).values_list("entity_id", "entity__name", "attribute")[:20])
