from typing import Annotated
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Router
from pydantic import BaseModel, Field, StrictInt

from claims.episodes import Label
from claims.recall.citations import resolve_citation
from documents.citation import Citation
from hyperstruck.api.base import reply
from hyperstruck.api.callers import calling
from hyperstruck.purposes import Purpose

router = Router()

Offset = Annotated[StrictInt, Field(ge=0, lt=2**31)]


class Address(BaseModel):
    doc_id: str
    text_sha256: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    segmenter_version: Label
    unit_index: Offset
    start: Offset
    end: Offset | None = None


class Cited(BaseModel):
    citation: Address
    user_id: Label | None = None


@router.post("/agents/{agent_id}/documents/citations:resolve")
def resolve(request: HttpRequest, agent_id: UUID, body: Cited) -> HttpResponse:
    citation = Citation(**body.citation.model_dump())
    with calling(request, need="claims:read", purpose=Purpose.READ, agent_id=agent_id, user_id=body.user_id) as call:
        return reply(resolve_citation(scope=call.scope, citation=citation, hides_personal=call.hides_personal))
