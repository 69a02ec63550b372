from uuid import uuid4

import pytest

from tests.people import ok, value_of
from tests.steps import ASHGROVE

FACT = "Ashgrove Freight's export limit is 100."


def item(content=FACT, **more):
    return {"id": uuid4().hex, "content": content, "channel": "document_store", **more}


def test_each_item_is_a_document_with_an_outcome(agent):
    first = agent.distill(item(source_ref="a"), item("Dock: 4", source_ref="b"))
    assert (first["run_kind"], first["state"], first["claim_count"]) == ("distill", "finished", 2)

    ticket = {"identifiers": [{"scheme": "jira", "value": "OPS-7"}], "anything": 1}
    evidence = (
        item(source_ref="a"),
        item("Dock: 5", source_ref="b"),
        item(record_context=ticket),
        item(""),
        item("<!-- -->"),
    )
    documents = agent.distill(*evidence)["documents"]
    assert [each["outcome"] for each in documents] == ["unchanged", "new_version", "stored", "refused", "refused"]
    assert [each["item_id"] for each in documents] == [each["id"] for each in evidence]
    assert (documents[2]["doc_id"], documents[3]["reason"]) == ("jira:OPS-7", "The document is empty.")
    assert agent.document("jira:OPS-7")["head_version"] == documents[2]["version"]


def test_it_is_queued_until_it_is_read_and_a_repeat_does_nothing(agent):
    body = {"agent_name": agent.name, "run_id": "distill:1", "evidence": [item()], "goal": None, "org_id": None}
    assert [ok(agent.post("/distill", body), 202)["is_duplicate"] for _ in range(2)] == [False, True]
    status = agent.status("distill:1")
    assert (status["state"], status["claim_count"], status["documents"][0]["outcome"]) == ("queued", None, "queued")
    agent.work()
    assert agent.status("distill:1")["finished_at"]


@pytest.mark.parametrize(
    ("change", "status"),
    [({"run_id": "r"}, 400), ({"evidence": []}, 422), ({"evidence": [item(channel="fax")]}, 422)],
)
def test_a_bad_request_is_refused(agent, change, status):
    body = {"agent_name": agent.name, "run_id": "distill:1", "evidence": [item()]}
    assert agent.post("/distill", body | change).status_code == status


@pytest.mark.parametrize(
    "more", [{"channel": None}, {"declared_sensitivity": {"provenance": {"attacker_reachable": True}}}]
)
def test_evidence_with_no_channel_or_declared_reachable_is_held(agent, curator, more):
    assert agent.distill(item(**more))["claim_count"] == 0
    assert (agent.claims(), len(curator.queue())) == ([], 1)


def test_a_reference_that_cannot_be_a_doc_id_still_gathers_its_versions(agent):
    for limit in ("100", "250"):
        agent.distill(item(FACT.replace("100", limit), source_ref="https://wiki.example/carriers/"))
    assert (value_of(agent.line("export limit")["current"]), agent.line("export limit", detail="cited")["beside"]) == (
        250,
        [],
    )


def test_all_is_filed_under_the_declared_subject_and_nothing_is_passed_off_as_its_own(agent):
    words = "The export limit is 100. Ashgrove's collection day is Monday. Norwell Cartage's collection day is Friday."
    agent.distill(item(words, subject=ASHGROVE), item('{"dock": 4}', subject=ASHGROVE))
    assert {
        (each["entity"]["name"], value_of(each["current"]), *each["qualifiers"].values()) for each in agent.claims()
    } == {
        (ASHGROVE, 100),
        (ASHGROVE, 4),
        (ASHGROVE, "Monday"),
        (ASHGROVE, "Friday", "Norwell Cartage"),
    }


def test_an_obligation_is_stored_as_given(agent):
    agent.distill(item())
    words = "Send the signed rate card for next year to the buying team. Copy in legal."
    owed = {"statement": words, "owed_by": {"entity_id": agent.entities()[0]["id"]}, "owed_to": {"role": "buyer"}}
    agent.distill(item(obligations=[owed | {"due": {"at": "2027-03-01T00:00:00Z", "precision": "date"}}]))

    (line,) = agent.claims(state="open")
    statement = line["current"]
    assert (value_of(statement), statement["due_at"]) == (words, "2027-03-01T00:00:00Z")
    assert (statement["holder"]["name"], statement["recipient"]["name"]) == (ASHGROVE, "buyer")
    assert words.startswith(agent.cite(statement["citation"])["quote"])
    agent.command("reread")
    assert agent.claims(state="open") == [line]


def test_two_end_users_can_use_one_reference_and_see_only_their_own(agent):
    for user, limit in (("a", "100"), ("b", "250")):
        agent.distill(item(FACT.replace("100", limit), source_ref="notes"), user_id=user)
    for user, limit in (("a", "100"), ("b", "250")):
        (found,) = agent.passages("export limit", user_id=user)
        assert limit in found["text"]
        assert agent.cite(found["citation"], user_id=user)["outcome"] == "resolved"
        assert agent.cite(found["citation"])["outcome"] == "missing"
    assert (agent.passages("export limit"), ok(agent.get(f"{agent.path}/documents"))["items"]) == ([], [])
