"""Finds a model's quotation in the text that it claims to come from."""

import re
from typing import NamedTuple

import regex

# Scripts that are written without spaces have no edge of a word to check.
_LETTER = r"[[\p{L}\p{M}\p{N}_]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]]"
# Matches at a place inside a word or an amount: "non-|refundable", "10|,000", "$|10", "-|5", "$12| million".
_INSIDE = regex.compile(
    rf"(?<={_LETTER})(?=[-.@]?{_LETTER})|(?<={_LETTER}[-.@])(?={_LETTER})"
    r"|(?<=\d)(?=[,:/]\d| \d{3}\b| ?%| ?\p{Sc}(?!\d)| (?i:thousand|million|billion|bn|mn)\b)"
    r"|(?<=\d[,:/]|\p{Sc}|(?<!\w)[-−.])(?=\d)|(?<=\d )(?=\d{3}\b)|(?<=\p{Lu}|(?<!\w)[-−])(?=\p{Sc})",
    regex.V1,
)
_HIDDEN = re.compile(r"\[REDACTED[^\]]*\]?|<[A-Z_]+_\d+>|•*\bEnds \w{4}\b|•{2,}(?:Ends )?\w*")


class Unfounded(Exception):
    """The text does not bear out what the model said."""


class Quote(NamedTuple):
    text: str  # in the document's own characters
    start: int
    end: int


def quotes_in(text: str, words: str) -> list[Quote]:
    """Whole words only, whatever their case and spacing, and never what the scan or the mask has hidden."""
    if not any(map(str.isalnum, words)) or len(words) > 2 * len(text):
        return []
    pattern = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words.split())
    hidden = [match.span() for match in _HIDDEN.finditer(text)]
    return [
        Quote(match[0], *match.span())
        for match in re.finditer(pattern, text, re.IGNORECASE)
        if not any(_INSIDE.match(text, edge) for edge in match.span())
        and not any(start < match.end() and match.start() < end for start, end in hidden)
    ]


def quote_in(text: str, words: str) -> Quote:
    if quotes := quotes_in(text, words):
        return quotes[0]
    raise Unfounded
