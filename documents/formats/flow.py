"""Collects text and blocks in reading order, for the formats that are trees."""

from collections.abc import Iterator

from documents.blocks import PAIR, Block, Heading, Items, Paragraph, Table
from documents.formats.wraps import unwrapped

# Markdown's line breaks and tabs, in a form that HTML does not collapse.
SOFT_BREAK, TAB = "\u2028", "\u2029"


class Flow:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._text: list[str] = []

    def write(self, text: str) -> None:
        self._text.append(text)

    def add(self, *blocks: Block) -> None:
        """Ends the open paragraph, even if given no block."""
        if self._text:
            text = "".join(self._text).replace(TAB, "\t")
            for chunk in "\n".join(map(str.strip, text.split("\n"))).split("\n\n"):
                if lines := [line for typed in chunk.split("\n") for line in unwrapped(typed.split(SOFT_BREAK))]:
                    self._blocks.append(Paragraph(lines))
            self._text = []
        self._blocks += blocks

    def blocks(self) -> list[Block]:
        self.add()
        return self._blocks


def lines_of(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading(_, text):
                yield text
            case Paragraph(lines) | Items(lines):
                yield from lines
            case Table(header, rows):
                yield from ("\t".join(row) for row in ([header] if header else []) + rows)


def words_in(blocks: list[Block]) -> str:
    return " ".join(" ".join(lines_of(blocks)).split())


def as_items(lines: list[str]) -> Items:
    """An item's lines run on, unless they are `key: value` lines."""
    items: list[list[str]] = []
    for line in lines:
        if not items or PAIR.match(line):
            items.append([])
        items[-1].append(line)
    return Items([" ".join(item) for item in items])


def quoted(blocks: list[Block]) -> list[Block]:
    return [Paragraph([line if line[:2] == "> " else f"> {line}" for line in lines_of([block])]) for block in blocks]
