"""Finds the fields that together say where to pay."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from claims.reading.candidates import Route
from claims.reading.fields import Field
from claims.rules.values import typed
from documents.masking import find_routes, squashed
from documents.wording import phrase_of

_ENDING = r"(?: (?:number|no|num|nr|code|details?|address|id|value|key|info|information))?"
# Whatever stands under one of these is where the money goes.
_NUMBER_WORDING = re.compile(
    r"(?:.* )?(?:ibans?|pay ?id|upi|vpa|clabe|pix|bankgiro|kontonummer|m ?pesa|interac(?: email)?|bank (?:account"
    r"|acct)s?"
    r"|bpay(?: biller| ref| reference| crn)?|bank(?:ing)? (?:details|info)|direct (?:deposit|credit)"
    r"|(?:payee|beneficiary|payout|remittance|settlement|deposit|receiving) (?:account|address|destination|email)"
    r"|wallet|(?:btc|bitcoin|eth|ethereum|crypto|usdt|usdc) address|(?:payment|pay|checkout) (?:link|url)"
    rf"|pay ?pal(?: email| account| me)?|venmo|zelle|cashtag){_ENDING}"
)
# These also hold names and postal addresses.
_MAY_HOLD_A_NUMBER = re.compile(
    r"(?:.* )?(?:(?:remit|pay|payable|wire|transfer) to|remittance|payee|beneficiary|bank|ach|eft|wire"
    rf"|(?:payment|wire|remittance) (?:details|instructions|route|account)|(?:to|destination) account){_ENDING}"
)
_ACCOUNT = re.compile(r"(?:.* )?(?:account|acct|acc|a c)(?: (?:number|no|num|nr))?")
_ANOTHER_ACCOUNT = re.compile(r"\b(?:gl|ledger|customer|client|billing|utility|loyalty|member|aws|meter) acc")
_BANK_CODE = re.compile(
    rf"(?:.* )?(?:bsb|sort ?code|routing|aba|swift|bic|ifsc|transit number|blz|bankleitzahl|bank (?:code"
    rf"|number)){_ENDING}"
)
_ACCOUNT_NAME = re.compile(r"(?:.* )?(?:account|acct) (?:name|holder)(?: name)?")
_BANKING = re.compile(r"\b(?:bank|banking|payment|payout|payee|remit|remittance|wire|ach|eft|beneficiary)\b")
_ACCOUNT_LIKE = re.compile(r"\d(?:[ -]?\d){5,19}")
_ADDRESS_OR_DATE = re.compile(r"(?i)\b(?:box|street|st|road|rd|avenue|ave|suite|bag|\d{4}-\d\d-\d\d)\b")
_PART_OF_ITS_PARENT = ("number", "value", "code", "id")


@dataclass(frozen=True)
class RouteFields:
    route: Route
    fields: list[Field]


def routes_among(
    fields: list[Field], *, context: str, is_given: Callable[[object], bool], under: str = ""
) -> list[RouteFields]:
    """`under` is the words of the fields that hold the record, and `context` all the words that lead to it."""
    scalars = [field for field in fields if _could_be_route(field.value)]
    if not scalars:
        return []
    label = next(
        (phrase_of(f.value) for f in fields if f.phrase in ("name", "label", "type") and isinstance(f.value, str)), ""
    )
    wordings = {field.key: _wording(field, under, label) for field in scalars}
    codes = [
        f for f in scalars if _is_bank_code(wordings[f.key], str(f.value)) and not (f.phrase == "number" and under)
    ][:4]
    names = [field for field in fields if isinstance(field.value, str) and _ACCOUNT_NAME.fullmatch(field.phrase)][:1]
    is_banking = bool(codes or _BANKING.search(context) or any("bank" in field.words for field in fields))
    numbers = [
        field
        for field in scalars
        if field not in codes and _is_route_number(wordings[field.key], field.value, is_banking, bool(codes), is_given)
    ]
    # A bank code with only the account's end, or alone, still moves the money, so it waits like the rest.
    last_digits = [field for field in scalars if codes and field.phrase in ("last 4", "last four")]
    found = []
    for number in numbers or last_digits or [field for field in codes if field.phrase != "routing"][:1]:
        beside = [f for f in names + codes if f is not number] if _takes_bank_code(number) else []
        # A BIC goes with an IBAN, and a BSB or sort code with a local number.
        is_lettered = str(number.value)[0].isalpha()
        offered = [str(f.value) for f in beside if f in codes]
        code = next((each for each in offered if each[0].isalpha() == is_lettered), "".join(offered[:1]))
        name = next((str(f.value) for f in beside if f in names), "")
        shaped = next(iter(find_routes(str(number.value))), None)
        route = Route(shaped.number, shaped.bank_code or code, name) if shaped else Route(str(number.value), code, name)
        found.append(RouteFields(route, [*beside, number]))
    return found


@lru_cache(maxsize=4096)
def may_name_a_route(phrase: str) -> bool:
    """Whether a field of this name could be any part of one."""
    wordings = (_NUMBER_WORDING, _MAY_HOLD_A_NUMBER, _ACCOUNT, _BANK_CODE, _ACCOUNT_NAME)
    return "bank" in phrase.split() or any(wording.fullmatch(phrase) for wording in wordings)


def route_key(route: Route) -> str:
    number = squashed(route.number)
    return f"route:{squashed(route.bank_code) if number.isdigit() else ''}{number}"


def needs_bank_code(route: Route) -> bool:
    """An IBAN or a wallet says where to pay by itself."""
    return route_key(route) != route_key(Route(route.number))


def is_same_route(heard: Route, route: Route) -> bool:
    """Spaces and dashes do not count, except in an address or a link."""
    if "@" in route.number or "/" in route.number:
        return heard.number.strip().casefold() == route.number.casefold()
    is_same_bank = squashed(heard.bank_code) == squashed(route.bank_code) or not needs_bank_code(route)
    return is_same_bank and squashed(heard.number) == squashed(route.number)


def _wording(field: Field, under: str, label: str) -> str:
    """In `bank: {number}` and in `{name: "IBAN", value}`, the field's own name says nothing."""
    if field.phrase == "value" and label:
        return label
    return f"{under} {field.phrase}".strip() if field.phrase in _PART_OF_ITS_PARENT else field.phrase


def _could_be_route(value: object) -> bool:
    """A word, a date or an amount is none. Prose is searched for routes by their shape, elsewhere."""
    if isinstance(value, str):
        return len(value) >= 4 and typed(value).type not in ("time", "money") and not value.isspace()
    return isinstance(value, int) and value > 999


def _is_route_number(
    wording: str, raw: str | int, is_banking: bool, has_code: bool, is_given: Callable[[object], bool]
) -> bool:
    value = str(raw)
    has_digits = bool(_ACCOUNT_LIKE.search(value)) and not _ADDRESS_OR_DATE.search(value)
    is_handle = isinstance(raw, str) and " " not in value and len(value) >= 6 and not value.isalpha()
    if wording.endswith(" id") and not re.search(r"(?:pay|upi) id$", wording):
        # Another record's key, unless it is the only number beside a bank code.
        return has_code and "account" in wording and bool(_ACCOUNT_LIKE.fullmatch(value))
    if _NUMBER_WORDING.fullmatch(wording):
        return (
            has_digits
            or (value.isdigit() and "account" in wording)
            or (is_handle and not re.fullmatch(r"[A-Za-z]+_[A-Za-z_]+", value))
        )
    if _MAY_HOLD_A_NUMBER.fullmatch(wording):
        return has_digits or (is_handle and "@" in value and wording.endswith(" to"))
    if wording in ("number", "banking number"):
        return has_code and has_digits
    if not _ACCOUNT.fullmatch(wording) or (_ANOTHER_ACCOUNT.search(wording) and not has_code):
        return False
    is_numbered = not wording.endswith(("account", "acct", "acc"))
    if has_code or (is_banking and is_numbered):
        return sum(map(str.isdigit, value)) >= 5
    # What the agent looked the record up by is a customer's number. In doubt, any other one waits.
    return bool(_ACCOUNT_LIKE.fullmatch(value)) and (is_banking or (is_numbered and not is_given(raw)))


def _is_bank_code(wording: str, value: str) -> bool:
    if not _BANK_CODE.fullmatch(wording):
        return False
    is_lettered = re.search("swift|bic|ifsc|bank", wording) and re.fullmatch(r"[A-Z]{4}[A-Z0-9]{4,7}", value)
    return bool(is_lettered or re.fullmatch(r"\d(?:[ -]?\d){3,11}", value))


def _takes_bank_code(number: Field) -> bool:
    return not re.search(r"[@/]|^0x", str(number.value))
