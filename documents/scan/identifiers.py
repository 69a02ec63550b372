"""Card numbers, and a person's national, tax, passport and health numbers.

Random digits often pass a checksum, so each needs a word beside it, a field's name or its own layout.
"""

import re
from collections.abc import Iterator

from stdnum import luhn

CARD, PERSONAL = "card_number", "personal_identifier"

_PERSONAL_WORDS = (
    r"ssn|itin|nino|tfn|cpf|bsn|dni|nric|mrn|aadhaa?r|pesel|personnummer|mbi|soc sec|passport|medicare|medicaid|nhs"
    r"|social (?:security|insurance)|national (?:insurance|id|identity|identification|health)|tax file"
    r"|driver(?: ?'?s)? licen[cs]e|driving licen[cs]e|medical record|health (?:card|insurance|care)"
    r"|(?:personal|individual) tax|(?:government|citizen) id"
    r"|(?:ni|sin|ird|health|national|identity)(?= (?:number|no|id|card)\b)"
)
_PERSONAL_NAME = re.compile(
    rf"(?:^| )(?:{_PERSONAL_WORDS}|sin)(?: (?:number|no|num|nr|id|card|code|value|member|policy|\d))*$"
)
_TAX_NAME = re.compile(
    r"(?:^| )(?:tin|utr|pan|(?:id|licen[cs]e) (?:number|no)|tax(?:payer)? (?:id|number|no|identifier"
    r"|identification number))$"
)
_CARD_NAME = re.compile(r"(?:^| )(?:(?:card|cc) ?(?:number|num|no)|credit ?card|debit card|pan)$")
_ANOTHER_KIND_OF_NUMBER = re.compile(
    r"\b(?:ids?|order|invoice|tracking|account|ref|reference|sku|serial|imei|barcode|part|ticket|transaction"
    r"|timestamp|time|at|phone|iban|shipment|booking|case|policy|customer|company)(?: (?:number|no|code))?$"
)
_CARD_WORD = re.compile(r"(?i)\b(?:card|cc|pan|visa|mastercard|amex|credit|debit|payment)\b")

_DIGITS = re.compile(r"(?<![\w.])(?<!\d-)(?:\d{13,19}|\d{4}([\s.-])\d{4,6}\1\d{4,5}(?:\1\d{4})?)(?!\w|\.\d|-\w{3})")
_ISSUED = re.compile(r"(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6011|6[245]\d\d|35\d\d)\d{12}|3[47]\d{13}|3[068]\d{12}")
_LAID_OUT = re.compile(
    r"(?<![\w-])(?:\d{3}-\d\d-\d{4}|[A-Z]{2} \d\d \d\d \d\d [A-D]|\d{3}\.\d{3}\.\d{3}-\d\d)(?![\w-])"
)
_WORDED = re.compile(
    rf"(?i)\b(?:{_PERSONAL_WORDS}|(?:my|his|her) tax (?:id|number))"
    r"(?:[\s.:#=(\"'_-]{1,4}(?:number|no|num|id|card|is|was|of|on|file|for|\w{1,20}'s"
    r"|(?-i:[A-Z][a-z]{1,20}))){0,5}[\s.:#=(\"']{1,4}"
    r"(?!\d{4}-\d\d-\d\d)((?-i:(?=(?:[A-Z]{0,3}\d){4})[A-Z0-9]{8,12}\b)|(?:[A-Z]{1,3}"
    r"|(?-i:[A-Z]{2} ))?\d(?:[ .-]?\d){5,14}(?: ?(?-i:[A-Z])\b)?)"
)
_IBAN_SO_FAR = re.compile(r"\b[A-Z]{2}\d\d(?:[ -][A-Z0-9]{4}){0,3}[ -]$")
_NEARBY = 40


def kind_by_name(phrase: str, value: str, *, is_person: bool) -> str | None:
    """A firm's tax number is public, so that name counts only in a person's record."""
    digits = sum(character.isdigit() for character in value[:100])
    if digits >= 12 and _CARD_NAME.search(phrase) and "gift" not in phrase and "loyalty" not in phrase:
        return CARD
    is_amount = re.fullmatch(r"[$£€]?[\d,]{1,7}(?:\.\d\d?)?", value) and not re.fullmatch(r"\d{6,}", value)
    if (
        digits >= 2
        and len(value) >= 6
        and not is_amount
        and (_PERSONAL_NAME.search(phrase) or (is_person and _TAX_NAME.search(phrase)))
    ):
        return PERSONAL
    return None


def find_identifiers(text: str, phrase: str) -> Iterator[tuple[int, int, str]]:
    """`phrase` names the field that holds the text."""
    for match in _DIGITS.finditer(text):
        digits = re.sub(r"\D", "", match[0])
        if luhn.is_valid(digits) and not _IBAN_SO_FAR.search(text, max(0, match.start() - _NEARBY), match.start()):
            before = _before(match, phrase)
            is_named = _CARD_WORD.search(before) or _CARD_WORD.search(text, match.end(), match.end() + 12)
            looks_issued = _ISSUED.fullmatch(digits)
            if _ANOTHER_KIND_OF_NUMBER.search(before):
                if looks_issued and (is_named or match[1]) and "gift" not in before:
                    yield *match.span(), CARD
            elif looks_issued or (is_named and not digits.startswith("1")):  # 1... is a timestamp
                yield *match.span(), CARD
    for match in _LAID_OUT.finditer(text):
        before = _before(match, phrase)
        if "tax" in before or not _ANOTHER_KIND_OF_NUMBER.search(before):
            yield *match.span(), PERSONAL
    for match in _WORDED.finditer(text):
        yield *match.span(1), PERSONAL


def _before(match: re.Match[str], phrase: str) -> str:
    lead = match.string[max(0, match.start() - _NEARBY) : match.start()]
    return f"{phrase} {lead.lower().replace('_', ' ')}".rstrip(" #:=\"'")
