"""Where sentences end: sentencex's breaks, less those that it makes after abbreviations."""

import re
from collections.abc import Iterator

import sentencex

from documents.wording import vocabulary

LONGEST_UNIT = 2000

_LEADS_ON = vocabulary("e.g i.e cf viz vs v mr mrs ms dr prof st mt messrs incl excl approx attn pty pvt z.b bzw ca")
_BEFORE_A_NUMBER = vocabulary(
    "no nos nr art sec para fig vol p pp ch cl ref tel ext est min max rs inv acct jan feb mar apr jun jul aug sep "
    "sept oct nov dec"
)
_MAY_END = vocabulary("inc ltd co corp bros plc llc pte sdn bhd jr sr etc al dept ave rd blvd ste govt intl assn")
_OPENERS = vocabulary(
    "The A An It Its This That These Those They Their We Our You Your He She His Her I In On At If For As But "
    "However There All Any Each Please Payment When No"
)
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|[A-ZÀ-ÞА-Я]")
_NUMBERING = re.compile(
    r"(?:(?:Section|Article|Clause|Step) )?\(?(?:\d{1,3}(?:\.\d{1,3})*[A-Za-z]?|[A-Za-z]|[IVXivx]{1,5})[.)]"
)
_FIRST_WORD = re.compile(r"[\"“(]?(\w*)")
_CANDIDATE = re.compile(
    r"(?i:\b(?:inc|ltd|corp|co|llc|plc|etc))\. (?=[A-Z])|\bno\. (?=[A-Z][a-z])|[。！？।؟۔።։](?![」』）”’\"'。！？])"
)


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """Spans with no space at either end, none longer than LONGEST_UNIT."""
    start = 0
    for end in _breaks(text):
        if end == len(text) or _is_break(text, start, end):
            yield from cut(text, start, end)
            start = end


def cut(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """In pieces that fit, cut at a space where there is one."""
    while start < end:
        stop = end
        if end - start > LONGEST_UNIT:
            space = text.rfind(" ", start + LONGEST_UNIT // 2, start + LONGEST_UNIT + 1)
            stop = space if space > 0 else start + LONGEST_UNIT
        piece = text[start:stop]
        if words := piece.strip():
            first = stop - len(piece.lstrip())
            yield first, first + len(words)
        start = stop


def _breaks(text: str) -> list[int]:
    breaks = {len(text), *(match.end() for match in _CANDIDATE.finditer(text))}
    # A window at a time, because sentencex slows down on a long text with many quotes.
    for start, end in cut(text, 0, len(text)):
        found = sentencex.get_sentence_boundaries("en", text[start : end + 40])
        breaks.update(start + each["end_index"] for each in found[:-1] if start + each["end_index"] <= end + 1)
    return sorted(breaks)


def _is_break(text: str, start: int, end: int) -> bool:
    before, after = text[max(start, end - 40) : end].rstrip(), text[end : end + 40].lstrip()
    if not before.endswith(".") or not after:
        return not (before.endswith(("!", "?", '."', ".”", '?"', '!"')) and after[:1].islower())
    if not text[end - 1].isspace() and not text[end].isspace():  # within an address or a file's name
        return False
    word = before[:-1].rpartition(" ")[2].lstrip("([\"“'")
    if word.lower() in _LEADS_ON or (end - start < 40 and _NUMBERING.fullmatch(before.strip())):
        return False
    if word.lower() in _BEFORE_A_NUMBER and (after[0] in "#§$€£" or any(map(str.isdigit, after.split()[0]))):
        return False
    if word.lower() in _MAY_END or _INITIALS.fullmatch(word):
        first = _FIRST_WORD.match(after)
        return (
            first is not None and first[1] in _OPENERS and after[0] != "(" and after[1:2] != "."
        ) or _is_new_subject(word, after)
    return not (after[0].islower() and len(word) <= 4 and not word.islower()) and after[0] not in ",;"


def _is_new_subject(word: str, after: str) -> bool:
    """As in "… by Acme Ltd. Harlow's terms are …", though not in "Acme Co. Ltd. is …"."""
    clause = re.match(r"([A-Z][\w'’-]*)(?: [\w'’-]+){0,3} (?:is|are|was|were|has|have|will|must)\b", after)
    return (
        word.lower() in ("inc", "ltd", "llc", "plc", "etc") and clause is not None and clause[1].lower() not in _MAY_END
    )
