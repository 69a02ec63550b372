"""Finds every payment route in a document, by its shape and by its wording."""

import re
from collections.abc import Callable, Iterator, Sequence

from claims.reading.candidates import Reading, Route
from claims.reading.frames import Frame
from claims.reading.layout.bank_lines import FoundRoute
from claims.reading.layout.data import Data
from claims.reading.layout.framing import named_owner, owner_of
from claims.reading.layout.grids import Grid
from claims.reading.layout.survey import Survey
from claims.reading.layout.tables import texts_of
from claims.reading.layout.writer import routes_in
from claims.reading.places import Place
from claims.reading.routes import route_key
from claims.reading.transcript import Transcript
from claims.rules.names import Mention
from documents.masking import squashed
from documents.outline import PROSE

_NO_LIMIT = 10**9


def read_routes(survey: Survey, frames: Sequence[Frame], payee_of: Callable[[int], Mention | None]) -> Reading:
    """One candidate for each payee and number. `payee_of` is asked about units of prose."""
    transcript = Transcript(_NO_LIMIT)
    reading = transcript.reading
    for part, of_lines in zip(survey.parts, survey.routes, strict=True):
        frame = frames[part.number]
        for found in (*of_lines, *(found for grid in part.grids for found in _routes_of_rows(grid))):
            reading.route_numbers |= {found.route.number, found.route.bank_code}
            reading.route_numbers |= {each.text for each in found.parts if re.fullmatch(r"[\dA-Z -]+\d.?", each.text)}
            payee = _payee(found, frame, payee_of) if found.has_payee else None
            if payee:
                transcript.add_route(found.route, Place(payee))
                end = min(found.start + len(found.route.number), len(found.unit.text))
                reading.candidates[-1].unit, reading.candidates[-1].span = found.unit.index, (found.start, end)
        for data in filter(Data.may_hold_routes, part.data()):
            read = data.read(owner_of(frame, data.units[0]), frame.title, lambda _: True, _NO_LIMIT)
            reading.candidates += [candidate for candidate in read.candidates if candidate.route]
            reading.route_numbers |= read.route_numbers | {r.number for u in data.units for r in routes_in(u.text)}
    return _without_repeats(reading)


def _routes_of_rows(grid: Grid) -> Iterator[FoundRoute]:
    for row in (grid.table.header, *grid.table.rows):
        cells = grid.cells(row)
        for each in grid.routes_of(cells):
            if (at := int(each.fields[-1].key)) >= 0:
                start = row.cells[at].start + max(0, cells[at].find(each.route.number))
                yield FoundRoute(each.route, row, start, grid.payee_at(cells, at))
        for at, text in enumerate(texts_of(row)):
            for shaped in routes_in(text):
                start = row.cells[at].start + shaped.end - len(shaped.number)
                yield FoundRoute(Route(shaped.number, shaped.bank_code), row, start, grid.payee_at(cells, at))


def _payee(found: FoundRoute, frame: Frame, payee_of: Callable[[int], Mention | None]) -> Mention | None:
    spoken_of = payee_of(found.unit.index) if found.unit.form in PROSE and not frame.is_outsiders else None
    holder = Mention("payee", name=found.route.account_name) if found.route.account_name else None
    named = found.payee or spoken_of or named_owner(frame, found.unit)
    return named or found.named_nearby or holder or owner_of(frame, found.unit)


def _without_repeats(reading: Reading) -> Reading:
    routed = [(c, c.route, (c.subject.keys[:1], squashed(c.route.number))) for c in reading.candidates if c.route]
    coded = {account for _, route, account in routed if route.bank_code}
    kept = {
        (account, route_key(route)): candidate
        for candidate, route, account in reversed(routed)
        if route.bank_code or account not in coded
    }
    return Reading(candidates=list(reversed(kept.values())), route_numbers=reading.route_numbers - {""})
