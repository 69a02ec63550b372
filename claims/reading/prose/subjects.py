"""Who a sentence speaks of when it does not say, and what else in the document its reading depends on."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from claims.reading.frames import Frame
from claims.reading.prose.lexer import split
from claims.reading.prose.naming import IsCommon, looks_personal, with_names
from claims.reading.prose.nouns import NAMED_THINGS, PERSONAL, PRONOUNS, STAND_FOR_NAMES, WE
from claims.reading.prose.parser import Parser
from claims.reading.prose.words import Kind, Word, nth
from claims.rules.names import LONGEST_KEY, Mention, name_key, without_legal_suffix
from documents.outline import PROSE, Outline, Segment
from documents.scan import has_marker
from documents.wording import vocabulary, words_of
from hyperstruck.memos import memo

LONGEST_SENTENCE = 1000
_FURTHEST_BACK = 3
_REFERS = re.compile(rf"(?i)\b(?:{'|'.join(sorted(PRONOUNS))}|th(?:e|is) (?:{'|'.join(sorted(STAND_FOR_NAMES))}))\b")
_NUMBERING = re.compile(r"^(?:(?:\d{1,3}|[A-Z])[.)](?:\d{1,3}\.?){0,4} |About |(?:Supplier|Customer|Vendor|Client): )")
# A heading that ends in one of these is a topic, however it is capitalised.
_TOPICS = vocabulary(
    "terms conditions details information overview summary introduction background policy policies notes list"
    " directory guide hours fees charges pricing prices payments payment billing delivery shipping returns refunds"
    " contacts contact faq faqs questions requirements obligations definitions general scope leave limits rates support"
    " us use rights data liability termination process procedure procedures changes updates update items history"
    " warranty security minutes agreement"
)
# One that ends in one of these is a name, though each of its words is in the dictionary.
_FIRMS = (NAMED_THINGS | STAND_FOR_NAMES) - vocabulary("service agreement contract line model program") | vocabulary(
    "freight logistics foods partners bank centre center couriers motors labs works industries holdings studio studios"
    " plaza hospital college pharmacy catering plumbing gas energy ward hall house lodge park farm bakery brewery cafe"
    " dental stores parcels haulage transport traders brothers sons library club trust media press mills steel timber"
    " packaging retail metals dairy storage supplies"
)
_GATHERS = vocabulary("notes directory list minutes update updates email untitled document memo suppliers")
_NOTES = "[Nn]otes?|[Uu]pdates?|[Nn]otices?|[Dd]etails|[Pp]rofile|[Cc]hanges"
# "Harlow Freight update" and "Supplier notes: Harlow Freight" must be about one entity, or neither follows the other.
_TITLED = re.compile(
    rf"(?:[\w ]{{0,30}}(?:{_NOTES}|[Cc]all|[Mm]eeting)(?::| [-–—]| on| with| for) (?P<last>.+))"
    rf"|(?P<first>.+?) (?:(?:[a-z]+ )?(?:{_NOTES})|(?P<topic>(?:[a-z]+ ){{0,2}})(?:policy|handbook))"
)
_BEFORE_A_PAYEE = vocabulary("pay paying to for of payee beneficiary name")
_OF_A_BANK = vocabulary("account bank bsb iban details payid sort code number")


def context_of(outline: Outline, index: int) -> tuple[str, ...]:
    """The words of other units that this one's reading can depend on. With no dictionary, any capital may be a name."""
    unit = outline.units[index]
    if unit.form not in PROSE or len(unit.text) > LONGEST_SENTENCE:
        return ()
    anchor = _anchor(outline, unit)
    refers = bool(_REFERS.search(unit.text) or _REFERS.search(anchor.text[:LONGEST_SENTENCE]))
    found = ["> "] * is_quoted(outline, unit)
    earlier = list(_earlier(outline, anchor))
    if refers:
        found += _possible_names(earlier, bool)
    paragraph = [each for each in earlier if each.block == anchor.block]
    if paragraph and not _opens_with_name(unit):
        found += [f"{name} …" for name in _possible_names(paragraph, _opens)]
    return tuple(found)


def _possible_names(units: list[Segment], is_wanted: Callable[[Word], bool]) -> Iterator[str]:
    """Back to the first that is a name, and no person's, whatever the dictionary says."""
    for unit in units:
        names, is_last = _possible_in(unit.text[:LONGEST_SENTENCE], is_wanted)
        yield from names
        if is_last:
            return


@memo
def _possible_in(text: str, is_wanted: Callable[[Word], bool]) -> tuple[list[str], bool]:
    words = split(text)
    names = [name.text + " is" * _has_role(name) for name in filter(is_wanted, _names_among(words, lambda word: False))]
    sure = filter(is_wanted, _names_among(words, lambda word: True))
    return names, any(not looks_personal(name.text, lambda word: False) for name in sure)


def _opens_with_name(unit: Segment) -> bool:
    return any(map(_opens, _names_in(unit.text[:LONGEST_KEY], lambda word: True)))


def is_quoted(outline: Outline, unit: Segment) -> bool:
    line = outline.text.rfind("\n", max(unit.start - 20 * LONGEST_SENTENCE, 0), unit.start) + 1
    return outline.text.startswith(">", line) and unit.start - line <= 20 * LONGEST_SENTENCE


def _anchor(outline: Outline, unit: Segment) -> Segment:
    return unit if unit.lead is None else outline.units[unit.lead]


def _opens(name: Word) -> bool:
    return name.sentence[: name.start] in ("", "The ")


def _has_role(name: Word) -> bool:
    return name.sentence.startswith((" is the ", " is now ", " is their ", " has taken ", " replaces "), name.end)


def _earlier(outline: Outline, unit: Segment) -> Iterator[Segment]:
    for earlier in reversed(outline.units[max(unit.index - _FURTHEST_BACK, 0) : unit.index]):
        if earlier.form not in PROSE or (earlier.part, earlier.headings) != (unit.part, unit.headings):
            return
        yield earlier


def _names_in(text: str, is_common: IsCommon) -> list[Word]:
    return _names_among(split(text[:LONGEST_SENTENCE]), is_common)


def _names_among(words: list[Word], is_common: IsCommon) -> list[Word]:
    """Those that a later sentence may go on about, which "in Leeds" is not."""
    names = (word for word in with_names(words, is_common) if word.kind == Kind.NAME)
    return [name for name in names if not name.sentence.endswith((" in ", " near "), 0, name.start)]


class Subjects:
    """Resolves the names and pronouns of one unit, and supplies the subject that it leaves out."""

    def __init__(self, parser: Parser, outline: Outline, frame: Frame, unit: Segment, words: list[Word]) -> None:
        self._is_common, self._frame, self._unit, self._words = parser.is_common, frame, unit, words
        self._anchor = _anchor(outline, unit)
        self._earlier = list(_earlier(outline, self._anchor))

    def of(self, owner: Word | None) -> Mention | None:
        declared = self._frame.subject
        if owner is None:
            return declared or self._heading or self._named_in_title or self._opener() or self._title
        if owner.kind:
            return Mention(id=owner.text) if owner.kind == Kind.CODE else self._in_full(owner.text)
        named_title = self._title if self._is_entity(self._frame.title) else self._named_in_title
        if owner.lower in WE:
            return declared or named_title or self._heading or self._title
        if name := self._antecedent(owner):
            return self._in_full(name)
        return declared or self._heading or named_title or (self._title if owner.lower in STAND_FOR_NAMES else None)

    def topic(self, subject: Mention) -> str:
        """The heading that tells apart what is said of the title alone."""
        if self._frame.subject or not self._unit.headings or subject not in (self._title, self._named_in_title):
            return ""
        heading = _NUMBERING.sub("", self._unit.headings[-1])
        if subject != self._title and (titled := _TITLED.fullmatch(heading[:LONGEST_KEY])):
            heading = titled["topic"] or ""
        return "" if name_key(heading) == name_key(subject.name) else heading

    def _antecedent(self, pronoun: Word) -> str:
        """What looks like a person may be a firm, and so "they", if it was the subject and held no role."""
        own = [word for word in self._words if word.kind == Kind.NAME and word.end <= pronoun.start]
        is_personal = pronoun.lower in PERSONAL
        for names in chain([own], (_names_in(unit.text, self._is_common) for unit in self._earlier)):
            fitting = [name for name in names if looks_personal(name.text, self._is_common) == is_personal]
            unsuffixed = (name for name in names if without_legal_suffix(name.text) == name.text)
            possible = unsuffixed if is_personal else (name for name in names if _opens(name) and not _has_role(name))
            if found := [*fitting, *possible]:
                return found[0].text
        return ""

    def _in_full(self, name: str) -> Mention:
        """Under the heading "Harlow Freight", "Harlow" is Harlow Freight."""
        known = (each for each in (self._frame.subject, self._heading) if each)
        in_full = (each for each in known if name in (each.name, each.name.partition(" ")[0]))
        return next(in_full, Mention(name=name))

    @cached_property
    def _heading(self) -> Mention | None:
        headings = (_NUMBERING.sub("", heading) for heading in reversed(self._unit.headings))
        return next((Mention(name=heading) for heading in headings if self._is_entity(heading)), None)

    @cached_property
    def _title(self) -> Mention | None:
        title = self._frame.title
        return Mention(name=title) if name_key(title) and not has_marker(title) else None

    @cached_property
    def _named_in_title(self) -> Mention | None:
        titled = _TITLED.fullmatch(self._frame.title[:LONGEST_KEY])
        name = (titled["first"] or titled["last"]) if titled else ""
        is_firm = self._is_entity(name) and not looks_personal(name, self._is_common)
        return Mention(name=name) if is_firm else None

    def _is_entity(self, heading: str) -> bool:
        words = with_names(split(heading.removeprefix("The ")[:LONGEST_KEY]), self._is_common)
        if len(words) != 1 or words[0].kind not in (Kind.NAME, Kind.ADDRESS, Kind.CODE):
            return False
        parts = words[0].text.lower().split()
        is_invented = any(part.isalpha() and not self._is_common(part) for part in parts)
        is_firm = parts[-1] in _FIRMS or parts[0] == "project" or words[0].kind != Kind.NAME
        return without_legal_suffix(heading) != heading or (parts[-1] not in _TOPICS and (is_invented or is_firm))

    def _opener(self) -> Mention | None:
        """In notes on many things, a paragraph that opens with a firm's name goes on about it."""
        if self._frame.title and _GATHERS.isdisjoint(words_of(self._frame.title)):
            return None
        if _opens_with_name(self._unit):
            return None
        paragraph = (unit for unit in self._earlier if unit.block == self._anchor.block)
        names = (name for unit in paragraph for name in _names_in(unit.text, self._is_common) if _opens(name))
        return next((Mention(name=name.text) for name in names if not looks_personal(name.text, self._is_common)), None)


def payee_in(parser: Parser, outline: Outline, frames: Sequence[Frame], index: int) -> Mention | None:
    """Whose bank details a unit gives. The bank that holds them is never the answer."""
    unit = outline.units[index]
    words = with_names(split(unit.text[:LONGEST_SENTENCE]), parser.is_common)
    payee = next((word for at, word in enumerate(words) if _is_payee(words, at)), None)
    return Subjects(parser, outline, frames[unit.part], unit, words).of(payee)


def _is_payee(words: list[Word], at: int) -> bool:
    word, following = words[at], nth(words, at + 1)
    if word.lower in ("our", "its", "their", "his", "her"):
        return any(each.lower in _OF_A_BANK for each in words[at : at + 4])
    if word.kind != Kind.NAME or not _OF_A_BANK.isdisjoint(word.text.lower().split()):
        return False
    before = [each for each in words[max(at - 2, 0) : at] if each.lower not in (":", "the", "is")]
    if following.lower in _OF_A_BANK and nth(words, at - 1).lower != "pay":  # "to Westpac account ..."
        return False
    is_subject = not at and following.lower.isalpha()
    return following.lower in ("'s", "'") or is_subject or nth(before, len(before) - 1).lower in _BEFORE_A_PAYEE
