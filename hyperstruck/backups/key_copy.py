"""The one copy of the key store that serves every backup. A destroyed key leaves it, and so leaves them all."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from django.utils import timezone

from hyperstruck import vault
from hyperstruck.errors import Refusal
from hyperstruck.key_store import ERASURES, LABEL, Label, key_store, read_label, require_label, write_label
from hyperstruck.parallel import in_parallel
from hyperstruck.storage import Store, read, read_if_there

_NEVER_DESTROYED = "accounts/"


@dataclass(frozen=True)
class Copied:
    keys: int
    erasures: int
    unreadable: list[str]  # in the key store. What the copy had of them is kept.


def require_own_copy(copy: Store) -> None:
    """Bringing it up to date deletes from it, so it must be ours and no newer than the store."""
    label, theirs = require_label(), read_label(copy)
    if theirs is None:
        if any(copy.names()):
            raise Refusal(f"{copy} has other files in it. Give the copy of the keys an empty place.")
    elif theirs.installation != label.installation:
        raise Refusal(f"{copy} holds the keys of another installation.")
    elif not theirs.copied_at:
        raise Refusal(f"{copy} is a key store in use, and not a copy of one.")
    elif set(theirs.master_keys) - set(label.master_keys) or set(copy.names(ERASURES)) - _erasures():
        raise Refusal(f"{copy} is newer than the key store. Run `hyperstruck restore`, or name another place.")


def update_copy(copy: Store, *, needed: Callable[[], set[str]]) -> Copied:
    """`needed` gives the keys that rows still depend on. One of them that has gone was lost, so its copy stays."""
    require_own_copy(copy)
    label, began = require_label(), timezone.now()
    theirs = read_label(copy) or write_label(copy, label, copied_at=datetime.fromtimestamp(0, UTC))
    if theirs.master_keys[-1] != label.master_keys[-1]:
        # Cut short, it would hold keys under both, as a rotation does.
        write_label(copy, theirs, next_master_key=label.master_keys[-1])
    needed_before = needed()
    keys = [name for name in key_store().names() if not name.startswith((ERASURES, LABEL))]
    outcomes = dict(zip(keys, in_parallel(partial(_copy_key, copy), keys), strict=True))
    # After the keys, so that each key which was found destroyed has its record.
    erasures = _erasures()
    list(in_parallel(lambda name: _put(copy, name, read(key_store(), name)), erasures))
    there = {name for name, is_sound in outcomes.items() if is_sound is not None}
    lost = (needed_before - there) and (needed_before - there) & needed()  # and not erased meanwhile
    lost |= set(copy.names(_NEVER_DESTROYED)) - there
    list(in_parallel(copy.delete, set(copy.names()) - there - erasures - lost - {LABEL}))
    write_label(copy, label, copied_at=began)
    sound = {name for name in there if outcomes[name]}
    return Copied(len(sound), len(erasures), sorted((there | lost) - sound))


def adopt_copy(copy: Store, label: Label) -> None:
    """Fills a key store that was lost. What it has already is newer than the copy, and is kept."""
    write_label(key_store(), label, is_restoring=True)
    _add_missing(copy, set(copy.names()) - {LABEL})


def adopt_erasures(copy: Store) -> None:
    _add_missing(copy, set(copy.names(ERASURES)))


def _add_missing(copy: Store, names: set[str]) -> None:
    list(in_parallel(lambda name: key_store().replace(name, read(copy, name)), names - set(key_store().names())))


def _erasures() -> set[str]:
    return set(key_store().names(ERASURES))


def _copy_key(copy: Store, name: str) -> bool | None:
    """Whether it is sound, or None if it has just been destroyed."""
    if (wrapped := read_if_there(key_store(), name)) is None:
        return None
    if not vault.master_key().opens(wrapped, name=name):
        return False
    _put(copy, name, wrapped)
    return True


def _put(store: Store, name: str, content: bytes) -> None:
    if read_if_there(store, name) != content:
        store.replace(name, content)
