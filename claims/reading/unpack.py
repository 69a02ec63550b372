"""Finds the records in a result that arrived as text."""

import ast
import math
import re
import warnings
from collections import Counter
from typing import Any

import orjson

from documents.wording import vocabulary
from hyperstruck import jsontext

DEEPEST = 32
_LONGEST_PYTHON_LITERAL = 200_000
_FENCE = re.compile(r"```\w*\n(.*)```", re.DOTALL)
_PAIR = re.compile(r"(?:[-*] )?\*{0,2}([^\W\d][\w /()#'-]{0,60}?)\*{0,2}:\*{0,2}[ \t]+(.*)")
_RULE = re.compile(r"[\s|:-]*-[\s|:-]*")
_NOT_A_FIELD = vocabulary("error warning exception traceback note usage")


def unpack(result: Any, dropped: Counter[str]) -> Any:
    """Parses JSON inside strings and MCP content, `key: value` lines and tables. Cuts off deep nesting."""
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
    return {key: unpack_values(item, dropped, depth + 1) for key, item in value.items()}


def _records_in(result: Any, *, is_inner: bool = False) -> Any:
    if isinstance(result, str):
        parsed = _parsed(result)
        if isinstance(parsed, str):
            return _table(result) or _pairs(result) or result
        result = parsed
    if isinstance(result, dict) and not result.get("isError"):
        if result.get("structuredContent"):
            return result["structuredContent"]
        blocks = (
            result.get("content") if result.keys() <= {"content", "isError", "_meta", "structuredContent"} else None
        )
    else:
        blocks = result
    if is_inner or not isinstance(blocks, list) or not blocks or not all(map(_is_content_block, blocks)):
        return result
    parts = [_records_in(b["text"], is_inner=True) for b in blocks if isinstance(b.get("text"), str)]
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


def _pairs(text: str) -> Any:
    """A record for each run of lines; a repeated first key starts the next. Prose with a colon is not one."""
    lines = [line.strip() for line in text.splitlines() if line.strip() and not _RULE.fullmatch(line)]
    pairs = [(match[1].strip(), match[2]) for line in lines if (match := _PAIR.fullmatch(line))]
    pairs = [(key, value) for key, value in pairs if len(key.split()) <= 5]
    if len(pairs) * 2 < len(lines) or not pairs or pairs[0][0].lower() in _NOT_A_FIELD:
        return None
    records: list[dict[str, Any]] = []
    for key, value in pairs:
        if key == pairs[0][0]:
            records.append({})
        records[-1].setdefault(key, value)
    return records[0] if len(records) == 1 else records


def _table(text: str) -> list[dict[str, str]] | None:
    lines = [line.strip() for line in text.splitlines() if "|" in line]
    if len(lines) < 3 or not _RULE.fullmatch(lines[1]):
        return None
    header, _, *rows = ([cell.strip() for cell in line.removeprefix("|").split("|")] for line in lines)
    return [dict(zip(header, row, strict=False)) for row in rows]
