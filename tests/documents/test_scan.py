import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.masking import Masker, find_routes, mask_in_place
from documents.scan import Scanner, has_marker

# Built from parts, so that no scanner takes this file for a leak.
TOKENS = [
    "AKIA" + "Q7XW2MZL4TRB6NCD",
    "github_pat_" + "11AB" * 10,
    "sk-ant-" + "api03-Zx9" * 5,
    "sk_live_" + "4eC39HqLyj" * 2,
    "AIza" + "SyD-9tSrke" * 4,
    "xoxb-" + "1234567890-abcdef",
    "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0.c2ln",
    "hsk_" + "0f" * 24,
    "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIEow\n-----END RSA PRIVATE KEY-----",
]


@given(st.sampled_from(TOKENS), st.text(max_size=20), st.text(max_size=20))
def test_a_known_token_is_blanked_whatever_surrounds_it(token, before, after):
    assert token[-12:] not in Scanner().text(f"{before} {token} {after}")


@pytest.mark.parametrize(
    ("record", "secret"),
    [
        ({"dsn": "postgres://app:tr0ub4dor@db/app"}, "tr0ub4dor"),
        ({"note": "The password for the portal is tr0ub4dor."}, "tr0ub4dor"),
        ({"note": "api_key=abcdef"}, "abcdef"),
        ({"clientSecret": "words"}, "words"),
        ({"credentials": {"user": "me", "pw": "words"}}, "words"),
        ({"name": "DB_PASSWORD", "value": "words"}, "words"),
        ({"password": "tr0ub4dor", "note": "was tr0ub4dor"}, "tr0ub4dor"),
        ({"PGPASSWORD": "words"}, "words"),
        ({"env": "DB_PASS=abcdef REGION=eu"}, "abcdef"),
        ({"xml": "<password>abcdef</password>"}, "abcdef"),
        ({"doc_type": "passport", "doc_number": "X1234567"}, "1234567"),
        ({"card": {"number": "4012888888881881"}}, "4012888888881881"),
        ({"note": "paid by 3782 822463 10005"}, "822463"),
        ({"ssn": 536904399}, "536904399"),
        ({"note": "Her passport number is PA1234567"}, "1234567"),
        ({"first_name": "Mia", "tax_number": "123 456 782"}, "456"),
        ({"type": "NHS number", "value": "943 476 5919"}, "476"),
    ],
)
def test_credentials_and_personal_identifiers_are_dropped(record, secret):
    scanner = Scanner()
    assert secret not in str(scanner.without_repeats(scanner.tree(record)))
    assert scanner.dropped


@pytest.mark.parametrize(
    "record",
    [
        {"order_id": "4012888888881881", "invoice_number": "536-90-4399"},
        {"updated": "/Date(1550797359081)/", "created_ms": 1550797359084},
        {"id": "ebd06280-af70-4bed-97c6-7451a454ad85", "commit": "9fceb02d0ae598e95dc970b74767f19372d61af8"},
        {"bank_account_number": "4012888888881881", "name": "Ashgrove Ltd", "tax_number": "071-138-054"},
        {"token": "USDC", "prior_authorization": "required", "medicare": 1450.25, "note": "NHS contract 4500123"},
        {"token_limit": 4096, "max_tokens": 10, "has_password": True, "password_changed": "2026-10-01"},
        {"note": "The password is wrong", "passport_expiry": "2030-01-01", "card_last_four": "1881"},
    ],
)
def test_harmless_values_are_kept(record):
    assert Scanner().tree(record) == record


def test_the_clients_own_markers_are_known():
    assert all(map(has_marker, ["[REDACTED]", "a [REDACTED:shareable]", "<SECRET_1>", "to <EMAIL_12>"]))
    assert not has_marker("<b>[draft]</b>")


ROUTES = [
    "GB82 WEST 1234 5698 7654 32",
    "DE89370400440532013000",
    "BSB 062-000, account no. 1234 8765",
    "account 31926819 sort code 60-16-13",
    "routing number 021000021 acct 123456789",
    "12-3456-7890123-00",
    "PayID: accounts@harlow.example",
    "0x52908400098527886E0F7030069857D2E4169EE7",
    "1BvBMSEYstWetqTFn5Au4m4GFg7xJaNVN2",
    "https://paypal.me/harlowfreight",
]


@given(st.sampled_from(ROUTES), st.text("語é word", max_size=9))
def test_a_route_is_found_by_its_shape_and_masked_at_equal_length(route, words):
    text = f"{words} {route} and so on"
    (found,) = find_routes(text)
    masked = mask_in_place(text, Masker().spans(text))
    assert len(masked) == len(text)
    assert found.number not in masked
    assert masked.endswith(" and so on")


@pytest.mark.parametrize(
    "text", ["call +61 3 9123 4567", "order 1234567890 of 2026-10-21", "GB00 WEST 1234 5698 7654 32"]
)
def test_other_numbers_are_no_route(text):
    assert find_routes(text) == []


def test_a_bare_answer_is_named_by_its_tool():
    assert has_marker(Scanner().tree("plain words", about="get_password"))


def test_the_middle_of_an_iban_is_not_a_card():
    assert Scanner().text("IBAN DE75 5121 0800 1245 1261 99") == "IBAN DE75 5121 0800 1245 1261 99"
