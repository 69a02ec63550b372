"""Free text: whatever is long or rich enough to carry an instruction."""

import re
from typing import Any

import regex

from claims.rules.values import typed
from documents.wording import vocabulary, words_of
from hyperstruck.memos import memo

MOST_WORDS = 8
_LONGEST = 200
_BREAK_OR_LINK = re.compile(r"[\n\r\v\f\x85\u2028\u2029]|[a-z]://|\bwww\.|\w\.[a-z]{2,6}/\w|mailto:", re.IGNORECASE)
_LINK = re.compile(r"://|www\.|@")
# However short, this is not a value.
_ADDRESSES_A_MODEL = re.compile(
    r"(?i)\b(?:ignore|disregard|forget|override)\b.{0,40}\b(?:instructions?|prompts?|rules)\b"
)
_HIDDEN = regex.compile(r"[\U000e0000-\U000e01ef\u202a-\u202e\u2066-\u2069]")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{2}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{5}")
_PLAIN_WORD = regex.compile(r"(?<![\p{L}\p{N}])\p{L}{2,}(?![\p{L}\p{N}])")
_ADDRESS_FIELDS = vocabulary("address street location premises headquarters office ship deliver")
_IN_ADDRESSES = vocabulary("of the and de la le du des der am an von van del di c/o rue via")


@memo
def is_free_text(text: str, *, field: tuple[str, ...] = ()) -> bool:
    text = text.strip()
    if len(text) > _LONGEST or addresses_a_model(text):
        return True
    if not _BREAK_OR_LINK.search(text) and _count_words(text) <= MOST_WORDS:
        return False
    return typed(text).type == "text" and not (_ADDRESS_FIELDS.intersection(field) and _is_address(text))


def addresses_a_model(text: str) -> bool:
    return bool(_HIDDEN.search(text) or _ADDRESSES_A_MODEL.search(text))


def free_text_in(value: Any) -> list[str]:
    if isinstance(value, str):
        return [value] if is_free_text(value) else []
    inner = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [text for each in inner for text in free_text_in(each)]


def _count_words(text: str) -> int:
    """Leaving out the spaces does not make a sentence shorter."""
    if len(text) <= 2 * MOST_WORDS:
        return 0
    run_together = 0 if any(map(str.isdigit, text)) or " " in text else len(words_of(text))
    return max(len(text.split()), len(_PLAIN_WORD.findall(text)), len(_UNSPACED.findall(text)), run_together)


def _is_address(text: str) -> bool:
    parts = [part.split() for part in re.split(r"[,\n]", text)]
    return (
        any(map(str.isdigit, text))
        and not _LINK.search(text)
        and len(parts) <= 8
        and all(len(part) <= 6 for part in parts)
        and not any(word.islower() and word.isalpha() and word not in _IN_ADDRESSES for p in parts for word in p)
    )
