"""A document's bytes and text, addressed by content and encrypted under its one key."""

from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from hyperstruck import vault


def key_of(document_id: UUID, *, is_new: bool = False) -> vault.Key:
    name = vault.key_name("documents", document_id)
    return vault.make_key(name) if is_new else vault.fetch_key(name)


def write(key: vault.Key, document_id: UUID, sha256: str, content: bytes) -> None:
    name = _name(document_id, sha256)
    default_storage.save(name, ContentFile(key.seal(content, name=name)))


def read(document_id: UUID, sha256: str) -> bytes:
    name = _name(document_id, sha256)
    with default_storage.open(name) as sealed:
        return key_of(document_id).open(sealed.read(), name=name)


def _name(document_id: UUID, sha256: str) -> str:
    return f"{document_id.hex[:2]}/{document_id.hex}-{sha256}"
