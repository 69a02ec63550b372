"""Every route of the API against every caller. A URL with no row fails."""

import json
from uuid import uuid4

import pytest
from django.test import Client

from hyperstruck.keys import SCOPES
from hyperstruck.models import Role
from hyperstruck.urls import api_urls
from tests.curation.table import ROUTES, filled
from tests.curation.table.api import WRITE
from tests.people import AgentKey, Caller, Member, new_organization, ok
from tests.steps import ASHGROVE, crm, web

CALLERS = ["admin", "curator", "viewer", "outsider", "key", "full key", "other agent's key", "outsider's key", "nobody"]


@pytest.fixture
def callers(org, agent, curator, viewer):
    elsewhere, nobody = new_organization(), Caller()
    nobody.client = Client()
    people = [Member(org, Role.ADMIN, agent), curator, viewer, Member(elsewhere, Role.ADMIN, agent)]
    keys = [
        AgentKey(owner, name, SCOPES) for owner, name in [(org, agent.name), (org, "dispatch"), (elsewhere, "theirs")]
    ]
    return dict(zip(CALLERS, [*people, agent, *keys, nobody], strict=True))


@pytest.mark.parametrize("pattern", [*(str(url.pattern) for url in api_urls), "docs"])
def test_who_may_use_each_url(agent, curator, callers, pattern):
    body, expected, *needed = ROUTES[pattern]
    agent.run(crm({"city": "Perth"}), web({"city": "Leeds"}), run_id="r")
    agent.upload("d", f"Company: {ASHGROVE}\nCity: Perth")
    city = agent.line("city")
    ids = curator.queue()[0] | {"run_id": "r", "doc_id": "d"}
    ids |= {"statement_id": city["current"]["id"], "attribute_id": city["attribute"]["id"]}
    for scene in needed:
        ids |= scene(agent, curator)

    statuses = {}
    for name, caller in callers.items():
        ids["request_id"] = uuid4()
        if "<decided_by>" in pattern:  # a key can take back only its own
            replaced = agent.line("city")["current"]["id"]
            value = {"type": "text", "text": f"Perth {len(statuses)}"}
            ids["decided_by"] = ok(callers["full key"].write("statements", replaces=replaced, value=value))[
                "request_id"
            ]
        url, sent = filled(f"/{pattern}", ids), json.loads(filled(json.dumps(body), ids))
        response = caller.get(url, doc_id="d") if body is None else caller.post(url, sent)
        statuses[name] = response.status_code
        if name not in ("admin", "curator", "viewer", "key", "full key"):
            assert b"Perth" not in response.content
        if name not in ("admin", "curator", "full key"):
            assert b"Leeds" not in response.content
        if "request_id" in (body or ()) and statuses[name] == 200 and not url.endswith(("undo", "settings")):
            ok(callers["admin"].undo(sent))  # so that the next caller finds the same thing to decide
    assert statuses == dict(zip(CALLERS, map(int, expected.split()), strict=True))


def test_who_may_upload(agent, callers):
    for caller in callers.values():
        caller.path = agent.path
    assert " ".join(str(caller.put(uuid4().hex, "Dock: 4").status_code) for caller in callers.values()) == WRITE
