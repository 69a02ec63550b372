"""Pairs each label with its value, whether that stands beside it, below it or above it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from claims.reading.layout.glossary import english
from claims.reading.layout.labels import (
    EMAIL,
    REGISTRATIONS,
    SHIPPED,
    contact_kind,
    could_be_label,
    has_legal_suffix,
    is_known_label,
)
from documents.outline import PROSE, Form, Segment

_PAIR = re.compile(r"(?P<label>[^:]{1,70}?) ?(?::(?: |(?<=[^\W\d]:)(?!//))|：)(?P<value>\S.*)")
_CAPTION = re.compile(r"\((?P<label>[A-Za-z][^()]{5,110})\)")
_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3}|Rs\.?)"
AMOUNT = re.compile(rf"[-(]?(?:{_CURRENCY} ?)?-?\d(?:[\d.,']| (?=\d{{3}})){{0,20}}(?: ?{_CURRENCY})?\)?")
_CODE = re.compile(r"(?:[A-Z]{1,4} )?[\w(+/.-]{0,30}\d(?:[\w/.()-]| (?=[\dA-Z(]))*")
_SIDE_BY_SIDE = re.compile(
    rf" [|¦·•] |(?: [-–—/]|[,;]) (?=[^\W\d][\w .°-]{{0,24}}: |{EMAIL}|www\.|[A-Z][A-Za-z.]{{1,7}} \w{{0,3}}\d{{5}})"
)
_POSTAL_END = re.compile(r"\b(?:\d{4,6}|[A-Z]{1,2}\d\w? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b")
_STREET = re.compile(r"(?i)^\d+\w?(?:[-/]\d+)?,? \D{4}|\D{4} \d+\w?(?:,|$)|\b(?:box|suite|level|unit|floor) \d")
_MOST_ADDRESS_LINES = 6


@dataclass(slots=True)
class Entry:
    """A value with its label; or, with no label, text that stands by itself."""

    unit: Segment
    text: str
    start: int  # within the unit
    column: int
    label: str = ""
    label_column: int = 0
    rest: list[str] = field(default_factory=list)  # an address's further lines

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)

    @property
    def whole(self) -> str:
        return ", ".join([self.text.rstrip(","), *(line.strip(", ") for line in self.rest)]) if self.rest else self.text

    def part(self, start: int, end: int, label: str = "") -> "Entry":
        text = self.text[start:end].rstrip(" ,;")
        # A full stop may be the line's own, or that of "Pty. Ltd."
        text = text.removesuffix(".") if label and re.search(r"(?:[a-z]{4}|[\d%)])\.$", text) else text
        return Entry(self.unit, text, self.start + start, self.column, label, self.column)


def entries_of(units: Sequence[Segment]) -> list[Entry]:
    lines = [[piece for cell in _cells(unit) for piece in _split(cell)] for unit in units]
    for at, line in enumerate(lines):
        follows = at + 1 < len(units) and units[at + 1].index == units[at].index + 1
        below = lines[at + 1] if follows else []
        _caption(line, below)
        line[:] = _label_below(line if _is_labels(line, below) else _label_beside(line), below)
    entries = [entry for line in lines for entry in line if entry.text]
    spent: set[int] = set()
    for at, entry in enumerate(entries):
        if entry.label and ((phrase := english(entry.label)) in SHIPPED or phrase.endswith(("address", "office"))):
            further = address_below(entries, at)
            entry.rest = [each.text for each in further]
            spent.update(map(id, further))
    return [entry for entry in entries if id(entry) not in spent]


def is_sentence(unit: Segment) -> bool:
    """The segmenter also takes "Account No." and "Harlow Freight Inc." for sentences."""
    if unit.form not in PROSE or _CAPTION.fullmatch(unit.text):
        return False
    return unit.text.count(" ") > 7 or not re.search(
        r"(?:\b[A-Z][a-z]{0,3}|\b[A-Z]{2,4}|\.[A-Za-z])\.$|^\w+\.$", unit.text
    )


def stacked_below(entries: Sequence[Entry], at: int) -> Iterator[Entry]:
    """What stands under an entry, line after line, until a line has nothing in its column."""
    top = last = entries[at]
    for entry in entries[at + 1 : at + 60]:
        if entry.unit.index > last.unit.index + 2 - bool(not entry.label) or entry.unit.form == Form.HEADING:
            return
        if entry.unit is not last.unit and entry.label_column in (top.label_column, top.column):
            yield (last := entry)


def address_below(entries: Sequence[Entry], at: int) -> list[Entry]:
    lines = [entries[at]]
    for entry in stacked_below(entries, at):
        has_ended = any(_POSTAL_END.search(each.text[3:]) for each in lines)
        if entry.label or len(lines) == _MOST_ADDRESS_LINES or not _could_be_in_address(entry.text):
            break
        if has_ended and (entry.unit.block != lines[-1].unit.block or has_legal_suffix(entry.text)):
            break
        lines.append(entry)
    return lines[1:]


def is_postal(text: str) -> bool:
    return _could_be_in_address(text) and bool(_STREET.search(text) or _POSTAL_END.search(text))


def _could_be_in_address(text: str) -> bool:
    words = text.split()
    return (
        0 < len(words) <= 16
        and sum(word.islower() for word in words) <= len(words) // 2
        and bool(re.search(r"[^\W\d]{2}", text))
        and not re.search(r"[:!?@$€£%=]|\d[/.]\d\d?[/.]\d", text)
        and not (contact_kind(text) or is_known_label(text))
    )


def _cells(unit: Segment) -> Iterator[Entry]:
    for column, cell in enumerate(unit.cells):
        if cell.text.strip("-=_*. "):
            yield Entry(unit, cell.text, cell.start, column, label_column=column)


def _split(cell: Entry) -> Iterator[Entry]:
    start = 0
    for gap in [] if cell.unit.form in PROSE and ":" not in cell.text else _SIDE_BY_SIDE.finditer(cell.text):
        yield _labelled(cell.part(start, gap.start()))
        start = gap.end()
    yield _labelled(cell.part(start, len(cell.text)) if start else cell)


def _labelled(piece: Entry) -> Entry:
    if (pair := _PAIR.fullmatch(piece.text)) and could_be_label(pair["label"], most_words=9):
        return piece.part(*pair.span("value"), pair["label"])
    if is_sentence(piece.unit) or len(piece.text) > 80 or not any(map(str.isdigit, piece.text)):
        return piece
    # "Invoice No. 1042", "ABN 51 824 753 556", "Total $12.00"
    for gap in reversed(list(re.finditer(r" |(?<=#)", piece.text))[:5]):
        label, value = piece.text[: gap.start()], piece.text[gap.end() :]
        if (AMOUNT.fullmatch(value) or _CODE.fullmatch(value)) and _needs_no_colon(label, value):
            return piece.part(gap.end(), len(piece.text), label)
    return piece


def _needs_no_colon(label: str, value: str) -> bool:
    if not could_be_label(label) or any(map(str.isdigit, label)):
        return False
    phrase = english(label)
    if AMOUNT.fullmatch(value) and re.search(rf"{_CURRENCY}|[.,]\d\d$", value):
        return is_known_label(label)
    is_registration = not REGISTRATIONS.isdisjoint((phrase, label.split()[0].lower()))
    wording = r".+ (?:number|id|code|date)|invoice|receipt|quote|credit note|tax invoice|phone|fax|iban|bic|bsb|date"
    return (is_registration or bool(re.fullmatch(wording, phrase))) and len(value) > 2 and not value.endswith("%")


def _caption(line: list[Entry], below: list[Entry]) -> None:
    """A form writes "(State of incorporation)" under the blank that was filled in."""
    captions = [match["label"] for each in below if (match := _CAPTION.fullmatch(each.text))]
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
        return not _is_label(below[0]) or len(line) == 2 == sum(each.text.endswith(":") for each in line)
    is_worded = not any(char.isdigit() for each in line for char in each.text)
    return len(line) == len(below) > 2 and sum(known) * 2 > len(line) and is_worded and not _is_label(below[0])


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
    if is_figure and is_known_label(re.split(r" ?[(\d@*]| on ", left.text)[0]):  # "VAT (20%)"
        return True
    is_worded = could_be_label(left.text) and not is_postal(left.text) and not has_legal_suffix(left.text)
    return pieces == 2 and is_worded and (is_figure or left.unit.form == Form.ROW)


def _label_below(line: list[Entry], below: list[Entry]) -> list[Entry]:
    """Returns what is left of the line."""
    by_column = {each.column: each for each in reversed(below)}
    left = []
    for at, entry in enumerate(line):
        value = below[at] if len(line) == len(below) > 1 else by_column.get(entry.column)
        is_among_labels = len(line) == len(below) > 2 and not entry.label and sum(map(_is_label, line)) * 2 > len(line)
        if value and (is_among_labels or _is_label(entry)) and _could_stand_below(entry, value, len(below) - len(line)):
            value.label, value.label_column = entry.text.rstrip(": "), value.column
        else:
            left.append(entry)
    return left


def _could_stand_below(label: Entry, value: Entry, more_pieces: int) -> bool:
    if value.label or value.unit.form in (Form.HEADING, Form.HEADER) or _is_label(value) or value.text.startswith("("):
        return False
    is_partys = english(label.text.rstrip(": ")).endswith((" to", "from", "address"))
    if label.unit.form == Form.HEADING or more_pieces > 0 or value.unit.form == Form.ITEM:
        return is_partys
    return not is_sentence(value.unit)
