"""Splits a sentence into words, keeping each amount, date, address and the like whole. Every repeat is bounded."""

import re

from claims.reading.prose.words import Kind, Word
from claims.rules.times import MONTHS
from hyperstruck.memos import memo


def _either(words: str) -> str:
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


_SPELLED = _either(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_DIGITS = r"(?:(?<!\w)[-−])?\d{1,15}(?:[,.]\d{1,6}){0,5}"
_SCALE = r"(?: (?:hundred|thousand|million|billion))?"
_COUNT = rf"(?:{_DIGITS}|(?i:{_SPELLED}(?:-{_SPELLED})?)\b){_SCALE}(?: \(\d{{1,4}}\))?"
_TO = r"(?: ?[-–] ?| to | through | until | till )"
_ABOUT = _either(
    r"up_to at_least at_most about around approx\.? approximately roughly nearly almost (?:no_)?more_than less_than"
)
_BOUND = rf"(?:(?i:{_ABOUT}) |~)?"
_PER = r"(?: (?:per|an?(?= [a-z]+\b(?! of))) (?:(?:square|cubic|business|working|calendar) )?[A-Za-z]+\b|/[a-z]+\b)"
_RATE = rf"(?:{_PER}| each(?: (?:day|week|month|quarter|year)\b|(?=[.,]))){{0,2}}"
_CURRENCY = _either("USD EUR GBP AUD NZD CAD CHF JPY CNY INR SGD HKD SEK NOK DKK PLN CZK ZAR BRL MXN KRW AED")
_SUM = rf"{_DIGITS}(?: ?(?:thousand|million|billion|bn|[kKmMB])\b)?"
_MONEY = (
    rf"(?:(?:{_CURRENCY} ?[$€£]?|[A-Z]{{0,2}}[$€£¥₹] ?){_SUM}(?: {_CURRENCY})?"
    rf"|{_SUM} ?(?:{_CURRENCY}|€|dollars|euros?|pounds|cents|pence|yen|francs|kron[eo]r|[cp]\b))"
)
_PERIOD = _either("millisecond second sec minute min hour hr day night week wk fortnight month quarter year yr")
_UNIT = _either(
    "kg g mg lbs? oz km m cm mm ml mL l L ms [kKMGTP]i?B [MG]bps [kMG]Wh? [kMG]?Hz mAh W V Nm dB kPa psi bar rpm ft"
    " mph km/h m² m³ sqm sq_ft °_?[CF] degrees(?:_Celsius|_Fahrenheit|_C)? tonnes? tons? miles? kilos? inch(?:es)?"
    " hectares? (?:square_|cubic_|kilo|centi|milli)?(?:met(?:re|er)s?|feet|grams?|lit(?:re|er)s?) acres? volts?"
    " [a-z]{4}bytes?"
)
_MONTH = _either(" ".join([*MONTHS, *(rf"{month[:3]}\b" for month in MONTHS), "Sept"]))
_WEEKDAY = r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|(?:Mon|Tues?|Weds?|Thu|Thurs?|Fri)\b)"
_NTH = r"\d\d?(?:st|nd|rd|th)?"
_ORDINAL = _either(r"first second third fourth last \d\d?(?:st|nd|rd|th)")
_CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?(?i:[ap]m\b|[ap]\.m\.)|\d\d?:\d\d|noon|midday|midnight)"
_ZONE = r"(?: (?:UTC|GMT|[A-Z]{1,3}T)\b)?"
_PROPER = r"[A-ZÀ-Þ][\w'’-]{0,30}(?<!['’]s)\b(?!['’]s)"
_STREET = _either(
    "Street St Road Rd Avenue Ave Lane Ln Drive Dr Way Boulevard Blvd Place Pl Court Ct Crescent Cres Parade Terrace"
    " Highway Hwy Square Close Quay Row Circuit Esplanade Parkway Walk Wharf Park Grove Hill Gardens Loop Mews Plaza"
    " Estate Yard Rise Circle Trail Gate Broadway Promenade"
)
_PREMISES = r"(?:(?:Unit|Suite|Level|Floor|Shop|Building|Dock|Bay|Gate|Warehouse|Lot|Flat) \w{1,5},? ){0,2}"
_HOUSE = r"\d{1,5}[A-Za-z]?(?:[-/]\d{1,5})?"
_POSTCODE = r"(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d|\d{4,5}(?:-\d{4})?)\b"
_PARTS = _either("Section Figure Fig\\. Table Clause Page Step Chapter Appendix Schedule Article Paragraph Exhibit")
_PATTERNS = [
    (Kind.MASK, r"\[REDACTED[^\]]{0,60}\]|<[A-Z][A-Z_]{1,40}_\d{1,6}>|•[• ]*(?:Ends \w{1,4})?|Ends \d{4}"),
    (Kind.MASK, rf"{_PARTS} (?:{_DIGITS}|[A-Z]\b)|(?<=“)[A-Z]{{2,20}} [A-Z]{{2,20}}"),
    (Kind.EMAIL, r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}"),
    (Kind.URL, r"https?://[^\s<>)\]]{0,300}[\w/]"),
    (Kind.URL, r"(?:[a-z][a-z\d-]{1,62}\.){1,5}[a-z]{2,10}\b(?::\d{1,5})?(?:/[\w/.-]{0,200}[\w/])?"),
    (
        Kind.ADDRESS,
        rf"{_PREMISES}(?:{_HOUSE},? (?:(?:[A-ZÀ-Þ][\w'’-]{{0,30}} ){{1,3}}{_STREET}\b"
        rf"|(?:[Rr]ue|[Aa]venue|Via|Calle)(?: de| du| la| des){{0,2}} {_PROPER})|(?:P\.?O\.?|GPO) Box \d{{1,6}}"
        rf"|[A-ZÄÖÜ][\w-]{{1,30}}(?:straße|strasse|weg|gatan|gata|straat|laan|vej|platz|allee) {_HOUSE})"
        rf"(?:,? {_POSTCODE}|, (?:Suite|Unit) \d{{1,5}}|,? (?!{_WEEKDAY}|I\b){_PROPER}){{0,7}}",
    ),
    (Kind.TERMS, r"(?i:(?:\d/\d\d,? )?net[ -]?\d{1,3}(?: days)?(?: EOM)?|\d{1,3} days (?:net|EOM)|cash on delivery)"),
    (Kind.DATE, rf"{_NTH}(?: ?[-–] ?| to ){_NTH} {_MONTH}(?: \d{{4}})?"),
    (Kind.DATE, rf"(?:{_WEEKDAY},? )?(?:{_NTH} (?:of )?{_MONTH}|{_MONTH} {_NTH}\b)(?:,? \d{{4}})?"),
    (Kind.DATE, rf"(?:{_MONTH},?|Q[1-4]) \d{{4}}|\d{{4}}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{{4}}"),
    (Kind.DATE, rf"(?!May [a-zI]){_MONTH}(?! [A-Z][a-z])|(?<=[nfl] )May"),
    (Kind.DATE, r"(?:(?<=\b[Ii]n )|(?<=ince )|(?<=ntil )|(?<=\b[Bb]y )|(?<=efore ))(?:1[5-9]|20)\d\d(?![,.]?\d)"),
    (
        Kind.PHONE,
        r"(?:\+\d{1,3}[ -]?(?:\(\d{1,4}\) ?)?|\(\d{2,4}\) ?|(?=0\d|1[38]00 |1-8|\d{3}-\d{3}-|555-))\d(?:[ -]?\d){5,12}",
    ),
    (Kind.CODE, r"(?:[A-Z]{2} ?)?\d{2,4}(?: \d{2,4}){2,4}"),
    (Kind.HOURS, rf"(?:{_CLOCK}|\d\d?){_TO}{_CLOCK}{_ZONE}|between (?:{_CLOCK}|\d\d?) and {_CLOCK}{_ZONE}"),
    (Kind.HOURS, rf"(?:[7-9]|1[0-2]){_TO}[1-6](?=[.,;]?$|[.,;] | on | daily| {_WEEKDAY})"),  # no count runs downwards
    (Kind.HOURS, r"24/7|24 hours a day|around the clock"),
    (Kind.CLOCK, _CLOCK + _ZONE),
    (Kind.DAY, rf"(?:every (?:other|second)|alternate) {_WEEKDAY}"),
    (Kind.FREQUENCY, rf"(?:every|each) (?:{_COUNT} |other |second )?(?:{_PERIOD}s?|{_MONTH})"),
    (Kind.FREQUENCY, rf"(?:once|twice|{_COUNT} times) (?:an?|per|every) {_PERIOD}"),
    (
        Kind.FREQUENCY,
        r"(?:twice )?(?:hourly|daily|nightly|weekly|fortnightly|monthly|quarterly|yearly|annually)"
        r"(?: in (?:advance|arrears))?(?=[.,;!]|$| (?:and|but|on|at|by|in|from|to|for|with|instead|now)\b)",
    ),
    (Kind.DAY, rf"{_ORDINAL} (?:{_WEEKDAY} |(?:business |working )?day )?of (?:each|every|the) (?:month|quarter)"),
    (Kind.DAY, r"(?:start|end) of (?:each|every) (?:week|month|quarter)"),
    (Kind.DAY, rf"{_WEEKDAY}(?:{_TO}{_WEEKDAY}| (?:morning|afternoon|evening|night)s?)?|weekdays|weekends"),
    (Kind.DAY, r"(?:public|bank) holidays|(?:five|six|seven) days a week"),
    (Kind.MONEY, rf"(?:between {_MONEY} and {_MONEY}|{_BOUND}{_MONEY}(?:[-–]{_MONEY})?){_RATE}"),
    (Kind.PERCENT, rf"{_BOUND}{_COUNT} ?(?:%|per ?cent){_RATE}"),
    (
        Kind.DURATION,
        rf"{_BOUND}(?:between {_COUNT} and |{_COUNT}(?: ?[-–] ?| to ))?{_COUNT}[ -]"
        rf"(?:(?:business|working|calendar)[ -])?{_PERIOD}s?\b(?:['’]s?(?= ))?{_RATE}",
    ),
    (
        Kind.QUANTITY,
        rf"{_BOUND}(?:between {_COUNT} ?{_UNIT}? and |{_COUNT} ?[-–] ?)?{_COUNT} ?{_UNIT}(?!\w){_RATE}",
    ),
    (Kind.QUANTITY, rf"{_DIGITS}(?: ?{_UNIT})?(?: ?[x×] ?{_DIGITS}(?: ?{_UNIT}\b)?){{1,2}}"),
    (Kind.NUMBER, rf"{_BOUND}(?:{_DIGITS}k|(?<!from ){_DIGITS} to {_DIGITS}|{_COUNT})(?![\w/-]|[.,]\d)"),
    (Kind.CODE, r"#\w{1,20}|(?=[\w./-]{0,20}\d)[^\W_]{1,30}(?:[-_./][^\W_]{1,30}){0,6}"),
]
_CLITIC = r"['’](?:s|re|ve|ll|d|m)\b"
_PLAIN = (
    rf"(?:[A-Za-z]\.){{2,4}}|[A-Za-z]{{2,6}}(?=n['’]t)|can(?=not)|n['’]t|{_CLITIC}|w/"
    rf"|\w+(?:[-&]\w+|(?!{_CLITIC})['’]\w+)*|\S"
)
_TYPED = "|".join(rf"(?P<{kind}_{at}>{pattern})(?!(?<=\w)\w)" for at, (kind, pattern) in enumerate(_PATTERNS))
_WORD = re.compile(rf"(?=\S)(?:{_TYPED}|{_PLAIN})")
_IN_FULL = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "wo": "will", "ca": "can", "w/": "with"}
_RAISED = re.compile(r"\b(?:goes|going|gone|went|will go|moved|bumped|pushed|put) $")
_CHANGED_FROM = re.compile(
    r"\b(?:(?:mov|chang|reschedul|switch|shift|increas|decreas|reduc|rais|lower|extend|shorten|push|postpon|dropp|revis)"
    r"(?:e|es|ed|ing|s)?|gone|went|rose|risen|fell|fallen|cut|brought|grew|grown) (?:\S+ ){0,6}from $"
)


def split(sentence: str) -> list[Word]:
    return [word for whole in _split(sentence, 0, len(sentence)) for word in _old_and_new(whole)]


def _old_and_new(word: Word) -> list[Word]:
    """In "moved from Monday to Wednesday" the two days are no range, and in "went up to $5" the price is no bound."""
    sentence, to = word.sentence, word.sentence.find(" to ", word.start, word.end)
    if word.text.startswith("up to ") and _RAISED.search(sentence, 0, word.start):
        return _split(sentence, word.start, to + 3) + _split(sentence, to + 3, word.end)
    if to < 0 or sentence.startswith(" to ", word.end) or not _CHANGED_FROM.search(sentence, 0, word.start):
        return [word]
    return _split(sentence, word.start, to) + _split(sentence, to, word.end)


def _split(sentence: str, start: int, end: int) -> list[Word]:
    return [Word(sentence, *each) for each in _lexed(sentence, start, end)]


@memo
def _lexed(sentence: str, start: int, end: int) -> list[tuple[int, int, Kind, str]]:
    """A sentence is split again for each later one that may refer to it."""
    found = []
    for match in _WORD.finditer(sentence, start, end):
        kind = Kind((match.lastgroup or "").partition("_")[0])
        lower = "" if kind else match[0].lower().replace("’", "'")
        found.append((match.start(), match.end(), kind, _IN_FULL.get(lower, lower)))
    return found
