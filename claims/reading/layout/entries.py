"""Pairs each label with its value, whether that stands beside it, below it or above it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from claims.reading.layout.addresses import is_postal, with_whole_addresses
from claims.reading.layout.glossary import english, stem_of
from claims.reading.layout.labels import (
    BILLED,
    ISSUING,
    SHIPPED,
    contact_kind,
    could_be_label,
    has_legal_suffix,
    is_known_label,
)
from claims.reading.layout.pieces import AMOUNT, CAPTION, Entry, is_sentence, pieces_of
from documents.outline import Form, Segment


def entries_of(units: Sequence[Segment]) -> list[Entry]:
    lines = list(map(pieces_of, units))
    for at, line in enumerate(lines):
        follows = at + 1 < len(units) and units[at + 1].index == units[at].index + 1
        below = lines[at + 1] if follows else []
        _caption(line, below)
        are_labels = _is_labels(line, below)
        line[:] = _label_below(line if are_labels else _label_beside(line), below, are_labels=are_labels)
    return with_whole_addresses([entry for line in lines for entry in line if entry.text])


def _caption(line: list[Entry], below: list[Entry]) -> None:
    """A form writes "(State of incorporation)" under the blank that was filled in."""
    captions = [match["label"] for each in below if (match := CAPTION.fullmatch(each.text))]
    if captions and len(captions) == len(below) == len(line) and not is_sentence(line[0].unit):
        for entry, caption in zip(line, captions, strict=True):
            label = re.split(r",| as | if ", caption)[0]
            if not entry.label and not entry.text.endswith(":") and _could_be_caption(label):
                entry.label = label
        below.clear()


def _could_be_caption(label: str) -> bool:
    return label[0].isupper() and any(map(is_known_label, [*label.split(), label]))


def _is_labels(line: list[Entry], below: list[Entry]) -> bool:
    """A line of labels above a line of their values."""
    if len(line) < 2 or not below or any(each.label or not could_be_label(each.text.rstrip(": ")) for each in line):
        return False
    known = [_is_label(each) for each in line]
    if all(known):
        if all(each.text.endswith(":") for each in line):
            return True
        return not _is_label(below[0]) and (len(line) > 2 or line[0].unit.form != Form.ROW or _has_figure(below[0]))
    is_worded = not any(map(_has_figure, line))
    figures = sum(map(_has_figure, below))
    is_above_values = any(known) and (sum(known) + figures > len(line)) and not any(map(_is_label, below))
    return len(line) == len(below) > 2 and is_worded and is_above_values


def _has_figure(entry: Entry) -> bool:
    return any(map(str.isdigit, entry.text))


def _is_label(entry: Entry) -> bool:
    if entry.label:
        return False
    return could_be_label(entry.text[:-1].rstrip()) if entry.text.endswith(":") else is_known_label(entry.text)


def _label_beside(line: list[Entry]) -> list[Entry]:
    paired: list[Entry] = []
    for entry in line:
        left = paired[-1] if paired else None
        if left and not left.label and not entry.text.endswith(":") and _labels(left, entry, len(line)):
            # A label beside it makes the whole cell the value, whatever it seemed to hold.
            paired[-1] = replace(entry, label=left.text.rstrip(": "), label_column=left.column)
        else:
            paired.append(entry)
    return paired


def _labels(left: Entry, right: Entry, pieces: int) -> bool:
    if right.label or left.column == right.column:
        return False
    if _is_label(left):
        return pieces == 2 or left.text.endswith(":") or not _is_label(right)
    is_figure = bool(AMOUNT.fullmatch(right.text))
    if is_figure and is_known_label(stem_of(left.text)):  # "VAT (20%)"
        return True
    is_worded = could_be_label(left.text) and not is_postal(left.text) and not has_legal_suffix(left.text)
    return pieces == 2 and is_worded and (is_figure or left.unit.form == Form.ROW)


def _label_below(line: list[Entry], below: list[Entry], *, are_labels: bool) -> list[Entry]:
    """Returns what is left of the line."""
    by_column = {each.column: each for each in reversed(below)}
    left = []
    for at, entry in enumerate(line):
        value = below[at] if len(line) == len(below) > 1 else by_column.get(entry.column)
        if value and (are_labels or _is_label(entry)) and _could_stand_below(entry, value, line, below):
            value.label, value.label_column, value.text = entry.text.rstrip(": "), value.column, value.text.rstrip(",")
        else:
            left.append(entry)
    return left


def _could_stand_below(label: Entry, value: Entry, line: list[Entry], below: list[Entry]) -> bool:
    if value.label or value.unit.form in (Form.HEADING, Form.HEADER) or _is_label(value) or value.text.startswith("("):
        return False
    phrase = english(label.text.rstrip(": "))
    is_partys = phrase in BILLED | SHIPPED | ISSUING or phrase.endswith("address")
    if is_sentence(value.unit) or label.unit.form == Form.HEADING or len(below) > len(line):
        return is_partys and not is_sentence(value.unit)
    if label.text.endswith(":") or len(line) > 1 or is_partys:
        return value.unit.form != Form.ITEM
    # One line above another is more often a caption or a job title than a label.
    return _has_figure(value) or bool(contact_kind(value.text)) or phrase.endswith(("name", "method", "mode", "terms"))
