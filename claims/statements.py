"""A claim as the API shows it."""

from typing import Any

from claims.models import Attribute, Claim
from claims.rules.evidence import Backing, Sighting, behind, first_moment, held_until, last_sighting
from claims.rules.settlement import Place
from claims.rules.states import PROTECTING, Bearing, Cause, Standing
from claims.rules.times import spoken_date
from claims.rules.values import written

Json = dict[str, Any]

_LABELS = {
    Place.ALSO_ON_RECORD: "Also on record, {}",
    Place.REFERENCE: "Reference material, {}",
    Place.HELD: "Held, {}",
    Place.REJECTED: "Rejected, {}",
    Place.LAPSED: "Lapsed, {}",
    Place.REPORTED: "The agent's own conclusion, {}",
    Place.EARLIER: "Earlier, until {}",
}
_BEARINGS = {
    Bearing.OCCASION: "On one occasion",
    Bearing.VIEW: "A view",
    Bearing.FORECAST: "A forecast",
    Bearing.CONDITION: "On a condition",
    Bearing.PAST: "In the past",
    Bearing.PART: "In part",
    Bearing.NEIGHBOUR: "In a neighbouring case",
    Bearing.ASIDE: "Said in passing",
    Bearing.DENIAL: "Ruled out",
    Bearing.ENDING: "Ended",
}
_UNSHOWN = {"type": "none"}


def is_masked(claim: Claim, is_protected: bool) -> bool:
    return bool(claim.route_ending and (claim.route or is_protected))


def shown_value(claim: Claim, is_protected: bool) -> Json:
    """An account-like number on a protected line shows only its end. A route's value never holds more."""
    if not is_masked(claim, is_protected):
        shown: Json = claim.value
        return shown
    if claim.value["type"] == "none":
        return {"type": "none", "text": f"not the one that ends {claim.route_ending}"}
    return {"type": "text", "text": f"Ends {claim.route_ending}"}


def statement_of(claim: Claim, place: Place, is_protected: bool, *, needs_verification: bool = False) -> Json:
    """It cites the latest word of the sources that are behind it, or else of all that ever were."""
    sources, value, until = behind(claim) or claim.backings, shown_value(claim, is_protected), held_until(claim)
    seen = last_sighting(sources)
    dated = [backing.last.effective_at for backing in claim.backings if backing.last.effective_at]
    statement = {
        "id": claim.id,
        "value": value,
        "statement": f"{claim.wording}: {written(value)}",
        "valid_from": min(dated, default=first_moment(claim.backings).at),
        "recorded_at": claim.recorded_at,
        "support": max(1, sum(backing.passages for backing in claim.backings)),
        "label": _label(claim, place, seen),
        "place": place.value,
        "source": seen.origin.label,
        "source_count": len(sources),
        "observed_at": seen.moment.at,
        "document": {
            "id": seen.document_id,
            "kind": seen.origin.genre,
            "title": seen.origin.title,
            "author": seen.origin.author or None,
            "channel": seen.origin.channel,
            "date": seen.moment.at,
        },
        "cite": {"step": seen.moment.step} if seen.moment.step else {"passage": seen.citation.unit_index},
        "citation": seen.citation,
    }
    marks = {
        "valid_until": until,
        "ended_because": until and ("wrong" if _last_to_leave(claim).was_wrong else "changed"),
        "needs_verification": needs_verification,
        "is_masked": is_masked(claim, is_protected),
        "is_reported": claim.standing == Standing.REPORTED,
        "is_sentence": seen.is_sentence,
        "bearing": seen.bearing.value,
        "mode": seen.mode,
        "due_at": claim.due_at,
        "related": None if is_masked(claim, is_protected) else claim.related_id,
        "is_reachable": claim.is_reachable,
        "is_personal": claim.is_personal,
        "is_held": claim.standing in (Standing.HELD, Standing.WAITING, Standing.REJECTED, Standing.LAPSED),
    }
    return statement | {name: mark for name, mark in marks.items() if mark}


def notice_of(claim: Claim, is_protected: bool) -> Json:
    """All that an agent is told of a route or a protected change that waits. A repeat changes none of it."""
    since = min(claim.backings, key=lambda backing: backing.first)
    origin, is_route = since.last.origin, claim.cause == Cause.ROUTE
    # A site's name is its owner's to choose, and a declared source's is the caller's.
    is_outsiders = claim.is_reachable and not since.first.step and not origin.source.startswith("declared:")
    source = "an outside source" if is_outsiders or origin.source.startswith("outside:") else origin.label
    value = shown_value(claim, is_protected) if is_masked(claim, is_protected) else _UNSHOWN
    notice = {
        "id": claim.id,
        "value": value,
        "statement": "" if value is _UNSHOWN else f"{claim.attribute}: {written(value)}",
        "valid_from": since.first.at,
        "recorded_at": claim.recorded_at,
        "support": 1,
        "label": _label(claim, Place.WAITING, since.last),
        "place": Place.WAITING.value,
        "source": source if is_route else origin.delivered_by,
        "observed_at": since.first.at,
    }
    return notice | {name: True for name in ("is_reachable", "is_personal") if getattr(claim, name)}


def statements_in(item: Json) -> list[Json]:
    return [*([item["current"]] if item["current"] else []), *item["beside"], *item["history"]]


def with_sources(item: Json) -> Json:
    cited = [each for each in statements_in(item) if "document" in each]
    sources = {(each["document"]["id"], *each["cite"].values()): each for each in cited}
    item["sources"] = [{"document_id": each["document"]["id"], **each["cite"]} for each in sources.values()]
    return item


def attribute_of(attribute: Attribute) -> Json:
    nature = "reading" if attribute.is_reading else "standing"
    return {
        "id": attribute.id,
        "name": attribute.name,
        "kind": "reading" if attribute.is_reading else "value",
        "nature": nature,
        "protected": attribute.guard in PROTECTING,
    }


def _last_to_leave(claim: Claim) -> Backing:
    backings: list[Backing] = claim.backings
    return max(backings, key=lambda backing: backing.left or backing.first)


def _label(claim: Claim, place: Place, seen: Sighting) -> str | None:
    if place == Place.WAITING:
        words = "Not confirmed" if claim.cause == Cause.ROUTE else "Held for a person"
        return f"{words}, {spoken_date(first_moment(claim.backings).at)}"
    day = spoken_date(held_until(claim) or seen.moment.at)
    if place == Place.NO_ANSWER:
        return f"{_BEARINGS[seen.bearing]}, {day}"
    if place == Place.REFERENCE and seen.bearing:
        return f"{_LABELS[place].format(day)}. {_BEARINGS[seen.bearing]}"
    return _LABELS[place].format(day) if place in _LABELS else None
