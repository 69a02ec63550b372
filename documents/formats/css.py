"""Which declarations of a page's style rules apply to each of its elements."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2

from documents.formats import limits

Declaration = tuple[str, str, bool]  # name, value and whether it is important

_MATTERS = re.compile(
    r"--.*|display|(?:content-)?visibility|opacity|filter|font(?:-size)?|color|-webkit-text-fill-color|position|left"
    r"|right|top|bottom|inset|background(?:-color|-image)?|margin(?:-left|-top)?|text-indent|clip(?:-path)?"
    r"|(?:max-)?(?:width|height)|overflow(?:-[xy])?|transform|scale|zoom|white-space|mso-hide|line-height|text-decoration"
)
_WIDTH_QUERY = re.compile(r"(min|max)-(?:device-)?width\s*:\s*(\d+)[.\d]*(r?em)?")
_SCREEN_WIDTH = 1280
_LONGEST_VALUE = 500


class Element(cssselect2.ElementWrapper):  # type: ignore[misc]
    """Counts the steps of matching, which a few selectors can make exponential."""

    @property
    def ancestors(self) -> Iterator["Element"]:
        return self._along("parent")

    @property
    def previous_siblings(self) -> Iterator["Element"]:
        return self._along("previous")

    def iter_children(self) -> Any:
        limits.STYLE_STEPS.spend(1 + len(self.etree_children))
        return super().iter_children()

    def iter_siblings(self) -> Any:
        limits.STYLE_STEPS.spend(10 * len(self.etree_siblings))
        return super().iter_siblings()

    def _along(self, link: str) -> Iterator["Element"]:
        element = self
        while (element := getattr(element, link)) is not None:
            limits.STYLE_STEPS.spend(2)
            yield element


class Rules(cssselect2.Matcher):  # type: ignore[misc]
    def __init__(self, sheets: Iterable[tuple[str, str]], names: set[str]) -> None:
        """Each sheet comes with its media query. `names` are the classes and ids that the page uses."""
        super().__init__()
        self._names = names
        self._counts_siblings = False
        for sheet, media in sheets:
            limits.STYLE_CHARACTERS.spend(len(sheet))
            if _is_for_screen(media):
                self._add(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True), "")

    def declared(self, element: Element) -> dict[str, str]:
        """In the order of the cascade, so that a shorthand and its longhand can be told apart by place."""
        matched = (
            [each for _, _, pseudo, rule in self.match(element) if not pseudo for each in rule] if self.order else []
        )
        if matched:
            limits.STYLE_STEPS.spend(len(matched))
        if style := element.etree_element.get("style"):
            matched += _inline(style)
        declared: dict[str, str] = {}
        for name, value, _ in sorted(matched, key=lambda declaration: declaration[2]):
            declared.pop(name, None)
            declared[name] = value
        return declared

    def add_relevant_selectors(self, element: Element, selectors: list[Any], relevant: list[Any]) -> None:
        if selectors:
            each = 1 + self._counts_siblings * len(element.etree_siblings) // 50
            limits.STYLE_STEPS.spend(len(selectors) * each)
            super().add_relevant_selectors(element, selectors, relevant)

    def _add(self, nodes: Iterable[Any], outer: str) -> None:
        for node in nodes:
            if node.type not in ("qualified-rule", "at-rule") or node.content is None:
                continue
            prelude = tinycss2.serialize(node.prelude)
            if node.type == "qualified-rule":
                nested = prelude.replace("&", f":is({outer})") if "&" in prelude else f":is({outer}) {prelude}"
                self._add_rule(nested if outer else prelude, node.content)
            elif node.lower_at_keyword in ("media", "supports", "layer") and _is_for_screen(prelude):
                self._add(tinycss2.parse_blocks_contents(node.content), outer)

    def _add_rule(self, selectors: str, content: list[Any]) -> None:
        limits.STYLE_STEPS.spend(10 * len(selectors))
        if not self._may_match(selectors):
            return
        nodes = tinycss2.parse_blocks_contents(content)
        if declarations := _declarations(nodes):
            self._counts_siblings |= "-of-type" in selectors or " of " in selectors
            # A browser also ignores a rule whose selector it does not know.
            with suppress(cssselect2.SelectorError, SyntaxError, RecursionError, NotImplementedError):
                for selector in cssselect2.compile_selector_list(selectors):
                    self.add_selector(selector, declarations)
        self._add(nodes, selectors)

    def _may_match(self, selectors: str) -> bool:
        """Most of a framework's thousands of rules name a class that the page does not use."""
        if re.search(r"[(\[\\/]|[^ -~\s]", selectors):
            return True
        return any(self._names.issuperset(re.findall(r"[.#]([\w-]+)", each)) for each in selectors.split(","))


def _is_for_screen(media: str) -> bool:
    return any(_fits(query) for query in media.lower().split(","))


def _fits(query: str) -> bool:
    """Pages are read as on a desktop screen in light mode."""
    fits = not re.search(r"\b(?:print|speech|dark|portrait)\b", query)
    for bound, number, em in _WIDTH_QUERY.findall(query):
        width = float(number) * (16 if em else 1)
        fits &= width <= _SCREEN_WIDTH if bound == "min" else width >= _SCREEN_WIDTH
    return fits != query.strip().startswith("not ")


@lru_cache(maxsize=1024)
def _inline(style: str) -> list[Declaration]:
    return _declarations(tinycss2.parse_blocks_contents(style, skip_comments=True))


def _declarations(nodes: Iterable[Any]) -> list[Declaration]:
    return [
        (node.lower_name, _value(node.value), node.important)
        for node in nodes
        if node.type == "declaration" and _MATTERS.fullmatch(node.lower_name)
    ]


def _value(tokens: list[Any]) -> str:
    text: str = tinycss2.serialize(token for token in tokens if token.type != "comment")
    return text.strip().lower()[:_LONGEST_VALUE]
