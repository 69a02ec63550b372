import re
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from hyperstruck.errors import CannotStart
from hyperstruck.files import write_once

_BUCKET = re.compile(r"s3://(?P<bucket>[a-z0-9][a-z0-9.-]{1,61}[a-z0-9])(?P<prefix>(?:/(?!\.+(?:/|$))[\w.=-]+)*)/?")
_URL = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]+:")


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
        write_once(Path(self.path(name)), content.read())
        return name
