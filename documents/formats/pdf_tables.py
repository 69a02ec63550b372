"""Lines of a PDF whose fields stand under each other."""

from documents.blocks import PAIR, Table
from documents.formats import limits
from documents.formats.pdf_layout import Line
from documents.formats.pdf_page import SOFT_HYPHEN, Span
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
    if len(head.spans) < 2:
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
    rows: list[list[str]] = []
    kept, end = 0, at + 1
    for number in range(at + 1, min(at + 1 + most, len(lines))):
        line = lines[number]
        row = aligned(line, lines[at])
        if (
            not row
            or (line.gap or 0) > _WIDEST_GAP
            or number - end >= _MOST_LONE_LINES
            or line.size > lines[at].size * 1.3
        ):
            break
        if row == header:  # repeated on a new page
            continue
        if rows and number == end and _is_wrap(line, row, rows[-1]):
            rows[-1] = [f"{cell} {more}".strip() for cell, more in zip(rows[-1], row, strict=True)]
            end = number + 1
        elif filled(row) > 1:
            if rows and _is_another_header(row, rows[kept - 1]):
                break
            rows.append(row)
            kept, end = len(rows), number + 1
        else:
            rows.append(row)
    return rows[:kept], end


def _is_wrap(line: Line, row: list[str], above: list[str]) -> bool:
    more = [(cell, text) for cell, text in zip(above, row, strict=True) if text]
    is_close = (line.gap or 9) < 1.45 and len(more) < filled(above)
    return (
        is_close
        and all(cell and not is_value(cell) and not is_value(text) for cell, text in more)
        and (
            len(more) == 1
            and not PAIR.match(more[0][1])
            and more[0][1].count(" ") <= more[0][0].count(" ") + 1
            or not row[0]
        )
    )


def _is_another_header(row: list[str], above: list[str]) -> bool:
    return all(row) and are_labels(row) and sum(map(is_value, above)) > 1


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
