"""A document's units, each with its place in the text and in the document's structure."""

from dataclasses import dataclass
from enum import StrEnum


class Form(StrEnum):
    HEADING = "heading"
    SENTENCE = "sentence"
    ITEM = "item"  # a list item, or one of its sentences
    LINE = "line"  # stands alone and is no sentence: `key: value`, an address line, text set side by side
    HEADER = "header"  # a table's column names
    ROW = "row"
    FIELD = "field"  # a line of JSON


PROSE = (Form.SENTENCE, Form.ITEM)


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    start: int  # within the unit

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Segment:
    index: int
    start: int  # within the document's text
    text: str
    form: Form
    headings: tuple[str, ...]  # outermost first; a heading's own path ends with itself
    block: int  # equal for the units of one paragraph, list, table or JSON value
    part: int  # the body is 0; each further sheet or attachment counts up
    lead: int | None = None  # the index of a row's header, or of the sentence that introduces a list

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def cells(self) -> list[Cell]:
        """A row's cells, or what stands side by side on a line."""
        is_row = self.form in (Form.ROW, Form.HEADER)
        inner, separator, start = (self.text[2:-2], " | ", 2) if is_row else (self.text, "\t", 0)
        cells = []
        for text in inner.split(separator):
            cells.append(Cell(text, start))
            start += len(text) + len(separator)
        return cells


@dataclass(frozen=True)
class Outline:
    text: str
    units: list[Segment]
