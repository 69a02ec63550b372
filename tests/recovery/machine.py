"""An installation that a test may wreck: a database, a home and stores of its own, on the tests' PostgreSQL."""

import shutil
from io import StringIO
from uuid import uuid4

import psycopg
from django.core.management import call_command
from django.db import connections

from hyperstruck.home import secret_file
from hyperstruck.launcher.database import prepare_database
from hyperstruck.launcher.services import close_connections
from hyperstruck.storage import store_at
from tests.people import AgentKey, new_organization
from tests.steps import crm

NOTES = "Company: Norwell Cartage\nHome port: Albany"


class Killed(BaseException):
    """Nothing can catch this, as nothing can catch a SIGKILL."""


def killed(*_, **__):
    raise Killed


class Machine:
    def __init__(self, folder, settings, monkeypatch):
        self.folder, self.settings, self.monkeypatch = folder, settings, monkeypatch
        self.backups, self.blobs, self.keys = folder / "backups", folder / "blobs", folder / "keys"
        self._server = connections["admin"].get_connection_params()
        self.use_stores(folder)
        settings.MASTER_KEY = ""
        for module in ("vault", "home", "backups.rotation", "management.commands.rotatekey"):
            monkeypatch.setattr(f"hyperstruck.{module}.secret_file", self.secret_file)
        monkeypatch.setattr("hyperstruck.backups.archive.home", lambda: folder)

    def secret_file(self, name):
        return self.folder / name if "master_key" in name else secret_file(name)

    def use_stores(self, place):
        stores = {"default": store_at(f"{place}/blobs"), "keys": store_at(f"{place}/keys")}
        self.settings.STORAGES = self.settings.STORAGES | stores

    def as_superuser(self, statement):
        with psycopg.connect(**self._server, autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, options=""):
        close_connections()
        self.as_superuser("DROP DATABASE IF EXISTS wrecked WITH (FORCE)")
        self.as_superuser(f"CREATE DATABASE wrecked {options}")
        for alias in ("default", "admin"):
            self.monkeypatch.setitem(connections[alias].settings_dict, "NAME", "wrecked")

    def set_up(self):
        """Returns an agent that knows one thing from a run, and one from a document."""
        prepare_database()
        agent = AgentKey(new_organization(), "billing")
        agent.run(crm({"export_limit": 100}))
        agent.upload("notes", NOTES)
        return agent

    def lose(self):
        """All but the backups, and the master key that its operator kept."""
        self.new_database()
        for store in (self.blobs, self.keys):
            shutil.rmtree(store)

    def run(self, *arguments):
        printed = StringIO()
        call_command(*map(str, arguments), stdout=printed)
        return printed.getvalue()

    def back_up(self, *arguments):
        return self.run("backup", self.backups, "--wait=0", *arguments)

    def restore(self, *arguments):
        return self.run("restore", self.backups, *arguments)

    def bucket(self):
        return f"s3://memory/{uuid4()}"


def quote_of(agent, attribute):
    return agent.cite(agent.line(attribute)["current"]["citation"])["quote"]


def sql(statement, params=None):
    """As the superuser, past the triggers and the foreign keys, as a faulty disk would."""
    with connections["admin"].cursor() as cursor:
        cursor.execute("SET session_replication_role = replica")
        cursor.execute(statement, params)
        rows = cursor.fetchall() if cursor.description else None
    connections["admin"].close()
    return rows
