"""Phrases that hold both an attribute and its value: "a fee of 2%", "a 2% fee", "18 weeks of leave", "no fee"."""

import re
from dataclasses import replace
from typing import NamedTuple

from claims.reading.prose.clauses import Clause
from claims.reading.prose.facts import Fact, fact_of, topic_of
from claims.reading.prose.nouns import ANYONE, ATTRIBUTES, is_among, is_empty
from claims.reading.prose.objects import case_in, narrowing_in, values_in, without_fillers
from claims.reading.prose.phrases import Phrase, count_nouns, phrase_in, up_to_preposition
from claims.reading.prose.words import AMOUNTS, TYPED, Kind, Word, first_of, nth, shape_of, text_of
from documents.wording import vocabulary

_APPLIES = vocabulary("apply charge require add levy payable due include offer give allow available incur impose need")
_IMPOSES = vocabulary("have charge levy impose require offer give apply set incur attract carry add take pay")
_HAS_CAPACITY = vocabulary("hold take store carry employ")


class _Measure(NamedTuple):
    nouns: list[Word]
    value: Word
    tail: list[Word]

    @property
    def is_none(self) -> bool:
        return self.value.lower in ("no", "not")

    @property
    def names_attribute(self) -> bool:
        return is_among(self.nouns[-1].lower, ATTRIBUTES) or self.nouns[0].lower in ("minimum", "maximum")


def read_measures(subject: Phrase, clause: Clause, words: list[Word]) -> list[Fact]:
    """In the object: "X charges a restocking fee of 12%"."""
    words = without_fillers(words)
    words = words[nth(words, 0).lower in ANYONE | {"with", "to", "for", "in", "us"} :]
    is_given = clause.lemma in ("give", "grant", "extend") and re.match("<name> an? ", shape_of(words))
    if is_given and not subject.is_named:
        subject, words = Phrase(words[0]), words[1:]  # "We gave Ashgrove a credit limit of $500"
    found = _measure_in(words) or _denied(clause, words)
    if not found:
        return []
    nouns, value, tail = found
    if not subject.is_named and re.match(r"(?:at|with|from|in) (?:the )?<name>", shape_of(tail[:3])):
        subject = replace(subject, owner=first_of(tail, Kind.NAME))
    if not _is_sound(subject, clause, found):
        return []
    is_owners_own = subject.head in ("account", "contract", "agreement", "plan", "lease") or not topic_of(subject.words)
    narrowed = narrowing_in(tail, value) if found.is_none else case_in(tail, value)
    narrowed = "" if subject.owner and narrowed == subject.owner.text else narrowed
    case = narrowed or subject.case or ("" if is_owners_own else subject.text.lower())
    wording = fact_of(Phrase(words=nouns), [value]).wording
    fact = Fact(subject.owner, wording, [value], case, is_none=found.is_none)
    return [fact, *(read_measures(subject, clause, tail[1:]) if nth(tail, 0).lower in ("and", ",") else [])]


def _is_sound(subject: Phrase, clause: Clause, found: _Measure) -> bool:
    if is_empty(text_of(found.nouns)):
        return False
    if found.is_none:
        is_lacked = (clause.verb == "be" and not clause.front) or (subject.is_named and clause.verb == "have")
        return nth(found.tail, 0).lower not in ("or", "of") and (found.names_attribute or is_lacked)
    if found.value.kind != Kind.NUMBER or found.names_attribute:
        return True
    return clause.lemma not in _HAS_CAPACITY and bool(subject.owner or topic_of(subject.words))


def _denied(clause: Clause, words: list[Word]) -> _Measure | None:
    """Saying "does not charge a delivery fee" is saying "charges no delivery fee"."""
    if clause.lemma not in _IMPOSES:
        return None
    denials = [word for word in clause.group if word.lower in ("not", "no")]
    found = _measure_in([*denials[:1], *words[nth(words, 0).lower in ("a", "an", "any") :]]) if denials else None
    return found if found and found.names_attribute else None


def read_applying(clause: Clause) -> list[Fact]:
    """In the subject: "A surcharge of 2% applies to card payments", "No deposit is required"."""
    found = _measure_in(clause.subject) if clause.lemma in _APPLIES else None
    if not found or (not found.names_attribute and found.value.kind not in AMOUNTS - {Kind.NUMBER}):
        return []
    tail = found.tail or clause.rest
    whose = phrase_in(up_to_preposition(tail[1:]))
    if whose and whose.is_named and (not whose.words or tail[0].lower in ("at", "by")):
        return [Fact(whose.owner, text_of(found.nouns), [found.value], is_none=found.is_none)]
    owner = tail[-1] if shape_of(tail[-2:]) in ("at <name>", "by <name>", "from <name>", "with <name>") else None
    case = narrowing_in(tail[:-2] if owner else tail, found.value)
    return [Fact(owner, text_of(found.nouns), [found.value], case, is_none=found.is_none)]


def _measure_in(words: list[Word]) -> _Measure | None:
    words = words[nth(words, 0).lower in ("a", "an", "the", "its", "their") :]
    first = nth(words, 0)
    if first.kind in AMOUNTS or first.lower in ("no", "not"):
        start = 1 + (nth(words, 1).lower in ("of", "in") and first.kind in AMOUNTS - {Kind.NUMBER, Kind.PERCENT})
        nouns, tail = _nouns_in(words[start:])
        if nouns and first.kind == Kind.NUMBER and (whole := values_in(words))[0][0].end > nouns[-1].end:
            return _Measure(nouns, whole[0][0], whole[1])  # "100 requests a minute"
        return _Measure(nouns, first, tail) if nouns else None
    nouns, rest = _nouns_in(words)
    is_known = bool(nouns) and is_among(nouns[-1].lower, ATTRIBUTES)
    values, tail = values_in(rest[1:]) if nth(rest, 0).lower in ("of", "at" if is_known else "of") else ([], [])
    is_valued = values and (values[0].kind in TYPED or (is_known and values[0].kind == Kind.NAME))
    return _Measure(nouns, values[0], tail) if nouns and is_valued else None


def _nouns_in(words: list[Word]) -> tuple[list[Word], list[Word]]:
    end = count_nouns(words[:4])
    return [word for word in words[:end] if word.lower not in ("new", "current")], words[end:]
