"""A document's bytes and text, addressed by content and encrypted under its one key."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import UUID

from hyperstruck import storage, vault

Contents = Mapping[UUID, Iterable[bytes]]  # of each document

_NAME = re.compile(r"[0-9a-f]{2}/([0-9a-f]{32})-([0-9a-f]{64})")
_being_written: ContextVar[dict[str, bytes] | None] = ContextVar("being_written", default=None)
_in_memory: ContextVar[dict[str, bytes] | None] = ContextVar("in_memory", default=None)


@contextmanager
def only_in_memory() -> Iterator[None]:
    """For a transaction that will be rolled back: no key or blob is written."""
    with _holding(_in_memory, {}):
        yield


def sha256_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@contextmanager
def writing(contents: Contents, *, new: Collection[UUID]) -> Iterator[None]:
    """The block runs meanwhile, and can read them. End it before the commit, so that no row names a missing file."""
    named = {name_of(each, sha256_of(content)): (each, content) for each in contents for content in contents[each]}
    plain = {name: content for name, (_, content) in named.items()}
    if (kept := _in_memory.get()) is not None:
        kept |= plain
        yield
        return
    with _holding(_being_written, plain), ThreadPoolExecutor(1) as aside:
        written = aside.submit(_seal_and_save, named, new)
        yield
        written.result()


def read(document_id: UUID, sha256: str) -> bytes:
    name = name_of(document_id, sha256)
    for kept in (_being_written.get(), _in_memory.get()):
        if kept and name in kept:
            return kept[name]
    sealed = storage.read(storage.blob_store(), name)
    return vault.fetch_key(key_name(document_id)).open(sealed, name=name)


def _seal_and_save(named: Mapping[str, tuple[UUID, bytes]], new: Collection[UUID]) -> None:
    documents = {document_id for document_id, _ in named.values()}
    keys = vault.make_keys([key_name(each) for each in documents if each in new])
    keys |= vault.fetch_keys([key_name(each) for each in documents if each not in new])
    sealed = {name: keys[key_name(each)].seal(content, name=name) for name, (each, content) in named.items()}
    storage.blob_store().save_all(sealed)


@contextmanager
def _holding(place: ContextVar[dict[str, bytes] | None], contents: dict[str, bytes]) -> Iterator[None]:
    token = place.set(contents)
    try:
        yield
    finally:
        place.reset(token)


def key_name(document_id: UUID) -> str:
    return vault.key_name("documents", document_id)


def folder_of(document_id: UUID) -> str:
    return document_id.hex[:2]


def name_of(document_id: UUID, sha256: str) -> str:
    return f"{folder_of(document_id)}/{document_id.hex}-{sha256}"


def address_in(name: str) -> tuple[UUID, str] | None:
    """The document and the hash, if that is a blob's name."""
    return (UUID(found[1]), found[2]) if (found := _NAME.fullmatch(name)) else None
