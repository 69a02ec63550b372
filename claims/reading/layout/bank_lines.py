"""Finds the payment routes in lines and sentences, whose parts may stand several units apart."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from claims.reading.candidates import Route
from claims.reading.fields import Field
from claims.reading.layout.forms import records_among, subject_of
from claims.reading.layout.glossary import english
from claims.reading.layout.parts import Part
from claims.reading.layout.pieces import Entry
from claims.reading.routes import may_name_a_route, routes_among
from claims.rules.names import Mention
from documents.masking import find_routes, squashed
from documents.outline import PROSE, Segment

_IN_WORDS = re.compile(
    r"(?i)\b(?:(?P<coded>swift|bic|ifsc)(?: code)?(?: is)?\W{1,3}(?P<letters>(?-i:[A-Z]{4}[A-Z0-9]{4,7}))\b"
    r"|(?P<label>bsb|sort code|routing|aba|(?:bank )?(?:account|acct|a/c)(?: number| no\b)?)"
    r"[^\d\n;]{0,40}?(?<![\w$€£/-])(?P<digits>\d(?:[ -]?\d){5,19})(?![\d/]|[.,]\d))"
)
_BANK_CODE = re.compile(r"\b(?:bsb|sort code|swift|bic|ifsc|aba|blz|bank code|routing)\b")
_NEAR = 6  # units between two parts of one route


@dataclass
class Found:
    route: Route
    unit: Segment
    start: int  # of the number, within the unit
    payee: Mention | None = None
    parts: list[Entry] = field(default_factory=list)
    has_payee: bool = True


def routes_of_lines(part: Part) -> list[Found]:
    """In all but tables of records and JSON."""
    records = [] if part.paper else records_among(part.entries)
    subjects = {
        entry.unit.index: subject for record in records for subject in subject_of(record)[:1] for entry in record
    }
    worded = [found for group in _groups(_mentions(part.entries), subjects) for found in _by_wording(group, part)]
    found = {(each.unit.index, squashed(each.route.number)): each for each in worded}
    others = {entry.unit.index for entry in part.entries if entry.label and not may_name_a_route(english(entry.label))}
    for each in _by_shape(part):
        # A phone number on the line after a bank code is not its account.
        if each.route.bank_code in each.unit.text or each.unit.index not in others:
            same = found.setdefault((each.unit.index, squashed(each.route.number)), each)
            same.route = replace(same.route, bank_code=same.route.bank_code or each.route.bank_code)
    customers = {e.unit.index for e in part.entries if part.paper and e.label and id(e) in part.parties.customers_own}
    paid = {subjects.get(each.unit.index) for each in found.values() if not _is_only_a_code(each)}
    for each in found.values():
        each.payee = subjects.get(each.unit.index)
        is_customers = each.unit.index in customers and len(each.unit.cells) == 1 and not each.route.bank_code
        # A bank code with no account is a route only where its payee has no other.
        each.has_payee = not (is_customers or (_is_only_a_code(each) and each.payee in paid))
    return list(found.values())


def _is_only_a_code(found: Found) -> bool:
    return bool(found.parts and _BANK_CODE.search(english(found.parts[-1].label)))


def _mentions(entries: Sequence[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if entry.label and may_name_a_route(english(entry.label)) and entry.text.count(" ") < 9:
            number = re.match(r"\d[\d -]{4,24}\d(?= [(A-Za-z])", entry.text)
            yield entry.part(0, number.end(), entry.label) if number else entry
            if not number:
                continue
        for match in _IN_WORDS.finditer(entry.text):
            yield entry.part(*match.span("letters" if match["coded"] else "digits"), match["coded"] or match["label"])


def _groups(mentions: Iterator[Entry], subjects: dict[int, Mention | None]) -> Iterator[list[Entry]]:
    """A label that comes again begins another account."""
    group: list[Entry] = []
    for entry in mentions:
        last, unit = (group[-1] if group else entry).unit, entry.unit
        is_apart = (unit.headings, subjects.get(unit.index)) != (last.headings, subjects.get(last.index))
        if is_apart or unit.index > last.index + _NEAR or len(group) > _NEAR or _role(entry) in map(_role, group):
            yield group
            group = []
        group.append(entry)
    if group:
        yield group


def _role(entry: Entry) -> str:
    return re.sub(r"^(?:bsb|sort code|routing|aba).*", "local bank code", english(entry.label)).removesuffix(" number")


def _by_wording(group: list[Entry], part: Part) -> Iterator[Found]:
    first = group[0].unit
    above = part.outline.units[max(0, first.index - 2) : first.index + 1]
    context = " ".join([*first.headings[-1:], *(unit.text[:200] for unit in above)]).lower()
    fields = [Field(str(at), tuple(english(entry.label).split()), entry.text) for at, entry in enumerate(group)]
    # On an invoice, and in a sentence, an account number with no word of banking near it is the customer's.
    is_customers = bool(part.paper) or first.form in PROSE
    for each in routes_among(fields, context=context, is_given=lambda _: is_customers):
        parts = [group[int(field.key)] for field in each.fields]
        number = parts[-1]
        yield Found(each.route, number.unit, number.start + max(0, number.text.find(each.route.number)), parts=parts)


def _by_shape(part: Part) -> Iterator[Found]:
    """Across lines too, where a bank code stands on one and its account on the next."""
    for _, numbered in groupby(enumerate(part.lines), lambda pair: (pair[1].index - pair[0], pair[1].headings)):
        run = [unit for _, unit in numbered]
        starts = [unit.start for unit in run]
        for route in find_routes(part.outline.text[starts[0] : run[-1].end]):
            at = starts[0] + route.end - len(route.number)
            unit = run[bisect_right(starts, at) - 1]
            if at < unit.end:
                yield Found(Route(route.number, route.bank_code), unit, at - unit.start)
