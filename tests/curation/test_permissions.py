"""Every URL against every caller. A URL with no row fails."""

import json
import re
from uuid import uuid4

import pytest
from django.test import Client

from curation.urls import urlpatterns
from hyperstruck.keys import SCOPES
from hyperstruck.models import Role
from hyperstruck.urls import api_urls
from tests.curation import scenes
from tests.people import AgentKey, Caller, Member, new_organization, ok
from tests.steps import ASHGROVE, crm, episode, web

# The last three keys have every scope, so that only a boundary can stop them.
CALLERS = ["admin", "curator", "viewer", "outsider", "key", "full key", "other agent's key", "outsider's key", "nobody"]
READ = "200 200 200 404 200 200 404 404 401"
WRITE = "202 403 403 404 202 202 404 404 401"
CURATE = "200 200 403 404 403 200 404 404 401"
IN_PERSON = "200 200 403 404 403 403 404 404 401"
OWN_QUEUE = "200 200 403 200 403 200 200 200 401"
OWN = "200 200 200 200 200 200 200 200 401"
PUBLIC = "200 200 200 200 200 200 200 200 200"
PAGE = "302 302 302 302 302"

RUN = {"agent_name": "billing", "run_id": "r", "goal": ASHGROVE, "reason": "", "episode": episode()}
DECISION = {"request_id": "<request_id>"}
CITATION = {"doc_id": "d", "text_sha256": "0" * 64, "segmenter_version": "1", "unit_index": 0, "start": 0}
CITY = {"entity": ASHGROVE, "attribute": "city"}
A = "agents/<agent_id>"
# A body, the statuses, and any scenes that the route needs.
TABLE = {
    "resolve": (RUN, OWN),
    "observe": (RUN, WRITE),
    "reinforce": (RUN, WRITE),
    "decline": (RUN, WRITE),
    "distill": (RUN | {"run_id": "distill:r", "evidence": [{"id": "1", "content": "Dock: 4"}]}, WRITE),
    "learning-runs/<path:run_id>/status": (None, READ),
    "agents": (None, OWN),
    f"{A}/bind": (CITY, READ),
    f"{A}/check": (CITY | {"value": "Perth"}, READ),
    f"{A}/settings": (DECISION | {"reachable_claims": "hold"}, "200 403 403 404 403 403 404 404 401"),
    f"{A}/claims": (None, READ),
    f"{A}/claims/search": ({"question": ASHGROVE}, READ),
    f"{A}/entities": (None, READ),
    f"{A}/entities/<entity_id>/dossier": (None, READ),
    f"{A}/documents/citations:resolve": ({"citation": CITATION}, READ),
    f"{A}/documents": (None, READ),
    f"{A}/documents/<text:doc_id>": (None, READ),
    f"{A}/documents/cited-by": ({"doc_id": "d"}, READ),
    f"{A}/documents/passages:search": ({"question": "Which city?"}, READ),
    f"{A}/lineage": (None, CURATE),
    f"{A}/to-decide": (None, READ, scenes.conflict, scenes.look_alikes),
    f"{A}/verdicts": (DECISION | {"statement_id": "<rival_id>", "outcome": "stands"}, CURATE, scenes.conflict),
    f"{A}/statements": (DECISION | {"replaces": "<statement_id>", "value": {"type": "text", "text": "Ayr"}}, CURATE),
    f"{A}/decisions": (None, CURATE, scenes.look_alikes, scenes.merged),
    f"{A}/decisions/<decided_by>/undo": (DECISION, CURATE),
    f"{A}/attributes": (None, READ),
    f"{A}/attributes/<attribute_id>/nature": (DECISION | {"protected": True}, CURATE),
    f"{A}/attributes/<attribute_id>/fold": (DECISION | {"into": "<synonym_id>"}, IN_PERSON, scenes.synonym),
    f"{A}/entities/<entity_id>/merge": (DECISION | {"into": "<twin_id>"}, IN_PERSON, scenes.look_alikes),
    f"{A}/entities/<entity_id>/split": (DECISION | {"from": "<twin_id>"}, IN_PERSON, scenes.look_alikes, scenes.merged),
    f"{A}/entities/<entity_id>/aliases": (DECISION | {"alias": "The Green Trucks"}, IN_PERSON),
    f"{A}/duplicates/<duplicate_id>/dismiss": (DECISION, IN_PERSON, scenes.look_alikes),
    "org/claims/quarantine": (None, OWN_QUEUE),
    "org/claims/abstained": (None, OWN_QUEUE, scenes.unfiled),
    "org/claims/split-proposals": (None, OWN_QUEUE, scenes.proposal),
    f"{A}/claims/<claim_id>/release": (DECISION, IN_PERSON),
    f"{A}/claims/<claim_id>/reject": (DECISION, IN_PERSON),
    f"{A}/claims/<claim_id>/adopt": (DECISION | {"attribute_id": "<home_id>"}, IN_PERSON, scenes.unfiled),
    f"{A}/claims/split-proposals/<proposal_id>/resolve": (
        DECISION | {"status": "rejected"},
        IN_PERSON,
        scenes.proposal,
    ),
    "openapi.json": (None, PUBLIC),
    "docs": (None, PUBLIC),
    "": (None, f"303 303 303 303 {PAGE}"),
    "help/": (None, f"200 200 200 200 {PAGE}"),
    "organization/": ({}, f"303 303 303 303 {PAGE}"),
    "queue/": (None, f"200 200 403 200 {PAGE}"),
    "queue/<uuid:claim_id>/": (None, f"200 200 403 404 {PAGE}"),
    "queue/<uuid:claim_id>/decide/": (
        DECISION | {"kind": "reject", "revision": "<revision>"},
        f"303 303 403 404 {PAGE}",
    ),
    "entities/": (None, f"200 200 200 200 {PAGE}"),
    "entities/<uuid:agent_id>/<uuid:entity_id>/": (None, f"200 200 200 404 {PAGE}"),
    "evidence/<uuid:agent_id>/<uuid:claim_id>/": (None, f"200 200 404 404 {PAGE}"),
}
PAGES = [str(url.pattern) for url in urlpatterns]


@pytest.fixture
def callers(org, agent, curator, viewer):
    elsewhere, nobody = new_organization(), Caller()
    nobody.client = Client()
    people = [Member(org, Role.ADMIN, agent), curator, viewer, Member(elsewhere, Role.ADMIN, agent)]
    keys = [
        AgentKey(owner, name, SCOPES) for owner, name in [(org, agent.name), (org, "dispatch"), (elsewhere, "theirs")]
    ]
    return dict(zip(CALLERS, [*people, agent, *keys, nobody], strict=True))


def filled(text, ids):
    return re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(ids[name[1]]), text)


@pytest.mark.parametrize("pattern", [*(str(url.pattern) for url in api_urls), "docs", *PAGES])
def test_who_may_use_each_url(agent, curator, callers, pattern):
    body, expected, *needed = TABLE[pattern]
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
        if pattern in PAGES:
            ids["revision"] = curator.line("city")["revision"]
        if "<decided_by>" in pattern:  # a key can take back only its own
            replaced = agent.line("city")["current"]["id"]
            value = {"type": "text", "text": f"Perth {len(statuses)}"}
            ids["decided_by"] = ok(callers["full key"].write("statements", replaces=replaced, value=value))[
                "request_id"
            ]
        url, sent = filled(f"/{pattern}", ids), json.loads(filled(json.dumps(body), ids))
        send = caller.client.post if pattern in PAGES else caller.post
        response = caller.get(url, doc_id="d") if body is None else send(url, sent)
        statuses[name] = response.status_code
        if name not in ("admin", "curator", "viewer", "key", "full key"):
            assert b"Perth" not in response.content
        if name not in ("admin", "curator", "full key"):
            assert b"Leeds" not in response.content
        if "request_id" in (body or ()) and statuses[name] in (200, 303) and not url.endswith(("undo", "settings")):
            ok(callers["admin"].undo(sent))  # so that the next caller finds the same thing to decide
    assert statuses == dict(zip(CALLERS, map(int, expected.split()), strict=True))


def test_who_may_upload(agent, callers):
    for caller in callers.values():
        caller.path = agent.path
    assert " ".join(str(caller.put(uuid4().hex, "Dock: 4").status_code) for caller in callers.values()) == WRITE
