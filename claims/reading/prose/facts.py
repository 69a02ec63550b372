"""What a clause says, before its subject is resolved; and the plain words for its attribute."""

import re
from dataclasses import dataclass

from claims.reading.fields import singular
from claims.reading.prose.nouns import ANYONE
from claims.reading.prose.objects import LIMITING
from claims.reading.prose.phrases import Phrase
from claims.reading.prose.words import AMOUNTS, TIMES, Kind, Word, text_of
from claims.rules.guards import family_of
from claims.rules.states import Mode
from claims.rules.words import COMMON
from documents.wording import phrase_of, vocabulary


@dataclass(slots=True)
class Fact:
    owner: Word | None  # a name or a pronoun; None if it is left to the document
    wording: str
    values: list[Word]
    case: str = ""  # what it holds for: "card payments"
    part_of: str = ""  # the attribute of whose value it gives only a part, such as one end of a range
    is_one_of_several: bool = False
    is_lasting: bool = False  # said in the past tense, and still so
    is_change: bool = False
    is_none: bool = False  # its value is the word that denies it
    old: Word | None = None
    mode: Mode | None = None  # of an obligation
    owed_to: Word | None = None
    due: Word | None = None


_SOLD = vocabulary(
    "delivery shipping postage parking entry admission breakfast installation membership tickets returns"
)
_PLACES = vocabulary("warehouse depot office store factory showroom workshop")
_CHARGES = vocabulary("surcharge fee levy discount deposit")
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
    "payment terms": r"(?:standard )?(?:(?:credit|trading|account|payment) terms?|terms of (?:payment|trade))"
    r"|(?:(?:invoice|payment|bill|account) )?due within|(?:(?:invoice|user|customer|client|buyer) )?payment time",
    "delivery address": r"(?:shipping|ship to|deliver to|drop off|goods?|order|shipment|parcel|freight|stock|pallet)"
    r"(?: delivery)? address|delivery (?:point|location|site)"
    r"|address for (?:deliver(?:y|ies)|shipping|goods)|deliveries",
    "credit limit": r"(?:maximum )?credit(?: line| facility| cap| ceiling)?|line of credit|credit account limit",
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
    "payee": r"payee name|payment recipient|remittance name",
    "place of birth": r"birth ?place",
    "spouse": r"wife|husband",
    r"\1 period": r"(probation|trial|grace)(?:ary)?(?: period)?",
    r"\1 end date": r"(lease|contract|agreement) expiry(?: date)?",
    r"\1 limit": r"(.+)(?<!market) (?:cap|ceiling)",
    r"\1": rf"({'|'.join(sorted(_PLACES))}) location",
    r"\1 \2": r"(.+) (?:payment|transaction) (surcharge|fee)",
}
_WORDINGS = {attribute: re.compile(wordings) for attribute, wordings in _SAME.items()}


def attribute_of(wording: str) -> str:
    plain = phrase_of(wording.lower())
    same = (match.expand(name) for name, wordings in _WORDINGS.items() if (match := wordings.fullmatch(plain)))
    return next(same, plain.removeprefix("number of "))


def with_case(attribute: str, case: str) -> tuple[str, str]:
    """A "surcharge on card payments" is the "card surcharge", and a late fee is on overdue invoices anyway."""
    if attribute.startswith("late ") and re.fullmatch(r"(?:overdue|late|unpaid) \w+", case):
        return attribute, ""
    plain = re.fullmatch(r"(?:payments? by )?([a-z-]+(?: [a-z-]+)?(?: payments)?)", case)
    if attribute in _CHARGES and plain and COMMON.isdisjoint(plain[1].split()) and not case.startswith(LIMITING):
        return attribute_of(compound(singular(plain[1]), attribute)), ""
    return attribute, case


def topic_of(words: list[Word]) -> str:
    """A phrase as the first part of an attribute: "Refunds" in "refund time"."""
    text = text_of(words).lower()
    return "" if text in ANYONE else singular(text)


def compound(topic: str, noun: str) -> str:
    return topic if topic.endswith(noun) else noun if noun.startswith(topic) else f"{topic} {noun}"


def noun_for(value: Word) -> str:
    is_bare = value.kind == Kind.HOURS and re.fullmatch(r"\d+(?: to |\W+)\d", value.text)  # "7-2" may be a score
    return "" if is_bare and value.text != "24/7" else _NOUN_FOR.get(value.kind, "")


def fact_of(phrase: Phrase, values: list[Word]) -> Fact:
    """The phrase names the attribute. "Collections are on Mondays" needs a word more, to name the collection day."""
    value, wording = values[0], phrase.text
    if value.kind == Kind.TERMS or (value.kind == Kind.DURATION and wording.lower() == "terms"):
        wording = wording if family_of(attribute_of(wording), {}) == "payment terms" else "payment terms"
    elif value.kind == Kind.ADDRESS and phrase.head in _PLACES:
        wording = f"{wording} address"
    elif phrase.head in _SOLD and (value.kind == Kind.MONEY or value.text == "free"):
        wording = compound(topic_of(phrase.words), "price")
    elif value.kind in TIMES and not phrase.is_attribute and not phrase.head.endswith(("day", "year", "anniversary")):
        wording = compound(topic_of(phrase.words), noun_for(value))
    if phrase.case and value.kind not in AMOUNTS:  # a contact for billing is another attribute, not a case of one
        return Fact(phrase.owner, f"{wording} for {phrase.case}", values)
    return Fact(phrase.owner, wording, values, phrase.case)
