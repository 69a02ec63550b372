"""How a version was read: what the next version, or a better reader, has to know. It is kept encrypted."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath

from pydantic import BaseModel

from claims.reading.frames import Frame
from claims.reading.layout import frames_of
from claims.rules import reach
from claims.rules.evidence import Origin
from claims.rules.names import Mention, key_of
from documents import blobs, formats
from documents.models import Document, Version
from documents.outline import Outline
from documents.scan import has_marker
from documents.uploads import Upload

_EDITION = re.compile(r"(?i)\b(?:v|version|rev|revision|edition)?\W?\d[\d.]*\b|\b(?:draft|final|revised|updated)\b")


class Notes(BaseModel):
    origin: Origin
    said_at: datetime
    declared_at: datetime | None
    is_late: bool  # it is dated before the version that it followed
    is_reachable: bool
    subject: str  # as the caller declared it
    title: str  # the caller's, or its id in words
    about: str  # what it was filed under, for want of a subject
    has_obligations: bool
    is_copy: bool = False  # another document had this text first
    keys: set[str] = set()  # one for each unit that was read, with all that its reading depended on

    def frames(self, outline: Outline) -> list[Frame]:
        return _frames(outline, self.subject, self.title, self.about)


def notes_on(version: Version | None) -> Notes | None:
    return Notes.model_validate_json(blobs.read(version.document_id, version.notes_sha256)) if version else None


def frames_for(upload: Upload, outline: Outline, earlier: Notes | None) -> list[Frame]:
    return _frames(outline, *_subject_and_title(upload, earlier), earlier.about if earlier else "")


def take_notes(document: Document, upload: Upload, frames: list[Frame], earlier: Notes | None, now: datetime) -> Notes:
    """`upload` is scanned and masked. A document keeps its source, so that each version follows on the last."""
    seems_outsiders = any(frame.is_outsiders for frame in frames) or bool(earlier and earlier.is_reachable)
    is_reachable = (
        upload.is_declared_reachable
        or upload.shown_channel in reach.OPEN_CHANNELS
        or upload.document_type == "eml"
        or (seems_outsiders and not upload.channel)
    )
    # A mail's own date is its writer's to choose, like all else in it. An ordinary source's is only the caller's.
    dated = upload.occurred_at or (frames[0].dated if is_reachable else None)
    is_late = bool(earlier and dated and earlier.declared_at and dated < earlier.declared_at)
    said_at = min(dated or now, now)
    source, label = _source(document, upload, frames[0], is_reachable)
    if earlier:
        source, said_at = earlier.origin.source, said_at if is_late else max(said_at, earlier.said_at)
        label = earlier.origin.label if source.startswith("declared:") and not upload.source_id else label
    name, author = upload.title or document.title or upload.doc_id, upload.author or frames[0].sender
    subject, title = _subject_and_title(upload, earlier)
    return Notes(
        origin=Origin(source, label, upload.shown_channel, name, author, upload.actor[1], upload.document_type),
        said_at=said_at,
        declared_at=dated,
        is_late=is_late,
        is_reachable=is_reachable,
        subject=subject,
        title=title,
        about=frames[0].title,
        has_obligations=bool(upload.obligations),
    )


def _subject_and_title(upload: Upload, earlier: Notes | None) -> tuple[str, str]:
    if earlier:
        return _as_name(upload.subject) or earlier.subject, earlier.title
    return _as_name(upload.subject), _as_name(upload.title) or _in_words(upload.doc_id)


def _frames(outline: Outline, subject: str, title: str, about: str) -> list[Frame]:
    frames = frames_of(outline, subject=Mention(name=subject) if subject else None, title=title)
    # "Payments policy, version 2" is still about what "Payments policy" was.
    known = key_of(_EDITION.sub("", about))
    return [replace(f, title=about) if known and key_of(_EDITION.sub("", f.title)) == known else f for f in frames]


def _source(document: Document, upload: Upload, frame: Frame, is_reachable: bool) -> tuple[str, str]:
    if declared := upload.source_id.strip()[:200]:
        return f"declared:{declared.casefold()}", declared
    name = upload.title or document.title or upload.doc_id
    if is_reachable:
        writer = upload.site or frame.sender.casefold()[:200]
        return f"outside:{writer or document.id}", writer or name
    return f"site:{upload.site}" if upload.site else f"document:{document.id}", name


def _as_name(text: str) -> str:
    return text.strip() if key_of(text) and not has_marker(text) else ""


def _in_words(doc_id: str) -> str:
    path = PurePosixPath(doc_id)
    if doc_id.startswith("sha256:"):  # the caller gave it no name
        return ""
    return _as_name(" ".join(re.split(r"[_\s-]+", path.stem if formats.type_of(path.name) else path.name)))
