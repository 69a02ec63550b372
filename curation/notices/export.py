from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.utils import timezone
from django.views.decorators.http import require_POST

from claims.recall.export import export_agent
from curation.downloads import streamed_download
from curation.pages import page
from hyperstruck.access import Person, Right


@require_POST
@page
def download_claims(request: HttpRequest, person: Person, agent_id: UUID) -> Any:
    person.require(Right.VIEW, agent_id)
    parts = export_agent(person.agents[agent_id], actor=person, now=timezone.now())
    return streamed_download(parts, f"claims-{agent_id.hex[:8]}.jsonl", "application/jsonl")
