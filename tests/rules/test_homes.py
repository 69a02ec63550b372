import pytest
from hypothesis import given
from hypothesis import strategies as st

from claims.rules.homes import Homes


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("contact for billing queries", "billing contact"),
        ("fy end", "fiscal year end"),
        ("end of the financial year", "fy end"),
        ("phone", "phone number"),
        ("telephone no", "phone"),
        ("hq", "head office"),
        ("head office", "headquarters"),
        ("e mail", "email address"),
        ("max export size", "maximum export size"),
        ("payment term", "terms of payment"),
        ("licence colour", "license color"),
        ("authorised cost centre", "authorized cost center"),
        ("cancelled", "canceled"),
        ("shipping adress", "delivery address"),
        ("recieved", "received"),
        ("time zone", "timezone"),
        ("renewal", "renewal date"),
    ],
)
def test_another_wording_is_a_likely_home(one, other):
    assert Homes([other, "status"]).likely_for(one) == [other]
    assert Homes([one, "status"]).likely_for(other) == [one]


@pytest.mark.parametrize(
    "attributes",
    [
        ["billing address", "delivery address", "address"],
        ["minimum order", "maximum order"],
        ["address 1", "address 2", "address"],
        ["row 1 seat 2", "row 2 seat 1"],
        ["option a", "option b", "option"],
        ["first name", "last name", "name"],
        ["total", "total tax"],
        ["status", "payment status"],
        ["site contact", "delivery contact", "site contract"],
        ["start date", "end date", "date"],
        ["account name", "account number"],
        ["amount due", "due date"],
        ["employer", "employee"],
        ["usd to eur", "eur to usd"],
    ],
)
def test_different_attributes_are_never_each_others_home(attributes):
    assert [Homes(attributes).likely_for(each) for each in attributes] == [[]] * len(attributes)


def test_the_three_closest_homes_come_first():
    homes = Homes(["billing contact name", "billing contact person", "billing contact details", "contact for billing"])
    assert homes.likely_for("billing contact") == [
        "billing contact details",
        "contact for billing",
        "billing contact name",
    ]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("site contact", "delivery contact", True),
        ("contact", "contact for deliveries", True),
        ("clinic day", "surgery days", True),
        ("billing contact", "contact for billing queries", False),
        ("export limit", "credit limit", False),
        ("minimum order", "maximum order", False),
        ("start date", "end date", False),
        ("opening time", "closing time", False),
        ("primary contact", "backup contact", False),
        ("site 1 contact", "site 2 contact", False),
        ("site contact", "site address", False),
    ],
)
def test_neighbours_share_a_role_place_or_slot(one, other, expected):
    homes = Homes([one, other])
    assert (homes.neighbours_of(one), homes.neighbours_of(other)) == (([other], [one]) if expected else ([], []))


@given(st.text())
def test_no_wording_is_its_own_home_or_neighbour(wording):
    assert Homes([wording]).likely_for(wording) == Homes([wording]).neighbours_of(wording) == []
