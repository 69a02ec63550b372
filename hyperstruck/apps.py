from typing import Any

from django.apps import AppConfig
from django.core import checks
from django.core.signals import request_finished
from django.db.backends.signals import connection_created

from hyperstruck import memos


class BaseConfig(AppConfig):
    name = "hyperstruck"

    def ready(self) -> None:
        from hyperstruck.boundaries import check_boundaries

        checks.register(check_boundaries, checks.Tags.database)
        connection_created.connect(_keep_plans)
        request_finished.connect(memos.forget)


def _keep_plans(connection: Any, **_: Any) -> None:
    """A curator's round of pages has more statements than the 100 that psycopg keeps prepared."""
    connection.connection.prepared_max = 300
    if connection.alias == "default":
        # It also drops them all at each rollback, in case a table was made, which this role cannot do. Every 404 would
        # then cost the next recall its plans. It has no setting for that.
        connection.connection._prepared.clear = lambda: False
