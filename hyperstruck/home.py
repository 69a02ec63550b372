"""Where an installation keeps its data, and the secrets that it makes for itself."""

import hashlib
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hyperstruck.errors import CannotStart
from hyperstruck.files import make_private_folder, write_once

IS_ROOT = os.geteuid() == 0
# A Unix socket's path has about 100 bytes, and PostgreSQL adds "/.s.PGSQL.5432.lock".
_LONGEST_SOCKET_FOLDER = 80


def _folder(variable: str, *, as_root: str, as_user: str) -> Path:
    return Path(os.environ.get(variable) or (as_root if IS_ROOT else as_user)).expanduser().resolve()


def home() -> Path:
    return _folder("HYPERSTRUCK_HOME", as_root="/var/lib/hyperstruck", as_user="~/.local/share/hyperstruck")


def cache() -> Path:
    """Downloaded programs and models, which all of a user's installations share."""
    return _folder("HYPERSTRUCK_CACHE", as_root="/var/cache/hyperstruck", as_user="~/.cache/hyperstruck")


def conda_channel() -> str:
    return os.environ.get("HYPERSTRUCK_CONDA_CHANNEL") or "conda-forge"


def sockets() -> Path:
    folder = home() / "run"
    if len(bytes(folder / "postgres")) <= _LONGEST_SOCKET_FOLDER:
        return folder
    unguessable = hashlib.sha256(bytes(folder) + secret("socket_folder").encode()).hexdigest()[:16]
    return Path(tempfile.gettempdir()) / f"hyperstruck-{unguessable}"


def secret_file(name: str) -> Path:
    return home() / "secrets" / name


def is_given(name: str) -> bool:
    return bool(os.environ.get(f"HYPERSTRUCK_{name.upper()}"))


def secret(name: str) -> str:
    """The value of HYPERSTRUCK_<NAME>, or else one made on first use and kept in the home."""
    if is_given(name):
        return os.environ[f"HYPERSTRUCK_{name.upper()}"]
    path = secret_file(name)
    with _keeping_data():
        if not path.exists():
            write_once({path: secrets.token_hex(32).encode()})
        return path.read_text().strip()


def make_home() -> None:
    """Where every secret is given, nothing else has made it."""
    with _keeping_data():
        make_private_folder(home())
        make_private_folder(sockets())


@contextmanager
def _keeping_data() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotStart(
            f"Cannot keep data in {home()}: {error.strerror}. Set HYPERSTRUCK_HOME to a folder of yours."
        ) from None
