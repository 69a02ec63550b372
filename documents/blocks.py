"""What a person sees in a file, whatever its format, and the one plain text that it is stored as."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import orjson

PART_BREAK = "\f"
DATA_FENCE = "```json"
HEADER_RULE = "|---|"
ESCAPE = "\\"
# The start of a `key: value` line.
PAIR = re.compile(r"[^\s:!?]{1,40}(?: [^\s:!?]{1,40}){0,4} ?:[ \t]+\S|[^\s:：。、，]{1,20}： ?\S")
ENDS_SENTENCE = re.compile(r"[.!?。！？।؟۔።։…][\"'”’»)」』）]{0,3}$")
_LOOKS_MARKED = re.compile(r"#{1,6} |- |\||```|\\")


@dataclass(frozen=True)
class Heading:
    level: int  # from 1 to 6
    text: str


@dataclass(frozen=True)
class Paragraph:
    """Each line is prose without soft wraps, or a line that stands alone. Tabs part text that stands side by side."""

    lines: list[str]


@dataclass(frozen=True)
class Items:
    items: list[str]


@dataclass(frozen=True)
class Table:
    header: list[str] | None
    rows: list[list[str]]


@dataclass(frozen=True)
class Data:
    value: Any  # parsed JSON


@dataclass(frozen=True)
class NewPart:
    """Another sheet or an attachment begins, and no heading carries over."""


Block = Heading | Paragraph | Items | Table | Data | NewPart


@dataclass
class Extracted:
    blocks: list[Block] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)  # text in the file that a reader is not shown; only scanned
    unread: list[str] = field(default_factory=list)  # in our own words, each part that could not be read, and why


def text_of(blocks: Iterable[Block]) -> str:
    """The same words give the same text from any format. `documents.segmenter` reads it back."""
    return "\n\n".join(filter(None, ("\n".join(_lines(block)) for block in blocks)))


def reworded(block: Block, change: Callable[[str], str]) -> Block:
    """The block with each of its strings changed."""
    match block:
        case Heading(level, text):
            return Heading(level, change(text))
        case Paragraph(lines):
            return Paragraph(list(map(change, lines)))
        case Items(items):
            return Items(list(map(change, items)))
        case Table(header, rows):
            return Table(header and list(map(change, header)), [list(map(change, row)) for row in rows])
        case Data(value):
            return Data(_reworded_value(value, change))
    return block


def _reworded_value(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {change(key): _reworded_value(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [_reworded_value(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(level, text):
            return [f"{'#' * level} {words}"] if (words := _spaced(text)) else []
        case Paragraph(lines):
            spaced = ("\t".join(map(_spaced, line.split("\t"))).rstrip() for line in lines)
            return [ESCAPE + line if _LOOKS_MARKED.match(line) else line for line in spaced if line]
        case Items(items):
            return [f"- {words}" for item in items if (words := _spaced(item))]
        case Table(header, rows):
            return ([_row(header), HEADER_RULE] if header else []) + [_row(row) for row in rows if "".join(row).strip()]
        case Data(value):
            return [DATA_FENCE, orjson.dumps(value, option=orjson.OPT_INDENT_2).decode(), "```"]
        case NewPart():
            return [PART_BREAK]


def _row(cells: list[str]) -> str:
    return "| " + " | ".join(_spaced(cell).replace("|", "¦") for cell in cells) + " |"


def _spaced(text: str) -> str:
    return " ".join(text.replace("\0", "").split())
