"""The API's description and its page. `tests/described.py` holds the replies to it."""

import re

import pytest
from django.test import Client
from pydantic import ValidationError

from claims.api import reads
from hyperstruck.keys import SCOPES
from hyperstruck.urls import api_urls
from tests.people import AgentKey, code, ok
from tests.steps import crm


@pytest.fixture
def description(services):
    return ok(Client().get("/openapi.json"))


def routes_in(description):
    return [(path, verb, route) for path, routes in description["paths"].items() for verb, route in routes.items()]


def test_every_route_is_described_with_its_scope_and_its_reply(description):
    served = {re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", f"/{url.pattern}") for url in api_urls}
    assert (set(description["paths"]), ok(Client().get("/v1/openapi.json"))) == (
        served - {"/openapi.json"},
        description,
    )
    routes = [route for *_, route in routes_in(description)]
    assert len({route["operationId"] for route in routes}) == len(routes)
    for route in routes:
        assert all([route["summary"], route["description"], route["tags"], route["x-scope"] in SCOPES]), route
        assert "content" in route["responses"][min(route["responses"])], route
    for kind, name in re.findall(r"'#/components/(\w+)/(\w+)'", str(description)):
        assert name in description["components"][kind]


def test_a_read_needs_the_scope_that_it_names_and_reveals_where_it_says(org, agent, description):
    for path, verb, route in routes_in(description):
        if verb == "get":
            url, scope = re.sub(r"{\w+}", str(agent.id), path), route["x-scope"]
            key, other = AgentKey(org, agent.name, [scope]), AgentKey(org, agent.name, set(SCOPES) - {scope})
            assert key.get(url, doc_id="d").status_code in (200, 404), path
            assert code(other.get(url, doc_id="d")) == (403, "missing_scope"), path
            if any(each["name"] == "reveal" for each in route["parameters"]):
                assert code(key.get(url, reveal="true")) == (403, "curate_required"), path


def test_a_reply_with_an_undescribed_field_fails_whichever_test_gets_it(agent, monkeypatch):
    agent.run(crm({"city": "Perth"}))
    shown = reads.entity_shown
    monkeypatch.setattr(reads, "entity_shown", lambda entity: shown(entity) | {"colour": "green"})
    with pytest.raises(ValidationError, match="colour"):
        agent.entities()


def test_the_page_lists_every_route_and_its_links_lead_somewhere(description):
    page = Client().get("/docs").content.decode()
    for path, verb, _ in routes_in(description):
        assert f"<strong>{verb.upper()}</strong> {path}</code>" in page
    ids = re.findall(r' id="([^"]+)"', page)
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(ids)
    assert len(ids) == len(set(ids))
