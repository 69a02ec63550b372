"""Reads noun phrases: whose attribute a phrase names, and the values that a run of words gives."""

from dataclasses import dataclass, field

from claims.reading.prose.words import AMOUNTS, TIMES, TYPED, Kind, Word, joined, text_of
from documents.wording import vocabulary

WE = vocabulary("we our us")
PERSONAL = vocabulary("he she his her")
PRONOUNS = PERSONAL | vocabulary("it its they their")
# "The company" stands for a name, as "it" does.
STAND_FOR_NAMES = vocabulary(
    "company firm business supplier vendor organisation organization carrier clinic contractor provider group practice"
    " manufacturer retailer agency charity hotel school platform product"
)
_ARTICLES = vocabulary("the a an each every all this any both")
_NO_PART = vocabulary("new current former previous old updated revised existing present usual own latest")
_VAGUE = vocabulary(
    "it this that these those them you your yours me my us our ours him something anything nothing everything everyone"
    " anyone someone some many much more most few several other others such same following various certain no one thing"
    " things lot lots way ways what which who how there here above below"
)
_OWNING = vocabulary("of for at with in from to on under")
_FILLERS = vocabulary(
    "now currently still just only also always usually normally typically strictly exactly back up down"
)
_PLACES = vocabulary("city town country continent state region village laws law language sport position field religion")
_LONGEST = 6


@dataclass(slots=True)
class Phrase:
    owner: Word | None = None  # a name or a pronoun
    words: list[Word] = field(default_factory=list)  # what of the owner's it speaks of
    qualifiers: dict[str, str] = field(default_factory=dict)
    article: str = ""

    @property
    def is_named(self) -> bool:
        return self.owner is not None and self.owner.lower not in WE

    @property
    def head(self) -> str:
        before_of = next((at for at, word in enumerate(self.words) if word.lower == "of"), len(self.words))
        return self.words[before_of - 1].text.lower() if self.words else ""


def phrase_in(words: list[Word]) -> Phrase | None:
    """None unless all of the words make one simple noun phrase."""
    phrase = Phrase()
    if words and words[0].lower in _ARTICLES | {"no"}:
        phrase.article, words = words[0].lower, words[1:]
    if len(words) == 2 and words[1].kind == Kind.CODE and is_nominal(words[0]):
        words = words[1:]  # "invoice INV-42" is known by its number
    elif len(words) > 2 and words[1].kind == Kind.CODE and words[2].tag == "POS":
        words = words[1:]
    if not words:
        return None
    is_possessive = len(words) > 1 and words[1].lower in ("'s", "'")
    stands_in = phrase.article in ("the", "this") and words[0].lower in STAND_FOR_NAMES
    if _names(words[0]) or words[0].lower in WE | PRONOUNS or (stands_in and (is_possessive or len(words) == 1)):
        phrase.owner, words = words[0], words[1 + is_possessive :]
    nouns = _count_nouns(words, has_names=phrase.owner is not None and (is_possessive or bool(phrase.owner.lower)))
    phrase.words, words = [word for word in words[:nouns] if word.lower not in _NO_PART], words[nouns:]
    if words[:1] and words[0].lower == "'s" and phrase.words and (inner := phrase_in(words[1:])) and not inner.owner:
        phrase.words, words = phrase.words + inner.words, []
    while words:
        if not (phrase.words or phrase.owner) or not (words := _attach(phrase, words)) and words is None:
            return None
    return phrase if len(phrase.words) <= _LONGEST and (phrase.owner or phrase.words) else None


def _attach(phrase: Phrase, words: list[Word]) -> list[Word] | None:
    """Takes in one prepositional phrase, and gives what is left."""
    preposition = words[0].lower
    end = next((at for at in range(2, len(words)) if words[at].lower in _OWNING), len(words))
    inner = phrase_in(words[1:end]) if preposition in _OWNING | {"per"} else None
    if not inner:
        is_bound = preposition in ("over", "under", "above", "below") and len(words) == 2 and words[1].kind in AMOUNTS
        phrase.qualifiers["for"] = f"{phrase.qualifiers.get('for', '')} {text_of(words)}".strip()
        return [] if is_bound else None
    if not phrase.words:
        return [] if preposition in ("in", "of", "at", "from") and end == len(words) else None
    if inner.is_named and not phrase.is_named:
        phrase.owner = inner.owner
        if inner.words:
            phrase.qualifiers["for"] = text_of(inner.words)
    elif preposition in ("of", "per") and not inner.owner and not inner.article:
        phrase.words += [words[0], *inner.words]
    elif inner.words or inner.is_named:
        phrase.owner = phrase.owner or inner.owner
        if not (inner.article == "this" and len(inner.words) == 1):
            phrase.qualifiers["for"] = text_of(inner.words if not inner.is_named else words[1:end])
    return words[end:]


def _names(word: Word) -> bool:
    return word.kind in (Kind.NAME, Kind.ADDRESS) or (word.kind == Kind.CODE and not word.text[0].isdigit())


def is_nominal(word: Word) -> bool:
    is_content = (
        word.tag.startswith(("NN", "JJ")) or word.tag in ("VBG", "VBN", "FW") or word.dep in ("compound", "amod")
    )
    return (
        not word.kind and (is_content or "-" in word.lower[1:]) and word.lower not in _VAGUE and word.lower[0].isalpha()
    )


def _count_nouns(words: list[Word], *, has_names: bool = True) -> int:
    for at, word in enumerate(words):
        is_participle = at and word.tag in ("VBG", "VBN") and words[at - 1].tag in ("NNS", "NNP") and word.dep != "amod"
        if is_participle or not (is_nominal(word) or (has_names and word.kind in (Kind.NAME, Kind.CODE))):
            return at
    return len(words)


def without_fillers(words: list[Word]) -> list[Word]:
    return words[next((at for at, word in enumerate(words) if word.lower not in _FILLERS), len(words)) :]


def values_in(words: list[Word]) -> tuple[list[Word], list[Word]]:
    """The value or the list of values that the words begin with, and the words after it."""
    values: list[Word] = []
    rest, is_closed = words, False
    while (found := _value_at(words)) and not (values and _is_unlike(values[0], found[0])):
        values.append(found[0])
        rest = found[1]
        links = [word.lower for word in rest[:2] if word.lower in (",", "and", "or")] if rest else []
        if is_closed or not links or rest[0].lower != links[0]:
            break
        is_closed, words = links != [","], rest[len(links) :]
    if len(values) > 1 and not is_closed:  # "Austin, Texas" is one place
        is_place = all(value.kind == Kind.NAME for value in values) and len(values) <= 3
        return [joined(values, Kind.NAME)] if is_place else values[:1], rest
    return values, rest


def _is_unlike(first: Word, other: Word) -> bool:
    return first.kind != other.kind and bool({first.kind, other.kind} & TYPED)


def _value_at(words: list[Word]) -> tuple[Word, list[Word]] | None:
    while words and words[0].lower in _ARTICLES | _FILLERS:
        words = words[1:]
    if len(words) > 2 and words[0].lower in _PLACES and words[1].lower == "of":
        words = words[2:]
    if len(words) > 1 and words[0].lower in ("over", "under") and words[1].kind in AMOUNTS:
        return joined(words[:2], words[1].kind), words[2:]
    if words and words[0].kind in TYPED and not (words[0].kind == Kind.CODE and _count_nouns(words[1:2])):
        end = _end_of_typed(words)
        is_hours = any(word.kind == Kind.HOURS for word in words[:end])
        return joined(words[:end], Kind.HOURS if is_hours else words[0].kind), words[end:]
    end = _count_nouns(words)
    if end and end + 1 < len(words) and words[end].kind == Kind.NUMBER and not _count_nouns(words[end + 1 :]):
        end += 1
    elif end and end + 1 == len(words) and words[end].kind == Kind.NUMBER:  # "port 8443"
        return joined(words, Kind.CODE), []
    elif end and end + 1 < len(words) and words[end].lower == "of" and (more := _count_nouns(words[end + 1 :])):
        end += 1 + more
    if not 0 < end <= _LONGEST or (end < len(words) and words[end].lower in ("'s", "of")):
        return None
    is_name = words[0].kind == words[end - 1].kind == Kind.NAME
    value = joined(words[:end], Kind.NAME if is_name else Kind.THING)
    value.tag = words[end - 1].tag
    return value, words[end:]


def _end_of_typed(words: list[Word]) -> int:
    """A value is whole: "100 records a page", "Monday to Friday, 9 am to 5 pm", "30 days from the invoice date"."""
    kind, end = words[0].kind, 1
    if kind == Kind.NUMBER:
        end += _count_nouns(words[1:4], has_names=False)
        if end > 1 and end + 1 < len(words) and words[end].lower in ("a", "an", "per", "each", "/"):
            end += 1 + nouns if (nouns := _count_nouns(words[end + 1 : end + 2])) else 0
    elif kind in TIMES - {Kind.FREQUENCY}:
        gap = int(len(words) > 2 and words[1].lower in (",", "at", "on", "from"))
        kinds = {kind, words[1 + gap].kind} if len(words) > 1 else set()
        end += (
            1 + gap
            if Kind.DAY in kinds and kinds & {Kind.HOURS, Kind.CLOCK} and not (gap and Kind.CLOCK in kinds)
            else 0
        )
    elif kind == Kind.DURATION and len(words) > 2 and words[1].lower in ("from", "after", "before"):
        start = 2 + (words[2].lower == "the")
        end = start + nouns if (nouns := _count_nouns(words[start:], has_names=False)) else 1
    elif kind == Kind.MONEY and len(words) > 2 and words[1].lower in ("plus", "including", "excluding"):
        end += 2 * (words[2].lower in ("gst", "vat", "tax"))
    return end


def slots_in(words: list[Word]) -> list[tuple[str, list[Word]]]:
    """What follows a verb, cut at each preposition. The direct object's is empty."""
    slots: list[tuple[str, list[Word]]] = [("", [])]
    for at, word in enumerate(words):
        is_bound = word.lower in ("over", "under") and at + 1 < len(words) and words[at + 1].kind in AMOUNTS
        if (
            word.tag in ("IN", "TO", "RP")
            and word.lower not in ("", "per")
            and not is_bound
            and (word.lower != "of" or not at)
        ):
            slots.append((word.lower, words[at + 1 :]))
        elif at and (word.kind == Kind.FREQUENCY or word.lower == "every" or word.kind == Kind.HOURS):
            slots.append(("", words[at:]))
    slots[0] = ("", words)
    return slots


def up_to_preposition(words: list[Word]) -> list[Word]:
    ends = (at for at, word in enumerate(words) if word.tag in ("IN", "TO", "RP", ",") or word.kind == Kind.FREQUENCY)
    return words[: next((at for at in ends if words[at].lower != "of"), len(words))]
