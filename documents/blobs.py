"""A document's bytes and text, addressed by content and encrypted under its one key."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from hyperstruck import vault

_NAME = re.compile(r"[0-9a-f]{2}/([0-9a-f]{32})-([0-9a-f]{64})")
_in_memory: ContextVar[dict[str, bytes] | None] = ContextVar("in_memory", default=None)


@contextmanager
def only_in_memory() -> Iterator[None]:
    """For a transaction that will be rolled back: no key or blob is written."""
    token = _in_memory.set({})
    try:
        yield
    finally:
        _in_memory.reset(token)


def sha256_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def write(document_id: UUID, *contents: bytes, is_new: bool) -> None:
    """Call it before the commit, so that a row never names a file that is missing."""
    if (kept := _in_memory.get()) is not None:
        kept |= {name_of(document_id, sha256_of(content)): content for content in contents}
        return
    key = vault.make_key(key_name(document_id)) if is_new else vault.fetch_key(key_name(document_id))
    for content in dict.fromkeys(contents):
        name = name_of(document_id, sha256_of(content))
        default_storage.save(name, ContentFile(key.seal(content, name=name)))


def read(document_id: UUID, sha256: str) -> bytes:
    name = name_of(document_id, sha256)
    if name in (kept := _in_memory.get() or {}):
        return kept[name]
    with default_storage.open(name) as sealed:
        return vault.fetch_key(key_name(document_id)).open(sealed.read(), name=name)


def key_name(document_id: UUID) -> str:
    return vault.key_name("documents", document_id)


def folder_of(document_id: UUID) -> str:
    return document_id.hex[:2]


def name_of(document_id: UUID, sha256: str) -> str:
    return f"{folder_of(document_id)}/{document_id.hex}-{sha256}"


def address_in(name: str) -> tuple[UUID, str] | None:
    """The document and the hash, if that is a blob's name."""
    return (UUID(found[1]), found[2]) if (found := _NAME.fullmatch(name)) else None
