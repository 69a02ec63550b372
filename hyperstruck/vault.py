"""One key for each thing that must be erasable, wrapped by the master key and kept out of the database."""

import hashlib
import hmac
import os
from dataclasses import dataclass, field
from uuid import UUID

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import storages

_FORMAT = b"\x01"
_NONCE_BYTES = 12


@dataclass(frozen=True)
class Key:
    material: bytes = field(repr=False)

    def seal(self, plain: bytes, *, name: str) -> bytes:
        """The name is authenticated too, so one ciphertext cannot be passed off as another."""
        nonce = os.urandom(_NONCE_BYTES)
        return _FORMAT + nonce + AESGCM(self.material).encrypt(nonce, plain, _FORMAT + name.encode())

    def open(self, sealed: bytes, *, name: str) -> bytes:
        version, nonce, body = sealed[:1], sealed[1 : 1 + _NONCE_BYTES], sealed[1 + _NONCE_BYTES :]
        return AESGCM(self.material).decrypt(nonce, body, version + name.encode())


def key_name(kind: str, owner_id: UUID) -> str:
    return f"{kind}/{owner_id.hex[:2]}/{owner_id.hex}"


def make_key(name: str) -> Key:
    """Returns the stored key, which is an earlier one if a rolled-back attempt left it there."""
    wrapped = _master_key().seal(os.urandom(32), name=name)
    storages["keys"].save(name, ContentFile(wrapped))
    return fetch_key(name)


def fetch_key(name: str) -> Key:
    with storages["keys"].open(name) as wrapped:
        return Key(_master_key().open(wrapped.read(), name=name))


def destroy_key(name: str) -> None:
    storages["keys"].delete(name)


def master_key_fingerprint() -> str:
    return hmac.new(_master_key().material, b"fingerprint", "sha256").hexdigest()


def _master_key() -> Key:
    return Key(hashlib.sha256(settings.MASTER_KEY.encode()).digest())
