from django.http import HttpRequest, HttpResponse
from ninja import Query, Router

from hyperstruck.api.base import reply
from hyperstruck.api.callers import calling
from hyperstruck.api.paging import Paged
from hyperstruck.models import Agent
from hyperstruck.purposes import Purpose

router = Router()


@router.get("/agents")
def list_agents(request: HttpRequest, query: Query[Paged]) -> HttpResponse:
    with calling(request, need="agents:read", purpose=Purpose.READ) as call:
        agents = Agent.objects.filter(id__any=call.scope.agent_ids)
        page, cursor = query.page(call.scope.organization_id, agents, ("created_at", "id"))
    return reply({"items": [{"id": agent.id, "name": agent.name} for agent in page], "next_cursor": cursor})
