"""Postal addresses, which run over several lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from claims.reading.layout.glossary import english
from claims.reading.layout.labels import SHIPPED, contact_kind, has_legal_suffix, is_known_label
from claims.reading.layout.pieces import Entry
from claims.rules.times import days_in
from documents.outline import Form
from documents.wording import vocabulary

_POSTAL_END = re.compile(r"\b(?:\d{4,6}|[A-Z]{1,2}\d\w? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b")
_STREET = re.compile(r"(?i)^\d+\w?(?:[-/]\d+)?,? \D{4}|\D{4} \d+\w?(?:,|$)|\b(?:box|suite|level|unit|floor) \d")
_IN_STREETS = vocabulary("rue avenue boulevard place chemin allée quai route calle avenida via de du des la le del di")
_MOST_ADDRESS_LINES = 6


def stacked_below(entries: Sequence[Entry], at: int) -> Iterator[Entry]:
    """What stands under an entry, line after line, until a line has nothing in its column."""
    top = last = entries[at]
    for entry in entries[at + 1 : at + 60]:
        if entry.unit.index > last.unit.index + (2 if entry.label else 1) or entry.unit.form == Form.HEADING:
            return
        if entry.unit is not last.unit and entry.label_column in (top.label_column, top.column):
            yield (last := entry)


def address_below(entries: Sequence[Entry], at: int) -> list[Entry]:
    lines = [entries[at]]
    for entry in stacked_below(entries, at):
        has_ended = any(_POSTAL_END.search(each.text[3:]) for each in lines)
        if entry.label or len(lines) == _MOST_ADDRESS_LINES or not _could_be_in_address(entry.text):
            break
        is_apart = entry.unit.block != lines[-1].unit.block
        if (has_ended and is_apart) or (has_legal_suffix(entry.text) and (has_ended or is_apart)):
            break
        lines.append(entry)
    return lines[1:]


def is_postal(text: str) -> bool:
    return _could_be_in_address(text) and bool(_STREET.search(text) or _POSTAL_END.search(text))


def _could_be_in_address(text: str) -> bool:
    words = text.split()
    return (
        0 < len(words) <= 16
        and sum(word.islower() and word not in _IN_STREETS for word in words) <= len(words) // 2
        and bool(re.search(r"[^\W\d]{2}", text))
        and not re.search(r"[:!?@$€£%=]|\d[/.]\d\d?[/.]\d", text)
        and not (days_in(text) or contact_kind(text) or is_known_label(text))
    )


def with_whole_addresses(entries: list[Entry]) -> list[Entry]:
    spent: set[int] = set()
    for at, entry in enumerate(entries):
        if entry.label and ((phrase := english(entry.label)) in SHIPPED or phrase.endswith(("address", "office"))):
            further = address_below(entries, at)
            entry.rest = [each.text for each in further]
            spent.update(map(id, further))
    return [entry for entry in entries if id(entry) not in spent]


def address_from(entries: Sequence[Entry], at: int) -> Entry:
    """The address that begins here with no label. A letterhead may run it along one line."""
    first = entries[at]
    beside = (e for e in entries[at + 1 : at + 4] if e.unit is first.unit and e.column == first.column)
    further = [e for e in beside if not e.label and _could_be_in_address(e.text)] or address_below(entries, at)
    return replace(first, rest=[each.text for each in further])
