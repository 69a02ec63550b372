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
        "Field;Value\nExport limit;100",
        "export_limit=100",
        f"Here is the record:\n{json.dumps(FACT)}",
        {"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": "export_limit: 100"}]}},
        {"columns": ["export_limit"], "rows": [[100]]},
        {"code": 0, "msg": "ok", "data": FACT},
        {"Ashgrove": FACT},
        [{"name": "export_limit", "value": 100}],
        [FACT],
        {"data": {"company": FACT}},
        {"Id": "11814c9d", "Status": "OK", "ProviderName": "x", "DateTimeUTC": "/Date(1)/", "Data": [FACT]},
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
        ("get_order", {"order_id": "SO-1"}, {"order_id": "SO-1", "error": "Order not found"}),
        ("get_company", ASHGROVE, {"status": "failed", "reason": "timeout"}),
        ("get_company", ASHGROVE, {"statusCode": 504}),
        ("get_export_limit", ASHGROVE, "Rate limit exceeded"),
        ("set_limit", ASHGROVE | {"dry_run": True}, FACT),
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
    assert "Ashgrove | last invoice total | 5" in read("get_last_invoice", args, record, subject="customer")
    assert read("get_last_invoice", args, record) == ["Ashgrove | last invoice | INV-7", "INV-7 | total | 5"]
    assert read("get_customer", args, {"total": 5}) == ["Ashgrove | total | 5"]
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


def test_a_tables_rows_are_records_or_its_owners_list_and_repeated_names_take_a_qualifier():
    table = "| Name | Region | Price |\n|---|---|---|\n| Basic | EU | 5 |\n| Basic | US | 6 |\n| Pro | EU | 9 |"
    assert read("list_plans", {}, table) == [
        "Basic | price{'region': 'EU'} | 5",
        "Basic | price{'region': 'US'} | 6",
        "Pro | region | EU",
        "Pro | price | 9",
    ]
    assert read("list_plans", ASHGROVE, table)[0] == "Ashgrove | plans | name: Basic, region: EU, price: 5"
    assert "Ashgrove | contacts | Pro" in read("list_contacts", ASHGROVE, table)


@pytest.mark.parametrize(
    ("tool", "args", "result", "first"),
    [
        ("get_doctor", {"patient_id": "P-1"}, {"name": "Dr Rao"}, "P-1 | doctor name | Dr Rao"),
        ("send_invoice", {"customer_id": "C-1"}, {"stage": "sent"}, "C-1 | invoice stage | sent"),
        ("get_invoice", {}, {"id": "I-1", "company_name": "Ashgrove"}, "I-1 | company name | Ashgrove"),
        ("get_cart", {"user_id": "U-1"}, [{"sku": "A-1", "quantity": 2}] * 2, "U-1 | cart | sku: A-1, quantity: 2"),
        ("get_bill", {}, {"id": "B-1", "Line": [{"Id": "1", "Amount": 2}]}, "B-1 | line | id: 1, amount: 2"),
        ("run_sql", {"sql": "select * from parts"}, [{"id": 1, "bin": "A"}], "part 1 | bin | A"),
        ("get_issue", {}, {"id": "I-1", "fields": {"stage": "open"}}, "I-1 | stage | open"),
        ("lookup", {"query": "青山物流"}, FACT, "青山物流 | export limit | 100"),
        ("get_sales", ASHGROVE | {"year": 2025}, {"year": 2025, "sales": 5}, "Ashgrove | sales{'year': '2025'} | 5"),
        ("get_company", ASHGROVE, "Billing:\n  City: Perth\nTrading:\n  City: York", "Ashgrove | billing city | Perth"),
    ],
)
def test_one_things_facts_do_not_land_on_another(tool, args, result, first):
    assert read(tool, args, result)[0] == first


@pytest.mark.parametrize(
    "result",
    [
        {"id": "T-1", "description": json.dumps({"id": "C-9", "name": "Ashgrove", "export_limit": 5000})},
        "Id: T-1\nNotes: rang today\nExport limit: 5000",
    ],
)
def test_nothing_inside_a_note_is_taken_for_a_field(result):
    assert [(c.subject.id, c.attribute == "export limit") for c in candidates("get_ticket", {}, result)] == [
        ("T-1", False)
    ]


@pytest.mark.parametrize(
    ("result", "is_route"),
    [
        ({"settlement_account": "12348765"}, True),
        ({"bank": {"code": "062000", "number": "12348765"}}, True),
        ({"bank_accounts": ["12348765"]}, True),
        ({"custom": [{"name": "Bank account", "value": "12348765"}]}, True),
        ({"payid": "pay@a.example"}, True),
        ({"routing_number": "110000000", "last4": "6789"}, True),
        ({"remit_to": "PO Box 123456, Dallas"}, False),
        ({"gl_account_number": "400100", "routing": "STANDARD", "wallet": "$1,250.00"}, False),
    ],
)
def test_routes_by_their_wording(result, is_route):
    assert {bool(c.route) for c in candidates("get_company", ASHGROVE, result)} == {is_route}
