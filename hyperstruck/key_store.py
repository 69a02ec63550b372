"""The key store's label: whose keys these are, and which master key wraps them.

With it, a store that is not mounted cannot pass for one whose keys were destroyed.
"""

from datetime import datetime
from uuid import UUID

from django.core.files.storage import storages
from pydantic import BaseModel, ValidationError

from hyperstruck.errors import CannotStart
from hyperstruck.storage import Store, read

LABEL = "installation.json"
ERASURES = "erasures/"


class Label(BaseModel):
    installation: UUID
    master_keys: list[str]  # fingerprints, from the first to the one in use
    next_master_key: str = ""  # while a rotation is unfinished
    copied_at: datetime | None = None  # in a copy: it knows of no later erasure
    is_restoring: bool = False


def key_store() -> Store:
    return storages["keys"]  # type: ignore[return-value]


def read_label(store: Store) -> Label | None:
    try:
        return Label.model_validate_json(read(store, LABEL))
    except FileNotFoundError:
        return None
    except ValidationError:
        raise CannotStart(f"{LABEL} in {store} is damaged. See docs/recovery.md.") from None


def write_label(store: Store, label: Label, **changes: object) -> Label:
    changed = label.model_copy(update=changes)
    store.replace(LABEL, changed.model_dump_json().encode())
    return changed


def require_label() -> Label:
    if label := read_label(key_store()):
        return label
    raise CannotStart(
        f"The key store is missing: {key_store()} has no {LABEL}. Mount it, set HYPERSTRUCK_KEY_STORE to it, "
        "or run `hyperstruck restore`."
    )
