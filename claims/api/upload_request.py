"""Reads an upload's headers and body, raw or multipart."""

import mimetypes
from functools import cache
from io import BytesIO
from typing import Annotated, Any, Literal
from uuid import UUID
from zoneinfo import available_timezones

import multipart
import pydantic
from django.http import HttpRequest
from ninja.errors import ValidationError
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from claims.episodes import Channel, Label, Site, Time
from claims.rules.reach import OPEN_CHANNELS
from documents import formats
from documents.models import Version
from documents.uploads import MOST_SCOPES, Upload, scopes_in
from hyperstruck import jsontext
from hyperstruck.bodies import MOST_IN_A_SMALL_BODY
from hyperstruck.errors import BadRequest, TooLarge

_MOST_PARTS = 8
_zones = cache(available_timezones)
_IN_LOWER_CASE = BeforeValidator(lambda text: text.lower())


def _known_zone(name: str) -> str:
    if name not in _zones():
        raise ValueError("The time zone must be an IANA name")
    return name


class Headers(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: f"x-document-{name.replace('_', '-')}")

    type: Annotated[Literal[formats.TYPES], _IN_LOWER_CASE] | None = None  # type: ignore[valid-type]
    filename: Annotated[str, Field(max_length=500)] = ""
    channel: Annotated[Channel, _IN_LOWER_CASE] | None = None
    relation: Annotated[Version.Relation, _IN_LOWER_CASE] = Version.Relation.AMENDS
    complete_scopes: Annotated[
        list[Label],
        Field(max_length=MOST_SCOPES),
        BeforeValidator(scopes_in),
    ] = []


class Metadata(BaseModel):
    model_config = ConfigDict(extra="forbid")

    channel: Channel
    title: Annotated[str, Field(max_length=300)] | None = None
    occurred_at: Time | None = None
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None
    source_id: Label | None = None
    site: Annotated[Site | None, Field(alias="source_url")] = None
    record_context: Any = None


def upload_in(request: HttpRequest, doc_id: str, actor: tuple[UUID, str]) -> tuple[Upload, bytes]:
    # WSGI hands headers over as Latin-1, and clients write UTF-8.
    sent = {
        k.lower(): v.encode("latin-1", "replace").decode(errors="replace").strip() for k, v in request.headers.items()
    }
    headers: Headers = _validated(Headers, {name: value for name, value in sent.items() if value}, "header")
    content, file_name = request.body, headers.filename
    declared: dict[str, Any] = {"channel": headers.channel}
    if request.content_type == "multipart/form-data":
        parts = _parts(request)
        content, file_name = parts["content"].raw, file_name or (parts["content"].filename or "")[:500]
        declared = _metadata(parts["metadata"].raw).model_dump(
            exclude_none=True, exclude={"timezone", "record_context"}
        )
    named = file_name, doc_id, f"a{mimetypes.guess_extension(request.content_type or '')}".removesuffix(".txt")
    upload = Upload(
        doc_id=doc_id,
        document_type=headers.type or next(filter(None, map(formats.type_of, named)), "markdown"),
        is_declared_reachable=headers.channel in OPEN_CHANNELS,
        actor=actor,
        relation=headers.relation,
        complete_scopes=headers.complete_scopes,
        file_name=file_name,
        **declared,
    )
    return upload, content


def _parts(request: HttpRequest) -> dict[str, multipart.MultipartPart]:
    """All in memory: Django's own parser would put the unscanned file on disk."""
    size, boundary = len(request.body), (request.content_params or {}).get("boundary", "")
    try:
        parser = multipart.MultipartParser(
            BytesIO(request.body), boundary, size, part_limit=_MOST_PARTS, spool_limit=size, memory_limit=size
        )
        parts = {part.name: part for part in parser}
    except multipart.MultipartError:
        raise BadRequest("The body is not whole multipart/form-data with the boundary that was declared.") from None
    if missing := [name for name in ("content", "metadata") if name not in parts]:
        raise ValidationError([{"loc": ("part", name), "msg": "Field required", "type": "missing"} for name in missing])
    return parts


def _metadata(raw: bytes) -> Metadata:
    if len(raw) > MOST_IN_A_SMALL_BODY:
        raise TooLarge(f"The metadata is over the limit of {MOST_IN_A_SMALL_BODY >> 20} MiB.")
    try:
        parsed = jsontext.from_bytes(raw)
    except ValueError:
        raise ValidationError([{"loc": ("metadata",), "msg": "Invalid JSON", "type": "json_invalid"}]) from None
    metadata: Metadata = _validated(Metadata, parsed, "metadata")
    return metadata


def _validated(model: type[BaseModel], data: Any, place: str) -> Any:
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        raise ValidationError([{**each, "loc": (place, *each["loc"])} for each in error.errors()]) from None
