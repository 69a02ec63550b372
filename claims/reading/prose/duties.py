"""Obligations: who owes what deed, to whom and by when."""

import re

from claims.reading.prose.clauses import Clause
from claims.reading.prose.facts import Fact
from claims.reading.prose.phrases import is_nominal, phrase_in, slots_in, up_to_preposition
from claims.reading.prose.words import AMOUNTS, Kind, Word, joined
from claims.rules.states import Mode
from documents.wording import vocabulary

_OWED = re.compile(
    r"\b(?:must|shall|(?:ha(?:s|ve)|needs?|required|obliged|obligated|agree[sd]?|undert(?:akes?|aken|ook)|committed"
    r"|promised|due) to)\b"
)
_RELEASED = re.compile(r"no longer|not (?:have|need|required|obliged)")
# "The fee shall be $5" and "This Agreement shall commence" oblige nobody.
_STATES = vocabulary(
    "be have mean apply survive remain continue commence expire constitute include prevail govern end begin start"
    " terminate last become affect limit"
)
_NO_PARTY = vocabulary("agreement terms section clause contract policy you your user users services service content")
_MET = vocabulary("pay submit return sign complete settle repay lodge file provide send deliver renew")
_LONGEST_DEED = 200


def read_duty(clause: Clause) -> list[Fact]:
    subject = phrase_in(clause.subject)
    is_owed = bool(_OWED.search(clause.helpers))
    if clause.is_passive:
        return _passive(clause, is_owed=is_owed)
    if not subject or not subject.owner or subject.words or not subject.is_named or not clause.group:
        return []
    if subject.owner.text.lower().split()[-1] in _NO_PARTY or clause.lemma in _STATES:
        return []
    if clause.lemma == "owe":
        return _debt(subject.owner, clause)
    direct = _object_of(clause.rest)
    is_met = clause.lemma in _MET and bool(direct) and re.match(r"(?:has|have)\b(?!.*\bnot\b)", clause.helpers)
    if not is_owed and not is_met:
        return []
    mode = Mode.DONE if not is_owed else Mode.DROPPED if _RELEASED.search(clause.helpers) else Mode.OWED
    bans = [word for word in clause.group if word.lower in ("not", "never") and mode == Mode.OWED]
    attribute = " ".join([*("not" for _ in bans[:1]), clause.lemma, *(word.text for word in direct)])
    return [_duty(subject.owner, attribute, [*bans[:1], clause.group[-1], *clause.rest], clause, mode)]


def _debt(debtor: Word, clause: Clause) -> list[Fact]:
    if not any(word.kind in AMOUNTS for word in clause.rest):
        return []
    creditor = next((word for word in clause.rest if word.kind == Kind.NAME or word.lower == "us"), None)
    invoice = next((f"invoice {word.text}" for word in clause.rest if word.kind == Kind.CODE), "amount owed")
    mode = Mode.DROPPED if {"not", "longer"} & set(clause.helpers.split()) else Mode.OWED
    fact = _duty(debtor, f"pay {invoice}", [clause.group[-1], *clause.rest], clause, mode)
    fact.owed_to = creditor
    return [fact]


def _passive(clause: Clause, *, is_owed: bool) -> list[Fact]:
    """ "Reports must be submitted by X", "X's late fee was waived"."""
    agents = (phrase_in(up_to_preposition(words)) for by, words in slots_in(clause.rest) if by == "by")
    debtor = next((agent.owner for agent in agents if agent and agent.is_named and not agent.words), None)
    subject = phrase_in(clause.subject)
    verb, things, mode = clause.lemma, _object_of(clause.subject), Mode.OWED if is_owed else Mode.DONE
    if verb == "waive" and subject and subject.is_named and subject.words:
        debtor, verb, things, mode = subject.owner, "pay", subject.words, Mode.DROPPED
    elif not is_owed and not (verb in _MET and re.match(r"(?:has|have) been", clause.helpers)):
        return []
    if not debtor or not things or "not" in clause.helpers.split():
        return []
    attribute = " ".join([verb, *(word.text for word in things)])
    return [_duty(debtor, attribute, [*clause.subject, *clause.group, *clause.rest], clause, mode)]


def _object_of(words: list[Word]) -> list[Word]:
    """The few words that tell this deed from the party's others."""
    words = words[1:] if words and words[0].tag in ("IN", "RP", "TO") else words
    direct = up_to_preposition(words)
    direct = direct[: next((at for at, word in enumerate(direct) if at and word.tag in ("CC", "WDT", "VBG")), None)]
    nouns = [word for word in direct if (is_nominal(word) and word.tag != "VBN") or word.kind == Kind.CODE]
    if any(word.lower == "of" for word in direct) and len(nouns) > 2:
        nouns = nouns[:3] if nouns[0].lower not in ("copy", "copies") else nouns[1:]
    return nouns[-2:] or [word for word in direct if word.kind in AMOUNTS | {Kind.NAME}][:1]


def _duty(debtor: Word, attribute: str, deed: list[Word], clause: Clause, mode: Mode) -> Fact:
    deed = [word for word in deed if word.end - deed[0].start <= _LONGEST_DEED] or deed[:1]
    slots = [(start, words[words[0].lower == "the" :][:1]) for start, words in slots_in(clause.rest) if words]
    firsts = [(start, words[0]) for start, words in slots if words]
    due = next(
        (word for start, word in firsts if word.kind == Kind.DATE and start in ("by", "before", "on", "than")), None
    )
    creditors = (word for start, word in firsts if start in ("to", "") and word.kind == Kind.NAME)
    is_given = clause.lemma in ("pay", "notify", "give", "send", "reimburse", "refund", "repay", "inform", "provide")
    creditor = next((word for word in creditors if is_given or word not in clause.rest[:2]), None)
    return Fact(debtor, attribute, [joined(deed, Kind.THING)], mode=mode, owed_to=creditor, due=due)
