"""Each account goes to its own payee, with its own bank code."""

import pytest

from claims.reading.candidates import Route
from documents.blocks import Data, Heading, Items
from tests.reading.test_layout import IBAN, contexts, facts, lines, routes, table

ACME, BOLT = ("Acme Couriers", Route("11112222", "20-00-00")), ("Bolt Express", Route("33334444", "30-00-02"))


@pytest.mark.parametrize(
    "block",
    [
        lines("Acme Couriers: 20-00-00 / 11112222", "Bolt Express - sort code 30-00-02, a/c 33334444"),
        table(None, "Acme Couriers|20-00-00|11112222|5.00", "Bolt Express|30-00-02|33334444|6.00"),
        table("Supplier|Branch code|Account", "Acme Couriers|20-00-00|11112222", "Bolt Express|30-00-02|33334444"),
        table("|Acme Couriers|Bolt Express", "Sort code|20-00-00|30-00-02", "Account number|11112222|33334444"),
        Data(
            [
                {"supplierName": name, "sortCode": route.bank_code, "accountNumber": route.number}
                for name, route in (ACME, BOLT)
            ]
        ),
    ],
)
def test_a_list_of_payees_in_any_layout(block):
    assert sorted(routes(block), key=str) == [ACME, BOLT]
    assert facts(block) == set()


@pytest.mark.parametrize(
    "blocks",
    [
        [lines("Beneficiary: Acme Couriers", "Sort code: 20-00-00", "Account: 11112222")],
        [Heading(1, "Acme Couriers"), lines("Please pay to:", "20-00-00", "11112222")],
        [Heading(1, "Acme Couriers"), Heading(2, "Domestic Transfers"), lines("20-00-00 / 11112222")],
        [Heading(1, "Acme Couriers"), Items(["Wells Fargo: 20-00-00 / 11112222", "Wells Fargo: 20-00-00 / 11112222"])],
        [Data({"total": 5, "seller": {"name": "Acme Couriers", "sort_code": "20-00-00", "account": "11112222"}})],
        [
            Heading(1, "Remittance advice"),
            lines("From: Calder Retail Ltd", "To: Acme Couriers"),
            lines("Total paid: £5.00", "Paid to account: 20-00-00 11112222"),
        ],
        [
            Heading(1, "Invoice"),
            lines("From: Acme Couriers", "Account number: 40018822", "Total: £5.00"),
            lines("Please remit to sort code 20-00-00, a/c 11112222"),
        ],
    ],
)
def test_one_payee_in_any_layout(blocks):
    assert routes(*blocks) == [ACME]


def test_a_date_above_a_number_is_no_route():
    assert routes(lines("Delivered", "12-03-26", "11112222")) == []


def test_a_canadian_transit_number_is_the_bank_code():
    assert routes(lines("Transit: 12345", "Account: 7654321")) == [("Upload", Route("7654321", "12345"))]


@pytest.mark.parametrize(
    ("written_by", "unit"),
    [
        (lambda n: lines(f"BSB: 062-00{n}", "Account: 12348765"), "Account: 12348765"),
        (lambda n: lines(f"Supplier: Acme {'AB'[n]}", f"Please use {IBAN}", "Zone: 1"), f"Please use {IBAN}"),
        (
            lambda n: table("|Acme|Bolt", f"BSB|062-00{n}|083-170", "Account number|11112222|33334444"),
            "| Account number | 11112222 | 33334444 |",
        ),
    ],
)
def test_a_route_is_read_again_when_its_bank_code_or_payee_changes(written_by, unit):
    assert contexts(written_by(0))[unit] != contexts(written_by(1))[unit]
