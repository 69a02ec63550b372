"""What a clause says, before its subject is resolved; and the plain words for its attribute."""

import re
from dataclasses import dataclass

from claims.reading.fields import singular
from claims.reading.prose.nouns import ANYONE
from claims.reading.prose.phrases import Phrase
from claims.reading.prose.words import AMOUNTS, TIMES, Kind, Word, text_of
from claims.rules.states import Mode
from documents.wording import phrase_of, vocabulary


@dataclass(slots=True)
class Fact:
    owner: Word | None  # a name or a pronoun; None if it is left to the document
    wording: str
    values: list[Word]
    case: str = ""  # what it holds for: "card payments"
    is_one_of_several: bool = False
    is_lasting: bool = False  # said in the past tense, and still so
    is_partial: bool = False  # one end of a range
    is_change: bool = False
    is_none: bool = False  # its value is the word that denies it
    old: Word | None = None
    mode: Mode | None = None  # of an obligation
    owed_to: Word | None = None
    due: Word | None = None


_SOLD = vocabulary(
    "delivery shipping postage parking entry admission breakfast installation membership tickets returns"
)
_NOUN_FOR = {
    Kind.DAY: "day",
    Kind.DATE: "date",
    Kind.CLOCK: "time",
    Kind.HOURS: "hours",
    Kind.FREQUENCY: "frequency",
    Kind.DURATION: "time",
    Kind.EMAIL: "email",
    Kind.PHONE: "phone",
    Kind.URL: "url",
    Kind.ADDRESS: "address",
    Kind.TERMS: "payment terms",
}
# A later document replaces a value only under the same attribute, and a guard holds only under its own wording.
_SAME = {
    "payment terms": r"(?:standard )?(?:(?:credit|trading|invoice|account|payment) terms?|terms of (?:payment|trade))"
    r"|(?:(?:invoice|payment|bill|account) )?due within|(?:invoice )?payment time",
    "delivery address": r"(?:shipping|ship to|deliver to|goods?|order|shipment|parcel|freight|stock|pallet)"
    r"(?: delivery)? address|delivery (?:point|location|site)"
    r"|address for (?:deliver(?:y|ies)|shipping|goods)|deliveries",
    "credit limit": r"credit(?: line| facility| cap| ceiling)?|line of credit|credit account limit",
    "fiscal year end": r"(?:fiscal|financial) year end(?: date)?",
    "head office": r"headquarters|hq|head office (?:location|address)",
    "employees": r"(?:number of )?(?:employees|staff(?: members)?|people)|headcount|workforce",
    "ceo": r"chief executive(?: officer)?",
    "cfo": r"chief financial officer",
    "cto": r"chief technology officer",
    "phone": r"(?:tele)?phone number|telephone",
    "email": r"e ?mail(?: address)?",
    "opening hours": r"(?:business|trading|office(?: opening)?) hours|hours",
    "chair": r"chair(?:man|woman|person)",
    "owner": r"ownership|parent(?: company)?",
    "warranty": r"warranty (?:period|duration|length)",
    "notice period": r"(?:written )?notice",
    "price": r"cost",
}
_WORDINGS = {attribute: re.compile(wordings) for attribute, wordings in _SAME.items()}


def attribute_of(wording: str) -> str:
    plain = phrase_of(wording.lower())
    same = (attribute for attribute, wordings in _WORDINGS.items() if wordings.fullmatch(plain))
    return next(same, plain.removeprefix("number of "))


def topic_of(words: list[Word]) -> str:
    """A phrase as the first part of an attribute: "Refunds" in "refund time"."""
    text = text_of(words).lower()
    return "" if text in ANYONE else singular(text)


def compound(topic: str, noun: str) -> str:
    return topic if topic.endswith(noun) else noun if noun.startswith(topic) else f"{topic} {noun}"


def noun_for(value: Word) -> str:
    return _NOUN_FOR.get(value.kind, "")


def fact_of(phrase: Phrase, values: list[Word]) -> Fact:
    """The phrase names the attribute. "Collections are on Mondays" needs a word more, to name the collection day."""
    value, wording = values[0], phrase.text
    if value.kind == Kind.TERMS:
        wording = noun_for(value)
    elif value.kind == Kind.DURATION and wording.lower() == "terms":
        wording = "payment terms"
    elif phrase.head in _SOLD and (value.kind == Kind.MONEY or value.text == "free"):
        wording = compound(topic_of(phrase.words), "price")
    elif value.kind in TIMES and not phrase.is_attribute and not phrase.head.endswith(("day", "year", "anniversary")):
        wording = compound(topic_of(phrase.words), noun_for(value))
    if phrase.case and value.kind not in AMOUNTS:  # a contact for billing is another attribute, not a case of one
        return Fact(phrase.owner, f"{wording} for {phrase.case}", values)
    return Fact(phrase.owner, wording, values, phrase.case)
