"""Finds names by their capitals. The small model's entity tagger misses too many that it has never seen."""

from collections.abc import Callable

from claims.reading.prose.nouns import ATTRIBUTES, DEFINED_TERMS, NAMED_THINGS, PARTIES, ROLES, is_among
from claims.reading.prose.words import Kind, Word, joined, nth
from claims.rules.names import without_legal_suffix
from claims.rules.words import COMMON
from documents.wording import vocabulary

IsCommon = Callable[[str], bool]

_NEVER_BEGINS = COMMON | vocabulary(
    "after all also although any apparently ask because before both but call contact currently dear deliver during"
    " each either effective email every following fyi he hello her here hey hi his however if just last"
    " later meanwhile meet most neither next no nor not note now ok okay once only pay per please plus previously"
    " reminder see send she since so some sorry starting thank thanks then there these they those today"
    " tomorrow try under unless unlike until use via visit were whether while why yes yesterday btw re ps nb would"
    " should could had let everyone nobody"
)
# In capitals, and still no names.
_ACRONYMS = vocabulary(
    "ceo cfo cto coo cio ciso cmo vp md gm hr ap ar qa pr abn acn vat gst ein id url api sla moq po eta hq faq sku bsb"
    " iban swift bic pin ip dpo rrp nda ssid wi-fi wifi i"
)
_WITHIN = vocabulary("& de del della da di du van von der den la le al bin y")
_ABBREVIATED = vocabulary("co pty st dr mr mrs ms prof bros pte mt")
_TAKES_OF = vocabulary(
    "bank university college institute school department ministry state states republic kingdom church museum chamber"
    " house society board council association court office academy"
)
_NUMBERED = vocabulary("invoice order ticket quote contract policy case account po version")
_ACTS = vocabulary(
    "charges offers accepts integrates supports supplies sells employs provides bills delivers ships operates owes"
    " manufactures stores retains uses owns reports works manages leads speaks lives chairs prefers"
)


_SAID_OF_NAMES = vocabulary("founded located based headquartered born married acquired incorporated owned")
_AFTER_A_PLURAL = vocabulary("are were must should shall will can may have apply go need")


def with_names(words: list[Word], is_common: IsCommon, *, opens_at: int = 0) -> list[Word]:
    """Each run of capitalised words is one word. A bullet that follows its lead opens a sentence, at `opens_at`."""
    found: list[Word] = []
    at = 0
    while at < len(words):
        before = nth(words, at - 1).lower
        is_first = not at or before in (":", '"', "“", ">", "*", ")", ".") or words[at].start == opens_at
        end = _end_of_run(words, at)
        if end > at and words[at].lower not in _NEVER_BEGINS and _is_defined_term(words[at:end], is_common):
            found += words[at:end]
            at = end
            continue
        if end == at or not _is_name(words[at:end], words[end : end + 2], is_common, is_first=is_first):
            found.append(words[at])
            at += 1
            continue
        noun = nth(words, end).lower
        end += (before in ("the", "our") and noun in NAMED_THINGS) or (before in ("each", "every") and _is_one(noun))
        found.append(joined(words[at:end], Kind.NAME))
        at = end
    return found


def _is_one(noun: str) -> bool:
    return noun.isalpha() and not noun.endswith("s") and noun not in COMMON | {"must", "shall", "will", "may"}


def looks_personal(name: str, is_common: IsCommon) -> bool:
    """Only a guess: a firm's name tends to end in an ordinary word, as Freight is."""
    parts = name.split()
    return len(parts) in (2, 3) and without_legal_suffix(name) == name and not is_common(parts[-1].lower())


def _is_capitalised(word: Word) -> bool:
    return not word.kind and word.text[:1].isalpha() and not word.text.islower() and word.lower != "i"


def _end_of_run(words: list[Word], start: int) -> int:
    is_model = words[start].kind == Kind.CODE and words[start].text[0].isupper()  # TX-40 Palletiser
    if not _is_capitalised(nth(words, start + is_model)):
        return start
    end = start + 1
    while _continues(words, start, end):
        end += 1
    return end


def _continues(words: list[Word], start: int, at: int) -> bool:
    word, last, following = nth(words, at), words[at - 1], nth(words, at + 1)
    goes_on = _is_capitalised(following)
    if _is_capitalised(word):
        return word.lower not in _ACRONYMS or goes_on
    if word.lower == ".":
        is_suffix = without_legal_suffix(f"Name {last.text}") == "Name" and not goes_on
        return bool(following.text) and (last.lower in _ABBREVIATED or len(last.lower) == 1 or is_suffix)
    if word.lower == ",":
        return goes_on and without_legal_suffix(f"Name, {following.text}") == "Name"
    if word.lower == "'s":  # St Aldric's College, but not Harlow's Managing Director
        return goes_on and words[start].lower in ("st", "saint", "king", "queen", "children", "women", "lady")
    if word.lower == "of":  # Bank of Kelso, but not Director of Harlow Freight or Mei Tanaka of Harlow Freight
        is_title = last.lower in ROLES | _ACRONYMS or is_among(last.lower, ATTRIBUTES)
        is_short = at - start == 1 + (words[start].lower == "the") and start > 0
        return goes_on and (last.lower in _TAKES_OF or (is_short and not is_title))
    if word.lower == "and":
        return goes_on and at - start == 1 and nth(words, at + 2).text in ("Committee", "Board", "Council", "Team")
    if word.kind == Kind.CODE:  # Corvin X2, but Invoice INV-42 is known by its number
        return word.text[0].isupper() and not last.kind and last.lower not in _NUMBERED
    if word.kind == Kind.NUMBER:  # Pier 6, but not "gave Harlow Freight 6 pallets"
        is_counted = following.lower.endswith("s") and following.lower not in ("is", "has", "was") and at - start > 1
        return not last.kind and word.text[0].isdigit() and len(word.text) <= 5 and not is_counted
    return word.lower in _WITHIN and (goes_on or following.lower in _WITHIN - {word.lower})


def _is_name(run: list[Word], after: list[Word], is_common: IsCommon, *, is_first: bool) -> bool:
    first, last = run[0].lower, run[-1].lower
    if first in _ACRONYMS:
        return len(run) > 1 and run[1].lower not in _ACRONYMS
    if is_first and first in _NEVER_BEGINS and not (run[0].text.isupper() and len(run) > 1 < len(first)):
        return False
    if not is_first or not first or (run[0].text.isupper() and len(first) > 1):
        return True
    if len(run) > 1 and first.endswith(("ally", "ently", "ously", "tely", "arly")) and len(first) > 7:
        return False
    if len(run) > 1:  # "Chased Lunewood Interiors again"
        return not (len(run) > 2 and len(first) > 5 and first.endswith("ed") and first not in ("united", "advanced"))
    # Stripe and Slack are in the dictionary, but only a name acts or owns with no article before it.
    is_bare_noun = not last.endswith(("s", "ing", "ion", "ment")) and last not in ATTRIBUTES | PARTIES | {"staff"}
    following = nth(after, 0)
    acts = is_bare_noun and following.lower in _ACTS | {"'s"} and nth(after, 1).lower not in _AFTER_A_PLURAL
    acts |= is_bare_noun and following.lower in ("is", "was") and nth(after, 1).lower in _SAID_OF_NAMES
    return acts or not is_common(first) or (first in PARTIES and following.lower in ("must", "shall", "agrees"))


def _is_defined_term(run: list[Word], is_common: IsCommon) -> bool:
    last = run[-1].lower
    is_term = last in DEFINED_TERMS or (last.endswith("s") and len(run) == 1 and last[:-1] in DEFINED_TERMS | PARTIES)
    is_label = last in (ROLES | ATTRIBUTES) - NAMED_THINGS - {"bank"} and len(run) > 1  # "the Export Limit"
    return (is_term or is_label) and len(run) <= 2 + is_label and all(is_common(word.lower) for word in run)
