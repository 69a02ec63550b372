"""A PDF's headings, told by the size of their type."""

from collections import Counter
from collections.abc import Iterator

from documents.blocks import PAIR
from documents.formats.pdf_layout import Line
from documents.formats.tables import is_value
from documents.formats.wraps import BULLET

_LONGEST = 150


def headings_in(lines: list[Line]) -> dict[int, tuple[int, int]]:
    """By its first line, each heading's level and where it ends."""
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.size)] += len(line.text)
    # Under a long title, a short text is still the body.
    body = min((size for size, count in sizes.items() if count * 10 >= max(sizes.values()) * 6), default=0)
    found = {start: end for start, end in _runs(lines) if _is_heading(lines[start:end], body)}
    ranked = sorted({round(lines[start].size) for start in found}, reverse=True)[:5]
    levels = {size: level for level, size in enumerate(ranked, 1)}
    return {start: (levels.get(round(lines[start].size), 6), end) for start, end in found.items()}


def _runs(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """Of lines that are set close together in one size."""
    start = 0
    for at, line in enumerate(lines[1:], 1):
        if round(line.size) != round(lines[start].size) or (line.gap or 9) > 1.5:
            yield start, at
            start = at
    yield start, len(lines)


def _is_heading(run: list[Line], body: int) -> bool:
    if not run or round(run[0].size) < body * 1.15 or len(run) > (3 if run[0].size >= body * 1.6 else 2):
        return False
    text = " ".join(line.text for line in run)
    is_field = text.endswith(":") or (PAIR.match(text) and is_value(text.partition(":")[2].strip()))
    is_sentence = text.endswith(".") and text.count(" ") > 3
    return not ("\t" in text or len(text) > _LONGEST or is_field or is_sentence or is_value(text) or BULLET.match(text))
