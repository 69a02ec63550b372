"""Attributes and entities: their natures, synonyms, aliases, merges and splits."""

from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import Field

from claims.actions import attributes, entities
from claims.actions.desk import Ask
from claims.api.reads import ForEndUser, entity_shown, reading
from claims.api.shapes.decisions import AliasAdded, AttributeChanged, Decided, Merged, Parted
from claims.api.shapes.reads import AttributePage
from claims.api.writes import CurationWrite, asking
from claims.episodes import Name
from claims.models import Attribute
from claims.recall import lists
from claims.rules.states import Guard
from claims.statements import Json, attribute_of
from hyperstruck.api.base import reply
from hyperstruck.api.description import needs
from hyperstruck.scope import scoped

router = Router(tags=["Filing"])


class Nature(CurationWrite):
    nature: Literal["standing", "reading"] | None = None
    protected: bool | None = None
    consequential: bool | None = None
    is_many_valued: bool | None = None
    ages_after_days: Annotated[int, Field(ge=1, le=36_500)] | None = None


class Into(CurationWrite):
    into: UUID


class Split(CurationWrite):
    other: Annotated[UUID | None, Field(alias="from")] = None


class Alias(CurationWrite):
    alias: Name


@router.get("/agents/{agent_id}/attributes", response=AttributePage, openapi_extra=needs("claims:read"))
def list_attributes(request: HttpRequest, agent_id: UUID, query: Query[ForEndUser]) -> HttpResponse:
    """List attributes.

    Gives the agent's attributes by name, each with its nature.
    """
    with reading(request, agent_id, query.user_id) as call:
        after = Attribute.objects.filter(id=position).first() if (position := query.position(agent_id)) else None
        rows = lists.attributes_of(call.scope).filter(name__gt=after.name if after else "").order_by("name")
        found = list(rows[: query.limit + 1])
    cursor = query.cursor_at(agent_id, str(found[-2].id)) if len(found) > query.limit else None
    return reply({"items": list(map(_attribute, found[: query.limit])), "cursor": cursor})


@router.post(
    "/agents/{agent_id}/attributes/{attribute_id}/nature",
    response=AttributeChanged,
    openapi_extra=needs("claims:correct", 409),
)
def set_nature(request: HttpRequest, agent_id: UUID, attribute_id: UUID, body: Nature) -> HttpResponse:
    """Set an attribute's nature.

    An unsent field keeps its value. A key may only set `protected` to true, and lifting protection needs the right to
    change the agent.
    """
    ask = asking(request, agent_id, body, keys_need="claims:correct")
    wanted = body.model_dump(exclude_none=True, exclude={"nature", *CurationWrite.model_fields})
    wanted |= {"is_reading": body.nature == "reading"} if body.nature else {}
    (decision,) = attributes.set_nature(ask=ask, attribute_id=attribute_id, wanted=wanted)
    return _with_attribute(ask, decision.subject_id)


@router.post(
    "/agents/{agent_id}/attributes/{attribute_id}/fold",
    response=AttributeChanged,
    openapi_extra=needs("claims:curate", 409, person=True),
)
def fold(request: HttpRequest, agent_id: UUID, attribute_id: UUID, body: Into) -> HttpResponse:
    """Fold an attribute into its synonym.

    Its claims, and later ones in the same wording, are filed under `into`.
    """
    ask = asking(request, agent_id, body)
    attributes.fold(ask=ask, attribute_id=attribute_id, into=body.into)
    return _with_attribute(ask, attribute_id)


@router.post(
    "/agents/{agent_id}/entities/{entity_id}/merge",
    response=Merged,
    openapi_extra=needs("claims:curate", 409, person=True),
)
def merge(request: HttpRequest, agent_id: UUID, entity_id: UUID, body: Into) -> HttpResponse:
    """Merge two entities.

    The entity's claims and names go to `into`. Values that differ become conflicts.
    """
    (decision,) = entities.merge(ask=asking(request, agent_id, body), entity_id=entity_id, into=body.into)
    return reply({"request_id": body.request_id, "surviving_id": decision.effects["survivor"]})


@router.post(
    "/agents/{agent_id}/entities/{entity_id}/split",
    response=Parted,
    openapi_extra=needs("claims:curate", 409, person=True),
)
def split(request: HttpRequest, agent_id: UUID, entity_id: UUID, body: Split) -> HttpResponse:
    """Split merged entities.

    Parts this entity and `from`, each with its own claims. Without `from`, it takes back this entity's own merge.
    """
    (decision,) = entities.split(ask=asking(request, agent_id, body), entity_id=entity_id, other_id=body.other)
    return reply({"request_id": body.request_id, "entity_ids": [decision.effects["survivor"], decision.subject_id]})


@router.post(
    "/agents/{agent_id}/entities/{entity_id}/aliases",
    response=AliasAdded,
    openapi_extra=needs("claims:curate", 409, person=True),
)
def add_alias(request: HttpRequest, agent_id: UUID, entity_id: UUID, body: Alias) -> HttpResponse:
    """Add an alias.

    A goal or a source that uses the alias then means this entity. A name that another entity has is refused.
    """
    ask = asking(request, agent_id, body)
    entities.add_alias(ask=ask, entity_id=entity_id, alias=body.alias.strip())
    with scoped(ask.actor.viewing()):
        entity = lists.access_entity_by_id(entity_id)
        return reply(
            {"request_id": body.request_id, "entity": entity_shown(entity), "aliases": lists.aliases_of(entity)}
        )


@router.post(
    "/agents/{agent_id}/duplicates/{duplicate_id}/dismiss",
    response=Decided,
    openapi_extra=needs("claims:curate", 409, person=True),
)
def dismiss_duplicate(request: HttpRequest, agent_id: UUID, duplicate_id: UUID, body: CurationWrite) -> HttpResponse:
    """Tell look-alikes apart.

    Says that the two entities are different, so that the pair is not offered again.
    """
    entities.tell_apart(ask=asking(request, agent_id, body), duplicate_id=duplicate_id)
    return reply({"request_id": body.request_id})


def _with_attribute(ask: Ask, attribute_id: UUID | None) -> HttpResponse:
    with scoped(ask.actor.viewing()) as scope:
        (attribute,) = lists.attributes_of(scope).filter(id__any=[attribute_id])
    return reply({"request_id": ask.request_id, "attribute": _attribute(attribute)})


def _attribute(attribute: Attribute) -> Json:
    return attribute_of(attribute) | {
        "consequential": attribute.guard == Guard.CONSEQUENTIAL,
        "is_many_valued": attribute.is_many_valued,
        "is_unfiled": attribute.is_unfiled,
        "ages_after_days": attribute.nature.ages_after.days,
        "nature_set_by": attribute.nature_set_by or None,
        "nature_set_at": attribute.nature_set_at,
        "folded_into": attribute.folded_into,
    }
