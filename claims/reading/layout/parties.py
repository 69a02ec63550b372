"""Tells an invoice's issuer from its customer, and whose each address and number is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from claims.reading.layout.addresses import address_from, is_postal, stacked_below
from claims.reading.layout.glossary import english, letters_of
from claims.reading.layout.labels import (
    BILLED,
    DEPARTMENT,
    ISSUING,
    REGISTRATIONS,
    SHIPPED,
    contact_kind,
    has_legal_suffix,
    is_proper_name,
)
from claims.reading.layout.papers import title_in
from claims.reading.layout.pieces import Entry
from claims.rules.names import name_key, without_legal_suffix
from documents.outline import Form

_DETAIL = re.compile(
    r"(?:(?:our|company|business|contact|accounts|billing|customer) )?(?:(?:tele)?phone|mobile|fax|email|website|url"
    r"|address|[tfemwp])(?: number| address)?|(?:registered|corporate|head) (?:office|address)"
    rf"|(?:(?:our|your|customer) )?(?:{'|'.join(sorted(REGISTRATIONS))}|tax|company|registration|business|kv k)"
    r"(?: reg| registration)?(?: (?:number|id))?|kv k \w+|registered in [a-z ]+ number|contact|attn|attention"
)
_DOMAIN = re.compile(r"(?:@|www\.|//)((?:[\w-]{1,63}\.){1,3})[a-z]{2,6}\b")
_BEFORE_AN_ADDRESS = r", (?=\d|\D+ \d)| [-–] "
_MOST_LINES = 9


@dataclass
class Parties:
    issuer: Entry | None = None
    customer: Entry | None = None
    customers_own: set[int] = field(default_factory=set)  # by the entries' identity
    addresses: list[Entry] = field(default_factory=list)  # the issuer's, where they have no label


def is_detail(entry: Entry) -> bool:
    """Of a party, and not of one invoice."""
    if not entry.label:
        return bool(contact_kind(entry.text))
    is_amount = re.search(r"[$€£%]|^-?[\d ,.]{1,9}$", entry.text) and not re.fullmatch(r"\d{6,}", entry.text)
    return bool(_DETAIL.fullmatch(english(entry.label))) and not is_amount


def parties_of(entries: Sequence[Entry]) -> Parties:
    parties = Parties()
    for at, entry in enumerate(entries):
        label = english(entry.label or entry.text[:30])
        block = [entry, *_block_below(entries, at)] if label in BILLED or label in SHIPPED else []
        is_theirs = entry.label and label.startswith(("your ", "customer ", "client ", "buyer "))
        parties.customers_own.update(map(id, [entry] if is_theirs else block))
        if label in BILLED and not parties.customer:
            parties.customer = next((each for each in block[:2] if is_proper_name(each.text)), None)
    customer = name_key(parties.customer.text) if parties.customer else ""
    names = [
        (at, name)
        for at, entry in enumerate(entries)
        if id(entry) not in parties.customers_own and (name := _name_in(entry)) and name_key(name.text) != customer
    ]
    ours = [entry for entry in entries if id(entry) not in parties.customers_own]
    domains = {letters_of(part) for entry in ours for found in _DOMAIN.findall(entry.text) for part in found.split(".")}
    holders = {name_key(entry.text) for entry in ours if english(entry.label) in ("account name", "payable to")}
    scores = [_score(entries, at, name, domains, holders) + 2 * (at == names[0][0] < 6) for at, name in names]
    if max(scores, default=0) >= 2:
        parties.issuer = names[scores.index(max(scores))][1]
    for at, name in names:
        address = _address_after(entries, at)
        if parties.issuer and name_key(name.text) == name_key(parties.issuer.text):
            parties.addresses += address
        elif address and not parties.customer and not matches_a_domain(name.text, domains):
            # Somebody else's name over an address is the customer's, with no label to say so.
            parties.customers_own |= set(map(id, _block_below(entries, at)))
    return parties


def _name_in(entry: Entry) -> Entry | None:
    if entry.label and english(entry.label) not in ISSUING | {"company", "company name", "business name"}:
        return None
    if title := title_in(entry):
        name = entry.part(0, max(0, entry.text.lower().rfind(title["kind"])))
        name = name.part(0, len(re.sub(r"(?i)(?:\W*\b(?:tax|sales|payment|commercial|vat|your))?\W*$", "", name.text)))
        return name if name.text.count(" ") and is_proper_name(name.text) else None
    # A footer or a letterhead may have the address on the name's line.
    head = re.split(f"{_BEFORE_AN_ADDRESS}| <", entry.text)[0]
    is_whole, head = head == entry.text, DEPARTMENT.sub("", head)
    is_name = is_proper_name(head) and (is_whole or has_legal_suffix(head) or bool(entry.label))
    return entry.part(0, len(head)) if is_name and (has_legal_suffix(head) or not is_postal(head)) else None


def _score(entries: Sequence[Entry], at: int, name: Entry, domains: set[str], holders: set[str]) -> int:
    entry, block = entries[at], _block_below(entries, at)
    is_in_address = at > 0 and is_postal(entries[at - 1].text) and not has_legal_suffix(name.text)
    return (
        10 * bool(entry.label)
        + 4 * matches_a_domain(name.text, domains)
        + 3 * (name_key(name.text) in holders)
        + 2 * has_legal_suffix(name.text)
        + 2 * any(map(is_detail, block))
        + bool(_address_after(entries, at))
        + (entry.unit.form == Form.HEADING or bool(title_in(entry)))
        - 4 * (is_in_address and entries[at - 1].unit.block == entry.unit.block and not _address_after(entries, at))
        - 3 * (entry.unit.text.count(" | " if entry.unit.form == Form.ROW else "\t") > 2)
    )


def matches_a_domain(name: str, domains: set[str]) -> bool:
    words = [letters_of(word) for word in without_legal_suffix(name).split()]
    starts = {"".join(words[:count]) for count in range(1, len(words) + 1)}
    whole = "".join(words)
    return len(whole) > 2 and any(
        d in starts or (len(whole) > 4 and d.startswith(whole)) for d in domains if len(d) > 2
    )


def _block_below(entries: Sequence[Entry], at: int) -> list[Entry]:
    """A party's lines: more of its name, its address, and then its numbers."""
    block: list[Entry] = []
    for entry in stacked_below(entries, at):
        last = block[-1] if block else entries[at]
        is_apart = entry.unit.block != last.unit.block and any(e.unit.block == last.unit.block for e in block[:-1])
        is_apart |= entry.unit.block != last.unit.block and len(block) > 0 and last.unit.block == entries[at].unit.block
        is_named = not entry.label or english(entry.label) in ("name", "company", "company name")
        is_line = is_named and (is_postal(entry.text) or is_proper_name(entry.text))
        is_another = is_line and (any(map(is_detail, block)) or (len(block) > 1 and has_legal_suffix(entry.text)))
        if is_apart or is_another or len(block) == _MOST_LINES or not (is_line or is_detail(entry)):
            break
        block.append(entry)
    return block


def _address_after(entries: Sequence[Entry], at: int) -> list[Entry]:
    name = entries[at]
    if (comma := re.search(_BEFORE_AN_ADDRESS, name.text)) and is_postal(name.text[comma.end() :]):
        return [name.part(comma.end(), len(name.text))]
    for below, entry in enumerate(entries[at + 1 : at + 8], at + 1):
        is_under = entry.column == name.column and entry.unit.index <= name.unit.index + 2
        if is_under and not entry.label and is_postal(entry.text):
            return [address_from(entries, below)]
        if is_under and not is_detail(entry):
            break
    return []
