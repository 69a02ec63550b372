"""What an entry says, and of whom, before its value is typed."""

from collections import defaultdict
from dataclasses import dataclass, field

from claims.reading.layout.pieces import Entry
from claims.rules.names import Mention


@dataclass(slots=True)
class Note:
    entry: Entry
    attribute: str
    subject: Mention | None = None  # None leaves it to the frame
    qualifiers: dict[str, str] = field(default_factory=dict)
    is_of_paper: bool = False  # true of this invoice only, so it takes the frame's qualifiers
    cells: tuple[tuple[str, str], ...] = ()  # of a line item, each under its column's name

    @property
    def context(self) -> tuple[str, ...]:
        subject = (self.subject.id, self.subject.name) if self.subject else ()
        names = (name for name, _ in self.cells)
        words = (self.entry.label, self.attribute, *subject, *self.qualifiers.values(), *self.entry.rest, *names)
        return (*filter(None, words), *["of this paper"] * self.is_of_paper)


def rivals_among(notes: list[Note]) -> list[list[Note]]:
    """The groups of notes that give one line several values."""
    lines: dict[object, list[Note]] = defaultdict(list)
    for note in notes:
        lines[note.subject, note.attribute, *note.qualifiers.items()].append(note)
    return [line for line in lines.values() if len({note.entry.text for note in line}) > 1]
