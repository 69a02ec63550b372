"""Finds and lists uploaded documents, in the caller's scope."""

from typing import Any

from django.db.models import QuerySet

from documents.citation import document_id
from documents.models import Document, Version
from hyperstruck.errors import NotFound
from hyperstruck.models import Job
from hyperstruck.scope import Scope

OLDEST_FIRST = ("created_at", "id")
MOST_VERSIONS = 200
# A job's state as `state`, `ingest` and `extraction_state`.
_STATES = {
    Job.State.QUEUED: ("queued", "queued", "pending"),
    Job.State.RUNNING: ("ingesting", "ingesting", "pending"),
    Job.State.FINISHED: ("ready", "ingested", "done"),
    Job.State.FAILED: ("failed", "failed", "failed"),
    Job.State.REFUSED: ("failed", "failed", "not_eligible"),
}


def documents_named(scope: Scope, doc_id: str) -> list[Document]:
    """An end user's own comes before the one that everyone shares."""
    ids = {document_id(scope.agent_id, doc_id, user) for user in (scope.end_user, "")}
    return sorted(
        Document.objects.filter(id__any=ids, is_withdrawn=False), key=lambda each: each.end_user, reverse=True
    )


def access_document(scope: Scope, doc_id: str, *, or_tool_result: bool = False) -> Document:
    """A hidden document and a missing one are the same. A tool result's being there can betray a held claim."""
    for document in documents_named(scope, doc_id):
        if document.job_id or or_tool_result:
            return document
    raise NotFound("There is no such document.")


def uploads_of(scope: Scope) -> QuerySet[Document]:
    uploads = Document.objects.filter(agent_id=scope.agent_id, job__isnull=False, is_withdrawn=False)
    uploads = uploads.select_related("job", "text")
    return uploads if scope.sees_all_end_users else uploads.filter(end_user__any={"", scope.end_user})


def summary_of(document: Document) -> dict[str, Any]:
    job, text = document.job, document.text
    assert job
    (state, ingest, extraction), reason = _STATES[Job.State(job.state)], job.reason or None
    return {
        "id": document.id,
        "doc_id": document.doc_id,
        "state": state,
        "reason": reason,
        "ingest": ingest,
        "ingest_error": reason if state == "failed" else None,
        "extraction_state": extraction,
        "head_version": document.head_version or None,
        "text_sha256": text and text.sha256,
        "segmenter_version": text and text.segmenter_version,
        "title": document.title or None,
        "file_name": document.file_name or None,
        "channel": document.channel or None,
        "occurred_at": document.occurred_at,
    }


def versions_of(document: Document) -> list[dict[str, Any]]:
    """The latest ones, oldest first."""
    versions = Version.objects.filter(document=document).select_related("text").order_by("-created_at")[:MOST_VERSIONS]
    return [
        {
            "version": each.sha256,
            "state": "current" if each.id == document.head_id else "superseded",
            "document_type": each.document_type,
            "size_bytes": each.size_bytes,
            "relation": each.relation,
            "complete_scopes": each.complete_scopes,
            "retention_class": "standard",
            "previous_version": each.previous_version or None,
            "text_sha256": each.text.sha256,
            "keeps_original": each.keeps_original,
            "unread": each.unread,
            "created_at": each.created_at,
        }
        for each in reversed(versions)
    ]
