"""Chooses the sentences to parse, and the rules for each clause."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from claims.reading.candidates import Candidate
from claims.reading.frames import Frame
from claims.reading.prose.actions import read_action
from claims.reading.prose.bearings import is_asserted, says_now
from claims.reading.prose.changes import read_change, read_removal, read_succession
from claims.reading.prose.clauses import ORDER, Clause, clauses_of
from claims.reading.prose.copulas import read_copula
from claims.reading.prose.duties import read_duty
from claims.reading.prose.facts import Fact
from claims.reading.prose.lexer import split
from claims.reading.prose.naming import with_names
from claims.reading.prose.nouns import ATTRIBUTES, is_among
from claims.reading.prose.objects import further_cases
from claims.reading.prose.orders import read_order
from claims.reading.prose.parser import Parser
from claims.reading.prose.phrases import phrase_in
from claims.reading.prose.statements import Sentence, candidates_of
from claims.reading.prose.subjects import LONGEST_SENTENCE, Subjects, is_quoted
from claims.reading.prose.words import Word, shape_of
from claims.rules.states import Bearing
from documents.outline import PROSE, Form, Outline, Segment

# With no name and no typed value, a sentence needs one of these to say whose fact it is.
_PARTICULAR = re.compile(
    r"(?i)\b(?:we|our|its?|they|their|he|she|his|her|no|not|accepted|allowed|prohibited|paid|free)\b|^(?:the|this) "
)
_FOLLOWING = re.compile(r"(?: (?:any of |all of )?the following(?: \w+){0,3}| as follows)?:$")
_HAS_FOLLOWING = re.compile(r"(.{1,80}) (?:has|have|operates?|runs?|maintains?) the following (\w+(?: \w+)?):")
_LABEL = re.compile(r"(?!We |It |They )(?:Our |The )?([\w-]+(?: [a-z-]+){0,3})(?<=s)(?<! is)(?<!ludes):")
_END_OF_HOURS = re.compile(r"(.*)(?:opening|closing) time")
_STATES_NOTHING = re.compile(r"[?:][\"'”’)! ]{0,9}$|[\"”] (?:means|refers to|shall mean) ")  # it asks, leads or defines
_AT_ONCE = 512  # sentences, so that memory does not grow with the document


def read_prose(parser: Parser, outline: Outline, frames: Sequence[Frame], wanted: Collection[int]) -> list[Candidate]:
    units = [outline.units[index] for index in sorted(wanted) if outline.units[index].form in PROSE]
    candidates: list[Candidate] = []
    for start in range(0, len(units), _AT_ONCE):
        sentences = [each for unit in units[start : start + _AT_ONCE] for each in _sentences(parser, outline, unit)]
        parser.tag([sentence.words for sentence in sentences])
        for sentence in sentences:
            spoke_for_itself = sentence.offset and candidates and candidates[-1].unit == sentence.unit.index
            if not spoke_for_itself:
                candidates += _read(parser, outline, frames[sentence.unit.part], sentence)
    return candidates


def _sentences(parser: Parser, outline: Outline, unit: Segment) -> Iterator[Sentence]:
    """A bullet is read alone, and then as the end of its lead."""
    lead = outline.units[unit.lead].text if unit.form == Form.ITEM and unit.lead is not None else ""
    if len(unit.text) > LONGEST_SENTENCE or _STATES_NOTHING.search(unit.text):
        return
    for before in ("", f"{_as_opening(lead)} ") if 0 < len(lead) < LONGEST_SENTENCE / 4 else ("",):
        words = with_names(split(before + unit.text), parser.is_common, opens_at=len(before))
        is_particular = _PARTICULAR.search(before + unit.text)
        for own in _cut_at_full_stops(words):
            if len(own) > 2 and (is_particular or any(word.kind or is_among(word.lower, ATTRIBUTES) for word in own)):
                yield Sentence(unit, own, words, lead=lead, offset=len(before))


def _cut_at_full_stops(words: list[Word]) -> list[list[Word]]:
    """A unit holds two sentences when the first ends in "Ltd." or is a clause's title."""
    stops = (at for at in range(1, len(words) - 1) if words[at].lower == "." and len(words[at - 1].text) > 3)
    starts = [at + 1 for at in stops if words[at + 1].text[0].isupper()]
    return [words[start:end] for start, end in pairwise([0, *starts, len(words)])]


def _as_opening(lead: str) -> str:
    if match := _HAS_FOLLOWING.fullmatch(lead):
        return f"Our {match[2]} are" if match[1] == "We" else f"{match[1]}'s {match[2]} are"
    if match := _LABEL.fullmatch(lead):
        return f"The {match[1].lower()} are"
    return _FOLLOWING.sub("", lead)


def _read(parser: Parser, outline: Outline, frame: Frame, sentence: Sentence) -> Iterator[Candidate]:
    subjects = Subjects(parser, outline, frame, sentence.unit, sentence.words_of_unit)
    for clause in filter(is_asserted, clauses_of(sentence.words)):
        for fact in _with_implied(clause, _facts(clause)):
            for candidate in candidates_of(sentence, clause, fact, subjects):
                if is_quoted(outline, sentence.unit):
                    candidate.bearing = candidate.bearing or Bearing.PAST
                yield candidate


def _with_implied(clause: Clause, facts: list[Fact]) -> Iterator[Fact]:
    for fact in facts:
        yield fact
        others = further_cases(clause.rest, fact.values[0]) if fact.case and len(facts) == 1 else []
        yield from (replace(fact, values=[value], case=case) for value, case in others)
        # Whether the old time is on record alone or within the opening hours, "now closes at 4" must reach it.
        if (time := _END_OF_HOURS.fullmatch(fact.wording)) and (fact.is_change or says_now(clause)):
            yield replace(fact, part_of=f"{time[1]}opening hours")


def _facts(clause: Clause) -> list[Fact]:
    if clause.link == ORDER:
        return read_order(clause)
    is_naming = clause.verb in ("be called", "be named") and (subject := phrase_in(clause.subject)) and subject.words
    if is_naming or (clause.verb == "be" and shape_of(clause.subject) != "there"):
        return read_copula(clause) or read_action(clause)
    readers = (read_duty, read_change, read_removal, read_succession, read_action)
    return next(filter(None, (read(clause) for read in readers)), [])
