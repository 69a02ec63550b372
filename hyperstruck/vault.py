"""One key for each thing that must be erasable, wrapped by the master key and kept out of the database."""

import hashlib
import hmac
import os
from collections.abc import Collection
from dataclasses import dataclass, field
from uuid import UUID

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.conf import settings
from django.core.files.storage import storages

from hyperstruck.errors import CannotStart
from hyperstruck.home import secret_file
from hyperstruck.key_store import Label, key_store, require_label
from hyperstruck.storage import read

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
        if len(sealed) <= _NONCE_BYTES:
            raise InvalidTag
        version, nonce, body = sealed[:1], sealed[1 : 1 + _NONCE_BYTES], sealed[1 + _NONCE_BYTES :]
        return AESGCM(self.material).decrypt(nonce, body, version + name.encode())

    def opens(self, sealed: bytes, *, name: str) -> bool:
        try:
            self.open(sealed, name=name)
        except InvalidTag:
            return False
        return True

    @property
    def fingerprint(self) -> str:
        """Tells keys apart without giving one away."""
        return hmac.new(self.material, b"fingerprint", "sha256").hexdigest()


def key_name(kind: str, owner_id: UUID) -> str:
    return f"{kind}/{owner_id.hex[:2]}/{owner_id.hex}"


def make_key(name: str) -> Key:
    return make_keys([name])[name]


def make_keys(names: Collection[str]) -> dict[str, Key]:
    """Returns the stored keys, which are earlier ones where a rolled-back attempt left them there."""
    if not names:
        return {}
    # Under the wrong master key, or where the store should be mounted, they would be lost once that is put right.
    master, keys = require_master_key(require_label()), {name: Key(os.urandom(32)) for name in names}
    made = key_store().save_all({name: master.seal(key.material, name=name) for name, key in keys.items()})
    return keys | fetch_keys(keys.keys() - made)


def fetch_key(name: str) -> Key:
    return fetch_keys([name])[name]


def fetch_keys(names: Collection[str]) -> dict[str, Key]:
    """FileNotFoundError and InvalidTag are about one key alone: the store is there, and the master key is right."""
    if not names:
        return {}
    try:
        master = master_key()
        return {name: Key(master.open(read(key_store(), name), name=name)) for name in names}
    except (FileNotFoundError, InvalidTag):
        require_master_key(require_label())
        raise


def destroy_key(name: str) -> None:
    storages["keys"].delete(name)


def require_master_key(label: Label) -> Key:
    if label.next_master_key:
        raise CannotStart("A change of master key was cut short. Run `hyperstruck rotatekey` again to finish it.")
    return require_wrapped_by_master_key(label)


def require_wrapped_by_master_key(label: Label) -> Key:
    if (fingerprint := (master := master_key()).fingerprint) != label.master_keys[-1]:
        cause = "has been replaced by `hyperstruck rotatekey`" if fingerprint in label.master_keys else "is wrong"
        source = "HYPERSTRUCK_MASTER_KEY" if settings.MASTER_KEY else secret_file("master_key")
        raise CannotStart(
            f"The master key in {source} {cause}: another master key wraps the stored keys, "
            f"with the fingerprint {label.master_keys[-1][:8]}. Nothing has been lost or withdrawn."
        )
    return master


def master_key() -> Key:
    """The file is read each time, so that no process goes on with a key that has been replaced."""
    try:
        return key_from(settings.MASTER_KEY or secret_file("master_key").read_text().strip())
    except (FileNotFoundError, UnicodeDecodeError):
        raise CannotStart(
            f"The master key is missing. Put it back in {secret_file('master_key')}, or set HYPERSTRUCK_MASTER_KEY."
        ) from None


def key_from(secret: str) -> Key:
    return Key(hashlib.sha256(secret.encode()).digest())
