"""Delimited text. Every cell stays as it was written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from documents.blocks import Extracted
from documents.formats import limits
from documents.formats.decoding import decode
from documents.formats.errors import Unreadable
from documents.formats.sheets import sheet_blocks

_DECLARED = re.compile(r'(?i)"?sep=(.)"?[,;\t]*\n')
_AS_TEXT = re.compile(r'="([^"]*)"')  # how an export keeps Excel from dropping leading zeros
_DELIMITERS = "\t;,|"  # a tie goes to the earlier: commas are also found in numbers and prose
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 200_000, 200

csv.field_size_limit(limits.CHARACTERS.most)


def read(content: bytes) -> Extracted:
    text = decode(content)
    limits.CHARACTERS.check(len(text))
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _fit(text[:_SAMPLE_CHARACTERS], each))
    # The extra line is swallowed only by a quote that never closes.
    *rows, last = _rows(f"{text}\n.", delimiter)
    if last != ["."]:
        raise Unreadable(f"The file is cut short, or a quote in row {len(rows) + 1} is never closed.")
    return Extracted(sheet_blocks([[_cell(cell) for cell in row] for row in rows]))


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _cell(text: str) -> str:
    return match[1] if text.startswith("=") and (match := _AS_TEXT.fullmatch(text)) else text.strip()


def _fit(text: str, delimiter: str) -> float:
    """The share of rows that agree on a width. `csv.Sniffer` is misled by title rows and decimal commas."""
    rows = list(islice(filter(None, _rows(text, delimiter)), _SAMPLE_ROWS))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.1 if delimiter == "\t" else 0
    width, count = widths.most_common(1)[0]
    has_stray_quotes = any(cell.count('"') % 2 for row in rows for cell in row)
    share = (count + (widths.total() - count) / 2) / len(rows)
    is_under_one_name = len(rows[0]) == 1 and width == 2 and all(row[-1][:1] in " 0123456789" for row in rows[1:])
    if delimiter == "," and is_under_one_name and all(re.fullmatch(r"[-\d.]+", row[0]) for row in rows[1:]):
        return 0
    return share * (0.8 if has_stray_quotes else 1) * (0.95 if delimiter == "," else 1) * (1 + min(width, 5) / 100)
