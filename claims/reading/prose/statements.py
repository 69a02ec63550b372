"""From a clause's fact to candidates: with a subject, typed values, and its bearing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from claims.reading.candidates import Candidate, Change, Duty
from claims.reading.fields import is_reading
from claims.reading.prose import bearings
from claims.reading.prose.changes import replaced_in
from claims.reading.prose.clauses import Clause
from claims.reading.prose.facts import Fact, attribute_of, with_case
from claims.reading.prose.objects import narrowing_in
from claims.reading.prose.subjects import Subjects
from claims.reading.prose.words import Kind, Word, first_of, nth, shape_of, text_of
from claims.rules.names import Mention
from claims.rules.states import Bearing, Listing
from claims.rules.values import Value, absent, as_text, typed
from documents.outline import Segment
from documents.scan import has_marker
from documents.wording import phrase_of, vocabulary

# The payment route reader has these.
_BANK_DETAILS = re.compile(r"\b(?:bsb|iban|swift|bic|sort code|routing|pay ?id|bank(?:ing)? (?:details|account))\b")
_AMBIGUOUS = vocabulary("fee price rate limit cap deadline duration period amount total contact charge threshold")
_NOT_ENTITIES = vocabulary(
    "speaks language currency accepts type role status also_known_as trading_name name certification registered_for"
    " plan tier version priority colour color format time_zone timezone"
)
_CONDITIONAL_LEAD = re.compile(r"(?i)\b(?:if|unless|when|in the event|for example)\b")
_PER_ITEM = re.compile(r" per (?!day|week|month|year|annum|quarter)(\w+)")
_ABOUT_A_NAME = re.compile(r"(?:at|for|in|under|with|re) (?:the )?<name>(?: ,)?|<name> [-:–—]")


@dataclass(frozen=True, slots=True)
class Sentence:
    unit: Segment
    words: list[Word]
    words_of_unit: list[Word]
    lead: str = ""
    offset: int = 0  # where the unit begins, when it is read after its lead


def candidates_of(sentence: Sentence, clause: Clause, fact: Fact, subjects: Subjects) -> Iterator[Candidate]:
    fronted = first_of(clause.front, Kind.NAME) if _ABOUT_A_NAME.fullmatch(shape_of(clause.front)) else None
    subject, attribute = subjects.of(fact.owner or fronted), attribute_of(fact.part_of or fact.wording)
    if not subject or not attribute or _is_bank_detail(attribute, fact):
        return
    attribute, case = with_case(attribute, _case_of(clause, fact))
    case = case or _implied_case(fact, attribute, subjects.topic(subject))
    for word in fact.values:
        start = max(word.start, sentence.offset) if fact.mode else word.start
        text = word.sentence[start : word.end]
        related = _related(word, attribute, subjects) if not fact.is_none else None
        is_value = word.kind or related or fact.is_none
        if not is_value or not sentence.offset <= start < word.end or _is_masked(text) or related == subject:
            continue
        candidate = Candidate(
            subject,
            attribute,
            as_text(related.label, kind="entity") if related else _value_of(text, word.kind, attribute),
            sentence.unit.index,
            fact.wording.strip(),
            (text,),
            {"for": case} if case else {},
            _listing(sentence, fact),
            related,
            span=(start - sentence.offset, word.end - sentence.offset),
            is_reading=is_reading(attribute, text),
        )
        _set_time(candidate, clause, fact)
        _set_stance(candidate, clause, fact, subjects)
        if _CONDITIONAL_LEAD.search(sentence.lead):
            candidate.bearing = Bearing.CONDITION
        yield candidate


def _is_masked(text: str) -> bool:
    return has_marker(text) or "•" in text


def _is_bank_detail(attribute: str, fact: Fact) -> bool:
    """A customer's account number, such as TF-20931, is no bank's."""
    is_account = re.search(r"\baccount(?: number| no| details)?$", attribute) and fact.values[0].text[0].isdigit()
    return bool(is_account or _BANK_DETAILS.search(attribute))


def _related(word: Word, attribute: str, subjects: Subjects) -> Mention | None:
    is_entity = not word.kind or (word.kind == Kind.NAME and attribute.rpartition(" ")[2] not in _NOT_ENTITIES)
    return subjects.of(word) if is_entity and attribute not in _NOT_ENTITIES else None


def _value_of(text: str, kind: Kind, attribute: str) -> Value:
    if kind == Kind.DAY and text[0].isupper():
        text = text.removesuffix("s") if text.endswith("days") else text
    if kind == Kind.DURATION:  # "a 30-day term" and "30 days' notice"
        text = re.sub(r"^(?!1-|one-)(\w+)-([a-z]+[^s])$", r"\1 \2s", re.sub(r"['’]s?$", "", text))
    return typed(text, last_word=attribute.rpartition(" ")[2])


def _listing(sentence: Sentence, fact: Fact) -> Listing:
    if fact.is_one_of_several or (sentence.offset and not fact.mode):
        return Listing.PART
    return Listing.WHOLE if fact.mode or len(fact.values) > 1 else Listing.ALONE


def _case_of(clause: Clause, fact: Fact) -> str:
    front = shape_of(clause.front)
    is_narrowed = re.match(
        r"(?:for|on|during) (?!<date>|<name>|this|that|example|instance|comparison|now|your|any)", front
    )
    case = fact.case
    is_denial = bearings.is_denied(clause) and not (fact.mode or fact.is_none)
    if not case and is_denial and nth(clause.subject, 0).end < fact.values[0].start:
        case = narrowing_in([word for word in clause.rest if word.start >= fact.values[-1].end], fact.values[0])
    if not case and is_narrowed and len(clause.front) <= 8 and not clause.is_past:
        case = text_of([word for word in clause.front[1:] if word.lower not in (",", "the", "all")])
    return "" if _is_masked(case) else case


def _implied_case(fact: Fact, attribute: str, topic: str) -> str:
    """A document has many a "fee" or "limit". Its heading, or what it is charged per, tells them apart."""
    if attribute not in _AMBIGUOUS or _is_masked(topic):
        return ""
    per = _PER_ITEM.search(fact.values[0].text)
    return phrase_of(topic) or (per[1] if per and attribute == "fee" else "")


def _set_time(candidate: Candidate, clause: Clause, fact: Fact) -> None:
    since = None if fact.mode else bearings.effective_date(clause, fact)
    candidate.effective_at = bearings.moment_of(since)
    candidate.bearing = bearings.bearing_of(clause, fact, is_dated=candidate.effective_at is not None)
    is_from = since and "since <date>" not in shape_of(clause.words)  # "since 2015" tells of no news
    old = fact.old or replaced_in(clause, fact.values[0])
    if not fact.mode and (fact.is_change or old or is_from or bearings.says_now(clause)):
        candidate.change = Change(_value_of(old.text, old.kind, candidate.attribute) if old else None)


def _set_stance(candidate: Candidate, clause: Clause, fact: Fact, subjects: Subjects) -> None:
    has_ended, denied = bearings.has_ended(clause), candidate.value
    if fact.mode:
        owed_to = subjects.of(fact.owed_to) if fact.owed_to else None
        candidate.duty = Duty(owed_to, bearings.moment_of(fact.due), fact.mode)
    elif fact.is_none:
        candidate.value, candidate.change = absent("none"), Change() if has_ended else candidate.change
    elif has_ended or bearings.is_denied(clause):
        candidate.value = absent(f"{'no longer' if has_ended else 'not'} {denied.shown['text']}", of=denied)
        candidate.change = Change(denied) if has_ended else None
        candidate.listing, candidate.related, candidate.is_reading = Listing.PART, None, False
        if not has_ended and not fact.is_one_of_several:
            candidate.bearing = candidate.bearing or Bearing.ASIDE
