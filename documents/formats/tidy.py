"""The last step for every format, so that the same words give the same blocks."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from documents.blocks import Block, Data, Extracted, Items, NewPart, Paragraph, reworded, text_of
from documents.formats import limits
from documents.formats.wraps import BULLET, NUMBER

_TAGS = "\U000e0000-\U000e007f"
# Joiners and direction marks stay, since Persian, Indic scripts and emoji need them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u180e\u200b\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufeff"
    f"\uffa0\ufff9-\ufffc\ufffe\uffff{_TAGS}\U000e0100-\U000e01ef]+"
    "|(?<![^\x00-\u024f])[\u200c-\u200f\ufe00-\ufe0e]+(?![^\x00-\u024f])|(?<=[\ufe00-\ufe0f])[\ufe00-\ufe0f]+"
)
_TAG_RUN = re.compile(f"[{_TAGS}]+")
_FROM_TAGS = {0xE0000 + code: code for code in range(128)}
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# Word parts a typed clause number from its clause with a tab.
_LABEL_AND_TAB = re.compile(r"^(\(?\w{1,3}[.)]|\d{1,2}(?:\.\d{1,2})+\.?) ?\t+(?=[^\t\d][^\t]*$)")
_RULE = re.compile(r"[-=_*~─━═ ]{3,}")


def tidy(extracted: Extracted) -> Extracted:
    unseen = list(extracted.unseen)

    def clean(text: str) -> str:
        if text.isascii() and text.isprintable():
            return text
        unseen.extend(run.translate(_FROM_TAGS) for run in _TAG_RUN.findall(text))
        return unicodedata.normalize("NFC", _INVISIBLE.sub("", text).translate(_LIGATURES))

    blocks, size = [], 0
    for block in _merged(_with_typed_lists([reworded(block, clean) for block in extracted.blocks])):
        if text := text_of([block]):
            blocks.append(block)
            limits.CHARACTERS.check(size := size + len(text))
    while blocks and isinstance(blocks[-1], NewPart):
        blocks.pop()
    if all(isinstance(block, Data) and block.value in ({}, [], None, "") for block in blocks):
        blocks = []
    hidden = [clean(text) for text in dict.fromkeys(unseen)]
    return Extracted(blocks, [text for text in dict.fromkeys(hidden + unseen) if text.strip()], extracted.unread)


def _with_typed_lists(blocks: list[Block]) -> Iterator[Block]:
    """Bullets and numbers that were typed make a list, as they do in Markdown."""
    for is_text, run in groupby(blocks, lambda block: isinstance(block, Paragraph)):
        if not is_text:
            yield from run
            continue
        paragraphs = [block.lines for block in run if isinstance(block, Paragraph)]
        lines = [
            (at, _LABEL_AND_TAB.sub(r"\1 ", line))
            for at, each in enumerate(paragraphs)
            for line in each
            if not _is_blank(line)
        ]
        items = _items([line.lstrip() for _, line in lines])
        placed = [(None, item) if item else line for line, item in zip(lines, items, strict=True)]
        for at, group in groupby(placed, lambda pair: pair[0]):
            texts = [text for _, text in group]
            yield Items(texts) if at is None else Paragraph(texts)


def _is_blank(line: str) -> bool:
    return not line.strip() or bool(_RULE.fullmatch(line))


def _items(lines: list[str]) -> Iterator[str | None]:
    """A number marks an item only in a sequence: "3. März" is a date."""
    numbers = [NUMBER.match(line) for line in lines]
    values = [-9, *(int(number[1]) if number else -9 for number in numbers), -9]
    for at, (line, number) in enumerate(zip(lines, numbers, strict=True)):
        before, value, after = values[at : at + 3]
        marker = number if before + 1 == value or value + 1 == after else BULLET.match(line)
        yield line[marker.end() :] if marker and "\t" not in line[marker.end() :].strip() else None


def _merged(blocks: Iterator[Block]) -> Iterator[Block]:
    for is_list, run in groupby(blocks, lambda block: isinstance(block, Items)):
        if is_list:
            yield Items([item for block in run if isinstance(block, Items) for item in block.items])
        else:
            yield from run
