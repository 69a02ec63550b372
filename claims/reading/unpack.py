"""Finds the records in a result that arrived as text."""

import ast
import math
import re
import warnings
from collections import Counter
from typing import Any

import orjson

from claims.reading.text_records import PROSE_FIELDS, records_in_text, zipped
from documents.wording import phrase_of
from hyperstruck import jsontext

DEEPEST = 32
LONGEST_NAME = 400  # of a field, which is scanned again for each row and written beside each value
_LONGEST_PYTHON_LITERAL = 200_000
_FENCE = re.compile(r"```\w*\n(.*)```", re.DOTALL)
_MCP_RESULT = {"content", "structuredContent", "structured_content", "isError", "is_error", "_meta", "meta"}
_LEAD_IN = re.compile(r"[^\n{\[]{1,80}:\s*(?=[{\[])")


def unpack(result: Any, dropped: Counter[str]) -> Any:
    """Parses JSON inside strings and MCP content, `key: value` lines and tables. Drops what is over a limit."""
    return unpack_values(_records_in(result), dropped)


def unpack_values(value: Any, dropped: Counter[str], depth: int = 0) -> Any:
    if isinstance(value, str):
        value = _parsed(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if not isinstance(value, dict | list):
        return value
    if depth >= DEEPEST:
        dropped["too_deep"] += 1
        return None
    if isinstance(value, list):
        return [unpack_values(item, dropped, depth + 1) for item in value]
    columns, rows = value.get("columns"), value.get("rows", value.get("data"))
    if isinstance(columns, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        header = [column.get("name") if isinstance(column, dict) else column for column in columns]
        return unpack_values(zipped(header, rows), dropped, depth + 1)
    if too_long := sum(len(key) > LONGEST_NAME for key in value):
        dropped["name_too_long"] += too_long
    return {
        key: item
        if isinstance(item, str) and phrase_of(key) in PROSE_FIELDS
        else unpack_values(item, dropped, depth + 1)
        for key, item in value.items()
        if len(key) <= LONGEST_NAME
    }


def _records_in(result: Any, wrappings: int = 4) -> Any:
    if isinstance(result, str):
        lead_in = _LEAD_IN.match(result)
        parsed = _parsed(result[lead_in.end() :] if lead_in and "error" not in lead_in[0].lower() else result)
        if isinstance(parsed, str):
            return records_in_text(result) or result
        result = parsed
    if not wrappings:
        return result
    if isinstance(result, dict):
        if result.get("isError") or result.get("is_error"):
            return result
        if "result" in result and result.keys() <= {"result", "jsonrpc", "id"} and len(result) != 2:
            return _records_in(result["result"], wrappings - 1)
        if result.keys() <= _MCP_RESULT and (
            inner := result.get("structuredContent") or result.get("structured_content")
        ):
            return _records_in(inner, wrappings - 1)
    blocks = result.get("content") if isinstance(result, dict) and result.keys() <= _MCP_RESULT else result
    if not isinstance(blocks, list) or not blocks or not all(map(_is_content_block, blocks)):
        return result
    parts = [_records_in(block["text"], wrappings - 1) for block in blocks if isinstance(block.get("text"), str)]
    records = [part for part in parts if not isinstance(part, str)] or parts
    return records[0] if len(records) == 1 else records


def _is_content_block(block: Any) -> bool:
    kinds = ("text", "image", "audio", "resource", "resource_link")
    return isinstance(block, dict) and block.get("type") in kinds and "id" not in block


def _parsed(text: str) -> Any:
    inner = text.strip().removeprefix("\ufeff")
    if fenced := inner.startswith("```") and _FENCE.fullmatch(inner):
        inner = fenced[1].strip()
    if not inner.startswith(("{", "[", '"{', '"[')):
        return text
    try:
        value = jsontext.loads(inner)
    except ValueError:
        return _json_lines(inner) or _python_literal(inner) or text
    return _parsed(value) if isinstance(value, str) else value


def _json_lines(text: str) -> list[Any] | None:
    try:
        return [jsontext.loads(line) for line in text.splitlines() if line.strip()] if "\n" in text else None
    except ValueError:
        return None


def _python_literal(text: str) -> Any:
    """Frameworks often report `str(result)`."""
    if len(text) > _LONGEST_PYTHON_LITERAL or "'" not in text:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # a warning would quote the text
            value = ast.literal_eval(text)
        return jsontext.loads(orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).decode())
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return None
