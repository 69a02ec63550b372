"""From a citation to its words, and from a document to what cites it."""

from typing import Annotated
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from claims.api.documents import put_document
from claims.api.reads import ForEndUser, reading
from claims.api.shapes.documents import CitingPage, Lineage, Passages, Quote
from claims.episodes import Label
from claims.recall.citations import claims_citing, resolve_citation
from claims.recall.lineage import lineage_of
from claims.recall.passages import search_passages
from documents.catalogue import access_document
from documents.citation import Citation
from hyperstruck.api.base import reply
from hyperstruck.api.callers import calling
from hyperstruck.api.description import needs
from hyperstruck.purposes import Purpose

router = Router(tags=["Citations"])

Offset = Annotated[StrictInt, Field(ge=0, lt=2**31)]
Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class Address(BaseModel):
    doc_id: str
    text_sha256: Sha256
    segmenter_version: Label
    unit_index: Offset
    start: Offset
    end: Offset | None = None


class Cited(BaseModel):
    citation: Address
    user_id: Label | None = None


class CitedBy(ForEndUser):
    doc_id: str
    text_sha256: Sha256 | None = None
    unit_index: Offset | None = None


class PassageQuestion(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: Annotated[str, Field(min_length=1, max_length=4000)]
    limit: Annotated[int, Field(ge=1, le=200)] | None = None
    user_id: Label | None = None


class LineageQuery(BaseModel):
    doc_id: str
    version: Sha256 | None = None
    unit_index: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    user_id: Label | None = None


@router.post(
    "/agents/{agent_id}/documents/citations:resolve", response=Quote, openapi_extra=needs("claims:read", reveals=True)
)
def resolve(request: HttpRequest, agent_id: UUID, body: Cited) -> HttpResponse:
    """Quote a citation.

    Gives the words that a citation points to. One that is unknown, or not the caller's to read, is a 200 with the
    outcome `missing`.
    """
    citation = Citation(**body.citation.model_dump())
    with reading(request, agent_id, body.user_id) as call:
        return reply(resolve_citation(scope=call.scope, citation=citation, hides_personal=call.hides_personal))


@router.post("/agents/{agent_id}/documents/cited-by", response=CitingPage, openapi_extra=needs("claims:read"))
def cited_by(request: HttpRequest, agent_id: UUID, body: CitedBy) -> HttpResponse:
    """List what cites a document.

    Gives the statements that cite a document, one text of it, or one unit.
    """
    with reading(request, agent_id, body.user_id) as call:
        cited, after = (
            claims_citing(call.scope, body.doc_id, body.text_sha256, body.unit_index),
            body.position(agent_id),
        )
        found = cited.page(after=after, limit=body.limit + 1)
        page, is_last = found[: body.limit], len(found) <= body.limit
        total = len(page) if is_last and not after else cited.count()
    items = [{"statement_id": each.record_id, "citation": each.citation} for each in page]
    cursor = None if is_last else body.cursor_at(agent_id, page[-1].position)
    return reply({"items": items, "total": total, "next_cursor": cursor})


@router.post(
    "/agents/{agent_id}/documents/passages:search", response=Passages, openapi_extra=needs("claims:read", reveals=True)
)
def passages(request: HttpRequest, agent_id: UUID, body: PassageQuestion) -> HttpResponse:
    """Search passages.

    Finds sentences and rows of current versions, by meaning. Without `claims:curate` it leaves out reachable documents
    and whatever a held claim cites.
    """
    with reading(request, agent_id, body.user_id) as call:
        items = search_passages(scope=call.scope, question=body.question, limit=body.limit or 10)
    return reply({"items": items or [], "degraded": "embedding_unavailable" if items is None else None})


@router.get("/agents/{agent_id}/lineage", response=Lineage, openapi_extra=needs("claims:curate"))
def lineage(request: HttpRequest, agent_id: UUID, query: Query[LineageQuery]) -> HttpResponse:
    """Follow a document forward.

    Gives a graph of its versions, their cited units, the claims, what replaced those, and the runs that were told.
    """
    with calling(
        request, need="claims:curate", purpose=Purpose.CURATE, agent_id=agent_id, user_id=query.user_id
    ) as call:
        document = access_document(call.scope, query.doc_id, or_tool_result=True)
        return reply(lineage_of(document, version=query.version, unit_index=query.unit_index))


def put_under_a_routes_name(request: HttpRequest, agent_id: UUID) -> HttpResponse:
    return put_document(request, agent_id, request.path.rpartition("/")[2])


for name in ("citations:resolve", "cited-by", "passages:search"):
    router.put(f"/agents/{{agent_id}}/documents/{name}", include_in_schema=False)(put_under_a_routes_name)
