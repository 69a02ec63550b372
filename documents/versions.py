"""Makes an upload that has been read its document's current version."""

from collections.abc import Iterator
from contextlib import contextmanager

from documents import blobs
from documents.models import Document, Version
from documents.texts import Edition
from documents.uploads import Upload
from hyperstruck.errors import Outage, Refusal
from hyperstruck.models import Job
from hyperstruck.rows import insert
from hyperstruck.scope import Scope


def require_turn(document: Document, upload: Upload, job: Job) -> None:
    """Versions are read in the order in which they came, also when one of them is put off or retried."""
    if upload.follows and Job.objects.filter(id=upload.follows, state__in=Job.WAITING).exists():
        raise Outage("It waits for the version before it.")
    is_given_up = document.job and document.job.id != job.id and document.job.state not in Job.WAITING
    if is_given_up or (document.head and document.head.created_at > job.accepted_at):
        raise Refusal("Another version has been sent since.")


@contextmanager
def adding_version(
    scope: Scope,
    job: Job,
    edition: Edition,
    upload: Upload,
    content: bytes,
    *,
    source: str,
    is_reachable: bool,
    keeps_original: bool,
    unread: list[str],
    notes: bytes,
) -> Iterator[None]:
    """`upload` is scanned and masked. The block stores the edition, and the files are written meanwhile."""
    document = edition.document
    version = Version(
        id=job.id,
        document_id=document.id,
        text_id=edition.id,
        sha256=upload.version,
        size_bytes=len(content),
        channel=upload.shown_channel,
        source=source,
        created_at=job.accepted_at,
        document_type=upload.document_type,
        relation=upload.relation.value,
        complete_scopes=upload.complete_scopes,
        previous_version=document.head_version,
        is_reachable=is_reachable,
        keeps_original=keeps_original,
        unread=unread,
        notes_sha256=blobs.sha256_of(notes),
        **scope.owner,
    )
    kept = [edition.outline.text.encode(), notes, *([content] if keeps_original else [])]
    with blobs.writing({document.id: kept}, new=() if document.head_id else [document.id]):
        yield
    insert([version])
    declared = {"title": upload.title, "file_name": upload.file_name}
    Document.objects.filter(id=document.id).update(
        head_id=version.id,
        head_version=version.sha256,
        text_id=edition.id,
        kind=upload.document_type,
        channel=version.channel,
        is_reachable=is_reachable,
        **{name: value for name, value in (declared | {"occurred_at": upload.occurred_at}).items() if value},
    )
