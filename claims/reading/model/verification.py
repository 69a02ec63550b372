"""Turns a model's fact into candidates, as far as the cited sentence bears it out."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import regex

from claims.reading.candidates import Candidate, Change, Duty
from claims.reading.fields import is_reading
from claims.reading.frames import Frame
from claims.reading.model.batches import Batch
from claims.reading.model.facts import Fact, Negation
from claims.reading.model.quotes import Quote, Unfounded, quote_in, quotes_in
from claims.rules import times
from claims.rules.free_text import is_free_text
from claims.rules.guards import ROUTE_ATTRIBUTE
from claims.rules.names import Mention, name_key
from claims.rules.states import Listing
from claims.rules.values import Value, absent, as_text, typed
from claims.rules.words import search_words
from documents.masking import find_routes
from documents.outline import Segment
from documents.wording import phrase_of, vocabulary, words_of

_MOST_QUALIFIERS = 3
_PHRASE = regex.compile(r"(?=.{1,60}$)\p{L}[\p{L}\p{M}\p{N}]*(?:[ _'’/-][\p{L}\p{M}\p{N}]+){0,4}")
_NAMES_NOBODY = vocabulary(
    "i me my we us our you your he him his she her it its they them their this that these those there the a an"
)
_NEGATING = re.compile(
    r"\b(?:no(?!\.? ?\d)|not|never|none|neither|nor|cannot|without|lacks?|stopped|ceased|discontinued|\w+n['’]t)\b",
    re.IGNORECASE,
)
_DENIES_WHAT_FOLLOWS = re.compile(r"(?:\bnot|n['’]t|\bnever|\bno longer) (?:(?:on|at|in|an?|the) )?$", re.IGNORECASE)


def verified(fact: Fact, batch: Batch) -> list[Candidate]:
    with suppress(Unfounded):
        for unit in batch.units:
            if unit.index == fact.unit:
                return _candidates(fact, unit, batch)
    return []


def _candidates(fact: Fact, unit: Segment, batch: Batch) -> list[Candidate]:
    attribute = _phrase(fact.attribute)
    if fact.is_change:  # only then: a "current ratio" is no ratio
        attribute = attribute.removeprefix("new ").removeprefix("current ")
    if attribute == ROUTE_ATTRIBUTE or len(fact.qualifiers) > _MOST_QUALIFIERS:
        raise Unfounded
    # All but the value. As it stands, it says that there is none.
    bare = Candidate(
        subject=_subject(fact.subject, batch.context_of(unit), batch.frame),
        attribute=attribute,
        value=absent("none"),
        unit=unit.index,
        wording=attribute,
        leaves=(),
        qualifiers={_phrase(each.name): _short(quote_in(unit.text, each.value).text) for each in fact.qualifiers},
        bearing=fact.bearing,
        change=_change(fact, unit.text, attribute),
        effective_at=_date(fact.since, unit.text, batch.frame),
        duty=_duty(fact, unit.text, batch.frame),
    )
    if fact.negation == Negation.AFFIRMED:
        return _affirmed(bare, fact, unit.text)
    return _denied(bare, fact, unit.text)


def _affirmed(bare: Candidate, fact: Fact, text: str) -> list[Candidate]:
    found = [_value_quote(text, words, may_be_denied=bool(fact.duty)) for words in fact.values]
    listing = Listing.WHOLE if fact.duty or (len(found) > 1 and fact.listing == Listing.ALONE) else fact.listing
    if None in found:
        listing = Listing.PART  # a list with a hole in it must end nothing
    candidates = [_with_value(replace(bare, listing=listing), quote) for quote in found if quote]
    if bare.change and any(bare.change.old == candidate.value for candidate in candidates):
        raise Unfounded
    return [*filter(None, map(_linked, candidates))] if fact.is_named and not fact.duty else candidates


def _denied(bare: Candidate, fact: Fact, text: str) -> list[Candidate]:
    negating = _NEGATING.search(text)
    if not negating or fact.duty:
        raise Unfounded
    if fact.negation == Negation.NONE:
        # There is no value to look for, so the sentence must at least speak of the attribute.
        if set(search_words(bare.attribute)).isdisjoint(search_words(text)):
            raise Unfounded
        return [replace(bare, leaves=(negating[0],), span=negating.span())]
    quotes = (_value_quote(text, words, may_be_denied=True) for words in fact.values)
    return [_ruled_out(_with_value(bare, quote), fact.negation) for quote in quotes if quote]


def _ruled_out(candidate: Candidate, negation: Negation) -> Candidate:
    has_ended = negation == Negation.NO_LONGER
    value = absent(f"{'no longer' if has_ended else 'not'} {candidate.leaves[0]}", of=candidate.value)
    change = Change(candidate.value) if has_ended else None
    return replace(candidate, value=value, change=change, listing=Listing.PART, is_reading=False)


def _value_quote(text: str, words: str, *, may_be_denied: bool) -> Quote | None:
    quotes = (quote for quote in quotes_in(text, words) if not find_routes(quote.text))
    return next((q for q in quotes if may_be_denied or not _DENIES_WHAT_FOLLOWS.search(text, 0, q.start)), None)


def _with_value(bare: Candidate, quote: Quote) -> Candidate:
    return replace(
        bare,
        value=_typed(quote.text, bare.attribute),
        leaves=(quote.text,),
        span=(quote.start, quote.end),
        is_reading=not bare.duty and is_reading(bare.attribute, quote.text),
        is_free_text=not bare.duty and is_free_text(quote.text, field=words_of(bare.attribute)),
    )


def _linked(candidate: Candidate) -> Candidate | None:
    name = str(candidate.leaves[0])
    if name.casefold() in _NAMES_NOBODY or name_key(name) in candidate.subject.keys:
        return None
    if candidate.value.type != "text" or is_free_text(name):
        return candidate
    return replace(candidate, value=as_text(name, kind="entity"), related=Mention(name=name))


def _typed(text: str, attribute: str) -> Value:
    return typed(text, last_word=attribute.rpartition(" ")[2])


def _phrase(words: str) -> str:
    """The only words that are the model's own, so they must be too few and too plain to carry an instruction."""
    words = words.strip().lower()
    if not _PHRASE.fullmatch(words) or "redacted" in words or find_routes(words):
        raise Unfounded
    return _short(phrase_of(words))


def _short(text: str) -> str:
    if not text or is_free_text(text):
        raise Unfounded
    return text


def _subject(name: str, context: list[str], frame: Frame) -> Mention:
    if frame.subject and name_key(name) in frame.subject.keys:
        return frame.subject
    name = _short(re.sub(r"^(?:the|The) (?=[a-z])|^the |['’]s$", "", name.strip()))
    quote = next((quote for text in context for quote in quotes_in(text, name)), None)
    if not quote or (name.casefold() in _NAMES_NOBODY and quote.text not in ("US", "IT")):
        raise Unfounded
    return Mention(name=quote.text)


def _change(fact: Fact, text: str, attribute: str) -> Change | None:
    if fact.old:
        return Change(_typed(quote_in(text, fact.old).text, attribute))
    return Change() if fact.is_change else None


def _duty(fact: Fact, text: str, frame: Frame) -> Duty | None:
    if not fact.duty:
        return None
    is_unnamed = fact.owed_to.casefold() in _NAMES_NOBODY | {""}
    owed_to = None if is_unnamed else _subject(quote_in(text, fact.owed_to).text, [text], frame)
    return Duty(owed_to, _date(fact.due, text, frame), fact.duty)


def _date(words: str, text: str, frame: Frame) -> datetime | None:
    """None for words that fix no day. A date with no year is the one nearest to the document's own."""
    days = times.days_in(quote_in(text, words).text) if words else set()
    if len(days) != 1:
        return None
    day, dated = days.pop(), frame.dated
    if not day.startswith("-"):
        return times.moment_of(f"{day}T00:00")
    if not dated:
        return None
    moments = (times.moment_of(f"{dated.year + offset}{day[1:]}T00:00") for offset in (-1, 0, 1))
    return min(filter(None, moments), key=lambda moment: abs(moment.date() - dated.date()), default=None)
