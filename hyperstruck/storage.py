import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from django.core.files import File
from django.core.files.storage import FileSystemStorage, storages

from hyperstruck import files
from hyperstruck.errors import CannotStart
from hyperstruck.files import write_once

_BUCKET = re.compile(r"s3://(?P<bucket>[a-z0-9][a-z0-9.-]{1,61}[a-z0-9])(?P<prefix>(?:/(?!\.+(?:/|$))[\w.=-]+)*)/?")
_URL = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]+:")


class Store(Protocol):
    """What a folder and a bucket both do. A fault is an OSError, and only a missing file a FileNotFoundError."""

    def open(self, name: str) -> "File[Any]": ...
    def delete(self, name: str) -> None: ...
    def save_all(self, contents: Mapping[str, bytes]) -> set[str]: ...
    def replace(self, name: str, content: bytes) -> None: ...
    def names(self, folder: str = "") -> Iterator[str]: ...
    def written_at(self, name: str) -> float: ...


def read(store: Store, name: str) -> bytes:
    with store.open(name) as file:
        return bytes(file.read())


def read_if_there(store: Store, name: str) -> bytes | None:
    try:
        return read(store, name)
    except FileNotFoundError:
        return None


def blob_store() -> Store:
    return storages["default"]  # type: ignore[return-value]


def open_store(place: str | Path) -> Store:
    return storages.create_storage(store_at(place))  # type: ignore[return-value]


def store_at(place: str | Path) -> dict[str, Any]:
    """An entry of Django's STORAGES, for a folder or for s3://bucket/prefix."""
    if bucket := _BUCKET.fullmatch(str(place)):
        options = {"bucket_name": bucket["bucket"], "location": bucket["prefix"].lstrip("/")}
        return {"BACKEND": "hyperstruck.buckets.DurableBucket", "OPTIONS": options}
    return {"BACKEND": "hyperstruck.storage.DurableFolder", "OPTIONS": {"location": _folder(str(place))}}


def _folder(place: str) -> Path:
    if _URL.match(place):  # not quoted, since it may hold a password
        raise CannotStart(
            "A store's place must be a folder, or s3://bucket/prefix with a lower-case bucket name and a prefix of"
            " letters, digits and . _ - = /. The endpoint and credentials go in the AWS_* variables."
        )
    folder = Path(place).expanduser()
    # Otherwise a command that is run from another folder would find no keys.
    if not folder.is_absolute():
        raise CannotStart(f"A store's folder must be an absolute path, which {place!r} is not.")
    if folder.exists() and not folder.is_dir():
        raise CannotStart(f"{folder} cannot hold a store, because it is not a folder.")
    return folder


class DurableFolder(FileSystemStorage):
    """Django's own folder storage does not sync, so a committed row could outlive the file that it names."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: "File[Any]") -> str:
        self.save_all({name: content.read()})
        return name

    def save_all(self, contents: Mapping[str, bytes]) -> set[str]:
        """Returns the names that were not taken."""
        names = {Path(self.path(name)): name for name in contents}
        return {names[path] for path in write_once({path: contents[name] for path, name in names.items()})}

    def replace(self, name: str, content: bytes) -> None:
        files.replace(Path(self.path(name)), content)

    def names(self, folder: str = "", *, drafts: bool = False) -> Iterator[str]:
        """Of every file under the folder, or of the drafts that killed writers left there."""
        root = Path(self.location)
        for parent, folders, names in os.walk(root / folder, onerror=_unless_missing):
            folders[:] = [each for each in folders if each != "lost+found"]
            within = Path(parent).relative_to(root)
            wanted = (name for name in names if (name.startswith(files.DRAFT) if drafts else name[0] != "."))
            yield from (str(within / name) for name in wanted)

    def written_at(self, name: str) -> float:
        return Path(self.path(name)).stat().st_mtime

    def __str__(self) -> str:
        return str(self.location)


def _unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
