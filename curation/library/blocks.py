"""Gathers a page's units into the headings, paragraphs, lists and tables that they came from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import groupby, islice, zip_longest
from uuid import UUID

from django.utils.safestring import SafeString, mark_safe

from claims.recall.cited import Cite, CitedUnit
from curation.library.frame import WITHHELD, Note, Notes, legible, margin
from curation.templatetags.ledger import badge
from documents.masking import Span
from documents.outline import Form
from documents.typeset import Setting

_DEEPEST_HEADING = 6
_TARGET = ' id="cited" tabindex="-1"'

Placed = tuple[CitedUnit, Setting]


@dataclass
class Line:
    """Its markup is made here, from escaped words: a template takes too long over a table's cells."""

    html: SafeString
    margin: str = ""  # its claims


@dataclass
class Block:
    kind: str  # heading, paragraph, list, table or data
    lines: list[Line]
    level: int = 0  # of a heading
    columns: list[Line] = field(default_factory=list)  # a table's header


class Compositor:
    """For one page. `target` is the unit that a citation points to."""

    def __init__(self, notes: Notes, target: UUID | None) -> None:
        self._notes, self._target = notes, target
        self._level, self._numbered = 1, 0

    def blocks(self, placed: Sequence[Placed]) -> Iterator[Block]:
        for _, members in groupby(_without_runs_of_withheld(placed), key=lambda each: each[1].block):
            lines = [list(line) for _, line in groupby(members, key=lambda each: each[1].line)]
            (first, setting), is_withheld = lines[0][0], len(lines) == 1 and lines[0][0][0].words is None
            if setting.form in (Form.HEADER, Form.ROW) and not is_withheld:
                yield self._table(lines)
            elif setting.form == Form.HEADING and not is_withheld:
                self._level = min(len(first.unit.headings) + 1, self._level + 1, _DEEPEST_HEADING)
                yield Block("heading", list(map(self._line, lines)), self._level)
            else:
                kind = {Form.ITEM: "list", Form.FIELD: "data"}.get(setting.form, "paragraph")
                yield Block(kind, list(map(self._line, lines)))

    def _line(self, line: list[Placed]) -> Line:
        (first, setting), sentences = line[0], []
        notes: list[Note] = []
        for cited, _ in line:
            own = self._notes.on_each(cited.cites)
            words = WITHHELD if cited.words is None else escape(legible(cited.words))
            if own:
                start = self._numbered + len(notes) + 1
                numbers = f"{start}–{start + len(own) - 1}" if len(own) > 1 else start
                # The keyboard reaches each claim by its note.
                words = f'<a href="{own[0].url}" tabindex="-1"><mark>{words}</mark></a><sup>{numbers}</sup>'
            sentences.append(f"<span{_TARGET}>{words}</span>" if cited.unit.id == self._target else words)
            notes += own
        indent = " " * min(first.unit.start - setting.line, 16) if setting.form == Form.FIELD else ""
        self._numbered += len(notes)
        return Line(mark_safe(indent + " ".join(sentences)), margin(notes, self._numbered - len(notes) + 1))

    def _table(self, lines: list[list[Placed]]) -> Block:
        first, setting = lines[0][0]
        if setting.form != Form.HEADER or first.words is None:
            return Block("table", [self._row(line, []) for line in lines])
        labels = [legible(first.words[start:end]) for start, end in setting.cells]
        return Block("table", [self._row(line, labels) for line in lines[1:]], columns=[self._row(lines[0], [], "th")])

    def _row(self, line: list[Placed], labels: list[str], tag: str = "td") -> Line:
        cells, column = [], 0
        for cited, setting in line:
            if cited.words is None:
                cells.append(f'<td colspan="{max(len(labels), len(setting.cells), 1)}">{WITHHELD}</td>')
                continue
            spans = _joined_by_masks(cited.words, setting.cells) or [((0, len(cited.words)), 1)]
            for at, (((start, end), width), following) in enumerate(zip_longest(spans, spans[1:])):
                cites = [
                    c
                    for c in cited.cites
                    if (not at or start <= c.start) and (not following or c.start < following[0][0])
                ]
                label = f' data-label="{escape(labels[column])}"' if column < len(labels) and labels[column] else ""
                words, column = self._cell(legible(cited.words[start:end]), cites), column + width
                own, wide = tag if words else "td", f' colspan="{width}"' if width > 1 else ""
                cells.append(f"<{own}{label}{wide}>{words}</{own}>")
        is_target = any(cited.unit.id == self._target for cited, _ in line)
        return Line(mark_safe(f"<tr{_TARGET if is_target else ''}>{''.join(cells)}</tr>"))

    def _cell(self, words: str, cites: list[Cite]) -> str:
        html = escape(words)
        for at, note in enumerate(self._notes.on_each(cites)):
            title = escape(f"{note.subject}: {note.attribute}")
            if at or not words:
                html += f' <a href="{note.url}" class="meta" title="{title}">{escape(note.attribute)}</a>'
            else:
                html = f'<a href="{note.url}" title="{title}"><mark>{html}</mark></a>'
            html += f" {badge(note.badge)}" if note.badge else ""
        return html


def _without_runs_of_withheld(placed: Sequence[Placed]) -> Iterator[Placed]:
    for is_withheld, run in groupby(placed, key=lambda each: each[0].words is None):
        yield from islice(run, 1 if is_withheld else None)


def _joined_by_masks(words: str, cells: list[Span]) -> list[tuple[Span, int]]:
    """Each with how many columns it takes. One mask can cover a bank code and the account beside it."""
    joined: list[tuple[Span, int]] = []
    for start, end in cells:
        if joined and words[start - 3 : start] != " | ":
            joined[-1] = (joined[-1][0][0], end), joined[-1][1] + 1
        else:
            joined.append(((start, end), 1))
    return joined
