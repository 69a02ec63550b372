"""Clauses with a verb of their own: "X ships from Bremen", "Refunds take five days"."""

from dataclasses import replace

from claims.reading.prose.clauses import Clause
from claims.reading.prose.copulas import read_status
from claims.reading.prose.facts import Fact
from claims.reading.prose.idioms import read_idiom
from claims.reading.prose.measures import read_applying, read_measures
from claims.reading.prose.nouns import is_empty
from claims.reading.prose.objects import values_in
from claims.reading.prose.phrases import Phrase, phrase_in, up_to_preposition
from claims.reading.prose.slots import read_slots
from claims.reading.prose.verbs import HOLDS
from claims.reading.prose.words import Kind, nth, shape_of
from documents.wording import vocabulary

_IN_THE_ACTIVE = {
    **{verb: f"{verb}s" for verb in vocabulary("accept support cover include exclude allow offer require prohibit")},
    **{"permit": "allows", "available": "offers", "ban": "prohibits", "forbid": "prohibits"},
}


def read_action(clause: Clause) -> list[Fact]:
    if clause.lemma == "take" and nth(clause.rest, 0).lower == "place":
        clause = replace(clause, verb="be held", rest=clause.rest[1:])
    said = shape_of(clause.subject)
    subject = Phrase() if said in ("you", "there", "either party") else phrase_in(clause.subject)
    if applying := read_applying(clause):
        return applying
    if not subject or subject.is_empty or (said == "it" and nth(clause.rest, 1).lower == "to"):
        return _as_active(clause)
    facts = read_idiom(subject, clause)
    if not facts and (clause.lemma in HOLDS or said == "there"):
        facts = read_measures(subject, clause, clause.rest) or _sites(subject, clause)
    if facts or said == "there" or clause.verb == "be":
        return facts
    status = read_status(subject, clause.group[-1:]) if clause.is_passive and not clause.rest else []
    facts = [replace(fact, is_lasting=True) for fact in status]
    return facts or read_slots(subject, clause) or _as_active(clause)


def _sites(subject: Phrase, clause: Clause) -> list[Fact]:
    """As in "X has offices in Leeds and Hull"."""
    direct = up_to_preposition(clause.rest)
    sites, places = phrase_in(direct), values_in(clause.rest[len(direct) + 1 :])[0]
    is_placed = nth(clause.rest, len(direct)).lower == "in" and nth(places, 0).kind == Kind.NAME
    if not (is_placed and subject.owner and sites and sites.words and clause.lemma in ("have", "operate", "run")):
        return []
    is_one = direct[0].tag == "PRP$"  # "has its head office in"
    return [] if sites.is_empty else [Fact(subject.owner, sites.text, places, is_one_of_several=not is_one)]


def _as_active(clause: Clause) -> list[Fact]:
    """Saying "Cheques are not accepted" is saying "We do not accept cheques"."""
    if not clause.is_passive or clause.lemma not in _IN_THE_ACTIVE or "may" in clause.helpers:
        return []
    values, tail = values_in(clause.subject)
    is_placed = nth(clause.rest, 0).lower in ("at", "by", "in", "on", "under", "for")
    place = phrase_in(clause.rest[1:]) if is_placed else None
    is_whole = not tail and (not clause.rest or (place and not place.is_empty))
    if not values or not is_whole or any(is_empty(value.text) for value in values):
        return []
    wording = _IN_THE_ACTIVE[clause.lemma]
    return [Fact(place.owner if place else None, wording, values, place.text if place else "", is_one_of_several=True)]
