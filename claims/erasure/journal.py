"""The record of erasures, kept beside the keys and apart from the database, so that no restore can take it back."""

from datetime import datetime
from uuid import UUID

from django.core.files.base import ContentFile
from django.core.files.storage import storages
from pydantic import BaseModel

from claims.erasure.plans import Plan, Tally
from hyperstruck.key_store import ERASURES, key_store, require_label
from hyperstruck.storage import read


class Entry(BaseModel):
    """Written before anything is destroyed."""

    plan: Plan
    tally: Tally


class Outcome(BaseModel):
    """Written once everything is."""

    tally: Tally
    completed_at: datetime


def write_entry(entry: Entry) -> None:
    _write(f"{entry.plan.id}.plan.json", entry)


def write_outcome(erasure_id: UUID, outcome: Outcome) -> Outcome:
    """Returns the one that is stored. The first stands, so a receipt reads the same after a restore."""
    return Outcome.model_validate_json(read(key_store(), _write(f"{erasure_id}.receipt.json", outcome)))


def entries() -> list[Entry]:
    """Oldest first."""
    names = [name for name in key_store().names(ERASURES) if name.endswith(".plan.json")]
    found = [Entry.model_validate_json(read(key_store(), name)) for name in names]
    return sorted(found, key=lambda entry: entry.plan.at)


def _write(name: str, content: BaseModel) -> str:
    require_label()  # or the record would go into the empty folder on which the store should be mounted
    return storages["keys"].save(f"{ERASURES}{name}", ContentFile(content.model_dump_json().encode()))
