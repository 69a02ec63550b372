"""Finds the tables among a part's units, and decides once for each how it is to be read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from claims.reading.layout.glossary import plain
from claims.reading.layout.labels import could_be_label, has_legal_suffix, is_known_label
from claims.rules.times import MONTHS
from claims.rules.values import typed
from documents.outline import Form, Segment
from documents.wording import vocabulary

SAMPLE = 40  # rows by which a table's shape is decided
LABEL_COLUMNS = vocabulary(
    "field key property attribute setting feature features metric measure parameter specification spec label fact"
    " term terms detail criteria criterion question"
)
TOTAL_ROW = re.compile(
    r"(?i)(?:grand |sub-? ?)?totals?\b.{0,12}(?:\(.*\))?|sum|gesamt|summe|totaal|totale|average|overall"
)
_VALUE_COLUMNS = vocabulary("value values detail details answer entry information info response setting")
_PERIOD = re.compile(
    r"(?i)(?:(?:fy|cy|q[1-4]|h[12]|[a-z]{3,9}) ?)?(?:19|20)\d\d(?:[/-]\d\d)?(?: q[1-4])?|q[1-4]|fy ?\d\d"
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAYS_AND_MONTHS = {name[:length] for name in (*MONTHS, *_DAYS) for length in (3, None)}


@dataclass
class Table:
    header: Segment
    rows: list[Segment]

    @cached_property
    def names(self) -> list[str]:
        return texts_of(self.header)

    def cells(self, row: Segment) -> list[str]:
        """One for each column."""
        texts, width = texts_of(row), len(self.names)
        return texts if len(texts) == width else (texts + [""] * width)[:width]

    @cached_property
    def sample(self) -> list[list[str]]:
        """By column, without blanks."""
        rows = list(map(self.cells, self.rows[:SAMPLE]))
        return [[row[at] for row in rows if row[at]] for at in range(len(self.names))]


def texts_of(unit: Segment) -> list[str]:
    return unit.text[2:-2].split(" | ") if unit.form in (Form.ROW, Form.HEADER) else unit.text.split("\t")


def is_period(text: str) -> bool:
    return bool(_PERIOD.fullmatch(text)) or text.capitalize() in _DAYS_AND_MONTHS or typed(text).type == "time"


def tables_among(units: Sequence[Segment]) -> tuple[list[Table], list[Segment]]:
    """The tables of records, and the units that are left. Labels beside their values are left too."""
    tables: list[Table] = []
    loose: list[Segment] = []
    for run in (list(run) for _, run in groupby(units, _grid_of)):
        # A sheet's title often stands in a row of its own, above the column names.
        top = next((at for at, unit in enumerate(run[:5]) if sum(map(bool, texts_of(unit))) > 1), 0)
        table = Table(run[top], run[top + 1 :])
        if _holds_records(table):
            tables.append(table)
            loose += run[:top]
        else:
            loose += run[top + (top < len(run) - 1 and _names_label_columns(table)) :] if not top else run
    return tables, loose


def _grid_of(unit: Segment) -> tuple[int, int]:
    """Lines of a page are a table too, while they have as many tabs."""
    if unit.form in (Form.ROW, Form.HEADER):
        return unit.block, 0
    return (-1, tabs) if unit.form == Form.LINE and (tabs := unit.text.count("\t")) else (-2, unit.index)


def _names_label_columns(table: Table) -> bool:
    if len(table.names) != 2:
        return False
    left, right = map(plain, table.names)
    is_generic = left in LABEL_COLUMNS or right in _VALUE_COLUMNS
    return (is_generic or table.header.form == Form.HEADER) and (right in _VALUE_COLUMNS or is_known_label(right))


def _holds_records(table: Table) -> bool:
    names = table.names
    if not table.rows or any(name.endswith(":") or ": " in name for name in names):
        return False
    is_marked = table.header.form == Form.HEADER
    worded = [name for name in names[1:] if name]
    are_names = all(is_period(name) or (could_be_label(name) and not re.search(r"\d{3}", name)) for name in worded)
    if not is_marked and not (are_names and worded and len(table.rows) > (table.header.form == Form.LINE)):
        return False
    if len(names) == 1:
        return is_marked
    labels = [text for text in table.sample[0] if not TOTAL_ROW.fullmatch(text)] or table.sample[0]
    are_labels = sum(is_known_label(text) or text.endswith(":") for text in labels) * 2 >= len(labels)
    if len(names) > 2:
        is_two_abreast = len(names) == 4 and are_labels and is_known_label(names[2]) and not is_known_label(names[1])
        return not is_two_abreast and (is_marked or not names[0] or any(map(is_known_label, names)) or are_labels)
    if plain(names[0]) in LABEL_COLUMNS or plain(names[1]) in _VALUE_COLUMNS or not are_names:
        return False
    return not are_labels and not has_legal_suffix(names[1] or " ") and (is_marked or is_known_label(names[1]))
