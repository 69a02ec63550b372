"""Reads a noun phrase: whose it is, and which of their attributes it names."""

from dataclasses import dataclass, field

from claims.reading.prose.nouns import ATTRIBUTES, PRONOUNS, ROLES, STAND_FOR_NAMES, WE, is_among, is_empty
from claims.reading.prose.words import AMOUNTS, TIMES, Kind, Word, find, nth, shape_of, text_of
from documents.wording import vocabulary

ARTICLES = vocabulary("the a an each every all this any both")
_NO_PART = vocabulary("new current former previous old updated revised existing present usual own latest")
_VAGUE = vocabulary(
    "it this that these those them you your yours me my us our ours him something anything nothing everything everyone"
    " anyone someone some many much more most few several other others such same following various certain no one thing"
    " things lot lots what which who how there here above below today tomorrow yesterday now instead only effective"
    " typical replacing succeeding"
)
_SPANS_OF_TIME = vocabulary("week month year quarter spring summer autumn winter term night time")
_OWNING = vocabulary("of for at with in from to on under per by")
_BOUNDS = vocabulary("over under above below")
_THE_DOCUMENT = vocabulary("agreement contract policy terms document lease")
_NOUNS_PLACES = ("compound", "amod", "nsubj", "nsubjpass", "csubj")
LONGEST = 6


@dataclass(slots=True)
class Phrase:
    owner: Word | None = None  # a name or a pronoun
    words: list[Word] = field(default_factory=list)  # what of the owner's it speaks of
    case: str = ""  # what narrows it: "contractors" in "the notice period for contractors"
    article: str = ""

    @property
    def is_named(self) -> bool:
        return self.owner is not None and self.owner.lower not in WE

    @property
    def head(self) -> str:
        return nth(self.words, find(self.words, lambda word: word.lower in ("of", "per")) - 1).text.lower()

    @property
    def is_attribute(self) -> bool:
        return is_among(self.head, ATTRIBUTES)

    @property
    def is_empty(self) -> bool:
        """True of "the result", but not of "the test result"."""
        return is_empty(self.text) and not (
            nth(self.words, len(self.words) - 2).tag == "NN" and not is_empty(self.words[-2].text)
        )

    @property
    def text(self) -> str:
        return text_of(self.words)


def phrase_in(words: list[Word]) -> Phrase | None:
    """None unless all of the words make one simple noun phrase."""
    if [word.lower for word in words[1:4]] == ["name", "of", "the"]:
        words = words[3:]
    phrase = Phrase(article=nth(words, 0).lower if nth(words, 0).lower in ARTICLES | {"no", "these"} else "")
    words = words[bool(phrase.article) :]
    if len(words) == 1 and words[0].lower in _THE_DOCUMENT and phrase.article in ("this", "these"):
        return phrase
    whole = words[:-2] if shape_of(words[-2:]) in ("this week", "this month") else words
    words = _take_owner(phrase, whole)
    nouns = count_nouns(words, has_names=phrase.owner is not None and not (whole[0].kind and nth(whole, 1).kind))
    if nouns and nth(words, nouns).lower == "'s":  # "the warehouse's capacity"
        words = words[:nouns] + words[nouns + 1 :]
        nouns = count_nouns(words)
    phrase.words, words = [word for word in words[:nouns] if word.lower not in _NO_PART], words[nouns:]
    if nth(words, 0).tag in ("VBN", "JJR") and phrase.words:
        if shape_of(words[2:]) not in ("<name>", "the <name>"):  # "orders placed before noon"
            phrase.case = f"{phrase.text.lower()} {text_of(words)}"
            return phrase if len(words) <= LONGEST and words[-1].kind in AMOUNTS | TIMES else None
        words = words[1:]  # "tokens issued by Authly"
    while words:
        end = 2 + find(words[2:], lambda word: word.lower in _OWNING | _BOUNDS)
        if not _attach(phrase, words[:end]):
            return None
        words = words[end:]
    return phrase if len(phrase.words) <= LONGEST and (phrase.owner or phrase.words) else None


def _take_owner(phrase: Phrase, words: list[Word]) -> list[Word]:
    if nth(words, 1).kind == Kind.CODE and is_nominal(words[0]) and not count_nouns(words[2:]):
        words = words[1:]  # "invoice INV-42" is known by its number
    first, is_possessive = nth(words, 0), nth(words, 1).lower in ("'s", "'")
    is_name = first.kind in (Kind.NAME, Kind.ADDRESS) or (first.kind == Kind.CODE and not first.text[0].isdigit())
    stands_in = phrase.article in ("the", "this") and first.lower in STAND_FOR_NAMES
    if not (is_name or (stands_in and (is_possessive or not words[1:])) or first.lower in WE | PRONOUNS):
        return words
    phrase.owner = first
    return words[1 + is_possessive :]


def _attach(phrase: Phrase, words: list[Word]) -> bool:
    """Takes in one prepositional phrase, if it can."""
    preposition = words[0].lower
    if preposition in _BOUNDS and len(words) == 2 and words[1].kind in AMOUNTS and phrase.words:
        phrase.case = f"{phrase.case or phrase.text.lower()} {text_of(words)}"
        return True
    inner = phrase_in(words[1:]) if preposition in _OWNING else None
    if not inner or not phrase.words:  # "Mei Tanaka of Harlow Freight" is Mei Tanaka
        return bool(inner and phrase.owner and preposition in ("in", "of", "at", "from"))
    is_owner = inner.is_named and not phrase.is_named
    phrase.owner = inner.owner if is_owner else phrase.owner or inner.owner
    if inner.words and preposition in ("of", "per") and (not inner.article or not phrase.is_attribute):
        phrase.words += [words[0], *inner.words]
    elif inner.is_named and not is_owner:
        phrase.case = text_of(words[1 + bool(inner.article) :])
    elif inner.words and inner.article != "this":
        phrase.case = inner.text
    return True


def is_nominal(word: Word) -> bool:
    is_content = word.tag[:2] in ("NN", "JJ") or word.tag in ("VBG", "VBN", "FW") or word.dep in _NOUNS_PLACES
    is_content = is_content and word.tag not in ("DT", "PRP", "EX", "WDT", "WP")
    is_content = is_content or "-" in word.lower or word.lower in ROLES
    return is_content and word.lower[:1].isalpha() and word.lower not in _VAGUE


def count_nouns(words: list[Word], *, has_names: bool = False) -> int:
    """How many of the first words are nouns and what modifies them."""
    for at, word in enumerate(words):
        follows_noun = nth(words, at - 1).tag[:2] == "NN" and word.dep not in ("amod", "compound", "nsubj", "dobj")
        is_participle = follows_noun and (word.tag in ("VBN", "JJ") or word.lower in ("including", "starting"))
        following = nth(words, at + 1)
        is_when = word.lower in ("next", "last") and (following.lower in _SPANS_OF_TIME or bool(following.kind))
        if is_participle or is_when or not (is_nominal(word) or (has_names and word.kind in (Kind.NAME, Kind.CODE))):
            return at
    return len(words)


def slots_in(words: list[Word]) -> list[tuple[str, list[Word]]]:
    """What follows a verb: each preposition, with all the words after it. The direct object has none."""
    slots = [("", words)]
    for at, word in enumerate(words):
        following = nth(words, at + 1)
        is_bound = word.lower in _BOUNDS and following.kind in AMOUNTS
        is_preposition = word.lower and word.tag in ("IN", "TO", "RP") and (word.lower not in ("of", "per") or not at)
        if is_preposition and not is_bound:
            slots.append((word.lower, words[at + 1 :]))
        elif at and _stands_alone(word, following):
            slots.append(("", words[at:]))
    return slots


def after(words: list[Word], *prepositions: str) -> list[Word]:
    return next((rest for preposition, rest in slots_in(words) if preposition in prepositions), [])


def up_to_preposition(words: list[Word]) -> list[Word]:
    for at, word in enumerate(words):
        if (word.tag in ("IN", "TO", "RP", ",", ":") and word.lower != "of") or _stands_alone(word, nth(words, at + 1)):
            return words[:at]
    return words


def _stands_alone(word: Word, following: Word) -> bool:
    """It follows a verb's object with no preposition: "monthly", "every Friday", "up to $500"."""
    is_marked = word.kind and word.text.startswith(("up to", "every ", "between "))
    return bool(word.kind == Kind.FREQUENCY or is_marked or (word.lower, following.kind) == ("every", Kind.DAY))
