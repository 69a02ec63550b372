"""Splits a sentence into words, keeping each amount, date, address and the like whole."""

import re
from dataclasses import dataclass
from enum import StrEnum

from claims.rules.times import MONTHS


class Kind(StrEnum):
    PLAIN = ""
    MASK = "mask"  # a redaction or a masked account, which is never a name or a value
    EMAIL = "email"
    URL = "url"
    ADDRESS = "address"
    TERMS = "terms"
    DATE = "date"
    PHONE = "phone"
    HOURS = "hours"
    CLOCK = "clock"
    FREQUENCY = "frequency"
    DAY = "day"
    MONEY = "money"
    PERCENT = "percent"
    DURATION = "duration"
    QUANTITY = "quantity"
    NUMBER = "number"
    CODE = "code"
    NAME = "name"
    THING = "thing"  # a short phrase of ordinary words


AMOUNTS = frozenset({Kind.MONEY, Kind.PERCENT, Kind.DURATION, Kind.QUANTITY, Kind.NUMBER})
TIMES = frozenset({Kind.DATE, Kind.HOURS, Kind.CLOCK, Kind.FREQUENCY, Kind.DAY})
TYPED = frozenset(Kind) - {Kind.PLAIN, Kind.MASK, Kind.NAME, Kind.THING}


@dataclass(slots=True, eq=False)
class Word:
    sentence: str
    start: int
    end: int
    kind: Kind = Kind.PLAIN
    lower: str = ""  # empty for a name or a value, so that Will and May are never taken for grammar
    lemma: str = ""
    tag: str = ""
    dep: str = ""
    begins_subject: bool = False

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]


def joined(words: list[Word], kind: Kind) -> Word:
    return Word(words[0].sentence, words[0].start, words[-1].end, kind, tag="NNP" if kind == Kind.NAME else "NN")


def text_of(words: list[Word]) -> str:
    return joined(words, Kind.PLAIN).text if words else ""


def _either(words: str) -> str:
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


_SPELLED = _either(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen eighteen twenty"
    " thirty forty fifty sixty seventy eighty ninety"
)
_DIGITS = r"[-−]?\d{1,15}(?:[,.]\d{1,6}){0,5}"
_COUNT = rf"(?:{_DIGITS}|(?i:{_SPELLED}(?:-{_SPELLED})?))(?: (?:hundred|thousand|million|billion))?(?: \(\d{{1,4}}\))?"
_TO = r"(?: ?[-–] ?| to | through | until | till )"
_ABOUT = _either(
    "up_to at_least at_most about around approx\\.? approximately roughly nearly almost more_than less_than"
)
_BOUND = rf"(?:(?i:{_ABOUT}) |~)?"
_RATE = r"(?: (?:per|an?(?= [a-z]+\b(?! of))|each) (?:(?:square|cubic|business|working|calendar) )?[A-Za-z]+\b|/[a-z]+\b){0,2}"
_CURRENCY = _either("USD EUR GBP AUD NZD CAD CHF JPY CNY INR SGD HKD SEK NOK DKK PLN CZK ZAR BRL MXN KRW AED")
_SUM = rf"{_DIGITS}(?: ?(?:thousand|million|billion|bn|[kKmMB])\b)?"
_MONEY = (
    rf"(?:(?:{_CURRENCY} ?[$€£]?|[A-Z]{{0,2}}[$€£¥₹] ?){_SUM}(?: {_CURRENCY})?"
    rf"|{_SUM} ?(?:{_CURRENCY}|€|dollars|euros?|pounds|cents|pence|yen|francs|kron[eo]r|p\b))"
)
_PERIOD = _either("second sec minute min hour hr day night week wk fortnight month quarter year yr")
_UNIT = _either(
    "kg g mg lbs? oz km m cm mm ml mL l L ms [kKMGT]B [MG]bps [kMG]Wh? W V psi bar rpm ft mph km/h m² m2 sqm sq_ft °_?[CF]"
    " degrees(?:_Celsius|_Fahrenheit|_C)? (?:square_|cubic_|kilo|centi|milli)?(?:met(?:re|er)s?|feet|grams?|lit(?:re|er)s?)"
    " tonnes? tons? miles? kilos? inch(?:es)? hectares? acres? volts? watts? [a-z]{4}bytes?"
)
_MONTH = _either(" ".join([*MONTHS, *(rf"{month[:3]}\b" for month in MONTHS), "Sept"]))
_WEEKDAY = r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|(?:Mon|Tues?|Wed|Thu|Thurs?|Fri)\b)"
_NTH = r"\d\d?(?:st|nd|rd|th)?"
_ORDINAL = _either(r"first second third fourth last \d\d?(?:st|nd|rd|th)")
_CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?(?i:[ap]m\b|[ap]\.m\.)|\d\d?:\d\d|noon|midday|midnight)"
_ZONE = r"(?: (?:UTC|GMT|[A-Z]{1,3}[SDE]?T)\b)?"
_PROPER = r"[A-ZÀ-Þ][\w'’-]{0,30}"
_STREET = _either(
    "Street St Road Rd Avenue Ave Lane Ln Drive Dr Way Boulevard Blvd Place Pl Court Ct Crescent Cres Parade Terrace"
    " Highway Hwy Square Close Quay Row Circuit Esplanade Parkway Walk Wharf Park Grove Hill Gardens Loop Mews Plaza"
)
_PREMISES = r"(?:(?:Unit|Suite|Level|Floor|Shop|Building|Dock|Bay|Gate|Warehouse|Lot|Flat) \w{1,5},? ){0,2}"
_POSTCODE = r"(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|\d{4,5}(?:-\d{4})?)\b"
_PATTERNS = {
    Kind.MASK: r"\[REDACTED[^\]]{0,60}\]|<[A-Z][A-Z_]{1,40}_\d{1,6}>|•[• ]*(?:Ends \w{1,4})?|Ends \d{4}",
    Kind.EMAIL: r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}",
    Kind.URL: r"(?:https?://[^\s<>)\]]{0,300}[\w/]|(?:[a-z][a-z\d-]{1,62}\.){1,5}[a-z]{2,10}\b(?::\d+)?(?:/[\w/.-]*[\w/])?)",
    Kind.ADDRESS: (
        rf"{_PREMISES}(?:\d{{1,5}}[A-Za-z]?(?:[-/]\d{{1,5}})? (?:(?:{_PROPER} ){{1,3}}{_STREET}\b|[Rr]ue(?: de| du| la| des)* {_PROPER})"
        rf"|(?:P\.?O\.?|GPO) Box \d{{1,6}}|{_PROPER}(?:straße|strasse|weg|gatan|gata|straat|laan|vej) \d{{1,4}})"
        rf"(?:,? {_POSTCODE}|,? (?!{_WEEKDAY}|I\b){_PROPER}|(?<=[a-z]), Suite \d+){{0,7}}"
    ),
    Kind.TERMS: r"(?i:(?:\d/\d\d,? )?net[ -]?\d{1,3}(?: days)?(?: EOM)?|\d{1,3} days (?:net|EOM)|cash on delivery)",
    Kind.DATE: (
        rf"(?:{_WEEKDAY},? )?(?:{_NTH} (?:of )?{_MONTH}|{_MONTH} {_NTH}\b)(?:,? \d{{4}})?|{_MONTH},? \d{{4}}|\d{{4}}-\d\d-\d\d"
        rf"|\d\d?[/.]\d\d?[/.]\d{{4}}|(?!May [a-zI]){_MONTH}(?! [A-Z][a-z])|(?<=[nfl] )May|Q[1-4] \d{{4}}"
        r"|(?:(?<=\b[Ii]n )|(?<=ince )|(?<=ntil )|(?<=\b[Bb]y )|(?<=efore ))(?:1[5-9]|20)\d\d(?![,.]?\d)"
    ),
    Kind.PHONE: r"(?:\+\d{1,3}[ -]?(?:\(\d{1,4}\) ?)?|\(\d{2,4}\) ?|(?=0\d|1[38]00 |1-8|\d{3}-\d{3}-|555-))\d(?:[ -]?\d){5,12}",
    Kind.HOURS: rf"(?:{_CLOCK}|\d\d?){_TO}{_CLOCK}{_ZONE}|between (?:{_CLOCK}|\d\d?) and {_CLOCK}{_ZONE}|24/7|24 hours a day",
    Kind.CLOCK: _CLOCK + _ZONE,
    Kind.FREQUENCY: (
        rf"(?i:every (?:{_COUNT} |other |second )?{_PERIOD}s?|(?:once|twice|{_COUNT} times) (?:an?|per|every) {_PERIOD}"
        r"|(?:twice )?(?:hourly|daily|nightly|weekly|fortnightly|monthly|quarterly|yearly|annually)"
        r"(?: in (?:advance|arrears))?(?=[.,;!]|$| (?:and|but|on|at|by|in|from|to|for|with|instead|now)\b))"
    ),
    Kind.DAY: (
        rf"{_ORDINAL} (?:{_WEEKDAY} |(?:business |working )?day )?of (?:each|every|the) month"
        rf"|{_WEEKDAY}(?:{_TO}{_WEEKDAY}| (?:morning|afternoon|evening|night)s?)?|weekdays|weekends|public holidays"
    ),
    Kind.MONEY: rf"(?:between {_MONEY} and {_MONEY}|{_BOUND}{_MONEY}(?:[-–]{_MONEY})?){_RATE}",
    Kind.PERCENT: rf"{_BOUND}{_COUNT} ?(?:%|per ?cent){_RATE}",
    Kind.DURATION: (
        rf"{_BOUND}(?:between {_COUNT} and |{_COUNT}(?: ?[-–] ?| to ))??{_COUNT}[ -](?:(?:business|working|calendar)[ -])?"
        rf"{_PERIOD}s?\b(?:['’](?!s))?{_RATE}"
    ),
    Kind.QUANTITY: rf"{_BOUND}(?:between {_COUNT} ?{_UNIT}? and |{_COUNT} ?[-–] ?)?{_COUNT} ?{_UNIT}(?!\w){_RATE}",
    Kind.NUMBER: rf"{_BOUND}(?:{_DIGITS}k|{_COUNT})(?![\w/-]|\.\d)",
    Kind.CODE: r"#\w{1,20}|(?=[\w./-]{0,20}\d)(?![A-Z][a-z]{3})[^\W_]{1,30}(?:[-_./][^\W_]{1,30}){0,6}",
}
_PLAIN = r"(?:[A-Za-z]\.){2,4}|(?i:ca|wo|sha|[a-z]{2,6}(?=n['’]t))(?=n['’]t)|can(?=not)|n['’]t|['’](?:s|re|ve|ll|d|m)\b|w/|\w+(?:[-&]\w+|['’](?!(?:s|re|ve|ll|d|m)\b)\w+)*|\S"
_WORD = re.compile("|".join([*(rf"(?P<{kind}>{pattern})(?!(?<=\w)\w)" for kind, pattern in _PATTERNS.items()), _PLAIN]))
_SHORT_FORMS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "wo": "will", "ca": "can", "w/": "with"}


def split(sentence: str) -> list[Word]:
    words = []
    for match in _WORD.finditer(sentence):
        kind = Kind(match.lastgroup or "")
        lower = "" if kind else match[0].lower().replace("’", "'")
        words.append(Word(sentence, *match.span(), kind, _SHORT_FORMS.get(lower, lower)))
    return words
