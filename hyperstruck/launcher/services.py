"""Who runs a home's servers: `up` while it is running, and otherwise each command for its own duration."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.db import connections

from hyperstruck.connections import runs_own_postgres, runs_own_redis
from hyperstruck.errors import CannotStart
from hyperstruck.files import make_private_folder
from hyperstruck.home import home, sockets
from hyperstruck.launcher.database import prepare_database
from hyperstruck.launcher.locks import locked
from hyperstruck.launcher.postgres import postgres
from hyperstruck.launcher.processes import say
from hyperstruck.launcher.redis import redis_server, require_redis
from hyperstruck.launcher.supervision import Service


@contextmanager
def serving() -> Iterator[list[Service]]:
    """PostgreSQL and Redis, migrated and open to other commands."""
    with ExitStack() as stack:
        if not stack.enter_context(locked(home() / "up.lock", wait=False)):
            raise CannotStart(f"Hyperstruck is already running from {home()}.")
        if not stack.enter_context(locked(home() / "database.lock", wait=False)):
            say("Waiting for another command that is using the database...")
            stack.enter_context(locked(home() / "database.lock"))
        servers = stack.enter_context(_database())
        if runs_own_redis():
            servers.append(stack.enter_context(Service(redis_server)))
        else:
            require_redis()
        stack.enter_context(locked(home() / "ready.lock"))
        yield servers


@contextmanager
def database_for_command(*, repair: bool = False) -> Iterator[None]:
    while not _is_served():
        with locked(home() / "database.lock", wait=False) as is_ours:
            if is_ours:
                with _database(repair=repair):
                    yield
                return
        time.sleep(0.1)
    if repair:
        prepare_database(repair=True)
    try:
        yield
    finally:
        close_connections()


def close_connections() -> None:
    connections.close_all()
    connections["default"].close_pool()  # type: ignore[attr-defined]


def _is_served() -> bool:
    with locked(home() / "ready.lock", wait=False, shared=True) as is_free:
        return not is_free


@contextmanager
def _database(*, repair: bool = False) -> Iterator[list[Service]]:
    make_private_folder(sockets())
    with ExitStack() as stack:
        servers = [stack.enter_context(Service(postgres))] if runs_own_postgres() else []
        stack.callback(close_connections)
        prepare_database(repair=repair)
        yield servers
