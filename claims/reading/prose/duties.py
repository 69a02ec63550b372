"""Obligations: who owes what deed, to whom and by when."""

import re
from dataclasses import replace

from claims.reading.prose.bearings import has_ended
from claims.reading.prose.clauses import Clause
from claims.reading.prose.facts import Fact
from claims.reading.prose.phrases import after, count_nouns, is_nominal, phrase_in, slots_in, up_to_preposition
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
_MET = vocabulary(
    "pay submit return sign complete settle repay lodge file deliver renew send provide supply repair fix install"
    " refund reimburse"
)
_GIVES = vocabulary("pay notify give send reimburse refund repay inform provide indemnify supply")
_DEBT = "pay amount owed"
_LONGEST_DEED = 200


def read_duty(clause: Clause) -> list[Fact]:
    helpers = clause.helpers
    mode = Mode.DROPPED if has_ended(clause) else Mode.OWED
    is_promised = helpers == "will" and clause.lemma in _MET and "by <date>" in shape_of(clause.rest)
    if clause.lemma != "owe" and not is_promised and not _OWED.search(helpers):
        mode = Mode.DONE
    if not clause.group or (_NEVER_OWED.search(helpers) and mode != Mode.DROPPED):
        return []
    # A deed that is cut short may have lost its exception.
    if (clause.after and clause.after.link == "that") or len(text_of(clause.subject + clause.rest)) > _LONGEST_DEED:
        return []
    if clause.is_passive:
        return _passive(clause, mode)
    subject = phrase_in(clause.subject)
    waived = phrase_in(clause.rest) if clause.lemma == "waive" and _PERFECT.fullmatch(helpers) else None
    if waived and waived.is_named and waived.owner and waived.words:
        return [_duty(waived.owner, _deed("pay", waived.words), clause.group + clause.rest, clause, Mode.DROPPED)]
    if not subject or not subject.owner or subject.words:
        return []
    if not subject.is_named and clause.lemma != "owe" and not re.search("shall|agree|undert", helpers):
        return []  # "We need to talk" binds nobody
    if clause.lemma == "owe":
        return _debt(subject.owner, clause, mode)
    things = _object_of(clause.rest)
    if shape_of([clause.group[-1], *things]) == "pay invoices" and "within <duration>" in shape_of(clause.rest):
        return [Fact(subject.owner, "payment terms", after(clause.rest, "within")[:1])]
    if clause.lemma in _NO_DEEDS or not things or nth(clause.rest, 0).lower == "no" or not _is_duty(clause, mode):
        return []
    limits = [word for word in clause.group if word.lower in ("not", "never", "only") and mode == Mode.OWED][:1]
    wording = "not " * (shape_of(limits) in ("not", "never")) + _deed(clause.lemma, things)
    return [_duty(subject.owner, wording, [*limits, clause.group[-1], *clause.rest], clause, mode)]


def _is_duty(clause: Clause, mode: Mode) -> bool:
    """A deed is met if it is done to a known thing. "Paid $100" may be a part of the debt."""
    if mode != Mode.DONE:
        return True
    thing = clause.subject if clause.is_passive else clause.rest
    is_known = nth(thing, 0).lower in ("the", "its", "their", "his", "her") or first_of(thing[:2], Kind.CODE)
    is_partial = nth(thing, 0).kind == Kind.MONEY or after(clause.rest, "since")
    is_perfect = _PERFECT.fullmatch(clause.helpers) and not is_partial
    is_dated = re.search("<date>|<day>|today|yesterday", shape_of(clause.rest))
    is_past = clause.is_past and clause.helpers in ("", "was", "were") and (is_dated or clause.lemma == "pay")
    return clause.lemma in _MET and bool(is_perfect or (is_past and is_known))


def _deed(verb: str, things: list[Word]) -> str:
    """The same words whether it is owed, met or dropped."""
    verb = "pay" if verb in ("settle", "repay") else verb
    return _DEBT if (verb, things[-1].kind) == ("pay", Kind.MONEY) else f"{verb} {text_of(things)}"


def _debt(debtor: Word, clause: Clause, mode: Mode) -> list[Fact]:
    creditor = next((word for word in clause.rest if word.kind == Kind.NAME or word.lower == "us"), None)
    invoice, things = first_of(clause.rest, Kind.CODE), _object_of(clause.rest[nth(clause.rest, 0) is creditor :])
    if "not" in clause.helpers or not things or nth(clause.rest, 0).lower in ("its", "their", "much"):
        return []
    wording = _DEBT if first_of(clause.rest, Kind.MONEY) else f"provide {text_of(things)}"
    wording = f"pay invoice {invoice.text}" if invoice else wording
    return [replace(_duty(debtor, wording, clause.group[-1:] + clause.rest, clause, mode), owed_to=creditor)]


def _passive(clause: Clause, mode: Mode) -> list[Fact]:
    """As in "Reports must be submitted by X" and "X's late fee was waived"."""
    agents = (phrase_in(up_to_preposition(words)) for by, words in slots_in(clause.rest) if by == "by")
    debtor = next((agent.owner for agent in agents if agent and agent.is_named and not agent.words), None)
    subject, verb, things = phrase_in(clause.subject), clause.lemma, _object_of(clause.subject)
    if verb == "waive" and subject and subject.is_named and "will" not in clause.helpers:
        debtor, verb, things, mode = subject.owner, "pay", subject.words, Mode.DROPPED
    if not debtor or not things or "not" in clause.helpers or verb in _NO_DEEDS or not _is_duty(clause, mode):
        return []
    return [_duty(debtor, _deed(verb, things), [*clause.subject, *clause.group, *clause.rest], clause, mode)]


def _object_of(words: list[Word]) -> list[Word]:
    """The few words that tell this deed from the party's others."""
    direct = up_to_preposition(words[nth(words, 0).tag in ("IN", "RP", "TO") :])
    direct = direct[: 1 + find(direct[1:], lambda word: word.tag in ("CC", "WDT", "VBG") or word.lower == "that")]
    if direct and direct[0].tag == "CC":
        return []
    of = find(direct, lambda word: word.lower == "of")
    if nth(direct, of - 1).lower in ("copy", "copies") or (of == 1 < len(direct) and direct[0].kind in AMOUNTS):
        direct = direct[of + 1 :]
    elif of and count_nouns(direct[of + 1 :]) == 1 and is_nominal(direct[of - 1]):
        return [direct[of + 1], direct[of - 1]]  # a certificate of insurance is an insurance certificate
    else:
        direct = direct[:of]
    nouns = [word for word in direct if (is_nominal(word) and word.tag not in ("VBN", "JJ")) or word.kind == Kind.CODE]
    kinds = [
        word for word in direct if is_nominal(word) and word.tag == "JJ" and nouns and word.start < nouns[-1].start
    ]
    named = sorted(nouns + (kinds if len(nouns) == 1 else []), key=lambda word: word.start)
    is_bare = len(direct) <= 2 and nth(direct, 0).tag != "JJ"  # "pay $500", "notify the Landlord"
    return named[-2:] or [word for word in direct if is_bare and word.kind in AMOUNTS | {Kind.NAME}][-1:]


def _duty(debtor: Word, wording: str, deed: list[Word], clause: Clause, mode: Mode) -> Fact:
    dues = (words[0] for word, words in slots_in(clause.rest) if words and word in ("by", "before", "on", "than"))
    due = first_of(list(dues), Kind.DATE)
    is_named_first = clause.lemma in _GIVES and first_of(clause.rest[:2], Kind.NAME)
    told = clause.rest if is_named_first else after(clause.rest, "to")
    creditor = first_of(told[: 1 + (nth(told, 0).lower == "the")], Kind.NAME)
    return Fact(debtor, wording, [joined(deed, Kind.THING)], mode=mode, owed_to=creditor, due=due)
