"""Splits a line into what stands side by side on it, and each piece into its label and its value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from claims.reading.layout.glossary import english, stem_of
from claims.reading.layout.labels import EMAIL, REGISTRATIONS, could_be_label, is_known_label
from claims.rules.times import day_of
from documents.outline import PROSE, Form, Segment

_PAIR = re.compile(r"(?P<label>[^:]{1,70}?) ?(?::(?: |(?<=[^\W\d]:)(?!//))|：)(?P<value>\S.*)")
_ADDRESSED = re.compile(r"(?P<label>(?:Bill|Billed|Invoice|Invoiced|Issued|Sold) to) (?P<value>[A-Z].{1,60})")
CAPTION = re.compile(r"\((?P<label>[A-Za-z][^()]{5,110})\)")
_CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3}|Rs\.?)"
AMOUNT = re.compile(rf"[-(]?(?:{_CURRENCY} ?)?-?\d(?:[\d.,']| (?=\d{{3}})){{0,20}}(?: ?{_CURRENCY})?\)?")
_SUM = re.compile(rf"(?P<label>.{{2,50}}?) (?P<value>-?{_CURRENCY} ?-?\d[\d.,]*|-?\d[\d.,]*(?:[.,]\d\d| ?{_CURRENCY}))")
_ABBREVIATION = re.compile(r"(?i)(?:\b(?:no|nr|inc|ltd|pty|co|corp|llc|st|rd|ave|etc|jr|sr)|\.[a-z])\.$")
_MAY_BE_LAID_OUT = re.compile(r"[:|·•@]|\d{3}")
_CODE = re.compile(r"(?!(?:NO|NR|N|ID|REF|CODE|DATE)\b)(?:[A-Z]{1,4} )?[\w(+/.-]{0,30}\d(?:[\w/.()-]| (?=[\dA-Z(]))*")
_SIDE_BY_SIDE = re.compile(
    rf" [|¦·•] |(?: [-–—/]|[,;]) (?=[^\W\d][\w .°-]{{0,24}}: |{EMAIL}|www\.|(?i:{'|'.join(sorted(REGISTRATIONS))}"
    r"|tva|btw|p\.iva|ust-idnr|tel|phone|fax|iban|bic|company no)\b)"
    rf"|(?:(?<=\d{{3}})|(?<=\.[a-z]{{3}})|(?<=\.[a-z]{{2}})) (?={EMAIL}|https?://|www\.)"
)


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
        if label and self.text[end:] == "" and not _ABBREVIATION.search(text):
            text = text.removesuffix(".")
        return Entry(self.unit, text, self.start + start, self.column, label, self.column)


def is_sentence(unit: Segment) -> bool:
    """The segmenter also takes "Account No." and "Harlow Freight Inc." for sentences."""
    if unit.form not in PROSE or CAPTION.fullmatch(unit.text):
        return False
    return " " in unit.text and (unit.text.count(" ") > 7 or not _ABBREVIATION.search(unit.text))


def pieces_of(unit: Segment) -> list[Entry]:
    if unit.form == Form.SENTENCE and unit.text.count(" ") > 7 and not _MAY_BE_LAID_OUT.search(unit.text):
        return [Entry(unit, unit.text, 0, 0)]
    return [piece for cell in _cells(unit) for piece in _split(cell)]


def _cells(unit: Segment) -> Iterator[Entry]:
    for column, cell in enumerate(unit.cells):
        if cell.text.strip("-=_*. "):
            yield Entry(unit, cell.text, cell.start, column, label_column=column)


def _split(cell: Entry) -> Iterator[Entry]:
    start = 0
    for gap in _SIDE_BY_SIDE.finditer(cell.text):
        yield _labelled(cell.part(start, gap.start()))
        start = gap.end()
    yield _labelled(cell.part(start, len(cell.text)) if start else cell)


def _labelled(piece: Entry) -> Entry:
    if (pair := _PAIR.fullmatch(piece.text)) and could_be_label(pair["label"], most_words=9):
        return piece.part(*pair.span("value"), pair["label"])
    if party := _ADDRESSED.fullmatch(piece.text):  # the two lines looked like one that had wrapped
        return piece.part(*party.span("value"), party["label"])
    if len(piece.text) > 80 or not any(map(str.isdigit, piece.text)):
        return piece
    if (sum_ := _SUM.fullmatch(piece.text)) and is_known_label(stem_of(sum_["label"])):  # "VAT (20%) £12.00"
        return piece.part(*sum_.span("value"), sum_["label"])
    # "Invoice No. 1042", "ABN 51 824 753 556"
    for gap in islice(re.finditer(r" |(?<=#)", piece.text), 6):
        label, value = piece.text[: gap.start()], piece.text[gap.end() :]
        if (_CODE.fullmatch(value) or day_of(value)) and _needs_no_colon(label, value):
            return piece.part(gap.end(), len(piece.text), label)
    return piece


def _needs_no_colon(label: str, value: str) -> bool:
    if not could_be_label(label) or any(map(str.isdigit, label)):
        return False
    phrase = english(label)
    is_registration = not REGISTRATIONS.isdisjoint((phrase, label.split()[0].lower()))
    if phrase in ("issued", "issued on", "dated", "due", "due on", "due by"):
        return bool(day_of(value))
    wording = r".+ (?:number|id|code|date)|invoice|receipt|quote|credit note|tax invoice|phone|fax|iban|bic|bsb|date"
    return (is_registration or bool(re.fullmatch(wording, phrase))) and len(value) > 2 and not value.endswith("%")
