"""JSON as tools really write it. One odd field must not cost the rest of the text."""

import json
import re
from typing import Any

# Python's parser gives up near a thousand levels; readers stop long before this.
DEEPEST = 200
# Two bytes of JSON can take eighty of memory.
MOST_VALUES, VALUES = 2_000_000, "commas and opening brackets"

# A valid pair of surrogates, or an escaped backslash, is matched first so that it is passed over whole.
_UNSTORABLE = re.compile(
    r"\\(?:(\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|(u0000)|ud[89a-f][0-9a-f]{2})", re.IGNORECASE
)
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
_LONGEST_EXACT_INTEGER = 18


def most_values_in(body: bytes) -> int:
    """Counts inside strings too, since the JSON and the tables in a string are also parsed."""
    return sum(map(body.count, b",[{"))


def from_bytes(body: bytes) -> Any:
    return loads(body.decode("utf-8-sig", errors="replace"))


def loads(text: str) -> Any:
    """Drops NULs, replaces lone surrogates, and makes null of NaN and of nesting that cannot be parsed."""
    text = _UNSTORABLE.sub(_storable, text).replace("\0", "")
    try:
        return _DECODER.decode(text)
    except RecursionError:
        return _DECODER.decode(_without_deep_nesting(text))


def _storable(escape: re.Match[str]) -> str:
    return escape[0] if escape[1] else "" if escape[2] else "\ufffd"


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) <= _LONGEST_EXACT_INTEGER else digits


def _without_deep_nesting(text: str) -> str:
    kept, depth, resume = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[0] in "[{":
            depth += 1
            if depth == DEEPEST:
                kept.append(text[resume : token.start()] + "null")
        elif token[0] in "]}":
            if depth == DEEPEST:
                resume = token.end()
            depth -= 1
    return "".join(kept) + (text[resume:] if depth < DEEPEST else "")


_DECODER = json.JSONDecoder(parse_int=_integer, parse_constant=lambda _: None, strict=False)
