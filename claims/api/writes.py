"""What the curation writes share."""

from collections.abc import Sequence
from typing import Annotated
from uuid import UUID

from django.http import HttpRequest
from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field

from claims.actions.desk import Actor, Ask
from claims.episodes import Label
from claims.models import Decision
from claims.recall.items import in_detail, load_items
from claims.statements import Json
from hyperstruck.access import Person
from hyperstruck.api.callers import calling
from hyperstruck.purposes import Purpose
from hyperstruck.scope import end_user_key, scoped


class CurationWrite(BaseModel):
    model_config = ConfigDict(extra="forbid")

    request_id: UUID
    note: Annotated[str, Field(max_length=2000)] | None = None
    revision: int | None = None
    user_id: Label | None = Field(None, description="A key without `claims:curate` needs it for an end user's claim.")


def asking(request: HttpRequest, agent_id: UUID, body: CurationWrite, *, keys_need: str | None = None) -> Ask:
    """A key may ask only where `keys_need` names a scope. Elsewhere the action tells it that a person is needed."""
    with calling(request, need=keys_need, purpose=Purpose.READ, agent_id=agent_id) as call:
        caller, (actor_id, label) = call.caller, call.actor
    if isinstance(caller, Person):
        actor = Actor.of(caller, agent_id)
    else:
        sees_held, end_user = "claims:curate" in caller.scopes, end_user_key(body.user_id)
        actor = Actor(actor_id, label, call.scope.organization_id, agent_id, sees_held=sees_held, end_user=end_user)
    return Ask(actor, body.request_id, timezone.now(), body.revision, body.note or "")


def lines_touched(ask: Ask, decisions: Sequence[Decision]) -> Json:
    claims = [decision.claim for decision in decisions if decision.claim]
    with scoped(ask.actor.viewing(claims[0].end_user if claims else "")) as scope:
        items = load_items(dict.fromkeys(claim.line for claim in claims))
        return {"request_id": ask.request_id, "claims": in_detail(scope, items, "cited", hides_personal=False)}
