"""Withdrawing and erasing. With `dry_run=true` each route gives its receipt and writes nothing."""

from typing import Annotated
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from claims.api.receipts import entity_receipt, erasure_receipt
from claims.api.shapes.erasure import EntityReceipt, ErasurePage, ErasureReceipt, Retention
from claims.episodes import Label
from claims.erasure import actions, retention
from claims.erasure.actions import Eraser, Request
from claims.erasure.receipts import NEWEST_FIRST, Receipt, access_receipt_as, access_receipt_by_id, receipts_for
from hyperstruck.access import Person
from hyperstruck.api.base import reply
from hyperstruck.api.callers import calling
from hyperstruck.api.description import needs
from hyperstruck.api.paging import Paged
from hyperstruck.errors import Forbidden
from hyperstruck.keys import KeyHolder
from hyperstruck.models import Agent
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped

router = Router(tags=["Erasure"])


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NamedSource(_Strict):
    source: Annotated[str, Field(min_length=1, max_length=1000, description="Such as `declared:crm` or `tools`.")]


class NamedEndUser(_Strict):
    user_id: Label


class Period(_Strict):
    days: Annotated[StrictInt, Field(ge=1, le=retention.LONGEST_DAYS)] | None


def erasing_caller(
    request: HttpRequest,
    agent_id: UUID | None = None,
    *,
    keys_need: tuple[str, ...] = ("claims:curate", "agents:write"),
) -> tuple[Eraser, Person | KeyHolder]:
    """The caller is checked in a transaction of its own, since an erasure commits step by step."""
    with calling(request, need=None, purpose=Purpose.READ, agent_id=agent_id) as call:
        if isinstance(call.caller, Person):
            return Eraser.of(call.caller, agent_id), call.caller
        if lacking := [scope for scope in keys_need if scope not in call.caller.scopes]:
            raise Forbidden(f"This key lacks the scope {lacking[0]}.")
        return Eraser(call.caller.id, call.scope.organization_id, call.scope.agent_ids), call.caller


def receipt_of(asked: Request, dry_run: bool) -> Receipt:
    return Receipt.of(asked.preview() if dry_run else asked.carry_out())


@router.post(
    "/agents/{agent_id}/entities/{entity_id}/erasure", response=EntityReceipt, openapi_extra=needs("claims:curate", 409)
)
def erase_entity(request: HttpRequest, agent_id: UUID, entity_id: UUID, dry_run: bool = False) -> HttpResponse:
    """Erase an entity.

    Removes its claims, held ones too, their history, its aliases, its uses and its mentions as a value. The documents
    and tool results that mention it stay. A key also needs `agents:write`.
    """
    asked = actions.erase_entity(eraser=erasing_caller(request, agent_id)[0], entity_id=entity_id)
    return reply(entity_receipt(receipt_of(asked, dry_run)))


@router.post("/agents/{agent_id}/sources/withdrawal", response=ErasureReceipt, openapi_extra=needs("claims:curate"))
def withdraw_source(request: HttpRequest, agent_id: UUID, body: NamedSource, dry_run: bool = False) -> HttpResponse:
    """Withdraw all that a source said.

    Withdraws each of its documents and tool results. A key also needs `agents:write`.
    """
    asked = actions.withdraw_source(eraser=erasing_caller(request, agent_id)[0], source=body.source)
    return reply(erasure_receipt(receipt_of(asked, dry_run)))


@router.post("/org/end-users/erasure", response=ErasureReceipt, openapi_extra=needs("claims:curate"))
def erase_end_user(request: HttpRequest, body: NamedEndUser, dry_run: bool = False) -> HttpResponse:
    """Erase an end user.

    Removes all that was sent with this `user_id`, from every agent that the caller may erase from. A key also needs
    `agents:write`.
    """
    asked = actions.erase_end_user(eraser=erasing_caller(request)[0], user_id=body.user_id)
    return reply(erasure_receipt(receipt_of(asked, dry_run)))


@router.post("/agents/{agent_id}/erasure", response=ErasureReceipt, openapi_extra=needs("agents:write", person=True))
def delete_agent(request: HttpRequest, agent_id: UUID, dry_run: bool = False) -> HttpResponse:
    """Delete an agent.

    Removes all that it holds, and its keys. It takes the rights to erase from the agent and to change it, and
    a sign-in within the last five minutes.
    """
    asked = actions.delete_agent(person=_in_person(request, agent_id), agent_id=agent_id)
    return reply(erasure_receipt(receipt_of(asked, dry_run)))


@router.get("/agents/{agent_id}/retention", response=Retention, openapi_extra=needs("agents:read"))
def get_retention(request: HttpRequest, agent_id: UUID) -> HttpResponse:
    """Get the retention period.

    It covers tool results, and all that end users sent.
    """
    with calling(request, need="agents:read", purpose=Purpose.READ, agent_id=agent_id):
        return reply({"days": Agent.objects.get(id=agent_id).retention_days})


@router.post("/agents/{agent_id}/retention", response=Retention, openapi_extra=needs("agents:write", person=True))
def set_retention(request: HttpRequest, agent_id: UUID, body: Period, dry_run: bool = False) -> HttpResponse:
    """Set the retention period.

    Within the hour, the sweep erases whatever is older. Null turns it off. It takes the right to erase.
    """
    eraser = Eraser.of(_in_person(request, agent_id), agent_id)
    if not dry_run:
        retention.set_retention(eraser=eraser, days=body.days)
    elif body.days:
        dry = receipt_of(retention.expire(eraser=eraser, days=body.days), dry_run=True)
        return reply({"days": body.days, "would_erase": erasure_receipt(dry)})
    return reply({"days": body.days})


@router.get("/org/erasures", response=ErasurePage, openapi_extra=needs("claims:curate"))
def list_receipts(request: HttpRequest, query: Query[Paged]) -> HttpResponse:
    """List receipts.

    Gives the erasures of the agents that the caller may erase from, newest first.
    """
    eraser, caller = erasing_caller(request, keys_need=("claims:curate",))
    with scoped(eraser.scope):
        erasures = receipts_for(eraser, of_all_agents=_sees_all(caller))
        page, cursor = query.page(eraser.organization_id, erasures, NEWEST_FIRST)
    return reply({"items": [erasure_receipt(Receipt.of(each)) for each in page], "next_cursor": cursor})


@router.get("/org/erasures/{receipt_id}", response=ErasureReceipt, openapi_extra=needs("claims:curate"))
def get_receipt(request: HttpRequest, receipt_id: UUID) -> HttpResponse:
    """Get a receipt.

    It lasts, also after its agent is deleted.
    """
    if isinstance(person := getattr(request, "auth", None), Person):
        return reply(erasure_receipt(access_receipt_as(person, receipt_id)))
    eraser, caller = erasing_caller(request, keys_need=("claims:curate",))
    return reply(erasure_receipt(access_receipt_by_id(eraser, receipt_id, of_all_agents=_sees_all(caller))))


def _in_person(request: HttpRequest, agent_id: UUID) -> Person:
    caller = erasing_caller(request, agent_id, keys_need=())[1]
    if not isinstance(caller, Person):
        raise Forbidden("Only a signed-in person can do this.", code="person_required")
    return caller


def _sees_all(caller: Person | KeyHolder) -> bool:
    return caller.is_admin if isinstance(caller, Person) else caller.is_for_all_agents
