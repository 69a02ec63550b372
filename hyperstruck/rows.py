"""Statements for the hot paths, where the ORM's work for each field costs more than the database's."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any
from uuid import UUID

import orjson
from django.db import connection, models
from psycopg.sql import quote


@models.Field.register_lookup
class AnyOf(models.Lookup):
    """`__in` with one array parameter, so that a list of any length is the same prepared statement."""

    lookup_name = "any"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, params = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s)", [*params, list(self.rhs)]


models.ForeignKey.register_lookup(AnyOf)


@models.Field.register_lookup
class Fixed(models.Lookup):
    """Equals a constant of ours, written into the statement: a prepared plan uses a partial index only if it is."""

    lookup_name = "fixed"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, params = self.process_lhs(compiler, connection)
        constants = self.rhs if isinstance(self.rhs, tuple) else (self.rhs,)
        return f"{column} IN ({', '.join(quote(each) for each in constants)})", params


def lock_agent(agent_id: UUID) -> None:
    """Until the transaction ends, nobody else admits or decides anything for this agent."""
    fetch("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"claims {agent_id}"])


def fetch(sql: str, params: Sequence[Any] | Mapping[str, Any] = ()) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.rownumber is not None else []


def as_json(value: object) -> str:
    return orjson.dumps(value, default=tuple, option=orjson.OPT_UTC_Z).decode()


def insert(rows: Collection[models.Model], *, update: tuple[str, ...] = ()) -> set[UUID]:
    """Writes any number of one model's rows in one statement, and returns the ids of those written.

    A row whose id is taken is skipped, or has its `update` columns set.
    """
    if not rows:
        return set()
    changes = ", ".join(f'"{column}" = excluded."{column}"' for column in update)
    ending = f"ON CONFLICT (id) DO {f'UPDATE SET {changes}' if update else 'NOTHING'} RETURNING id"
    return {row_id for (row_id,) in _write(rows, ending)}


def append(rows: Collection[models.Model]) -> None:
    """For rows whose ids cannot be taken, which spares the database a look for each."""
    if rows:
        _write(rows, "")


def delete(model: type[models.Model], **column: Collection[UUID]) -> int:
    """Deletes the rows whose one named column has any of the ids, and returns how many. Nothing cascades."""
    ((name, ids),) = column.items()
    if not ids:
        return 0
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {name} = ANY(%s)", [list(ids)])
        return int(cursor.rowcount)


def _write(rows: Collection[models.Model], ending: str) -> list[tuple[Any, ...]]:
    model = type(next(iter(rows)))
    table, columns = model._meta.db_table, _columns_of(model)
    records = [{column: row.__dict__[column] for column in columns} for row in rows]
    sql = f"INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, %s::json) {ending}"
    return fetch(sql, [as_json(records)])


@cache
def _columns_of(model: type[models.Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]
