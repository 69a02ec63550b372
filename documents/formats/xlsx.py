"""Excel workbooks, with each cell as it is displayed."""

import io
import re
import warnings
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from documents.blocks import Extracted, Heading, NewPart
from documents.formats import limits
from documents.formats.archive import open_archive, parse_xml
from documents.formats.colours import Colour
from documents.formats.errors import Unreadable
from documents.formats.number_formats import displayed
from documents.formats.sheets import sheet_blocks
from documents.formats.xlsx_styles import is_legible, theme_of

Cells = dict[int, dict[int, str]]  # by row, then column

_DEFAULT_NAME = re.compile(
    r"(?i)(?:(?:work)?sheet|tabelle|table|feuil|feuille|hoja|blad|foglio|planilha|ark|лист|シート|工作表) ?\d*"
)
_LAST_COLUMN = 16_384


class _SheetParser(WorkSheetParser):
    """openpyxl's public modes either lose hidden rows and merges, or build every cell of a huge empty range."""

    unsaved_formulas = 0

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if cell["value"] is None and element.get("t") != "str" and element.find(FORMULA_TAG) is not None:
            self.unsaved_formulas += 1
        return cell


def read(content: bytes) -> Extracted:
    archive = open_archive(content)
    # Sheets that share one part would each cost its whole size.
    books = [parse_xml(archive.read(name)) for name in archive.namelist() if name.endswith("workbook.xml")]
    if sum(len(root.findall("{*}sheets/{*}sheet")) for root in books) > len(archive.namelist()):
        raise Unreadable("The workbook is damaged: it names more sheets than it holds.")
    notes = [parse_xml(archive.read(name)) for name in archive.namelist() if re.search(r"(?i)comment.*\.xml$", name)]
    extracted = Extracted(
        unseen=["".join(map(str, note.itertext())) for root in notes for note in root.iter("{*}text")]
    )
    tables = [parse_xml(archive.read(name)) for name in archive.namelist() if re.search(r"tables/\w+\.xml$", name)]
    headers = {range_boundaries(table.get("ref", "A1"))[1] or 0 for table in tables}
    # openpyxl warns of each feature that it would not save again, and may quote a cell.
    with warnings.catch_warnings(action="ignore"):
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        theme = theme_of(book)
        for number, sheet in enumerate(book.worksheets, 1):
            _read_sheet(sheet, number, theme, headers, extracted)
    if extracted.unread and not extracted.blocks:
        raise Unreadable(extracted.unread[0])
    return extracted


def _read_sheet(
    sheet: Any, number: int, theme: dict[int, Colour | None], headers: set[int], extracted: Extracted
) -> None:
    cells, illegible, parser = _cells(sheet, theme)
    if sheet.sheet_state != "visible":
        extracted.unseen += _take_hidden(cells, lambda *_: True)
        return
    if parser.unsaved_formulas:
        extracted.unread.append(f"Sheet {number} has formulas with no saved result. Open it in Excel and save it.")
    # An Excel table's own style fills its header, so white text there shows.
    shaded = headers if parser.tables.tablePart else set()
    if illegible:
        extracted.unseen += _take_hidden(cells, lambda row, column: (row, column) in illegible and row not in shaded)
    _fill_merges(cells, parser)
    rows = {int(row) for row, shape in parser.row_dimensions.items() if _is_hidden(shape, "ht")}
    if (columns := _hidden_columns(parser)) or rows:
        extracted.unseen += _take_hidden(cells, lambda row, column: row in rows or column in columns)
    if blocks := sheet_blocks(_grid(cells, rows)):
        extracted.blocks += [NewPart()] if extracted.blocks else []
        extracted.blocks += blocks if _DEFAULT_NAME.fullmatch(sheet.title) else [Heading(1, sheet.title), *blocks]


def _cells(sheet: Any, theme: dict[int, Colour | None]) -> tuple[Cells, set[tuple[int, int]], Any]:
    """Also the places of those that cannot be seen, and the parser, which has met the sheet's shape on its way."""
    cells: Cells = defaultdict(dict)
    styles: dict[int, tuple[str, bool]] = {}
    illegible = set()
    book, size = sheet.parent, 0
    with sheet._get_source() as source:
        parser = _SheetParser(
            source, sheet._shared_strings, True, book.epoch, book._date_formats, book._timedelta_formats
        )
        for _, row in parser.parse():
            for cell in row:
                if cell["value"] is None:
                    continue
                if cell["style_id"] not in styles:
                    styled = ReadOnlyCell(sheet, **cell)
                    styles[cell["style_id"]] = styled.number_format, is_legible(styled, theme)
                number_format, is_seen = styles[cell["style_id"]]
                if not is_seen:
                    illegible.add((cell["row"], cell["column"]))
                if text := displayed(cell["value"], number_format):
                    cells[cell["row"]][cell["column"]] = text
                    size += len(text)
            limits.CHARACTERS.check(size)
    limits.CHARACTERS.spend(size)
    return cells, illegible, parser


def _fill_merges(cells: Cells, parser: Any) -> None:
    """A cell merged downwards speaks for each row beside it."""
    rows = sorted(cells)
    for merge in parser.merged_cells.mergeCell if parser.merged_cells else ():
        if text := cells.get(merge.min_row, {}).get(merge.min_col):
            below = rows[bisect_right(rows, merge.min_row) : bisect_left(rows, merge.max_row + 1)]
            limits.CHARACTERS.spend(len(below) * len(text))
            for row in below:
                cells[row][merge.min_col] = text


def _is_hidden(shape: dict[str, str], size: str) -> bool:
    return shape.get("hidden") in ("1", "true") or float(shape.get(size, 1)) == 0


def _hidden_columns(parser: Any) -> set[int]:
    hidden: set[int] = set()
    end = 0
    shapes = [shape for shape in parser.column_dimensions.values() if _is_hidden(shape, "width")]
    for first, last in sorted((int(shape["min"]), int(shape.get("max", shape["min"]))) for shape in shapes):
        hidden.update(range(max(first, end), min(last, _LAST_COLUMN) + 1))
        end = max(end, last)
    return hidden


def _take_hidden(cells: Cells, is_hidden: Callable[[int, int], bool]) -> list[str]:
    """Each cell comes with its column's name and its row's label, by which the scan knows a secret."""
    names: dict[int, str] = {}
    taken = []
    for number, row in sorted(cells.items()):
        label = next(iter(row.values()), "")[:60]
        for column, text in list(row.items()):
            name = names.setdefault(column, text[:60])
            if is_hidden(number, column):
                del row[column]
                taken += [text if text == key else f"{key}: {text}" for key in dict.fromkeys([name, label])]
    return taken


def _grid(cells: Cells, hidden_rows: set[int]) -> list[list[str]]:
    """Any run of empty rows or columns becomes one."""
    used = {column for row in cells.values() for column in row}
    columns = sorted(used | {column + 1 for column in used})
    limits.CELLS.check(len(cells) * len(used))
    grid: list[list[str]] = []
    for number in sorted(cells.keys() | hidden_rows):
        if number - 1 not in cells and number - 1 not in hidden_rows:
            grid.append([])
        if row := cells.get(number):
            grid.append([row.get(column, "") for column in columns])
    return grid
