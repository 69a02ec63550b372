import pytest
from django.core.management import call_command
from django.db import connections

from hyperstruck.launcher.admin import administering
from hyperstruck.launcher.database import act_as_owner
from hyperstruck.launcher.services import close_connections
from tests.recovery.machine import Machine


@pytest.fixture(scope="session")
def templates():
    return set()


@pytest.fixture
def bare_machine(services, tmp_path, settings, monkeypatch):
    yield Machine(tmp_path, settings, monkeypatch)
    close_connections()


@pytest.fixture
def machine(bare_machine, templates):
    """Its database is a copy of one that has the tables, which saves each test from making them."""
    if not templates:
        bare_machine.new_database()
        with administering():
            act_as_owner(connections["admin"])
            call_command("migrate", database="admin", verbosity=0, skip_checks=True)
        bare_machine.as_superuser("CREATE DATABASE unwrecked TEMPLATE wrecked")
        templates.add("unwrecked")
    bare_machine.new_database("TEMPLATE unwrecked")
    return bare_machine
