"""Reads the rows of a table."""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import inflection

from claims.reading.fields import Field, said, update_time
from claims.reading.layout.glossary import plain
from claims.reading.layout.grids import Grid
from claims.reading.layout.labels import could_be_label, entity_in, is_known_label
from claims.reading.layout.shapes import is_total
from claims.reading.layout.tables import LABEL_COLUMNS, is_period
from claims.reading.layout.writer import Column, Writer, is_said, routes_in
from claims.rules.free_text import is_free_text
from claims.rules.names import Mention
from claims.rules.values import typed
from documents.outline import Form, Segment
from documents.wording import vocabulary

# Every carrier has an "Express", so such a row is true only of whoever the table belongs to.
_LOCAL_KINDS = vocabulary("service plan tier zone level size role band package option")
_SUBTOTALS = vocabulary("subtotal sub_total")
_Line = tuple[int, Mention | None, Column, dict[str, str]]  # a cell's column, subject, attribute and qualifiers


class _Row(NamedTuple):
    unit: int
    cells: list[str]
    starts: list[int]
    qualifiers: dict[str, str]
    route_columns: set[int]

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self.starts[first], self.starts[last] + len(self.cells[last])


class RowReader:
    def __init__(self, grid: Grid, owner: Mention | None, writer: Writer, *, is_owner_named: bool) -> None:
        self.grid, self.shape, self.owner, self.writer = grid, grid.shape, owner, writer
        is_local = self.shape.proto.kind in _LOCAL_KINDS and self.shape.id_column is None
        self._within = {"of": owner.label} if owner and is_owner_named and is_local else {}

    def read(self, unit: Segment) -> None:
        grid, cells = self.grid, self.grid.cells(unit)
        # A row with one cell of several names the section below it, and sections' subtotals would be rivals.
        is_section = len(cells) > 2 and bool(cells[0]) and not any(cells[1:]) and grid.has_sections
        if (
            grid.names_nothing
            or cells == grid.names
            or is_section
            or plain(next(filter(None, cells), "")) in _SUBTOTALS
        ):
            return
        first, gap = (0, 1) if unit.form == Form.LINE else (2, 3)
        starts = list(accumulate((len(text) + gap for text in cells), initial=first))
        routed = {int(part.key) for route in grid.routes_of(cells) for part in route.fields}
        row = _Row(unit.index, cells, starts, self._within or grid.table_of(unit), routed)
        if not self.shape.is_matrix and not is_total(cells):
            self._read_record(row)
            return
        for at, subject, column, qualifiers in self._across(cells) if self.shape.is_matrix else self._totals(cells):
            if subject and at not in routed:
                self.writer.add(subject, column, cells[at], row.unit, row.span(at, at), qualifiers | row.qualifiers)

    def _read_record(self, row: _Row) -> None:
        shape, cells = self.shape, row.cells
        telling = [at for at in (shape.period_column, *self.grid.telling.get(row.unit, ())) if at is not None]
        qualifiers = {shape.attributes[at] or "period": cells[at] for at in telling if is_said(cells[at])}
        if not (subject := shape.subject_of(cells) if shape.naming else self.owner if qualifiers else None):
            return
        if shape.naming:
            self._read_name(row, subject)
        times = {at: time for at, words in self._updated if (time := update_time(Field("", words, cells[at])))}
        spent = {*row.route_columns, *shape.naming, *telling, *times, shape.label_column}
        qualifiers, updated = qualifiers | row.qualifiers, max(times.values(), default=None)
        for at, text in enumerate(cells):
            if text and at not in spent:
                column = self.grid.column(at, cells)
                if candidate := self.writer.add(subject, column, text, row.unit, row.span(at, at), qualifiers):
                    candidate.at = updated

    def _read_name(self, row: _Row, subject: Mention) -> None:
        named = [
            at for at in (self.shape.name_columns if subject.name else self.shape.naming[:1]) if said(row.cells[at])
        ]
        span = row.span(min(named), max(named))
        if self.owner and self.owner.name != subject.name and not routes_in(subject.name or subject.id):
            self.writer.link(self.owner, self._members, subject, row.unit, span)
        is_known_by_both = subject.id and subject.name
        if is_known_by_both and (name := self.writer.add(subject, self._name, subject.name, row.unit, span, {})):
            name.is_name = True

    def _across(self, cells: list[str]) -> Iterator[_Line]:
        label = cells[0].rstrip(":")
        if not could_be_label(label):
            return
        corner = self.shape.attributes[0]
        # Beside years, "Revenue" is an attribute; "Harlow Freight" is an entity, and the heading says what is counted.
        is_entity = corner not in ("", "item", *LABEL_COLUMNS) and not is_known_label(label) and is_known_label(corner)
        for at, name in enumerate(self.grid.names):
            if at and is_period(name) and is_entity:
                yield at, Mention(corner, name=label), Column(self.grid.topic or "value", name), {"period": name}
            elif at and is_period(name):
                yield at, self.owner, Column(plain(label), label), {"period": name}
            elif at and not is_known_label(name):
                yield at, self.grid.column_subject(at), Column(plain(label), label), {}

    def _totals(self, cells: list[str]) -> Iterator[_Line]:
        label = next(filter(None, cells))
        for at, attribute in enumerate(self.shape.attributes):
            if attribute and "number" in typed(cells[at]).shown:
                total = attribute if attribute.startswith("total") else f"{plain(label)} {attribute}"
                which = {"table": self.grid.topic} if self.grid.topic else {}
                yield at, self.owner, Column(total, self.grid.names[at]), which

    @cached_property
    def _name(self) -> Column:
        return Column("name", self.grid.names[self.shape.name_columns[0]])

    @cached_property
    def _updated(self) -> list[tuple[int, tuple[str, ...]]]:
        named = [(at, tuple(attribute.split())) for at, attribute in enumerate(self.shape.attributes) if attribute]
        return [(at, words) for at, words in named if update_time(Field("", words, "2000-01-01"))]

    @cached_property
    def _members(self) -> str:
        """Two tables of one kind are two lists, so a heading that speaks of several things names the list."""
        kind = self.shape.proto.kind if 0 < len(self.shape.proto.kind.split()) < 3 else "member"
        topic = self.grid.topic
        is_plural = topic.endswith("s") and not topic.endswith(("details", "ss", "us")) and topic.count(" ") < 4
        if is_plural and not is_free_text(topic) and not entity_in(self.grid.table.header.headings[-1]):
            return topic
        return inflection.pluralize(kind)
