from dataclasses import dataclass, field
from datetime import datetime

from claims.rules.names import Mention
from claims.rules.states import Listing
from claims.rules.values import Scalar, Value


@dataclass(frozen=True, slots=True)
class Route:
    number: str
    bank_code: str = ""
    account_name: str = ""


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
    is_name: bool = False
    is_reading: bool = False
    is_free_text: bool = False
    is_personal: bool = False


@dataclass(slots=True)
class Reading:
    units: list[str] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    route_numbers: set[str] = field(default_factory=set)  # also of routes that have no payee
    is_cut: bool = False
