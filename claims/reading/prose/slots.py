"""Reads the phrases that follow a verb, one by one, against the table of verbs."""

import re
from dataclasses import replace
from typing import NamedTuple

from claims.reading.prose.clauses import Clause
from claims.reading.prose.facts import Fact, compound, fact_of, noun_for, topic_of
from claims.reading.prose.nouns import ANYONE, CURRENCIES, DEFINED_TERMS, PARTIES, PAYMENTS, is_among, is_empty
from claims.reading.prose.objects import case_in, runs_on, values_in
from claims.reading.prose.phrases import Phrase, phrase_in, slots_in, up_to_preposition
from claims.reading.prose.verbs import EVENTS, NO_FACT, SENSES, Sense
from claims.reading.prose.words import AMOUNTS, TIMES, TYPED, Kind, Word, nth, text_of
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
_NAMED_BY_THE_SUBJECT = vocabulary("price fee total rate location address time")
_RANGES = vocabulary("window hours slot")
# "Runs backups nightly" is about the backups.
_ABOUT_THEIR_OBJECT = vocabulary("run hold process do issue send take make conduct perform publish serve")


class _Slot(NamedTuple):
    preposition: str
    values: list[Word]
    tail: list[Word]

    @property
    def kind(self) -> Kind:
        return self.values[0].kind


def read_slots(subject: Phrase, clause: Clause) -> list[Fact]:
    """Reads on for as long as the words belong to the verb: past one phrase that it cannot read, but not past two."""
    direct = phrase_in(up_to_preposition(clause.rest)) or Phrase()
    is_reached = clause.lemma in ("reach", "contact", "call", "email") and direct.owner
    topic = subject.words if topic_of(subject.words) else direct.words or subject.words
    about = Phrase(direct.owner if is_reached else subject.owner, topic, subject.case)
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
    if slot.kind in (Kind.DURATION, Kind.QUANTITY) and nth(slot.tail, 0).tag == "NNS":  # "in six-minute increments"
        return None
    is_hour = re.fullmatch(r"1?\d|2[0-4]", slot.values[0].text) and slot.preposition in ("at", "until")
    kind = Kind.CLOCK if is_hour and (about.head in _RANGES or clause.lemma in ("open", "close")) else slot.kind
    senses = SENSES.get((clause.verb, slot.preposition), ())
    if sense := next((sense for sense in senses if kind in sense.kinds), None):
        verb = text_of(clause.group[-1:])
        return _in_sense(about, verb, sense, slot.values) if _is_sound(about, clause, sense, slot) else None
    is_about_subject = nth(about.words, 0) in clause.subject
    is_figure = slot.kind in AMOUNTS | {Kind.CODE} and slot.preposition in ("at", "", "to")
    if is_figure and is_about_subject and about.is_attribute:
        return fact_of(about, slot.values)  # "Rent stands at $3,900"
    if slot.preposition not in _CIRCUMSTANCES.get(slot.kind, ()) or clause.lemma in NO_FACT:
        return None
    topic, event, noun = topic_of(about.words), EVENTS.get(clause.lemma, ""), noun_for(slot.values[0])
    if event and topic and not is_about_subject:  # the object only narrows the deed
        return Fact(
            about.owner, compound(event, noun), slot.values, "" if slot.kind in (Kind.DAY, Kind.FREQUENCY) else topic
        )
    if event:
        return Fact(about.owner, compound(compound(topic, event), noun), slot.values, about.case)
    is_about_object = clause.lemma in _ABOUT_THEIR_OBJECT and not clause.helpers
    is_about_topic = is_about_subject or is_about_object or slot.kind not in TIMES
    is_held = clause.verb == "be held"
    is_stray_date = slot.kind == Kind.DATE and (clause.is_past or not (slot.preposition == "on" or is_held))
    is_contact_detail = about.owner and slot.kind in (Kind.EMAIL, Kind.PHONE)
    if is_stray_date or not (is_about_topic if topic else is_contact_detail or (about.is_named and is_held)):
        return None
    return Fact(about.owner, compound(topic, noun), slot.values, about.case)


def _is_sound(about: Phrase, clause: Clause, sense: Sense, slot: _Slot) -> bool:
    if (sense.attribute, slot.kind, slot.preposition) == ("rate", Kind.MONEY, ""):  # "paid $100" is no rate
        return bool(re.search(r" (?:per|an?|each)\b|/", slot.values[0].text))
    if slot.kind in TYPED:
        return True
    if any(is_empty(value.text) or value.text.lower() in PARTIES | ANYONE | {"point"} for value in slot.values):
        return False
    # "Will provide support" is a contract's promise, and "may offer" a reservation. Neither says what is offered.
    if "+" in sense.marks and re.search(r"\b(?:will|may|shall|would|agrees? to)\b(?! not$)", clause.helpers):
        return False
    if sense.attribute == "payee":
        return clause.verb == "be payable" or is_among(about.head, PAYMENTS | {"invoice", "bill"})
    if slot.kind == Kind.NAME:
        is_particular = about.owner or about.article or (about.words and "+" not in sense.marks)
        return bool(is_particular) and (sense.attribute != "contact" or bool(about.words))
    last = slot.values[0].text.split()[-1]
    is_defined = last.istitle() and is_among(last.lower(), DEFINED_TERMS)
    if is_defined or (sense.attribute == "currency" and last not in CURRENCIES):
        return False
    is_ours = about.owner is not None and sense.attribute in _SAID_OF_OURSELVES
    has_terms = about.is_attribute or about.article == "this" or "=" in sense.marks
    is_particular = about.is_named or is_ours or (has_terms and sense.attribute in _SAID_OF_TERMS)
    return is_particular and slot.values[0].tag.startswith(("NN", "VBG")) and not runs_on(slot.tail)


def _in_sense(about: Phrase, verb: str, sense: Sense, values: list[Word]) -> Fact | None:
    value, wording, is_lasting = values[0], sense.attribute, "!" in sense.marks
    if "<" in sense.marks:
        return Fact(value, wording, [about.owner], is_lasting=is_lasting) if about.owner and not about.words else None
    if wording == "location" and value.kind == Kind.ADDRESS:
        wording = "address"
    if wording == "time" and not about.words:
        wording = "duration"
    if wording == "employees":
        values = [replace(value, end=value.start + len(value.text.removesuffix(" people").removesuffix(" staff")))]
    if wording in ("start time", "end time", "opening time", "closing time") and about.head in _RANGES:
        return Fact(about.owner, f"{about.text} {verb} at", values, about.case, part_of=about.text)
    if wording == "contact" and is_among(about.head, PAYMENTS):
        wording = "payee"
    elif wording == "contact" and about.text.endswith("s"):  # as "the contact for billing queries" is worded
        wording = f"contact for {about.text}"
    elif about.is_attribute and wording in _NAMED_BY_THE_SUBJECT:
        wording = about.text
    elif "=" not in sense.marks:
        wording = compound(topic_of(about.words), wording)
    return Fact(about.owner, wording, values, about.case, is_one_of_several="+" in sense.marks, is_lasting=is_lasting)
