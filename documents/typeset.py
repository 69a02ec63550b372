"""How stored units are laid out, read off the marks around them. It gives no words, since those must be masked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from documents.blocks import DATA_FENCE, HEADER_RULE
from documents.masking import Span
from documents.models import Text, Unit
from documents.outline import Form, Segment
from documents.quotes import unless_withdrawn
from documents.withdrawal import Withdrawn

_HEADING = re.compile(r"#{1,6} ")


@dataclass(frozen=True, slots=True)
class Setting:
    form: Form  # of its line. One that stands alone counts as a sentence.
    block: int  # where its paragraph, list, table or JSON value begins
    line: int  # where its line does
    cells: list[Span]  # of a row


class Typeset:
    def __init__(self, text: Text) -> None:
        if (stored := unless_withdrawn(text)) is None:
            raise Withdrawn
        self._text = stored

    def settings(self, units: Sequence[Unit]) -> Iterator[Setting]:
        """For units in their order. Each stretch of the text is searched once."""
        block = line = searched = 0
        for unit in units:
            if not unit.words_id:  # a tool result's field, which has no marks
                yield Setting(Form.FIELD, 0, unit.start, [])
                continue
            block = max(block, self._after("\n\n", searched, unit.start))
            line, searched = max(line, self._after("\n", searched, unit.start)), unit.start
            form = self._form(block, line)
            is_row = form in (Form.HEADER, Form.ROW) and unit.start == line
            row = Segment(unit.index, unit.start, self._text[unit.start : unit.end], form, (), block, 0)
            yield Setting(form, block, line, [cell.span for cell in row.cells] if is_row else [])

    def header_over(self, unit: Unit) -> int | None:
        """The index that its table's column names have, unless a row between them was too long for one unit."""
        (setting,) = self.settings([unit])
        if setting.form != Form.ROW or self._form(setting.block, setting.block) != Form.HEADER:
            return None
        return unit.index - self._text.count("\n", setting.block, setting.line) + 1

    def count_cells(self) -> int:
        """Near enough: any bar counts as a cell's edge."""
        return self._text.count("|")

    def _after(self, mark: str, start: int, end: int) -> int:
        found = self._text.rfind(mark, start, end)
        return found + len(mark) if found >= 0 else 0

    def _form(self, block: int, line: int) -> Form:
        text = self._text
        if text.startswith(DATA_FENCE, block):
            return Form.FIELD
        if text.startswith("|", line):
            has_rule = line == block and text.startswith(HEADER_RULE, text.find("\n", line) + 1)
            return Form.HEADER if has_rule else Form.ROW
        if text.startswith("- ", line):
            return Form.ITEM
        return Form.HEADING if _HEADING.match(text, line) else Form.SENTENCE
