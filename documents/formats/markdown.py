"""Markdown, read as the HTML that it stands for, so that HTML within it obeys the same rules."""

import re
from html import escape

from lxml.html.defs import tags
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

from documents.blocks import Extracted, Heading
from documents.formats import html, limits
from documents.formats.decoding import decode
from documents.formats.flow import SOFT_BREAK, TAB
from documents.formats.wraps import GAP

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n((?:#.*\n)*[\w-]+:(?s:.*?))\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_TITLE = re.compile(r"(?mi)^title:[ \t]*(?:[>|][-+]?)?(.*(?:\n[ \t]+\S.*)*)")
_PLACEHOLDER = re.compile(r"<(?![\w ]{0,80}\bhidden\b)(\w+)[\w ]{0,80}>")
# A times sign, or a bracket too deeply nested to open a link, which the parser is slow to find out.
_NO_MARKUP = re.compile(r"(?<=\d)\*+(?=\d)|!?\[(?=(?:[^\[\]]*+\[){3})")
_TAGS = tags | {"template", "dialog", "main", "picture", "noembed"}


def read(content: bytes) -> Extracted:
    text = decode(content)
    limits.CHARACTERS.check(len(text))
    front = _FRONT_MATTER.match(text)
    found: dict[str, dict[str, dict[str, str]]] = {}
    extracted = html.read_markup(_PARSER.render(text[front.end() :] if front else text, found), is_markdown=True)
    extracted.unseen += [f"{link['href']} {link['title']}" for link in found.get("references", {}).values()]
    if front:
        extracted.unseen.append(front[1])
        if (title := _title(front[1])) and extracted.blocks[:1] != [title]:
            extracted.blocks.insert(0, title)
    return extracted


def _title(front_matter: str) -> Heading | None:
    """Read without a YAML parser, since a title with a colon in it, which people do write, would fail one."""
    title = _TITLE.search(front_matter)
    words = " ".join(title[1].split()) if title else ""
    if len(words) > 1 and words[0] == words[-1] and words[0] in "\"'":
        words = words[1:-1].replace("''", "'").replace('\\"', '"')
    return Heading(1, words) if words else None


def _literal(state: StateInline, silent: bool) -> bool:
    """Markdown is the default type, so plain text arrives as it: "2*3*4" and "<your name>" mean what they say."""
    match = _NO_MARKUP.match(state.src, state.pos) or _PLACEHOLDER.match(state.src, state.pos)
    if not match or match.end() > state.posMax or (match.lastindex and match[1].lower() in _TAGS):
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


def _without_shared_links(state: StateCore) -> None:
    """A link that is defined once and used often would be written out each time. `read` notes it once."""
    for token in (child for block in state.tokens for child in block.children or () if "label" in child.meta):
        token.attrs = dict.fromkeys(token.attrs, "")


_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": 100, "store_labels": True})
    .enable(["table", "strikethrough"])
    .disable("code")
)
_PARSER.inline.ruler.before("emphasis", "literal", _literal)
_PARSER.core.ruler.push("shared_links", _without_shared_links)
_PARSER.add_render_rule("softbreak", lambda *_: SOFT_BREAK)
_PARSER.add_render_rule("text", lambda _, tokens, at, *__: GAP.sub(TAB, escape(tokens[at].content)).replace("\t", TAB))
