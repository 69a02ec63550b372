"""Words for kinds of thing, by which a tool's name, an argument and a record are matched."""

from claims.reading.fields import singular
from documents.wording import vocabulary

PEOPLE = vocabulary("user employee customer contact person member patient passenger student guest")
FIRMS = vocabulary(
    "company vendor supplier carrier client organization organisation org firm business merchant partner account"
)
PARTIES = PEOPLE | FIRMS
# What a party has. Such a record often carries its party's name, and is never that party.
POSSESSIONS = vocabulary(
    "invoice bill order ticket case payment refund charge transaction subscription shipment delivery booking"
    " reservation appointment policy contract quote claim receipt slip payslip address plan loan"
)
ROLES = vocabulary("contact manager owner assignee author rep representative supervisor lead ceo parent")
# A tool that is named for one of these tells more of the same thing.
ASPECTS = vocabulary(
    "profile status state setting config configuration summary overview limit term balance stat entity fact"
    " attribute property field preference lookup crm erp db database"
)
# These say nothing of what a record is.
VAGUE = vocabulary("sql soql query data result row record item object entity node value table crm erp db database") | {
    ""
}


def head(kind: str) -> str:
    return kind.rpartition(" ")[2]


def same_kind(one: str, other: str) -> bool:
    """An `AccountID` is the own id of a `FromBankAccount`, and a `LineItemID` of one of the `Items`."""
    one, other = singular(one), singular(other)
    return bool(one and other) and (f" {one}".endswith(f" {other}") or f" {other}".endswith(f" {one}"))
