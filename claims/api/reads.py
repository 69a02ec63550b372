"""Listing and searching an agent's claims and entities."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Query, Router
from pydantic import AfterValidator, ConfigDict, Field

from claims.api.shapes.reads import ClaimPage, Dossier, EntityPage, SearchResult
from claims.episodes import Label, Time
from claims.look_alikes import duplicate_of, open_duplicates
from claims.models import Entity, Line
from claims.models.lines import OBLIGATION
from claims.recall import lists
from claims.recall.as_of import Clocks, as_they_stood
from claims.recall.items import Detail, entity_of, in_detail, load_items
from claims.recall.search import search
from claims.recall.text import written_out
from claims.rules.states import LineState
from claims.statements import Json
from hyperstruck.api.base import reply
from hyperstruck.api.callers import Call, calling
from hyperstruck.api.description import needs
from hyperstruck.api.paging import Paged
from hyperstruck.errors import Forbidden, Refusal
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped

router = Router(tags=["Claims and entities"])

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
    known_at: Time | None = None

    @property
    def clocks(self) -> Clocks:
        return Clocks(self.as_of, self.known_at)

    def lines(self, call: Call, **more: Any) -> QuerySet[Line]:
        if self.clocks and (self.state or self.due_before):
            raise Refusal("`state` and `due_before` go by today's lines, so they cannot be asked of another time.")
        filters = self.model_dump(include={"entity", "kind", "owner", "due_before"}) | more
        return self.clocks.had_begun(lists.lines_where(call.scope, state=self.state and self.state.value, **filters))

    def at_its_time(self, call: Call, items: list[Json]) -> list[Json]:
        return as_they_stood(call.scope, items, self.clocks, timezone.now()) if self.clocks else items

    def shown(self, call: Call, items: list[Json]) -> Sequence[Json]:
        return in_detail(
            call.scope, items, self.detail, hides_personal=call.hides_personal, has_history=bool(self.clocks)
        )


class ClaimsQuery(LineFilters):
    attribute: list[UUID] = []
    document: UUID | None = None
    order: Literal["key", "raised", "due"] | None = None


class Question(LineFilters):
    model_config = ConfigDict(extra="forbid")

    question: Annotated[str, Field(min_length=1, max_length=4000)]
    since: Time | None = None
    as_agent: bool | None = Field(None, description="Leave out what only a curator may see, whoever asks.")


class EntitiesQuery(ForEndUser):
    q: Annotated[Words, Field(min_length=1)] | None = None
    type: Words | None = None


@contextmanager
def reading(request: HttpRequest, agent_id: UUID, user_id: str | None, as_agent: bool | None = False) -> Iterator[Call]:
    """Any read takes the query `reveal=true`."""
    with calling(request, need="claims:read", purpose=Purpose.READ, agent_id=agent_id, user_id=user_id) as call:
        if as_agent and call.scope.purpose != Purpose.READ:
            with scoped(replace(call.scope, purpose=Purpose.READ)) as scope:
                yield replace(call, scope=scope)
        elif request.GET.get("reveal", "").lower() not in ("true", "1"):
            yield call
        elif call.may_reveal:
            yield replace(call, scope=replace(call.scope, revealed_to=call.actor[0]))
        else:
            raise Forbidden("Revealing needs claims:curate, and the right to change the agent.", code="curate_required")


@router.get("/agents/{agent_id}/claims", response=ClaimPage, openapi_extra=needs("claims:read", reveals=True))
def list_claims(request: HttpRequest, agent_id: UUID, query: Query[ClaimsQuery]) -> HttpResponse:
    """List claims.

    Gives the agent's lines as they stand, or as they stood at `as_of` by what was known at `known_at`. Only a caller
    with `claims:curate` sees held statements.
    """
    with reading(request, agent_id, query.user_id) as call:
        lines = query.lines(call, attributes=query.attribute, document=query.document)
        order = lists.NEWEST_FIRST if query.order == "raised" else lists.BY_KEY
        if query.due_before or query.order == "due":
            lines, order = lines.filter(OBLIGATION, due_at__isnull=False), lists.SOONEST_FIRST
        lines, total = lists.counted(lines)
        items, cursor = _page(call, query, lines, order)
        shown = query.shown(call, query.at_its_time(call, items))
        return reply({"items": shown, "total": total, "cursor": cursor})


@router.post(
    "/agents/{agent_id}/claims/search", response=SearchResult, openapi_extra=needs("claims:read", reveals=True)
)
def search_claims(request: HttpRequest, agent_id: UUID, body: Question) -> HttpResponse:
    """Search claims.

    Finds the lines that answer a question, by words and by meaning. With `state`, `kind`, `owner` or `due_before` it
    lists all that match, unranked.
    """
    with reading(request, agent_id, body.user_id, body.as_agent) as call:
        found = None
        if body.state or body.kind or body.owner or body.due_before:
            lines, total = lists.counted(body.lines(call, since=body.since))
            items, cursor = _page(call, body, lines, lists.BY_KEY)
            shape, more = "set", total - len(items)
        else:
            offset = body.position(agent_id) or 0
            found = search(
                scope=call.scope,
                question=body.question,
                entity_id=body.entity and lists.access_entity_by_id(body.entity).id,
                since=body.since,
                limit=body.limit,
                offset=offset,
            )
            items, more = found.items, max(0, found.matched - offset - len(found.items))
            cursor = body.cursor_at(agent_id, offset + len(items)) if more else None
            is_absent = not items and not lists.lines_where(call.scope, entity=body.entity).exists()
            shape = "absent" if is_absent else "since" if body.since else "as_of" if body.clocks else "point"
        items = body.at_its_time(call, items)
        shown = body.shown(call, items)
    now = timezone.now()
    return reply(
        {
            "as_of": body.as_of or now,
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


@router.get("/agents/{agent_id}/entities", response=EntityPage, openapi_extra=needs("claims:read"))
def list_entities(request: HttpRequest, agent_id: UUID, query: Query[EntitiesQuery]) -> HttpResponse:
    """List entities.

    With `q` it gives one page of those whose name or alias matches, best first.
    """
    with reading(request, agent_id, query.user_id) as call:
        if query.q:
            matches = lists.entities_matching(call.scope, query.q, kind=query.type, limit=query.limit)
            return reply({"items": list(map(entity_shown, matches))})
        entities = lists.entities_of(call.scope, kind=query.type)
        page, cursor = query.page(agent_id, entities, ("id",))
        return reply({"items": list(map(entity_shown, page)), "total": entities.count(), "cursor": cursor})


@router.get(
    "/agents/{agent_id}/entities/{entity_id}/dossier",
    response=Dossier,
    openapi_extra=needs("claims:read", reveals=True),
)
def dossier(request: HttpRequest, agent_id: UUID, entity_id: UUID, query: Query[DossierQuery]) -> HttpResponse:
    """Get an entity's dossier.

    Gives its lines, its aliases, the lines that name it, and the entities that look like it.
    """
    with reading(request, agent_id, query.user_id) as call:
        entity = lists.access_entity_by_id(entity_id)
        items, cursor = _page(call, query, lists.lines_where(call.scope, entity=entity_id), lists.BY_KEY, entity_id)
        relations = [] if query.cursor else load_items(each.line for each in lists.relations_of(call.scope, entity))
        duplicates = [] if query.cursor else open_duplicates(call.scope, entity.id).order_by("raised_at", "id")[:50]
        return reply(
            {
                "entity": entity_shown(entity),
                "claims": in_detail(call.scope, items, query.detail, hides_personal=call.hides_personal),
                "aliases": [] if query.cursor or call.hides_personal else lists.aliases_of(entity),
                "relations": in_detail(call.scope, relations, query.detail, hides_personal=call.hides_personal),
                "possible_duplicates": list(map(duplicate_of, duplicates)),
                "cursor": cursor,
            }
        )


def _page(
    call: Call, query: Paged, lines: QuerySet[Line], order: tuple[str, ...], owner: UUID | None = None
) -> tuple[list[Json], str | None]:
    page, cursor = query.page(owner or call.scope.agent_id, lines.only(*(name.lstrip("-") for name in order)), order)
    return load_items([line.line for line in page]), cursor


def entity_shown(entity: Entity) -> Json:
    return entity_of(entity.id, entity.name, entity.kind, entity.told_apart_by)
