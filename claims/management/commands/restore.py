from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from claims.management.recovering import add_keys_option, key_copy, show_verification, telling_of_stores
from claims.recovery.restore import restore
from hyperstruck.backups.archive import open_backup
from hyperstruck.key_store import key_store
from hyperstruck.launcher.services import at_work, running_database


class Command(BaseCommand):
    help = "Restores a backup, erases again what was erased since, and verifies the result. `up` pauses meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", metavar="FOLDER", help="one backup, or a folder of them for the newest")
        add_keys_option(parser)
        parser.add_argument("--replace", action="store_true", help="allow it to replace a database that has data")

    def handle(self, *, folder: str, keys: str | None, replace: bool, **_: Any) -> None:
        with telling_of_stores():
            backup = open_backup(Path(folder).expanduser().resolve())
            with running_database():
                restored = restore(backup, key_copy(keys, backup.folder.parent), replace=replace)
                write = self.stdout.write
                write(f"Restored the backup of {backup.manifest.taken_at:%F %T} UTC.")
                write(f"Erasures applied again: {restored.erasures:,}, from the record in {key_store()}.")
                if copied_at := restored.keys_copied_at:
                    write(
                        f"WARNING: the key store was lost, and its copy is from {copied_at:%F %T} UTC. Any erasure "
                        "after that is unknown here, and what it erased is back. Repeat those erasures before use."
                    )
                if restored.lost_jobs:
                    write(f"{restored.lost_jobs:,} jobs were waiting then, and their input has gone. Send it again.")
                if count := restored.later_documents:
                    write(f"The blobs of {count:,} later documents are still stored. `hyperstruck tidy` removes them.")
                write("People, passwords and API keys are as they were then. Revoke again what was revoked since.")
                with at_work():
                    show_verification(write)
