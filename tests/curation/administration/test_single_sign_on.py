import time

import pytest
import requests
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import ThreadedWSGIServer
from django.test.testcases import QuietWSGIRequestHandler
from playwright.sync_api import expect

from hyperstruck.models import Role, User
from hyperstruck.settings.accounts import oidc_providers
from tests.browser import check_access, launched, press
from tests.curation.administration.provider import CLIENT, a_provider, serving
from tests.curation.administration.steps import (
    a_visitor,
    an_address,
    asks_to_sign_in_again,
    code_from,
    events,
    invite,
    is_let_in,
    send,
    set_up_second_factor,
    sign_in,
)
from tests.markup import link_in, text_of
from tests.people import PASSWORD, Member, new_organization

GUARDED = "/admin/keys/new/"


@pytest.fixture
def provider(settings):
    with a_provider() as served:
        settings.SOCIALACCOUNT_PROVIDERS = oidc_providers(issuer=served.url, name="Example ID", **CLIENT)
        yield served


def way_back(client, start="/accounts/sso/"):
    """Where the provider sends the browser, once any question of its own is answered."""
    there = client.get(start).url
    answer = requests.get(there, allow_redirects=False)
    return (answer if answer.is_redirect else requests.post(there, allow_redirects=False)).headers["Location"]


def sign_on(provider, email, **person):
    provider.person, visitor = {"email": email} | person, a_visitor()
    visitor.answer = visitor.get(way_back(visitor))
    return visitor


def test_members_and_invited_people_get_in_and_nobody_else(org, admin, curator, provider, outbox):
    invited, stranger = an_address(), an_address()
    invite(admin, invited)
    assert is_let_in(sign_on(provider, curator.user.email.upper()))
    assert is_let_in(sign_in(curator.user.email))
    assert "Omar Haddad Curator of" in text_of(sign_on(provider, invited, name="Omar Haddad").get("/help/"))
    assert "neither a member nor invited" in text_of(sign_on(provider, stranger).answer)
    assert not User.objects.filter(email=stranger).exists()
    assert events(org, "signed_in")[-1].detail == "single sign-on"

    send(a_visitor(), "/accounts/reset/", email=invited)
    assert len(outbox) == 1  # the invitation
    admin.submit(f"/admin/members/{curator.user.id}/remove/")
    assert sign_on(provider, curator.user.email).answer.status_code == 403


def test_a_doubtful_answer_signs_nobody_in(curator, provider):
    email = curator.user.email
    for person in ({"email_verified": False}, {"email_verified": "false"}, {"email_verified": None}, {"sub": "2"}):
        assert sign_on(provider, email, **person).answer.status_code == 403
    User.objects.filter(email=email).update(email=f"k{email}")
    assert sign_on(provider, f"\N{KELVIN SIGN}{email}").answer.status_code == 403
    for provider.claims in ({"aud": "another"}, {"iss": "https://other.example.com"}, {"exp": 1}):
        assert sign_on(provider, f"k{email}").answer.status_code == 502
    provider.claims, victim = {}, a_visitor()
    assert victim.get(way_back(a_visitor())).status_code == 403
    assert is_let_in(sign_on(provider, f"k{email}"))


def test_a_provider_that_is_away_is_named_as_the_cause(org, provider):
    visitor = a_visitor()
    back = way_back(visitor)
    provider.shutdown()
    provider.socket.close()
    assert all("could not be reached" in text_of(visitor.get(url)) for url in (back, "/accounts/sso/"))


def test_a_silent_redirect_is_never_a_fresh_sign_in(admin, steward, provider):
    User.objects.filter(id=steward.user.id).update(password="!")
    client = sign_on(provider, steward.user.email)
    assert asks_to_sign_in_again(client.get(GUARDED))
    start = link_in(client.get(GUARDED, follow=True), "Confirm with Example ID")

    provider.asks_when_told = False
    for provider.claims in ({}, {"auth_time": None}, {"auth_time": time.time() * 1000}):
        assert "did not ask you to sign in again" in text_of(client.get(way_back(client, start)))
    provider.asks_when_told, provider.claims, provider.person = True, {}, {"email": admin.user.email}
    assert client.get(way_back(client, start)).status_code == 403
    assert asks_to_sign_in_again(client.get(GUARDED))

    provider.person = {"email": steward.user.email}
    assert client.get(way_back(client, start)).url == GUARDED
    assert client.get(GUARDED).status_code == 200


def test_the_second_factor_is_still_asked_for(admin, provider):
    secret, _ = set_up_second_factor(admin.client)
    visitor = sign_on(provider, admin.user.email)
    assert not is_let_in(visitor)
    send(visitor, visitor.answer.url, code=code_from(secret, 1))
    assert is_let_in(visitor)


def test_whoever_made_an_account_from_a_copied_link_loses_it_to_the_addresss_holder(agent, provider):
    email, outsider = an_address(), Member(new_organization(), Role.ADMIN, agent).sign_in()
    send(a_visitor(), invite(outsider, email), name="Not them", password=PASSWORD)
    squatter = sign_in(email)
    set_up_second_factor(squatter)
    assert [is_let_in(each) for each in (sign_on(provider, email), squatter, sign_in(email))] == [True, False, False]


def test_in_chromium_an_invited_admin_signs_on_and_proves_it_again(admin, provider):
    provider.person = {"email": an_address()}
    link = invite(admin, provider.person["email"], role="admin")
    server = ThreadedWSGIServer(("127.0.0.1", 0), QuietWSGIRequestHandler)
    server.set_app(StaticFilesHandler(WSGIHandler()))
    with serving(server), launched() as chromium:
        page = chromium.new_page(base_url=f"http://localhost:{server.server_port}")
        page.goto(link.removeprefix("http://testserver"))
        press(page, page.get_by_role("link", name="Continue with Example ID"))
        expect(page.get_by_role("navigation", name="Main")).to_be_visible(timeout=15_000)
        page.goto(GUARDED)
        check_access(page)
        press(page, page.get_by_role("link", name="Confirm with Example ID"))
        press(page, page.get_by_role("button", name="I am who I say"))
        expect(page.get_by_role("heading", name="Make a key")).to_be_visible(timeout=15_000)
