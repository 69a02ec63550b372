from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from claims.management.recovering import add_keys_option, key_copy, telling_of_stores
from claims.recovery.backup import back_up_data, back_up_keys, require_apart, wait_for_jobs
from hyperstruck.backups.key_copy import require_own_copy
from hyperstruck.errors import Refusal
from hyperstruck.health import has_heartbeat
from hyperstruck.home import home
from hyperstruck.key_store import require_label
from hyperstruck.launcher.admin import administering, require_every_row
from hyperstruck.launcher.database import first_master_keys, require_own_keys
from hyperstruck.launcher.services import database_as_it_is


class Command(BaseCommand):
    help = "Adds a backup of the database and the blobs to a folder, and brings the copy of the keys up to date."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", metavar="FOLDER")
        add_keys_option(parser)
        parser.add_argument("--keys-only", action="store_true", help="only bring the copy of the keys up to date")
        parser.add_argument("--wait", type=float, default=60, metavar="SECONDS", help="for accepted jobs to finish")

    def handle(self, *, folder: str, keys: str | None, keys_only: bool, wait: float, **_: Any) -> None:
        if "://" in folder:
            raise Refusal("Backups go to a folder, from which you can copy them anywhere. Only --keys can be a bucket.")
        place = Path(folder).expanduser().resolve()
        copy, faults = key_copy(keys, place), []
        with telling_of_stores():
            require_label()
            require_apart(place, copy)
            require_own_copy(copy)
            with database_as_it_is() as is_served, administering() as admin:
                if not first_master_keys(admin.connection):
                    raise Refusal(f"The database of {home()} is empty, so there is nothing to back up.")
                require_own_keys(admin)
                require_every_row(admin)
                if not keys_only:
                    wait_for_jobs(admin, wait if is_served or has_heartbeat() else 0)
                    faults += self._back_up_data(admin, place)
                copied = back_up_keys(admin, copy)
        self.stdout.write(f"The copy in {copy} has {copied.keys:,} keys and {copied.erasures:,} records of erasure.")
        self.stdout.write("The master key is in neither. Keep it safe, somewhere else.")
        if copied.unreadable:
            faults.append(f"{len(copied.unreadable):,} keys are missing or damaged, and their earlier copies were kept")
        if faults:
            raise Refusal(f"The backup is incomplete: {'; '.join(faults)}. Run `hyperstruck verify`.")

    def _back_up_data(self, admin: Any, place: Path) -> list[str]:
        taken = back_up_data(admin, place)
        size = taken.backup.size / 2**20
        self.stdout.write(f"Backed up to {taken.backup.folder}: {size:,.1f} MiB, with {taken.documents:,} documents.")
        if taken.waiting_jobs:
            self.stdout.write(f"{taken.waiting_jobs:,} jobs were still waiting. What they teach is not in it.")
        return [f"{len(taken.without_blobs):,} documents have no blobs"] if taken.without_blobs else []
