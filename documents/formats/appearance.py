"""Whether an HTML element's text would be seen, given its style and what it inherits."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tinycss2.color4 import parse_color

from documents.formats import limits
from documents.formats.colours import BLACK, WHITE, Colour, blends_in

_LENGTH = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)([a-z%]*)")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "rem": 16, "vw": 12.8, "vh": 8}
_SIZE_WORDS = re.compile(r"small|medium|large|initial|calc|clamp|max")
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
_WORD = re.compile(r"[\w-]+\([^)]*\)|[^\s,]+")
_FLATTENED = re.compile(r"scale[xy]?\((?:[^)]*,\s*)?(?:0*\.)?0+\d?\s*[,)](?<![1-9][,)])|matrix\(\s*0[\s,]+0[\s,]")
_CLIPPED = re.compile(r"inset\(\s*(?:[5-9]\d|100)%|circle\(\s*0(?:px|%)?[\s)]|polygon\((?:0|px|%|[\s,])*\)")
_SMALLEST_PIXELS, _FAR_PIXELS = 3, 500


class Appearance(NamedTuple):
    """What an element hands down. A child may undo any of it, as mail does with a font size of 0."""

    size: float = 16
    ink: Colour = BLACK
    ink_opacity: float = 1
    opacity: float = 1
    paper: Colour | None = WHITE
    is_visible: bool = True
    keeps_lines: bool = False
    variables: Mapping[str, str] = {}
    is_legible: bool = True


def appearance_of(style: dict[str, str], parent: Appearance) -> Appearance | None:
    """None if the element is out of sight with all that it holds."""
    if not style:
        return parent
    variables = parent.variables
    if own := {name: value for name, value in style.items() if name.startswith("--")}:
        limits.STYLE_STEPS.spend(len(variables))
        variables = {**variables, **own}
    style = {name: _resolved(value, variables) if "var(" in value else value for name, value in style.items()}
    if _is_removed(style) or _is_off_screen(style) or _is_clipped(style):
        return None
    size, paper = _font_size(style, parent.size), _paper(style, parent)
    colour = _colour(style.get("-webkit-text-fill-color") or style.get("color", ""))
    ink, ink_opacity = colour or (parent.ink, parent.ink_opacity)
    if style.get("background-color") == "currentcolor" or style.get("background") == "currentcolor":
        paper = ink
    opacity = parent.opacity * _fraction(style.get("opacity", "1"))
    is_visible = {"hidden": False, "collapse": False, "visible": True}.get(
        style.get("visibility", ""), parent.is_visible
    )
    keeps_lines = style["white-space"].startswith("pre") if "white-space" in style else parent.keeps_lines
    is_legible = is_visible and size >= _SMALLEST_PIXELS and not blends_in(ink, paper, opacity * ink_opacity)
    return Appearance(size, ink, ink_opacity, opacity, paper, is_visible, keeps_lines, variables, is_legible)


def _resolved(value: str, variables: Mapping[str, str]) -> str:
    for _ in range(3):  # a variable may name another
        value = _VARIABLE.sub(lambda use: variables.get(use[1], use[2] or "").strip(), value)[:500]
    return value


def _is_removed(style: dict[str, str]) -> bool:
    return (
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or "line-through" in style.get("text-decoration", "")
        or "0" in (style.get("scale"), style.get("zoom"))
        or bool(_FLATTENED.search(style.get("transform", "")))
        or bool(re.search(r"opacity\(0%?\)", style.get("filter", "")))
    )


def _is_off_screen(style: dict[str, str]) -> bool:
    shifts = [style.get(name, "") for name in ("text-indent", "margin", "margin-left", "margin-top")]
    if any(shift < -_FAR_PIXELS for value in shifts if "-" in value for shift in _lengths(value)):
        return True
    moves = re.findall(r"translate\w*\(([^)]*)", style.get("transform", ""))
    if style.get("position") in ("absolute", "fixed", "relative"):
        moves += [style.get(name, "") for name in ("left", "top", "right", "bottom", "inset")]
        if any(shift > 6 * _FAR_PIXELS for name in ("left", "right") for shift in _lengths(style.get(name, ""))):
            return True
    return any(shift < -_FAR_PIXELS or shift >= 200 * _FAR_PIXELS for value in moves for shift in _lengths(value))


def _is_clipped(style: dict[str, str]) -> bool:
    edges = _lengths(style.get("clip", ""))
    if len(edges) == 4 and (edges[2] - edges[0] <= 1 or edges[1] - edges[3] <= 1):
        return True
    sides = ("width", "height", "max-width", "max-height")
    flat = {name for name in sides if name in style and max(_lengths(style[name]), default=9) <= 1}
    is_cut = any(re.search("hidden|clip|auto|scroll", style.get(f"overflow{axis}", "")) for axis in ("", "-x", "-y"))
    is_flat = bool(flat) and (is_cut or "max-height" in flat or flat >= {"width", "height"})
    return is_flat or bool(_CLIPPED.search(style.get("clip-path", "")))


def _lengths(value: str, em: float = 16, whole: float = 1000) -> list[float]:
    scales = _PIXELS | {"em": em, "ex": em / 2, "ch": em / 2, "%": whole / 100} if value else {}
    return [float(number) * scales.get(unit, 10) for number, unit in _LENGTH.findall(value)]


def _font_size(style: dict[str, str], size: float) -> float:
    value = next((style[name] for name in reversed(style) if name in ("font", "font-size")), "")
    for word in _WORD.findall(value):
        word = word.partition("/")[0]
        if _SIZE_WORDS.search(word):
            return size if word in ("smaller", "larger") else 16
        if _LENGTH.fullmatch(word) and not re.fullmatch("[1-9]00", word):  # which is a weight
            return _lengths(word, size, size)[0]
    return size


def _paper(style: dict[str, str], parent: Appearance) -> Colour | None:
    values = [value for name, value in style.items() if name.startswith("background")]
    if any("url(" in value or "gradient(" in value for value in values):
        return None
    for colour in filter(None, (_colour(word) for value in reversed(values) for word in _WORD.findall(value))):
        (red, green, blue), share = colour
        if share == 0 or (share < 1 and not parent.paper):
            break
        under = [channel * (1 - share) for channel in parent.paper or WHITE]
        return red * share + under[0], green * share + under[1], blue * share + under[2]
    return parent.paper


def _fraction(value: str) -> float:
    return min(next(iter(_lengths(value, whole=1)), 1), 1)


@lru_cache(maxsize=1024)
def _colour(value: str) -> tuple[Colour, float] | None:
    """With its opacity. Old HTML leaves out the "#"."""
    colour = parse_color(f"#{value}" if re.fullmatch("[0-9a-f]{6}", value) else value)
    if colour is None or isinstance(colour, str):
        return None
    if colour.space not in ("srgb", "hsl", "hwb"):  # the rest begin with lightness, which is near enough
        grey = (colour.coordinates[0] or 0) / (100 if colour.space in ("lab", "lch") else 1)
        return (grey, grey, grey), colour.alpha
    red, green, blue = (channel or 0 for channel in colour.to("srgb").coordinates)
    return (red, green, blue), colour.alpha
