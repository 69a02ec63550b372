from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connection
from django.test import Client

from claims.models import Decision
from hyperstruck.models import AuditEvent, Role
from tests.people import AgentKey, Member, code, ok
from tests.steps import crm, web


@pytest.fixture
def held(agent, curator):
    agent.run(crm({"export_limit": 100}), web({"export_limit": 5000}))
    return curator.queue()[0]


def test_a_release_is_recorded_once_with_who_and_why(agent, curator, held):
    body = {"request_id": str(uuid4()), "revision": held["revision"], "note": "Rang them; password: hunter22"}
    first, again = (ok(curator.decide(held, "release", **body)) for _ in range(2))
    assert first == again
    assert first["claims"][0]["beside"][0]["is_reachable"]
    assert code(curator.decide(held, "reject", **body)) == (422, "request_id_reused")
    with agent.scope("curate"):
        decision = Decision.objects.get()
        assert (decision.actor_id, decision.note) == (curator.user.id, "Rang them; password: [REDACTED:credential]")
        assert AuditEvent.objects.filter(kind="claim_released", subject_id=held["claim_id"]).count() == 1


def test_a_decision_on_a_line_that_has_moved_on_writes_nothing(agent, curator, held):
    agent.run(crm({"export_limit": 100}))  # only said again, so nothing has moved
    assert curator.queue()[0]["revision"] == held["revision"]
    agent.run(crm({"export_limit": 200}))
    assert code(curator.decide(held, "release", revision=held["revision"])) == (409, "stale")
    assert len(curator.queue()) == 1


def test_of_two_curators_at_once_one_decides(org, agent, curator, held):
    def decide(person, verb):
        try:
            return person.decide(held, verb, revision=held["revision"]).status_code
        finally:
            connection.close()

    people = [curator, Member(org, Role.CURATOR, agent)]
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(decide, people, ["release", "reject"])) == [200, 409]


def test_only_a_person_who_may_curate_decides(org, agent, viewer, curator, held):
    key = AgentKey(org, agent.name, scopes=["claims:curate"])
    assert code(Member.decide(key, held, "release")) == (403, "person_required")
    assert code(viewer.decide(held, "release")) == (403, "missing_scope")
    curator.client = Client(enforce_csrf_checks=True)
    curator.client.force_login(curator.user)
    assert code(curator.decide(held, "release")) == (403, "csrf_failed")
    assert len(curator.queue()) == 1


def test_the_queue_exposes_hidden_characters_and_defuses_links(agent, curator):
    agent.run(web({"site": "https://a.example/\u200bpay"}))
    statement = curator.queue()[0]["statement"]
    assert statement["display_text"] == "site: hxxps://a.example/[U+200B]pay"
    assert statement["raw_char_count"] == statement["visible_char_count"] + 1
