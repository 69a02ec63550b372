"""The most that one file may hold. Below these, time and memory grow in step with the file."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from documents.formats.errors import Unreadable
from hyperstruck import jsontext

_MIB = 1024 * 1024
_spent: ContextVar[Counter[str]] = ContextVar("spent")


@dataclass(frozen=True)
class Limit:
    most: int
    what: str
    unit: int = 1

    def check(self, amount: int) -> None:
        if amount > self.most * self.unit:
            raise Unreadable(f"The file is over the limit of {self.most:,} {self.what}.")

    def spend(self, amount: int) -> None:
        """Adds to the file's running total."""
        spent = _spent.get()
        spent[self.what] += amount
        self.check(spent[self.what])


@contextmanager
def one_allowance() -> Iterator[None]:
    """A mail shares its totals with its attachments, or a hundred of them could cost a hundred times the limit."""
    token = _spent.set(_spent.get(Counter()))
    try:
        yield
    finally:
        _spent.reset(token)


FILE_BYTES = Limit(25, "MiB", _MIB)
EXPANDED_BYTES = Limit(100, "MiB when unpacked", _MIB)
ARCHIVE_PARTS = Limit(10_000, "parts in an archive")
CHARACTERS = Limit(5_000_000, "characters of text")
PAGES = Limit(2_000, "pages")
CELLS = Limit(5_000_000, "table cells")
COLUMNS = Limit(1_000, "columns in a table of HTML or Markdown")
TAGS = Limit(3_000_000, "tags")
TAG_DEPTH = Limit(200, "levels of nested tags")
ATTRIBUTES = Limit(500, "attributes on one tag")
STYLE_CHARACTERS = Limit(2_000_000, "characters of style rules")
STYLE_STEPS = Limit(20_000_000, "steps in matching style rules")
JSON_VALUES = Limit(jsontext.MOST_VALUES, f"{jsontext.VALUES} in JSON")
JSON_DEPTH = Limit(32, "levels of nested JSON")
ATTACHMENTS = Limit(100, "attachments")
MAIL_PARTS = Limit(2_000, "parts in a mail")
MAIL_PART_DEPTH = Limit(30, "levels of nested parts in a mail")
MAIL_DEPTH = Limit(5, "levels of mail attached to mail")
