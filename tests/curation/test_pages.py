"""What holds for every page. Pages are found by following links, so a new one is covered once it is linked."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import resolve
from lxml import html

from hyperstruck.models import Role
from hyperstruck.organizations import add_member
from tests.curation import scenes
from tests.people import PASSWORD, AgentKey, new_organization, ok
from tests.steps import crm, erp, step, web

HTMX = {"HX-Request": "true"}


def crawl(member, *more, each_kind=3):
    """Yields the name, the URL and the reply of each page that links lead to."""
    waiting, seen, visits = ["/", *more], set(), {}
    while waiting:
        url = waiting.pop(0)
        name = resolve(re.split("[?#]", url)[0]).url_name
        if url not in seen and visits.get(name, 0) < each_kind and name != "api_reference":
            seen.add(url)
            visits[name] = visits.get(name, 0) + 1
            reply = member.client.get(url, follow=True)
            assert reply.status_code == 200, url
            yield name, url, reply
            if "html" in reply["Content-Type"]:
                waiting += html.fromstring(reply.text).xpath("//a[starts-with(@href, '/')]/@href")


def test_markup_in_any_name_or_value_stays_text(org, agent, admin):
    markup = "<img src=x>"
    marked, admin.user.name = AgentKey(org, markup), markup
    admin.user.save()

    def said(result, firm=markup, source=markup, tool="get_company"):
        return step(tool, {"company": firm}, result, "company", source_id=source, author=markup)

    account = {"bsb": "062-000", "account_number": "55104410", "account_name": markup}
    marked.run(said({markup: markup, "payee": markup, "billing_contact": markup}), run_id=markup)
    marked.run(said({"payee": f"{markup}!", "contact_for_billing": markup} | account, source=f"{markup}!"))
    marked.run(said({markup: f"{markup}!", "a": markup, "b": markup}, tool="web_search"))
    marked.run(said({"gate": markup}, "Ashgrove Freight"), said({"gate": markup}, "Ashgrove Frieght"))
    for turn in "010101":
        marked.run(said({"status": markup + turn}, source=markup + turn))
    marked.upload("d", f"Company: Acme\nCity: \\{markup}1\nCity: \\{markup}2", {"channel": "api", "title": markup})
    admin.submit("/queue/", "Reject", note=markup)
    admin.get("/entities/", agent=marked.id)
    shown = set()
    for name, _, reply in crawl(admin, f"/recall/?goal={markup}", f"/entities/?q={markup}"):
        assert b"<img src=x" not in reply.content, name
        assert reply["Content-Security-Policy"].startswith("default-src 'self'")
        assert not re.search(r"<script(?![^>]* src=)|<style| style=| hx-on", reply.text), name
        shown |= {name} if b"&lt;img src=x" in reply.content else set()
    assert shown >= {"dossier", "check_route", "item-splits", "item-look-alikes", "item-unfiled", "source", "run"}


def test_no_link_leads_a_curator_or_a_viewer_to_a_refusal(agent, curator, viewer):
    for scene in (scenes.route, scenes.protected_change, scenes.conflict, scenes.obligation, scenes.run):
        scene(agent, curator)
    agent.run(web({"region": "Ayr"}))
    ok(curator.decide(curator.queue()[-1], "release"))
    assert len(list(crawl(curator))) > len(list(crawl(viewer, "/recall/?goal=Ashgrove+Freight", each_kind=8))) > 10
    assert not any(b"Leeds" in reply.content for _, _, reply in crawl(viewer, each_kind=8))


def test_pages_make_as_many_queries_for_50_claims_as_for_5(agent, curator, steward):
    def load(count):
        fields = [f"field_{n}" for n in range(count)]
        for value in ("old", "new"):
            agent.run(crm(dict.fromkeys(fields, value)), *(crm({"city": value}, f"Firm {name}") for name in fields))
        agent.run(web(dict.fromkeys(fields, "other")), run_id=str(count))
        agent.run(*(erp({"iban": "DE89370400440532013000", "payee": name}, f"Firm {name}") for name in fields))
        agent.run(*(crm({"payee": "Someone Else"}, f"Firm {name}") for name in fields))
        for row in curator.queue()[-count // 2 :]:
            ok(curator.decide(row, "reject"))

    def queries(url):
        with CaptureQueriesContext(connection) as made:
            steward.client.get(url)
        return len(made)

    for scene in (scenes.unfiled, scenes.look_alikes, scenes.conflict, scenes.proposal, scenes.obligation):
        scene(agent, curator)
    load(5)
    urls = [url for _, url, _ in crawl(steward, "/recall/?goal=Ashgrove+Freight", each_kind=1)]
    few = {url: queries(url) for url in urls}
    load(50)
    assert {url: (few[url], many) for url in urls if (many := queries(url)) != few[url]} == {}


def test_an_expired_login_sends_htmx_to_the_sign_in_page(services, client):
    assert client.get("/queue/", headers=HTMX)["HX-Redirect"] == "/accounts/login/?next=/queue/"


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
