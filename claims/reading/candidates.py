from dataclasses import dataclass, field
from datetime import datetime

from claims.rules.names import Mention
from claims.rules.states import Bearing, Listing, Mode
from claims.rules.values import Scalar, Value


@dataclass(frozen=True, slots=True)
class Route:
    number: str
    bank_code: str = ""
    account_name: str = ""


@dataclass(frozen=True, slots=True)
class Duty:
    """What makes a candidate an obligation. Its subject is who owes it."""

    owed_to: Mention | None = None
    due_at: datetime | None = None
    mode: Mode = Mode.OWED


@dataclass(frozen=True, slots=True)
class Change:
    """A source's word that a value takes another's place."""

    old: Value | None = None  # None if it does not say which


@dataclass(slots=True)
class Candidate:
    """What a source seems to say, before anyone has asked whether to believe it."""

    subject: Mention
    attribute: str
    value: Value
    unit: int
    wording: str  # the field's name, as the source wrote it
    leaves: tuple[Scalar, ...]  # the plain values that it was read from
    qualifiers: dict[str, str] = field(default_factory=dict)
    listing: Listing = Listing.ALONE
    related: Mention | None = None
    route: Route | None = None
    at: datetime | None = None  # the record's own update time
    span: tuple[int, int] | None = None  # in a document, where the value stands within its unit
    bearing: Bearing = Bearing.ANSWER
    change: Change | None = None
    effective_at: datetime | None = None  # since when it holds, if the sentence says
    duty: Duty | None = None
    is_name: bool = False
    is_reading: bool = False
    is_free_text: bool = False
    is_personal: bool = False


@dataclass(slots=True)
class Reading:
    units: list[str] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    route_numbers: set[str] = field(default_factory=set)  # also of routes that have no payee
    trusted_texts: set[str] = field(default_factory=set)  # free text that a profile trusts
    is_cut: bool = False
