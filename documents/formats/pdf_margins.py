"""Running headers, footers and page numbers."""

import re
from collections import Counter
from dataclasses import replace

from documents.formats.pdf_layout import Line

Key = tuple[str, int]

_PAGE_LABEL = re.compile(r"(?i)(?:[-–|·•] )?\b(?:page|p[aá]gina|seite):? ?\d+(?: ?(?:of|/|von|van|de|sur) ?\d+)?\b")
_BARE_NUMBER = re.compile(r"[-–—\[( ]*(\d{1,4})(?: ?(?:of|/) ?\d{1,4})?[-–—\]) ]*")
_EDGE_LINES = 3
_APART = 9.0  # a gap that no paragraph crosses


def without_running_lines(pages: list[list[Line]]) -> list[Line]:
    """Each is kept once, at the start or the end, where it interrupts no sentence. Page numbers go."""
    edges = [{id(line): _key(line, number) for line in _edges(page)} for number, page in enumerate(pages, 1)]
    counts = Counter(key for edge in edges for key in set(edge.values()))
    running = {key for key, count in counts.items() if count >= max(2, min(len(pages) * 0.4, 4))}
    body: list[Line] = []
    moved: dict[str, Line | None] = {}
    for number, (page, edge) in enumerate(zip(pages, edges, strict=True), 1):
        start = len(body)
        for at, line in enumerate(page):
            key = edge.get(id(line))
            if key and _is_page_number(line, page, number, key in running):
                continue
            if not key or key not in running:
                body.append(line if len(body) > start else replace(line, gap=None))
            elif number == 1 and at * 2 < len(page):
                body.append(_unnumbered(line))
                moved[key[0]] = None
            else:
                moved.setdefault(key[0], replace(_unnumbered(line), gap=_APART))
    return body + [line for line in moved.values() if line]


def _edges(page: list[Line]) -> list[Line]:
    """The lines at the top and the bottom, as far as a gap parts them from the rest."""
    lines = sorted(page, key=lambda line: line.middle)
    edges = []
    for end in (lines[: _EDGE_LINES + 1], lines[: -_EDGE_LINES - 2 : -1]):
        gaps = [at for at in range(1, len(end)) if abs(end[at].middle - end[at - 1].middle) > 1.9 * end[at].size]
        edges += end[: max(gaps, default=1)]
    return edges


def _key(line: Line, number: int) -> Key:
    """Equal for a line that repeats in place with only its page number changed. An amount that differs must stay."""
    words = _PAGE_LABEL.sub("", line.text)
    if bare := _BARE_NUMBER.fullmatch(words):
        words = f"page {int(bare[1]) - number}"
    elif ":" not in words:
        words = re.sub(rf"(?:^|\t| [-–|·•] ){number}(?: ?(?:of|/) ?\d+)?(?=$|\t| [-–|·•] )", "", words)
    return words.strip(), round(line.middle / 6)


def _is_page_number(line: Line, page: list[Line], number: int, is_running: bool) -> bool:
    if _PAGE_LABEL.fullmatch(line.text.strip("-–— ")):
        return True
    bare = _BARE_NUMBER.fullmatch(line.text)
    if not bare or is_running:
        return bool(bare)
    distances = [abs(other.middle - line.middle) for other in page if other is not line]
    return int(bare[1]) == number and min(distances, default=0) > 2.5 * line.size


def _unnumbered(line: Line) -> Line:
    spans = [replace(span, text=text) for span in line.spans if (text := _PAGE_LABEL.sub("", span.text).strip())]
    return replace(line, spans=spans or line.spans)
