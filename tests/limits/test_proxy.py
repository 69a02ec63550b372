"""Requests as a proxy on the same machine hands them on."""

import re
from io import StringIO
from uuid import uuid4

import pytest
from django.core.management import call_command
from django.test import Client

from hyperstruck.errors import CannotStart
from hyperstruck.settings.address import behind_proxy
from tests.people import PASSWORD

PUBLIC = "https://memory.example.com"
KEEPS_THE_HOST = {"Host": "memory.example.com", "X-Forwarded-Proto": "https"}
SAYS_NOTHING = {"Host": "127.0.0.1:8000"}


@pytest.fixture
def proxied(settings):
    for name, value in behind_proxy(f"{PUBLIC}:443/").items():
        setattr(settings, name, value)


def send(browser, url, origin=PUBLIC, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(url).text)[1]
    return browser.post(url, fields | {"csrfmiddlewaretoken": token}, headers={"Origin": origin})


@pytest.mark.parametrize("headers", [KEEPS_THE_HOST, SAYS_NOTHING, {"Host": "memory.example.com:666"}])
def test_one_setting_gives_cookies_origins_and_links(admin, proxied, headers):
    browser = Client(enforce_csrf_checks=True, headers=headers)
    credentials = {"login": admin.user.email, "password": PASSWORD}
    for elsewhere in ("https://other.example.com", "http://memory.example.com", "http://127.0.0.1:8000"):
        assert send(browser, "/accounts/login/", elsewhere, **credentials).status_code == 403
    signed_in = send(browser, "/accounts/login/", **credentials)
    assert (signed_in.status_code, signed_in.url) == (302, "/")
    assert signed_in["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
    assert {name: each["secure"] for name, each in signed_in.cookies.items()} == {
        "__Host-sessionid": True,
        "__Host-csrftoken": True,
    }
    invited = send(browser, "/admin/invitations/new/", email="new@example.com", role="viewer")
    assert f"{PUBLIC}/accounts/invitations/" in invited.text


def test_plain_http_is_sent_on_and_another_host_is_refused(services, proxied):
    plain = Client(headers=KEEPS_THE_HOST | {"X-Forwarded-Proto": "http"}).get("/help/?a=1")
    assert (plain.status_code, plain.url) == (301, f"{PUBLIC}/help/?a=1")
    assert Client(headers={"Host": "other.example.com"}).get("/accounts/login/").status_code == 400
    assert Client(headers=SAYS_NOTHING).get("/healthz").json()["database"]


def guesses_taken(forwarded_for):
    """How many of twelve wrong sign-ins, each for another account, get past the limit for one address."""
    peer = Client(REMOTE_ADDR=an_address())
    replies = [
        peer.post(
            "/accounts/login/",
            {"login": f"{uuid4().hex}@example.com", "password": "guess"},
            headers={"X-Forwarded-For": forwarded_for()},
        )
        for _ in range(12)
    ]
    return sum("Too many" not in each.text for each in replies)


def an_address():
    return ".".join(["127", *map(str, uuid4().bytes[:3])])


def test_guesses_are_counted_by_the_address_that_the_proxy_saw(services, proxied, settings):
    settings.ALLOWED_HOSTS = ["testserver", *settings.ALLOWED_HOSTS]
    guesser = an_address()
    assert guesses_taken(lambda: f"{an_address()}, {guesser}") == 10
    assert guesses_taken(an_address) == 12


def test_with_no_public_address_no_forwarded_header_is_trusted(services):
    assert guesses_taken(an_address) == 10
    forwarded = {"Host": "localhost", "X-Forwarded-Proto": "https", "X-Forwarded-Host": "memory.example.com"}
    assert Client().get("/help/", headers=forwarded).wsgi_request.build_absolute_uri() == "http://localhost/help/"
    assert Client().get("/help/", headers=KEEPS_THE_HOST).status_code == 400


def test_the_deployment_check_is_clean(proxied):
    printed = StringIO()
    call_command("check", deploy=True, fail_level="WARNING", stdout=printed)
    assert "no issues (1 silenced)" in printed.getvalue()


@pytest.mark.parametrize(
    "url", ["memory.example.com", f"{PUBLIC}/app", "https://me:pw@a.example", "ftp://a", "https://*"]
)
def test_an_address_that_would_not_work_stops_the_start(url):
    with pytest.raises(CannotStart, match="must look like"):
        behind_proxy(url)
