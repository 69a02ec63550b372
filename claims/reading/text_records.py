"""Records that were written out as text: tables, and `key: value` lines."""

import csv
import re
from typing import Any

from documents.wording import phrase_of, vocabulary

# Whoever writes into one of these can write anything, so nothing inside it is taken for structure.
PROSE_FIELDS = vocabulary("note notes description comment comments memo bio subject title summary feedback review")

_PAIR = re.compile(r"(?:[-*] )?\*{0,2}([^\W\d][\w /()#'-]{0,60}?)\*{0,2}(?::\*{0,2}(?:[ \t]++|$)| ?= ?)(.*)")
_NOT_A_FIELD = vocabulary("error warning exception traceback note usage")
_COLUMN_NAME = re.compile(r"[^\W\d][\w#/()-]{0,40}(?: [\w#/()-]{1,40}){0,3}")
_LABEL_COLUMNS = vocabulary("field key property attribute setting")


def records_in_text(text: str) -> Any:
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    return _ruled_table(lines) or _delimited_table(lines) or _pairs([line for line in lines if not _is_rule(line)])


def zipped(header: list[Any], rows: list[list[Any]]) -> Any:
    if len(header) == 2 and phrase_of(str(header[0])) in _LABEL_COLUMNS:
        return {str(row[0]): row[1] for row in rows if len(row) > 1}
    return [dict(zip(map(str, header), row, strict=False)) for row in rows]


def _is_rule(line: str) -> bool:
    return "-" in line and not line.strip(" \t|:-+")


def _ruled_table(lines: list[str]) -> Any:
    lines = [line.strip() for line in lines if "|" in line or _is_rule(line)]
    lines = lines[1:] if lines and _is_rule(lines[0]) else lines
    if len(lines) < 3 or not _is_rule(lines[1]):
        return None
    header, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines if not _is_rule(line))
    return zipped(header, rows)


def _delimited_table(lines: list[str]) -> Any:
    for delimiter in "\t;," if len(lines) > 1 else "":
        if delimiter not in lines[0]:
            continue
        try:
            header, *rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        except csv.Error:
            return None
        if all(map(_COLUMN_NAME.fullmatch, header)) and all(len(row) == len(header) > 1 for row in rows):
            return zipped(header, rows)
    return None


def _pairs(lines: list[str]) -> Any:
    """A repeated first key starts the next record, and indented lines belong to the one above."""
    matches = [
        (match if match and len(match[1].split()) <= 5 else None)
        for match in (_PAIR.fullmatch(line.strip()) for line in lines)
    ]
    pairs = [match for match in matches if match and match[2]]
    if not pairs or len(pairs) * 2 < len(lines) or pairs[0][1].lower() in _NOT_A_FIELD:
        return None
    if sum(bool(match and not match[2]) for match in matches) == 1 and matches[0] and not matches[0][2]:
        lines, matches = lines[1:], matches[1:]  # a title
    records: list[dict[str, list[str]]] = [{}]
    headings: list[tuple[int, str]] = []
    value: list[str] = []
    value_indent = 0
    for at, (line, match) in enumerate(zip(lines, matches, strict=True)):
        indent = len(line) - len(line.lstrip())
        if not match:
            value += [line.strip()] if indent > value_indent else []
            continue
        headings = [heading for heading in headings if heading[0] < indent]
        if phrase_of(match[1]) in ("note", "notes", "comment", "comments", "body", "message"):
            # Any line from here on could be the writer's own.
            records[-1][match[1]] = [match[2], *lines[at + 1 :]]
            break
        if not match[2]:
            headings.append((indent, match[1]))
            continue
        key = " ".join([*(heading for _, heading in headings), match[1].strip()])
        if key == next(iter(records[-1]), None):
            records.append({})
        value, value_indent = [match[2]], indent
        records[-1].setdefault(key, value)
    joined = [{key: "\n".join(parts) for key, parts in record.items()} for record in records]
    return joined[0] if len(joined) == 1 else joined
