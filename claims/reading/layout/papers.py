"""Tells whether a part is an invoice, a receipt or the like, and which one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from claims.reading.layout.glossary import MONTH_NUMBERS, english, letters_of, stem_of
from claims.reading.layout.labels import BILLED
from claims.reading.layout.pieces import AMOUNT, Entry, is_sentence
from claims.reading.layout.tables import SAMPLE, Table
from claims.reading.routes import may_name_a_route
from claims.rules import times
from documents.outline import Segment

_KIND = r"(?P<kind>invoice|receipt|bill|quote|quotation|estimate|credit note|credit memo|statement|remittance)"
_TITLE = re.compile(
    rf"(?P<before>(?:\w+ ){{0,4}}?){_KIND}(?: (?:advice|notice|of account|summary|copy|original|number))?"
)
_QUALIFIES_A_TITLE = re.compile(r"(?:(?:tax|vat|gst|commercial|pro ?forma|payment|sales|account|monthly|your|final) )*")
_NUMBERED = re.compile(rf"(?:tax )?{_KIND}(?: (?:number|id|ref|reference))?")
_OTHER_NUMBER = re.compile(
    r"(?P<kind>order|booking|transaction|txn|document|payment)(?: (?:number|id|ref|reference))?"
    r"|number|no|nr|n|ref|reference"
)
_DATED = re.compile(rf"(?:{_KIND} |issue |document |payment )?date(?: of issue| issued| paid)?|issued(?: on)?|dated")
TOTAL = re.compile(r"(?:grand |invoice )?total(?: .*)?|(?:amount|balance) (?:due|paid|payable)|(?:new|closing) balance")
_BREAKDOWN = re.compile(r"sub ?total|(?:sales )?tax|vat|gst")
_TILL = re.compile(r"cashier|cash|change(?: due)?|register|till|tender(?:ed)?|card|visa|payment method|auth")
_OUR_BANK = re.compile(
    r"(?i)\bour (?:\w+ )?(?:bank account|(?:bank|banking|account|payment|remittance) (?:details|information))\b"
)
_TITLE_WITHIN = 40  # entries from the top


@dataclass(frozen=True)
class Paper:
    kind: str
    number: Entry | None
    date: Entry | None
    number_kind: str

    @property
    def qualifiers(self) -> dict[str, str]:
        if self.number:
            return {self.number_kind: self.number.text.lstrip("#")}
        return {self.kind: self.date.text} if self.date else {}


def title_in(entry: Entry) -> re.Match[str] | None:
    """ "Tax invoice", or "Harlow Freight Invoice"."""
    if entry.label or len(entry.text) > 60 or entry.text[0].islower():
        return None
    title = _TITLE.fullmatch(english(entry.text))
    is_plain = title and _QUALIFIES_A_TITLE.fullmatch(title["before"])
    is_named = title and title["kind"] in ("invoice", "receipt") and entry.text.split()[-1][0].isupper()
    return title if is_plain or (is_named and not is_sentence(entry.unit)) else None


def lists_papers(table: Table) -> bool:
    columns = (
        cells for name, cells in zip(table.names, table.sample, strict=True) if _NUMBERED.fullmatch(english(name))
    )
    return any(
        sum(_is_number(text) and not _is_date(text) for text in cells) > max(1, 0.7 * len(table.rows[:SAMPLE]))
        for cells in columns
    )


def paper_among(entries: Sequence[Entry]) -> Paper | None:
    title = next(filter(None, map(title_in, entries[:_TITLE_WITHIN])), None)
    pairs = [(stem_of(entry.label), entry) for entry in entries if entry.label]
    numbers = _numbers(pairs, _NUMBERED)
    if not title:  # an order form may mention an estimate, and a policy a statement
        numbers = [each for each in numbers if each[0] in ("invoice", "receipt", "credit note", "quote")]
    date = next((entry for label, entry in pairs if _DATED.fullmatch(label) and _is_date(entry.text)), None)
    if not _reads_as_one(pairs, title[0] if title else "", {entry.text for _, entry in numbers}, date):
        return None
    kind = title["kind"] if title else numbers[0][0] if numbers else "receipt"
    # A statement and a remittance list other papers' numbers.
    own = [each for each in numbers if each[0] == kind] or ([] if kind in ("statement", "remittance") else numbers)
    others = [] if kind == "statement" else sorted(_numbers(pairs, _OTHER_NUMBER), key=_may_be_anothers)
    number_kind, number = next(iter(own or others), (kind, None))
    return Paper(kind, number, date or _bare_date(entries), (number_kind or kind).replace("txn", "transaction"))


def _numbers(pairs: list[tuple[str, Entry]], wording: re.Pattern[str]) -> list[tuple[str, Entry]]:
    return [(match["kind"], e) for label, e in pairs if (match := wording.fullmatch(label)) and _is_number(e.text)]


def _reads_as_one(pairs: list[tuple[str, Entry]], title: str, numbers: set[str], date: Entry | None) -> bool:
    amounts = [label for label, entry in pairs if AMOUNT.fullmatch(entry.text)]
    has_total = any(map(TOTAL.fullmatch, amounts))
    is_billed = any(
        label in BILLED - {"to"} or (label in ("due date", "date due") and _is_date(entry.text))
        for label, entry in pairs
    )
    asks_for_money = has_total or is_billed or bool(date and amounts)
    if title:
        return asks_for_money or bool(numbers) or title.startswith("remittance ")
    if len(numbers) == 1:
        return asks_for_money or any(may_name_a_route(label) and _is_number(entry.text) for label, entry in pairs)
    return has_total and any(map(_BREAKDOWN.fullmatch, amounts)) and any(_TILL.fullmatch(label) for label, _ in pairs)


def is_bank_letter(units: Sequence[Segment]) -> bool:
    """A letter about its writer's bank account is how a payment is usually diverted."""
    is_letter = any(unit.text.lower().startswith(("dear ", "to whom ")) for unit in units[:_TITLE_WITHIN])
    return is_letter and any(_OUR_BANK.search(unit.text) for unit in units)


def day_in(text: str) -> datetime | None:
    words = [word for word in text.replace(" ,", ",").split() if word != "de"]
    months = (MONTH_NUMBERS.get(letters_of(word)) for word in words)
    spelled = " ".join(times.MONTHS[n - 1] if n else word.rstrip(".") for word, n in zip(words, months, strict=True))
    days = [day for day in times.days_in(spelled) if not day.startswith("-")]
    return times.moment_of(text) or (datetime.fromisoformat(days[0]).replace(tzinfo=UTC) if len(days) == 1 else None)


def _may_be_anothers(numbered: tuple[str, Entry]) -> bool:
    """A bare "No." is the paper's own, where "Order no." or "Ref" may not be."""
    return english(numbered[1].label) not in ("number", "no", "nr", "n")


def _bare_date(entries: Sequence[Entry]) -> Entry | None:
    return next(
        (e for e in entries if not e.label and len(e.text) < 30 and e.text[0].isdigit() and _is_date(e.text)), None
    )


def _is_date(text: str) -> bool:
    return len(text) < 40 and bool(re.match(r"\d\d?[/.-]\d\d?[/.-]\d\d", text) or day_in(text))


def _is_number(text: str) -> bool:
    return len(text) < 40 and any(map(str.isdigit, text)) and not re.search(r"[$€£%]| [a-z]{3}|^[\d,]+[.,]\d\d$", text)
