"""What the commands that back up, restore and verify share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import UUID

from django.core.management import CommandParser

from claims.recovery.verify import verify
from hyperstruck.errors import Refusal
from hyperstruck.launcher.admin import administering
from hyperstruck.launcher.database import require_own_keys
from hyperstruck.storage import Store, open_store

_MOST_SHOWN = 20


def add_keys_option(parser: CommandParser) -> None:
    parser.add_argument(
        "--keys", metavar="PLACE", help="the copy of the keys: a folder or s3://bucket/prefix; by default FOLDER/keys"
    )


def key_copy(given: str | None, backups: Path) -> Store:
    if given and "://" in given:
        return open_store(given)
    return open_store(Path(given).expanduser().resolve() if given else backups / "keys")


@contextmanager
def telling_of_stores() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}"
        raise Refusal(f"A file could not be read or written. {cause}") from None


def show_verification(write: Callable[[str], object], organization_id: UUID | None = None) -> None:
    faults = 0
    with administering() as admin:
        require_own_keys(admin)
        for finding in verify(admin, organization_id):
            found = len(finding.faults)
            write(f"Checked {finding.count:,} {finding.what}: {f'{found:,} at fault' if found else 'sound'}.")
            for fault in finding.faults[:_MOST_SHOWN]:
                write(f"  {fault}")
            if found > _MOST_SHOWN:
                write(f"  And {found - _MOST_SHOWN:,} more.")
            faults += found
    if faults:
        raise Refusal(f"Faults found: {faults:,}. See docs/recovery.md.")
    write("No faults found.")
