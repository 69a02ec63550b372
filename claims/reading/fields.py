"""What a field's name says about it."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

import inflection

from claims.rules import times
from claims.rules.free_text import is_free_text
from claims.rules.names import key_of
from claims.rules.values import Scalar, typed
from documents.scan import has_marker
from documents.wording import Words, vocabulary, words_of

_UNSAID = {""} | vocabulary(
    "null undefined n/a n.a. - -- nan 00000000-0000-0000-0000-000000000000 not_known"
    " not_applicable not_provided not_specified tba tbc tbd to_be_advised to_be_confirmed to_be_determined"
)
_ID_WORDS = vocabulary("id uuid guid uid sid identifier")
_NUMBER_WORDS = vocabulary("number no num code ref reference key sku")
# These ids name a registration or a request. Nothing will ever be known about them.
_NOT_AN_ENTITY = vocabulary(
    "tax vat gst external request trace correlation session national pay apple phone mobile fax zip postal post"
    " area country currency status error sort routing swift type version language locale"
)
_UPDATED = vocabulary("updated modified edited changed update")
_WHEN = vocabulary("at on date time datetime utc last string timestamp system ts")
_BOOKKEEPING = re.compile(
    r"(?:has )?(?:validation )?(?:errors|warnings)|has error|status attribute string|etag|typename|livemode"
    r"|odata .*|(?:x )?(?:request|trace|correlation) id|response metadata|(?:.* )?sync token|self|resource type"
    r"|(?:hs )?lastmodifieddate|system modstamp"
)
_READING = re.compile(
    r"\b(?:balance|outstanding|remaining|left|available|availability|stock|inventory|on hand|usage|owing"
    r"|(?:amount|total) due|due amount|temperature)\b"
)
_LABELS = ("name", "key", "field", "attribute")
_BAGS = ("properties", "fields", "attributes", "relationships")
_TWIN_ENDINGS = vocabulary("string formatted text str display iso")


@dataclass(frozen=True, slots=True)
class Field:
    key: str
    words: Words
    value: Any

    @property
    def phrase(self) -> str:
        return " ".join(self.words)

    @property
    def is_scalar(self) -> bool:
        return not isinstance(self.value, dict | list)

    @property
    def is_id(self) -> bool:
        return self.words[-1] in _ID_WORDS and self._could_identify

    @property
    def is_number(self) -> bool:
        """`invoice_number` or `sku`: an id, but only of the kind of thing that it names."""
        return self.words[-1] in _NUMBER_WORDS and self._could_identify

    @property
    def kind(self) -> str:
        """What an id is of: nothing, for a plain `id`."""
        return singular(" ".join(self.words[:-1]))

    @property
    def _could_identify(self) -> bool:
        return could_be_id(self.value) and _NOT_AN_ENTITY.isdisjoint(self.words[-2:-1])


def said(value: Any) -> Any:
    """Without nulls, blanks, markers and empty containers. None if nothing is left."""
    if isinstance(value, dict):
        kept = {key: said(item) for key, item in value.items() if words_of(key) and not has_marker(key)}
        return _unbagged({key: item for key, item in kept.items() if item is not None}) or None
    if isinstance(value, list):
        items = [item for item in map(said, value) if item is not None]
        return _as_fields(items) or items or None
    if isinstance(value, str):
        return None if value.strip().lower() in _UNSAID or has_marker(value) else value.strip()
    return value


def _as_fields(items: list[Any]) -> dict[str, Any] | None:
    """Custom fields and tags come as a list of {"name": ..., "value": ...}."""
    pairs = [
        {words_of(k)[-1]: v for k, v in item.items()} for item in items if isinstance(item, dict) and len(item) == 2
    ]
    names = [next((pair[label] for label in _LABELS if label in pair), None) for pair in pairs if "value" in pair]
    if len(names) < len(items) or not all(isinstance(name, str) and words_of(name) for name in names):
        return None
    fields = {str(name): pair["value"] for name, pair in zip(names, pairs, strict=True)}
    return fields if len(fields) == len(items) else None


def _unbagged(record: dict[str, Any]) -> dict[str, Any]:
    """Many APIs put a record's fields in a bag beside its id, or its name in `metadata`."""
    bags = [key for key in _BAGS if "id" in record and isinstance(record.get(key), dict)]
    metadata = record.get("metadata")
    if "id" not in record and "name" not in record and isinstance(metadata, dict) and "name" in metadata:
        bags.append("metadata")
    for key in bags:
        inner = record.pop(key)
        record |= {
            k: v
            for k, v in inner.items()
            if k not in record and not (words_of(k)[-1] == "id" and v == record.get("id"))
        }
    return record


def fields_of(record: dict[str, Any]) -> list[Field]:
    return [Field(key, words_of(key), value) for key, value in record.items()]


@lru_cache(maxsize=4096)
def singular(phrase: str) -> str:
    return phrase if phrase.endswith(("ss", "us", "is", "data")) else inflection.singularize(phrase)


def could_be_id(value: Any) -> bool:
    if isinstance(value, str):
        has_key = value[:1].isalnum() or bool(key_of(value))
        return len(value) <= 128 and value.count(" ") <= 1 and has_key and not is_free_text(value)
    return isinstance(value, int) and not isinstance(value, bool) and value > 0


def looks_like_id(value: Any) -> bool:
    """With no field's name to go by: one word that mixes letters and digits."""
    return (
        isinstance(value, str)
        and bool(re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z0-9_-]{4,128}", value))
        and typed(value).type == "text"
    )


def update_time(field: Field) -> datetime | None:
    rest = set(field.words) - _WHEN
    if not field.is_scalar or not (field.phrase == "as of" or (len(rest) == 1 and rest <= _UPDATED)):
        return None
    if not isinstance(field.value, str):
        return times.moment_of_epoch(field.value)
    return times.moment_of(field.value) or times.moment_of(typed(field.value).shown.get("time", ""))


def facts_among(fields: list[Field]) -> list[Field]:
    """Without what is about the response or the row, and without a second spelling of one date."""
    by_words = {field.words: field for field in fields}
    return [
        field
        for field in fields
        if not _is_bookkeeping(field) and not update_time(field) and not _is_twin(field, by_words)
    ]


def is_reading(attribute: str, value: Scalar) -> bool:
    return bool(_READING.search(attribute)) and "number" in typed(value).shown


def carries_errors(fields: list[Field]) -> bool:
    for field in fields:
        if field.phrase in ("validation errors", "validation error", "errors") and not field.is_scalar:
            return True
        if field.phrase in ("has errors", "has validation errors", "has error", "is error") and field.value is True:
            return True
    return False


def _is_bookkeeping(field: Field) -> bool:
    is_count = isinstance(field.value, int) and not isinstance(field.value, bool)  # "errors": 3 is a fact
    is_class_name = field.key == "object" and isinstance(field.value, str) and field.value.islower()
    is_address_of_record = field.key == "attributes" and not field.is_scalar and [*field.value] == ["type", "url"]
    return (
        field.key == "_links"
        or is_class_name
        or is_address_of_record
        or (bool(_BOOKKEEPING.fullmatch(field.phrase)) and not (is_count and len(field.words) == 1))
    )


def _is_twin(field: Field, by_words: dict[Words, Field]) -> bool:
    first = by_words.get(field.words[:-1]) if field.words[-1] in _TWIN_ENDINGS and field.is_scalar else None
    return bool(first and first.is_scalar and typed(first.value).key == typed(field.value).key)
