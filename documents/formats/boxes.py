"""An HTML or Word table, which may hold data or only arrange the page."""

from itertools import groupby, zip_longest

from documents.blocks import Block, Heading, Paragraph, Table
from documents.formats.flow import lines_of, words_in
from documents.formats.tables import Row, compact, filled, table_blocks

Box = list[Block]  # what one cell holds

_OPENS, _CLOSES = ("$", "€", "£", "¥", "("), (")", "%", ")%", "%)")
_LONGEST_CELL = 1500


def box_blocks(rows: list[list[Box]], *, has_header: bool | None, is_layout: bool = False) -> list[Block]:
    has_pages = any(_is_a_page(box) for row in rows for box in row)
    if len(rows) == 2 and not has_pages and _are_addresses(rows[1]):
        # "From" and "Bill to", each above its party's lines, which a table's cell would run together.
        return [Paragraph([*lines_of(top), *lines_of(box)]) for top, box in zip_longest(*rows, fillvalue=Box())]
    if not is_layout and (has_header or not has_pages):
        grid = [_with_signs([words_in(box) for box in row]) for row in rows]
        if has_header or sum(filled(row) > 1 for row in grid) > 1:
            return table_blocks(_closed_up(grid), has_header=has_header)
    blocks: list[Block] = []
    for are_lines, run in groupby(rows, _is_one_line):
        if are_lines:
            blocks.append(Paragraph([line for row in run if (line := "\t".join(filter(None, map(words_in, row))))]))
        else:
            blocks += [block for row in run for box in row for block in box]
    return blocks


def _is_a_page(box: Box) -> bool:
    if len(box) > 4 or any(isinstance(block, Table | Heading) for block in box):
        return True
    lines = list(lines_of(box))
    return sum(map(len, lines)) > _LONGEST_CELL or any("\t" in line for line in lines)


def _are_addresses(row: list[Box]) -> bool:
    heights = [len(list(lines_of(box))) for box in row if box]
    return len(heights) > 1 and min(heights) > 1


def _is_one_line(row: list[Box]) -> bool:
    boxes = [box for box in row if box]
    return len(boxes) > 1 and all(
        len(box) == 1 and isinstance(box[0], Paragraph) and len(box[0].lines) == 1 for box in boxes
    )


def _with_signs(row: Row) -> Row:
    """Financial statements give the "$" and the ")" cells of their own."""
    last = None
    for at, cell in enumerate(row):
        if last is not None and cell and _belong_together(row[last], cell):
            row[last], row[at] = ("", row[last] + cell) if row[last] in _OPENS else (row[last] + cell, "")
            last = at if row[at] else last
        elif cell:
            last = at
    return row


def _belong_together(left: str, right: str) -> bool:
    return (left in _OPENS and right.lstrip("(")[:1].isdigit()) or (right in _CLOSES and left[-1].isdigit())


def _closed_up(grid: list[Row]) -> list[Row]:
    """Spans and spacer cells stagger a column over several. Neighbours that no row fills together are one."""
    columns: list[Row] = []
    for column in reversed(list(zip(*compact(grid), strict=True))):
        if columns and not any(left and right for left, right in zip(columns[-1], column, strict=True)):
            columns[-1] = [left or right for left, right in zip(columns[-1], column, strict=True)]
        else:
            columns.append(list(column))
    return [list(row) for row in zip(*reversed(columns), strict=True)]
