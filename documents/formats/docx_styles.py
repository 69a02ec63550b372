"""What a Word document's styles make of a paragraph or a run."""

import re

from lxml import etree

from documents.formats.colours import BLACK, WHITE, Colour, blends_in, from_hex
from documents.wording import vocabulary

Node = etree._Element
Properties = dict[str, str]

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"

_READ = vocabulary(
    "name basedOn pStyle rStyle tblStyle outlineLvl numId vanish strike dstrike sz color highlight vertAlign "
    "tblHeader gridBefore gridSpan del"
)
_OFF = ("0", "false", "off", "none")
_HEADING = re.compile(r"(?i)heading ?([1-9])")
_LONGEST_CHAIN = 20
_SMALLEST_HALF_POINTS = 5


class Styles:
    def __init__(self, root: Node | None) -> None:
        styles = [] if root is None else root.findall(f"{W}style")
        self._own = {style.get(f"{W}styleId", ""): _own(style) for style in styles}
        self._resolved: dict[str, Properties] = {}
        self._defaults = {} if root is None else properties(root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr"))
        usual = (style for style in styles if style.get(f"{W}default") == "1" and style.get(f"{W}type") == "paragraph")
        self._usual = next((style.get(f"{W}styleId", "") for style in usual), "")

    def of_paragraph(self, paragraph: Node) -> Properties:
        own = properties(paragraph.find(f"{W}pPr"))
        name = own.get("pStyle", self._usual)
        return {"name": name} | self._defaults | self.named(name) | own

    def of_run(self, run: Node, paragraph: Properties) -> Properties:
        own = properties(run.find(f"{W}rPr"))
        return paragraph | self.named(own.get("rStyle", "")) | own if own else paragraph

    def named(self, name: str) -> Properties:
        if name not in self._resolved:
            found: Properties = {}
            at = name
            for _ in range(_LONGEST_CHAIN):
                if not (own := self._own.get(at)):
                    break
                found, at = own | found, own.get("basedOn", "")
            self._resolved[name] = found
        return self._resolved[name]


def properties(node: Node | None) -> Properties:
    found = {}
    for child in () if node is None else node:
        name = child.tag.removeprefix(W)
        if name == "shd":
            if (fill := child.get(f"{W}fill", "auto")) != "auto":
                found[name] = fill
        elif name == "numPr":
            found |= properties(child)
        elif name in _READ:
            found[name] = child.get(f"{W}val", "1")
    return found


def is_on(found: Properties, name: str) -> bool:
    return found.get(name, "0") not in _OFF


def heading_level(paragraph: Properties) -> int | None:
    name = paragraph["name"]
    if name.lower() == "title":
        return 1
    if heading := _HEADING.fullmatch(name):
        return min(int(heading[1]), 6)
    level = paragraph.get("outlineLvl", "9")
    return min(int(level) + 1, 6) if level in tuple("012345678") else None


def is_item(paragraph: Properties) -> bool:
    return paragraph["numId"] != "0" if "numId" in paragraph else paragraph["name"].lower().startswith("list bullet")


def is_legible(run: Properties, paper: Colour | None) -> bool:
    if any(is_on(run, name) for name in ("vanish", "strike", "dstrike")):
        return False
    if run.get("sz", "").isdecimal() and int(run["sz"]) < _SMALLEST_HALF_POINTS:
        return False
    ink = from_hex(run.get("color", ""))
    if is_on(run, "highlight"):
        paper = {"white": WHITE, "black": BLACK}.get(run["highlight"])
        return not blends_in(ink or BLACK, paper)
    # With no colour of its own, Word picks one that shows.
    return ink is None or not blends_in(ink, from_hex(run.get("shd", "")) or paper)


def _own(style: Node) -> Properties:
    found = properties(style) | properties(style.find(f"{W}pPr")) | properties(style.find(f"{W}rPr"))
    if style.get(f"{W}type") == "table" and style.find(f".//{W}shd") is not None:
        found["isShaded"] = "1"
    return found
