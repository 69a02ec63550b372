"""Removes what is left over and can never be needed. Beat does it daily."""

import shutil
import time
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.core.files.storage import storages
from django.utils import timezone

from hyperstruck.backups.archive import backups_before_migrating, backups_in
from hyperstruck.key_store import key_store
from hyperstruck.models import Job
from hyperstruck.storage import DurableFolder, Store

# A file is written before the row that names it is committed, so a new one may yet get its row.
SETTLED_AFTER = timedelta(days=1)
JOBS_KEPT, BACKUPS_KEPT = timedelta(days=7), timedelta(days=14)


def tidy() -> dict[str, int]:
    SessionStore.clear_expired()
    return {
        "finished jobs": _remove_jobs(),
        "keys of requests that stored nothing": _remove_job_keys(),
        "half-written files": sum(_remove_drafts(storages[alias]) for alias in ("default", "keys")),
        "backups from before a migration": _remove_backups(),
    }


def _remove_jobs() -> int:
    """A run's or an upload's job stays, since it is what the status reports."""
    ended = Job.objects.filter(state=Job.State.FINISHED, due_at=None, finished_at__lt=timezone.now() - JOBS_KEPT)
    return ended.filter(kind__in=settings.JOB_KINDS_UNREPORTED).delete()[0]


def _remove_job_keys() -> int:
    store = key_store()
    names = {name.rpartition("/")[2]: name for name in store.names("jobs/")}
    ids = [UUID(each) for each in names if len(each) == 32]
    # A job that is due destroys its own key, and one that failed keeps it for a retry.
    wanted = Job.objects.filter(id__any=ids).exclude(state__in=(Job.State.FINISHED, Job.State.REFUSED), due_at=None)
    spare = set(ids) - set(wanted.values_list("id", flat=True))
    return _remove_settled(store, [names[each.hex] for each in spare])


def _remove_drafts(store: object) -> int:
    return _remove_settled(store, list(store.names(drafts=True))) if isinstance(store, DurableFolder) else 0


def _remove_settled(store: Store, names: list[str]) -> int:
    removed = 0
    for name in names:
        try:
            if time.time() - store.written_at(name) > SETTLED_AFTER.total_seconds():
                store.delete(name)
                removed += 1
        except FileNotFoundError:
            continue  # its writer has just finished with it
    return removed


def _remove_backups() -> int:
    """They hold claims, and an erasure does not reach them."""
    backups = backups_in(backups_before_migrating())
    old = [each for each in backups if time.time() - each.stat().st_mtime > BACKUPS_KEPT.total_seconds()]
    for folder in old:
        shutil.rmtree(folder)
    return len(old)
