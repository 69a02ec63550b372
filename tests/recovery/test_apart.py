"""What must not differ between the machines of one installation, and what keeps them out of a restore."""

import psycopg
import pytest
from django.db import connections

from hyperstruck.errors import CannotStart
from hyperstruck.gate import GatedConnection
from hyperstruck.key_store import key_store, require_label, write_label
from hyperstruck.launcher.apart import prepare_apart
from hyperstruck.launcher.database import prepare_database, require_prepared
from hyperstruck.launcher.services import everything_paused
from hyperstruck.storage import store_at


def test_a_process_on_its_own_takes_no_default_that_would_be_its_machines(monkeypatch):
    with pytest.raises(CannotStart, match=r"APP_DATABASE_URL, REDIS_URL, .*BLOB_STORE, .*KEY_STORE, .*MASTER_KEY"):
        prepare_apart()
    for name in ("APP_DATABASE_URL", "BLOB_STORE", "KEY_STORE", "SECRET_KEY", "MASTER_KEY"):
        monkeypatch.setenv(f"HYPERSTRUCK_{name}", "short")
    monkeypatch.setenv("REDIS_URL", "short")
    with pytest.raises(CannotStart, match="SECRET_KEY needs 32"):
        prepare_apart()
    with pytest.raises(CannotStart, match="needs the database's owner"):
        prepare_database(repair=True)


def test_another_machine_is_refused_what_it_would_break(machine, settings, tmp_path, monkeypatch):
    with pytest.raises(CannotStart, match="Run `hyperstruck migrate`"):
        require_prepared()
    prepare_database()
    require_prepared()
    stores = settings.STORAGES
    for alias, cause in {"default": "not this installation's blob store", "keys": "key store is missing"}.items():
        settings.STORAGES = stores | {alias: store_at(tmp_path / "its own")}
        for check in (require_prepared, prepare_database):
            with pytest.raises(CannotStart, match=cause):
                check()
    settings.STORAGES = stores

    def connect():
        return GatedConnection.connect(**connections["default"].get_connection_params(), autocommit=True)

    with everything_paused(), pytest.raises(psycopg.OperationalError, match="paused"):
        connect()
    connect().close()
    label = require_label()
    write_label(key_store(), label, is_restoring=True)
    with pytest.raises(psycopg.OperationalError, match="paused"):
        connect()
    write_label(key_store(), label)

    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("DATABASE_URL", "given")
        elsewhere.setitem(settings.DATABASES["default"], "PASSWORD", "generated in another home")
        with pytest.raises(CannotStart, match="HYPERSTRUCK_APP_ROLE_PASSWORD"):
            prepare_database()
    require_prepared()

    settings.MIGRATION_MODULES = {"curation": "tests.recovery.upgrade"}
    with pytest.raises(CannotStart, match="Run `hyperstruck migrate`"):
        require_prepared()
