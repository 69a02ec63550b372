from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import BaseModel

from hyperstruck.api.base import reply
from hyperstruck.api.callers import calling
from hyperstruck.api.description import needs
from hyperstruck.api.paging import Paged
from hyperstruck.models import Agent
from hyperstruck.purposes import Purpose

router = Router(tags=["Agents"])


class NamedAgent(BaseModel):
    id: UUID
    name: str


class AgentPage(BaseModel):
    items: list[NamedAgent]
    next_cursor: str | None


@router.get("/agents", response=AgentPage, openapi_extra=needs("agents:read"))
def list_agents(request: HttpRequest, query: Query[Paged]) -> HttpResponse:
    """List agents.

    Gives the agents that the caller may use. This is how a name becomes an `agent_id`.
    """
    with calling(request, need="agents:read", purpose=Purpose.READ) as call:
        agents = Agent.objects.filter(id__any=call.scope.agent_ids)
        page, cursor = query.page(call.scope.organization_id, agents, ("created_at", "id"))
    return reply({"items": [{"id": agent.id, "name": agent.name} for agent in page], "next_cursor": cursor})
