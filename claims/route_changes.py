"""How a payment route differs from the one before it. Full values are compared, and none is given out."""

from dataclasses import dataclass

from claims.models import Claim
from claims.reading.candidates import Route
from claims.rules.states import LET_IN
from documents.masking import squashed


@dataclass(frozen=True)
class Difference:
    """Each field is "same", "different", "added", "dropped" or, if neither route has it, empty."""

    account_name: str
    bank_code: str
    number: str
    ends_alike: bool  # two accounts that a masked view cannot tell apart


def previous_route(claim: Claim) -> Claim | None:
    """The confirmed one in use, or else the last that was."""
    confirmed = Claim.objects.filter(line=claim.line, standing__in=LET_IN).exclude(id=claim.id)
    return confirmed.order_by("-ended_at", "is_reachable").first()


def difference(claim: Claim, previous: Claim) -> Difference:
    new, old = Route(**claim.route or {}), Route(**previous.route or {})
    fields = {
        name: _compared(getattr(new, name), getattr(old, name)) for name in ("account_name", "bank_code", "number")
    }
    ends_alike = claim.value_key != previous.value_key and claim.route_ending.lower() == previous.route_ending.lower()
    return Difference(**fields, ends_alike=ends_alike)


def _compared(new: str, old: str) -> str:
    if not (new and old):
        return "added" if new else "dropped" if old else ""
    return "same" if squashed(new) == squashed(old) else "different"
