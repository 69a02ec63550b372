"""Joins a PDF's words into runs of text, and a table cell's wrapped lines into one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

from documents.formats.wraps import joined

SOFT_HYPHEN = "\xad"

_NOTE_NUMBER = re.compile(r"\^\d+$")
_MOST_WORDS_ON_A_LINE, _MOST_LINES_IN_A_CELL = 1000, 15

T = TypeVar("T")


@dataclass(slots=True)
class Span:
    """Coordinates are turned so that the text is upright, and y grows downwards."""

    text: str
    left: float
    right: float
    middle: float
    size: float
    turns: int  # quarter turns, or 4 for slanted text such as a watermark
    order: int  # in which it was drawn
    owner: bytes  # the text object that draws it
    follows_space: bool
    depth: float = 0  # how much further down the last line of its table row is


def spans_of(words: list[Span]) -> list[Span]:
    """The words come in the order in which they were drawn."""
    spans = [span for line in _chains(words, _is_level, _MOST_WORDS_ON_A_LINE) for span in _runs(line)]
    rows = list(_chains(list(_chains(spans, _is_under, _MOST_LINES_IN_A_CELL)), _is_beside))
    return [span for table in _chains(rows, _share_columns) for span in _cells(table)]


def _chains(items: list[T], are_linked: Callable[[T, T], bool], longest: int = 0) -> Iterator[list[T]]:
    start = 0
    for at, (first, second) in enumerate(pairwise(items), 1):
        if at - start == longest or not are_linked(first, second):
            yield items[start:at]
            start = at
    if items:
        yield items[start:]


def _is_level(first: Span, second: Span) -> bool:
    return first.turns == second.turns and abs(first.middle - second.middle) * 2 <= max(first.size, second.size)


def _runs(line: list[Span]) -> list[Span]:
    gaps = [max(b.left - a.right, a.left - b.right) / max(a.size, b.size) for a, b in pairwise(line)]
    widest = _widest_space(line, gaps) if gaps and max(gaps) > 0.55 else 0.6
    runs = line[:1]
    for (before, word), gap in zip(pairwise(line), gaps, strict=True):
        is_close = gap < 1.25 and (word.owner == before.owner or (word.text[0].islower() and before.text[-1] != ":"))
        if gap < widest or is_close:
            _extend(runs[-1], word, is_apart=word.follows_space or gap > 0.25)
        else:
            runs.append(word)
    return runs


def _widest_space(line: list[Span], gaps: list[float]) -> float:
    """In font sizes. Justified prose stretches all of a line's spaces alike, and a typewriter's are wide."""
    spaces = sorted(gap for gap in gaps if gap > 0.15)
    usual = spaces[len(spaces) // 2]
    alike = sum(abs(space - usual) < usual / 10 for space in spaces)
    is_prose = any(word.follows_space and word.text[0].islower() for word in line)
    stretched = usual * 1.2 if is_prose and usual < 3 and alike >= max(2, len(spaces) * 0.6) else 0
    return max(0.6, stretched, 2.2 * spaces[0] if spaces[0] < 0.65 else 0)


def _extend(span: Span, word: Span, *, is_apart: bool) -> None:
    is_raised = word.size < span.size * 0.85 and word.middle < span.middle - span.size / 8
    is_note = is_raised and word.text.isdigit() and not _NOTE_NUMBER.search(span.text[-4:])
    span.text += (" " if is_apart else "^" if is_note else "") + word.text
    span.left, span.right = min(span.left, word.left), max(span.right, word.right)
    if len(word.text) * 2 > len(span.text):
        span.size, span.middle = word.size, word.middle


def _is_under(above: Span, span: Span) -> bool:
    is_next_line = 0.8 < (span.middle - above.middle) / span.size < 1.7 and abs(span.size - above.size) < 0.5
    return is_next_line and span.turns == above.turns and span.left < above.right and above.left < span.right


def _is_beside(cell: list[Span], following: list[Span]) -> bool:
    slack = cell[0].size / 2
    are_level = cell[0].middle - slack < following[-1].middle and following[0].middle < cell[-1].middle + slack
    return are_level and max(span.right for span in cell) < min(span.left for span in following)


def _share_columns(above: list[list[Span]], row: list[list[Span]]) -> bool:
    is_as_wide = len(row) > 1 and abs(len(row) - len(above)) * 3 <= len(row)
    first, over = row[0][0], above[0][-1]
    return is_as_wide and first.middle > over.middle and first.left < over.right and over.left < first.right


def _cells(table: list[list[list[Span]]]) -> Iterator[Span]:
    """A table is drawn a cell at a time. So is a grid of labels above values, but there no cell has one line."""
    cells = [cell for row in table for cell in row]
    # In a form of two columns, a value's lines may be an address and not a wrap.
    is_form = len(table[0]) == 2 and not any(span.text[0].islower() for cell in cells for span in cell[1:])
    if len(table) < 3 or is_form or sum(len(cell) == 1 for cell in cells) * 4 < len(cells):
        yield from (span for cell in cells for span in cell)
        return
    for row in table:
        top, bottom = min(cell[0].middle for cell in row), max(cell[-1].middle for cell in row)
        for cell in row:
            text = joined([span.text.replace(SOFT_HYPHEN, "-") for span in cell])
            left, right = min(span.left for span in cell), max(span.right for span in cell)
            yield replace(cell[0], text=text, left=left, right=right, middle=top, depth=bottom - top)
