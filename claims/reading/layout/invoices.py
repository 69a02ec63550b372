"""Reads an invoice: what is true of its issuer, and what is true only of this invoice."""

import re
from collections.abc import Iterator, Sequence

from claims.reading.layout.glossary import RATE, english, stem_of
from claims.reading.layout.labels import BILLED, ISSUING, SHIPPED, contact_kind, is_known_label
from claims.reading.layout.notes import Note, rivals_among
from claims.reading.layout.papers import TOTAL, Paper
from claims.reading.layout.parties import Parties, is_detail
from claims.reading.layout.pieces import AMOUNT, Entry, is_sentence
from claims.reading.layout.tables import texts_of
from claims.rules.names import Mention
from documents.outline import Segment

_SUM = re.compile(
    r"(?:\w+ )?(?:sub ?total|total|tax|vat|gst|[csi]gst|discount|balance|amount)(?: .*)?|shipping|paid|cash|change|net"
)
_NOT_FACTS = re.compile(r"(?:notes?|nb|pages?|seite|pagina|https?|id|name|description|item)")
_ITEM_COLUMNS = re.compile(r"\b(?:description|items?|products?|services?|quantity|price|amount|rate|hours|total)\b")
_LETTERS = {"t": "phone", "p": "phone", "m": "mobile", "f": "fax", "e": "email", "w": "website", "telephone": "phone"}


def notes_of_paper(units: Sequence[Segment], entries: Sequence[Entry], paper: Paper, parties: Parties) -> list[Note]:
    items = list(_items(units))
    listed = {item.entry.unit.index for item in items}
    listed |= {entry.unit.index for entry in entries if entry.label and _names_columns(texts_of(entry.unit))}
    notes = [Note(address, "address") for address in parties.addresses[:1]]
    notes += [Note(parties.issuer, "name")] if parties.issuer else []
    notes += [note for e in entries if e.unit.index not in listed and (note := _note(e, paper, parties))]
    doubtful: set[int] = set()
    for rivals in rivals_among(notes):
        # Sections have subtotals of their own, and the invoice's comes last. Of anything else, the first is its own.
        is_sum = "total" in rivals[0].attribute
        kept = rivals[-1] if is_sum else None if AMOUNT.fullmatch(rivals[0].entry.text) else rivals[0]
        doubtful |= {id(note) for note in rivals if note is not kept}
    distinct = {(n.subject, n.attribute, n.entry.text): n for n in reversed(notes) if id(n) not in doubtful}
    return [*reversed(distinct.values()), *items]


def detail_name(entry: Entry) -> str:
    label = re.sub(r"^(?:our|your|customer) ", "", english(entry.label)) or contact_kind(entry.text)
    if label.startswith(("kv k", "registered in ")):
        return "company number"
    return f"{label} number" if label in ("vat", "gst", "tax") else _LETTERS.get(label, label)


def _note(entry: Entry, paper: Paper, parties: Parties) -> Note | None:
    label = english(entry.label)
    customer = Mention(name=parties.customer.text) if parties.customer else None
    if entry is paper.number:
        return Note(entry, f"{paper.number_kind} number", is_of_paper=True)
    if entry is paper.date:
        return Note(entry, f"{paper.kind} date", is_of_paper=True)
    if entry is parties.customer:
        return Note(entry.part(0, len(entry.text)), "billed to", is_of_paper=True)
    if id(entry) in parties.customers_own and (is_detail(entry) or label in BILLED | SHIPPED):
        # Never the issuer's. Where to deliver is the customer's too, and is guarded there.
        return Note(entry, label, customer, is_of_paper=True) if customer and label in SHIPPED else None
    if is_detail(entry):
        return Note(entry, detail_name(entry))
    if not label or label in ISSUING or _NOT_FACTS.fullmatch(label):
        return None
    if is_sentence(entry.unit) or label.startswith("please "):
        is_reference = re.search(r"\b(?:communication|reference)\b", label) and re.fullmatch(
            r"[^\s\d]*\d\S*", entry.text
        )
        return Note(entry, "payment reference", is_of_paper=True) if is_reference else None
    if not AMOUNT.fullmatch(entry.text):
        return Note(entry, "payment terms" if label == "terms" else label, is_of_paper=True)
    is_beside_words = entry.label_column != entry.column and not is_known_label(stem_of(entry.label))
    if (is_beside_words and ":" not in entry.unit.text) or re.search(r"\w-\d", entry.label):
        return None  # a product and its count, or a product's code
    rate = RATE.search(entry.label)
    return Note(entry, stem_of(entry.label), qualifiers={"rate": rate[0]} if rate else {}, is_of_paper=True)


def _items(units: Sequence[Segment]) -> Iterator[Note]:
    """Lines that describe something and end with its amount, between the columns' names and the total."""
    header: list[str] = []
    for unit in units:
        texts = texts_of(unit)
        filled = list(filter(None, texts))
        if _names_columns(filled):
            header = texts
        elif len(filled) > 1 and AMOUNT.fullmatch(filled[-1]):
            words = [stem_of(text) for text in filled[:-1] if re.search(r"[^\W\d]{3}", text)]
            is_sum = (any if len(filled) < 4 else all)(map(_SUM.fullmatch, words))
            if words and TOTAL.fullmatch(words[-1]) and len(filled) < 5:
                header = []
            elif words and not is_sum and ((header and len(filled) > 2) or _is_priced(filled)):
                yield _item(unit, header)


def _names_columns(texts: list[str]) -> bool:
    if len(texts) < 2 or any(AMOUNT.fullmatch(text) or ":" in text for text in texts):
        return False
    names = {found[0] for text in texts if (found := _ITEM_COLUMNS.search(english(text)))}
    return len(names) > 1 and not names <= {"amount", "total"}


def _is_priced(texts: list[str]) -> bool:
    return bool(re.search(r"[.,]\d\d\b|[$€£]", texts[-1])) and not any(
        ":" in t or is_known_label(stem_of(t)) for t in texts
    )


def _item(unit: Segment, header: list[str]) -> Note:
    cells = [cell for cell in unit.cells if cell.text]
    names = header if len(header) == len(unit.cells) else [""] * len(unit.cells)
    start, end = cells[0].start, cells[-1].span[1]
    named = tuple((english(name), cell.text) for name, cell in zip(names, unit.cells, strict=True) if cell.text)
    return Note(Entry(unit, unit.text[start:end], start, 0), "line item", is_of_paper=True, cells=named)
