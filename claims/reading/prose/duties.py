"""Obligations: who owes what deed, to whom and by when."""

import re

from claims.reading.prose.clauses import Clause
from claims.reading.prose.facts import Fact
from claims.reading.prose.phrases import after, is_nominal, phrase_in, slots_in, up_to_preposition
from claims.reading.prose.words import AMOUNTS, Kind, Word, find, first_of, joined, nth, shape_of, text_of
from claims.rules.states import Mode
from documents.wording import vocabulary

_OWED = re.compile(
    r"\b(?:must|shall|(?:ha(?:s|ve)|needs?|required|obliged|obligated|agree[sd]?|undert(?:akes?|aken|ook)|committed"
    r"|promised|due|is|are) to)\b"
)
_NEVER_OWED = re.compile(r"\bnot (?:be )?(?:have|need|required|obliged|obligated|agree|due|commit)")
_PERFECT = re.compile(r"ha(?:s|ve)(?: now| already)?(?: been)?")
# "The fee shall be $5" and "This Agreement shall commence" oblige nobody.
_NO_DEEDS = vocabulary(
    "be have mean apply survive remain continue commence expire constitute include prevail govern end begin start last"
    " become affect limit acquire owe exceed"
)
_MET = vocabulary("pay submit return sign complete settle repay lodge file deliver renew")
_GIVES = vocabulary("pay notify give send reimburse refund repay inform provide indemnify supply")
_LONGEST_DEED = 200


def read_duty(clause: Clause) -> list[Fact]:
    helpers = clause.helpers
    mode = Mode.DROPPED if "no longer" in helpers else Mode.OWED
    if clause.lemma != "owe" and not _OWED.search(helpers):
        mode = Mode.DONE
    if _NEVER_OWED.search(helpers) or not clause.group:
        return []
    if clause.is_passive:
        return _passive(clause, mode)
    subject = phrase_in(clause.subject)
    if not subject or not subject.owner or subject.words:
        return []
    if not subject.is_named and clause.lemma != "owe" and not re.search("shall|agree|undert", helpers):
        return []  # "We need to talk" binds nobody
    if clause.lemma == "owe":
        return _debt(subject.owner, clause, mode)
    things = _object_of(clause.rest)
    if clause.lemma in _NO_DEEDS or not things or nth(clause.rest, 0).lower == "no" or not _is_duty(clause, mode):
        return []
    bans = [word for word in clause.group if word.lower in ("not", "never")][:1]
    wording = f"{'not ' * len(bans)}{clause.lemma} {text_of(things)}"
    return [_duty(subject.owner, wording, [*bans, clause.group[-1], *clause.rest], clause, mode)]


def _is_duty(clause: Clause, mode: Mode) -> bool:
    return mode != Mode.DONE or (clause.lemma in _MET and bool(_PERFECT.fullmatch(clause.helpers)))


def _debt(debtor: Word, clause: Clause, mode: Mode) -> list[Fact]:
    creditor = next((word for word in clause.rest if word.kind == Kind.NAME or word.lower == "us"), None)
    invoice, things = first_of(clause.rest, Kind.CODE), _object_of(clause.rest[nth(clause.rest, 0) is creditor :])
    if "not" in clause.helpers or not things or nth(clause.rest, 0).lower in ("its", "their", "much"):
        return []
    wording = "pay amount owed" if first_of(clause.rest, Kind.MONEY) else f"provide {text_of(things)}"
    fact = _duty(
        debtor, f"pay invoice {invoice.text}" if invoice else wording, clause.group[-1:] + clause.rest, clause, mode
    )
    fact.owed_to = creditor
    return [fact]


def _passive(clause: Clause, mode: Mode) -> list[Fact]:
    """As in "Reports must be submitted by X" and "X's late fee was waived"."""
    agents = (phrase_in(up_to_preposition(words)) for by, words in slots_in(clause.rest) if by == "by")
    debtor = next((agent.owner for agent in agents if agent and agent.is_named and not agent.words), None)
    subject, verb, things = phrase_in(clause.subject), clause.lemma, _object_of(clause.subject)
    if verb == "waive" and subject and subject.is_named and "will" not in clause.helpers:
        debtor, verb, things, mode = subject.owner, "pay", subject.words, Mode.DROPPED
    if not debtor or not things or "not" in clause.helpers or verb in _NO_DEEDS or not _is_duty(clause, mode):
        return []
    return [_duty(debtor, f"{verb} {text_of(things)}", [*clause.subject, *clause.group, *clause.rest], clause, mode)]


def _object_of(words: list[Word]) -> list[Word]:
    """The few words that tell this deed from the party's others."""
    direct = up_to_preposition(words[nth(words, 0).tag in ("IN", "RP", "TO") :])
    direct = direct[: 1 + find(direct[1:], lambda word: word.tag in ("CC", "WDT", "VBG") or word.lower == "that")]
    if direct and direct[0].tag == "CC":
        return []
    of = find(direct, lambda word: word.lower == "of")
    direct = (
        direct[of + 1 :]
        if nth(direct, of - 1).lower in ("copy", "copies") or (of == 1 < len(direct) and direct[0].kind in AMOUNTS)
        else direct[:of]
    )
    nouns = [word for word in direct if (is_nominal(word) and word.tag not in ("VBN", "JJ")) or word.kind == Kind.CODE]
    kinds = [
        word for word in direct if is_nominal(word) and word.tag == "JJ" and nouns and word.start < nouns[-1].start
    ]
    named = sorted(nouns + (kinds if len(nouns) == 1 else []), key=lambda word: word.start)
    is_bare = len(direct) <= 2 and nth(direct, 0).tag != "JJ"  # "pay $500", "notify the Landlord"
    return named[-2:] or [word for word in direct if is_bare and word.kind in AMOUNTS | {Kind.NAME}][-1:]


def _duty(debtor: Word, wording: str, deed: list[Word], clause: Clause, mode: Mode) -> Fact:
    deed = [word for word in deed if word.end - deed[0].start <= _LONGEST_DEED] or deed[:1]
    dues = (words[0] for word, words in slots_in(clause.rest) if words and word in ("by", "before", "on", "than"))
    due = first_of(list(dues), Kind.DATE)
    told = (
        clause.rest
        if clause.lemma in _GIVES and shape_of(clause.rest[:2]).count("<name>")
        else after(clause.rest, "to")
    )
    creditor = first_of(told[: 1 + (nth(told, 0).lower == "the")], Kind.NAME)
    return Fact(debtor, wording, [joined(deed, Kind.THING)], mode=mode, owed_to=creditor, due=due)
