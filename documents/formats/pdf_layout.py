"""Puts a PDF's runs of text into lines, in reading order."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from documents.formats.pdf_spans import Span
from documents.formats.wraps import BULLET

Row = list[Span]

_MARKER = re.compile(r"[-*–o]|\(?(?:\d{1,3}|[A-Za-z]|[ivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.?")
_GUTTERS_TRIED = 4
_FIRST_CJK = "\u2e80"


@dataclass(slots=True)
class Line:
    spans: Row
    margin: float  # where the lines of its column end
    gap: float | None  # down from the line above, in font sizes; None at the top of a column

    @property
    def text(self) -> str:
        return "\t".join(span.text for span in self.spans)

    @property
    def middle(self) -> float:
        return self.spans[0].middle

    @property
    def size(self) -> float:
        return self.spans[0].size


def lines_of(spans: list[Span]) -> list[Line]:
    """The main direction of writing comes first."""
    lines = []
    for turns, _ in Counter(span.turns for span in spans).most_common():
        for column in _columns(_rows([span for span in spans if span.turns == turns]), _GUTTERS_TRIED):
            margin = max(row[-1].right for row in column)
            above: Span | None = None
            for row in column:
                gap = (row[0].middle - above.middle - above.depth) / max(above.size, row[0].size) if above else None
                lines.append(Line(row, margin, gap))
                above = row[0]
    return lines


def _rows(spans: list[Span]) -> list[Row]:
    rows: list[Row] = []
    for span in sorted(spans, key=lambda span: span.middle):
        if rows and span.middle - rows[-1][0].middle < 0.45 * min(span.size, rows[-1][0].size):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [_closed_up(sorted(row, key=lambda span: span.left)) for row in rows]


def _closed_up(row: Row) -> Row:
    """Joins what was drawn apart but reads as one: a bullet and its item, a sign and its amount."""
    kept = row[:1]
    for span in row[1:]:
        last = kept[-1]
        gap = (span.left - last.right) / last.size
        is_marker = gap < 4 and _is_marker(last, span, row)
        is_sign = last.text in ("$", "€", "£") and span.text[0].isdigit()
        if span.text == last.text and abs(span.left - last.left) < 1:  # drawn twice, to look bold
            continue
        if (-0.3 < gap < 0.45 or is_marker or is_sign) and len(last.text) < 1000:
            words = "•" if is_marker and last.text == "o" else last.text
            kept[-1] = replace(span, text=words + " " * (gap > 0.15) + span.text, left=last.left)
        else:
            kept.append(span)
    return kept


def _is_marker(span: Span, following: Span, row: Row) -> bool:
    if len(span.text) == 1 and BULLET.match(f"{span.text}x"):
        return True
    return span is row[0] and len(row) == 2 and bool(_MARKER.fullmatch(span.text)) and not following.text[0].isdigit()


def _columns(rows: list[Row], tries: int) -> list[list[Row]]:
    """Columns of prose, and boxes that only happen to be level, are read in turn. The rest is read across."""
    for gutter in _gutters(rows)[:tries]:
        parts: list[list[Row]] = [[]]
        for band in _bands(rows, gutter):
            left = [kept for row in band if (kept := [span for span in row if span.left < gutter])]
            right = [kept for row in band if (kept := [span for span in row if span.left >= gutter])]
            if min(len(left), len(right)) > 1 and ((_is_prose(left) and _is_prose(right)) or _are_apart(left, right)):
                parts += [left, right, []]
            else:
                parts[-1] += band
        if len(parts) > 1:
            return [column for part in parts if part for column in _columns(part, tries - 1)]
    return [rows]


def _gutters(rows: list[Row]) -> list[float]:
    """Just left of where several runs of text start, the likeliest first."""
    spans = [span for row in rows for span in row if len(span.text) >= 10]
    start = min((span.left for span in spans), default=0)
    edges = Counter(round(span.left / 2) * 2 for span in spans if span.left > start + 8 * span.size)
    return [edge - 3 for edge, count in edges.most_common(_GUTTERS_TRIED) if count > 1]


def _bands(rows: list[Row], gutter: float) -> Iterator[list[Row]]:
    """Runs of rows that leave the gutter clear, ended also by a wide gap such as that above a footer."""
    for is_crossed, run in groupby(rows, lambda row: any(span.left < gutter < span.right for span in row)):
        band: list[Row] = []
        for row in run:
            if band and (is_crossed or row[0].middle - band[-1][0].middle > 2.7 * max(row[0].size, band[-1][0].size)):
                yield band
                band = []
            band.append(row)
        yield band


def _is_prose(rows: list[Row]) -> bool:
    if sum(row[0].depth > 0 for row in rows) * 2 > len(rows):  # a table's wrapped cells
        return False
    lines = [row[0].text for row in rows]
    unspaced = sum(len(line) >= 12 and line[0] >= _FIRST_CJK for line in lines)
    long = sum(len(line) >= 20 and line.count(" ") >= 3 for line in lines)
    flowing = sum(line[0].islower() or line[-1] in ".," for line in lines)
    return (long + unspaced) * 2 >= len(lines) and (flowing + unspaced) * 5 >= len(lines) * 2


def _are_apart(left: list[Row], right: list[Row]) -> bool:
    """Two boxes are drawn one after the other, and their lines are mostly not level. A table's are."""
    heights = {round(row[0].middle) + slack for row in left for slack in (-1, 0, 1)}
    level = sum(round(row[0].middle) in heights for row in right)
    drawn = sorted((row[0].order, side is left) for side in (left, right) for row in side)
    turns = sum(first[1] != second[1] for first, second in pairwise(drawn))
    is_beside_prose = turns == 1 and any(len(side) > 5 and _is_prose(side) for side in (left, right))
    return is_beside_prose or (turns <= 2 and level * 2 < min(len(left), len(right)))
