"""A word of a sentence, which may be a whole name, amount, date or address."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    PLAIN = ""
    MASK = "mask"  # never a name or a value: a redaction, a masked account, "Figure 2"
    EMAIL = "email"
    URL = "url"
    ADDRESS = "address"
    TERMS = "terms"
    DATE = "date"
    PHONE = "phone"
    HOURS = "hours"
    CLOCK = "clock"
    FREQUENCY = "frequency"
    DAY = "day"
    MONEY = "money"
    PERCENT = "percent"
    DURATION = "duration"
    QUANTITY = "quantity"
    NUMBER = "number"
    CODE = "code"
    NAME = "name"
    THING = "thing"  # a short phrase of ordinary words


AMOUNTS = frozenset({Kind.MONEY, Kind.PERCENT, Kind.DURATION, Kind.QUANTITY, Kind.NUMBER})
TIMES = frozenset({Kind.DATE, Kind.HOURS, Kind.CLOCK, Kind.FREQUENCY, Kind.DAY})
TYPED = frozenset(Kind) - {Kind.PLAIN, Kind.MASK, Kind.NAME, Kind.THING}


@dataclass(slots=True, eq=False)
class Word:
    sentence: str
    start: int
    end: int
    kind: Kind = Kind.PLAIN
    lower: str = ""  # empty for a name or a value, so that Will and May are never taken for grammar
    lemma: str = ""
    tag: str = ""
    dep: str = ""
    begins_subject: bool = False

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]


_NO_WORD = Word("", 0, 0)


def nth(words: list[Word], at: int) -> Word:
    """Past either end is a word that matches nothing, so a rule can look about without counting first."""
    return words[at] if 0 <= at < len(words) else _NO_WORD


def find(words: list[Word], is_wanted: Callable[[Word], object]) -> int:
    """The index of the first such word, or else the number of words."""
    return next((at for at, word in enumerate(words) if is_wanted(word)), len(words))


def first_of(words: list[Word], *kinds: Kind) -> Word | None:
    return next((word for word in words if word.kind in kinds), None)


def joined(words: list[Word], kind: Kind) -> Word:
    return Word(words[0].sentence, words[0].start, words[-1].end, kind, tag=words[-1].tag)


def text_of(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def shape_of(words: list[Word]) -> str:
    """For patterns to search: "free shipping on orders over <money>"."""
    return " ".join(word.lower or f"<{word.kind}>" for word in words)
