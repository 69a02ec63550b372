"""The row-level security policies, triggers and keys from which each tenant table is guarded."""

import re
from typing import Any

import pgtrigger
from django.db import models
from django_rls.policies import CustomPolicy

from hyperstruck.ids import digest
from hyperstruck.purposes import Purpose


def _setting(name: str, cast: str = "text") -> str:
    return f"NULLIF(current_setting('rls.{name}', true), '')::{cast}"


_SETTING = re.compile(r"NULLIF\(current_setting\('[\w.]+', true\), ''\)::([\w\[\]]+)")
PURPOSE, AGENTS = _setting("purpose"), _setting("agents", "uuid[]")
_END_USER = f"COALESCE({_setting('end_user')}, '')"
_SAME_ORGANIZATION = f"organization_id = {_setting('organization', 'uuid')}"


def purpose_in(*purposes: Purpose) -> str:
    return f"{PURPOSE} IN ({', '.join(repr(purpose.value) for purpose in purposes)})"


BEHIND_THE_SCENES = purpose_in(Purpose.CURATE, Purpose.INGEST, Purpose.ERASE)
_FOR_ALL_END_USERS = purpose_in(Purpose.CURATE, Purpose.ERASE)


class Policy(CustomPolicy):  # type: ignore[misc]
    """Restrictive unless it says otherwise, since permissive policies are ORed."""

    def __init__(
        self, name: str, sees: str, *, writes: str | None = None, permissive: bool = False, **options: str
    ) -> None:
        self.rule, self.writes = (name, sees, permissive, options), writes
        # The name changes with the rule, so the start-up check notices one that is out of date.
        super().__init__(f"{name}_{digest(sees, writes, options)[:6]}", sees, permissive=permissive, **options)

    def get_check_expression(self) -> str | None:
        return self.writes

    def read_once(self) -> "Policy":
        """Reads the scope once for a statement and not for each row, which pays only where many rows are read."""
        name, sees, permissive, options = self.rule
        return Policy(
            name, _SETTING.sub(r"(SELECT \g<0>)::\1", sees), writes=self.writes, permissive=permissive, **options
        )


ORGANIZATION = Policy("organization", _SAME_ORGANIZATION, permissive=True)
# IS TRUE keeps the planner from using this as an index condition. With few statistics it would take any
# index that begins with the agent, and read all of that agent's rows.
AGENT = Policy("agent", f"(agent_id = ANY ({AGENTS})) IS TRUE")
END_USER = Policy(
    "end_user",
    f"end_user = '' OR end_user = {_END_USER} OR {_FOR_ALL_END_USERS}",
    # What one person's run learns cannot be written where others would see it.
    writes=f"end_user = {_END_USER} OR {_FOR_ALL_END_USERS}",
)
RECALL_CANNOT_WRITE = [
    Policy("writers", "true", writes=BEHIND_THE_SCENES),
    Policy("removers", BEHIND_THE_SCENES, operation="DELETE"),
]
TENANT = [ORGANIZATION, AGENT, END_USER, *RECALL_CANNOT_WRITE]


def only_erasure_deletes() -> pgtrigger.Trigger:
    condition = pgtrigger.Condition("current_setting('rls.purpose', true) IS DISTINCT FROM 'erase'")
    return pgtrigger.Protect(name="only_erasure_deletes", operation=pgtrigger.Delete, condition=condition)


def only_erasure_rewrites(*columns: str) -> pgtrigger.Trigger:
    changed = " OR ".join(f"OLD.{column} IS DISTINCT FROM NEW.{column}" for column in columns)
    condition = pgtrigger.Condition(f"current_setting('rls.purpose', true) IS DISTINCT FROM 'erase' AND ({changed})")
    return pgtrigger.Protect(name="only_erasure_rewrites", operation=pgtrigger.Update, condition=condition)


def append_only() -> list[pgtrigger.Trigger]:
    return [pgtrigger.Protect(name="append_only", operation=pgtrigger.Update), only_erasure_deletes()]


class CompositeKey(models.BaseConstraint):
    """A foreign key that includes the owner. A plain one bypasses the policies and could cross tenants."""

    def __init__(self, *, name: str, column: str, table: str, owner: str = "agent_id") -> None:
        super().__init__(name=name)
        self.column, self.table, self.owner = column, table, owner

    def constraint_sql(self, model: Any, schema_editor: Any) -> Any:
        # Deferred to the migration's end, when the other table and its unique index exist.
        schema_editor.deferred_sql.append(
            f"ALTER TABLE {model._meta.db_table} ADD CONSTRAINT {self.name} "
            f"FOREIGN KEY ({self.owner}, {self.column}) REFERENCES {self.table} ({self.owner}, id)"
        )

    create_sql = constraint_sql

    def remove_sql(self, model: Any, schema_editor: Any) -> Any:
        return f"ALTER TABLE {model._meta.db_table} DROP CONSTRAINT {self.name}"

    def validate(self, *args: Any, **kwargs: Any) -> None:
        """Only the database can tell."""

    def deconstruct(self) -> tuple[str, Any, dict[str, Any]]:
        path, args, kwargs = super().deconstruct()
        return path, args, kwargs | {"column": self.column, "table": self.table, "owner": self.owner}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CompositeKey) and self.deconstruct() == other.deconstruct()


# For a ForeignKey whose constraint is a CompositeKey, and whose table declares its own indexes.
COMPOSITE: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False, "db_index": False}


def tenant_keys(name: str, *, is_parent: bool = False, **parents: str) -> list[models.BaseConstraint]:
    """Ties a table to its agent, and each of `parents` (field=table) to a row of the same agent."""
    keys: list[models.BaseConstraint] = [
        CompositeKey(name=f"{name}_agent", column="agent_id", table="hyperstruck_agent", owner="organization_id")
    ]
    keys += [CompositeKey(name=f"{name}_{f}", column=f"{f}_id", table=table) for f, table in parents.items()]
    if is_parent:
        keys.append(models.UniqueConstraint(name=f"{name}_in_agent", fields=["id", "agent"]))
    return keys
