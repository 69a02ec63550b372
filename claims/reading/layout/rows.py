"""Reads the rows of a table."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

import inflection

from claims.reading.fields import Field, said, update_time
from claims.reading.layout.glossary import plain
from claims.reading.layout.labels import could_be_label, entity_in, is_known_label
from claims.reading.layout.shapes import Shape, cells_of, is_total, shape_of, telling_columns
from claims.reading.layout.tables import LABEL_COLUMNS, Table, is_period, texts_of
from claims.reading.layout.writer import Column, Writer, is_said, routes_in
from claims.reading.routes import RouteFields, may_name_a_route, routes_among
from claims.reading.subjects import could_be_name
from claims.rules.names import Mention
from claims.rules.values import typed
from documents.outline import Form, Segment
from documents.wording import phrase_of

_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?![\d,])")
_Line = tuple[int, Mention | None, Column, dict[str, str]]  # a cell's column, subject, attribute and qualifiers


def tell_tables_apart(grids: list["Grid"]) -> None:
    """Two sheets may give the same things under the same columns, as for two years or two regions."""
    alike: dict[str, list[Grid]] = defaultdict(list)
    for grid in grids:
        if grid.topic and not grid.is_quiet:
            alike[grid.table.header.text].append(grid)
    for group in (group for group in alike.values() if len(group) > 1):
        named = {(grid.name_in(row), grid.topic) for grid in group for row in grid.table.rows}
        shared = {name for name, count in Counter(name for name, _ in named).items() if count > 1}
        for grid in group:
            grid.shared_names = shared


class Grid:
    """A table, with what is decided once for all its rows."""

    def __init__(self, table: Table) -> None:
        self.table, self.names, shape = table, table.names, shape_of(table)
        self.is_quiet, self.shape = not shape, shape or Shape(list(map(plain, table.names)))
        self.topic = phrase_of(table.header.headings[-1]) if table.header.headings else ""
        self.shared_names: set[str] = set()  # that another table of the same columns has too
        self._banking = [at for at, attribute in enumerate(self.shape.attributes) if may_name_a_route(attribute)]

    def cells(self, row: Segment) -> list[str]:
        return cells_of(texts_of(row), len(self.names))

    def routes_of(self, cells: list[str]) -> list[tuple[Mention | None, RouteFields]]:
        """By wording, each with its payee. A field's key is its column."""
        if self.shape.is_matrix:
            words = tuple(plain(cells[0]).split())
            found = [(at, [Field(str(at), words, text)]) for at, text in enumerate(cells) if at and words]
            return [(self._column_subject(at), route) for at, fields in found for route in self._routes_among(fields)]
        fields = [Field(str(at), tuple(self.shape.attributes[at].split()), cells[at]) for at in self._banking]
        return [(self.shape.subject_of(cells), route) for route in self._routes_among(fields)]

    def payee_at(self, cells: list[str], column: int) -> Mention | None:
        if self.shape.is_matrix:
            return self._column_subject(column) if 0 < column < len(cells) else None
        return self.shape.subject_of(cells)

    def name_in(self, row: Segment) -> str:
        cells = self.cells(row)
        return " ".join(cells[at] for at in self.shape.naming or (self.shape.period_column or 0,))

    def contexts(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        shape = self.shape
        reading = "matrix" if shape.is_matrix else "" if self.is_quiet else f"{shape.naming} {shape.period_column}"
        commas = [column.wording for column in self._columns if column.has_decimal_commas]
        shared = (self.table.header.text, reading, *commas)
        for row in self.table.rows:
            telling = [self.names[at] for at in self._telling.get(row.index, ())]
            yield row.index, (*shared, *telling, *self._table_of(row).values())

    def read(self, row: Segment, owner: Mention | None, writer: Writer) -> None:
        cells = self.cells(row)
        if self.is_quiet or cells == self.names:
            return
        first, gap = (0, 1) if row.form == Form.LINE else (2, 3)
        starts = list(accumulate((len(text) + gap for text in cells), initial=first))
        spent = {int(part.key) for _, route in self.routes_of(cells) for part in route.fields}
        if not self.shape.is_matrix and not is_total(cells):
            self._read_record(row, cells, starts, spent, owner, writer)
            return
        lines = self._across(cells, owner) if self.shape.is_matrix else self._totals(cells, owner)
        for at, subject, column, qualifiers in lines:
            if subject and at not in spent:
                writer.add(
                    subject,
                    column,
                    cells[at],
                    row.index,
                    (starts[at], starts[at + 1] - gap),
                    qualifiers | self._table_of(row),
                )

    def _read_record(
        self, row: Segment, cells: list[str], starts: list[int], spent: set[int], owner: Mention | None, writer: Writer
    ) -> None:
        shape, unit = self.shape, row.index
        if not (subject := shape.subject_of(cells) if shape.naming else owner):
            return
        telling = [at for at in (shape.period_column, *self._telling.get(unit, ())) if at is not None]
        qualifiers = {shape.attributes[at] or "period": cells[at] for at in telling if is_said(cells[at])}
        if not shape.naming and not qualifiers:
            return
        qualifiers |= self._table_of(row)
        times = [update_time(Field("", words, cells[at])) for at, words in self._updated]
        spent.update(shape.naming, telling, (at for (at, _), time in zip(self._updated, times, strict=True) if time))
        if shape.naming and owner and owner.name != subject.name and not routes_in(subject.name or subject.id):
            named = [at for at in (shape.name_columns if subject.name else shape.naming[:1]) if said(cells[at])]
            span = starts[min(named)], starts[max(named)] + len(cells[max(named)])
            writer.link(owner, self._members, subject, unit, span)
        if subject.id and subject.name and len(shape.name_columns) == 1:
            at = shape.name_columns[0]
            if name := writer.add(subject, self._name, cells[at], unit, (starts[at], starts[at] + len(cells[at])), {}):
                name.is_name = True
        updated = max(filter(None, times), default=None)
        for at, text in enumerate(cells):
            if text and at not in spent:
                span = starts[at], starts[at] + len(text)
                if candidate := writer.add(subject, self._columns[at], text, unit, span, qualifiers):
                    candidate.at = updated

    def _across(self, cells: list[str], owner: Mention | None) -> Iterator[_Line]:
        label = cells[0].rstrip(":")
        if not could_be_label(label):
            return
        corner = self.shape.attributes[0]
        # Beside years, "Revenue" is an attribute; "Harlow Freight" is an entity, and the heading says what is counted.
        is_entity = corner not in ("", "item", *LABEL_COLUMNS) and not is_known_label(label) and is_known_label(corner)
        for at, name in enumerate(self.names):
            if at and is_period(name) and is_entity:
                yield at, Mention(corner, name=label), Column(self.topic or "value", name), {"period": name}
            elif at and is_period(name):
                yield at, owner, Column(plain(label), label), {"period": name}
            elif at and not is_known_label(name):
                yield at, self._column_subject(at), Column(plain(label), label), {}

    def _totals(self, cells: list[str], owner: Mention | None) -> Iterator[_Line]:
        label = next(filter(None, cells))
        for at, attribute in enumerate(self.shape.attributes):
            if attribute and "number" in typed(cells[at]).shown:
                total = attribute if attribute.startswith("total") else f"{plain(label)} {attribute}"
                yield at, owner, Column(total, self.names[at]), {"table": self.topic} if self.topic else {}

    def _table_of(self, row: Segment) -> dict[str, str]:
        return {"table": self.topic} if self.shared_names and self.name_in(row) in self.shared_names else {}

    def _column_subject(self, at: int) -> Mention | None:
        name = self.names[at]
        return Mention(name=name) if could_be_name(name) and is_said(name) and not is_period(name) else None

    def _routes_among(self, fields: list[Field]) -> list[RouteFields]:
        banking = [each for each in fields if may_name_a_route(each.phrase) and is_said(each.value)]
        return routes_among(banking, context=self.topic, is_given=lambda _: False) if banking else []

    @cached_property
    def _telling(self) -> dict[int, tuple[int, ...]]:
        return {} if self.is_quiet or self.shape.is_matrix else telling_columns(self.table, self.shape)

    @cached_property
    def _columns(self) -> list[Column]:
        return [
            Column(attribute, name, any(map(_DECIMAL_COMMA.search, sample)))
            for attribute, name, sample in zip(self.shape.attributes, self.names, self.table.sample, strict=True)
        ]

    @cached_property
    def _name(self) -> Column:
        return Column("name", self.names[self.shape.name_columns[0]])

    @cached_property
    def _updated(self) -> list[tuple[int, tuple[str, ...]]]:
        named = [(at, tuple(attribute.split())) for at, attribute in enumerate(self.shape.attributes) if attribute]
        return [(at, words) for at, words in named if update_time(Field("", words, "2000-01-01"))]

    @cached_property
    def _members(self) -> str:
        """Two tables of one kind are two lists, so a heading that speaks of several things names the list."""
        is_plural = (
            self.topic.endswith("s") and self.topic.count(" ") < 4 and not entity_in(self.table.header.headings[-1])
        )
        return self.topic if is_plural else inflection.pluralize(self.shape.proto.kind or "member")
