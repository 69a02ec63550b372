"""Storing, reading and listing documents."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import register_converter
from django.urls.converters import PathConverter
from django.utils import timezone
from ninja import Query, Router

from claims.api.reads import ForEndUser, reading
from claims.api.upload_request import upload_in
from claims.episodes import Label
from documents import catalogue
from documents.uploads import accept_upload
from hyperstruck.api.base import reply
from hyperstruck.api.callers import calling
from hyperstruck.purposes import Purpose

router = Router()


class _AnyText(PathConverter):
    regex = "(?s:.*)"  # so that an empty id, or one with a line break, is refused with its reason


register_converter(_AnyText, "text")


@router.get("/agents/{agent_id}/documents")
def list_documents(request: HttpRequest, agent_id: UUID, query: Query[ForEndUser]) -> HttpResponse:
    with reading(request, agent_id, query.user_id) as call:
        page, cursor = query.page(agent_id, catalogue.uploads_of(call.scope), catalogue.OLDEST_FIRST)
        return reply({"items": list(map(catalogue.summary_of, page)), "next_cursor": cursor})


@router.get("/agents/{agent_id}/documents/{text:doc_id}")
def get_document(request: HttpRequest, agent_id: UUID, doc_id: str, user_id: Label | None = None) -> HttpResponse:
    with reading(request, agent_id, user_id) as call:
        document = catalogue.access_document(call.scope, doc_id)
        return reply(catalogue.summary_of(document) | {"versions": catalogue.versions_of(document)})


@router.put("/agents/{agent_id}/documents/{text:doc_id}")
def put_document(request: HttpRequest, agent_id: UUID, doc_id: str, user_id: Label | None = None) -> HttpResponse:
    with calling(request, need="agents:write", purpose=Purpose.INGEST, agent_id=agent_id, user_id=user_id) as call:
        upload, content = upload_in(request, doc_id, call.actor)
        expected = request.headers.get("If-Match", "").strip('"* ') or None
        accepted = accept_upload(
            scope=call.scope, upload=upload, content=content, now=timezone.now(), expected=expected
        )
        answer = {
            "doc_id": doc_id,
            "version": accepted.version,
            "state": catalogue.summary_of(accepted.document)["state"],
        }
    job_id = accepted.document.job_id if accepted.is_enqueued else None
    return reply(answer | {"enqueued": accepted.is_enqueued, "job_id": job_id}, 202 if job_id else 200)
