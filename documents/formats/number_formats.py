"""A cell's value as Excel displays it, except that dates are ISO, which nobody can misread."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.')
_DIGIT = ("0", "#", "?")
_LONGEST_FORMAT = 255
_WIDE = Context(prec=1000, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class _Pattern:
    before: str
    whole: tuple[str, ...]  # the places before the point, with any text between them
    fraction: str
    after: str
    is_grouped: bool
    scale: int  # a power of ten


def displayed(value: object, number_format: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case datetime():
            shows_time = value.time() != time() and "h" in number_format.lower()
            return f"{value.date()} {_clock(value.time())}" if shows_time else str(value.date())
        case time():
            return _clock(value)
        case date():
            return str(value)
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case int() | float():
            return _number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), number_format)
    return str(value).strip()


def _clock(value: time) -> str:
    return value.isoformat("seconds" if value.second else "minutes")


def _number(value: Decimal, number_format: str) -> str:
    patterns = _patterns(number_format[:_LONGEST_FORMAT])
    has_own_sign = value < 0 and len(patterns) > 1
    pattern = patterns[has_own_sign]
    if not pattern or not value.is_finite():
        return f"{value:f}"
    rounded = _WIDE.quantize(_WIDE.scaleb(abs(value), pattern.scale), Decimal(1).scaleb(-len(pattern.fraction)))
    whole, _, fraction = f"{rounded:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(pattern.fraction.count("0"), "0")
    whole = f"{int(whole):,}" if pattern.is_grouped else _in_places(whole, pattern.whole)
    text = f"{pattern.before}{whole}{'.' * bool(fraction)}{fraction}{pattern.after}".strip()
    # A format may show a loss by colour alone, which text cannot.
    return f"-{text}" if value < 0 and not (has_own_sign and re.search(r"[-(−]", text)) else text


def _in_places(digits: str, places: tuple[str, ...]) -> str:
    """Fills a mask such as 00000 or (000) 000-0000 from the right."""
    left, filled = list(digits), []
    for place in reversed(places):
        filled.append(place if place not in _DIGIT else left.pop() if left else "0" * (place == "0"))
    return "".join(left + filled[::-1])


@lru_cache(maxsize=256)
def _patterns(number_format: str) -> list[_Pattern | None]:
    """For numbers above zero, then below."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if re.search(r"\[[<>=]", number_format):  # sections chosen by conditions
        return [None]
    return [_pattern(section) for section in sections[:2]]


def _pattern(tokens: list[str]) -> _Pattern | None:
    """None for General, scientific and fraction formats: the plain number says as much."""
    places = [at for at, token in enumerate(tokens) if token in _DIGIT]
    if not places or {"E", "e", "/"} & set(tokens[places[0] : places[-1]]):
        return None
    start = places[0] - (tokens[places[0] - 1 : places[0]] == ["."])
    body, after = tokens[start : places[-1] + 1], tokens[places[-1] + 1 :]
    point = body.index(".") if "." in body else len(body)
    thousands = next((at for at, token in enumerate(after) if token != ","), len(after))
    return _Pattern(
        before="".join(map(_literal, tokens[:start])),
        whole=tuple(_literal(token) for token in body[:point] if token != ","),
        fraction="".join(token for token in body[point:] if token in _DIGIT),
        after="".join(map(_literal, after[thousands:])),
        is_grouped="," in body,
        scale=2 * tokens.count("%") - 3 * thousands,
    )


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":  # a colour, or padding
        return ""
    return token.strip('"').removeprefix("\\")
