"""Finds documents and their versions by id, for people who browse them."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Concat

from documents.catalogue import uploads_of
from documents.models import Document, Text, Unit, Version
from documents.withdrawal import Withdrawn, was_withdrawn
from hyperstruck.errors import NotFound
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope


@dataclass(frozen=True)
class Opened:
    """One version, and its place among the others."""

    version: Version
    ids: list[UUID]  # of all of the document's versions, oldest first

    @property
    def number(self) -> int:
        return self.ids.index(self.version.id) + 1

    @property
    def previous_id(self) -> UUID | None:
        return self.ids[self.number - 2] if self.number > 1 else None

    @property
    def next_id(self) -> UUID | None:
        return self.ids[self.number] if self.number < len(self.ids) else None


def access_document_by_id(scope: Scope, document_id: UUID, *, or_tool_result: bool = False) -> Document:
    """A tool result's being there can betray a held claim, so only a curator finds one, or is told that it went."""
    document = Document.objects.filter(id=document_id, is_withdrawn=False).select_related("job").first()
    if not document and scope.purpose == Purpose.CURATE and was_withdrawn([document_id]):
        raise Withdrawn
    if not document or not (document.job_id or (or_tool_result and scope.purpose == Purpose.CURATE)):
        raise NotFound("There is no such document.")
    return document


def newest_uploads(scope: Scope, search: str = "") -> QuerySet[Document]:
    uploads = uploads_of(scope).select_related(None).prefetch_related("job").order_by("-created_at", "-id")
    uploads = uploads.alias(names=Concat("doc_id", Value(" "), "title", Value(" "), "file_name"))
    for word in search.split():
        uploads = uploads.filter(names__icontains=word)
    return uploads


def uploads_among(ids: list[UUID]) -> list[Document]:
    found = {
        each.id: each
        for each in Document.objects.filter(id__any=ids, is_withdrawn=False).select_related("job")
        if each.job
    }
    return [found[each] for each in dict.fromkeys(ids) if each in found]


def history_of(document: Document) -> QuerySet[Version]:
    """Oldest first."""
    return Version.objects.filter(document=document).order_by("created_at", "id")


def open_version(document: Document, version_id: UUID | None) -> Opened:
    """The current one, unless another is named."""
    versions = history_of(document)
    wanted = Q(id=version_id) if version_id else Q(sha256=document.head_version)
    if not (version := versions.filter(wanted).select_related("text").last()):
        raise NotFound("There is no such version.")
    return Opened(version, list(versions.values_list("id", flat=True)))


def version_that_said(document_id: UUID, text_sha256: str, arrived_at: datetime) -> Version | None:
    """Several versions can have one text. It is the last of them that had come by then."""
    versions = list(Version.objects.filter(document_id=document_id, text__sha256=text_sha256).order_by("created_at"))
    return next((each for each in reversed(versions) if each.created_at <= arrived_at), next(iter(versions), None))


def access_unit_of(version: Version, unit_id: UUID) -> Unit:
    """As any segmenter split the version's text."""
    unit = Unit.objects.filter(id=unit_id).select_related("text").first()
    if not unit or (unit.text.document_id, unit.text.sha256) != (version.document_id, version.text.sha256):
        raise NotFound("There is no such sentence in this version.")
    return unit


def units_at(text: Text, indexes: list[int]) -> list[Unit]:
    units = list(Unit.objects.filter(text=text, index__any=indexes).order_by("index"))
    for unit in units:
        unit.text = text
    return units


def count_units(text: Text) -> int:
    last = Unit.objects.filter(text=text).order_by("-index").values_list("index", flat=True).first()
    return 0 if last is None else last + 1
