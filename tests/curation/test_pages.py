from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from hyperstruck.models import Role
from hyperstruck.organizations import add_member
from tests.people import PASSWORD, AgentKey, new_organization, ok
from tests.steps import crm, web

HTMX = {"HX-Request": "true"}


def page_urls(agent, curator):
    held = curator.queue()[0]
    claim, entity = held["claim_id"], held["entity_id"]
    return [
        "/queue/",
        f"/queue/{claim}/",
        "/entities/",
        f"/entities/{agent.id}/{entity}/",
        f"/evidence/{agent.id}/{claim}/",
    ]


def test_markup_in_any_name_or_value_stays_text(agent, curator):
    markup = "<img src=x>"
    agent.run(crm({markup: markup}, markup), web({markup: f"{markup}!"}, markup), run_id=markup)
    for url in page_urls(agent, curator):
        response = curator.get(url)
        assert (b"<img src=x" in response.content, b"&lt;img src=x" in response.content) == (False, True)
        assert response["Cache-Control"] == "no-store"
        assert response["Content-Security-Policy"].startswith("default-src 'self'")


def test_pages_make_as_many_queries_for_50_claims_as_for_5(agent, curator):
    def queries_with(count):
        fields = [f"field_{n}" for n in range(count)]
        for value in ("old", "new"):
            agent.run(crm(dict.fromkeys(fields, value)), *(crm({"city": "Perth"}, f"Firm {name}") for name in fields))
        agent.run(web(dict.fromkeys(fields, "other")))
        counts = []
        for url in page_urls(agent, curator):
            with CaptureQueriesContext(connection) as queries:
                assert curator.get(url).status_code == 200
            counts.append(len(queries))
        return counts

    curator.get("/help/")  # content types are looked up once
    assert queries_with(5) == queries_with(50)


def test_a_stale_decision_is_a_409_that_says_who_decided_and_keeps_the_note(agent, curator):
    agent.run(web({"city": "Leeds"}))
    held = curator.queue()[0]
    ok(curator.decide(held, "reject"))
    form = {"kind": "release", "request_id": uuid4(), "revision": held["revision"], "note": "Rang them"}
    response = curator.client.post(f"/queue/{held['claim_id']}/decide/", form, headers=HTMX)
    assert response.status_code == 409
    assert f"{curator.user} has already rejected this claim." in response.text
    assert "Rang them" in response.text
    assert ("<html" in response.text, "HX-Request" in response["Vary"]) == (False, True)


def test_an_expired_login_sends_htmx_to_the_sign_in_page(services, client):
    assert client.get("/queue/", headers=HTMX)["HX-Redirect"] == "/accounts/login/?next=/queue/"


def test_each_empty_queue_has_its_own_words(agent, curator):
    assert "Nothing has been held yet" in curator.get("/queue/").text
    agent.run(web({"city": "Leeds"}))
    curator.release_all()
    assert "All decided" in curator.get("/queue/").text
    assert "Nothing waits for this agent" in curator.get("/queue/", agent=agent.id).text
    assert "No free text is held" in curator.get("/queue/", quiet=1).text


@pytest.mark.parametrize("url", ["/queue/?agent=x", "/entities/?q=%00", "/entities/?page=x"])
def test_a_bad_filter_is_explained(curator, url):
    assert curator.client.get(url).status_code == 422


def test_a_member_of_two_organizations_switches_between_them_and_to_no_other(agent, curator):
    second, third = new_organization(), new_organization()
    add_member(organization=second, email=curator.user.email, password=None, role=Role.VIEWER)
    AgentKey(second, "dispatch")
    for organization, name in ((second, "dispatch"), (third, "billing")):
        curator.client.post("/organization/", {"organization": organization.id})
        assert [each["name"] for each in ok(curator.get("/agents"))["items"]] == [name]


def test_repeated_wrong_passwords_are_throttled_and_nobody_can_sign_up(curator, client):
    for password in ["wrong"] * 5 + [PASSWORD]:
        response = client.post("/accounts/login/", {"login": curator.user.email, "password": password})
    assert "Too many failed" in response.text
    assert client.get("/accounts/signup/").status_code == 404
