"""Clauses with a verb of their own: "X ships from Bremen", "Refunds take five days"."""

import re
from dataclasses import replace

from claims.reading.prose.clauses import Clause
from claims.reading.prose.copulas import read_status
from claims.reading.prose.facts import Fact, topic_of
from claims.reading.prose.idioms import read_idiom
from claims.reading.prose.measures import read_applying, read_measures
from claims.reading.prose.nouns import is_empty
from claims.reading.prose.objects import case_in, runs_on, values_in
from claims.reading.prose.phrases import Phrase, is_nominal, phrase_in, slots_in, up_to_preposition
from claims.reading.prose.slots import read_slots
from claims.reading.prose.verbs import HOLDS, NO_FACT
from claims.reading.prose.words import AMOUNTS, TYPED, Kind, nth, shape_of, text_of
from documents.wording import vocabulary

_TURNS_ROUND = {
    **{verb: f"{verb}s" for verb in vocabulary("accept support cover include exclude allow offer require prohibit")},
    **{"permit": "allows", "available": "offers", "ban": "prohibits", "forbid": "prohibits"},
}
_PRESENT = vocabulary("is are does do not never can also now still only currently usually always no longer")
_LOOKS_AHEAD = re.compile(r"\b(?:plan|intend|expect|hop|aim|forecast|likely)\w* to")


def read_action(clause: Clause) -> list[Fact]:
    if clause.lemma == "take" and nth(clause.rest, 0).lower == "place":
        clause = replace(clause, verb="be held", rest=clause.rest[1:])
    said = shape_of(clause.subject)
    subject = Phrase() if said in ("you", "there", "either party") else phrase_in(clause.subject)
    if applying := read_applying(clause):
        return applying
    if not subject or subject.is_empty or (said == "it" and nth(clause.rest, 1).lower == "to"):
        return _turned_round(clause)
    facts = read_idiom(subject, clause)
    if not facts and (clause.lemma in HOLDS or said == "there"):
        facts = read_measures(subject, clause, clause.rest) or _sites(subject, clause)
    if facts or said == "there" or clause.verb == "be":
        return facts
    status = read_status(subject, clause.group[-1:]) if clause.is_passive and not clause.rest else []
    facts = [replace(fact, is_lasting=True) for fact in status]
    return facts or read_slots(subject, clause) or _turned_round(clause) or _plainly(subject, clause)


def _sites(subject: Phrase, clause: Clause) -> list[Fact]:
    """As in "X has offices in Leeds and Hull"."""
    direct = up_to_preposition(clause.rest)
    sites, places = phrase_in(direct), values_in(clause.rest[len(direct) + 1 :])[0]
    is_placed = nth(clause.rest, len(direct)).lower == "in" and nth(places, 0).kind == Kind.NAME
    if not (is_placed and subject.owner and sites and sites.words and clause.lemma in ("have", "operate", "run")):
        return []
    is_one = direct[0].tag == "PRP$"  # "has its head office in"
    return [] if sites.is_empty else [Fact(subject.owner, sites.text, places, is_one_of_several=not is_one)]


def _plainly(subject: Phrase, clause: Clause) -> list[Fact]:
    """Any other verb, in its own words. Only a name's present habit or plan is read, or a rule with an amount in it."""
    is_present = _PRESENT.issuperset(clause.helpers.split()) and (clause.helpers or clause.tag in ("VBZ", "VBP"))
    if (
        clause.is_past
        or clause.lemma in NO_FACT | {"have", "offer", "provide"}
        or (clause.tag, clause.helpers) == ("VBG", "is")
    ):
        return []
    if not subject.is_named:
        kinds = (AMOUNTS | {Kind.CODE}) - {Kind.NUMBER} if is_present and topic_of(subject.words) else frozenset()
    elif is_present or _LOOKS_AHEAD.search(clause.helpers):
        kinds = TYPED | {Kind.NAME}
    else:
        kinds = TYPED if clause.helpers in ("will", "might") else frozenset()
    for preposition, words in slots_in(clause.rest)[:2]:
        values, tail = values_in(words)
        is_whole = not tail or tail[0].tag in ("IN", "TO", ",", "RB") or tail[0].lower in ("next", "each", "every")
        if (
            not values
            or any(value.kind not in kinds for value in values)
            or not is_whole
            or runs_on(tail)
            or nth(tail, 0).lower == "of"
        ):
            continue
        between = [word for word in clause.rest[: -len(words)] if word.tag not in ("DT", "PRP$")]
        if len(between) <= 3 and all(is_nominal(word) or word.lower == preposition != "" for word in between):
            wording, case = text_of([*subject.words, clause.group[-1], *between]), case_in(tail, values[0])
            return [Fact(subject.owner, wording, values, case or subject.case, values[0].kind == Kind.NAME)]
    return []


def _turned_round(clause: Clause) -> list[Fact]:
    """Saying "Cheques are not accepted" is saying "We do not accept cheques"."""
    if not clause.is_passive or clause.lemma not in _TURNS_ROUND or "may" in clause.helpers:
        return []
    values, tail = values_in(clause.subject)
    place = (
        phrase_in(clause.rest[1:]) if nth(clause.rest, 0).lower in ("at", "by", "in", "on", "under", "for") else None
    )
    if not values or tail or (clause.rest and not place) or any(is_empty(value.text) for value in values):
        return []
    wording = _TURNS_ROUND[clause.lemma]
    return [Fact(place.owner if place else None, wording, values, place.text if place else "", is_one_of_several=True)]
