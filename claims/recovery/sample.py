from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import psycopg


@dataclass
class Sample:
    """What one check reads: a snapshot of every organization's rows, or of one's."""

    admin: Any
    organization_id: UUID | None
    count: int = 0  # of the things that it has checked

    def rows(self, query: str) -> Iterator[Any]:
        """Streamed. The query's `{ours}` is a condition on the table that it calls `own`."""
        ours = "own.organization_id = %s" if self.organization_id else "%s::uuid IS NULL"
        with psycopg.ServerCursor(self.admin.connection, "sample") as cursor:
            cursor.itersize = 2000
            self.admin.connection.execute("SET LOCAL cursor_tuple_fraction = 1")
            yield from cursor.execute(query.format(ours=ours), [self.organization_id] * query.count("{ours}"))

    def count_rows(self, table: str) -> None:
        ((count,),) = self.rows(f"SELECT count(*) FROM {table} own WHERE {{ours}}")
        self.count += count
