"""Clauses with a verb of their own: "X ships from Bremen", "Refunds take five days"."""

import re
from dataclasses import replace
from typing import NamedTuple

from claims.reading.prose.clauses import Clause
from claims.reading.prose.copulas import read_status
from claims.reading.prose.facts import Fact, compound, fact_of, noun_for, topic_of
from claims.reading.prose.measures import read_applying, read_idiom, read_measures
from claims.reading.prose.nouns import ANYONE, CURRENCIES, DEFINED_TERMS, PARTIES, is_among, is_empty
from claims.reading.prose.objects import case_in, runs_on, values_in
from claims.reading.prose.phrases import Phrase, is_nominal, phrase_in, slots_in, up_to_preposition
from claims.reading.prose.verbs import EVENTS, HOLDS, SENSES, Sense
from claims.reading.prose.words import AMOUNTS, TIMES, TYPED, Kind, Word, nth, shape_of, text_of
from documents.wording import vocabulary

# The prepositions with which a kind of value says when or where, after any verb.
_CIRCUMSTANCES = {
    Kind.DAY: ("on", "", "from"),
    Kind.CLOCK: ("at", "by", "before"),
    Kind.HOURS: ("", "from"),
    Kind.FREQUENCY: ("",),
    Kind.DURATION: ("within", "in"),
    Kind.DATE: ("on", "in", "by"),
    Kind.EMAIL: ("to", "at"),
    Kind.PHONE: ("on", "at"),
    Kind.ADDRESS: ("to", "at"),
    Kind.URL: ("at", "to", "via", "through"),
}
# What a firm says of itself with other verbs is mostly advertising.
_SAID_OF_OURSELVES = vocabulary("accepts sells supplies delivers_to supports currency payment_method")
_SAID_OF_TERMS = vocabulary(
    "applies_to covers includes excludes location approver payment_method governing_law currency"
)
_SAID_BY_ITS_NOUN = vocabulary("price fee total rate location address time")
_NO_FACT = vocabulary(
    "thank say tell ask think believe hope wish love like welcome know feel want mean agree acknowledge understand"
    " write mention help let get come make give put find appreciate show describe refer represent consider"
)
_TURNS_ROUND = vocabulary("accept support cover include exclude allow permit offer available")
# "Runs backups nightly" is about the backups.
_LIGHT = vocabulary("run hold process do issue send take make conduct perform publish")
_PRESENT = vocabulary("is are does do not never can also now still only currently usually always no longer")
_LOOKS_AHEAD = re.compile(r"\b(?:plan|intend|expect|hop|aim|forecast|likely)\w* to")


class _Slot(NamedTuple):
    preposition: str
    values: list[Word]
    tail: list[Word]

    @property
    def kind(self) -> Kind:
        return self.values[0].kind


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
    return facts or _by_slots(subject, clause) or _turned_round(clause) or _plainly(subject, clause)


def _sites(subject: Phrase, clause: Clause) -> list[Fact]:
    """As in "X has offices in Leeds and Hull"."""
    direct = up_to_preposition(clause.rest)
    sites, places = phrase_in(direct), values_in(clause.rest[len(direct) + 1 :])[0]
    is_placed = nth(clause.rest, len(direct)).lower == "in" and nth(places, 0).kind == Kind.NAME
    if not (is_placed and subject.owner and sites and sites.words and clause.lemma in ("have", "operate", "run")):
        return []
    is_one = direct[0].tag == "PRP$"  # "has its head office in"
    return [] if sites.is_empty else [Fact(subject.owner, sites.text, places, is_one_of_several=not is_one)]


def _by_slots(subject: Phrase, clause: Clause) -> list[Fact]:
    """Reads on for as long as the words belong to the verb: past one phrase that it cannot read, but not past two."""
    direct = phrase_in(up_to_preposition(clause.rest)) or Phrase()
    is_reached = clause.lemma in ("reach", "contact", "call", "email") and direct.owner
    about = Phrase(direct.owner if is_reached else subject.owner, subject.words or direct.words, subject.case)
    facts: dict[str, Fact] = {}
    read_to = skipped = 0
    for preposition, words in slots_in(clause.rest):
        if not words or words[0].start < read_to or (words[0].tag in ("IN", "TO", "RP") and not values_in(words)[0]):
            continue
        values, tail = values_in(words)
        slot = _Slot(preposition, values, tail)
        fact = _read_slot(subject if words is clause.rest else about, clause, slot) if values else None
        if fact and (not facts or values[0].kind != Kind.THING):
            fact.case = fact.case or case_in(tail, values[0])
            facts.setdefault(fact.wording, fact)
            read_to = tail[1].end if fact.case and tail[1:] else values[-1].end
        else:
            skipped += 1
        if skipped > 1 or nth(tail, 0).lower == "," or (values and runs_on(tail)):
            break
    found = list(facts.values())
    return found[1:] if found[1:] and found[0].values[0].kind == Kind.THING else found


def _read_slot(about: Phrase, clause: Clause, slot: _Slot) -> Fact | None:
    senses = SENSES.get((clause.verb, slot.preposition), ())
    if sense := next((sense for sense in senses if slot.kind in sense.kinds), None):
        return _in_sense(about, sense, slot.values) if _is_sound(about, clause, sense, slot) else None
    is_subjects = nth(about.words, 0) in clause.subject
    if (
        slot.kind in AMOUNTS | {Kind.CODE}
        and is_subjects
        and about.is_attribute
        and slot.preposition in ("at", "", "to")
    ):
        return fact_of(about, slot.values)  # "Rent stands at $3,900"
    if slot.preposition not in _CIRCUMSTANCES.get(slot.kind, ()) or clause.lemma in _NO_FACT:
        return None
    topic, event, noun = topic_of(about.words), EVENTS.get(clause.lemma, ""), noun_for(slot.values[0])
    if event and topic and not is_subjects:  # the object only narrows the deed
        return Fact(
            about.owner, compound(event, noun), slot.values, "" if slot.kind in (Kind.DAY, Kind.FREQUENCY) else topic
        )
    if event:
        return Fact(about.owner, compound(compound(topic, event), noun), slot.values, about.case)
    is_about_topic = is_subjects or (clause.lemma in _LIGHT and not clause.helpers) or slot.kind not in TIMES
    is_stray_date = slot.kind == Kind.DATE and (
        clause.is_past or not (slot.preposition == "on" or clause.verb == "be held")
    )
    is_way_in = about.owner and slot.kind in (Kind.EMAIL, Kind.PHONE)
    if is_stray_date or not (is_about_topic if topic else is_way_in or (about.is_named and clause.verb == "be held")):
        return None
    return Fact(about.owner, compound(topic, noun), slot.values, about.case)


def _is_sound(about: Phrase, clause: Clause, sense: Sense, slot: _Slot) -> bool:
    if slot.kind in TYPED:
        return True
    if any(is_empty(value.text) or value.text.lower() in PARTIES | ANYONE | {"point"} for value in slot.values):
        return False
    # "Will provide support" is a contract's promise, and "may offer" a reservation. Neither says what is offered.
    if "+" in sense.marks and re.search(r"\b(?:will|may|shall|would)\b(?! no)", clause.helpers):
        return False
    if slot.kind == Kind.NAME:
        is_particular = about.owner or about.article or (about.words and "+" not in sense.marks)
        return bool(is_particular) and (sense.attribute != "contact" or bool(about.words))
    last = slot.values[0].text.split()[-1]
    if (last.istitle() and is_among(last.lower(), DEFINED_TERMS)) or (
        sense.attribute == "currency" and last not in CURRENCIES
    ):
        return False
    is_ours = about.owner is not None and sense.attribute in _SAID_OF_OURSELVES
    has_terms = about.is_attribute or about.article == "this" or "=" in sense.marks
    is_particular = about.is_named or is_ours or (has_terms and sense.attribute in _SAID_OF_TERMS)
    return is_particular and slot.values[0].tag.startswith(("NN", "VBG")) and not runs_on(slot.tail)


def _in_sense(about: Phrase, sense: Sense, values: list[Word]) -> Fact | None:
    value, wording, is_lasting = values[0], sense.attribute, "!" in sense.marks
    if "<" in sense.marks:
        return Fact(value, wording, [about.owner], is_lasting=is_lasting) if about.owner and not about.words else None
    if wording == "location" and value.kind == Kind.ADDRESS:
        wording = "address"
    if wording == "time" and not about.words:
        wording = "duration"
    if wording == "employees":
        values = [replace(value, end=value.start + len(value.text.removesuffix(" people").removesuffix(" staff")))]
    is_partial = wording in ("start time", "end time") and about.head in ("window", "hours")
    if is_partial or (about.is_attribute and wording in _SAID_BY_ITS_NOUN):
        wording = about.text
    elif "=" not in sense.marks:
        wording = compound(topic_of(about.words), wording)
    return Fact(about.owner, wording, values, about.case, "+" in sense.marks, is_lasting, is_partial)


def _plainly(subject: Phrase, clause: Clause) -> list[Fact]:
    """Any other verb, in its own words. Only a name's present habit or plan is read, or a rule with an amount in it."""
    is_present = _PRESENT.issuperset(clause.helpers.split()) and (clause.helpers or clause.tag in ("VBZ", "VBP"))
    if (
        clause.is_past
        or clause.lemma in _NO_FACT | {"have", "offer", "provide"}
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
        if not values or any(value.kind not in kinds for value in values) or not is_whole or runs_on(tail):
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
    wording = "offers" if clause.lemma == "available" else SENSES[clause.lemma, ""][-1].attribute
    return [Fact(place.owner if place else None, wording, values, place.text if place else "", is_one_of_several=True)]
