"""Giving and checking a value for a tool's argument."""

from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from ninja import Router
from pydantic import BaseModel, ConfigDict, Field

from claims.api.shapes.decisions import SettingsChanged
from claims.api.shapes.runs import Bound, Checked
from claims.api.writes import CurationWrite, asking
from claims.episodes import Label, Name
from claims.recall import steering
from claims.rules.values import LONGEST_VALUE
from hyperstruck.api.base import reply
from hyperstruck.api.callers import calling
from hyperstruck.api.description import needs
from hyperstruck.organizations import set_looks_up
from hyperstruck.purposes import Purpose

router = Router(tags=["Steering"])


class Wanted(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    entity: Name
    attribute: Name
    qualifiers: Annotated[dict[Label, Label], Field(max_length=20)] | None = None
    user_id: Label | None = None


class Proposed(Wanted):
    value: bool | int | float | Annotated[str, Field(max_length=LONGEST_VALUE)]


class Settings(CurationWrite):
    reachable_claims: Literal["hold", "look_up"]


@router.post("/agents/{agent_id}/bind", response=Bound, openapi_extra=needs("claims:read"))
def bind(request: HttpRequest, agent_id: UUID, body: Wanted) -> HttpResponse:
    """Get a value for a tool's argument.

    Takes the names of an entity and an attribute, and gives the one value in use. A held, reachable or masked value is
    never given.
    """
    with calling(request, need="claims:read", purpose=Purpose.STEER, agent_id=agent_id, user_id=body.user_id) as call:
        steer = steering.find(call.scope, body.entity, body.attribute, body.qualifiers or {}, call.hides_personal)
        return reply(steering.bind(steer))


@router.post("/agents/{agent_id}/check", response=Checked, openapi_extra=needs("claims:read", 429))
def check(request: HttpRequest, agent_id: UUID, body: Proposed) -> HttpResponse:
    """Check a value before a call.

    Says whether this is the value in use; for a route, `attribute` may be `payment route`. Checks of guarded values are
    audited, and failed ones are limited.
    """
    with calling(request, need="claims:read", purpose=Purpose.STEER, agent_id=agent_id, user_id=body.user_id) as call:
        steer = steering.find(call.scope, body.entity, body.attribute, body.qualifiers or {}, call.hides_personal)
        return reply(steering.check(call.scope, steer, body.value, actor_id=call.actor[0], now=timezone.now()))


@router.post("/agents/{agent_id}/settings", response=SettingsChanged, openapi_extra=needs("agents:write", person=True))
def change_settings(request: HttpRequest, agent_id: UUID, body: Settings) -> HttpResponse:
    """Change an agent's settings.

    Under `hold`, a reachable claim waits for a person. Under `look_up` it is reference material at once, and still
    never steers.
    """
    actor = asking(request, agent_id, body).actor
    actor.require_change()
    set_looks_up(actor.viewing(), body.reachable_claims == "look_up", actor_id=actor.id)
    return reply({"request_id": body.request_id, "reachable_claims": body.reachable_claims})
