"""Who runs a home's servers: `up` while it is running, and otherwise each command for its own duration."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connections

from hyperstruck.connections import runs_own_postgres, runs_own_redis
from hyperstruck.errors import CannotStart
from hyperstruck.home import home, make_home
from hyperstruck.launcher.admin import administering, require_alone
from hyperstruck.launcher.database import prepare_database
from hyperstruck.launcher.locks import locked
from hyperstruck.launcher.postgres import postgres
from hyperstruck.launcher.processes import say
from hyperstruck.launcher.redis import redis_server, require_redis
from hyperstruck.launcher.supervision import Service


@contextmanager
def serving() -> Iterator[list[Service]]:
    """PostgreSQL and Redis, migrated and open to other commands."""
    make_home()
    with ExitStack() as stack:
        if not stack.enter_context(locked(home() / "up.lock", wait=False)):
            raise CannotStart(f"Hyperstruck is already running from {home()}.")
        if not stack.enter_context(locked(home() / "database.lock", wait=False)):
            say("Waiting for another command that is using the database...")
            stack.enter_context(locked(home() / "database.lock"))
        servers = stack.enter_context(_database())
        prepare_database()
        if runs_own_redis():
            servers.append(stack.enter_context(Service(redis_server)))
        else:
            require_redis()
        stack.enter_context(locked(home() / "ready.lock"))
        yield servers


@contextmanager
def database_for_command(*, repair: bool = False) -> Iterator[None]:
    with database_as_it_is() as is_prepared:
        if repair or not is_prepared:
            prepare_database(repair=repair)
        yield


@contextmanager
def database_as_it_is() -> Iterator[bool]:
    """Running, but neither checked nor migrated."""
    with running_database() as is_shared, at_work():
        yield is_shared


@contextmanager
def at_work() -> Iterator[None]:
    """Keeps a restore or a change of master key from beginning, and waits for one that has."""
    with locked(home() / "working.lock", shared=True):
        yield


@contextmanager
def everything_paused() -> Iterator[Any]:
    """Yields the administrator's connection, once `up` has stopped its application and other commands have ended."""
    close_connections()
    with locked(home() / "pause.lock"):
        if is_served():
            say("Pausing the service, and waiting for any other command to end...")
        with locked(home() / "working.lock"), administering() as admin:
            require_alone(admin)
            yield admin


def is_pause_wanted() -> bool:
    return _is_held("pause.lock")


def is_served() -> bool:
    return _is_held("ready.lock")


def close_connections() -> None:
    connections.close_all()
    connections["default"].close_pool()  # type: ignore[attr-defined]


def _is_held(lock: str) -> bool:
    with locked(home() / lock, wait=False, shared=True) as is_free:
        return not is_free


@contextmanager
def running_database() -> Iterator[bool]:
    """Yields whether `up` runs it."""
    make_home()
    while not is_served():
        with locked(home() / "database.lock", wait=False) as is_ours:
            if is_ours:
                with _database():
                    yield False
                return
        time.sleep(0.1)
    try:
        yield True
    finally:
        close_connections()


@contextmanager
def _database() -> Iterator[list[Service]]:
    with ExitStack() as stack:
        servers = [stack.enter_context(Service(postgres))] if runs_own_postgres() else []
        stack.callback(close_connections)
        yield servers
