"""A document's layout, worked out once for all who read it."""

from claims.reading.layout.bank_lines import routes_of_lines
from claims.reading.layout.grids import tell_tables_apart
from claims.reading.layout.parts import parts_of
from documents.outline import Outline


class Survey:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.parts = outline, parts_of(outline)
        self.routes = list(map(routes_of_lines, self.parts))  # by the part's number
        tell_tables_apart([grid for part in self.parts for grid in part.grids])
