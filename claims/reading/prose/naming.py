"""Finds names by their capitals. The small model's entity tagger misses too many that it has never seen."""

from collections.abc import Callable

from claims.reading.prose.words import Kind, Word, joined
from claims.rules.names import without_legal_suffix
from claims.rules.words import COMMON
from documents.wording import vocabulary

IsCommon = Callable[[str], bool]

_NEVER_BEGINS = COMMON | vocabulary(
    "after all also although any apparently ask because before both but call contact currently dear during each effective"
    " either email every following fyi he hello her here hey hi his however if just last later meanwhile meet most neither"
    " next no nor not note now ok okay once only pay per please plus previously reminder see send she since so some"
    " sorry starting thank thanks then there these they those today tomorrow try under unless unlike until use via visit"
    " were whether while why yes yesterday btw re ps nb would should could had"
)
_WITHIN = vocabulary("& of de del della da di du van von der den la le al bin y")
_ABBREVIATED = vocabulary("co pty ltd inc corp st dr mr mrs ms prof bros pte mt jr")
# In capitals, and still no names.
_ACRONYMS = vocabulary(
    "ceo cfo cto coo cio ciso cmo vp md gm hr it ap ar qa pr abn acn vat gst ein id url api sla moq po eta hq faq sku bsb"
    " iban swift bic pin ip dpo rrp nda ssid wi-fi wifi i"
)


def with_names(words: list[Word], is_common: IsCommon, *, opens_at: int = 0) -> list[Word]:
    """Each run of capitalised words becomes one word. A bullet after its lead opens a sentence, at `opens_at`."""
    found: list[Word] = []
    at = 0
    while at < len(words):
        is_first = not found or found[-1].lower in (":", '"', "“", ">", "*") or words[at].start == opens_at
        end = _end_of_run(words, at)
        if end > at and not _is_ordinary(words[at:end], is_common, is_first=is_first):
            found.append(joined(words[at:end], Kind.NAME))
            at = end
        else:
            found.append(words[at])
            at += 1
    return found


def is_acronym(word: Word) -> bool:
    return word.lower in _ACRONYMS


def looks_personal(name: str, is_common: IsCommon) -> bool:
    """Only a guess: a firm's name tends to end in an ordinary word, as Freight is."""
    parts = name.split()
    return len(parts) in (2, 3) and without_legal_suffix(name) == name and not is_common(parts[-1].lower())


def _is_capitalised(word: Word) -> bool:
    return not word.kind and word.text[0].isalpha() and (not word.text.islower()) and word.lower != "i"


def _end_of_run(words: list[Word], start: int) -> int:
    end = start
    while end < len(words):
        if _is_capitalised(words[end]):
            if end > start and words[end].lower in _ACRONYMS - {"it"} and not _capital_at(words, end + 1):
                break
        elif end == start or not _continues(words, start, end):
            break
        end += 1
    return end


def _capital_at(words: list[Word], at: int) -> bool:
    return at < len(words) and _is_capitalised(words[at])


def _continues(words: list[Word], start: int, at: int) -> bool:
    word, last, goes_on = words[at], words[at - 1], _capital_at(words, at + 1)
    if word.lower == ".":
        return (last.lower in _ABBREVIATED or len(last.lower) == 1) and at + 1 < len(words)
    if word.lower == ",":
        suffixed = f"Name, {words[at + 1].text}" if goes_on else ""
        return without_legal_suffix(suffixed) != suffixed
    if word.lower == "'s":  # St Aldric's College, but not Harlow's Managing Director
        return goes_on and words[start].lower in ("st", "saint", "king", "queen", "children", "women")
    if word.lower == "of":  # Bank of Kelso, but not Director of Harlow Freight
        return goes_on and last.lower in _HEADS_A_NAME
    if word.kind in (Kind.NUMBER, Kind.CODE):  # Pier 6
        is_counted = at + 1 < len(words) and words[at + 1].lower.endswith("s") and at - start > 1
        return not last.kind and word.text[0].isdigit() and len(word.text) <= 5 and not is_counted
    return word.lower in _WITHIN and (goes_on or words[min(at + 1, len(words) - 1)].lower in _WITHIN - {word.lower})


_HEADS_A_NAME = vocabulary(
    "bank university college institute school department ministry city state states republic kingdom church museum"
    " house isle bay port society board council duke earl terms code court office county academy commonwealth"
)


def _is_ordinary(run: list[Word], is_common: IsCommon, *, is_first: bool) -> bool:
    """Whether the run's first word is no part of a name."""
    first = run[0].lower
    if first in _ACRONYMS:
        return len(run) == 1 or run[1].lower in _ACRONYMS | {"of"} or first == "i"
    if not is_first or (run[0].text.isupper() and len(first) > 1 and first not in _NEVER_BEGINS):
        return False
    if len(run) == 1:
        return first in _NEVER_BEGINS or is_common(first)
    is_verb = first.endswith("ed") and first not in ("united", "allied", "advanced", "red") and len(first) > 5
    return first in _NEVER_BEGINS or (is_verb and len(run) > 2 and is_common(first))
