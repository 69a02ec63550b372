"""Lines of a PDF whose fields stand under each other."""

from documents.blocks import PAIR, Table
from documents.formats import limits
from documents.formats.pdf_layout import Line
from documents.formats.pdf_spans import SOFT_HYPHEN, Span
from documents.formats.tables import are_labels, filled, is_value, starts_with_header

_MOST_COLUMNS = 40
_MOST_LONE_LINES = 3
_WIDEST_GAP = 4.5


def aligned(line: Line, above: Line) -> list[str] | None:
    """The line's fields, each under its own field of the line above, with empty ones between."""
    heads = above.spans
    if not len(line.spans) <= len(heads) <= _MOST_COLUMNS:
        return None
    fields = [""] * len(heads)
    for span in line.spans:
        overlaps = [_overlap(span, head) for head in heads]
        column = overlaps.index(max(overlaps))
        is_astride = sum(overlap > span.size for overlap in overlaps) > 1
        is_adrift = overlaps[column] < -span.size * (8 if len(line.spans) > 1 else 0)
        if any(fields[column:]) or is_astride or is_adrift:
            return [span.text for span in line.spans] if len(line.spans) == len(heads) else None
        fields[column] = span.text.replace(SOFT_HYPHEN, "-")
    return fields


def table_at(lines: list[Line], at: int) -> tuple[Table, int] | None:
    """The table that this line heads, and where it ends. One line of values under labels is not yet a table."""
    head = lines[at]
    if not 2 <= len(head.spans) <= _MOST_COLUMNS:
        return None
    header = [span.text for span in head.spans]
    if not are_labels(header) or any(name.endswith(":") or PAIR.match(name) or len(name) > 40 for name in header):
        return None
    rows, end = _rows_under(lines, at, header, most=12)
    if not _is_evident(header, rows):
        return None
    rows, end = _rows_under(lines, at, header, most=len(lines))
    limits.CELLS.spend(len(rows) * len(header))
    return Table(header, rows), end


def _rows_under(lines: list[Line], at: int, header: list[str], most: int) -> tuple[list[list[str]], int]:
    """A line of one field is a row only between two fuller rows."""
    rows: list[list[str]] = []
    fullest = [""] * len(header)
    kept, end = 0, at + 1
    for number in range(at + 1, min(at + 1 + most, len(lines))):
        line = lines[number]
        is_apart = (line.gap or 0) > _WIDEST_GAP or line.size > lines[at].size * 1.3 or number - end >= _MOST_LONE_LINES
        row = aligned(line, lines[at]) or _astride(line, lines[at])
        if is_apart or not row or (kept and row != header and _ends_table(row, fullest)):
            break
        if row == header:  # repeated on a new page
            end = number + 1
        elif rows and number == end and _is_wrap(line, row, rows[-1]):
            rows[-1] = [f"{cell} {more}".strip() for cell, more in zip(rows[-1], row, strict=True)]
            end = number + 1
        else:
            rows.append(row)
            fullest = max(row, fullest, key=filled)
            kept, end = (len(rows), number + 1) if filled(row) > 1 else (kept, end)
    return rows[:kept], end


def _astride(line: Line, head: Line) -> list[str] | None:
    """A note that runs across columns goes in the one where it starts."""
    if len(line.spans) > 1:
        return None
    column = sum(span.right < line.spans[0].left for span in head.spans[:-1])
    return [line.text if at == column else "" for at in range(len(head.spans))]


def _is_wrap(line: Line, row: list[str], above: list[str]) -> bool:
    more = [(cell, text) for cell, text in zip(above, row, strict=True) if text]
    if (line.gap or 9) > 1.45 or len(more) >= filled(above):
        return False
    if any(not cell or is_value(cell) or is_value(text) or PAIR.match(text) for cell, text in more):
        return False
    return not row[0] or (len(more) == 1 and (row[0][0].islower() or len(row[0]) < len(above[0]) > 20))


def _ends_table(row: list[str], above: list[str]) -> bool:
    """Another header does, and so does a total, whose label stands in a column of figures."""
    is_label_among_figures = any(
        cell and not is_value(cell) and is_value(over) for cell, over in zip(row, above, strict=True)
    )
    is_total = not row[0] and filled(row) == 2
    return is_label_among_figures and (
        is_total or (filled(row) > 2 and are_labels(row) and sum(map(is_value, above)) > 1)
    )


def _is_evident(header: list[str], rows: list[list[str]]) -> bool:
    full = [row for row in rows if filled(row) >= max(2, len(header) / 2)]
    if len(full) < 2 or any(cell.endswith(":") for row in full[:2] for cell in row):
        return False
    if len(header) == 2:
        return starts_with_header([header, *full]) and all(is_value(row[1]) for row in full)
    # Labels and values that take turns are a form.
    return are_labels(full[0]) or not are_labels(full[1])


def _overlap(span: Span, head: Span) -> float:
    """Negative for the distance between them."""
    return min(span.right, head.right) - max(span.left, head.left)
