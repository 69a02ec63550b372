"""Finds the payment routes in lines and sentences, whose parts may stand several units apart."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from claims.reading.candidates import Route
from claims.reading.fields import Field
from claims.reading.layout.forms import records_among, subject_of
from claims.reading.layout.glossary import english
from claims.reading.layout.labels import is_proper_name
from claims.reading.layout.parts import Part
from claims.reading.layout.pieces import Entry
from claims.reading.layout.writer import routes_in
from claims.reading.routes import may_name_a_route, routes_among
from claims.rules.names import Mention
from documents.masking import RouteInText, find_routes, squashed
from documents.outline import PROSE, Segment
from documents.wording import vocabulary

_IN_WORDS = re.compile(
    r"(?i)\b(?:(?P<coded>swift|bic|ifsc)(?: code)?(?: is)?\W{1,3}(?P<letters>(?-i:[A-Z]{4}[A-Z0-9]{4,7}))\b"
    r"|(?P<label>bsb|sort code|routing|aba|(?:bank )?(?:account|acct|a/c)(?: number| no\b)?)"
    r"[^\d\n;]{0,40}?(?<![\w$€£/-])(?P<digits>\d(?:[ -]?\d){5,19})(?![\d/]|[.,]\d))"
)
_BANK_CODE = re.compile(r"\b(?:bsb|sort code|swift|bic|ifsc|aba|blz|bank code|routing)\b")
_VALUE_BEFORE_WORDS = re.compile(r"\d[\d -]{4,24}\d(?= [(A-Za-z])|[^\s(]+(?=\)$)")
_LEADING_NAME = re.compile(r"(?:\| )?([^\s:,(]{1,40}(?: [^\s:,(|–—-][^\s:,(]{0,40}){1,5})(?: [-–—|] |[:,] | \(|\t)")
_PAID_INTO = re.compile(r"(?i)\b(?:(?:paid|credited|deposited|transferred|sent) (?:in)?to|your (?:\w+ )?account)\b")
_STACKED = re.compile(r"(?m)^(\d\d-\d\d-\d\d|\d{3}-\d{3})\n{1,2}(\d{6,10})$")
# A bank's batch file has no column names.
_ABREAST = re.compile(r"(?<=\| )(\d\d-\d\d-\d\d(?= \| \d{8} )|\d{3}-\d{3}) \| (\d{6,10})(?= \|)")
_ABOUT_PAYING = re.compile(r"(?i)\b(?:pay|payments?|bank|remit|transfer)\b")
_PAYEE_LABELS = vocabulary("beneficiary payee pay_to payable_to remit_to")
_NEAR = 6  # units between two parts of one route


@dataclass
class FoundRoute:
    route: Route
    unit: Segment
    start: int  # of the number, within the unit
    payee: Mention | None = None
    named_nearby: Mention | None = None  # less sure: the name that begins its line, or its "Beneficiary"
    parts: list[Entry] = field(default_factory=list)
    has_payee: bool = True


def routes_of_lines(part: Part) -> list[FoundRoute]:
    """In all but tables of records and JSON."""
    subjects = {} if part.paper else _subjects_by_unit(part.entries)
    listed = {} if part.paper else _listed_payees(part.lines)
    groups = _groups(_mentions(part.entries), subjects | listed)
    worded = [found for group in groups for found in _by_wording(group, part)]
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
        each.payee, each.named_nearby = subjects.get(each.unit.index), listed.get(each.unit.index, each.named_nearby)
        is_customers = each.unit.index in customers and len(each.unit.cells) == 1 and not each.route.bank_code
        # A bank code with no account is a route only where its payee has no other.
        each.has_payee = not (is_customers or (_is_only_a_code(each) and each.payee in paid))
        if part.paper and part.paper.kind == "remittance" and _PAID_INTO.search(_leading_to(each, part)):
            # Its issuer is the payer, who says where the money went.
            paid_party = part.parties.customer
            each.payee, each.has_payee = Mention(name=paid_party.text) if paid_party else None, bool(paid_party)
    # "Pay to:" may stand above a bank code, as if that were the account.
    codes = {each.route.bank_code for each in found.values() if each.route.bank_code != each.route.number}
    return [each for each in found.values() if each.route.number not in codes]


def _subjects_by_unit(entries: Sequence[Entry]) -> dict[int, Mention | None]:
    return {
        index: subject
        for record in records_among(entries)
        for subject in subject_of(record)[:1]
        for index in range(record[0].unit.index, record[-1].unit.index + 1)
    }


def _listed_payees(units: Sequence[Segment]) -> dict[int, Mention]:
    """A list with a payee and its account on each line. One such line alone more often begins with the bank."""
    names = {
        unit.index: Mention(name=match[1])
        for unit in units
        if (match := _LEADING_NAME.match(unit.text))
        and (routes_in(unit.text) or _ABREAST.search(unit.text))
        and is_proper_name(match[1])
        and not may_name_a_route(english(match[1]))
    }
    return names if len(names) > 1 else {}


def _leading_to(found: FoundRoute, part: Part) -> str:
    return " ".join(unit.text for unit in part.outline.units[max(0, found.unit.index - 3) : found.unit.index + 1])


def _is_only_a_code(found: FoundRoute) -> bool:
    return bool(found.parts and _BANK_CODE.search(english(found.parts[-1].label)))


def _mentions(entries: Sequence[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if entry.label and may_name_a_route(english(entry.label)) and entry.text.count(" ") < 9:
            value = _VALUE_BEFORE_WORDS.match(entry.text)
            yield entry.part(0, value.end(), entry.label) if value else entry
            if not value:
                continue
        for match in _IN_WORDS.finditer(entry.text):
            yield entry.part(*match.span("letters" if match["coded"] else "digits"), match["coded"] or match["label"])


def _groups(mentions: Iterator[Entry], subjects: Mapping[int, Mention | None]) -> Iterator[list[Entry]]:
    """A label that comes again begins another account, along with what stands nearer to it than to the first."""
    group: list[Entry] = []
    for entry in mentions:
        last, unit = (group[-1] if group else entry).unit, entry.unit
        is_apart = (unit.headings, subjects.get(unit.index)) != (last.headings, subjects.get(last.index))
        if is_apart or unit.index > last.index + _NEAR or len(group) > _NEAR:
            yield group
            group = []
        elif first := next((each for each in group if _role(each) == _role(entry)), None):
            is_nearer = last.block == unit.block != first.unit.block or unit is last is not first.unit
            yield group[: len(group) - is_nearer]
            group = group[len(group) - is_nearer :]
        group.append(entry)
    if group:
        yield group


def _role(entry: Entry) -> str:
    label = re.sub(r"^(?:bsb|sort code|routing|aba).*", "local bank code", english(entry.label))
    return re.sub(r"^(?:bank )?(?:account|acct?|a c)$", "account", label.removesuffix(" number"))


def _by_wording(group: list[Entry], part: Part) -> Iterator[FoundRoute]:
    first = group[0].unit
    above = part.outline.units[max(0, first.index - 2) : first.index + 1]
    context = " ".join([*first.headings[-1:], *(unit.text[:200] for unit in above)]).lower()
    fields = [Field(str(at), tuple(english(entry.label).split()), entry.text) for at, entry in enumerate(group)]
    # On an invoice, and in a sentence, an account number with no word of banking near it is the customer's.
    is_customers = bool(part.paper) or first.form in PROSE
    names = (e.text for e in group if english(e.label) in _PAYEE_LABELS and is_proper_name(e.text))
    named = next((Mention(name=name) for name in names), None)
    for each in routes_among(fields, context=context, is_given=lambda _: is_customers):
        parts = [group[int(field.key)] for field in each.fields]
        number = parts[-1]
        start = number.start + max(0, number.text.find(each.route.number))
        yield FoundRoute(each.route, number.unit, start, named_nearby=named, parts=parts)


def _by_shape(part: Part) -> Iterator[FoundRoute]:
    """Across lines too, where a bank code stands on one and its account on the next."""
    for _, numbered in groupby(enumerate(part.lines), lambda pair: (pair[1].index - pair[0], pair[1].headings)):
        run = [unit for _, unit in numbered]
        starts = [unit.start for unit in run]
        text = part.outline.text[starts[0] : run[-1].end]
        # With no labels, a code above a number could be a date above an order's number, but for talk of paying.
        stacked = (m for m in _STACKED.finditer(text) if _ABOUT_PAYING.search(text, max(0, m.start() - 100), m.start()))
        bare = (RouteInText(*match.span(), *match.groups()) for match in (*stacked, *_ABREAST.finditer(text)))
        for route in (*find_routes(text), *bare):
            at = starts[0] + route.end - len(route.number)
            unit = run[bisect_right(starts, at) - 1]
            if at < unit.end:
                yield FoundRoute(Route(route.number, route.bank_code), unit, at - unit.start)
