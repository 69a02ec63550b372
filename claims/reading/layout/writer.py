"""Makes the candidates, each of which cites its value's place in a unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from claims.reading.candidates import Candidate, Reading
from claims.reading.fields import is_reading, said
from claims.reading.places import is_free
from claims.reading.transcript import TooManyClaims
from claims.rules.free_text import is_free_text
from claims.rules.names import LONGEST_KEY, Mention
from claims.rules.states import Listing
from claims.rules.values import Value, as_text, typed
from documents.masking import RouteInText, find_routes

# No route's shape can match without one of these, and this is many times faster than trying each.
_MAY_HOLD_A_ROUTE = re.compile(
    r"(?i)\d[ -]?\d[ -]?\d[ -]?\d[ -]?\d[ -]?\d|pay|[a-z][/:]\S|[a-z]{2}\d\d[ -]?\w{4}|\w{25}"
)
_LONGEST_DATE = 10
_BLANKS = re.compile(r"(?i)[\W_]*|n\.?a\.?|tb[acd]|#(?:n/a|ref!|value!|div/0!|name\?)")
_MARKS = ("✓", "✔", "✅", "✗", "✘", "❌", "☒", "☑")


class _Read(NamedTuple):
    value: Value
    is_free_text: bool
    is_reading: bool


@dataclass
class Column:
    """An attribute, which types each text once however often a table repeats it."""

    attribute: str
    wording: str
    has_decimal_commas: bool = False
    _seen: dict[str, _Read | None] = field(default_factory=dict)

    @cached_property
    def has_free_wording(self) -> bool:
        return is_free_text(self.wording)

    def read(self, text: str) -> _Read | None:
        if text not in self._seen:
            self._seen[text] = self._typed(text)
        return self._seen[text]

    def _typed(self, text: str) -> _Read | None:
        words = tuple(self.attribute.split())
        if not words or not is_said(text):
            return None
        value = typed(text, last_word=words[-1])
        if self.has_decimal_commas and re.search(r"\d[.,]\d{3}(?![\d.,])", text) and "number" in value.shown:
            value = as_text(text)  # among decimal commas, 1.200 is not one and a fifth
        if value.type != "text":
            return _Read(value, False, "number" in value.shown and is_reading(self.attribute, 1))
        is_long = is_free(text, words)
        # What is left of a short value that holds a route would only say where to pay.
        return _Read(value, is_long, False) if is_long or not routes_in(text) else None


class Writer:
    def __init__(self, most_claims: int) -> None:
        self.reading, self._most_claims = Reading(), most_claims

    @property
    def room(self) -> int:
        return self._most_claims - len(self.reading.candidates)

    def add(
        self, subject: Mention, column: Column, text: str, unit: int, span: tuple[int, int], qualifiers: dict[str, str]
    ) -> Candidate | None:
        if not (read := column.read(text)):
            return None
        candidate = Candidate(
            subject,
            column.attribute[:LONGEST_KEY],
            read.value,
            unit,
            column.wording[: 2 * LONGEST_KEY],
            (text,),
            span=span,
            is_reading=read.is_reading,
            is_free_text=read.is_free_text or column.has_free_wording,
        )
        if qualifiers:
            candidate.qualifiers = {name[:LONGEST_KEY]: each[:LONGEST_KEY] for name, each in qualifiers.items()}
            candidate.is_free_text |= any(map(is_free_text, qualifiers.values()))
        return self.keep(candidate)

    def link(self, owner: Mention, attribute: str, member: Mention, unit: int, span: tuple[int, int]) -> None:
        name = member.name or member.id
        value = Value(as_text(name, kind="entity").shown, as_text(member.id or name).key)
        self.keep(
            Candidate(owner, attribute, value, unit, attribute, (name,), {}, Listing.PART, related=member, span=span)
        )

    def keep(self, candidate: Candidate) -> Candidate:
        if len(self.reading.candidates) >= self._most_claims:
            raise TooManyClaims
        self.reading.candidates.append(candidate)
        return candidate


def is_said(text: str) -> bool:
    return text in _MARKS or bool(said(text) and not _BLANKS.fullmatch(text))


def routes_in(text: str) -> Sequence[RouteInText]:
    return find_routes(text) if len(text) > _LONGEST_DATE and _MAY_HOLD_A_ROUTE.search(text) else []
