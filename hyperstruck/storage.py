from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from hyperstruck.files import write_once


class DurableFolder(FileSystemStorage):
    """Django's own folder storage does not sync, so a committed row could outlive the file that it names."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: "File[Any]") -> str:
        write_once(Path(self.path(name)), content.read())
        return name
