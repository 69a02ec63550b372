"""How one part of a document is laid out. Nothing here depends on what the caller declared."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from claims.reading.layout.data import Data
from claims.reading.layout.entries import entries_of
from claims.reading.layout.forms import notes_of_form, with_captions_as_names
from claims.reading.layout.grids import Grid
from claims.reading.layout.invoices import notes_of_paper
from claims.reading.layout.mail import Mail, is_header_line, mail_among
from claims.reading.layout.notes import Note
from claims.reading.layout.papers import Paper, lists_papers, paper_among
from claims.reading.layout.parties import Parties, parties_of
from claims.reading.layout.pieces import Entry
from claims.reading.layout.tables import Table, tables_among
from documents.outline import Form, Outline, Segment

# A paper says what it is, and whose, at its top and its foot.
_TOP, _FOOT = 200, 100
_IN_HOUSE = re.compile(
    r"(?i)\b(?:policy|policies|procedures?|handbook|manual|guide|guidelines|process|checklist|how to)$"
)


class Part:
    def __init__(self, outline: Outline, number: int, units: list[Segment]) -> None:
        self.outline, self.number = outline, number
        self.units = [unit for unit in units if unit.form != Form.FIELD]
        self._fields = [unit for unit in units if unit.form == Form.FIELD]

    @cached_property
    def paper(self) -> Paper | None:
        top = next((unit.text for unit in self.units[:3] if unit.form == Form.HEADING), "")
        # A manual that shows a sample invoice is still a manual.
        if _IN_HOUSE.search(top):
            return None
        listed = {row.index for table in self._tables[0] if lists_papers(table) for row in table.rows}
        return paper_among([entry for entry in self._ends if entry.unit.index not in listed])

    @cached_property
    def parties(self) -> Parties:
        header = self.mail.header.values() if self.mail else ()
        return parties_of([entry for entry in self._ends if all(entry is not each for each in header)])

    @cached_property
    def mail(self) -> Mail | None:
        return mail_among(self._ends)

    @property
    def lines(self) -> list[Segment]:
        """The units that are in no table of records. An invoice has no such tables."""
        return self.units if self.paper else self._tables[1]

    @cached_property
    def entries(self) -> list[Entry]:
        if not self.paper:
            return with_captions_as_names(entries_of(self.lines))
        if len(self.units) <= _TOP + _FOOT:
            return self._ends
        top = [entry for entry in self._ends if entry.unit.index <= self.units[_TOP - 1].index]
        return top + entries_of(self.units[_TOP:-_FOOT]) + self._ends[len(top) :]

    @cached_property
    def notes(self) -> list[Note]:
        mail, entries = self.mail, self.entries
        if mail:
            spent = {entry.unit.index for entry in ([] if self.paper else mail.signature)}
            entries = [entry for entry in entries if entry.unit.index not in spent and not is_header_line(entry)]
        notes = notes_of_paper(self.units, entries, self.paper, self.parties) if self.paper else notes_of_form(entries)
        return (mail.notes() if mail else []) + notes

    @cached_property
    def grids(self) -> list[Grid]:
        return [] if self.paper else list(map(Grid, self._tables[0]))

    def data(self) -> Iterator[Data]:
        for _, units in groupby(self._fields, lambda unit: unit.block):
            yield Data(self.outline, list(units))

    @cached_property
    def _tables(self) -> tuple[list[Table], list[Segment]]:
        return tables_among(self.units)

    @cached_property
    def _ends(self) -> list[Entry]:
        return entries_of(self.units[:_TOP] + self.units[_TOP:][-_FOOT:])


def parts_of(outline: Outline) -> list[Part]:
    units: dict[int, list[Segment]] = defaultdict(list)
    for unit in outline.units:
        units[unit.part].append(unit)
    return [Part(outline, number, units[number]) for number in range(max(units, default=0) + 1)]
