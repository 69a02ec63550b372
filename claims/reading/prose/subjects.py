"""Who a sentence speaks of when it does not say, and what else in the document its reading depends on."""

import re
from collections.abc import Iterator, Sequence

from claims.reading.frames import Frame
from claims.reading.prose.naming import IsCommon, looks_personal, with_names
from claims.reading.prose.parser import Parser
from claims.reading.prose.phrases import PERSONAL, PRONOUNS, STAND_FOR_NAMES, WE
from claims.reading.prose.words import Kind, Word, split
from claims.rules.names import Mention, name_key, without_legal_suffix
from documents.outline import PROSE, Outline, Segment
from documents.scan import has_marker
from documents.wording import vocabulary, words_of

LONGEST_SENTENCE = 1000
_FURTHEST_BACK = 3
_REFERS = re.compile(rf"\b(?:{'|'.join(sorted(PRONOUNS))}|th(?:e|is) (?:{'|'.join(sorted(STAND_FOR_NAMES))}))\b", re.I)
_NUMBERING = re.compile(
    r"^(?:(?:\d{1,3}|[A-Z])[.)](?:\d{1,3}\.?){0,4}\s+|About\s+|(?:Supplier|Customer|Vendor|Client):\s+)"
)
# A heading that ends in one of these is a topic, however it is capitalised.
_TOPICS = vocabulary(
    "terms conditions details information overview summary introduction background policy policies notes list directory"
    " guide hours fees charges pricing prices payments payment billing delivery shipping returns refunds contacts contact"
    " faq questions requirements obligations definitions general scope leave limits rates support us use rights data"
    " liability termination process procedure procedures changes updates update items history warranty security minutes"
)
_FIRMS = vocabulary(
    "freight clinic group logistics foods services systems partners hotel bank centre center depot couriers motors labs"
    " works industries holdings supplies studio studios plaza hospital school college pharmacy plan project office"
)
_GATHERS = vocabulary("notes directory list minutes update updates email untitled document memo suppliers")
_PAYS = vocabulary("pay paying to for of payee beneficiary name")


def context_of(outline: Outline, index: int) -> tuple[str, ...]:
    """The words of other units that this one's reading can depend on. Without a dictionary, any capital may be a name."""
    unit = outline.units[index]
    if unit.form not in PROSE or len(unit.text) > LONGEST_SENTENCE:
        return ()
    anchor = outline.units[unit.lead] if unit.lead is not None else unit
    refers = bool(_REFERS.search(unit.text) or _REFERS.search(anchor.text[:LONGEST_SENTENCE]))
    if not refers and _opens_with_sure_name(unit.text):
        return ()
    found: list[str] = []
    for earlier in _earlier(outline, anchor):
        if not refers and earlier.block != anchor.block:
            break
        names = _names_in(earlier.text, lambda word: False)
        found += [
            f"{name.text}{'' if name.start > len('The ') else ' …'}"
            for name in names
            if refers or name.start <= len("The ")
        ]
        if refers and any(name.start for name in names):
            break
    return tuple(found)


def _opens_with_sure_name(text: str) -> bool:
    return any(name.start == 0 for name in _names_in(text, lambda word: True))


def _earlier(outline: Outline, unit: Segment) -> Iterator[Segment]:
    for earlier in reversed(outline.units[max(unit.index - _FURTHEST_BACK, 0) : unit.index]):
        if earlier.form not in PROSE or (earlier.part, earlier.headings) != (unit.part, unit.headings):
            return
        yield earlier


def _names_in(text: str, is_common: IsCommon) -> list[Word]:
    return [word for word in with_names(split(text[:LONGEST_SENTENCE]), is_common) if word.kind == Kind.NAME]


class Subjects:
    """Resolves the owners of one unit's facts."""

    def __init__(self, parser: Parser, outline: Outline, frame: Frame, unit: Segment) -> None:
        self._is_common, self._outline, self._frame, self._unit = parser.is_common, outline, frame, unit
        self._anchor = outline.units[unit.lead] if unit.lead is not None else unit

    def of(self, owner: Word | None, words: list[Word]) -> Mention | None:
        if owner is None:
            return self._frame.subject or self._heading() or self._opener() or self._title()
        if owner.kind:
            return Mention(id=owner.text) if owner.kind == Kind.CODE else self._in_full(owner.text)
        if owner.lower in WE:
            return self._frame.subject or self._title_or_heading()
        own = [word for word in words if word.kind == Kind.NAME and word.end <= owner.start]
        name = self._antecedent(own, is_personal=owner.lower in PERSONAL)
        if name:
            return self._in_full(name)
        return self._frame.subject or self._heading() or (self._title() if self._is_entity(self._frame.title) else None)

    def topic(self, subject: Mention) -> str:
        """The heading that tells apart what is said of the title alone."""
        is_titles = not self._frame.subject and subject == self._title() and bool(self._unit.headings)
        heading = _NUMBERING.sub("", self._unit.headings[-1]) if is_titles else ""
        return "" if name_key(heading) == name_key(subject.name) or has_marker(heading) else heading

    def _antecedent(self, own: list[Word], *, is_personal: bool) -> str:
        earlier = (_names_in(unit.text, self._is_common) for unit in _earlier(self._outline, self._anchor))
        names = [name.text for name in own or next(filter(None, earlier), [])]
        fitting = [name for name in names if looks_personal(name, self._is_common) == is_personal]
        return next(
            iter(fitting or [name for name in names if not is_personal or without_legal_suffix(name) == name]), ""
        )

    def _in_full(self, name: str) -> Mention:
        """ "Harlow" under the heading "Harlow Freight" is Harlow Freight."""
        known = [self._frame.subject, self._heading()]
        return next((each for each in known if each and f"{each.name} ".startswith(f"{name} ")), Mention(name=name))

    def _heading(self) -> Mention | None:
        headings = (_NUMBERING.sub("", heading) for heading in reversed(self._unit.headings))
        return next((Mention(name=heading) for heading in headings if self._is_entity(heading)), None)

    def _is_entity(self, heading: str) -> bool:
        words = with_names(split(heading[:200]), self._is_common)
        words = words[1:] if words and words[0].lower == "the" else words
        if len(words) != 1 or words[0].kind not in (Kind.NAME, Kind.ADDRESS, Kind.CODE):
            return False
        parts = words[0].text.lower().split()
        if without_legal_suffix(heading) != heading:
            return True
        is_invented = not all(self._is_common(part) or not part.isalpha() for part in parts)
        return parts[-1] not in _TOPICS and (is_invented or not _FIRMS.isdisjoint(parts[-1:]) or parts[0] == "project")

    def _opener(self) -> Mention | None:
        """In notes on many things, a paragraph that opens with a name goes on about it."""
        if self._frame.title and _GATHERS.isdisjoint(words_of(self._frame.title)):
            return None
        paragraph = (unit for unit in _earlier(self._outline, self._anchor) if unit.block == self._anchor.block)
        names = (
            name for unit in paragraph for name in _names_in(unit.text, self._is_common) if name.start <= len("The ")
        )
        return next((Mention(name=name.text) for name in names), None)

    def _title(self) -> Mention | None:
        title = self._frame.title
        return Mention(name=title) if name_key(title) and not has_marker(title) else None

    def _title_or_heading(self) -> Mention | None:
        return self._title() if self._is_entity(self._frame.title) else self._heading() or self._title()


def payee_in(parser: Parser, outline: Outline, frames: Sequence[Frame], index: int) -> Mention | None:
    """Whose bank details a unit gives. The name of the bank that holds them is never the answer."""
    unit = outline.units[index]
    words = with_names(split(unit.text[:LONGEST_SENTENCE]), parser.is_common)
    subjects = Subjects(parser, outline, frames[unit.part], unit)
    for at, word in enumerate(words):
        before = next((each.lower for each in reversed(words[:at][-2:]) if each.lower not in (":", "the", "is")), "")
        after = words[at + 1].lower if at + 1 < len(words) else ""
        is_bank = not {"bank", "account", "bsb", "code", "number"}.isdisjoint(word.text.lower().split())
        is_payee = after in ("'s", "'") or (not is_bank and (before in _PAYS or (not at and after != ":")))
        is_theirs = word.lower in ("our", "its", "their", "his", "her") and any(
            each.lower in ("account", "bank", "bsb", "iban", "details", "payid", "sort") for each in words[at : at + 4]
        )
        if (word.kind == Kind.NAME and is_payee) or is_theirs:
            return subjects.of(word, words)
    return subjects.of(None, words)
