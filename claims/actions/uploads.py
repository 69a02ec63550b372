"""What a person does with files. Uploading approves nothing: each claim is admitted as if a key had sent it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import NamedTuple
from uuid import UUID

from claims.rules.reach import OPEN_CHANNELS
from documents import blobs, formats
from documents.citation import document_id as id_of_document
from documents.models import Version
from documents.shelf import access_document_by_id, open_version
from documents.uploads import Accepted, Upload, accept_upload, harmless
from hyperstruck import jobs
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.models import AuditEvent, Job
from hyperstruck.scope import Scope, scoped

OUR_OWN = "own"


class File(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Declared:
    """What the person says of the files."""

    writer: str  # OUR_OWN, or the open channel that they came through
    source: str = ""
    written_at: datetime | None = None
    relation: Version.Relation = Version.Relation.AMENDS
    scopes: Sequence[str] = ()


class NamesTaken(Conflict):
    def __init__(self, documents: dict[str, UUID]) -> None:
        super().__init__(f"Nothing was stored. Another document is already named {', '.join(documents)}.")
        self.documents = documents


def may_upload(person: Person, agent_id: UUID) -> bool:
    return person.may(Right.CURATE, agent_id) or person.may(Right.CHANGE, agent_id)


def require_uploader(person: Person, agent_id: UUID) -> Scope:
    if not may_upload(person, agent_id):
        person.require(Right.CURATE, agent_id)
    return person.viewing(agent_id)


def may_reveal(person: Person, agent_id: UUID) -> bool:
    return person.may(Right.CURATE, agent_id) and person.may(Right.CHANGE, agent_id)


def require_revealer(person: Person, agent_id: UUID) -> Scope:
    person.require(Right.CURATE, agent_id)
    person.require(Right.CHANGE, agent_id)
    return person.viewing(agent_id)


def upload_documents(
    *, person: Person, agent_id: UUID, files: Sequence[File], declared: Declared, keeps_apart: bool, now: datetime
) -> list[Accepted]:
    """All or none. A file never becomes a version of the document that has its name: that is refused, or kept apart."""
    accepted, taken = [], {}
    with scoped(require_uploader(person, agent_id).writing("")) as scope:
        # In one order, so that two requests which share names cannot each wait for the other.
        for file in sorted(files):
            name = re.sub(r"\.{2,}", ".", harmless(file.name))
            for attempt in count(1) if keeps_apart else [1]:
                upload = _upload(person, name if attempt == 1 else f"upload-{attempt}/{name}", file, declared, now)
                try:
                    accepted.append(
                        accept_upload(scope=scope, upload=upload, content=file.content, now=now, expected="")
                    )
                    break
                except Conflict as conflict:
                    if conflict.code != Conflict.code:
                        raise
            else:
                taken[name] = id_of_document(agent_id, name)
        if taken:
            raise NamesTaken(taken)
    return accepted


def upload_version(
    *, person: Person, agent_id: UUID, document_id: UUID, file: File, declared: Declared, follows: str, now: datetime
) -> Accepted:
    """`follows` is the version that the person took to be the latest."""
    with scoped(require_uploader(person, agent_id)) as viewing:
        document = access_document_by_id(viewing, document_id)
        with scoped(viewing.writing(document.end_user)) as scope:
            upload = _upload(person, document.doc_id, file, declared, now)
            return accept_upload(scope=scope, upload=upload, content=file.content, now=now, expected=follows)


def retry_upload(*, person: Person, agent_id: UUID, document_id: UUID, now: datetime) -> None:
    with scoped(require_uploader(person, agent_id)) as scope:
        document = access_document_by_id(scope, document_id)
        failed = Job.objects.select_for_update(skip_locked=True).filter(state=Job.State.FAILED)
        if not (job := failed.filter(id__any=[document.job_id]).first()):
            raise Conflict("There is nothing to try again: it has been tried since, or the file was not kept.")
        jobs.retry(job)
        _audit(person, "job_retried", job.id, now)


def download_original(*, person: Person, agent_id: UUID, document_id: UUID, version_id: UUID, now: datetime) -> bytes:
    """Nothing in it is masked, so it is a reveal."""
    with scoped(require_revealer(person, agent_id)) as scope:
        version = open_version(access_document_by_id(scope, document_id), version_id).version
        try:
            content = blobs.read(document_id, version.sha256) if version.keeps_original else None
        except FileNotFoundError:  # a version that came with obligations is named after those too
            content = None
        if content is None:
            raise NotFound("The original of this version was not kept.")
        _audit(person, "original_downloaded", document_id, now)
        return content


def _upload(person: Person, doc_id: str, file: File, declared: Declared, now: datetime) -> Upload:
    if not (document_type := formats.type_of(file.name)):
        raise Refusal(f"{harmless(file.name)} is not of a type that can be read. Nothing was stored.")
    if not file.content:
        raise Refusal(f"{harmless(file.name)} is empty. Nothing was stored.")
    if declared.written_at and declared.written_at > now:
        raise Refusal("The date on which it was written cannot be in the future.")
    return Upload(
        doc_id=doc_id,
        document_type=document_type,
        actor=(person.user.id, str(person.user)),
        # To declare an ordinary channel would switch off the detection of invoices and bank notices.
        channel=None
        if declared.writer == OUR_OWN
        else declared.writer
        if declared.writer in OPEN_CHANNELS
        else "unknown",
        relation=declared.relation,
        complete_scopes=list(declared.scopes),
        file_name=file.name,
        source_id=declared.source,
        occurred_at=declared.written_at,
    )


def _audit(person: Person, kind: str, subject_id: UUID, now: datetime) -> None:
    organization_id = person.membership.organization_id
    AuditEvent.objects.create(
        organization_id=organization_id, kind=kind, actor_id=person.user.id, subject_id=subject_id, at=now
    )
