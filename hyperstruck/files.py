"""Private files that appear whole or not at all, and outlast a power cut."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from hyperstruck.parallel import in_parallel

DRAFT = ".draft-"


def make_private_folder(folder: Path) -> None:
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        sync(folder.parent)


def write_once(contents: Mapping[Path, bytes]) -> set[Path]:
    """Of two writers the first wins, so that a key in use is never replaced. Returns the paths that it wrote.

    All are written before any is synced, so that the disk is waited for together.
    """
    written, drafts, folders = set(), dict[Path, str](), {path.parent for path in contents}
    for folder in folders:
        make_private_folder(folder)
    try:
        for path, content in contents.items():
            drafts[path] = _draft(path, content)
        list(in_parallel(sync, drafts.values()))
        for path, draft in drafts.items():
            with suppress(FileExistsError):
                os.link(draft, path)
                written.add(path)
    finally:
        for draft in drafts.values():
            os.remove(draft)  # noqa: PTH107
    list(in_parallel(sync, folders))
    return written


def replace(path: Path, content: bytes) -> None:
    """A reader finds the old content or the new, whenever this is cut short."""
    make_private_folder(path.parent)
    rename(Path(_draft(path, content)), path)


def rename(draft: Path, path: Path) -> None:
    """Of a file or a folder, which is on the disk before it has its new name."""
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def _draft(path: Path, content: bytes) -> str:
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=DRAFT)
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
    return draft


def sync(path: Path | str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
