"""Pages that begin after a row, so that the thousandth costs what the first does."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet

Row = TypeVar("Row", bound=Model)


def position_of(row: Model, order: Sequence[str]) -> list[str]:
    return [str(getattr(row, name.lstrip("-"))) for name in order]


def rows_after(rows: QuerySet[Row], order: Sequence[str], position: Sequence[Any] | None) -> QuerySet[Row]:
    """`order` must be total, as it is when it ends with an id."""
    if not position:
        return rows.order_by(*order)
    steps = [(name.lstrip("-"), "lt" if name[0] == "-" else "gt", at) for name, at in zip(order, position, strict=True)]
    later = Q()
    for name, beyond, at in reversed(steps):
        later = Q(**{f"{name}__{beyond}": at}) | (Q(**{name: at}) & later if later else Q())
    name, beyond, at = steps[0]  # said again plainly, which lets the index start there
    return rows.filter(later, **{f"{name}__{beyond}e": at}).order_by(*order)
