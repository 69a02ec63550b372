"""Plain text, in which people borrow Markdown's headings, bullets and tables."""

import re
from collections.abc import Iterator
from itertools import groupby

from documents.blocks import PAIR, Block, Extracted, Heading, Paragraph, Table
from documents.formats import limits
from documents.formats.decoding import decode
from documents.formats.wraps import BULLET, GAP, NUMBER, joined, unwrapped

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:+ \t]+")
_BAR = re.compile(r"(?<!\\)\|")
_QUOTE = re.compile(r"(?m)^ {0,3}>[> ]*")


def read(content: bytes) -> Extracted:
    return Extracted(blocks_of(decode(content)))


def blocks_of(text: str, *, is_mail: bool = False) -> list[Block]:
    """Only in mail does a quotation keep its mark, since there it is an earlier writer's."""
    limits.CHARACTERS.check(len(text))
    text = text if is_mail else _QUOTE.sub("", text)
    runs = groupby((line.rstrip() for line in text.splitlines()), bool)
    return [block for has_text, lines in runs if has_text for block in _chunk(list(lines))]


def _chunk(lines: list[str]) -> Iterator[Block]:
    """Lines with no empty one between them."""
    if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]) and lines[0][0].isalnum() and not GAP.search(lines[0]):
        yield Heading(1 if lines[1][0] == "=" else 2, lines[0])
        lines = lines[2:]
    start = at = 0
    while at < len(lines):
        block, end = _marked(lines, at)
        if block:
            yield from _prose(lines[start:at])
            yield block
            start = end
        at = end
    yield from _prose(lines[start:])


def _marked(lines: list[str], at: int) -> tuple[Block | None, int]:
    """The heading or table that starts at this line, and where it ends."""
    if heading := _HEADING.match(lines[at]):
        bare = heading[2].rstrip("#")
        return Heading(len(heading[1]), bare if bare.endswith(" ") else heading[2]), at + 1
    if "|" not in lines[at] or at + 1 == len(lines) or not _TABLE_RULE.fullmatch(lines[at + 1]):
        return None, at + 1
    end = next((end for end in range(at + 2, len(lines)) if "|" not in lines[end]), len(lines))
    header, *rows = (_cells(line) for line in [lines[at], *lines[at + 2 : end]])
    limits.CELLS.spend(len(header) * len(rows))
    return Table(header if any(header) else None, [row + [""] * (len(header) - len(row)) for row in rows]), end


def _cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _BAR.split(line.strip().removeprefix("|").removesuffix("|"))]


def _prose(lines: list[str]) -> Iterator[Block]:
    for is_quoted, run in groupby(lines, lambda line: bool(_QUOTE.match(line))):
        if not is_quoted:
            yield Paragraph(unwrapped([GAP.sub("\t", line) for line in _whole_items(list(run))]))
            continue
        for has_text, said in groupby((_QUOTE.sub("", line, count=1) for line in run), bool):
            if has_text:
                yield Paragraph([f"> {line}" for line in unwrapped(list(said))])


def _whole_items(lines: list[str]) -> list[str]:
    """An indented line under an item belongs to it."""
    kept: list[list[str]] = []
    in_item = False
    for line in lines:
        marker = BULLET.match(line.lstrip()) or NUMBER.match(line.lstrip())
        if marker:
            kept.append([f"{marker[0].strip()} {line.lstrip()[marker.end() :]}"])
        elif in_item and line[0].isspace() and not PAIR.match(line.lstrip()):
            kept[-1].append(line.strip())
            continue
        else:
            kept.append([line])
        in_item = bool(marker)
    return [joined(pieces) for pieces in kept]
