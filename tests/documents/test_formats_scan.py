import pytest

from documents.blocks import text_of
from documents.formats import extract
from documents.scan import Scanner
from documents.scan.blocks import scanned

SECRET = "Zx9!qT4mLp"
KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"


def scan(source, document_type):
    scanner = Scanner()
    return text_of(scanned(extract(source.encode("utf-8-sig"), document_type), scanner)), scanner.dropped


@pytest.mark.parametrize(
    ("source", "document_type", "secret"),
    [
        ("User,Password,City\nann,sunshine,Leeds", "csv", "sunshine"),
        ("Setting,Value\nPassword,sunshine\nCity,Leeds", "csv", "sunshine"),
        (f"Password,{SECRET}\nCity,Leeds", "csv", SECRET),
        (f"Setting,Test,Live\nAPI key,none,{SECRET}\nCity,Leeds,Leeds", "csv", SECRET),
        ("Employee,Tax ID,City\nAnn,123456789,Leeds", "csv", "123456789"),
        ("Wifi password: correct horse battery\nCity: Leeds", "text", "battery"),
        ("Password:\tsunshine\nCity:\tLeeds", "text", "sunshine"),
        (f"Here is your password:\n\n{SECRET}\n\nCity: Leeds", "text", SECRET),
        (f"User\tPassword\nLeeds\t{SECRET}", "text", SECRET),
        (f"## API key\n\n```\n{SECRET}\n```\n\nLeeds", "markdown", SECRET),
        (
            f"-----BEGIN PRIVATE KEY-----\n{KEY_LINE}\n\n{KEY_LINE}\n-----END PRIVATE KEY-----\n\nLeeds",
            "text",
            KEY_LINE,
        ),
        (f"-----BEGIN PRIVATE KEY-----\n{KEY_LINE}\n\nWe are in Leeds.", "markdown", KEY_LINE),
        ("<p>Card 4111&nbsp;1111&nbsp;1111&nbsp;1111 in Leeds", "html", "4111"),
        (f'{{"password": "{SECRET}", "city": "Leeds"}}', "json", SECRET),
        (f"# Use {SECRET} in Leeds\n\nPassword: {SECRET}", "markdown", SECRET),
        (f"<p>Use {SECRET} in Leeds<!-- password: {SECRET} -->", "html", SECRET),
    ],
)
def test_a_secret_goes_and_the_rest_stays(source, document_type, secret):
    text, dropped = scan(source, document_type)
    assert secret not in text
    assert "Leeds" in text
    assert dropped


def test_a_secret_in_unseen_text_is_counted():
    text, dropped = scan(f"<p>Hello.</p><div hidden><b>Password</b><i>{SECRET}</i></div>", "html")
    assert (text, bool(dropped)) == ("Hello.", True)


@pytest.mark.parametrize(
    ("source", "document_type"),
    [
        ("# Passwords\n\nThey expire after 90 days.", "markdown"),
        ("Provider of cookie,Life\nHarlow,30 days", "csv"),
        ("Provider of cookie,Name,Life*\nHarlow,Theme,30 days", "csv"),
        ("Topic,Rule\nPasswords,Must be changed every year", "csv"),
        ("Firm,Tax ID\nHarlow,123456789", "csv"),
        ("Name,Password,City", "csv"),
    ],
)
def test_words_about_secrets_stay(source, document_type):
    assert not scan(source, document_type)[1]
