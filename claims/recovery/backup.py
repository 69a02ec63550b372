"""Takes a backup while the service runs: the database, then the blobs, then the keys."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

from django.utils import timezone

from claims.recovery.inventory import by_document, stored_documents
from documents import blobs
from hyperstruck.backups.archive import Backup, dumping, new_backup
from hyperstruck.backups.key_copy import Copied, update_copy
from hyperstruck.errors import Refusal
from hyperstruck.key_store import key_store
from hyperstruck.launcher.processes import say
from hyperstruck.storage import Store, blob_store

_WAITING = "SELECT count(*) FROM hyperstruck_job WHERE state IN ('queued', 'running') AND due_at IS NOT NULL"


@dataclass(frozen=True)
class Taken:
    backup: Backup
    documents: int
    waiting_jobs: int
    without_blobs: set[UUID]


def require_apart(folder: Path, copy: Store) -> None:
    """Otherwise a store would be backed up into itself, or keys would be kept with every backup."""
    for store in (blob_store(), key_store()):
        for place in (folder, copy):
            mine, theirs = (Path(str(each)).resolve() for each in (place, store))
            if mine.is_relative_to(theirs) or theirs.is_relative_to(mine):
                raise Refusal(f"{place} overlaps the store in {store}. Back up to a place of its own.")
    if folder.resolve().is_relative_to(Path(str(copy)).resolve()):
        raise Refusal("The backups cannot be inside the copy of the keys.")


def wait_for_jobs(admin: Any, seconds: float) -> None:
    """For those accepted until now. A job's key is destroyed when it ends, so a backup cannot keep its input."""
    now, deadline = timezone.now(), time.monotonic() + seconds
    query, is_said = f"{_WAITING} AND due_at <= %s", False
    while time.monotonic() < deadline and (count := admin.connection.execute(query, [now]).fetchone()[0]):
        if not is_said:
            say(f"Waiting up to {seconds:g} s for {count:,} accepted jobs to finish...")
        is_said = True
        time.sleep(0.2)


def back_up_data(admin: Any, folder: Path) -> Taken:
    with new_backup(folder) as backup:
        say("Backing up the database...")
        with dumping(admin, backup):
            documents, (waiting,) = stored_documents(admin), admin.connection.execute(_WAITING).fetchone()
        say("Backing up the blobs...")
        missing = documents - by_document(backup.add_blobs(blob_store())).keys()
    # One that is no longer stored was erased meanwhile.
    return Taken(backup, len(documents), waiting, missing and missing & stored_documents(admin))


def back_up_keys(admin: Any, copy: Store) -> Copied:
    # In the database, since another backup may run on another machine. It goes with the connection.
    admin.connection.execute("SELECT pg_advisory_lock(hashtextextended('key copy', 0))")
    say("Copying the keys...")
    return update_copy(copy, needed=lambda: set(map(blobs.key_name, stored_documents(admin))))
