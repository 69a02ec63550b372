"""The connection in DATABASE_URL, for the operator's commands. Requests and jobs never use it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.conf import settings
from django.db import OperationalError, connections

from hyperstruck.connections import has_only_app_role
from hyperstruck.errors import CannotStart
from hyperstruck.gate import shut_gate

_SECONDS_TO_DISCONNECT = 3


@contextmanager
def administering() -> Iterator[Any]:
    if has_only_app_role():
        raise CannotStart("This command needs the database's owner. Set DATABASE_URL.")
    admin = connections["admin"]
    try:
        admin.ensure_connection()
    except OperationalError as error:
        raise CannotStart(f"Cannot reach PostgreSQL at DATABASE_URL: {first_line(error)}") from None
    try:
        yield admin
    except psycopg.Error as error:
        raise CannotStart(f"Cannot use the database: {first_line(error)}. See docs/deploying.md.") from None
    finally:
        admin.close()


def require_every_row(admin: Any) -> None:
    """The policies are forced on the tables' owner too, who would see no row and take that for the truth."""
    admin.connection.execute("RESET ROLE")
    query = "SELECT quote_ident(rolname), rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user"
    role, sees_all = admin.connection.execute(query).fetchone()
    if not sees_all:
        raise CannotStart(
            "This command reads every organization's rows, which the role in DATABASE_URL may not. "
            f"As a superuser, run: ALTER ROLE {role} BYPASSRLS"
        )


def require_alone(admin: Any) -> None:
    """Processes on another machine do not see this home's locks."""
    query = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = %s"
    deadline = time.monotonic() + _SECONDS_TO_DISCONNECT
    while not shut_gate(admin) or admin.connection.execute(query, [settings.DATABASES["default"]["USER"]]).fetchone():
        if time.monotonic() > deadline:
            raise CannotStart("Another Hyperstruck process is using this database. Stop it first.")
        time.sleep(0.05)


def first_line(error: object) -> str:
    """The rest of what PostgreSQL says can quote a row."""
    return str(error).partition("\n")[0]
