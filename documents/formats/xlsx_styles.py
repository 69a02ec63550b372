"""Whether a workbook's style lets a cell's text be seen."""

import re
from typing import Any

from openpyxl.styles.colors import COLOR_INDEX

from documents.formats.archive import parse_xml
from documents.formats.colours import BLACK, WHITE, Colour, blends_in, from_hex

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))
_SHOWS_NOTHING = re.compile(r'(?:"\s*"|\s)*;(?:;|"\s*"|\s)*')
_SMALLEST_POINTS = 2.5


def theme_of(book: Any) -> dict[int, Colour | None]:
    theme: dict[int, Colour | None] = {0: WHITE, 1: BLACK}
    for number, name in enumerate(_THEME_ORDER if book.loaded_theme else ()):
        for node in parse_xml(book.loaded_theme).iterfind(f".//{{*}}clrScheme/{{*}}{name}/*"):
            theme[number] = from_hex(node.get("lastClr") or node.get("val", ""))
    return theme


def is_legible(cell: Any, theme: dict[int, Colour | None]) -> bool:
    if _SHOWS_NOTHING.fullmatch(cell.number_format[:255]) or (cell.font.sz or 11) < _SMALLEST_POINTS:
        return False
    ink = WHITE if cell.number_format.lower().startswith("[white]") else _colour(cell.font.color, theme)
    pattern = cell.fill.fill_type
    paper = _colour(cell.fill.fgColor, theme) if pattern == "solid" else None if pattern else WHITE
    return not blends_in(ink or BLACK, paper)


def _colour(given: Any, theme: dict[int, Colour | None]) -> Colour | None:
    if given is None or given.type == "auto":
        return None
    if given.type == "theme":
        base = theme.get(given.value)
    elif given.type == "indexed":
        base = from_hex(COLOR_INDEX[given.value][-6:]) if 0 <= given.value < len(COLOR_INDEX) else None
    else:
        base = from_hex(given.value[-6:])
    if base is None:
        return None
    # A tint moves a colour towards white, or below zero towards black.
    red, green, blue = (channel * (1 - abs(given.tint)) + max(given.tint, 0) for channel in base)
    return red, green, blue
