"""A line's statements as the rows of a timeline, each with a bar for the time in which it held."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from uuid import UUID

from django.urls import reverse

from claims.rules.guards import ROUTE_ATTRIBUTE
from claims.rules.settlement import Place
from claims.rules.times import spoken_date
from claims.statements import Json

IN_USE = (Place.LEADS, Place.ONE_OF_SEVERAL)
_BADGES = {
    Place.WAITING: ("held", "Waits for a person"),
    Place.HELD: ("held", "Hidden from the agent"),
    Place.REFERENCE: ("released", "Reference only"),
    Place.REJECTED: ("rejected", ""),
    Place.LAPSED: ("lapsed", ""),
    Place.REPORTED: ("reported", ""),
    Place.ALSO_ON_RECORD: ("", "Also on record"),
}
_NARROWEST = 2.0  # per cent


@dataclass(frozen=True)
class Axis:
    start: datetime
    end: datetime

    @classmethod
    def over(cls, statements: Iterable[Json], now: datetime) -> "Axis":
        return cls(min([now, *(_time(each["valid_from"]) for each in statements)]), now)

    def bar(self, start: datetime, end: datetime | None) -> tuple[str, str]:
        """Its left edge and its width, in per cent."""
        whole = (self.end - self.start).total_seconds() or 1
        left, right = (min((at - self.start).total_seconds() / whole * 100, 100) for at in (start, end or self.end))
        left = min(left, 100 - _NARROWEST) if self.end > self.start else 0
        return f"{left:.1f}", f"{max((right if end else 100) - left, _NARROWEST):.1f}"


@dataclass(frozen=True)
class Row:
    statement: Json
    when: str
    badges: list[str]
    remark: str
    stroke: str  # how its bar is drawn
    left: str
    width: str
    link: str
    link_words: str


def rows_of(item: Json, statements: list[Json], axis: Axis, agent_id: UUID, *, may_decide: bool) -> list[Row]:
    is_route = item["attribute"]["name"] == ROUTE_ATTRIBUTE
    return [
        Row(
            each,
            _when(each),
            *_marks(each, is_route=is_route),
            "in-use" if each["place"] in IN_USE else "waits" if each["place"] in ("held", "waiting") else "past",
            *axis.bar(_time(each["valid_from"]), _time(each["valid_until"]) if "valid_until" in each else None),
            *_link(item, each, agent_id, is_route=is_route, may_decide=may_decide),
        )
        for each in statements
    ]


def _when(statement: Json) -> str:
    if "valid_until" in statement:
        return f"Until {spoken_date(_time(statement['valid_until']))}"
    since = spoken_date(_time(statement["valid_from"]))
    return f"Since {since}" if statement["place"] in IN_USE else since


def _marks(statement: Json, *, is_route: bool) -> tuple[list[str], str]:
    place = statement["place"]
    badge, remark = _BADGES.get(place, ("", ""))
    if place == Place.EARLIER:
        was_wrong = "It was wrong" if statement.get("ended_because") == "wrong" else ""
        badge, remark = "ended", "Never in use" if statement.get("is_held") else was_wrong
    elif place == Place.NO_ANSWER:
        remark = statement["label"].rpartition(", ")[0]
    elif is_route and place in (Place.WAITING, Place.LEADS):
        badge, remark = "not_confirmed" if place == Place.WAITING else "confirmed", ""
    if "due_at" in statement and not remark:
        remark = f"Due {spoken_date(_time(statement['due_at']))}"
    badges = [badge, "verify" * statement.get("needs_verification", 0), "reachable" * statement.get("is_reachable", 0)]
    return list(filter(None, badges)), remark


def _link(item: Json, statement: Json, agent_id: UUID, *, is_route: bool, may_decide: bool) -> tuple[str, str]:
    if may_decide and statement["place"] == Place.HELD:
        return reverse("item-held", args=[statement["id"]]), "Decide"
    if may_decide and statement["place"] == Place.WAITING:
        url = reverse("item-routes" if is_route else "item-protected", args=[item["id"]])
        return url, "Check route" if is_route else "Decide"
    return (f"{_evidence_of(agent_id)}{statement['id']}/", "Sentence") if statement.get("citation") else ("", "")


@lru_cache
def _evidence_of(agent_id: UUID) -> str:
    return reverse("evidence", args=[agent_id, agent_id]).removesuffix(f"{agent_id}/")


def _time(stamp: str) -> datetime:
    return datetime.fromisoformat(stamp)
