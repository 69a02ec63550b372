"""Clauses with a verb of their own: "X ships from Bremen", "Refunds take five days"."""

from dataclasses import replace

from claims.reading.prose.clauses import Clause
from claims.reading.prose.copulas import read_status
from claims.reading.prose.facts import Fact, compound, fact_of, noun_for, topic_of
from claims.reading.prose.measures import read_applying, read_idiom, read_measures
from claims.reading.prose.nouns import PARTIES, is_empty
from claims.reading.prose.objects import case_in, runs_on, values_in
from claims.reading.prose.phrases import Phrase, is_nominal, phrase_in, slots_in, up_to_preposition
from claims.reading.prose.verbs import EVENTS, HOLDS, SENSES, Sense
from claims.reading.prose.words import TYPED, Kind, Word, nth, shape_of, text_of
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
_SAID_OF_TERMS = vocabulary("covers includes excludes location approver payment_method governing_law currency")
_SAID_BY_ITS_NOUN = vocabulary("price fee total rate location address time")
_NO_FACT = vocabulary(
    "thank say tell ask think believe hope wish love like welcome look see know feel want mean agree acknowledge"
    " understand write mention help let get come make give put find appreciate show describe refer represent"
)
_TURNS_ROUND = vocabulary("accept support cover include exclude allow permit offer")


def read_action(clause: Clause) -> list[Fact]:
    said = shape_of(clause.subject)
    subject = Phrase() if said in ("you", "there", "either party") else phrase_in(clause.subject)
    if applying := read_applying(clause):
        return applying
    if not subject or is_empty(subject.text) or (said == "it" and " to " in shape_of(clause.rest[1:3]) + " "):
        return _turned_round(clause)
    facts = read_idiom(subject, clause)
    if not facts and (clause.lemma in HOLDS or said == "there"):
        facts = read_measures(subject, clause, clause.rest)
    if facts or said == "there":
        return facts
    status = read_status(subject, clause.group[-1:]) if clause.is_passive and not clause.rest else []
    for fact in status:
        fact.is_lasting = True
    return status or _by_slots(subject, clause) or _turned_round(clause) or _plainly(subject, clause)


def _by_slots(subject: Phrase, clause: Clause) -> list[Fact]:
    """Reads on for as long as the words belong to the verb: past one that it cannot read, but not past two."""
    direct = phrase_in(up_to_preposition(clause.rest)) or Phrase()
    is_reached = clause.lemma in ("reach", "contact", "call", "email") and direct.owner
    about = Phrase(direct.owner if is_reached else subject.owner, subject.words or direct.words, subject.case)
    facts: dict[str, Fact] = {}
    read_to = skipped = 0
    for preposition, words in slots_in(clause.rest):
        if nth(words, 0).start < read_to or not up_to_preposition(words[:1]) and not nth(words, 0).kind:
            continue
        values, tail = values_in(words)
        fact = (
            _read_slot(subject if words is clause.rest else about, clause, preposition, values, tail)
            if values
            else None
        )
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


def _read_slot(about: Phrase, clause: Clause, preposition: str, values: list[Word], tail: list[Word]) -> Fact | None:
    value, topic, event = values[0], topic_of(about.words), EVENTS.get(clause.lemma, "")
    if sense := next((each for each in SENSES.get((clause.verb, preposition), ()) if value.kind in each.kinds), None):
        return _in_sense(about, sense, values) if _is_sound(about, clause, sense, values, tail) else None
    is_subjects = bool(about.words) and about.words[0] in clause.subject
    if value.kind in TYPED and is_subjects and about.is_attribute and preposition in ("at", "", "on", "to"):
        return fact_of(about, values) if value.kind != Kind.DATE or not clause.is_past else None  # "Rent stands at"
    if preposition not in _CIRCUMSTANCES.get(value.kind, ()) or clause.lemma in _NO_FACT:
        return None
    if value.kind == Kind.DATE and not event and (not is_subjects or clause.is_past or preposition != "on"):
        return None
    if event and topic and not is_subjects:  # the object only narrows the deed
        return Fact(about.owner, compound(event, noun_for(value)), values, topic if value.kind == Kind.DURATION else "")
    if not (event or topic or about.is_named or (about.owner and value.kind in (Kind.EMAIL, Kind.PHONE))):
        return None
    wording = compound(compound(topic, event) if event else topic, noun_for(value))
    return Fact(about.owner, wording, values, about.case)


def _is_sound(about: Phrase, clause: Clause, sense: Sense, values: list[Word], tail: list[Word]) -> bool:
    value = values[0]
    if value.kind not in (Kind.THING, Kind.NAME):
        return True
    if any(is_empty(each.text) or each.text.lower() in PARTIES for each in values):
        return False
    # "Will provide support" is a contract's promise, and "may offer" a reservation. Neither says what is offered.
    if (
        "+" in sense.marks
        and {"will", "may", "shall", "would"} & set(clause.helpers.split())
        and "not" not in clause.helpers
    ):
        return False
    if value.kind == Kind.NAME:
        return bool(about.owner or about.words or about.article) and not (
            about.words and "+" in sense.marks and not about.article and not about.owner
        )
    is_ours = about.owner is not None and sense.attribute in _SAID_OF_OURSELVES
    is_of_terms = (
        about.is_attribute or about.article == "this" or "=" in sense.marks
    ) and sense.attribute in _SAID_OF_TERMS
    return (about.is_named or is_ours or is_of_terms) and value.tag.startswith(("NN", "VBG")) and not runs_on(tail)


def _in_sense(about: Phrase, sense: Sense, values: list[Word]) -> Fact | None:
    value, wording, is_lasting = values[0], sense.attribute, "!" in sense.marks
    if "<" in sense.marks:
        return Fact(value, wording, [about.owner], is_lasting=is_lasting) if about.owner and not about.words else None
    if wording == "location" and value.kind == Kind.ADDRESS:
        wording = "address"
    if wording == "employees":
        values = [replace(value, end=value.start + len(value.text.removesuffix(" people").removesuffix(" staff")))]
    is_partial = wording in ("start time", "end time") and about.head in ("window", "hours")
    if is_partial or (about.is_attribute and wording in _SAID_BY_ITS_NOUN):
        wording = about.text
    elif "=" not in sense.marks:
        wording = compound(topic_of(about.words), wording)
    return Fact(about.owner, wording, values, about.case, "+" in sense.marks, is_lasting, is_partial)


def _plainly(subject: Phrase, clause: Clause) -> list[Fact]:
    """Any other verb, but only in the simple present, between a name and a typed or named value."""
    is_present = (
        clause.helpers in ("is", "are") if clause.is_passive else nth(clause.group, len(clause.group) - 1).tag == "VBZ"
    )
    if not is_present or not subject.is_named or clause.lemma in _NO_FACT | {"have", "offer", "provide"}:
        return []
    for preposition, words in slots_in(clause.rest)[:2]:
        values, tail = values_in(words)
        if not values or any(value.kind in (Kind.THING, Kind.DATE) for value in values) or runs_on(tail):
            continue
        between = [word for word in clause.rest[: -len(words)] if word.tag not in ("DT", "PRP$")]
        if len(between) <= 3 and all(is_nominal(word) or word.lower == preposition != "" for word in between):
            wording = text_of([*subject.words, clause.group[-1], *between])
            return [Fact(subject.owner, wording, values, case_in(tail, values[0]), values[0].kind == Kind.NAME)]
    return []


def _turned_round(clause: Clause) -> list[Fact]:
    """Saying "Cheques are not accepted" is saying "We do not accept cheques"."""
    if not clause.is_passive or clause.lemma not in _TURNS_ROUND or "may" in clause.helpers:
        return []
    values, tail = values_in(clause.subject)
    place = phrase_in(clause.rest[1:]) if nth(clause.rest, 0).lower in ("at", "by", "in", "on", "under") else None
    if not values or tail or (clause.rest and not place) or any(is_empty(value.text) for value in values):
        return []
    wording = SENSES[clause.lemma, ""][-1].attribute
    return [Fact(place.owner if place else None, wording, values, place.text if place else "", is_one_of_several=True)]
