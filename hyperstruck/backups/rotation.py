"""Changes the master key. Cut short anywhere, every key opens under the old one or the new, and both are kept."""

import os
from dataclasses import dataclass
from functools import partial

from django.conf import settings

from hyperstruck import files, vault
from hyperstruck.errors import Refusal
from hyperstruck.home import secret, secret_file
from hyperstruck.key_store import ERASURES, LABEL, Label, key_store, require_label, write_label
from hyperstruck.parallel import in_parallel
from hyperstruck.storage import read

NEW = "new_master_key"
_GIVEN = "HYPERSTRUCK_NEW_MASTER_KEY"
_SHORTEST = 32


@dataclass(frozen=True)
class Rotated:
    count: int
    damaged: list[str]


def require_rotatable() -> Label:
    label, given = require_label(), os.environ.get(_GIVEN, "")
    if settings.MASTER_KEY and not given:
        raise Refusal(f"The master key comes from the environment, so give the new one in {_GIVEN}.")
    if given and (len(given) < _SHORTEST or given != given.strip()):
        raise Refusal(f"{_GIVEN} needs {_SHORTEST} random characters or more, with no space at either end.")
    new = vault.key_from(secret(NEW)).fingerprint if given or secret_file(NEW).exists() else None
    if label.next_master_key and new != label.next_master_key:
        raise Refusal(f"An earlier change was cut short, and needs its new key: in {secret_file(NEW)}, or in {_GIVEN}.")
    if new != label.master_keys[-1]:
        vault.require_wrapped_by_master_key(label)
    elif new == vault.master_key().fingerprint and not secret_file(NEW).exists():
        raise Refusal("That is the master key already.")
    return label


def rotate_master_key() -> Rotated:
    """Nothing else may use the key store meanwhile, or a key that it destroyed could be written back."""
    label, new_secret = require_rotatable(), secret(NEW)
    old, new = vault.master_key(), vault.key_from(new_secret)
    is_begun = new.fingerprint != label.master_keys[-1]
    if is_begun:
        label = write_label(key_store(), label, next_master_key=new.fingerprint)
    names = sorted(set(key_store().names()) - {LABEL})
    outcomes = dict(zip(names, in_parallel(partial(_rewrap, old, new), names), strict=True))
    if is_begun:
        write_label(key_store(), label, master_keys=[*label.master_keys, new.fingerprint], next_master_key="")
    if not settings.MASTER_KEY:
        files.replace(secret_file("master_key"), new_secret.encode())
    secret_file(NEW).unlink(missing_ok=True)
    damaged = [name for name, is_wrapped in outcomes.items() if not is_wrapped and not name.startswith(ERASURES)]
    return Rotated(sum(outcomes.values()), damaged)


def _rewrap(old: vault.Key, new: vault.Key, name: str) -> bool:
    """Whether it is a key. It goes by what opens and not by name, so that it misses no kind of key."""
    wrapped = read(key_store(), name)
    if new.opens(wrapped, name=name):
        return True
    if is_key := old.opens(wrapped, name=name):
        key_store().replace(name, new.seal(old.open(wrapped, name=name), name=name))
    return is_key
