"""Conflicts, verdicts, corrections and undo."""

from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, ConfigDict, Field

from claims.actions.corrections import Correction, correct
from claims.actions.undo import undo
from claims.actions.verdicts import give_verdict
from claims.api.reads import ForEndUser, reading
from claims.api.shapes.decisions import Corrected, DecisionPage, LinesTouched, VerdictGiven
from claims.api.shapes.reads import ToDecidePage
from claims.api.writes import CurationWrite, asking, lines_touched
from claims.directory import mention_of_entity
from claims.episodes import Label, Time
from claims.history import undone_among
from claims.look_alikes import duplicate_of, open_duplicates
from claims.models import Decision
from claims.recall import lists
from claims.recall.items import in_detail, load_items
from claims.rules.states import LineState, Mode
from claims.rules.values import LONGEST_VALUE, Value, absent, as_text, typed
from hyperstruck.api.base import reply
from hyperstruck.api.callers import calling
from hyperstruck.api.description import needs
from hyperstruck.api.paging import Paged
from hyperstruck.errors import NotFound, Refusal
from hyperstruck.keyset import rows_after
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped

router = Router(tags=["Decisions"])


class ToDecide(ForEndUser):
    kind: Literal["conflict", "duplicate"] | None = None
    entity: UUID | None = None
    raised_after: Time | None = None
    order: Literal["newest", "oldest"] | None = None


class Verdict(CurationWrite):
    statement_id: UUID
    outcome: Literal["stands", "both"]


class GivenValue(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    type: Literal["text", "number", "time", "quantity", "money", "boolean", "entity", "none"]
    text: Annotated[str, Field(max_length=LONGEST_VALUE)] | None = None
    number: int | float | None = None
    unit: Label | None = None
    currency: Label | None = None
    time: Label | None = None
    time_end: Label | None = None
    zone: Label | None = None

    def read(self) -> Value:
        """As a source that wrote the same would be read, so that the two compare by meaning."""
        if self.type == "none":
            return absent("none")
        if self.number is not None and self.type in ("number", "quantity", "money"):
            marks = self.currency if self.type == "money" else self.unit
            return typed(f"{self.number} {marks}" if marks and self.type != "number" else self.text or self.number)
        text = " to ".join(filter(None, (self.time, self.time_end))) if self.type == "time" and self.time else self.text
        if not text or not text.strip():
            raise Refusal(f"A value of the type {self.type} needs its text, number or time.")
        return as_text(text, kind="entity") if self.type == "entity" else typed(text)


class NewStatement(CurationWrite):
    replaces: UUID | None = None
    entity_id: UUID | None = None
    attribute_id: UUID | None = None
    value: GivenValue | None = None
    qualifiers: Annotated[dict[Label, Label], Field(max_length=20)] | None = None
    as_of: Time | None = None
    ended_because: Literal["wrong", "changed"] | None = None
    related_entity_id: UUID | None = None
    mode: Mode | None = None
    due_at: Time | None = None
    holder_entity_id: UUID | None = None
    recipient_entity_id: UUID | None = None


@router.get("/agents/{agent_id}/to-decide", response=ToDecidePage, openapi_extra=needs("claims:read", reveals=True))
def to_decide(request: HttpRequest, agent_id: UUID, query: Query[ToDecide]) -> HttpResponse:
    """List what needs deciding.

    Gives the lines in conflict and the entities that look alike, newest first by default.
    """
    with reading(request, agent_id, query.user_id) as call:
        scope, sign = call.scope, "" if query.order == "oldest" else "-"
        lines = lists.lines_where(scope, entity=query.entity, state=LineState.CONFLICTING.value)
        kinds: dict[str, tuple[QuerySet[Any], str, str]] = {
            "conflict": (lines.only("line", "changed_at"), "changed_at", "line"),
            "duplicate": (open_duplicates(scope, query.entity), "raised_at", "id"),
        }
        found: list[tuple[datetime, UUID, str, Any]] = []
        total, after = 0, query.position(agent_id)
        for kind, (rows, when, own_id) in ((kind, each) for kind, each in kinds.items() if query.kind in (None, kind)):
            rows = rows.filter(**{f"{when}__gt": query.raised_after}) if query.raised_after else rows
            total += rows.count()
            rest = rows_after(rows, (sign + when, sign + own_id), after)[: query.limit + 1]
            found += [(getattr(row, when), getattr(row, own_id), kind, row) for row in rest]
        page = sorted(found, key=lambda each: each[:2], reverse=bool(sign))[: query.limit]
        items = load_items([own_id for _, own_id, kind, _ in page if kind == "conflict"])
        conflicts = iter(in_detail(scope, items, None, hides_personal=call.hides_personal))
        entries = [
            {"kind": kind, kind: next(conflicts) if kind == "conflict" else duplicate_of(row)} for *_, kind, row in page
        ]
    cursor = query.cursor_at(agent_id, list(map(str, page[-1][:2]))) if len(found) > query.limit else None
    return reply({"entries": entries, "groups": [], "total": total, "cursor": cursor})


@router.post("/agents/{agent_id}/verdicts", response=VerdictGiven, openapi_extra=needs("claims:correct", 409))
def verdict(request: HttpRequest, agent_id: UUID, body: Verdict) -> HttpResponse:
    """Settle a conflict.

    Says that one statement stands, or that both do. Only a person can settle a protected change or a payment route.
    """
    ask = asking(request, agent_id, body, keys_need="claims:correct")
    decisions = give_verdict(ask=ask, claim_id=body.statement_id, both=body.outcome == "both")
    return reply(lines_touched(ask, decisions) | {"verdict_ids": [decision.id for decision in decisions]})


@router.post("/agents/{agent_id}/statements", response=Corrected, openapi_extra=needs("claims:correct", 409))
def correction(request: HttpRequest, agent_id: UUID, body: NewStatement) -> HttpResponse:
    """Correct a claim.

    Send `replaces`, whose other fields carry over, or `entity_id`, `attribute_id` and `value` for a line that exists. A
    key's change to a protected value waits for a person.
    """
    ask = asking(request, agent_id, body, keys_need="claims:correct")
    related_id, value = body.related_entity_id or body.recipient_entity_id, body.value
    if body.related_entity_id and value and value.type == "entity" and not value.text:
        with scoped(ask.actor.viewing()):
            if not (related := mention_of_entity(str(body.related_entity_id))):
                raise NotFound("There is no such entity.")
        value = value.model_copy(update={"text": related.label})
    wanted = Correction(
        replaces=body.replaces,
        entity_id=body.entity_id or body.holder_entity_id,
        attribute_id=body.attribute_id,
        qualifiers=body.qualifiers,
        value=value.read() if value else None,
        effective_at=body.as_of,
        was_wrong=body.ended_because != "changed",
        related_id=related_id,
        mode=body.mode,
        due_at=body.due_at,
    )
    decisions = correct(ask=ask, correction=wanted)
    return reply(lines_touched(ask, decisions) | {"statement_id": decisions[0].subject_id})


@router.get("/agents/{agent_id}/decisions", response=DecisionPage, openapi_extra=needs("claims:curate"))
def list_decisions(request: HttpRequest, agent_id: UUID, query: Query[Paged]) -> HttpResponse:
    """List decisions.

    Gives what has been decided about the agent's claims, newest first.
    """
    with calling(request, need="claims:curate", purpose=Purpose.CURATE, agent_id=agent_id):
        page, cursor = query.page(agent_id, Decision.objects.filter(agent_id=agent_id), ("-at", "-id"))
        undone = undone_among([decision.request_id for decision in page if decision.request_id])
    shown = ("id", "kind", "request_id", "subject_id", "claim_id", "actor_label", "note", "undoes", "at")
    items = [{name: getattr(each, name) for name in shown} | {"is_undone": each.request_id in undone} for each in page]
    return reply({"items": items, "next_cursor": cursor})


@router.post(
    "/agents/{agent_id}/decisions/{decided_by}/undo", response=LinesTouched, openapi_extra=needs("claims:correct", 409)
)
def undo_decision(request: HttpRequest, agent_id: UUID, decided_by: UUID, body: CurationWrite) -> HttpResponse:
    """Undo a decision.

    `decided_by` is the `request_id` of the request to take back, or the id of a decision that it made. A key can take
    back only its own.
    """
    ask = asking(request, agent_id, body, keys_need="claims:correct")
    return reply(lines_touched(ask, undo(ask=ask, decided_by=decided_by)))
