"""Every URL against every caller. A URL with no row fails."""

from uuid import uuid4

import pytest
from django.test import Client

from curation.urls import urlpatterns
from hyperstruck.models import Role
from hyperstruck.urls import api_urls
from tests.people import AgentKey, Caller, Member, new_organization
from tests.steps import ASHGROVE, crm, episode, web

CALLERS = ["admin", "curator", "viewer", "outsider", "key", "other agent's key", "outsider's key", "anonymous"]
RUN = {"agent_name": "billing", "run_id": "r", "goal": ASHGROVE, "reason": "", "episode": episode()}
DECISION = {"request_id": str(uuid4())}
CITATION = {"doc_id": "d", "text_sha256": "0" * 64, "segmenter_version": "1", "unit_index": 0, "start": 0}
READ, WRITE, PAGE = "200 200 200 404 200 404 404 401", "202 403 403 404 202 404 404 401", "302 302 302 302"
TABLE = {
    "resolve": (RUN, "200 200 200 200 200 200 200 401"),
    "observe": (RUN, WRITE),
    "reinforce": (RUN, WRITE),
    "decline": (RUN, WRITE),
    "learning-runs/<path:run_id>/status": (None, READ),
    "agents": (None, "200 200 200 200 200 200 200 401"),
    "agents/<agent_id>/claims": (None, READ),
    "agents/<agent_id>/claims/search": ({"question": ASHGROVE}, READ),
    "agents/<agent_id>/entities": (None, READ),
    "agents/<agent_id>/entities/<entity_id>/dossier": (None, READ),
    "agents/<agent_id>/documents/citations:resolve": ({"citation": CITATION}, READ),
    "distill": (RUN | {"run_id": "distill:r", "evidence": [{"id": "1", "content": "Dock: 4"}]}, WRITE),
    "agents/<agent_id>/documents": (None, READ),
    "agents/<agent_id>/documents/<text:doc_id>": (None, READ),
    "agents/<agent_id>/documents/cited-by": ({"doc_id": "d"}, READ),
    "agents/<agent_id>/documents/passages:search": ({"question": "Which city?"}, READ),
    "agents/<agent_id>/lineage": (None, "200 200 403 404 403 403 403 401"),
    "org/claims/quarantine": (None, "200 200 403 200 403 403 403 401"),
    "agents/<agent_id>/claims/<claim_id>/release": (DECISION, "200 200 403 404 403 404 404 401"),
    "agents/<agent_id>/claims/<claim_id>/reject": (DECISION, "200 200 403 404 403 404 404 401"),
    "": (None, f"303 303 303 303 {PAGE}"),
    "help/": (None, f"200 200 200 200 {PAGE}"),
    "organization/": ({}, f"303 303 303 303 {PAGE}"),
    "queue/": (None, f"200 200 403 200 {PAGE}"),
    "queue/<uuid:claim_id>/": (None, f"200 200 403 404 {PAGE}"),
    "queue/<uuid:claim_id>/decide/": (DECISION | {"kind": "reject", "revision": 1}, f"303 303 403 404 {PAGE}"),
    "entities/": (None, f"200 200 200 200 {PAGE}"),
    "entities/<uuid:agent_id>/<uuid:entity_id>/": (None, f"200 200 200 404 {PAGE}"),
    "evidence/<uuid:agent_id>/<uuid:claim_id>/": (None, f"200 200 404 404 {PAGE}"),
}
PAGES = [str(url.pattern) for url in urlpatterns]


@pytest.mark.parametrize("pattern", [str(url.pattern) for url in api_urls] + PAGES)
def test_who_may_use_each_url(org, agent, curator, viewer, pattern):
    agent.run(crm({"city": "Perth"}), web({"city": "Leeds"}), run_id="r")
    agent.upload("d", f"Company: {ASHGROVE}\nCity: Perth")
    held, elsewhere, anonymous = curator.queue()[0], new_organization(), Caller()
    anonymous.client = Client()
    outsiders_key = AgentKey(elsewhere, "theirs")
    callers = [Member(org, Role.ADMIN, agent), curator, viewer, Member(elsewhere, Role.ADMIN, agent), agent]
    callers += [AgentKey(org, "dispatch"), outsiders_key, anonymous]
    url = "/" + pattern.replace("uuid:", "").replace("path:", "").replace("text:", "").replace("<", "{").replace(
        ">", "}"
    )
    url = url.format(run_id="r", doc_id="d", **held)
    body, expected = TABLE[pattern]

    statuses = {}
    for name, caller in zip(CALLERS, callers, strict=True):
        send = caller.client.post if pattern in PAGES else caller.post
        response = caller.get(url, doc_id="d") if body is None else send(url, body)
        statuses[name] = response.status_code
        if name not in ("admin", "curator", "viewer", "key"):
            assert b"Perth" not in response.content
        if name not in ("admin", "curator"):
            assert b"Leeds" not in response.content
    assert statuses == dict(zip(CALLERS, map(int, expected.split()), strict=True))


def test_who_may_upload(org, agent, curator, viewer):
    anonymous, elsewhere = Caller(), new_organization()
    anonymous.client = Client()
    callers = [Member(org, Role.ADMIN, agent), curator, viewer, Member(elsewhere, Role.ADMIN, agent), agent]
    callers += [AgentKey(org, "dispatch"), AgentKey(elsewhere, "theirs"), anonymous]
    for caller in callers:
        caller.path = agent.path
    assert " ".join(str(caller.put(uuid4().hex, "Dock: 4").status_code) for caller in callers) == WRITE
