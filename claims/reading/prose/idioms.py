"""Attributes that the words around a value give away, whatever the verb."""

import re
from dataclasses import replace

from claims.reading.prose.clauses import Clause
from claims.reading.prose.facts import Fact, compound, topic_of
from claims.reading.prose.objects import values_in
from claims.reading.prose.phrases import Phrase
from claims.reading.prose.verbs import EVENTS, HOLDS
from claims.reading.prose.words import AMOUNTS, Kind, find, first_of, nth, shape_of

_FREE_SHIPPING = re.compile(r"(?=.*\bfree\b)(?=.*\b(?:ship|deliver|postage|freight)).*\b(?:over|above|of) <money>")
_NEEDS_APPROVAL = re.compile(r"(?:over|above) <money> .*\b(?:approv|sign-off|authori[sz])")
_ON_CREDIT = re.compile(r"<money> (?:on|of|in) credit$")
_NOTICE = re.compile(r"<duration> (?:\w+ ){0,2}notice")


def read_idiom(subject: Phrase, clause: Clause) -> list[Fact]:
    is_in_days = re.search(r"\bon <duration> (?:payment |credit )?terms", shape_of(clause.rest))
    if terms := first_of(clause.rest, Kind.DURATION if is_in_days else Kind.TERMS):
        owner = subject.owner if subject.is_named else first_of(clause.rest, Kind.NAME) or subject.owner
        return [Fact(owner, "payment terms", [terms])]
    return _bound(subject, clause) or _period(subject, clause) or _kind_of(subject, clause)


def _bound(subject: Phrase, clause: Clause) -> list[Fact]:
    rest, shape, topic = clause.rest, shape_of(clause.words), topic_of(subject.words)
    if _FREE_SHIPPING.match(shape) and (least := first_of(clause.words, Kind.MONEY)):
        return [Fact(subject.owner, "free shipping threshold", [least])]
    if _NEEDS_APPROVAL.search(shape) and (least := first_of(clause.subject, Kind.MONEY)):
        return [Fact(subject.owner, compound(topic, "approval threshold"), [least])]
    if clause.lemma == "exceed" and "not" in clause.helpers and (most := first_of(rest[:1], *AMOUNTS)):
        return [Fact(subject.owner, compound(topic, "limit"), [most], subject.case)]
    if _ON_CREDIT.search(shape) and (most := first_of(rest, Kind.MONEY)) and most.text.startswith("up to "):
        owner = first_of(rest[:1], Kind.NAME) or subject.owner
        return [Fact(owner, "credit limit", [replace(most, start=most.start + len("up to "))])]
    return []


def _period(subject: Phrase, clause: Clause) -> list[Fact]:
    """As in "may terminate on 30 days' notice" and "gives customers 60 days to return items"."""
    span, shape = first_of(clause.rest, Kind.DURATION), shape_of(clause.rest)
    if span and clause.lemma in ("terminate", "cancel", "end") and _NOTICE.search(shape):
        return [Fact(subject.owner if subject.words else None, "notice period", [span])]
    if span and clause.lemma in HOLDS and (deed := re.search(r"<duration> to (\w+)", shape)) and deed[1] in EVENTS:
        return [Fact(subject.owner, f"{EVENTS[deed[1]]} time", [span])]
    return []


def _kind_of(subject: Phrase, clause: Clause) -> list[Fact]:
    """As in "holds the position of treasurer" and "works in the field of optics"."""
    rest = clause.rest
    at = find(rest, lambda word: word.lower in ("sport", "position", "field", "religion"))
    if not subject.owner or at > 2 or nth(rest, at + 1).lower != "of":
        return []
    values, tail = values_in(rest[at:])
    wording = compound(topic_of(subject.words), rest[at].lower)
    return [Fact(subject.owner, wording, values)] if values and not tail else []
