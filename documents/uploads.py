"""Accepts a version of a document. Reading it is a job's work."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self
from uuid import UUID, uuid4

from pydantic import BaseModel

from documents import blobs
from documents.citation import document_id
from documents.formats.limits import FILE_BYTES
from documents.masking import Masker
from documents.models import Document, Submission, Version
from documents.scan import Scanner
from hyperstruck import jobs
from hyperstruck.errors import BadRequest, Conflict, TooLarge
from hyperstruck.ids import digest
from hyperstruck.models import Job
from hyperstruck.rows import insert
from hyperstruck.scope import Scope

LONGEST_DOC_ID, MOST_SCOPES = 512, 100
_TOOL_RESULT = re.compile(r"tool:[0-9a-f]{32}")
_RESERVED = re.compile(rf"citations:resolve|cited-by|passages:search|{_TOOL_RESULT.pattern}")
_LABELS = ("title", "file_name", "subject", "source_id", "site", "author")
_JOINERS = re.compile(r"_|\.(?=[A-Za-z]{2,8}$)")
_MALFORMED = re.compile(r"\.\.|^/|//|/$|\\|[\x00-\x1f\x7f-\x9f]")


class Upload(BaseModel):
    """What a caller declares about one version. It is as yet unscanned."""

    doc_id: str
    document_type: str
    actor: tuple[UUID, str]
    channel: str | None = None
    is_declared_reachable: bool = False
    relation: Version.Relation = Version.Relation.AMENDS
    complete_scopes: list[str] = []
    title: str = ""
    file_name: str = ""
    subject: str = ""
    source_id: str = ""
    site: str = ""
    author: str = ""
    occurred_at: datetime | None = None
    obligations: list[dict[str, Any]] = []

    version: str = ""  # set when it is accepted
    follows: UUID | None = None  # the job of the upload before it
    replies: dict[str, str] = {}  # what a language model had answered when an outage began

    @property
    def shown_channel(self) -> str:
        return self.channel or ("email" if self.document_type == "eml" else "document_store")

    @property
    def labels(self) -> list[str]:
        return [*(getattr(self, name) for name in _LABELS), *self.complete_scopes]

    def relabelled(self, clean: Callable[[str], str]) -> Self:
        """With each of the caller's own labels passed through `clean`."""
        labels = {name: clean(getattr(self, name)) for name in _LABELS}
        return self.model_copy(update=labels | {"complete_scopes": list(map(clean, self.complete_scopes))})

    def payload(self, content: bytes) -> bytes:
        return self.model_dump_json().encode() + b"\n" + content

    @classmethod
    def from_payload(cls, payload: bytes) -> tuple[Self, bytes]:
        header, _, content = payload.partition(b"\n")
        return cls.model_validate_json(header), content


@dataclass(frozen=True)
class Accepted:
    document: Document
    version: str
    outcome: str  # once it is read: stored, new_version or unchanged

    @property
    def is_enqueued(self) -> bool:
        return self.outcome != "unchanged"


def accept_upload(
    *, scope: Scope, upload: Upload, content: bytes, now: datetime, expected: str | None = None, rings: bool = True
) -> Accepted:
    """`expected` is the version that the caller takes to be the latest."""
    if fault := fault_in_doc_id(upload.doc_id):
        raise BadRequest(fault)
    if not content:
        raise BadRequest("The document is empty.")
    if len(content) > FILE_BYTES.most * FILE_BYTES.unit:
        raise TooLarge(f"The document is over the limit of {FILE_BYTES.most} {FILE_BYTES.what}.")
    own_id = document_id(scope.agent_id, upload.doc_id, scope.end_user)
    insert([Document(id=own_id, doc_id=upload.doc_id, kind=upload.document_type, created_at=now, **scope.owner)])
    # Of copies that arrive at once, one is first. This lock leaves a running job free to add its rows.
    document = Document.objects.select_for_update(no_key=True).filter(id=own_id).first()
    if not document or document.is_withdrawn:
        raise Conflict("The document is being withdrawn. Send it again once that has finished.", code="being_withdrawn")
    latest, version = latest_version_of(document), blobs.sha256_of(content)
    if upload.obligations:  # they are a part of what was sent
        version = digest(version, upload.obligations)
    if expected is not None and latest not in (expected, version):
        raise Conflict("The document has changed since that version. Nothing was stored.")

    document.title = document.title or harmless(upload.title)
    document.file_name = document.file_name or harmless(upload.file_name)
    document.channel = document.channel or upload.shown_channel
    document.occurred_at = document.occurred_at or upload.occurred_at
    if version != latest:
        if document.job:  # the clock was read before the lock was had
            now = max(now, document.job.accepted_at + timedelta(microseconds=1))
        payload = upload.model_copy(update={"version": version, "follows": document.job_id}).payload(content)
        document.job = jobs.enqueue(scope=scope, job_id=uuid4(), kind="upload", payload=payload, now=now, rings=rings)
        insert([Submission(id=document.job.id, document_id=own_id, **scope.owner)])
    elif document.job and document.job.state in Job.UNSUCCESSFUL and document.head_id:
        document.job = Job.objects.get(id=document.head_id)
    document.latest_version = version
    document.save(update_fields=["title", "file_name", "channel", "occurred_at", "job", "latest_version"])
    return Accepted(document, version, "unchanged" if version == latest else "new_version" if latest else "stored")


def latest_version_of(document: Document) -> str:
    """The one that the next would follow, read yet or not. One that failed does not count."""
    has_failed = document.job and document.job.state in Job.UNSUCCESSFUL
    return document.head_version if has_failed else document.latest_version


def is_tool_result(doc_id: str) -> bool:
    return bool(_TOOL_RESULT.fullmatch(doc_id))


def scopes_in(text: str) -> list[str]:
    return [scope.strip() for scope in text.split(",") if scope.strip()]


def harmless(label: str, scanner: Scanner | None = None, masker: Masker | None = None) -> str:
    """A caller's label, fit to be stored. In a file's name, `_` and the extension part words as a space does."""
    scanner, masker = scanner or Scanner(), masker or Masker()
    label = masker.mask(scanner.without_repeats(scanner.text(label.replace("\0", ""))))
    spaced = _JOINERS.sub(" ", label)
    clean = masker.mask(scanner.text(spaced))
    return label if clean == spaced else clean


def fault_in_doc_id(doc_id: str) -> str | None:
    if not 0 < len(doc_id) <= LONGEST_DOC_ID:
        return f"A doc_id has 1 to {LONGEST_DOC_ID} characters."
    if _RESERVED.fullmatch(doc_id):
        return "That doc_id is reserved."
    if _MALFORMED.search(doc_id):
        return "A doc_id cannot have '..', a leading slash, an empty segment, a backslash or a control character."
    if harmless(doc_id) != doc_id:
        return "A doc_id is kept as it is sent, so it cannot hold a secret or a payment route."
    return None
