"""Looks for a marker word wherever it could be kept, with every right and key that the installation has."""

import os
import random
import string
import time
from contextlib import suppress
from pathlib import Path
from uuid import UUID

import redis
from django.conf import settings
from django.db import connections

from documents import blobs
from hyperstruck import vault
from hyperstruck.home import home

_TABLES = """
SELECT table_name, bool_or(column_name = 'organization_id'), array_agg(column_name::text) FILTER (
    WHERE udt_name IN ('vector', 'halfvec'))
FROM information_schema.columns WHERE table_schema = 'public' GROUP BY 1
"""


def marker():
    """A word that a reader takes for a name, and that no digest could spell."""
    return "Zq" + "".join(random.choices(string.ascii_lowercase[6:], k=8))


def as_superuser(sql, params=()):
    with connections["admin"].cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall() if cursor.description is not None else []


class Search:
    """Of one organization's rows, and of all files that were written since it was made."""

    def __init__(self, org, caplog):
        self._org, self._caplog, self._since = org, caplog, time.time() - 1
        self._tables = as_superuser(_TABLES)

    def __call__(self, *words):
        """The places in which any of them is readable."""
        places = {**self._rows(), **self._files(), "redis": self._redis(), "logs": self._caplog.text.encode()}
        wanted = [word.lower().encode() for word in words]
        return {place for place, content in places.items() if any(word in content.lower() for word in wanted)}

    def vectors(self):
        columns = [(table, column) for table, _, columns in self._tables for column in columns or ()]
        sql = " UNION ".join(f"SELECT {c}::text FROM {t} WHERE organization_id = %(org)s" for t, c in columns)
        return {vector for (vector,) in as_superuser(sql, {"org": self._org.id})}

    def files(self, store):
        return {path.name for path in self._written(home() / store)}

    def _rows(self):
        own = {True: "WHERE organization_id = %(org)s", False: ""}
        sql = " UNION ALL ".join(
            f"SELECT '{table}', string_agg(t::text, ' ') FROM {table} t {own[is_owned]}"
            for table, is_owned, _ in self._tables
        )
        rows = {table: (text or "").encode() for table, text in as_superuser(sql, {"org": self._org.id})}
        spooled = as_superuser("SELECT id, sealed FROM hyperstruck_spool WHERE organization_id = %s", [self._org.id])
        for job_id, sealed in spooled:
            with suppress(FileNotFoundError):
                name = vault.key_name("jobs", job_id)
                rows["hyperstruck_spool"] += vault.fetch_key(name).open(bytes(sealed), name=name)
        return rows

    def _files(self):
        found = {
            store: b"".join(path.name.encode() + path.read_bytes() for path in self._written(home() / store))
            for store in ("blobs", "keys", "logs")
        }
        for path in self._written(home() / "blobs"):
            with suppress(FileNotFoundError):
                found["blobs"] += blobs.read(UUID(path.name[:32]), path.name[33:])
        return found

    def _written(self, folder):
        for parent, _, names in os.walk(folder):
            if os.stat(parent).st_mtime >= self._since or folder.name == "logs":  # noqa: PTH116
                paths = (Path(parent, name) for name in names if not name.startswith(".installation"))
                yield from (path for path in paths if path.stat().st_mtime >= self._since)

    def _redis(self):
        with redis.Redis.from_url(settings.REDIS_URL) as server:
            readers = {b"string": server.get, b"list": lambda key: server.lrange(key, 0, -1), b"hash": server.hgetall}
            readers |= {b"set": server.smembers, b"zset": lambda key: server.zrange(key, 0, -1), b"none": str}
            return repr([(key, readers[server.type(key)](key)) for key in server.scan_iter()]).encode()
