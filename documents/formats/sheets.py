"""Finds the tables on a sheet. An empty row or column may part two tables, or only be a gap in one."""

from itertools import groupby

from documents.blocks import Block
from documents.formats import limits
from documents.formats.tables import (
    Row,
    are_labels,
    filled,
    header_position,
    is_value,
    names_columns,
    table_blocks,
    title_block,
)
from documents.wording import vocabulary

_NO_VALUE = vocabulary("n/a na - – ? tbc tbd none null unknown pending free unlimited")


def sheet_blocks(rows: list[Row]) -> list[Block]:
    width = max(map(len, rows), default=0)
    limits.CELLS.spend(width * sum(map(any, rows)))
    runs = [[row + [""] * (width - len(row)) for row in run] for has_text, run in groupby(rows, any) if has_text]
    return [block for grid in _stacked(runs) for side in _side_by_side(grid) for block in _blocks(side)]


def _blocks(grid: list[Row]) -> list[Block]:
    if len(grid) == 1 and filled(grid[0]) == 1:
        return [title_block(grid[0], is_first=False)]
    return table_blocks(grid)


def _stacked(runs: list[list[Row]]) -> list[list[Row]]:
    grids: list[list[Row]] = []
    header: Row | None = None  # of the last grid, once it has more than titles
    for at, run in enumerate(runs):
        following = runs[at + 1] if at + 1 < len(runs) else []
        if not grids or (header and _starts_another(header, grids[-1][-1], run, following)):
            grids.append([])
            header = None
        grids[-1] += run[1:] if run[0] == header else run
        if not header and any(filled(row) > 1 for row in run):
            header = run[header_position(run)]
    return grids


def _starts_another(header: Row, last: Row, run: list[Row], following: list[Row]) -> bool:
    first = run[0]
    if first == header:
        return False
    if filled(first) == 1:
        below = next((row for row in run[:5] + following[:1] if filled(row) > 1), None)
        return below is None or below == header or _is_new_header(header, last, below)
    return _is_new_header(header, last, first) and (len(run) > 1 or _columns(first) != _columns(header))


def _is_new_header(header: Row, last: Row, row: Row) -> bool:
    if not are_labels(row):
        return False
    columns = _columns(row)
    has_other_shape = not columns <= _columns(header) | _columns(last)
    replaces_values = any(is_value(last[at]) and row[at].lower() not in _NO_VALUE for at in columns)
    repeats_a_name = any(row[at] == header[at] for at in columns)
    return has_other_shape or replaces_values or repeats_a_name or names_columns(row) or not are_labels(header)


def _columns(row: Row) -> set[int]:
    return {at for at, cell in enumerate(row) if cell}


def _side_by_side(grid: list[Row]) -> list[list[Row]]:
    used = {at for row in grid for at, cell in enumerate(row) if cell}
    bands = [list(band) for is_used, band in groupby(range(len(grid[0])), used.__contains__) if is_used]
    if len(bands) < 2 or any(len(band) < 2 for band in bands):
        return [grid]
    sides = [[cells for row in grid if any(cells := row[band[0] : band[-1] + 1])] for band in bands]
    bodies = [side[header_position(side) :] for side in sides]
    is_dense = all(len(body) > 1 and all(all(row) for row in body) for body in bodies)
    differ = is_dense and len({len(body) for body in bodies}) > 1
    return sides if differ or len({body[0][0] for body in bodies}) < len(bodies) else [grid]
