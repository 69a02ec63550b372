"""Finds every payment route in a document, by its shape and by its wording."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from claims.reading.candidates import Reading, Route
from claims.reading.fields import Field
from claims.reading.frames import Frame
from claims.reading.layout.entries import Entry
from claims.reading.layout.forms import records_among, subject_of
from claims.reading.layout.framing import named_owner, owner_of
from claims.reading.layout.glossary import english
from claims.reading.layout.parts import Part, parts_of
from claims.reading.layout.rows import Grid
from claims.reading.layout.writer import routes_in
from claims.reading.places import Place
from claims.reading.routes import may_name_a_route, route_key, routes_among
from claims.reading.transcript import Transcript
from claims.rules.names import Mention
from documents.masking import find_routes, squashed
from documents.outline import PROSE, Outline, Segment

_IN_WORDS = re.compile(
    r"(?i)\b(?:(?P<coded>swift|bic|ifsc)(?: code)?(?: is)?\W{1,3}(?P<letters>(?-i:[A-Z]{4}[A-Z0-9]{4,7}))\b"
    r"|(?P<label>bsb|sort code|routing|aba|(?:bank )?(?:account|acct|a/c)(?: number| no\b)?)"
    r"[^\d\n;]{0,40}?(?<![\w$€£/-])(?P<digits>\d(?:[ -]?\d){5,19})(?![\d/]|[.,]\d))"
)
_NEAR = 6  # units between two parts of one route
_NO_LIMIT = 10**9


@dataclass
class Found:
    route: Route
    unit: Segment
    start: int  # of the number, within the unit
    payee: Mention | None = None
    parts: list[Entry] = field(default_factory=list)
    is_customers: bool = False


def read_routes(outline: Outline, frames: Sequence[Frame], payee_of: Callable[[int], Mention | None]) -> Reading:
    """One candidate for each payee and number. `payee_of` is asked about units of prose."""
    transcript = Transcript(_NO_LIMIT)
    reading = transcript.reading
    for part in parts_of(outline):
        frame = frames[part.number]
        for found in (*routes_of_lines(part), *(found for grid in part.grids for found in _routes_of_rows(grid))):
            reading.route_numbers |= {found.route.number, found.route.bank_code}
            reading.route_numbers |= {each.text for each in found.parts if re.fullmatch(r"[\dA-Z -]+\d.?", each.text)}
            payee = None if found.is_customers else _payee(found, frame, payee_of)
            if payee:
                transcript.add_route(found.route, Place(payee))
                end = min(found.start + len(found.route.number), len(found.unit.text))
                reading.candidates[-1].unit, reading.candidates[-1].span = found.unit.index, (found.start, end)
        for data in part.data():
            read = data.read(owner_of(frame, data.units[0]), frame.title, lambda _: True, _NO_LIMIT)
            reading.candidates += [candidate for candidate in read.candidates if candidate.route]
            reading.route_numbers |= read.route_numbers | {r.number for u in data.units for r in routes_in(u.text)}
    return _without_repeats(reading)


def routes_of_lines(part: Part) -> list[Found]:
    """In all but tables of records and JSON."""
    worded = [found for group in _groups(_mentions(part.entries)) for found in _by_wording(group, part)]
    found = {(each.unit.index, squashed(each.route.number)): each for each in worded}
    taken = {each.route.bank_code for each in worded}
    for each in _by_shape(part):
        if each.route.bank_code in each.unit.text or each.route.bank_code not in taken:
            same = found.setdefault((each.unit.index, squashed(each.route.number)), each)
            same.route = replace(same.route, bank_code=same.route.bank_code or each.route.bank_code)
    subjects = {
        e.unit.index: s for record in records_among(part.entries) for s in subject_of(record)[:1] for e in record
    }
    customers = {e.unit.index for e in part.entries if part.paper and id(e) in part.parties.customers_own and e.label}
    routes = [each for each in found.values() if not _is_only_a_code(each, found)]
    for each in routes:
        each.payee = None if part.paper else subjects.get(each.unit.index)
        each.is_customers = each.unit.index in customers and len(each.unit.cells) == 1
    return list(found.values()) if len(routes) == len(found) else _with_codes_spent(routes, found)


def _with_codes_spent(routes: list[Found], found: dict[tuple[int, str], Found]) -> list[Found]:
    routes[0].parts += [part for each in found.values() if _is_only_a_code(each, found) for part in each.parts]
    return routes


def _is_only_a_code(each: Found, found: dict[tuple[int, str], Found]) -> bool:
    """A bank code with no account is a route only when there is no other."""
    return _is_code(each) and not all(map(_is_code, found.values()))


def _is_code(found: Found) -> bool:
    return bool(found.parts) and bool(
        re.search("bsb|sort|swift|bic|ifsc|aba|blz|bank code", english(found.parts[-1].label))
    )


def _mentions(entries: Sequence[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if entry.label and may_name_a_route(english(entry.label)) and entry.text.count(" ") < 9:
            number = re.match(r"\d[\d -]{4,24}\d(?= [(A-Za-z])", entry.text)
            yield entry.part(0, number.end(), entry.label) if number else entry
            if not number:
                continue
        for match in _IN_WORDS.finditer(entry.text):
            yield entry.part(*match.span("letters" if match["coded"] else "digits"), match["coded"] or match["label"])


def _groups(mentions: Iterator[Entry]) -> Iterator[list[Entry]]:
    """A label that comes again begins another account."""
    group: list[Entry] = []
    for entry in mentions:
        is_far = group and (
            entry.unit.index > group[-1].unit.index + _NEAR or entry.unit.headings != group[-1].unit.headings
        )
        if is_far or any(english(each.label) == english(entry.label) for each in group):
            yield group
            group = []
        group.append(entry)
    if group:
        yield group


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
    units = list({entry.unit.index: entry.unit for entry in part.entries}.values())
    for _, numbered in groupby(enumerate(units), lambda pair: (pair[1].index - pair[0], pair[1].headings)):
        run = [unit for _, unit in numbered]
        starts = [unit.start for unit in run]
        for route in find_routes(part.outline.text[starts[0] : run[-1].end]):
            at = starts[0] + route.end - len(route.number)
            unit = run[bisect_right(starts, at) - 1]
            if at < unit.end:
                yield Found(Route(route.number, route.bank_code), unit, at - unit.start)


def _routes_of_rows(grid: Grid) -> Iterator[Found]:
    for row in (grid.table.header, *grid.table.rows):
        cells = grid.cells(row)
        worded = {int(each.fields[-1].key): (payee, each.route) for payee, each in grid.routes_of(cells)}
        for at, (payee, route) in worded.items():
            yield Found(route, row, row.cells[at].start + max(0, cells[at].find(route.number)), payee)
        for at, cell in enumerate(row.cells if routes_in(row.text) else ()):
            for shaped in routes_in(cell.text):
                start = cell.start + shaped.end - len(shaped.number)
                yield Found(Route(shaped.number, shaped.bank_code), row, start, grid.payee_at(cells, at))


def _payee(found: Found, frame: Frame, payee_of: Callable[[int], Mention | None]) -> Mention | None:
    spoken_of = payee_of(found.unit.index) if found.unit.form in PROSE and not frame.is_outsiders else None
    holder = Mention("payee", name=found.route.account_name) if found.route.account_name else None
    return found.payee or spoken_of or named_owner(frame, found.unit) or holder or owner_of(frame, found.unit)


def _without_repeats(reading: Reading) -> Reading:
    routed = [(c, c.route, (c.subject.keys[:1], squashed(c.route.number))) for c in reading.candidates if c.route]
    coded = {account for _, route, account in routed if route.bank_code}
    kept = {
        (account, route_key(route)): candidate
        for candidate, route, account in reversed(routed)
        if route.bank_code or account not in coded
    }
    return Reading(candidates=list(reversed(kept.values())), route_numbers=reading.route_numbers - {""})
