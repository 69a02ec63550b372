"""Pages of a list. Nothing counts the whole, which would cost more as it grew."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest

from curation.forms import Listing


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    number: int
    has_next: bool


def page_of(request: HttpRequest, rows: Any, size: int = 25) -> Page:
    """`rows` is a list, or a query in an order that an index gives."""
    number = Listing.read(request.GET)["page"] or 1
    found = list(rows[(number - 1) * size : number * size + 1])
    return Page(found[:size], number, len(found) > size)
