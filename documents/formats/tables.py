"""A grid of cells as a table: which rows are its title, and which its header."""

import re

from documents.blocks import PAIR, Block, Heading, Paragraph, Table
from documents.formats import limits
from documents.wording import vocabulary, words_of

Row = list[str]

_VALUE = re.compile(r"(?:[A-Z]{1,3} ?)?[^\w#]{0,3}\d[\d\W]*(?:[A-Za-z]{1,3}[\d\W]*)?|[^\s@]+@\S+|https?:\S+")
_PERIOD = re.compile(r"(?:FY ?)?(?:19|20)\d\d(?:[-/]\d\d)?|[QH][1-4].{0,6}|[A-Z]\d")
_FIELD_WORDS = vocabulary(
    "name date number no terms address email phone total id status contact currency owner reference website type "
    "amount limit manager iban account country due period rate vat code title"
)
_COLUMN_WORDS = vocabulary("value values detail details description definition meaning answer")
_HEADER_WORDS = _FIELD_WORDS | vocabulary(
    "supplier vendor customer client company product item employee department team role city location region "
    "category project service description notes price cost quantity"
)
_MOST_TITLE_ROWS, _LONGEST_LABEL = 20, 100


def table_blocks(rows: list[Row], *, has_header: bool | None = None) -> list[Block]:
    """`has_header` is None where the format does not say."""
    rows = compact(rows)
    start = header_position(rows)
    titles, rows = rows[:start], compact(rows[start:])
    if not rows:
        return []
    if _is_group_row(rows):
        rows = [_under_groups(rows[0], rows[1]), *rows[2:]]
    if has_header is None:
        has_header = starts_with_header(rows)
    table = Table(rows[0], rows[1:]) if has_header else Table(None, rows)
    return [*(title_block(row, is_first=row is titles[0]) for row in titles), table]


def compact(rows: list[Row]) -> list[Row]:
    """Without empty rows and columns, and all as wide as each other."""
    rows = [row for row in rows if any(row)]
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    limits.CELLS.check(len(rows) * len(used))
    return [[row[at] if at < len(row) else "" for at in used] for row in rows]


def filled(row: Row) -> int:
    return len(row) - row.count("")


def is_value(cell: str) -> bool:
    return len(cell) <= _LONGEST_LABEL and bool(_VALUE.fullmatch(cell))


def are_labels(row: Row) -> bool:
    return not any(
        len(cell) > _LONGEST_LABEL or (is_value(cell) and not _PERIOD.fullmatch(cell)) for cell in row if cell
    )


def names_columns(row: Row) -> bool:
    """Whether most cells are words that commonly head a column."""
    return sum(map(_names_a_column, row)) * 2 > filled(row)


def _names_a_column(cell: str) -> bool:
    return cell.count(" ") < 3 and not _HEADER_WORDS.isdisjoint(words_of(cell)[-1:])


def header_position(rows: list[Row]) -> int:
    width = max(map(filled, rows[: 2 * _MOST_TITLE_ROWS]), default=0)
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        count = filled(row)
        is_note = count == 2 and width > 2 and (not are_labels(row) or any(cell.endswith(":") for cell in row))
        is_narrow = count == 1 < width or (count * 2 <= width and not _is_group_row(rows[at : at + 3]))
        has_empty_corner = count == width - 1 == len(row) - 1 and not row[0] and not are_labels(rows[-1])
        if has_empty_corner or not (is_note or is_narrow):
            return at if are_labels(row) or all(filled(title) == 1 for title in rows[:at]) else 0
    return 0


def title_block(row: Row, *, is_first: bool) -> Block:
    line = "\t".join(filter(None, row))
    is_heading = is_first and filled(row) == 1 and len(line) <= _LONGEST_LABEL and not PAIR.match(line)
    return Heading(2, line) if is_heading and not line.endswith(".") else Paragraph([line])


def starts_with_header(rows: list[Row]) -> bool:
    first = rows[0]
    if len(first) != 2:
        is_named = _names_a_column(first[0]) and not any(_names_a_column(row[0]) for row in rows[1:5])
        return are_labels(first) or is_named or sum(map(is_value, first)) * 2 < sum(map(is_value, rows[-1]))
    if first[1].lower() in _COLUMN_WORDS or names_columns(first):
        return True
    # Two columns are as often a form, with a label on each row.
    labels = [row[0] for row in rows[1:50]]
    fields = sum(label.endswith(":") or not _FIELD_WORDS.isdisjoint(words_of(label)[-1:]) for label in labels)
    return are_labels(first) and not first[0].endswith(":") and fields * 2 <= len(labels)


def _is_group_row(rows: list[Row]) -> bool:
    """Whether the first row names groups of the columns that the second names."""
    if len(rows) < 3 or filled(rows[0]) < 2 or not are_labels(rows[0]) or not are_labels(rows[1]):
        return False
    groups, names = rows[:2]
    spans = any(groups[at - 1] and names[at - 1] and names[at] and not groups[at] for at in range(1, len(groups)))
    shares_first = not groups[0] or names[0] in ("", groups[0])
    return spans and shares_first and not are_labels(rows[2])


def _under_groups(groups: Row, names: Row) -> Row:
    header, group = [], ""
    for above, name in zip(groups, names, strict=True):
        group = above or group
        header.append(name if name == group else f"{group} {name}".strip())
    return header
