"""Parses HTML and takes out of the tree all that a reader would not see."""

import re
from typing import Any

from lxml import etree

from documents.formats import limits
from documents.formats.appearance import Appearance, appearance_of
from documents.formats.css import Element, Rules
from documents.wording import vocabulary

Node = etree._Element

# Struck-out text can be seen, but it is there to say that it no longer holds.
_NEVER_SEEN = vocabulary(
    "script style template noscript noembed noframes title meta link datalist iframe object video audio canvas desc "
    "defs metadata rp rt xml del s strike"
)
_TELLING_ATTRIBUTE = re.compile(r"href|src|action|alt|title|value|content|placeholder|on\w+|data-.*|aria-label")
_STYLE_ATTRIBUTES = {"bgcolor": "background-color", "color": "color", "text": "color"}
# libxml2 drops what follows these end tags, and closes these inline tags at a paragraph. Browsers do neither.
_EARLY_END = re.compile(r"(?i)</(?:body|html)\s*>")
_INLINE_TAG = re.compile(r"(?i)(</?)(a|b|i|u|s|big|small|strike|tt)(?=[\s>])")
_ALIAS = "inline-"
_SPACE = re.compile(r"[ \t\n\r\f]+")


class _Measure:
    """Checks the limits before any tree is built, which takes quadratic time in a tag's attributes."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        limits.TAG_DEPTH.check(self.depth)
        limits.ATTRIBUTES.check(len(attributes))

    def end(self, tag: str) -> None:
        self.depth -= 1

    def close(self) -> None:
        """lxml requires it."""


def visible_tree(markup: str, unseen: list[str]) -> Node | None:
    limits.TAGS.spend(markup.count("<") - markup.count("</"))
    markup = _INLINE_TAG.sub(rf"\1{_ALIAS}\2", _EARLY_END.sub("", markup.replace("\0", "")))
    content = markup.encode(errors="replace") or b" "
    measure: Any = _Measure()
    etree.fromstring(content, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=measure))
    root: Node | None = etree.fromstring(content, etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if root is None:
        return None
    unseen += [comment.text or "" for comment in root.itersiblings(preceding=True)]
    _prepare(root, unseen)
    sheets = [(sheet.text or "", sheet.get("media", "")) for sheet in root.iter("style") if _applies(sheet)]
    rules = Rules(sheets, _names_in(root) if sheets else set())
    _prune(Element.from_html_root(root), rules, Appearance(), unseen)
    return root


def _prepare(root: Node, unseen: list[str]) -> None:
    for node in root.iter():
        if not isinstance(node.tag, str):
            unseen.append(node.text or "")
            continue
        if node.tag.startswith(_ALIAS):
            node.tag = node.tag.removeprefix(_ALIAS)
        for name, value in ((str(name), str(value)) for name, value in node.items()):
            if _TELLING_ATTRIBUTE.fullmatch(name) and not value.startswith("data:"):
                unseen.append(f"{node.get('name', name)}={value}" if name in ("value", "content") else value)


def _names_in(root: Node) -> set[str]:
    nodes = root.iter("*")
    return {name for node in nodes for name in f"{node.get('class', '')} {node.get('id', '')}".split()}


def _applies(sheet: Node) -> bool:
    return next(sheet.iterancestors("template", "noscript"), None) is None


def _prune(element: Element, rules: Rules, inherited: Appearance, unseen: list[str]) -> None:
    """Leaves the tags in place, emptied and marked `hidden`, since later rules may still match on them."""
    node: Node = element.etree_element
    style = {} if node.tag in _NEVER_SEEN else _style_of_attributes(node) | rules.declared(element)
    appearance = None if _is_hidden(node) else appearance_of(style, inherited)
    if appearance is None:
        texts = list(map(str, node.itertext()))
        unseen += ["".join(texts), "\n".join(texts)]  # a tag may fall within a secret, or between it and its label
        node.text, node[:] = None, []
        node.set("hidden", "")
        return
    if style.get("display") in ("block", "flex", "grid") and node.tag in ("span", "a", "label"):
        node.set("data-block", "")
    node.text = _seen(node.text, appearance, unseen)
    if len(node):
        for child in element.iter_children():
            _prune(child, rules, appearance, unseen)
        for inner in node:
            inner.tail = _seen(inner.tail, appearance, unseen)


def _is_hidden(node: Node) -> bool:
    is_closed = (node.tag == "dialog" and node.get("open") is None) or node.get("popover") is not None
    is_unchosen = node.tag == "option" and node.get("selected") is None
    return node.tag in _NEVER_SEEN or node.get("hidden") is not None or is_closed or is_unchosen


def _style_of_attributes(node: Node) -> dict[str, str]:
    style = {"white-space": "pre"} if node.tag in ("pre", "textarea") else {}
    for name, value in node.items():
        if name in _STYLE_ATTRIBUTES and (name == "bgcolor" or node.tag in ("font", "body")):
            style[_STYLE_ATTRIBUTES[name]] = str(value).strip().lower()[:100]
        elif name == "background":
            style["background-image"] = "url()"
        elif name in ("display", "visibility", "opacity", "font-size"):  # as in SVG
            style[str(name)] = str(value)[:100]
        elif name == "href":
            style["color"] = "blue"
    return style


def _seen(text: str | None, appearance: Appearance, unseen: list[str]) -> str | None:
    if not text:
        return None
    if not appearance.is_legible:
        unseen.append(text)
        return " " if text.isspace() else None
    text = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)  # lxml will not store these
    return text if appearance.keeps_lines else _SPACE.sub(" ", text)
