"""Brings any PostgreSQL database, ours or the operator's, to what the code expects.

Three roles: the one in the URL bootstraps, an owner holds the tables, and the application has only
the right to read and write rows. A bootstrap role that is not a superuser is the owner itself.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

import pgtrigger
import psycopg
from django.conf import settings
from django.core.files.storage import storages
from django.core.management import call_command
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from psycopg import sql

from hyperstruck.backups.archive import back_up_before_migrating
from hyperstruck.blob_mark import mark_blob_store, require_own_blobs
from hyperstruck.boundaries import install_boundaries, require_boundaries
from hyperstruck.connections import has_given_app_role, has_only_app_role, role_name, runs_own_postgres
from hyperstruck.errors import CannotStart
from hyperstruck.home import is_given, secret
from hyperstruck.key_store import Label, key_store, require_label, write_label
from hyperstruck.launcher.admin import administering, first_line
from hyperstruck.launcher.processes import say
from hyperstruck.models import MasterKey
from hyperstruck.vault import key_from, require_master_key


def prepare_database(*, repair: bool = False) -> None:
    """`repair` puts back the policies, triggers and grants even when no migration is due."""
    if has_only_app_role() and not repair:
        return require_prepared()
    with administering() as admin:
        admin.connection.execute("SELECT pg_advisory_lock(hashtextextended('migrate', 0))")
        label = require_own_keys(admin)
        with _using("blob store", storages["default"]):
            if not first_master_keys(admin.connection):
                mark_blob_store(label)
            require_own_blobs(label)
        bring_up_to_date(admin, repair=repair, backs_up=runs_own_postgres())
    _require_app_connection()
    return require_boundaries()


def require_prepared() -> None:
    """The same checks with only the application's role, which can put nothing right."""
    _require_app_connection()
    app = connections["default"]
    app.ensure_connection()
    if not _is_granted(app.connection) or _is_behind(app):
        raise CannotStart("The database is not set up for this version and this role. Run `hyperstruck migrate`.")
    with _using("blob store", storages["default"]):
        require_own_blobs(require_own_keys(app))
    require_boundaries()


@contextmanager
def _using(what: str, store: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotStart(f"Cannot use the {what}, {store}: {error.strerror or error}") from None


def require_own_keys(database: Any) -> Label:
    """With other secrets, this start would lock the first out and store what it could not decrypt."""
    set_up_with = first_master_keys(database.connection)
    with _using("key store", key_store()):
        if not set_up_with and not any(key_store().names()):
            first = key_from(settings.MASTER_KEY or secret("master_key"))
            write_label(key_store(), Label(installation=uuid4(), master_keys=[first.fingerprint]))
        label = require_label()
    if label.is_restoring:
        raise CannotStart("A restore was cut short, so erased data may be back. Run `hyperstruck restore` again.")
    if label.copied_at:
        raise CannotStart(f"{key_store()} is a backup's copy of a key store. Run `hyperstruck restore` to use it.")
    require_master_key(label)
    if not set_up_with <= set(label.master_keys):
        raise CannotStart(
            "This database was set up with another master key. "
            "Use that installation's HYPERSTRUCK_HOME, or its master key and key store."
        )
    return label


def bring_up_to_date(admin: Any, *, repair: bool, backs_up: bool) -> None:
    is_behind, is_set_up = _is_behind(admin), bool(first_master_keys(admin.connection))
    if backs_up and is_behind and is_set_up:
        say("Backing up the database before it is migrated...")
        say(f"It is in {back_up_before_migrating(admin)}.")
    # Processes on other machines may be using a password that this home's generated one must not replace.
    act_as_owner(admin, keeps_password=is_set_up and not runs_own_postgres() and not is_given("app_role_password"))
    if repair or is_behind or not _is_granted(admin.connection):
        say("Migrating the database...")
        _migrate(admin, repair=repair)


def _is_behind(database: Any) -> bool:
    executor = MigrationExecutor(database)
    require_known(executor.loader.applied_migrations, "The database")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def require_known(migrations: Iterable[Sequence[str]], what: str) -> None:
    loader = MigrationLoader(None)
    squashed = {tuple(each) for migration in loader.disk_migrations.values() for each in migration.replaces}
    if unknown := {tuple(each) for each in migrations} - loader.disk_migrations.keys() - squashed:
        raise CannotStart(
            f"{what} is newer than this version of Hyperstruck, which lacks the migration {'.'.join(min(unknown))}. "
            "Install the newer version, or restore a backup from before the upgrade."
        )


def first_master_keys(connection: "psycopg.Connection[Any]") -> set[str]:
    """Empty until a first start has finished."""
    if not connection.execute("SELECT 1 WHERE to_regclass('hyperstruck_masterkey') IS NOT NULL").fetchone():
        return set()
    return {each for (each,) in connection.execute("SELECT fingerprint FROM hyperstruck_masterkey")}


def act_as_owner(admin: Any, *, keeps_password: bool = False) -> None:
    """Makes the extension and the roles that are missing, and takes the one that holds the tables."""
    app, connection = settings.DATABASES["default"], admin.connection
    connection.execute("RESET ROLE")
    connection.execute("CREATE EXTENSION IF NOT EXISTS vector")
    if not has_given_app_role() and not (keeps_password and _has_role(connection, app["USER"])):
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


def _has_role(connection: "psycopg.Connection[Any]", name: str) -> bool:
    return bool(connection.execute("SELECT 1 FROM pg_roles WHERE rolname = %s", [name]).fetchone())


def _ensure_role(connection: "psycopg.Connection[Any]", name: str) -> None:
    if not _has_role(connection, name):
        connection.execute(sql.SQL("CREATE ROLE {}").format(sql.Identifier(name)))


def _is_granted(connection: "psycopg.Connection[Any]") -> bool:
    """Granting is the last step, so this is false after a first start that was cut short."""
    query = "SELECT 1 WHERE has_table_privilege(%s, to_regclass('hyperstruck_agent'), 'SELECT')"
    return bool(connection.execute(query, [settings.DATABASES["default"]["USER"]]).fetchone())


def _migrate(admin: Any, *, repair: bool) -> None:
    call_command("migrate", database="admin", verbosity=0, skip_checks=True)
    if repair:
        pgtrigger.install(database="admin")
        pgtrigger.enable(database="admin")
    install_boundaries(admin)
    MasterKey.objects.using("admin").get_or_create(fingerprint=require_label().master_keys[0])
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
        raise CannotStart(
            f"The application's role cannot reach PostgreSQL: {first_line(error)}. "
            "Check HYPERSTRUCK_APP_DATABASE_URL, or HYPERSTRUCK_APP_ROLE_PASSWORD for a role that Hyperstruck made."
        ) from None
