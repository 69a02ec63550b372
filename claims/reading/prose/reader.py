"""From a document's sentences to candidates."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from claims.reading.candidates import Candidate, Change, Duty
from claims.reading.fields import is_reading
from claims.reading.frames import Frame
from claims.reading.prose import bearings
from claims.reading.prose.actions import read_action, read_order
from claims.reading.prose.clauses import Clause, clauses_of
from claims.reading.prose.copulas import read_change, read_copula, read_succession
from claims.reading.prose.duties import read_duty
from claims.reading.prose.facts import Fact, attribute_of
from claims.reading.prose.naming import with_names
from claims.reading.prose.parser import Parser
from claims.reading.prose.subjects import LONGEST_SENTENCE, Subjects
from claims.reading.prose.verbs import CHANGES
from claims.reading.prose.words import Kind, Word, split
from claims.rules.names import Mention
from claims.rules.states import Bearing, Listing
from claims.rules.values import Value, absent, as_text, typed
from documents.outline import PROSE, Form, Outline, Segment
from documents.scan import has_marker
from documents.wording import phrase_of, vocabulary

_FOLLOWING = re.compile(r"(?: (?:any of |all of )?the following(?: \w+){0,3}| as follows)?:$")
_BANK_DETAILS = re.compile(
    r"\b(?:bsb|iban|swift|bic|sort code|routing|pay ?id|bank(?:ing)? (?:details|account))\b|^account (?:number|details|no)$"
)
_AMBIGUOUS = vocabulary(
    "fee price cost rate limit cap deadline duration period amount total contact charge threshold owner maximum minimum"
)
_NOT_ENTITIES = vocabulary("speaks language currency accepts type role status also_known_as trading_name name")
_SPEAKS = re.compile(r"\b(?:we|our|its?|they|their|he|she|his|her|the|no|not|are|is)\b", re.IGNORECASE)
_MOST_WORDS = 120


@dataclass(frozen=True, slots=True)
class _Sentence:
    unit: Segment
    words: list[Word]
    offset: int = 0  # where the unit begins, when it is read after its lead


def read_prose(parser: Parser, outline: Outline, frames: Sequence[Frame], wanted: Collection[int]) -> list[Candidate]:
    units = [outline.units[index] for index in sorted(wanted) if outline.units[index].form in PROSE]
    sentences = [sentence for unit in units for sentence in _sentences(parser, outline, unit)]
    candidates: list[Candidate] = []
    for sentence, _ in zip(sentences, parser.tag([each.words for each in sentences]), strict=True):
        unit = sentence.unit
        if sentence.offset and candidates and candidates[-1].unit == unit.index:
            continue  # the item spoke for itself
        subjects = Subjects(parser, outline, frames[unit.part], unit)
        for clause in filter(bearings.is_asserted, clauses_of(sentence.words)):
            for fact in _facts(clause):
                candidates += _candidates(sentence, clause, fact, subjects, is_quoted=_is_quoted(outline, unit))
    return candidates


def _sentences(parser: Parser, outline: Outline, unit: Segment) -> Iterator[_Sentence]:
    """A bullet is read alone, and then as the end of its lead."""
    lead = outline.units[unit.lead].text if unit.form == Form.ITEM and unit.lead is not None else ""
    if len(unit.text) + len(lead) > LONGEST_SENTENCE or unit.text.rstrip("\"'”’) ").endswith(("?", ":")):
        return
    opening = _FOLLOWING.sub("", lead)
    is_label = (
        not _SPEAKS.search(opening)
        and opening.split()[-1:] == [word for word in opening.split()[-1:] if word.endswith("s")]
        and not any(word[0].isupper() for word in opening.split()[1:])
    )
    for before in ["", *([f"{opening}{' are' * is_label} "] if opening else [])]:
        words = with_names(split(before + unit.text), parser.is_common, opens_at=len(before))
        could_hold_fact = any(word.kind for word in words) or _SPEAKS.search(before + unit.text)
        if could_hold_fact and 3 <= len(words) <= _MOST_WORDS:
            yield _Sentence(unit, words, len(before))


def _is_quoted(outline: Outline, unit: Segment) -> bool:
    line = outline.text.rfind("\n", max(unit.start - 20 * LONGEST_SENTENCE, 0), unit.start) + 1
    return outline.text.startswith(">", line)


def _facts(clause: Clause) -> list[Fact]:
    if clause.link == "please":
        return read_order(clause)
    if clause.verb == "be" and clause.subject and clause.subject[0].lower != "there":
        return read_copula(clause)
    changes = read_change(clause) if clause.lemma in CHANGES else []
    return read_duty(clause) or changes or read_succession(clause) or read_action(clause)


def _candidates(
    sentence: _Sentence, clause: Clause, fact: Fact, subjects: Subjects, *, is_quoted: bool
) -> Iterator[Candidate]:
    owner = fact.owner or _fronted_name(clause)
    subject, attribute = subjects.of(owner, sentence.words), attribute_of(fact.attribute)
    if not subject or not attribute or _BANK_DETAILS.search(attribute):
        return
    since = bearings.effective_date(clause, fact)
    effective_at = bearings.moment_of(since)
    bearing = bearings.bearing_of(clause, fact, is_dated=effective_at is not None)
    is_change = fact.is_change or (not fact.mode and (bearings.says_now(clause) or since is not None))
    qualifiers = fact.qualifiers | _fronted_limit(clause)
    if attribute in _AMBIGUOUS and not qualifiers and (topic := subjects.topic(subject)):
        qualifiers = {"for": phrase_of(topic)}
    is_part = fact.is_one_of_several or sentence.offset > 0
    listing = (
        Listing.WHOLE
        if fact.mode
        else Listing.PART
        if is_part
        else Listing.WHOLE
        if len(fact.values) > 1
        else Listing.ALONE
    )
    for word in fact.values:
        named = subjects.of(word, sentence.words) if not word.kind and not fact.is_none else None
        start = max(word.start, sentence.offset) if fact.mode else word.start
        text = word.sentence[start : word.end]
        if (
            start < sentence.offset
            or not text
            or has_marker(text)
            or "•" in text
            or not (word.kind or named or fact.is_none)
        ):
            continue
        is_entity = word.kind == Kind.NAME and attribute not in _NOT_ENTITIES
        related = named or (Mention(name=text) if is_entity else None)
        candidate = Candidate(
            subject=subject,
            attribute=attribute,
            value=as_text(related.label, kind="entity") if related else _value_of(word, text, attribute),
            unit=sentence.unit.index,
            wording=fact.attribute.strip(),
            leaves=(text,),
            qualifiers=dict(qualifiers),
            listing=listing,
            related=related,
            span=(start - sentence.offset, word.end - sentence.offset),
            bearing=Bearing.PAST if is_quoted and not bearing else bearing,
            change=Change(_value_of(fact.old, fact.old.text, attribute) if fact.old else None) if is_change else None,
            effective_at=effective_at,
            is_reading=is_reading(attribute, text),
        )
        if fact.mode:
            owed_to = subjects.of(fact.owed_to, sentence.words) if fact.owed_to else None
            candidate.duty = Duty(owed_to, bearings.moment_of(fact.due), fact.mode)
        elif fact.is_none:
            candidate.value = absent("none")
        elif bearings.has_ended(clause) or bearings.is_denied(clause):
            _deny(candidate, has_ended=bearings.has_ended(clause), is_single=not fact.is_one_of_several)
        yield candidate


def _value_of(word: Word, text: str, attribute: str) -> Value:
    text = re.sub(r"(?<=day)s$", "", text) if word.kind == Kind.DAY and text[0].isupper() else text
    if word.kind == Kind.DURATION:  # "a 30-day term" and "30 days' notice"
        text = re.sub(
            r"^(\d+)-(\w+)$", lambda match: f"{match[1]} {match[2]}{'s' * (match[1] != '1')}", text.rstrip("'’")
        )
    return typed(text, last_word=attribute.rpartition(" ")[2])


def _deny(candidate: Candidate, *, has_ended: bool, is_single: bool) -> None:
    denied = candidate.value
    candidate.value = absent(f"{'no longer' if has_ended else 'not'} {denied.shown['text']}", of=denied)
    candidate.change = Change(denied) if has_ended else None
    candidate.listing, candidate.related, candidate.is_reading = Listing.PART, None, False
    if is_single and not has_ended:
        candidate.bearing = candidate.bearing or Bearing.ASIDE


def _fronted_name(clause: Clause) -> Word | None:
    """ "At Kelso Primary, the day ends at 3 pm"."""
    front = [word for word in clause.front if word.lower not in ("the", ",")]
    is_about = len(front) == 2 and (
        front[0].lower in ("at", "for", "in", "under", "with", "re") or front[1].lower in ("-", ":", "–", "—")
    )
    return next((word for word in front if word.kind == Kind.NAME), None) if is_about else None


def _fronted_limit(clause: Clause) -> dict[str, str]:
    front = clause.front
    if (
        len(front) < 3
        or front[0].lower not in ("for", "on", "during")
        or _fronted_name(clause)
        or front[1].kind == Kind.DATE
    ):
        return {}
    return {"for": front[0].sentence[front[1].start : front[-1].end].rstrip(" ,")}
