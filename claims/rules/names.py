"""How an entity is named, and the keys by which a name or an id is found again."""

import re
import unicodedata
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import regex

from documents.wording import vocabulary

LONGEST_KEY = 200

# Scripts that are written without spaces give a token for each character.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_TOKEN = regex.compile(
    rf"{_UNSPACED}|[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+(?:(?<=\p{{L}})#(?!\d))?(?:\+{{1,2}}(?![\w+]))?|&", regex.V1
)
_BEFORE_A_NUMBER = vocabulary("id number no nr")
# Only forms that are not also a word or a family name: a wrong merge costs more than a missed one.
_LEGAL_SUFFIX = re.compile(
    r"(?:(?:[\s,]+(?:&\s|and\s)?\(?(?:l\.?t\.?d|limited|pty|proprietary|pte|pvt|l\.?l\.?[cp]|l\.?p|inc|incorporated"
    r"|corp|corporation|(?<!, )co|p\.?l\.?c|gmbh|mbh|ag|(?<!\d )kg|ug|s\.a|s\.?a\.?r\.?l|s\.a\.s|s\.?r\.?l|s\.p\.a"
    r"|b\.?v|n\.?v|a/s|aps"
    r"|oyj?|sdn|bhd|k\.k|ltda|(?-i:SA|SAS|SE|AB|AS))\.?\)?|株式会社|有限会社|股份有限公司|有限责任公司|有限公司)){1,5}$|^(?:株式会社|有限会社)",
    re.IGNORECASE,
)
_SHORTEST_NUMBER_KNOWN_ALONE = 6


class Token(NamedTuple):
    piece: str  # what it adds to a key
    start: int
    end: int
    begins_word: bool  # false inside an id such as INV-0042


def tokens_of(text: str) -> list[Token]:
    """Offsets are into `normal_form(text)`."""
    text = normal_form(text)
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text, concurrent=False):
        piece = "and" if match[0] == "&" else match[0].casefold()
        gap = text[tokens[-1].end : match.start()] if tokens else " "
        if piece[0].isdigit() and len(tokens) > 1 and tokens[-1].piece in _BEFORE_A_NUMBER:
            tokens.pop()
        last = tokens[-1].piece[-1] if tokens else ""
        is_inside = gap in ("_", "@") or (gap in ("-", ".") and (last.isdigit() or piece[0].isdigit()))
        # Without the dot, 1.2 and 12 would be one key.
        tokens.append(Token("." * (last.isdigit() and piece[0].isdigit()) + piece, *match.span(), not is_inside))
    return tokens


def normal_form(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def key_of(text: str) -> str:
    """The same whatever the case, spacing and punctuation."""
    return "".join(token.piece for token in tokens_of(text[: 2 * LONGEST_KEY]))[:LONGEST_KEY]


def without_legal_suffix(name: str) -> str:
    return _LEGAL_SUFFIX.sub("", " ".join(normal_form(name[:LONGEST_KEY]).split())) or name


def name_key(name: str) -> str:
    return key_of(without_legal_suffix(name))


def later_word_keys(name: str) -> list[str]:
    """Keys from each later word on, by which "freight" finds Ashgrove Freight."""
    tokens = tokens_of(without_legal_suffix(name))[:8]
    tails = ["".join(token.piece for token in tokens[at:]) for at in range(1, len(tokens)) if tokens[at].begins_word]
    return [tail.lstrip(".")[:LONGEST_KEY] for tail in tails if len(tail) > 1]


@dataclass(frozen=True)
class Mention:
    """An entity as one source names it: by an id, a name, or both."""

    kind: str = ""
    id: str = ""
    name: str = ""
    aliases: tuple[str, ...] = ()
    id_kind: str = ""  # where the id is not the kind's main one, as an invoice's number is not

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Mention":
        return replace(cls(**stored), aliases=tuple(stored["aliases"]))

    @cached_property
    def stored(self) -> dict[str, Any]:
        return asdict(self)

    @cached_property
    def is_bare(self) -> bool:
        """An id such as 42 means something only within its kind."""
        return self.id.isdigit() or 0 < len(self.id) <= 2

    @cached_property
    def identifier(self) -> str:
        """Equal for two mentions of one id. Case counts only in ids that mix it, as Salesforce's do."""
        exact = self.id if self.id not in (self.id.upper(), self.id.title()) else self.id.lower()
        return f"{self.kind} {exact}" if self.is_bare else exact

    @cached_property
    def id_keys(self) -> tuple[str, ...]:
        if not self.is_bare:
            return (key_of(self.id),) if self.id else ()
        spellings = [f"{self.kind} {self.id}", f"{self.kind.rpartition(' ')[2]} {self.id}"]
        if len(self.id) >= _SHORTEST_NUMBER_KNOWN_ALONE:
            spellings.append(self.id)
        return tuple(dict.fromkeys(map(key_of, spellings)))

    @cached_property
    def name_keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for name in (self.name, *self.aliases) if (key := name_key(name))))

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.id_keys[:1] + self.name_keys))

    @property
    def told_apart_by(self) -> str:
        return f"{self.kind} {self.id}".strip() if self.is_bare else self.id

    @property
    def label(self) -> str:
        return (self.name or next(iter(self.aliases), "") or self.told_apart_by)[:LONGEST_KEY]
