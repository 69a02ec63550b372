"""What a clause says, before its subject is resolved; and the plain words for its attribute."""

import re
from dataclasses import dataclass, field

from claims.reading.fields import singular
from claims.reading.prose.phrases import Phrase, up_to_preposition, without_fillers
from claims.reading.prose.words import AMOUNTS, Kind, Word, text_of
from claims.rules.states import Mode
from documents.wording import phrase_of, vocabulary


@dataclass(slots=True)
class Fact:
    owner: Word | None  # a name or a pronoun; None if it is left to the document
    attribute: str
    values: list[Word]
    qualifiers: dict[str, str] = field(default_factory=dict)
    is_one_of_several: bool = False
    is_lasting: bool = False  # said in the past tense, and still so
    is_change: bool = False
    is_none: bool = False  # its value is the word "no"
    is_denied: bool = False
    old: Word | None = None
    mode: Mode | None = None  # of an obligation
    owed_to: Word | None = None
    due: Word | None = None


# Nouns that name an attribute outright, whatever value follows.
ATTRIBUTES = vocabulary(
    "address allowance amount balance bank budget cap capacity carrier charge code colour color commission contact cost"
    " count currency cut-off cutoff cycle date day days deadline deposit discount duration email end excess extension fee"
    " fees format frequency headcount headquarters hours id interest interval language length level limit location manager"
    " margin markup maximum method minimum model name notice number office owner payee penalty period phone plan port"
    " premium price priority quantity quota rate rating rebate region rent retainer revenue salary schedule size start"
    " status supplier surcharge target temperature term terms threshold tier time timeout timezone total type url value"
    " venue version warranty website weight window zone levy turnover tuition fare leave branch provider"
)
# Those for whom a rule is made. "Customers get 10 days" needs no word about customers.
ANYONE = vocabulary("you customers customer users employees staff clients guests members buyers people we")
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
}
_SAME = [
    (re.compile(wording), attribute)
    for wording, attribute in {
        r"(?:standard )?(?:(?:credit|trading|invoice|account|payment) terms?|terms of (?:payment|trade))": "payment terms",
        r"(?:(?:invoice|payment|bill|account) )?due within|(?:invoice )?payment time": "payment terms",
        r"(?:shipping|ship to|deliver to|goods|order|shipment|parcel|freight|stock)(?: delivery)? address": "delivery address",
        r"delivery (?:point|location|site)|address for deliver(?:y|ies)": "delivery address",
        r"credit(?: line| facility| cap| ceiling)?|line of credit|credit account limit": "credit limit",
        r"headquarters|hq|head office (?:location|address)": "head office",
        r"(?:number of )?(?:employees|staff(?: members)?|people)|headcount|workforce": "employees",
        r"chief executive(?: officer)?": "ceo",
        r"chief financial officer": "cfo",
        r"chief technology officer": "cto",
        r"(?:tele)?phone number|telephone": "phone",
        r"e ?mail(?: address)?": "email",
        r"(?:business|trading|office) hours|hours": "opening hours",
        r"chair(?:man|woman|person)": "chair",
        r"ownership|parent(?: company)?": "owner",
        r"cost": "price",
        r"time": "duration",
    }.items()
]


def attribute_of(wording: str) -> str:
    plain = phrase_of(wording)
    return next((same for pattern, same in _SAME if pattern.fullmatch(plain)), plain.removeprefix("number of "))


def topic_of(words: list[Word]) -> str:
    """A phrase as the first part of an attribute: "Refunds" in "refund time"."""
    text = " ".join(word.text for word in words)
    return "" if text.lower() in ANYONE else singular(text.lower()) if not text.lower().endswith("goods") else text


def compound(topic: str, noun: str) -> str:
    return topic if phrase_of(topic).endswith(noun) else noun if noun.startswith(topic) else f"{topic} {noun}"


def noun_for(value: Word) -> str:
    return _NOUN_FOR.get(value.kind, "")


def named_by(phrase: Phrase, value: Word) -> str:
    """ "Collections are on Mondays" names the collection day; "The clinic day is Monday" needs no help."""
    wording = " ".join(word.text for word in phrase.words)
    if value.kind == Kind.TERMS:
        return "payment terms"
    is_event = value.kind in (Kind.DAY, Kind.FREQUENCY, Kind.CLOCK, Kind.HOURS, Kind.DATE)
    if is_event and phrase.head not in ATTRIBUTES | {"birthday", "payday", "anniversary", "year", "times", "dates"}:
        return compound(topic_of(phrase.words), noun_for(value))
    return wording


def limits_in(tail: list[Word], value: Word) -> dict[str, str]:
    """What an amount is for: without it, "2% on card payments" would read as 2% on everything."""
    tail = without_fillers(tail)
    if value.kind not in AMOUNTS or len(tail) < 2 or tail[0].lower not in ("for", "on", "to"):
        return {}
    words = tail[1:]
    end = len(up_to_preposition(words))
    if end + 1 < len(words) and words[end + 1].kind in AMOUNTS | {Kind.NAME} and words[end].lower != ",":
        end += 2
    words = [word for word in words[:end] if word.lower not in ("all", "the", "any", "a", "an", "every")]
    return {"for": text_of(words)} if words and words[0].kind != Kind.MASK else {}
