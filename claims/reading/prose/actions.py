"""Clauses with a verb of their own: "X ships from Bremen", "Refunds take five days", "X charges a fee of 2%"."""

from claims.reading.prose.clauses import Clause
from claims.reading.prose.copulas import is_empty
from claims.reading.prose.facts import ANYONE, ATTRIBUTES, Fact, compound, limits_in, named_by, noun_for, topic_of
from claims.reading.prose.phrases import (
    Phrase,
    is_nominal,
    phrase_in,
    slots_in,
    up_to_preposition,
    values_in,
    without_fillers,
)
from claims.reading.prose.verbs import EVENTS, HOLDS, SENSES, Sense
from claims.reading.prose.words import AMOUNTS, TYPED, Kind, Word, joined, text_of
from documents.wording import vocabulary

_WHEN = {
    Kind.DAY: ("on", "", "from"),
    Kind.CLOCK: ("at", "by", "before"),
    Kind.HOURS: ("", "from"),
    Kind.FREQUENCY: ("",),
    Kind.DURATION: ("within", "in"),
    Kind.DATE: ("on", "in", "by"),
}
_WHERE = {Kind.EMAIL: ("to", "at"), Kind.ADDRESS: ("to", "at", "from"), Kind.URL: ("at", "to", "via", "through")}
# What a firm says of itself with other verbs is mostly advertising.
_SAID_OF_OURSELVES = vocabulary("accepts sells supplies delivers_to ships_from supports")
_NO_FACT = vocabulary(
    "thank say tell ask think believe hope wish love like welcome look see know feel want mean agree acknowledge"
    " understand call email write mention join meet visit help let get go come make do give put find appreciate"
)


def read_action(clause: Clause) -> list[Fact]:
    is_anyone = len(clause.subject) == 1 and clause.subject[0].lower == "you"
    subject = Phrase() if is_anyone else phrase_in(clause.subject)
    if clause.subject and clause.subject[0].lower == "there":
        return _measure(Phrase(), clause.rest, clause)
    if not subject:
        return _applying(clause)
    if is_empty(subject.words) and subject.head not in ("team", "page"):
        return []
    terms = [word for word in clause.rest if word.kind == Kind.TERMS]
    if terms:
        return [
            Fact(
                subject.owner if subject.is_named else _named(clause.rest) or subject.owner, "payment terms", terms[:1]
            )
        ]
    measured = _measure(subject, clause.rest, clause) if clause.lemma in HOLDS else []
    return measured or _applying(clause) or _by_slots(subject, clause) or _turned_round(subject, clause)


def _named(words: list[Word]) -> Word | None:
    return next((word for word in words if word.kind == Kind.NAME), None)


def _measure(subject: Phrase, words: list[Word], clause: Clause) -> list[Fact]:
    """An object that holds both attribute and value: "a fee of 2%", "a 2% fee", "18 weeks of leave", "no fee"."""
    words = without_fillers(words)
    if len(words) > 1 and (words[0].lower in ("with", "to", "for", "us", "you") or words[0].lower in ANYONE):
        words = words[1:]
    found = _measured(words, is_counted=clause.lemma not in ("hold", "take", "store", "carry", "employ"))
    if not found:
        return []
    nouns, value, tail = found
    qualifiers = subject.qualifiers | limits_in(tail, value)
    if (topic := topic_of(subject.words)) and subject.head not in ("account", "contract", "agreement", "plan"):
        qualifiers = {"for": text_of(subject.words).lower()} | qualifiers
    owner = subject.owner
    if not subject.is_named and len(tail) > 1 and tail[0].lower in ("at", "with", "from") and tail[1].kind == Kind.NAME:
        owner = tail[1]
    is_none, head = value.lower == "no", nouns[-1].lower
    if is_empty(nouns) or (is_none and not (head in ATTRIBUTES or (subject.is_named and clause.lemma == "have"))):
        return []
    if value.kind == Kind.NUMBER and not (subject.owner or topic or head in ATTRIBUTES):
        return []
    fact = Fact(owner, text_of(nouns), [value], qualifiers, is_none=is_none)
    return [fact, *(_measure(subject, tail[1:], clause) if tail and tail[0].lower in ("and", ",") else [])]


def _measured(words: list[Word], *, is_counted: bool = True) -> tuple[list[Word], Word, list[Word]] | None:
    words = words[1:] if words and words[0].lower in ("a", "an", "the", "its", "their") else words
    if len(words) < 2:
        return None
    if words[0].kind in AMOUNTS or words[0].lower == "no":
        start = 1 + (words[1].lower in ("of", "in") and words[0].kind in (Kind.DURATION, Kind.QUANTITY, Kind.MONEY))
        nouns = _nouns(words[start:])
        whole, tail = values_in(words)
        if nouns and words[0].kind == Kind.NUMBER and whole and whole[0].end > nouns[-1].end:
            return nouns, whole[0], tail  # "100 requests a minute"
        is_wanted = nouns and (is_counted or words[0].kind != Kind.NUMBER)
        return (nouns, words[0], words[start + len(nouns) :]) if is_wanted else None
    nouns = _nouns(words)
    after = words[len(nouns) :]
    if nouns and after and (after[0].lower == "of" or (after[0].lower == "at" and nouns[-1].lower in ATTRIBUTES)):
        values, tail = values_in(after[1:])
        if values and (values[0].kind in TYPED or (nouns[-1].lower in ATTRIBUTES and values[0].kind == Kind.NAME)):
            return nouns, values[0], tail
    return None


def _nouns(words: list[Word]) -> list[Word]:
    nouns = words[: next((at for at, word in enumerate(words[:4]) if not is_nominal(word)), 4)]
    while (
        nouns
        and (nouns[-1].tag in ("VBN", "JJ") or nouns[-1].lower == "including")
        and nouns[-1].lower not in ATTRIBUTES
    ):
        nouns = nouns[:-1]
    return (
        [word for word in nouns if word.lower not in ("new", "current")] if nouns and nouns[0].lower != "new" else nouns
    )


def _applying(clause: Clause) -> list[Fact]:
    """ "A surcharge of 2% applies to card payments", "No deposit is required"."""
    if clause.lemma not in vocabulary("apply charge require add levy payable due include offer give allow available"):
        return []
    found = _measured(clause.subject)
    if not found or (found[1].lower == "no" and found[0][-1].lower not in ATTRIBUTES):
        return []
    nouns, value, tail = found
    tail = tail or clause.rest
    whose = phrase_in(up_to_preposition(tail[1:]))
    owner = (
        whose.owner
        if whose and whose.is_named
        else _named(tail[-1:])
        if len(tail) > 1 and tail[-2].lower in ("at", "by")
        else None
    )
    amount = joined([value], Kind.NUMBER)
    is_only_name = whose and whose.is_named and not whose.words
    return [
        Fact(
            owner, text_of(nouns), [value], {} if is_only_name else limits_in(tail, amount), is_none=value.lower == "no"
        )
    ]


def _by_slots(subject: Phrase, clause: Clause) -> list[Fact]:
    facts: list[Fact] = []
    direct = phrase_in(up_to_preposition(clause.rest))
    topic = subject.words or (
        direct.words if direct and not direct.is_named or direct and direct.owner and direct.owner.lower else []
    )
    read_to = skipped = 0
    for preposition, words in slots_in(clause.rest):
        values, tail = values_in(words)
        if words and words[0].start < read_to:
            continue
        is_direct = words is clause.rest
        fact = values and _read_slot(subject, subject.words if is_direct else topic, clause, preposition, values)
        if fact and not (values[0].kind == Kind.THING and _runs_on(tail)):
            fact.qualifiers = subject.qualifiers | limits_in(tail, values[0])
            facts.append(fact)
            read_to = values[-1].end
        elif up_to_preposition(words) and (skipped := skipped + 1) > 1:
            break
    if not facts or (len(facts) > 1 and facts[0].values[0].kind == Kind.THING):
        return facts[1:] or _plainly(subject, clause)
    return facts


def _runs_on(tail: list[Word]) -> bool:
    """The phrase was only the start of something longer."""
    return (
        bool(tail)
        and (
            tail[0].tag in ("WDT", "WP", "TO", "VBG", "VBN", "VB", "PRP", "DT", "CC", "HYPH") or tail[0].lower == "that"
        )
        and tail[0].lower != "this"
    )


def _read_slot(subject: Phrase, about: list[Word], clause: Clause, preposition: str, values: list[Word]) -> Fact | None:
    value, topic = values[0], topic_of(about)
    sense = next((each for each in SENSES.get((clause.verb, preposition), ()) if value.kind in each.kinds), None)
    if sense:
        return _in_sense(subject, about, sense, values)
    if value.kind in TYPED and about and about[-1].lower in ATTRIBUTES and preposition in ("at", "", "on", "to"):
        return Fact(subject.owner, named_by(Phrase(words=about), value), values)  # "Rent stands at $3,900"
    is_timed = preposition in _WHEN.get(value.kind, ())
    if not is_timed and not (preposition in _WHERE.get(value.kind, ()) and topic):
        return None
    event = EVENTS.get(clause.lemma, "")
    if not (event or topic or (subject.is_named and value.kind != Kind.DATE)) or clause.lemma in _NO_FACT - {
        "meet",
        "visit",
        "go",
        "email",
    }:
        return None
    if topic and not subject.words and event:  # the object only narrows the deed
        return Fact(subject.owner, compound(event, noun_for(value)), values)
    return Fact(subject.owner, compound(compound(topic, event) if event else topic, noun_for(value)), values)


def _in_sense(subject: Phrase, about: list[Word], sense: Sense, values: list[Word]) -> Fact | None:
    value, topic = values[0], topic_of(about)
    if value.kind == Kind.THING:
        is_ours = subject.owner and sense.attribute in _SAID_OF_OURSELVES
        is_particular = (
            subject.is_named
            or is_ours
            or (
                subject.article == "the"
                and sense.attribute in ("covers", "includes", "excludes", "location", "approver")
                and subject.head in ATTRIBUTES
            )
        )
        if not is_particular or any(is_empty(each.text) for each in values) or not value.tag.startswith(("NN", "VBG")):
            return None
    elif value.kind == Kind.NAME and not (subject.owner or topic):
        return None
    if "<" in sense.marks:
        return (
            Fact(value, sense.attribute, [subject.owner], is_lasting="!" in sense.marks)
            if subject.owner and not about
            else None
        )
    attribute = "address" if sense.attribute == "location" and value.kind == Kind.ADDRESS else sense.attribute
    if sense.attribute == "employees":
        values = [joined([value], Kind.NUMBER)]
        values[0].end = value.start + len(value.text.removesuffix(" people").removesuffix(" staff"))
    is_own_name = (
        about
        and about[-1].lower in ATTRIBUTES
        and attribute in ("price", "fee", "total", "rate", "location", "address", "time")
    )
    attribute = text_of(about) if is_own_name else attribute if "=" in sense.marks else compound(topic, attribute)
    return Fact(subject.owner, attribute, values, is_one_of_several="+" in sense.marks, is_lasting="!" in sense.marks)


def _plainly(subject: Phrase, clause: Clause) -> list[Fact]:
    """Any other verb, but only in the present, between a name and a typed or named value."""
    verb = clause.group[-1] if clause.group else None
    if not verb or not subject.is_named or clause.lemma in _NO_FACT or not (verb.tag == "VBZ" or clause.is_passive):
        return []
    for preposition, words in slots_in(clause.rest)[:2]:
        values, tail = values_in(words)
        if values and values[0].kind not in (Kind.THING, Kind.DATE) and not _runs_on(tail):
            between = [word for word in clause.rest if word.end <= words[0].start and word.tag not in ("DT", "PRP$")]
            if len(between) <= 3 and all(is_nominal(word) or word.lower == preposition != "" for word in between):
                attribute = " ".join(word.text for word in [*subject.words, verb, *between])
                return [Fact(subject.owner, attribute, values, is_one_of_several=values[0].kind == Kind.NAME)]
    return []


def _turned_round(subject: Phrase, clause: Clause) -> list[Fact]:
    """ "Cheques are not accepted" says what "We do not accept cheques" says."""
    if not clause.is_passive or clause.lemma not in vocabulary(
        "accept support cover include exclude allow permit offer"
    ):
        return []
    values, tail = values_in(clause.subject)
    place = (
        phrase_in(clause.rest[1:])
        if clause.rest and clause.rest[0].lower in ("at", "by", "in", "on", "under")
        else None
    )
    if not values or tail or (clause.rest and not place) or any(is_empty(value.text) for value in values):
        return []
    attribute = SENSES[clause.lemma, ""][-1].attribute
    return [Fact(place.owner if place else None, attribute, values, is_one_of_several=True)]


def read_order(clause: Clause) -> list[Fact]:
    """A request gives nothing, unless it says where things go from now on."""
    slots = slots_in(clause.rest)
    direct = phrase_in(up_to_preposition(clause.rest)) or Phrase()
    owner = next((words[0] for start, words in slots if start == "for" and words and words[0].kind == Kind.NAME), None)
    owner = owner or (direct.owner if direct.words else None)
    if clause.verb == "use":
        values = values_in(clause.rest)[0]
        is_instead = any(word.lower == "instead" for word in clause.rest)
        roles = [
            phrase_in(up_to_preposition([w for w in words if w.lower != "instead"]))
            for start, words in slots
            if start in ("as", "for")
        ]
        if not values or values[0].kind not in TYPED or not is_instead or not (role := next(iter(roles), Phrase())):
            return []
        attribute = (
            text_of(role.words) if role.head in ATTRIBUTES else compound(topic_of(role.words), noun_for(values[0]))
        )
        return [Fact(role.owner, attribute, values)] if attribute else []
    values = next((values_in(words)[0] for start, words in slots if start == "to"), [])
    kind = values[0].kind if values else None
    if kind == Kind.NAME and any(word.lower == "payable" for word in clause.rest):
        return [Fact(None, "payee", values)]
    if kind == Kind.ADDRESS and clause.verb in ("deliver", "ship"):
        return [Fact(owner, "delivery address", values)]
    if kind in (Kind.ADDRESS, Kind.EMAIL) and direct.words and direct.words[-1].tag == "NNS":
        return [Fact(owner, compound(topic_of(direct.words), noun_for(values[0])), values)]
    return []
