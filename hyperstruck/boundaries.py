"""Installs the database's boundaries, and refuses to run without them."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.apps import apps
from django.core import checks
from django.db import connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from hyperstruck.errors import CannotStart
from hyperstruck.models import TenantRow

_TABLES = """
SELECT relname, relrowsecurity AND relforcerowsecurity, pg_has_role(relowner, 'MEMBER'),
       ARRAY(SELECT polname || ':' || polpermissive FROM pg_policy WHERE polrelid = c.oid),
       ARRAY(SELECT tgname::text FROM pg_trigger WHERE tgrelid = c.oid AND tgenabled IN ('O', 'A'))
FROM pg_class c WHERE relkind = 'r' AND pg_table_is_visible(oid) AND relname = ANY(%s)
"""
_CAN_BYPASS = """
SELECT current_user, bool_or(rolsuper OR rolbypassrls) FROM pg_roles WHERE pg_has_role(oid, 'MEMBER')
"""
# django-pgtrigger lets any session switch its triggers off with a setting. Ours may not be.
_TRIGGERS_ALWAYS_FIRE = """
CREATE OR REPLACE FUNCTION public._pgtrigger_should_ignore(trigger_name name) RETURNS boolean
LANGUAGE sql AS 'SELECT false'
"""


def tenant_models() -> list[Any]:
    return [model for model in apps.get_models() if issubclass(model, TenantRow)]


def install_boundaries(admin: BaseDatabaseWrapper) -> None:
    """Replaces every tenant table's policies with those declared, in one transaction."""
    editor: Any
    with admin.schema_editor() as editor, admin.cursor() as cursor:
        for model in tenant_models():
            cursor.execute("SELECT polname FROM pg_policy WHERE polrelid = %s::regclass", [model._meta.db_table])
            for (name,) in cursor.fetchall():
                editor.drop_policy(model, name)
            editor.enable_rls(model)
            editor.force_rls(model)
            for policy in model._rls_policies:
                editor.create_policy(model, policy)
        cursor.execute(_TRIGGERS_ALWAYS_FIRE)


def find_gaps(database: BaseDatabaseWrapper) -> Iterator[str]:
    models = {model._meta.db_table: model for model in tenant_models()}
    with database.cursor() as cursor:
        cursor.execute(_CAN_BYPASS)
        role, can_bypass = cursor.fetchone()
        cursor.execute(_TABLES, [list(models)])
        tables = {name: facts for name, *facts in cursor.fetchall()}
    if can_bypass:
        yield f"The database role {role} can bypass row-level security. Use one without SUPERUSER or BYPASSRLS."
    for table, model in models.items():
        is_forced, is_ours, policies, triggers = tables.get(table, (False, False, [], []))
        expected = {f"{policy.name}:{str(policy.permissive).lower()}" for policy in model._rls_policies}
        if is_ours:
            yield f"The database role {role} owns {table}, so it could remove the policies. Use another role."
        if not is_forced:
            yield f"Row-level security is not forced on {table}. Run `hyperstruck migrate`."
        if set(policies) != expected:
            yield f"The policies on {table} are not the expected ones. Run `hyperstruck migrate`."
        if any(trigger.get_pgid(model) not in triggers for trigger in getattr(model._meta, "triggers", [])):
            yield f"A trigger that guards {table} is missing or disabled. Run `hyperstruck migrate`."


def check_boundaries(*, databases: Sequence[str] | None = None, **_: Any) -> list[checks.CheckMessage]:
    if "default" not in (databases or ()):
        return []
    return [checks.Error(gap, id="hyperstruck.E001") for gap in find_gaps(connections["default"])]


def require_boundaries() -> None:
    try:
        for gap in find_gaps(connections["default"]):
            raise CannotStart(gap)
    finally:
        # A process that forks must not hand its connections to its children.
        connection.close()
        connection.close_pool()  # type: ignore[attr-defined]
