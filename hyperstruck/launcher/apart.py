"""Runs one duty on its own, perhaps on a machine that shares no disk with the others."""

import os
from typing import NoReturn

from django.core.management import call_command

from hyperstruck.errors import CannotStart
from hyperstruck.home import make_home
from hyperstruck.launcher.database import require_prepared
from hyperstruck.launcher.downloads import require_models
from hyperstruck.launcher.duties import Duty
from hyperstruck.launcher.redis import require_redis
from hyperstruck.launcher.services import close_connections

# Left to its default, each of these would be this machine's own.
_KEYS = ("HYPERSTRUCK_SECRET_KEY", "HYPERSTRUCK_MASTER_KEY")
_SHARED = ("HYPERSTRUCK_APP_DATABASE_URL", "REDIS_URL", "HYPERSTRUCK_BLOB_STORE", "HYPERSTRUCK_KEY_STORE", *_KEYS)
_SHORTEST_KEY = 32


def prepare_apart() -> None:
    if missing := [name for name in _SHARED if not os.environ.get(name)]:
        raise CannotStart(
            f"Set {', '.join(missing)}, the same for every process. See docs/deploying.md, "
            "or use `hyperstruck up` to run everything on one machine."
        )
    for name in _KEYS:
        if len(os.environ[name]) < _SHORTEST_KEY:
            raise CannotStart(f"{name} needs {_SHORTEST_KEY} random characters or more.")
    make_home()
    require_redis()


def prepare_to_serve() -> None:
    prepare_apart()
    require_prepared()
    require_models()
    call_command("reapply")
    close_connections()


def become(duty: Duty) -> NoReturn:
    """In this process's place, so that signals reach the server and nothing stays in memory beside it."""
    environment = duty.environment
    os.chdir("/")
    os.execve(duty.command[0], duty.command, environment)
