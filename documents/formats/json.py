"""JSON, and JSON Lines as a list of its lines."""

from json import JSONDecodeError
from typing import Any

from documents.blocks import Data, Extracted
from documents.formats import limits
from documents.formats.decoding import decode
from documents.formats.errors import Unreadable
from hyperstruck import jsontext


def read(content: bytes) -> Extracted:
    limits.JSON_VALUES.spend(jsontext.most_values_in(content))
    text = decode(content)
    if not text.strip():
        return Extracted()
    value = _parse(text)
    level, depth = [value], 0
    while level := [each for each in level if isinstance(each, dict | list)]:
        limits.JSON_DEPTH.check(depth := depth + 1)
        level = [inner for each in level for inner in (each.values() if isinstance(each, dict) else each)]
    return Extracted([Data(value)])


def _parse(text: str) -> Any:
    try:
        return jsontext.loads(text)
    except JSONDecodeError as error:
        if error.msg != "Extra data":
            raise _invalid(error.lineno, error) from None
    values = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            values += [jsontext.loads(line)] if line.strip() else []
        except JSONDecodeError as error:
            raise _invalid(number, error) from None
    return values


def _invalid(line: int, error: JSONDecodeError) -> Unreadable:
    return Unreadable(f"The file is not valid JSON, or is cut short: see line {line}, column {error.colno}.")
