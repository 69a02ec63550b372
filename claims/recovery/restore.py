"""Puts a backup's data under today's keys and today's record of erasures."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from cryptography.exceptions import InvalidTag

from claims.erasure.record import reapply_erasures
from claims.recovery.inventory import UNREAD, by_document, stored_documents
from documents import blobs
from hyperstruck import vault
from hyperstruck.backups import dump
from hyperstruck.backups.archive import DATABASE, Backup
from hyperstruck.backups.key_copy import adopt_copy, adopt_erasures
from hyperstruck.blob_mark import mark_blob_store
from hyperstruck.errors import Refusal
from hyperstruck.key_store import LABEL, Label, key_store, read_label, write_label
from hyperstruck.launcher.admin import administering, require_every_row
from hyperstruck.launcher.database import act_as_owner, bring_up_to_date, first_master_keys, require_known
from hyperstruck.launcher.processes import say
from hyperstruck.launcher.services import everything_paused
from hyperstruck.parallel import in_parallel
from hyperstruck.storage import Store, blob_store

_LOST = "It was still waiting when the backup was taken, and its input has gone. Send it again."
# With their rows left, a second sending would pass for a duplicate.
_FORGET_RUNS = """
DELETE FROM claims_run WHERE job_id = ANY(%(jobs)s)
OR EXISTS (SELECT FROM jsonb_array_elements(items) item WHERE (item ->> 'job')::uuid = ANY(%(jobs)s))
"""


@dataclass(frozen=True)
class Restored:
    erasures: int
    lost_jobs: int
    later_documents: int  # whose blobs are still in the store
    keys_copied_at: datetime | None  # if the key store was lost, and with it any later erasure


def restore(backup: Backup, copy: Store, *, replace: bool) -> Restored:
    """Nothing is changed until every check has passed. From then until it ends, nothing else will start."""
    require_known(backup.manifest.migrations, "The backup")
    with administering() as admin:
        label = _label_for(backup, copy)
        require_every_row(admin)
        _require_replaceable(admin, label, replace=replace)
        dump.require_loadable(admin, backup.folder / DATABASE)
    with everything_paused() as admin:
        label = _take_keys(_label_for(backup, copy), copy)
        say("Loading the database...")
        act_as_owner(admin)
        dump.load(admin, backup.folder / DATABASE)
        bring_up_to_date(admin, repair=True, backs_up=False)
        require_every_row(admin)
        say("Putting back the blobs...")
        mark_blob_store(label)
        documents = stored_documents(admin)
        list(in_parallel(lambda blob: _put_back(*blob, documents), backup.blobs()))
        lost = _give_up_lost_jobs(admin)
        say("Erasing again what has been erased since...")
        erasures = reapply_erasures()
        strays = by_document(blob_store().names()).keys() - stored_documents(admin)
        write_label(key_store(), label, is_restoring=False, copied_at=None)
    return Restored(erasures, lost, len(strays), label.copied_at)


def _label_for(backup: Backup, copy: Store) -> Label:
    """The key store's own if it has survived, since only that knows of every erasure. Otherwise the copy's."""
    own, wanted = read_label(key_store()), backup.manifest.installation
    if own and own.installation != wanted and any(name != LABEL for name in key_store().names()):
        raise Refusal(f"{key_store()} holds the keys of another installation. Restore into an empty home.")
    label = own if own and own.installation == wanted else read_label(copy)
    is_half_filled = label and label.is_restoring and label.copied_at and not _is_copy_of(label, copy)
    if not label or label.installation != wanted or is_half_filled:
        raise Refusal(
            f"This backup's keys are neither in {key_store()} nor in {copy}. "
            "Name their copy with --keys, or set HYPERSTRUCK_KEY_STORE."
        )
    if label is not own:
        vault.require_wrapped_by_master_key(label)
    else:
        vault.require_master_key(label)
    return label


def _require_replaceable(admin: Any, label: Label, *, replace: bool) -> None:
    tables = admin.introspection.table_names()
    if tables and "hyperstruck_masterkey" not in tables:
        raise Refusal("The database has tables that are not Hyperstruck's. Restore into an empty one.")
    set_up_with = first_master_keys(admin.connection)
    if not (set_up_with and admin.connection.execute("SELECT FROM hyperstruck_organization LIMIT 1").rowcount):
        return
    if not set_up_with <= set(label.master_keys):
        raise Refusal("The database belongs to another installation. Restore into an empty one.")
    if not (replace or label.is_restoring):
        raise Refusal(
            "The database has data, and all of it that is newer than the backup would be lost. "
            "Take a backup if you may want it, then add --replace."
        )


def _take_keys(label: Label, copy: Store) -> Label:
    if _is_copy_of(label, copy) and label.copied_at:
        say("Putting back the keys...")
        adopt_copy(copy, label)
        vault.require_master_key(label)  # the copy may date from halfway through a change of it
    elif _is_copy_of(label, copy):
        adopt_erasures(copy)
    return write_label(key_store(), label, is_restoring=True)


def _is_copy_of(label: Label, copy: Store) -> bool:
    theirs = read_label(copy)
    return bool(theirs and theirs.installation == label.installation)


def _put_back(name: str, sealed: bytes, documents: set[UUID]) -> None:
    """One that is there and sound stays. It may be of the same document sent anew, under a new key."""
    if (address := blobs.address_in(name)) and address[0] in documents:
        try:
            blobs.read(*address)
        except (FileNotFoundError, InvalidTag):
            blob_store().replace(name, sealed)


def _give_up_lost_jobs(admin: Any) -> int:
    """Those that ended after the backup was taken, and so had their keys destroyed."""
    execute, kept = admin.connection.execute, set(key_store().names("jobs/"))
    lost = [each for (each,) in execute(UNREAD.format(ours="true")) if vault.key_name("jobs", each) not in kept]
    with admin.connection.transaction():
        execute("DELETE FROM hyperstruck_spool WHERE id = ANY(%s)", [lost])
        execute(_FORGET_RUNS, {"jobs": lost})
        execute(
            "UPDATE hyperstruck_job SET state = 'refused', reason = %s, due_at = NULL, finished_at = now() "
            "WHERE id = ANY(%s)",
            [_LOST, lost],
        )
    return len(lost)
