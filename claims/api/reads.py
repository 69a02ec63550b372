"""Listing and searching an agent's claims and entities."""

from contextlib import AbstractContextManager
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Query, Router
from pydantic import AfterValidator, ConfigDict, Field

from claims.episodes import Label, Time
from claims.models import Entity, Line
from claims.recall import lists
from claims.recall.items import Detail, entity_of, in_detail, load_items
from claims.recall.search import search
from claims.recall.text import written_out
from claims.rules.states import LineState
from claims.statements import Json
from hyperstruck.api.base import reply
from hyperstruck.api.callers import Call, calling
from hyperstruck.api.paging import Paged
from hyperstruck.errors import Refusal
from hyperstruck.purposes import Purpose

router = Router()

Words = Annotated[Label, AfterValidator(lambda text: text.replace("\0", ""))]


class ForEndUser(Paged):
    user_id: Words | None = None


class DossierQuery(ForEndUser):
    detail: Detail | None = None


class LineFilters(DossierQuery):
    entity: UUID | None = None
    state: LineState | None = None
    kind: Literal["value", "reading", "obligation", "event", "view", "relation"] | None = None
    owner: UUID | None = None
    due_before: Time | None = None
    as_of: Time | None = None

    def lines(self, call: Call, **more: Any) -> QuerySet[Line]:
        if self.as_of:  # to ignore it would pass today's claims off as that day's
            raise Refusal("as_of is not supported. Use detail=full to read each line's history.")
        filters = self.model_dump(include={"entity", "kind", "owner", "due_before"}) | more
        return lists.lines_where(call.scope, state=self.state and self.state.value, **filters)


class ClaimsQuery(LineFilters):
    attribute: list[UUID] = []
    document: UUID | None = None
    order: Literal["key", "raised", "due"] | None = None


class Question(LineFilters):
    model_config = ConfigDict(extra="forbid")

    question: Annotated[str, Field(min_length=1, max_length=4000)]
    since: Time | None = None


class EntitiesQuery(ForEndUser):
    q: Annotated[Words, Field(min_length=1)] | None = None
    type: Words | None = None


def reading(request: HttpRequest, agent_id: UUID, user_id: str | None) -> AbstractContextManager[Call]:
    return calling(request, need="claims:read", purpose=Purpose.READ, agent_id=agent_id, user_id=user_id)


@router.get("/agents/{agent_id}/claims")
def list_claims(request: HttpRequest, agent_id: UUID, query: Query[ClaimsQuery]) -> HttpResponse:
    with reading(request, agent_id, query.user_id) as call:
        lines = query.lines(call, attributes=query.attribute, document=query.document)
        order = lists.NEWEST_FIRST if query.order == "raised" else lists.BY_KEY
        if query.due_before or query.order == "due":
            lines, order = lines.filter(due_at__isnull=False), lists.SOONEST_FIRST
        items, cursor = _page(call, query, lines, order)
        shown = in_detail(call.scope, items, query.detail, hides_personal=call.hides_personal)
        return reply({"items": shown, "total": lines.count(), "cursor": cursor})


@router.post("/agents/{agent_id}/claims/search")
def search_claims(request: HttpRequest, agent_id: UUID, body: Question) -> HttpResponse:
    with reading(request, agent_id, body.user_id) as call:
        lines, found = body.lines(call, since=body.since), None
        if body.state or body.kind or body.owner or body.due_before:
            items, cursor = _page(call, body, lines, lists.BY_KEY)
            shape, more = "set", lines.count() - len(items)
        else:
            offset = body.position(agent_id) or 0
            found = search(
                scope=call.scope,
                question=body.question,
                entity_id=body.entity,
                since=body.since,
                limit=body.limit,
                offset=offset,
            )
            items, more = found.items, max(0, found.matched - offset - len(found.items))
            cursor = body.cursor_at(agent_id, offset + len(items)) if more else None
            is_absent = not items and not lists.lines_where(call.scope, entity=body.entity).exists()
            shape = "absent" if is_absent else "since" if body.since else "point"
        shown = in_detail(call.scope, items, body.detail, hides_personal=call.hides_personal)
    now = timezone.now()
    return reply(
        {
            "as_of": now,
            "computed_at": now,
            "shape": shape,
            "text": written_out(items),
            "claims": shown,
            "shares_no_word": bool(found and found.shares_no_word),
            "more_matched": more,
            "cursor": cursor,
            "degraded": "embedding_unavailable" if found and found.is_by_words_only else None,
            "owed_rule": None,
        }
    )


@router.get("/agents/{agent_id}/entities")
def list_entities(request: HttpRequest, agent_id: UUID, query: Query[EntitiesQuery]) -> HttpResponse:
    with reading(request, agent_id, query.user_id) as call:
        if query.q:
            matches = lists.entities_matching(call.scope, query.q, kind=query.type, limit=query.limit)
            return reply({"items": list(map(_entity, matches))})
        entities = lists.entities_of(call.scope, kind=query.type)
        page, cursor = query.page(agent_id, entities, ("id",))
        return reply({"items": list(map(_entity, page)), "total": entities.count(), "cursor": cursor})


@router.get("/agents/{agent_id}/entities/{entity_id}/dossier")
def dossier(request: HttpRequest, agent_id: UUID, entity_id: UUID, query: Query[DossierQuery]) -> HttpResponse:
    with reading(request, agent_id, query.user_id) as call:
        entity = lists.access_entity_by_id(entity_id)
        items, cursor = _page(call, query, lists.lines_where(call.scope, entity=entity_id), lists.BY_KEY, entity_id)
        return reply(
            {
                "entity": _entity(entity),
                "claims": in_detail(call.scope, items, query.detail, hides_personal=call.hides_personal),
                "aliases": [] if query.cursor or call.hides_personal else lists.aliases_of(entity),
                "relations": [],
                "possible_duplicates": [],
                "cursor": cursor,
            }
        )


def _page(
    call: Call, query: Paged, lines: QuerySet[Line], order: tuple[str, ...], owner: UUID | None = None
) -> tuple[list[Json], str | None]:
    page, cursor = query.page(owner or call.scope.agent_id, lines.only(*(name.lstrip("-") for name in order)), order)
    return load_items([line.line for line in page]), cursor


def _entity(entity: Entity) -> Json:
    return entity_of(entity.id, entity.name, entity.kind, entity.told_apart_by)
