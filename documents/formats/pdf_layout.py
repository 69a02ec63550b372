"""Puts a PDF's runs of text into lines, in reading order."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from documents.formats.pdf_page import Span
from documents.formats.wraps import BULLET

Row = list[Span]

_MARKER = re.compile(r"[-*–o]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.")
_CLAUSE_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})+")
_PAGE_LABEL = re.compile(r"(?i)\b(?:page|pagina|página|seite|p\.):? ?\d+(?: ?(?:of|/|von|van|de|sur) ?\d+)?\b")
_BARE_NUMBER = re.compile(r"[-–—\[( ]*(\d{1,4})(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*")
_MOST_COLUMNS = 4
_EDGE_LINES = 3


@dataclass(slots=True)
class Line:
    spans: Row
    margin: float  # where the lines of its column end
    gap: float | None  # down from the line above, in font sizes; None at the top of a column

    @property
    def text(self) -> str:
        return "\t".join(span.text for span in self.spans)

    @property
    def size(self) -> float:
        return self.spans[0].size


def lines_of(spans: list[Span]) -> list[Line]:
    """The main direction of writing comes first."""
    lines = []
    for turns, _ in Counter(span.turns for span in spans).most_common():
        for column in _columns(_rows([span for span in spans if span.turns == turns]), _MOST_COLUMNS):
            margin = max(row[-1].right for row in column)
            above = None
            for row in column:
                gap = (row[0].middle - above.middle) / max(above.size, row[0].size) if above else None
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
        is_clause = _CLAUSE_NUMBER.fullmatch(last.text) and len(row) == 2
        is_marker = gap < 4 and (BULLET.fullmatch(f"{last.text} ") or is_clause or _is_marker(last, span, row))
        if (-0.3 < gap < 0.6 or is_marker or last.text in ("$", "€", "£") and span.text[0].isdigit()) and len(
            last.text
        ) < 1000:
            words = "•" if is_marker and last.text == "o" else last.text
            kept[-1] = Span(
                words + " " * (gap > 0.15) + span.text, last.left, span.right, span.middle, span.size, span.turns
            )
        else:
            kept.append(span)
    return kept


def _is_marker(span: Span, following: Span, row: Row) -> bool:
    is_bullet = len(span.text) == 1 and span.text not in "-*+–" and BULLET.match(f"{span.text} x")
    return bool(is_bullet or (span is row[0] and _MARKER.fullmatch(span.text) and not following.text[0].isdigit()))


def _columns(rows: list[Row], most: int) -> Iterator[list[Row]]:
    """Columns of prose are read one after the other. Anything else side by side is read across."""
    gutter = _gutter(rows) if most > 1 else None
    if gutter is None:
        yield rows
        return
    across: list[Row] = []
    for band in _bands(rows, gutter):
        left = _rows([span for row in band for span in row if span.left < gutter])
        right = _rows([span for row in band for span in row if span.left >= gutter])
        if _are_columns(left, right):
            yield from [across] if across else []
            yield from _columns(left, most - 1)
            yield from _columns(right, most - 1)
            across = []
        else:
            across += band
    yield from [across] if across else []


def _gutter(rows: list[Row]) -> float | None:
    spans = [span for row in rows for span in row if len(span.text) >= 12]
    if not spans:
        return None
    start = min(span.left for span in spans)
    edges = Counter(round(span.left / 2) * 2 for span in spans if span.left > start + 8 * span.size)
    return next((edge - 3 for edge, count in edges.most_common(1) if count >= 2), None)


def _bands(rows: list[Row], gutter: float) -> Iterator[list[Row]]:
    """Runs of rows that leave the gutter clear, ended also by a wide gap such as that above a footer."""
    for _, run in groupby(rows, lambda row: any(span.left < gutter < span.right for span in row)):
        band: list[Row] = []
        for row in run:
            if band and row[0].middle - band[-1][0].middle > 3.5 * row[0].size:
                yield band
                band = []
            band.append(row)
        yield band


def _are_columns(left: list[Row], right: list[Row]) -> bool:
    if len(left) < 2 or len(right) < 2:
        return False
    return all(_is_prose([row[0].text for row in side]) for side in (left, right))


def _is_prose(lines: list[str]) -> bool:
    long = sum(len(line) >= 20 and line.count(" ") >= 3 or (len(line) >= 12 and line[0] > "\u2e80") for line in lines)
    flowing = sum(line[0].islower() or line[-1] in ".,。" or line[0] > "\u2e80" for line in lines)
    return long * 2 >= len(lines) and flowing * 5 >= len(lines) * 2


def without_running_lines(pages: list[list[Line]]) -> list[Line]:
    """A header or footer is kept once, outside the text that it would interrupt. Page numbers go."""
    edges = [[(line, _key(line, number)) for line in _edge(page)] for number, page in enumerate(pages)]
    counts = Counter(key for edge in edges for key in {key for _, key in edge})
    dropped, firsts, lasts = set(), {}, {}
    for number, (page, edge) in enumerate(zip(pages, edges, strict=True)):
        for line, key in edge:
            words = _PAGE_LABEL.sub("", line.text)
            bare = _BARE_NUMBER.fullmatch(words)
            is_running = counts[key] >= max(2, min(len(pages) * 0.4, 4))
            if not any(map(str.isalnum, words)) or (
                bare and (is_running or (int(bare[1]) == number + 1 and _stands_apart(line, page)))
            ):
                dropped.add(id(line))
            elif (
                is_running
                and key not in firsts
                and key not in lasts
                and line.spans[0].middle <= page[len(page) // 2].spans[0].middle
                and not number
            ):
                firsts[key] = line
            elif is_running:
                dropped.add(id(line))
                if key not in firsts:
                    lasts.setdefault(key, Line(line.spans, line.margin, 9))
    for line in (*firsts.values(), *lasts.values()):
        _drop_page_label(line)
    return [line for page in pages for line in _kept(page, dropped)] + list(lasts.values())


def _edge(page: list[Line]) -> Iterator[Line]:
    """The lines at the top and the bottom that a gap parts from the rest."""
    lines = sorted(page, key=lambda line: line.spans[0].middle)
    for end in (lines[: _EDGE_LINES + 1], lines[: -_EDGE_LINES - 2 : -1]):
        gaps = [
            at
            for at in range(1, len(end))
            if abs(end[at].spans[0].middle - end[at - 1].spans[0].middle) > 1.9 * end[at].size
        ]
        yield from end[: max(gaps, default=1)]


def _key(line: Line, number: int) -> tuple[str, int]:
    """Equal for a line that repeats in place, with only its page number changed. An amount that differs must stay."""
    words = _PAGE_LABEL.sub("", line.text)
    if bare := _BARE_NUMBER.fullmatch(words):
        words = f"page {int(bare[1]) - number}"
    else:
        words = re.sub(rf"(?:^|\t| [-–|·•] ){number + 1}(?: ?(?:of|/) ?\d+)?(?=$|\t| [-–|·•] )", "", words)
    return words.strip(), round(line.spans[0].middle / 6)


def _stands_apart(line: Line, page: list[Line]) -> bool:
    return len(page) > 1 and all(
        other is line or abs(other.spans[0].middle - line.spans[0].middle) > 2.5 * line.size for other in page
    )


def _drop_page_label(line: Line) -> None:
    for span in line.spans:
        span.text = _PAGE_LABEL.sub("", span.text).strip(" -–|·•") or span.text
    line.spans = [span for span in line.spans if not _PAGE_LABEL.fullmatch(span.text)] or line.spans


def _kept(page: list[Line], dropped: set[int]) -> list[Line]:
    lines = [line for line in page if id(line) not in dropped]
    if lines:
        lines[0].gap = None
    return lines
