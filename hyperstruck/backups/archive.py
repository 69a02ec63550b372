"""One backup: a folder with the database, the blobs and a manifest. It holds no key."""

import hashlib
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any, Literal
from uuid import UUID

from django.utils import timezone
from pydantic import BaseModel, ValidationError

from hyperstruck import files
from hyperstruck.backups.dump import dump
from hyperstruck.errors import Refusal
from hyperstruck.home import home
from hyperstruck.key_store import require_label
from hyperstruck.launcher.locks import locked
from hyperstruck.parallel import in_parallel
from hyperstruck.storage import Store, read_if_there

MANIFEST, DATABASE, BLOBS = "manifest.json", "database.dump", "blobs.tar"
_UNFINISHED = ".unfinished"


class Manifest(BaseModel):
    format: Literal[1] = 1
    installation: UUID
    taken_at: datetime
    migrations: list[tuple[str, str]]
    sha256: dict[str, str] = {}


@dataclass
class Backup:
    folder: Path
    manifest: Manifest

    @property
    def size(self) -> int:
        return sum((self.folder / name).stat().st_size for name in self.manifest.sha256)

    def add_blobs(self, store: Store) -> Iterator[str]:
        """After the dump, so that it has each blob which a row there names. Yields the names of those added."""
        with tarfile.open(self.folder / BLOBS, "w") as tar:
            for name, content in in_parallel(lambda name: (name, read_if_there(store, name)), store.names()):
                if content is not None:  # or it has just been erased
                    member = tarfile.TarInfo(name)
                    member.size = len(content)
                    tar.addfile(member, BytesIO(content))
                    tar.members.clear()  # type: ignore[attr-defined]  # it would keep every header in memory
                    yield name

    def blobs(self) -> Iterator[tuple[str, bytes]]:
        if BLOBS in self.manifest.sha256:
            with tarfile.open(self.folder / BLOBS) as tar:
                while member := tar.next():
                    if member.isfile() and (content := tar.extractfile(member)):
                        yield member.name, content.read()
                    tar.members.clear()  # type: ignore[attr-defined]


@contextmanager
def new_backup(parent: Path) -> Iterator[Backup]:
    """It gets its name when it is whole and on the disk, so one that was cut short cannot pass for a backup."""
    files.make_private_folder(parent)
    with locked(parent / ".lock"):
        draft = parent / _UNFINISHED
        shutil.rmtree(draft, ignore_errors=True)
        files.make_private_folder(draft)
        try:
            manifest = Manifest(installation=require_label().installation, taken_at=timezone.now(), migrations=[])
            backup = Backup(draft, manifest)
            yield backup
            for path in list(draft.iterdir()):
                manifest.sha256[path.name] = _sha256_of(path)
                files.sync(path)
            files.write_once({draft / MANIFEST: manifest.model_dump_json(indent=2).encode()})
            backup.folder = _unused(parent / f"{manifest.taken_at:%Y-%m-%dT%H%M%SZ}")
            files.rename(draft, backup.folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def dumping(admin: Any, backup: Backup) -> Iterator[None]:
    """The block's statements see what the dump holds."""
    with admin.connection.transaction():
        admin.connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        admin.connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        backup.manifest.migrations = admin.connection.execute("SELECT app, name FROM django_migrations").fetchall()
        yield
        dump(admin, backup.folder / DATABASE)


def backups_before_migrating() -> Path:
    return home() / "backups"


def back_up_before_migrating(admin: Any) -> Path:
    """A migration touches no blob and no key, so the database is enough."""
    try:
        with new_backup(backups_before_migrating()) as backup, dumping(admin, backup):
            pass
    except OSError as error:
        raise Refusal(f"Nothing was migrated, because the backup could not be written: {error}") from None
    return backup.folder


def backups_in(parent: Path) -> list[Path]:
    """Oldest first."""
    return sorted(each.parent for each in parent.glob(f"[0-9]*/{MANIFEST}"))


def open_backup(place: Path) -> Backup:
    """The backup there, or the newest in a folder of them, once its files are found to be as they were written."""
    found = [place] if (place / MANIFEST).is_file() else backups_in(place)
    if not found:
        raise Refusal(f"There is no backup in {place}.")
    folder = found[-1]
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except ValidationError:
        raise Refusal(f"{folder / MANIFEST} is damaged, or from a newer version of Hyperstruck.") from None
    for name in {DATABASE, *manifest.sha256}:
        if not (folder / name).is_file() or _sha256_of(folder / name) != manifest.sha256.get(name):
            raise Refusal(f"{folder / name} is missing or damaged.")
    return Backup(folder, manifest)


def _unused(folder: Path) -> Path:
    return _unused(folder.with_name(f"{folder.name}+")) if folder.exists() else folder


def _sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
