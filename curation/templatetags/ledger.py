from datetime import date, datetime
from functools import cache
from typing import Any
from uuid import UUID, uuid4

from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html_join

from claims.models import Claim
from claims.queues import subject_name
from claims.recall import display
from claims.rules.settlement import Place
from claims.rules.times import spoken_date, spoken_time
from claims.rules.values import spoken
from claims.waiting import MOST_COUNTED
from curation.evidence import badge_of
from curation.first_request import first_request
from curation.queues.cases import short

register = template.Library()
register.filter("exposed", display.exposed)
register.filter("badge_of", badge_of)
register.filter("day_and_time", spoken_time)

# Each state has one word, one colour and one icon.
_BADGES = {
    "settled": ("Settled", "good", "M3 8.5l3.5 3.5L13 4.5"),
    "open": ("Open", "wait", "M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11z"),
    "done": ("Done", "good", "M2.5 2.5h11v11h-11zM5 8.2l2 2 4-4.4"),
    "released": ("Released", "good", "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 4.9-.7"),
    "confirmed": ("Confirmed", "good", "M8 1.5l5.5 2v4c0 3.3-2.2 5.8-5.5 7-3.3-1.2-5.5-3.7-5.5-7v-4z"),
    "verify": ("Verify before relying", "wait", "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM8 4.5V8l2.5 1.5"),
    "unfiled": ("Unfiled", "ask", "M2 9l2-6h8l2 6v4H2zM2 9h4l1 1.5h2L10 9h4"),
    "reported": ("Reported", "muted", "M2.5 3h11v8h-6l-3 2.5V11h-2z"),
    "lapsed": ("Lapsed", "muted", "M4 2h8M4 14h8M5 2v2.5L11 11.5V14M11 2v2.5L5 11.5V14"),
    "held": ("Held", "wait", "M5.5 3.5v9M10.5 3.5v9"),
    "conflicting": ("Conflicting", "stop", "M8 14V9L3 3.5M8 9l5-5.5M3 7V3.5h3.5M13 7V3.5H9.5"),
    "not_confirmed": ("Not confirmed", "stop", "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1"),
    "unanswered": ("Unanswered", "ask", "M5.5 5.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M8 12.5v.1"),
    "ended": ("Ended", "muted", "M4 4h8v8H4z"),
    "rejected": ("Rejected", "muted", "M4 4l8 8M12 4l-8 8"),
    "withdrawn": ("Withdrawn", "muted", "M4 2h5l3 3v9H4zM2 14L14 2"),
    "queued": ("Queued", "wait", "M3 4.5h10M3 8h10M3 11.5h6"),
    "reading": ("Reading", "wait", "M8 4C6.5 3 4 3 2 3.5v9c2-.5 4.5-.5 6 .5 1.5-1 4-1 6-.5v-9C12 3 9.5 3 8 4v9"),
    "stands": ("Still stands", "good", "M4 14V2.5h8l-2 3 2 3H4"),
    "indexing": ("Indexing", "wait", "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 11.5h4M11.5 9.5v4"),
    "read": ("Read", "good", "M1.5 8.5l3 3 6-7M8 11l.5.5 6-7"),
    "delivered": ("Delivered", "good", "M2 8h9M8 4.5L11.5 8 8 11.5M14 3v10"),
    "failed": ("Failed", "stop", "M5.5 2h5L14 5.5v5L10.5 14h-5L2 10.5v-5zM8 5v3.5M8 11v.1"),
    "reachable": ("Anyone could write this", "wait", "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM8 4.5v4M8 11v.1"),
}


@register.simple_tag
def badge(state: str) -> str:
    return _drawn_badge(str(state))


@cache
def _drawn_badge(state: str) -> str:
    return render_to_string(
        "parts/badge.html", dict(zip(("word", "tone", "icon"), _BADGES.get(state, ()), strict=False))
    )


@register.simple_tag(name="first_request", takes_context=True)
def request_to_copy(context: template.RequestContext, agent_name: str, token: str) -> str:
    return first_request(context.request.build_absolute_uri("/observe"), agent_name, token)


@register.simple_tag(takes_context=True)
def asking(context: template.RequestContext, revision: int | str, line: UUID | str | None = None) -> str:
    """What every decision posts: a new request id, and the revision that the page shows."""
    fields = {"csrfmiddlewaretoken": context["csrf_token"], "request_id": uuid4(), "revision": revision or 0}
    fields |= {"line": line} if line else {}
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())


@register.filter
def subject(claim: Claim) -> str:
    return display.exposed(subject_name(claim))


@register.filter
def grouped(number: int) -> str:
    return f"{number:,}"


@register.filter
def counted(number: int) -> str:
    return f"{MOST_COUNTED - 1:,}+" if number >= MOST_COUNTED else f"{number:,}"


@register.filter
def words(text: str) -> list[str]:
    return text.split()


@register.filter
def shown(value: dict[str, Any]) -> str:
    return display.exposed(spoken(value))


@register.filter
def value_of(statement: dict[str, Any]) -> str:
    """A statement's value. One that this reader may not see has none."""
    text = shown(statement["value"])
    return short(text, 300) if text else "Not shown"


@register.filter
def day(moment: date | str) -> str:
    return spoken_date(datetime.fromisoformat(moment) if isinstance(moment, str) else moment)


@register.filter
def channel(name: str) -> str:
    return {"api": "an API", "mcp": "an MCP server", "web": "the web", "unknown": "an unknown channel"}.get(
        name, name.replace("_", " ")
    )


@register.filter
def pairs(mapping: dict[str, str]) -> list[tuple[str, str]]:
    """A template's `.items` would find a qualifier of that name first."""
    return list(mapping.items())


@register.filter
def in_use(statements: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [each for each in statements if each["place"] in (Place.LEADS, Place.ONE_OF_SEVERAL)]
