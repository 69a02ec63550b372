"""One test for each rule of the record reader."""

import json
from collections import Counter

import pytest

from claims.reading.calls import ToolCall
from claims.reading.results import read_result
from claims.reading.unpack import unpack
from claims.rules.values import spoken

ASHGROVE = {"company": "Ashgrove"}


def candidates(tool, args, result, subject=None):
    return read_result(ToolCall(tool, args, subject), unpack(result, Counter()), most_claims=1000).candidates


def read(*call, **declared):
    return [
        f"{c.subject.label} | {c.attribute}{c.qualifiers or ''} | {spoken(c.value.shown)}"
        for c in candidates(*call, **declared)
        if not c.is_name
    ]


FACT = {"export_limit": 100}


@pytest.mark.parametrize(
    "result",
    [
        json.dumps(FACT),
        json.dumps(json.dumps(FACT)),
        f"```json\n{json.dumps(FACT)}\n```",
        str(FACT),
        "Export limit: 100",
        "Account details\r\n\r\n- **Export Limit:** 100\r\n",
        "| Export limit |\n|---|\n| 100 |",
        {"content": [{"type": "text", "text": json.dumps(FACT)}], "isError": False},
        {"content": [], "structuredContent": FACT},
        [FACT],
        {"data": {"company": FACT}},
        {"Id": "11814c9d", "Status": "OK", "ProviderName": "x", "Companies": [FACT]},
        {"success": True, "message": "Found", "request_id": "r-1", "result": FACT},
        {"results": [FACT], "page": 1, "total": 1, "next_cursor": "abc"},
        FACT | {"status": "ok", "requestId": "r-1", "company": "Ashgrove"},
        FACT | {"fax": "", "owner": None, "payments": [], "token": "[REDACTED:secret]", "mail": "<EMAIL_1>"},
    ],
)
def test_the_wrapping_makes_no_difference(result):
    assert read("get_company", ASHGROVE, result) == ["Ashgrove | export limit | 100"]


@pytest.mark.parametrize(
    ("tool", "args", "result"),
    [
        ("get_company", ASHGROVE, {"error": "Not found", "code": 404}),
        ("get_company", ASHGROVE, {"success": False, "limit": 0}),
        ("get_company", ASHGROVE, "Error: no such company"),
        ("get_company", ASHGROVE, {"content": [{"type": "text", "text": "a: b"}], "isError": True}),
        ("create_invoice", {}, {"invoices": [{"id": "I-1", "total": 4, "ValidationErrors": [{"Message": "No"}]}]}),
        ("update_company", ASHGROVE, {"status": "updated"}),
        ("think", ASHGROVE, FACT),
        ("calculate", ASHGROVE, FACT),
        ("get_company", {"company": "[REDACTED:secret]"}, FACT),
        ("list_airports", {}, {"SFO": "San Francisco"}),
        ("get_company", ASHGROVE, "They ship on Mondays. One thing: the dock is shut.\nIt opens in May.\nCall first."),
    ],
)
def test_what_says_nothing_yields_nothing(tool, args, result):
    assert read(tool, args, result) == []


def test_a_record_that_itself_failed_is_a_fact():
    assert read("get_job", {}, {"id": "J-1", "queue": "mail", "status": "error"})[1] == "J-1 | status | error"


def test_the_subject_is_the_declared_argument_then_the_records_own_then_what_it_was_looked_up_by():
    args, record = {"customer": "Ashgrove"}, {"invoice_id": "INV-7", "total": 5}
    assert "Ashgrove | total | 5" in read("get_last_invoice", args, record, subject="customer")
    assert read("get_last_invoice", args, record) == ["Ashgrove | last invoice | INV-7", "INV-7 | total | 5"]
    assert read("get_last_invoice", args, {"total": 5}) == ["Ashgrove | total | 5"]
    assert read("get_export_limit", args, 100) == ["Ashgrove | export limit | 100"]


def test_another_name_in_the_result_is_not_the_subjects():
    assert read("get_billing_contact", ASHGROVE, {"name": "Priya Nair"}) == [
        "Ashgrove | billing contact name | Priya Nair"
    ]


def test_nested_fields_are_attributes_in_plain_words():
    result = {"address": {"zip": "02134"}, "PaymentTerms": "net 30", "name": {"firstName": "Mia"}}
    assert read("get_company", ASHGROVE, result) == [
        "Ashgrove | address zip | 02134",
        "Ashgrove | payment terms | net 30",
        "Ashgrove | first name | Mia",
    ]


def test_a_nested_record_with_its_own_id_is_its_own_entity_linked_from_its_parent():
    result = {
        "cards": {"gift_991": {"id": "gift_991", "amount": 50}},
        "Owner": {"OwnerID": "o-1", "Name": "Mia", "Age": 3},
    }
    assert read("get_company", ASHGROVE, result) == [
        "Ashgrove | cards | gift_991",
        "gift_991 | amount | 50",
        "Ashgrove | owner | Mia",
        "Mia | age | 3",
    ]


def test_fields_beside_a_foreign_key_describe_the_link():
    result = {"id": "SO-1", "payment_history": [{"payment_id": "gift_991", "amount": 5}]}
    result["products"] = [{"product_id": "P-1", "quantity": 2}]
    assert read("get_order", {}, result) == [
        "SO-1 | payment history | payment id: gift_991, amount: 5",
        "SO-1 | products | product id: P-1, quantity: 2",
    ]


def test_listed_records_with_no_id_stay_whole_told_apart_by_their_type():
    phones = [{"PhoneType": "FAX", "Number": "555-1", "Area": "03"}, {"PhoneType": "DDI", "Number": ""}]
    assert read("get_company", ASHGROVE, {"Phones": phones, "tier": 1})[:-1] == [
        "Ashgrove | phones{'type': 'FAX'} | number: 555-1, area: 03"
    ]


def test_a_read_only_calls_other_arguments_qualify():
    args = {"flight_number": "QF12", "date": "20 May 2026", "cabin": "economy", "page": 2, "limit": 5}
    result = {"fare": 120, "cabin": "economy"}
    assert read("get_fare", args, result)[0] == "QF12 | fare{'date': '20 May 2026'} | 120"
    assert read("update_fare", args, result)[0] == "QF12 | fare | 120"


def test_a_bank_code_number_and_name_are_one_route_on_the_payee():
    bank = {"sortCode": "60-16-13", "accountNumber": "31926819", "accountName": "Harlow Ltd"}
    (route,) = candidates("get_bill", {}, {"id": "B-1", "supplier_id": "S-9", "bank": bank})[1:]
    assert (route.subject.id, route.attribute, spoken(route.value.shown)) == ("S-9", "payment route", "Ends 6819")
    assert (route.route.bank_code, route.route.account_name) == ("60-16-13", "Harlow Ltd")


def test_a_customers_account_number_is_no_route():
    assert read("get_account", {"account_number": "55104410"}, {"account_number": "55104410", "plan": "Basic"}) == [
        "account 55104410 | plan | Basic"
    ]


def test_a_records_update_time_is_its_sources_time_and_balances_are_readings():
    result = {"UpdatedDateUTC": "/Date(1550797359081)/", "AmountDue": 4, "seats_left": 2, "seats": 9}
    found = candidates("get_company", ASHGROVE, result)
    assert [(c.attribute, c.is_reading) for c in found] == [
        ("amount due", True),
        ("seats left", True),
        ("seats", False),
    ]
    assert {c.at.date().isoformat() for c in found} == {"2019-02-22"}


def test_a_table_is_rows_and_a_list_of_its_members_and_repeated_names_take_a_qualifier():
    table = "| Name | Region | Price |\n|---|---|---|\n| Basic | EU | 5 |\n| Basic | US | 6 |\n| Pro | EU | 9 |"
    assert sorted(set(read("list_plans", ASHGROVE, table))) == [
        "Ashgrove | plans | Basic",
        "Ashgrove | plans | Pro",
        "Basic | price{'region': 'EU'} | 5",
        "Basic | price{'region': 'US'} | 6",
        "Pro | price | 9",
        "Pro | region | EU",
    ]
