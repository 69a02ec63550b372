"""A table, with what is decided once for all its rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from claims.reading.fields import Field
from claims.reading.layout.glossary import english, plain
from claims.reading.layout.shapes import Shape, shape_of, telling_columns
from claims.reading.layout.tables import SAMPLE, Table, is_period
from claims.reading.layout.writer import Column, is_said
from claims.reading.routes import RouteFields, may_name_a_route, routes_among
from claims.reading.subjects import could_be_name
from claims.rules.names import Mention
from documents.outline import Segment
from documents.wording import phrase_of

_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?![\d,])")


def tell_tables_apart(grids: list["Grid"]) -> None:
    """Two sheets may give the same things under the same columns, as for two years or two regions."""
    alike: dict[str, list[Grid]] = defaultdict(list)
    for grid in grids:
        if grid.topic and not grid.names_nothing:
            alike[grid.table.header.text].append(grid)
    for group in (group for group in alike.values() if len(group) > 1):
        named = {(grid.name_in(row), grid.topic) for grid in group for row in grid.table.rows}
        shared = {name for name, count in Counter(name for name, _ in named).items() if count > 1}
        for grid in group:
            grid.shared_names = shared


class Grid:
    def __init__(self, table: Table) -> None:
        self.table, self.names, shape = table, table.names, shape_of(table)
        self.names_nothing = not shape  # then it is searched only for payment routes
        self.shape = shape or Shape(list(map(plain, table.names)))
        self.cells = table.cells
        self.topic = phrase_of(table.header.headings[-1]) if table.header.headings else ""
        self.shared_names: set[str] = set()  # that another table of the same columns has too
        self._banking = [
            at for at, attribute in enumerate(self.shape.attributes) if may_name_a_route(english(attribute))
        ]

    def routes_of(self, cells: list[str]) -> list[RouteFields]:
        """By wording. A field's key is its column, or below zero if it is another row's."""
        if self.shape.is_matrix:
            return [route for at in range(1, len(cells)) for route in self._down(cells, at)]
        columns = self._banking if self.shape.label_column is None else [self.shape.attributes.index("value")]
        fields = [Field(str(at), tuple(english(self._attribute(at, cells)).split()), cells[at]) for at in columns]
        return self._routes_among(fields)

    def payee_at(self, cells: list[str], column: int) -> Mention | None:
        if self.shape.is_matrix:
            return self.column_subject(column) if 0 < column < len(cells) else None
        return self.shape.subject_of(cells)

    def name_in(self, row: Segment) -> str:
        cells = self.cells(row)
        return " ".join(cells[at] for at in self.shape.naming or (self.shape.period_column or 0,))

    def contexts(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        shape = self.shape
        reading = "matrix" if shape.is_matrix else "" if self.names_nothing else f"{shape.naming} {shape.period_column}"
        commas = [column.wording for column in self._columns if column.has_decimal_commas]
        shared = (self.table.header.text, reading, *commas)
        for row in self.table.rows:
            telling = [self.names[at] for at in self.telling.get(row.index, ())]
            banking = map(
                str, self._banking_rows if self._banking_rows and self.cells(row) in self._banking_rows else ()
            )
            yield row.index, (*shared, *telling, *banking, *self.table_of(row).values())

    def _attribute(self, at: int, cells: list[str]) -> str:
        attribute, labelled_at = self.shape.attributes[at], self.shape.label_column
        return attribute if labelled_at is None else f"{plain(cells[labelled_at])} {attribute}".removesuffix(" value")

    def column(self, at: int, cells: list[str]) -> Column:
        if self.shape.label_column is None:
            return self._columns[at]
        return Column(self._attribute(at, cells), self.names[at])

    def table_of(self, row: Segment) -> dict[str, str]:
        return {"table": self.topic} if self.shared_names and self.name_in(row) in self.shared_names else {}

    def column_subject(self, at: int) -> Mention | None:
        name = self.names[at]
        return Mention(name=name) if could_be_name(name) and is_said(name) and not is_period(name) else None

    def _down(self, cells: list[str], at: int) -> list[RouteFields]:
        """Where each column is a payee, the bank code and the account are in different rows."""
        if not may_name_a_route(plain(cells[0])):
            return []
        others = [(-n, row) for n, row in enumerate(self._banking_rows, 1) if row != cells]
        fields = [Field(str(key), tuple(plain(row[0]).split()), row[at]) for key, row in [(at, cells), *others]]
        return [route for route in self._routes_among(fields) if fields[0] in route.fields]

    @cached_property
    def _banking_rows(self) -> list[list[str]]:
        rows = map(self.cells, self.table.rows[:SAMPLE] if self.shape.is_matrix else ())
        return [cells for cells in rows if may_name_a_route(plain(cells[0]))]

    def _routes_among(self, fields: list[Field]) -> list[RouteFields]:
        banking = [each for each in fields if may_name_a_route(each.phrase) and is_said(each.value)]
        return routes_among(banking, context=self.topic, is_given=lambda _: False) if banking else []

    @cached_property
    def has_sections(self) -> bool:
        """Where the first row has nothing but its name, it is a caption, and so are the others like it."""
        return not any(self.cells(self.table.rows[0])[1:])

    @cached_property
    def telling(self) -> dict[int, tuple[int, ...]]:
        return {} if self.names_nothing or self.shape.is_matrix else telling_columns(self.table, self.shape)

    @cached_property
    def _columns(self) -> list[Column]:
        return [
            Column(attribute, name, any(map(_DECIMAL_COMMA.search, sample)))
            for attribute, name, sample in zip(self.shape.attributes, self.names, self.table.sample, strict=True)
        ]
