"""Brings any PostgreSQL database, ours or the operator's, to what the code expects.

Three roles: the one in the URL bootstraps, an owner holds the tables, and the application has only
the right to read and write rows. A bootstrap role that is not a superuser is the owner itself.
"""

from typing import Any

import pgtrigger
import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connections
from django.db.migrations.executor import MigrationExecutor
from psycopg import sql

from hyperstruck.boundaries import install_boundaries, require_boundaries
from hyperstruck.connections import has_given_app_role, role_name
from hyperstruck.errors import CannotStart
from hyperstruck.launcher.processes import say
from hyperstruck.models import MasterKey
from hyperstruck.vault import master_key_fingerprint


def prepare_database(*, repair: bool = False) -> None:
    """`repair` puts back the policies, triggers and grants even when no migration is due."""
    admin = connections["admin"]
    try:
        admin.ensure_connection()
    except OperationalError as error:
        raise CannotStart(f"Cannot reach PostgreSQL at DATABASE_URL: {_first_line(error)}") from None
    try:
        admin.connection.execute("SELECT pg_advisory_lock(hashtextextended('migrate', 0))")
        _require_own_database(admin.connection)
        _bootstrap(admin.connection)
        executor = MigrationExecutor(admin)
        is_behind = executor.migration_plan(executor.loader.graph.leaf_nodes())
        if repair or is_behind or not _is_granted(admin.connection):
            say("Migrating the database...")
            _migrate(admin, repair=repair)
    except psycopg.Error as error:
        raise CannotStart(f"Cannot prepare the database: {_first_line(error)}. See docs/operating.md.") from None
    finally:
        admin.close()
    _require_app_connection()
    require_boundaries()


def _require_own_database(connection: "psycopg.Connection[Any]") -> None:
    """With other secrets, this start would lock the first out and store what it could not decrypt."""
    if connection.execute("SELECT 1 WHERE to_regclass('hyperstruck_masterkey') IS NOT NULL").fetchone():
        others = "SELECT 1 FROM hyperstruck_masterkey WHERE fingerprint <> %s"
        if connection.execute(others, [master_key_fingerprint()]).fetchone():
            raise CannotStart(
                "This database was set up with another master key. "
                "Use that installation's HYPERSTRUCK_HOME, or a copy of its secrets and keys."
            )


def _bootstrap(connection: "psycopg.Connection[Any]") -> None:
    app = settings.DATABASES["default"]
    connection.execute("CREATE EXTENSION IF NOT EXISTS vector")
    if not has_given_app_role():
        _ensure_role(connection, app["USER"])
        role = sql.Identifier(app["USER"])
        # Hashed here, so that the password reaches no log.
        verifier = connection.pgconn.encrypt_password(app["PASSWORD"].encode(), app["USER"].encode()).decode()
        connection.execute(sql.SQL("ALTER ROLE {} LOGIN PASSWORD {}").format(role, verifier))
    if connection.info.parameter_status("is_superuser") == "on":
        owner = role_name(app["NAME"], "owner")
        _ensure_role(connection, owner)
        connection.execute(sql.SQL("GRANT ALL ON SCHEMA public TO {}").format(sql.Identifier(owner)))
        connection.execute(sql.SQL("SET ROLE {}").format(sql.Identifier(owner)))


def _ensure_role(connection: "psycopg.Connection[Any]", name: str) -> None:
    if not connection.execute("SELECT 1 FROM pg_roles WHERE rolname = %s", [name]).fetchone():
        connection.execute(sql.SQL("CREATE ROLE {}").format(sql.Identifier(name)))


def _is_granted(connection: "psycopg.Connection[Any]") -> bool:
    """Granting is the last step, so this is false after a first start that was cut short."""
    query = "SELECT 1 WHERE has_table_privilege(%s, 'hyperstruck_agent', 'SELECT')"
    return bool(connection.execute(query, [settings.DATABASES["default"]["USER"]]).fetchone())


def _migrate(admin: Any, *, repair: bool) -> None:
    call_command("migrate", database="admin", verbosity=0, skip_checks=True)
    if repair:
        pgtrigger.install(database="admin")
        pgtrigger.enable(database="admin")
    install_boundaries(admin)
    MasterKey.objects.using("admin").get_or_create(fingerprint=master_key_fingerprint())
    grants = sql.SQL(
        "GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO {app};"
        "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {app}"
    )
    admin.connection.execute(grants.format(app=sql.Identifier(settings.DATABASES["default"]["USER"])))


def _require_app_connection() -> None:
    # Directly, because the pool would keep trying and then report only a time-out.
    try:
        psycopg.connect(**connections["default"].get_connection_params()).close()
    except psycopg.Error as error:
        raise CannotStart(f"The application's role cannot reach PostgreSQL: {_first_line(error)}") from None


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
