"""Multiplies an agent's claims inside the database, since reporting a million would take a quarter of an hour.

Only what recall reads is copied. It runs in the installation's own process, through `hyperstruck shell`.
"""

from collections.abc import Mapping
from itertools import product
from typing import Any

from bench.installation import PASSWORD

_IDS = {
    "claims_attribute": ("id",),
    "claims_entity": ("id",),
    "claims_term": ("id", "entity_id"),
    "claims_claim": ("id", "line", "entity_id"),
    "claims_line": ("id", "line", "entity_id"),
}
# Added to the first word of each name.
ENDINGS = ["".join(each) for each in product("bdfgklmnrv", "aeiou", "xz")]
_FIRMS_OF_A_TENANT = 100


def renamed(name: str, ending: str) -> str:
    return name.replace(" ", f"{ending} ", 1)


def multiply(agent_name: str, copies: int, tenants: int) -> None:
    from django.db import connections

    from hyperstruck.organizations import create_organization, ensure_agent

    with connections["admin"].cursor() as cursor:
        cursor.execute("SELECT id FROM hyperstruck_agent WHERE name = %s", [agent_name])
        own = f"agent_id = '{cursor.fetchone()[0]}'"
        for table in _IDS:
            cursor.execute(f"CREATE TEMPORARY TABLE first_{table} AS SELECT * FROM {table} WHERE {own}")
        for number in range(tenants):
            other = create_organization(name=f"Tenant {number}", owner_email="owner@example.com", password=PASSWORD)
            agent = ensure_agent(organization_id=other.id, name="neighbour")
            _copy_to(cursor, {"organization_id": f"'{other.id}'", "agent_id": f"'{agent.id}'"}, str(agent.id))
        for ending in ENDINGS[:copies]:
            _copy_renamed(cursor, ending)
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")


def _copy_to(cursor: Any, owner: Mapping[str, str], salt: str) -> None:
    """The same names, so that each look-up has every tenant's rows to pass over."""
    some = f"IN (SELECT id FROM first_claims_entity ORDER BY id LIMIT {_FIRMS_OF_A_TENANT})"
    for table in _IDS:
        where = {"claims_attribute": "true", "claims_entity": f"id {some}"}.get(table, f"entity_id {some}")
        _copy(cursor, table, salt, {**owner, "attribute_id": _other("attribute_id", salt)}, where)


def _copy_renamed(cursor: Any, ending: str) -> None:
    name, text = (f"regexp_replace({column}, ' ', '{ending} ')" for column in ("name", "text"))
    key = f"CASE text WHEN '' THEN key ELSE lower(replace({text}, ' ', '')) END"
    for table in list(_IDS)[1:]:
        _copy(cursor, table, ending, {"name": name, "text": text, "key": key})


def _copy(cursor: Any, table: str, salt: str, changes: Mapping[str, str], where: str = "true") -> None:
    cursor.execute(f"SELECT * FROM {table} LIMIT 0")
    changes = {**changes, "steering": f"ARRAY(SELECT {_other('each', salt)} FROM unnest(steering) each)"}
    names = [column.name for column in cursor.description]
    values = (_other(name, salt) if name in _IDS[table] else changes.get(name, f'"{name}"') for name in names)
    cursor.execute(f"INSERT INTO {table} SELECT {', '.join(values)} FROM first_{table} WHERE {where}")


def _other(column: str, salt: str) -> str:
    return f"md5({column} || '{salt}')::uuid"
