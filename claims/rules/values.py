"""Typed values, which compare by meaning."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from claims.rules import times
from documents.wording import vocabulary
from hyperstruck.ids import digest
from hyperstruck.memos import memo

Scalar = str | int | float | bool
LONGEST_VALUE = 2000
_LARGEST = 10**18  # past this, JSON readers disagree about a number

_SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_SYMBOLS = {"$": "", "¥": "", "€": "EUR", "£": "GBP", "₹": "INR", "us$": "USD", "a$": "AUD", "au$": "AUD"}
_SYMBOLS |= {"nz$": "NZD", "c$": "CAD", "ca$": "CAD", "s$": "SGD", "hk$": "HKD", "r$": "BRL"}
_CODES = vocabulary("usd eur gbp aud nzd cad chf jpy cny inr sgd hkd sek nok dkk pln czk zar brl mxn krw aed")
_CURRENCY = "|".join([*map(re.escape, sorted(_SYMBOLS, key=len, reverse=True)), *sorted(_CODES)])
# "1.234" is read as a decimal point. A decimal comma counts only where it cannot be a thousands separator.
DIGITS = (
    r"(?:(?P<comma>(?:[0-9]{1,3}(?:[. ][0-9]{3}){1,5}|[0-9]{1,15}),[0-9]{1,2}(?![0-9,]))"
    r"|(?P<point>(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,5}|[0-9]{1,15})(?:\.[0-9]{1,15})?))"
    r"(?: ?(?P<scale>thousand|million|billion|bn|mn|k|(?-i:[MB]))\b)?"
)
_AMOUNT = re.compile(
    rf"(?P<minus>-)?(?:(?P<before>{_CURRENCY}) ?\$?)?(?P<inner_minus>-)?{DIGITS}"
    rf"(?: ?(?P<after>{_CURRENCY})|(?P<unit> ?%| ?[^\W\d_]{{1,20}}))?",
    re.IGNORECASE | re.ASCII,
)
_GLUED_UNITS = vocabulary("% kg g mg lb km m cm mm ml l ms s h kb mb gb tb")
_WEEKDAYS = vocabulary("mondays tuesdays wednesdays thursdays fridays saturdays sundays")
_CODE_WORDS = vocabulary("id ids number no code zip postcode phone mobile fax four sku ref reference version")


@dataclass(frozen=True, slots=True)
class Value:
    shown: dict[str, Any]  # as the API gives it
    key: str  # equal for values that mean the same

    @property
    def type(self) -> str:
        return str(self.shown["type"])


@memo
def typed(raw: Scalar, *, last_word: str = "") -> Value:
    """`last_word` ends the field's name: a postcode or a phone number is made of digits but is no amount."""
    if isinstance(raw, bool):
        return Value({"type": "boolean", "text": str(raw).lower()}, f"text:{str(raw).lower()}")
    if not isinstance(raw, str) and abs(raw) >= _LARGEST:
        return as_text(repr(raw))
    if not isinstance(raw, str):
        return Value({"type": "number", "number": raw}, f"text:{plain_number(Decimal(repr(raw)))}")
    text = raw.strip()
    if text.lower() in ("true", "false"):
        return typed(text.lower() == "true")
    if text.lower() in _WEEKDAYS:
        return Value({"type": "text", "text": text}, as_text(text[:-1]).key)
    if len(text) <= 60 and (any(map(str.isdigit, text)) or times.clock_of(text)):
        spaced = " ".join(text.split())
        if value := _time(spaced) or (None if last_word in _CODE_WORDS else _amount(spaced)):
            return value
    return as_text(text)


def as_text(text: str, *, kind: str = "text") -> Value:
    key = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    shown = text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}…"
    return Value({"type": kind, "text": shown}, f"text:{key}")


def absent(text: str, *, of: Value | None = None) -> Value:
    """That there is no value ("none"), or no longer the one given ("no longer Tuesday")."""
    return Value({"type": "none", "text": text}, f"none:{of.key if of else ''}")


def time_of_day(shown: dict[str, Any]) -> str | None:
    """Equal for "7:10 am", "7:10am on 1 Dec" and "7:10 am (estimated)", which differ as values and yet agree."""
    return times.clock_in(" ".join(shown["text"].split())) if shown["type"] in ("time", "text") else None


def are_comparable(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Of two values as shown. "4" and "4 sites" may or may not agree, and so may "2 weeks" and "14 days"."""
    types = {one["type"], other["type"]}
    if types == {"quantity"}:
        return _singular(one["unit"]) == _singular(other["unit"])
    if types == {"money"} and "currency" in one and "currency" in other:
        return bool(one["currency"] == other["currency"])
    return types not in ({"number", "quantity"}, {"number", "money"})


def qualified(value: Value, *marks: object) -> Value:
    """A forecast of 200, or a debt that was paid, is a claim of its own."""
    return Value(value.shown, " ".join([*map(str, marks), value.key])) if any(marks) else value


def key_digest(key: str) -> str:
    """A value's key as it is stored."""
    return digest(key)[:32]


def written(shown: dict[str, Any]) -> str:
    """The value as its source wrote it."""
    return str(shown.get("text", shown.get("number", "")))


def spoken(shown: dict[str, Any]) -> str:
    """The value for a reader: as written, unless that is a machine's spelling of a time."""
    if shown["type"] == "time" and shown["text"].startswith("/"):
        return str(shown["time"]).removesuffix("T00:00:00Z")
    return written(shown)


def plain_number(number: Decimal) -> str:
    return f"{number.normalize() + 0:f}"


def number_of(match: re.Match[str]) -> Decimal:
    """Reads a match of a pattern that holds DIGITS."""
    comma, point = match["comma"], match["point"]
    digits = re.sub("[. ]", "", comma).replace(",", ".") if comma else point.replace(",", "")
    return Decimal(digits).scaleb(_SCALES.get((match["scale"] or "").lower(), 0))


def _time(text: str) -> Value | None:
    if moment := times.moment_of(text):
        stamp = moment.replace(microsecond=0).isoformat().replace("+00:00", "Z")
        return Value({"type": "time", "text": text, "time": stamp}, f"time:{stamp.removesuffix('T00:00:00Z')}")
    if day := times.day_of(text):
        stamp_if_dated = {} if day.startswith("-") else {"time": f"{day}T00:00:00Z"}
        return Value({"type": "time", "text": text} | stamp_if_dated, f"time:{day}")
    if clock := times.clock_of(text) or times.day_and_clock_of(text):
        return Value({"type": "time", "text": text}, f"time:{clock}")
    return None


def _amount(text: str) -> Value | None:
    match = _AMOUNT.fullmatch(text)
    if not match or re.match(r"0\d", text):  # leading zeros make a code
        return None
    number = number_of(match) * (-1 if match["minus"] or match["inner_minus"] else 1)
    unit, currency = match["unit"] or "", (match["after"] or match["before"] or "").lower()
    if currency and unit.lower().strip() in _SCALES:
        number, unit = number.scaleb(_SCALES[unit.lower().strip()]), ""
    is_glued = (unit and unit[0] != " " and unit.lower() not in _GLUED_UNITS) or (0 < len(match["scale"] or "") < 3)
    is_ambiguous = currency in ("€", "eur") and re.fullmatch(r"\d{1,3}\.\d{3}", match["point"] or "")  # 1.200 €
    if abs(number) >= _LARGEST or is_ambiguous or (currency and unit) or (is_glued and not currency):  # "12B" is a seat
        return None
    shown = {"text": text, "number": int(number) if number == int(number) else float(number)}
    key = plain_number(number)
    if currency:
        code = _SYMBOLS.get(currency, currency.upper())
        return Value(
            {"type": "money", **shown} | ({"currency": code} if code else {}), f"money:{key} {code or currency}"
        )
    if unit := unit.strip():
        return Value({"type": "quantity", **shown, "unit": unit}, f"quantity:{key} {_singular(unit)}")
    return Value({"type": "number", **shown}, f"text:{key}")


def _singular(unit: str) -> str:
    """Case tells short units apart: Mb from MB, and mW from MW."""
    if len(unit) <= 2:
        return unit if unit[0] in "mM" or unit[-1] in "bB" else unit.lower()
    return unit.lower().removesuffix("s")
