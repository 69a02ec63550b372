"""Makes an upload that has been read its document's current version."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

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


class NewVersion(NamedTuple):
    document: Document
    row: Version
    files: list[bytes]
    declared: dict[str, object]  # of the document


def new_version(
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
) -> NewVersion:
    """`upload` is scanned and masked."""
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
    declared = {"title": upload.title, "file_name": upload.file_name, "occurred_at": upload.occurred_at}
    return NewVersion(document, version, kept, {name: value for name, value in declared.items() if value})


@contextmanager
def adding_versions(versions: Sequence[NewVersion]) -> Iterator[None]:
    """Each of another document. The block stores their editions, and the files are written meanwhile."""
    files = {each.document.id: each.files for each in versions}
    with blobs.writing(files, new={each.document.id for each in versions if not each.document.head_id}):
        yield
    insert([each.row for each in versions])
    for document, version, _, declared in versions:
        Document.objects.filter(id=document.id).update(
            head_id=version.id,
            head_version=version.sha256,
            text_id=version.text_id,
            kind=version.document_type,
            channel=version.channel,
            is_reachable=version.is_reachable,
            **declared,
        )
