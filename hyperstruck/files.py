"""Private files that appear whole or not at all, and outlast a power cut."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

DRAFT = ".draft-"


def make_private_folder(folder: Path) -> None:
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        sync(folder.parent)


def write_once(path: Path, content: bytes) -> None:
    """Of two writers the first wins, so that a key in use is never replaced."""
    make_private_folder(path.parent)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=DRAFT) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
    sync(path.parent)


def replace(path: Path, content: bytes) -> None:
    """A reader finds the old content or the new, whenever this is cut short."""
    make_private_folder(path.parent)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=DRAFT)
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
    rename(Path(draft), path)


def rename(draft: Path, path: Path) -> None:
    """Of a file or a folder, which is on the disk before it has its new name."""
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
