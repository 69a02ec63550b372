"""Keeps web servers and workers out of the database during a restore or a change of master key, on any machine.

Those commands refuse to begin while one is connected. This stops one that was idle, or cut off, from connecting.
"""

import logging
from contextlib import suppress
from typing import Any, Self

import psycopg
from django.db import connections

from hyperstruck.errors import CannotStart
from hyperstruck.key_store import require_label

_LOCK = "hashtextextended('gate', 0)"

logger = logging.getLogger(__name__)


def shut_gate(admin: Any) -> bool:
    """Until that connection closes. False while any connection that came through the gate is open."""
    return bool(admin.connection.execute(f"SELECT pg_try_advisory_lock({_LOCK})").fetchone()[0])


def connect_through_gate() -> None:
    """Before the pool opens. It asks once for each new connection, and nothing of a request."""
    connections["default"].settings_dict["OPTIONS"]["pool"]["connection_class"] = GatedConnection


class GatedConnection(psycopg.Connection[Any]):
    @classmethod
    def connect(cls, *args: Any, **kwargs: Any) -> Self:
        connection = super().connect(*args, **kwargs)
        is_open = connection.execute(f"SELECT WHERE pg_try_advisory_lock_shared({_LOCK})").rowcount
        if is_open and not _is_restoring():
            return connection
        connection.close()
        logger.warning("A restore or a change of master key has not finished, so the database is not used.")
        raise psycopg.OperationalError("The installation is paused.")


def _is_restoring() -> bool:
    """A restore that was killed has let go of its lock. Recall goes on while the key store is away."""
    with suppress(OSError, CannotStart):
        return require_label().is_restoring
    return False
