"""Two entities' values, side by side, for judging whether they are one."""

from collections import defaultdict
from typing import Any

from claims.models import Entity, Line
from claims.rules.values import spoken
from claims.statements import statements_in
from curation.entities.timeline import IN_USE

_MOST_LINES, _MOST_ROWS = 40, 12


def side_by_side(first: Entity, second: Entity) -> dict[str, Any]:
    """Attributes that both have come first."""
    values: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, entity in enumerate((first, second)):
        lines = Line.objects.filter(entity_id=entity.id, item__isnull=False).order_by("end_user", "attribute")
        for attribute, item in lines.values_list("attribute", "item")[:_MOST_LINES]:
            known = [each for each in statements_in(item or {}) if each["place"] in (*IN_USE, "reference")]
            values[attribute][side].extend(spoken(each["value"]) for each in known[:3])
    rows = sorted((not all(sides), name, *map("; ".join, sides)) for name, sides in values.items() if any(sides))
    return {
        "pair": (first, second),
        "compared": [row[1:] for row in rows[:_MOST_ROWS]],
        "has_more": len(rows) > _MOST_ROWS,
    }
