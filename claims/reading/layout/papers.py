"""Tells whether a part is an invoice, a receipt or the like, and which one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from claims.reading.layout.entries import AMOUNT, Entry, is_sentence
from claims.reading.layout.glossary import MONTH_NUMBERS, english, letters_of
from claims.reading.layout.labels import BILLED
from claims.reading.routes import may_name_a_route
from claims.rules import times
from documents.outline import Form

_KIND = r"(?P<kind>invoice|receipt|bill|quote|quotation|estimate|credit note|credit memo|statement|remittance)"
_TITLE = re.compile(
    rf"(?P<before>(?:\w+ ){{0,4}}?){_KIND}(?: (?:advice|notice|of account|summary|copy|original|number))?"
)
_QUALIFIES_A_TITLE = re.compile(r"(?:(?:tax|vat|gst|commercial|pro ?forma|payment|sales|account|monthly|your|final) )*")
_NUMBERED = re.compile(rf"(?:tax )?{_KIND}(?: (?:number|id|ref|reference))?")
_OTHER_NUMBER = re.compile(
    r"(?P<kind>order|booking|transaction|txn|document|payment)(?: (?:number|id|ref|reference))?|number|no|nr|n|ref|reference"
)
_DATED = re.compile(rf"(?:{_KIND} |issue |document |payment )?date(?: of issue| issued| paid)?|issued(?: on)?|dated")
TOTAL = re.compile(r"(?:grand |invoice )?total(?: .*)?|(?:amount|balance) (?:due|paid|payable)|(?:new|closing) balance")
_BREAKDOWN = re.compile(r"sub ?total|(?:sales )?tax|vat|gst")
_TILL = re.compile(r"cashier|cash|change(?: due)?|register|till|tender(?:ed)?|card|visa|payment method|auth")
_LOOKS_LIKE_ONE = re.compile(
    r"(?i)invoice|receipt|bill|quot|estimate|credit|statement|remit|tota|fa[ct]tu|rechnung|summe|betrag|devis|offerte"
)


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


def could_be_paper(text: str) -> bool:
    return bool(_LOOKS_LIKE_ONE.search(text))


def stem_of(label: str) -> str:
    """In English, without a rate, a date or an aside: "VAT (20%)" is "vat"."""
    return english(re.split(r"(?i) ?[(\d@*]| on (?=\w+ \d|\d)", label)[0] or label)


def title_in(entry: Entry) -> re.Match[str] | None:
    """ "Tax invoice", or "Harlow Freight Invoice"."""
    if entry.label or len(entry.text) > 60 or entry.text[0].islower():
        return None
    title = _TITLE.fullmatch(english(entry.text))
    is_plain = title and _QUALIFIES_A_TITLE.fullmatch(title["before"])
    is_named = title and title["kind"] in ("invoice", "receipt") and entry.text.split()[-1][0].isupper()
    return title if is_plain or (is_named and not is_sentence(entry.unit)) else None


def paper_among(entries: Sequence[Entry]) -> Paper | None:
    title = next(filter(None, map(title_in, entries)), None)
    # With no title, a row may be one of many in a list of invoices.
    pairs = [(stem_of(e.label), e) for e in entries if e.label and (title or e.unit.form != Form.ROW or e.column < 2)]
    numbers = [(m["kind"], e) for label, e in pairs if (m := _NUMBERED.fullmatch(label)) and _is_number(e.text)]
    date = next((e for label, e in pairs if _DATED.fullmatch(label) and _is_date(e.text)), None)
    amounts = [label for label, e in pairs if AMOUNT.fullmatch(e.text)]
    has_total, has_breakdown = any(map(TOTAL.fullmatch, amounts)), any(map(_BREAKDOWN.fullmatch, amounts))
    signs = [
        has_total,
        any(label in BILLED - {"to"} for label, _ in pairs),
        any(label == "due date" and _is_date(e.text) for label, e in pairs),
        any(may_name_a_route(label) and _is_number(e.text) for label, e in pairs),
    ]
    kind = numbers[0][0] if numbers else title["kind"] if title else "receipt"
    is_till_roll = has_total and has_breakdown and any(_TILL.fullmatch(label) for label, _ in pairs)
    is_titled = title and (numbers or any(signs) or (date and amounts) or title[0].startswith("remittance "))
    if not (
        is_titled or is_till_roll or (len({e.text for _, e in numbers}) == 1 and (any(signs) or (date and amounts)))
    ):
        return None
    others = [
        (m["kind"] or kind, e) for label, e in pairs if (m := _OTHER_NUMBER.fullmatch(label)) and _is_number(e.text)
    ]
    own = [each for each in numbers if not title or each[0] == title["kind"]]
    if title and title["kind"] in ("statement", "remittance"):  # these list other papers' numbers
        numbers, kind = own, title["kind"]
    number_kind, number = next(iter(own or numbers or sorted(others, key=_is_vague)), (kind, None))
    return Paper(kind, number, date or _bare_date(entries), number_kind.replace("txn", "transaction"))


def day_in(text: str) -> datetime | None:
    words = [word for word in text.replace(" ,", ",").split() if word != "de"]
    months = (MONTH_NUMBERS.get(letters_of(word)) for word in words)
    spelled = " ".join(times.MONTHS[n - 1] if n else word.rstrip(".") for word, n in zip(words, months, strict=True))
    days = [day for day in times.days_in(spelled) if not day.startswith("-")]
    return times.moment_of(text) or (datetime.fromisoformat(days[0]).replace(tzinfo=UTC) if len(days) == 1 else None)


def _is_vague(numbered: tuple[str, Entry]) -> bool:
    return english(numbered[1].label) not in ("number", "no", "nr", "n")


def _bare_date(entries: Sequence[Entry]) -> Entry | None:
    return next(
        (e for e in entries if not e.label and len(e.text) < 30 and e.text[0].isdigit() and _is_date(e.text)), None
    )


def _is_date(text: str) -> bool:
    return len(text) < 40 and bool(re.match(r"\d\d?[/.-]\d\d?[/.-]\d\d", text) or day_in(text))


def _is_number(text: str) -> bool:
    return len(text) < 40 and any(map(str.isdigit, text)) and not re.search(r"[$€£%]| [a-z]{3}|^[\d,]+[.,]\d\d$", text)
