"""Makes headings, paragraphs and tables of a PDF's lines."""

import re
from collections import Counter
from itertools import pairwise

from documents.blocks import ENDS_SENTENCE, Block, Heading, Paragraph
from documents.formats.pdf_headings import headings_in
from documents.formats.pdf_layout import Line
from documents.formats.pdf_spans import SOFT_HYPHEN, Span
from documents.formats.pdf_tables import aligned, table_at
from documents.formats.wraps import BULLET, NUMBER, is_wrapped, joined
from documents.wording import vocabulary

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(rf"\b(\w{{1,40}}){SOFT_HYPHEN} ?(\w{{0,40}})")
_FRAGMENTS = re.compile(rf"\b\w{{1,40}}{SOFT_HYPHEN}\s?\w*")
_FULL_STOP = re.compile(r"\.(?: |$)|。")
_KEEP_A_HYPHEN = vocabulary("self non third well cross full long short high low one two three e")
_LONG_LINE = 70


def blocks_of(lines: list[Line]) -> list[Block]:
    reader = _Reader(lines)
    at = 0
    while at < len(lines):
        at = reader.read(at)
    return reader.blocks


class _Reader:
    def __init__(self, lines: list[Line]) -> None:
        self.blocks: list[Block] = []
        self._lines = lines
        self._headings = headings_in(lines)
        self._widest_gap = _widest_gap(lines)
        text = "\n".join(line.text for line in lines).lower()
        self._words = Counter(_WORD.findall(_FRAGMENTS.sub("", text)) if SOFT_HYPHEN in text else ())

    def read(self, at: int) -> int:
        """Adds the block that starts at this line, and tells where it ends."""
        if at in self._headings:
            level, end = self._headings[at]
            self.blocks.append(Heading(level, self._mended([line.text for line in self._lines[at:end]])))
        elif found := table_at(self._lines, at):
            table, end = found
            self.blocks.append(table)
        else:
            end = self._paragraph(at)
        return end

    def _paragraph(self, at: int) -> int:
        lines = self._lines
        kept = [[lines[at].text]]
        end = at + 1
        while end < len(lines) and end not in self._headings:
            above, line = lines[end - 1], lines[end]
            is_near = line.gap is None or line.gap <= self._widest_gap
            if is_near and self._goes_on(above, line, kept[-1]):
                kept[-1].append(line.text)
            elif table_at(lines, end):
                break
            elif len(above.spans) > 1 and (line.gap or 9) < 2.6 and (fields := aligned(line, above)):
                kept.append(["\t".join(fields)])
            elif is_near and line.gap and not (ENDS_SENTENCE.search(above.text) and above.text.count(" ") > 2):
                kept.append([line.text])
            else:
                break
            end += 1
        self.blocks.append(Paragraph([self._mended(pieces) for pieces in kept]))
        return end

    def _goes_on(self, above: Line, line: Line, pieces: list[str]) -> bool:
        if len(line.spans) > 1 or abs(above.size - line.size) > 1:
            return False
        last, span = above.spans[-1], line.spans[0]
        is_under = abs(span.left - last.left) < 4 * span.size
        if len(above.spans) > 1:  # only the last field can go on, under itself
            return is_under and span.text[0].islower() and len(last.text) > 30 and line.gap is not None
        if line.gap is not None and (span.left > last.right or span.right < last.left):
            return False
        if last.text.endswith(SOFT_HYPHEN):
            return True
        is_item = len(pieces) == 1 and (BULLET.match(last.text) or NUMBER.match(last.text))
        if is_item and is_under and span.left > last.left + span.size / 2 and not _starts_item(span.text):
            return True
        is_full = _is_full(last, span, above.margin)
        is_within = len(pieces) > 1 or len(last.text) > _LONG_LINE
        if ENDS_SENTENCE.search(last.text):
            is_indented = span.left > last.left + span.size / 2
            if line.gap is None or is_indented or not is_full or not is_within:
                return False
        is_prose = is_within or span.text[0].islower() or bool(_FULL_STOP.search(span.text))
        return is_wrapped(last.text, span.text, is_full=is_full and is_prose, goes_on=len(pieces) > 1)

    def _mended(self, pieces: list[str]) -> str:
        text = joined(pieces)
        return _BROKEN.sub(self._hyphen, text) if SOFT_HYPHEN in text else text

    def _hyphen(self, broken: re.Match[str]) -> str:
        """A hyphen at the end of a line stays if it belongs to the word. The rest of the document may tell."""
        head, tail = broken[1], broken[2]
        whole, compound = f"{head}{tail}", f"{head}-{tail}"
        if lead := self._words[whole.lower()] - self._words[compound.lower()]:
            return whole if lead > 0 else compound
        are_words = min(len(head), len(tail)) > 3 and self._words[head.lower()] and self._words[tail.lower()]
        is_plain = head[1:].islower() and tail[:1].islower() and head.lower() not in _KEEP_A_HYPHEN
        return whole if is_plain and not are_words else compound


def _widest_gap(lines: list[Line]) -> float:
    """Within a paragraph. A long line above one that starts in lower case shows the spacing."""
    gaps = Counter(
        round(line.gap, 1)
        for above, line in pairwise(lines)
        if line.gap and len(above.spans[-1].text) > 30 and line.spans[0].text[0].islower()
    )
    usual = max(gaps, key=gaps.__getitem__, default=0)
    return 1.2 * usual if gaps.total() > 2 else max(1.65, min(usual, 2.2) + 0.1)


def _is_full(line: Span, following: Span, margin: float) -> bool:
    """Whether the next word would not have fitted, give or take."""
    letter = (following.right - following.left) / len(following.text)
    width = line.right - line.left
    word = letter * (min(len(following.text.partition(" ")[0]), 20) + 3)
    return width > 12 * line.size and line.right + word + width / 10 > margin


def _starts_item(text: str) -> bool:
    return bool(BULLET.match(text) or NUMBER.match(text) or re.match(r"\(?\w{1,3}\) ", text))
