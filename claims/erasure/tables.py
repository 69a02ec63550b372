"""Every tenant table, for the erasures that take all of an end user's, an agent's or an organization's rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from typing import Any
from uuid import UUID

from hyperstruck.boundaries import tenant_models
from hyperstruck.models import Erasure
from hyperstruck.policies import CompositeKey
from hyperstruck.rows import delete, fetch


@contextmanager
def scanning() -> Iterator[None]:
    """For the few look-ups that read a whole table once. An index for each would slow every write."""
    fetch("SELECT set_config('enable_seqscan', 'on', true)")
    yield
    fetch("SELECT set_config('enable_seqscan', 'off', true)")


def models_with(column: str) -> list[Any]:
    """The tenant tables that have the column, each before those that it refers to. Receipts are never erased."""
    models = {model._meta.db_table: model for model in tenant_models() if model is not Erasure}
    parents = {table: _parents(model) & models.keys() - {table} for table, model in models.items()}
    ordered = [models[table] for table in TopologicalSorter(parents).static_order()][::-1]
    return [model for model in ordered if column in {field.attname for field in model._meta.concrete_fields}]


def ids_in(model: Any, **filters: object) -> list[UUID]:
    with scanning():
        return list(model.objects.filter(**filters).values_list("id", flat=True))


def count_in(model: Any, **filters: object) -> int:
    with scanning():
        return int(model.objects.filter(**filters).count())


def delete_everywhere(models: list[Any], **filters: object) -> int:
    """Returns how many rows went, having looked again and found none."""
    count = sum(delete(model, id=ids_in(model, **filters)) for model in models)
    require_gone(sum(count_in(model, **filters) for model in models))
    return count


def require_gone(left: int) -> None:
    if left:
        raise RuntimeError("Rows that an erasure deleted are still there.")


def _parents(model: Any) -> set[str]:
    composite = {key.table for key in model._meta.constraints if isinstance(key, CompositeKey)}
    plain = (field for field in model._meta.concrete_fields if getattr(field, "db_constraint", False))
    return composite | {field.related_model._meta.db_table for field in plain}
