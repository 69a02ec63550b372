"""Clauses that say that one value takes another's place."""

import re
from dataclasses import replace

from claims.reading.prose.clauses import Clause
from claims.reading.prose.copulas import role_of
from claims.reading.prose.facts import Fact, fact_of, noun_for
from claims.reading.prose.objects import case_in, values_in, without_fillers
from claims.reading.prose.phrases import Phrase, after, phrase_in, slots_in
from claims.reading.prose.verbs import CHANGES
from claims.reading.prose.words import AMOUNTS, TIMES, Kind, Word, find, first_of, joined, nth, shape_of
from documents.wording import vocabulary

_MOVES = {
    "move": "location",
    "relocate": "location",
    "rename": "name",
    "rebrand": "name",
    "migrate": "runs on",
    "switch": "uses",
    "upgrade": "plan",
    "downgrade": "plan",
}
# "Invoices go to accounts" is no change; "the fee goes to $5" is.
_ALSO_MOTION = vocabulary("go pass transfer bring extend fall put")
_ENDS_AN_OBJECT = vocabulary("to from by up down back forward if unless as effective this last")
_APPOINTS = vocabulary("appoint name promote elect hire")
_SUCCEEDS = vocabulary("succeed replace take join")
_REMOVES = vocabulary("drop remove scrap abolish waive withdraw eliminate")
_HOLDS_OFFICE = vocabulary("serve act")
_BEFORE_THE_OLD = re.compile(
    r"(?:(?:instead|in place) of|rather than|(?:up|down|over) from|, (?:previously|not)|replacing|succeeding)$"
)


def read_change(clause: Clause) -> list[Fact]:
    """As in "The limit rose from 100 to 200" and "X has moved its office to Derby"."""
    if clause.lemma not in CHANGES:
        return []
    targets = (values_in(words) for preposition, words in slots_in(clause.rest) if preposition == "to")
    values, tail = next((found for found in targets if found[0]), ([], []))
    if clause.verb in ("be renamed", "be rebranded") and not values:
        values, tail = values_in(clause.rest[nth(clause.rest, 0).lower == "as" :])
    changed = _changed(clause)
    if not changed or changed.is_empty:
        return []
    if not values:
        return _by_how_much(clause, changed)
    value = values[0]
    if changed.words:
        is_named = changed.is_attribute or changed.head == "ownership"
        has_moved = value.kind != Kind.THING and clause.lemma not in _ALSO_MOTION
        fact = fact_of(changed, values) if is_named or has_moved or value.kind in AMOUNTS | TIMES else None
    else:
        fact = Fact(changed.owner, _what_moves(clause.lemma, value), values) if changed.owner else None
    if not fact or not fact.wording:
        return []
    fact.is_change, fact.old, fact.case = True, _old(clause, value), fact.case or case_in(tail, value)
    fact.is_one_of_several = fact.wording == "uses"
    return [] if fact.old and fact.old.text == value.text else [fact]  # "from month to month"


def _by_how_much(clause: Clause, changed: Phrase) -> list[Fact]:
    """The words "rose by 2%" give only a part of the new value."""
    step = first_of(after(clause.rest, "by")[:1], *AMOUNTS)
    if not step or not changed.is_attribute:
        return []
    said = joined([clause.group[-1], step], step.kind)
    return [Fact(changed.owner, changed.text, [said], part_of=changed.text, is_change=True)]


def read_removal(clause: Clause) -> list[Fact]:
    """As in "X has dropped its fuel surcharge" and "The fee has been abolished"."""
    removed = _changed(clause) if clause.lemma in _REMOVES and "not" not in clause.helpers else None
    is_whole = clause.is_passive or (bool(clause.rest) and clause.rest[0].tag in ("DT", "PRP$"))
    if not removed or not removed.is_attribute or not is_whole or first_of(clause.rest, *AMOUNTS):
        return []
    return [Fact(removed.owner, removed.text, clause.group[-1:], removed.case, is_change=True, is_none=True)]


def _changed(clause: Clause) -> Phrase | None:
    subject, rest = phrase_in(clause.subject), without_fillers(clause.rest)
    direct = rest[: find(rest, lambda word: word.lower in _ENDS_AN_OBJECT)]
    if not subject or not direct or direct[0].tag in ("IN", "RB") or direct[0].kind in AMOUNTS or clause.is_passive:
        return subject
    changed = phrase_in(direct)
    if changed and not (changed.owner and changed.owner.kind):
        changed.owner = subject.owner
    return changed if changed and changed.words else None


def _what_moves(verb: str, value: Word) -> str:
    if value.text.lower().endswith((" team", " department")):
        return "team"
    if value.kind == Kind.NAME:
        return _MOVES.get(verb, "")
    return "price" if value.kind == Kind.MONEY else noun_for(value)


def _old(clause: Clause, new: Word) -> Word | None:
    """In "rose to 200 from 1 July" the date is no old value."""
    olds = (old for word, rest in slots_in(clause.rest) if word == "from" for old in values_in(rest)[0][:1])
    olds = (old for old in olds if old.kind != Kind.DATE or (new.kind == Kind.DATE and old.start < new.start))
    return next(olds, None)


def replaced_in(clause: Clause, new: Word) -> Word | None:
    """The old value in "on Wednesdays instead of Mondays" and "is now Bo, replacing Ann"."""
    rest = clause.rest
    for at in range(len(rest)):
        if _BEFORE_THE_OLD.search(shape_of(rest[max(at - 3, 0) : at])) and rest[at].start >= new.end:
            return next((old for old in values_in(rest[at:])[0] if old.kind == new.kind), None)
    return None


def read_succession(clause: Clause) -> list[Fact]:
    """As in "Mei Tanaka took over from Tom Reed as CFO" and "X has appointed Mei Tanaka as its CFO"."""
    verb, rest, subject = clause.lemma, clause.rest, phrase_in(clause.subject)
    if not subject or verb not in _APPOINTS | _SUCCEEDS | _HOLDS_OFFICE | {"become"}:
        return []
    if verb == "name" and clause.tag in ("VBZ", "VBP"):  # "The flag names the file"
        return []
    if subject.words:
        values = values_in(after(rest, "by", "with"))[0] if verb == "replace" and subject.is_attribute else []
        return [replace(fact_of(subject, values), is_change=True)] if values else []
    at = find(rest, lambda word: word.lower == "as" or (word.lower == "to" and verb == "promote"))
    if not subject.owner or (at == len(rest) and verb not in _APPOINTS | {"become"}):
        return []
    other, title = (first_of(rest[:at], Kind.NAME), rest[at + 1 :]) if at < len(rest) else (None, rest)
    holder, owner, old = _parties(clause, subject.owner, other)
    if shape_of(title[-2:]) in ("from <name>", "replacing <name>", "succeeding <name>"):
        title, old = title[:-2], title[-1]
    facts = role_of(holder, title, is_role=True)
    for fact in facts:
        fact.owner = fact.owner if fact.owner and fact.owner.kind else owner or fact.owner
    if verb == "promote" and not any(fact.owner for fact in facts) and (titles := values_in(title)[0]):
        facts = [Fact(holder, "role", titles)]
    is_sure = verb != "become" or any(fact.owner for fact in facts) or nth(title, 0).lower == "the"
    return [replace(fact, is_change=verb not in _HOLDS_OFFICE, old=old) for fact in facts if is_sure]


def _parties(clause: Clause, subject: Word, other: Word | None) -> tuple[Word, Word | None, Word | None]:
    """Who holds the role, whose role it is, and who held it before."""
    if not other or clause.lemma == "join":
        return subject, other, None
    if clause.lemma in _APPOINTS:
        return (subject, other, None) if clause.is_passive else (other, subject, None)
    return (other, None, subject) if clause.is_passive else (subject, None, other)
