"""Reads the units that are wanted, and says what each one's reading depends on."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from claims.reading.candidates import Candidate, Reading
from claims.reading.frames import Frame
from claims.reading.layout.bank_lines import FoundRoute
from claims.reading.layout.framing import named_owner, owner_of
from claims.reading.layout.notes import Note
from claims.reading.layout.parts import Part
from claims.reading.layout.rows import RowReader
from claims.reading.layout.survey import Survey
from claims.reading.layout.writer import Column, Writer, is_said, routes_in
from claims.reading.transcript import TooManyClaims
from claims.rules.free_text import is_free_text
from claims.rules.names import Mention
from claims.rules.states import Listing
from claims.rules.values import Value, as_text, typed


def read_layout(survey: Survey, frames: Sequence[Frame], wanted: Collection[int], *, most_claims: int) -> Reading:
    """Payment routes are left to `read_routes`."""
    writer, units = Writer(most_claims), set(wanted)
    numbers = {survey.outline.units[index].part for index in units}
    try:
        for part in survey.parts:
            if part.number in numbers:
                _read_part(part, survey.routes[part.number], frames[part.number], units, writer)
    except TooManyClaims:
        writer.reading.is_cut = True
    return writer.reading


def contexts_of(survey: Survey) -> dict[int, tuple[str, ...]]:
    """By unit. Its reading is the same while its text, its headings, its frame and this are."""
    contexts: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for part, routes in zip(survey.parts, survey.routes, strict=True):
        for note in _notes(part, routes):
            contexts[note.entry.unit.index] += note.context
        for found in routes:  # a route cites only its number, and its bank code or payee may change on another line
            contexts[found.unit.index] += (repr((found.route, found.payee, found.named_nearby, found.has_payee)),)
        for grid in part.grids:
            contexts.update(grid.contexts())
        for data in part.data():
            contexts.update(data.contexts())
    return dict(contexts)


def _notes(part: Part, routes: list[FoundRoute]) -> list[Note]:
    spent = {(entry.unit.index, entry.start) for found in routes for entry in found.parts}
    return [note for note in part.notes if (note.entry.unit.index, note.entry.start) not in spent]


def _read_part(part: Part, routes: list[FoundRoute], frame: Frame, wanted: set[int], writer: Writer) -> None:
    for note in _notes(part, routes):
        if note.entry.unit.index in wanted and (subject := note.subject or owner_of(frame, note.entry.unit)):
            write = _write_item if note.cells else _write
            write(note, subject, note.qualifiers | (frame.qualifiers if note.is_of_paper else {}), writer)
    for grid in part.grids:
        is_named = named_owner(frame, grid.table.header) is not None
        reader = RowReader(grid, owner_of(frame, grid.table.header), writer, is_owner_named=is_named)
        for row in grid.table.rows:
            if row.index in wanted:
                reader.read(row)
    for data in part.data():
        read = data.read(owner_of(frame, data.units[0]), frame.title, wanted.__contains__, writer.room)
        for candidate in read.candidates:
            if not candidate.route:
                writer.keep(candidate)
        if read.is_cut:
            raise TooManyClaims


def _write(note: Note, subject: Mention, qualifiers: dict[str, str], writer: Writer) -> None:
    entry = note.entry
    is_name = note.attribute == "name" and not entry.label
    if is_name and subject.name != entry.text:
        return  # the caller named the issuer otherwise
    column = Column(note.attribute, entry.label or note.attribute)
    if candidate := writer.add(subject, column, entry.whole, entry.unit.index, entry.span, qualifiers):
        candidate.is_name = is_name


def _write_item(note: Note, subject: Mention, qualifiers: dict[str, str], writer: Writer) -> None:
    cells = [(name, text) for name, text in note.cells if is_said(text)]
    if cells and not routes_in(note.entry.text):
        shown = ", ".join(f"{name}: {text}" if name else text for name, text in cells)
        value = Value(as_text(shown).shown, "|".join(sorted(f"{name}={typed(text).key}" for name, text in cells)))
        leaves = tuple(text for _, text in cells)
        item = Candidate(subject, note.attribute, value, note.entry.unit.index, note.attribute, leaves, qualifiers)
        item.listing, item.span, item.is_free_text = Listing.PART, note.entry.span, any(map(is_free_text, leaves))
        writer.keep(item)
