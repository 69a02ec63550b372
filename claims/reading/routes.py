"""Finds the fields that together say where to pay."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from claims.reading.candidates import Route
from claims.reading.fields import Field
from documents.masking import find_routes, squashed

_ENDING = r"(?: (?:number|no|num|nr|code|details?|address|id))?"
_NUMBER_WORDING = re.compile(
    rf"(?:.* )?(?:iban|pay ?id|upi|vpa|clabe|bank (?:account|acct)"
    rf"|(?:payee|beneficiary|payout|remittance) account){_ENDING}"
    r"|(?:.* )?(?:wallet|(?:wallet|btc|bitcoin|eth|ethereum|crypto|usdt|usdc) address|bank(?:ing)? details"
    r"|(?:payment|pay|checkout) (?:link|url)|pay ?pal(?: email| account| me)?|venmo|zelle)"
)
_MAY_HOLD_A_NUMBER = re.compile(
    r"(?:.* )?(?:(?:remit|pay|payable|wire|transfer) to|remittance|payee|beneficiary|bank"
    r"|(?:payment|wire|remittance) (?:details|instructions|route))"
)
_ACCOUNT = re.compile(r"(?:.* )?(?:account|acct|acc|a c)(?: (?:number|no|num|nr))?|number")
_BANK_CODE = re.compile(
    rf"(?:.* )?(?:bsb|sort ?code|routing|aba|swift|bic|ifsc|transit number|blz"
    rf"|(?:bank|branch) (?:code|number)){_ENDING}"
)
_ACCOUNT_NAME = re.compile(r"(?:.* )?(?:account|acct) (?:name|holder)(?: name)?")
_BANKING = re.compile(r"\b(?:bank|payment|payout|payee|remit|remittance|wire|ach|eft|beneficiary)\b")
_ACCOUNT_LIKE = re.compile(r"\d(?:[ -]?\d){5,19}")
_HINT = re.compile(
    r"acc|a c|ban|pay|upi|vpa|clabe|wallet|address|venmo|zelle|remit|wire|transfer|benef|checkout|number"
    r"|bsb|sort|routing|aba|swift|bic|ifsc|blz|branch"
)


@dataclass(frozen=True)
class RouteFields:
    route: Route
    fields: list[Field]


def routes_among(fields: list[Field], *, context: str, is_given: Callable[[object], bool]) -> list[RouteFields]:
    """`context` is the words that lead to the record. An account number that the agent looked the record
    up by is a customer's number, unless something else speaks of a bank."""
    scalars = [
        f for f in fields if _HINT.search(f.phrase) and isinstance(f.value, str | int) and not isinstance(f.value, bool)
    ]
    codes = [f for f in scalars if _BANK_CODE.fullmatch(f.phrase) and _is_bank_code(str(f.value))]
    names = [f for f in scalars if _ACCOUNT_NAME.fullmatch(f.phrase)]
    is_banking = bool(codes or _BANKING.search(context) or any("bank" in f.words for f in fields))
    numbers = [
        field
        for field in scalars
        if field not in codes
        and _is_route_number(field, is_banking=is_banking, in_account=bool(codes) or "account" in context)
        and (is_banking or not is_given(field.value) or not _ACCOUNT.fullmatch(field.phrase))
    ]
    # A bank code alone still moves the money, so it waits like the rest.
    numbers = numbers or codes[:1]
    found = []
    for number in numbers:
        beside = [f for f in names + codes if f is not number] if _takes_bank_code(number) else []
        code = next((str(f.value) for f in beside if f in codes), "")
        name = next((str(f.value) for f in beside if f in names), "")
        shaped = find_routes(str(number.value))
        route = (
            Route(shaped[0].number, shaped[0].bank_code or code, name)
            if shaped
            else Route(str(number.value), code, name)
        )
        found.append(RouteFields(route, [*beside, number]))
    return found


def route_key(route: Route) -> str:
    number = squashed(route.number)
    return f"route:{squashed(route.bank_code) if number.isdigit() else ''}{number}"


def _is_route_number(field: Field, *, is_banking: bool, in_account: bool) -> bool:
    value = str(field.value)
    has_digits = bool(_ACCOUNT_LIKE.search(value))
    if _NUMBER_WORDING.fullmatch(field.phrase):
        if field.words[-1] == "id" and field.words[-2:] != ("pay", "id") and "upi" not in field.words:
            return False  # another record's key
        is_handle = len(value) >= 6 and (
            bool(re.search(r"[@/]|\d{3}", value)) or (len(value) > 20 and " " not in value)
        )
        return has_digits or (is_handle and not isinstance(field.value, int))
    if _MAY_HOLD_A_NUMBER.fullmatch(field.phrase):
        return has_digits
    if field.phrase == "number":
        return is_banking and in_account and has_digits
    if _ACCOUNT.fullmatch(field.phrase):
        is_numbered = field.words[-1] not in ("account", "acct", "acc")
        if is_banking and is_numbered:
            return sum(map(str.isdigit, value)) >= 5
        return bool(_ACCOUNT_LIKE.fullmatch(value)) and (is_banking or is_numbered)
    return False


def _is_bank_code(value: str) -> bool:
    return bool(re.fullmatch(r"\d(?:[ -]?\d){3,11}|[A-Z]{4}[A-Z0-9]{4,7}", value))


def _takes_bank_code(number: Field) -> bool:
    return not re.search(r"[@/]|^0x", str(number.value))
