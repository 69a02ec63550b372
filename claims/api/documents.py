"""Storing, reading and listing documents."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import register_converter
from django.urls.converters import PathConverter
from django.utils import timezone
from ninja import Query, Router

from claims.api.erasure import erasing_caller, receipt_of
from claims.api.reads import ForEndUser, reading
from claims.api.receipts import document_receipt
from claims.api.shapes.documents import DocumentPage, DocumentWithVersions, Stored
from claims.api.shapes.erasure import DocumentReceipt
from claims.api.shapes.upload import described_upload
from claims.api.upload_request import upload_in
from claims.episodes import Label
from claims.erasure.actions import withdraw_document
from documents import catalogue
from documents.citation import document_id
from documents.uploads import accept_upload, is_tool_result
from hyperstruck.access import Person
from hyperstruck.api.base import reply
from hyperstruck.api.callers import calling
from hyperstruck.api.description import needs
from hyperstruck.errors import NotFound
from hyperstruck.purposes import Purpose
from hyperstruck.scope import end_user_key

router = Router(tags=["Documents"])


class _AnyText(PathConverter):
    regex = "(?s:.*)"  # so that an empty id, or one with a line break, is refused with its reason


register_converter(_AnyText, "text")


@router.get("/agents/{agent_id}/documents", response=DocumentPage, openapi_extra=needs("claims:read"))
def list_documents(request: HttpRequest, agent_id: UUID, query: Query[ForEndUser]) -> HttpResponse:
    """List documents.

    Gives the agent's uploads, oldest first.
    """
    with reading(request, agent_id, query.user_id) as call:
        page, cursor = query.page(agent_id, catalogue.uploads_of(call.scope), catalogue.OLDEST_FIRST)
        return reply({"items": list(map(catalogue.summary_of, page)), "next_cursor": cursor})


@router.get(
    "/agents/{agent_id}/documents/{text:doc_id}", response=DocumentWithVersions, openapi_extra=needs("claims:read")
)
def get_document(request: HttpRequest, agent_id: UUID, doc_id: str, user_id: Label | None = None) -> HttpResponse:
    """Get a document.

    Gives its state and its versions. A superseded version can still be cited.
    """
    with reading(request, agent_id, user_id) as call:
        document = catalogue.access_document(call.scope, doc_id)
        return reply(catalogue.summary_of(document) | {"versions": catalogue.versions_of(document)})


@router.put(
    "/agents/{agent_id}/documents/{text:doc_id}",
    response={200: Stored, 202: Stored},
    openapi_extra=needs("agents:write", 409) | described_upload(),
)
def put_document(request: HttpRequest, agent_id: UUID, doc_id: str, user_id: Label | None = None) -> HttpResponse:
    """Store a version of a document.

    New bytes get 202 and are read in the background; those of the current version get 200. `doc_id` is the caller's own
    key, and may contain `/` and `:`.
    """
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


@router.delete(
    "/agents/{agent_id}/documents/{text:doc_id}", response=DocumentReceipt, openapi_extra=needs("agents:write")
)
def delete_document(
    request: HttpRequest, agent_id: UUID, doc_id: str, user_id: Label | None = None, dry_run: bool = False
) -> HttpResponse:
    """Withdraw a document.

    Destroys its key, cancels any reading of it, and removes what was derived from it. A repeat returns the same
    receipt. A person needs the right to erase. To withdraw a tool result, a key also needs `claims:curate`.
    """
    eraser, caller = erasing_caller(request, agent_id, keys_need=("agents:write",))
    sees_held = isinstance(caller, Person) or "claims:curate" in caller.scopes
    is_result = is_tool_result(doc_id)
    if is_result and not sees_held:  # its being there can betray a held claim
        raise NotFound("There is no such document.")
    own_id = document_id(agent_id, doc_id, "" if is_result else end_user_key(user_id))
    receipt = receipt_of(withdraw_document(eraser=eraser, document_id=own_id), dry_run)
    return reply(document_receipt(receipt, doc_id, counts_held=sees_held))
