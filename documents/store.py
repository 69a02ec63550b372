"""Stores scanned tool results as versions of documents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from uuid import UUID

from documents import blobs
from documents.citation import Citation, document_id, text_id, unit_id
from documents.masking import Span
from documents.models import TOOL_RESULT, Document, Text, Unit, Version
from hyperstruck.ids import derived_id
from hyperstruck.rows import append, fetch, insert
from hyperstruck.scope import Scope


@dataclass(frozen=True)
class Draft:
    """One version, ready to store."""

    agent_id: UUID
    doc_id: str
    title: str
    channel: str
    source: str
    content: bytes
    segmenter_version: str
    units: Sequence[str]
    masked_spans: Sequence[Sequence[Span]]  # for each unit
    tool: str = ""

    @cached_property
    def document_id(self) -> UUID:
        return document_id(self.agent_id, self.doc_id)

    @cached_property
    def sha256(self) -> str:
        return blobs.sha256_of(self.content)

    @cached_property
    def text(self) -> bytes:
        return "\n".join(self.units).encode()

    @cached_property
    def text_sha256(self) -> str:
        return blobs.sha256_of(self.text)

    @cached_property
    def text_id(self) -> UUID:
        return text_id(self.document_id, self.text_sha256, self.segmenter_version)

    @cached_property
    def version_id(self) -> UUID:
        return derived_id("version", self.document_id, self.sha256)

    def cite(self, index: int) -> Citation:
        return Citation(self.doc_id, self.text_sha256, self.segmenter_version, index, 0, len(self.units[index]))


def store_versions(*, scope: Scope, drafts: Sequence[Draft], now: datetime) -> None:
    with storing_versions(scope=scope, drafts=drafts, now=now):
        pass


@contextmanager
def storing_versions(*, scope: Scope, drafts: Sequence[Draft], now: datetime) -> Iterator[None]:
    """Five statements for any number of drafts. The files are written while the block runs, if they are new."""
    documents = {draft.document_id: _document(scope, draft, now) for draft in drafts}
    known = fetch("SELECT id FROM documents_document WHERE id = ANY(%s::uuid[])", [list(documents)])
    insert(documents.values(), update=("head_version",))
    texts = {draft.text_id: draft for draft in drafts}
    versions = {draft.version_id: draft for draft in drafts}
    new_texts = [texts[each] for each in insert([_text(scope, draft) for draft in texts.values()])]
    new_versions = [versions[each] for each in insert([_version(scope, d, now) for d in versions.values()])]

    files = defaultdict(list)
    for draft in new_texts:
        files[draft.document_id].append(draft.text)
    for draft in new_versions:
        files[draft.document_id].append(draft.content)
    new_documents = documents.keys() - {each for (each,) in known}
    with blobs.writing(files, new=new_documents):
        append([unit for draft in new_texts for unit in _units(scope, draft)])
        yield


def _document(scope: Scope, draft: Draft, now: datetime) -> Document:
    return Document(
        id=draft.document_id,
        doc_id=draft.doc_id,
        kind=TOOL_RESULT,
        title=draft.title,
        tool=draft.tool,
        head_version=draft.sha256,
        created_at=now,
        **scope.owner,
    )


def _text(scope: Scope, draft: Draft) -> Text:
    return Text(
        id=draft.text_id,
        document_id=draft.document_id,
        sha256=draft.text_sha256,
        segmenter_version=draft.segmenter_version,
        **scope.owner,
    )


def _version(scope: Scope, draft: Draft, now: datetime) -> Version:
    return Version(
        id=draft.version_id,
        document_id=draft.document_id,
        text_id=draft.text_id,
        sha256=draft.sha256,
        size_bytes=len(draft.content),
        channel=draft.channel,
        source=draft.source,
        created_at=now,
        **scope.owner,
    )


def _units(scope: Scope, draft: Draft) -> Iterator[Unit]:
    start, owner = 0, scope.owner
    for index, (unit, spans) in enumerate(zip(draft.units, draft.masked_spans, strict=True)):
        end = start + len(unit)
        yield Unit(
            id=unit_id(draft.text_id, index),
            text_id=draft.text_id,
            index=index,
            start=start,
            end=end,
            masked_spans=spans,
            **owner,
        )
        start = end + 1
