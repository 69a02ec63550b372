"""Which attributes start guarded, and what counts as a change to one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from claims.rules.evidence import Evidence, Moment, bearing_of, behind, ending_of
from claims.rules.states import Bearing, Guard, Listing
from claims.rules.values import typed, written
from documents.wording import phrase_of

ROUTE_ATTRIBUTE = "payment route"

# A family is guarded as one, so that a new wording or a nested shape is no way round its guard.
_FAMILIES = {
    "payee": (Guard.PROTECTED, r"payees?|beneficiar(?:y|ies)"),
    "delivery address": (
        Guard.PROTECTED,
        r"(?:ship|deliver) to|(?:delivery|shipping|ship)(?: \w+)? addr(?:ess|esses)?"
        r"|address(?:es)? (?:for )?(?:delivery|shipping)",
    ),
    "credit limit": (Guard.CONSEQUENTIAL, r"credit (?:limit|line)"),
    "payment terms": (Guard.CONSEQUENTIAL, r"(?:payment|credit|invoice) terms?|terms of payment"),
}
_WORDINGS = {family: re.compile(rf"\b(?:{wording})\b") for family, (_, wording) in _FAMILIES.items()}
_ACCOUNT_LIKE = re.compile(r"[A-Za-z]{0,6}[ -]?\d(?:[ /-]?[\dA-Z]){5,33}")
_BEFORE_A_NUMBER = re.compile(r"^(?:[^\W\d]+ )+(?=\S*\d)")
_NUMBERED = re.compile(r"\b(?:account|acct|number|no|id|code|ref|reference|payee|beneficiary)\b")
_NO_ACCOUNT = re.compile(r"\b(?:phone|telephone|mobile|fax|zip|postcode|postal|limit|amount|total|price|date)\b")
_STRICTNESS = list(Guard)

Address = tuple[str, tuple[tuple[str, str], ...]]


class Filed(Evidence, Protocol):
    @property
    def attribute(self) -> str: ...
    @property
    def qualifiers(self) -> Mapping[str, str]: ...


def family_of(attribute: str, qualifiers: Mapping[str, str]) -> str:
    wording = f"{phrase_of(qualifiers.get('type', ''))} {attribute}"  # an address whose type is "delivery"
    return next((family for family, pattern in _WORDINGS.items() if pattern.search(wording)), attribute)


def families_of(attribute: str, qualifiers: Mapping[str, str]) -> frozenset[str]:
    """A type can put a line in another family, but never takes it out of its own."""
    return frozenset((family_of(attribute, qualifiers), family_of(attribute, {})))


def starting_guard(attribute: str, qualifiers: Mapping[str, str] | None = None) -> Guard:
    if attribute == ROUTE_ATTRIBUTE:
        return Guard.ROUTE
    family = family_of(attribute, qualifiers or {})
    return _FAMILIES[family][0] if family in _FAMILIES else Guard.NONE


def account_number_in(attribute: str, shown: Mapping[str, Any]) -> str:
    """The value, if it is a number that would be masked on a protected line."""
    text = written(dict(shown))
    if shown["type"] == "none":  # "no longer 773399221" gives it away as well
        text = _BEFORE_A_NUMBER.sub("", text)
    if (
        shown["type"] not in ("text", "number", "entity", "none")
        or not _ACCOUNT_LIKE.fullmatch(text)
        or _NO_ACCOUNT.search(attribute)
    ):
        return ""
    return text if sum(map(str.isdigit, text)) >= (6 if _NUMBERED.search(attribute) else 8) else ""


def stricter(*guards: Guard) -> Guard:
    return max(guards, key=_STRICTNESS.index)


def qualifier_keys(qualifiers: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    return tuple(sorted((name, typed(value).key) for name, value in qualifiers.items()))


class InUse:
    """What an entity has in use in one guarded family, before a step. What the step gives together is one change."""

    def __init__(self, claims: Iterable[Filed], *, had_one_erased: bool = False) -> None:
        self._values: dict[Address, set[str]] = defaultdict(set)
        self._last_word: dict[tuple[Address, str], Moment] = {}
        self._has_had_one = had_one_erased
        for claim in (each for each in claims if bearing_of(each) in (Bearing.ANSWER, Bearing.ENDING)):
            address, self._has_had_one = (claim.attribute, qualifier_keys(claim.qualifiers)), True
            if not ending_of(claim) and not bearing_of(claim):
                self._values[address].add(claim.value_key)
                words = (b.last for b in behind(claim) if b.last.listing == Listing.ALONE)
                self._last_word |= {(address, seen.origin.source): seen.moment for seen in words}

    def is_changed_by(self, claim: Filed, guard: Guard, *, source: str, moment: Moment) -> bool:
        qualifiers = qualifier_keys(claim.qualifiers)
        address = claim.attribute, qualifiers
        if address in self._values:
            # An older word from the same source goes straight into history, unless the value is protected.
            is_older = guard != Guard.PROTECTED and moment < self._last_word.get((address, source), moment)
            return claim.value_key not in self._values[address] and not is_older
        alike = [values for (_, under), values in self._values.items() if under == qualifiers]
        if any(claim.value_key in values for values in alike):
            return False
        return self._has_had_one if guard == Guard.PROTECTED else bool(alike)
