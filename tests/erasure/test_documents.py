from uuid import UUID, uuid4

import pytest
from django.core.files.storage import storages

from documents import blobs
from documents.citation import document_id
from hyperstruck.models import AuditEvent
from tests.erasure.asking import counts, withdraw
from tests.erasure.search import marker
from tests.people import code, ok, value_of
from tests.steps import ASHGROVE, crm, web

CITY = f"Company: {ASHGROVE}\nCity: Perth"


def test_a_withdrawn_document_leaves_no_word_vector_or_file(agent, curator, search):
    agent.run(crm({"city": "Perth"}))
    vectors, files, keys = search.vectors(), search.files("blobs"), search.files("keys/documents")
    words = name, title, label, value, later, firm, note = [marker() for _ in range(7)]
    text = (
        f"{CITY}\n{label}: {value}\n\n# {firm} Pty Ltd\n\nCompany: {firm}\nDock: 4\n\n{firm}'s manager is {value} Lee."
    )
    metadata = {"channel": "document_store", "title": title}
    first = agent.upload(f"files/{name}", text, metadata, filename=f"{name}.md")
    second = agent.upload(f"files/{name}", text.replace(value, later))
    agent.command("reread")
    dock = agent.line("dock", detail="cited")["current"]
    ok(curator.write("statements", replaces=dock["id"], value={"type": "text", "text": "4"}, note=note))
    ok(curator.undo(ok(curator.get(f"{agent.path}/decisions"))["items"][0]))
    assert {"claims_claim", "claims_attribute", "claims_entity", "claims_run", "blobs"} <= search(*words)
    assert search.vectors() > vectors

    dry = withdraw(agent, f"files/{name}", "dry_run=true")
    assert not dry["is_complete"] and agent.cite(dock["citation"])["outcome"] == "resolved"
    receipt = withdraw(agent, f"files/{name}")

    assert search(*words) == set() and search.vectors() == vectors
    assert counts(receipt) == counts(dry) and counts(receipt)["claims"] > 2
    assert receipt["versions"] == [first["head_version"], second["head_version"]] and receipt["is_complete"]
    assert [(each["disposition"], each["technique"], each.get("verified")) for each in receipt["scopes"]] == [
        ("key_destroyed", "crypto_erase", None),
        ("deleted", "delete", True),
        ("deleted", "delete", True),
    ]
    # What is left over is the correction, which the curator wrote.
    assert len(search.files("keys/documents") - keys) == 1 and len(search.files("blobs") - files) == 2
    assert agent.cite(dock["citation"]) == {
        "outcome": "withdrawn",
        "citation": dock["citation"],
        "doc_id": f"files/{name}",
    }
    assert agent.get(f"{agent.path}/documents/files/{name}").status_code == 404
    assert withdraw(agent, f"files/{name}") == receipt
    assert agent.client.delete(f"{agent.path}/documents/never").status_code == 404
    with agent.scope("curate"):
        assert AuditEvent.objects.get(kind="document_erased").subject_id == UUID(receipt["erasure_id"])


def test_a_claim_with_another_source_lives_on_in_that_source_s_words(agent, search):
    title = marker()
    agent.upload("d", CITY.replace("City", "CITY"), {"channel": "document_store", "title": title})
    agent.run(crm({"city": "Perth"}))
    before = agent.line("city")["current"]
    assert counts(withdraw(agent, "d"))["claims"] == 0
    after = agent.line("city", detail="cited")["current"]
    assert (after["id"], after["source"], after["source_count"]) == (before["id"], "crm", 1)
    assert after["statement"] == "city: Perth" and "Perth" in after["excerpt"]
    assert agent.bind("city") == "Perth" and search(title) == set()


def test_the_same_doc_id_can_be_used_again(agent):
    agent.upload("d", CITY)
    old = agent.line("city", detail="cited")["current"]["citation"]
    first = withdraw(agent, "d")
    agent.upload("d", CITY.replace("Perth", "Leeds"))
    assert agent.cite(old)["outcome"] == "withdrawn" and agent.bind("city") == "Leeds"
    assert withdraw(agent, "d")["erasure_id"] != first["erasure_id"]
    agent.upload("d", CITY)
    assert agent.cite(old)["outcome"] == "resolved" and agent.bind("city") == "Perth"


def test_versions_that_wait_are_cancelled(agent, search):
    words = marker(), marker()
    for word in words:
        ok(agent.put("d", f"{CITY}\nDock: {word}"), 202)
    assert search(*words) == {"hyperstruck_spool"}
    assert withdraw(agent, "d")["cancelled_jobs"] == 2
    assert search(*words) == set() and search.files("keys/jobs") == set()
    agent.work()
    assert agent.claims() == [] and search(*words) == set()


def test_a_distill_forgets_its_item_and_is_not_read_again(agent, search):
    name, run_id = marker(), f"distill:{uuid4().hex}"
    evidence = [
        {"id": name, "source_ref": name, "content": CITY},
        {"id": "2", "content": "Company: Oak Mills\nDock: 4"},
    ]
    evidence = [item | {"channel": "document_store"} for item in evidence]
    agent.distill(*evidence, run_id=run_id)
    withdraw(agent, name)
    assert ok(agent.post("/distill", {"agent_name": "billing", "run_id": run_id, "evidence": evidence}), 202)[
        "is_duplicate"
    ]
    assert [item["outcome"] for item in agent.status(run_id)["documents"]] == ["refused", "stored"]
    assert search(name) == set() and [each["name"] for each in agent.entities()] == ["Oak Mills"]


def test_a_name_that_only_the_document_gave_goes_and_the_entity_stays(agent, curator, eraser, search):
    alias = marker()
    agent.run(crm({"name": alias, "id": "ACC-7781", "city": "Perth"}, company="ACC-7781"))
    named = curator.line("city", detail="cited")["current"]["citation"]["doc_id"]
    agent.run(crm({"id": "ACC-7781", "city": "Perth", "dock": 4}, company="acc-7781"))
    assert [each["name"] for each in agent.entities()] == [alias]
    withdraw(eraser, named)
    assert search(alias) == set()
    assert agent.bind("city", entity="ACC-7781") == "Perth"


def test_a_held_claim_outlives_the_entity_unseen_and_can_still_be_released(agent, curator):
    agent.upload("d", CITY)
    agent.run(web({"dock": 7}))
    withdraw(agent, "d")
    assert agent.entities() == [] and agent.resolve(ASHGROVE)["fact_lane"]["outcome"] == "no_entity_named"
    curator.release_all()
    assert value_of(agent.line("dock")["current"]) == 7


def test_a_key_is_not_told_how_many_held_claims_went(agent, eraser):
    for doc_id in ("one", "two"):
        agent.upload(doc_id, CITY.replace("Perth", doc_id), channel="email")
    assert counts(withdraw(agent, "one"))["claims"] == 0
    assert counts(withdraw(eraser, "two"))["claims"] > 0


def test_only_a_curating_key_can_withdraw_a_tool_result_and_the_same_result_stays_out(agent, eraser, search):
    word = marker()
    agent.run(crm({"city": word}))
    citation = agent.line("city", detail="cited")["current"]["citation"]
    assert code(agent.client.delete(f"{agent.path}/documents/{citation['doc_id']}")) == (404, "not_found")
    withdraw(eraser, citation["doc_id"])
    agent.run(crm({"city": word}))
    assert search(word) == set() and agent.cite(citation)["outcome"] == "withdrawn"
    agent.run(crm({"city": "Leeds"}))
    assert agent.bind("city") == "Leeds"


def test_an_end_user_s_document_is_not_the_shared_one(agent):
    agent.upload("d", CITY)
    assert agent.client.delete(f"{agent.path}/documents/d?user_id=a").status_code == 404
    ok(agent.client.put(f"{agent.path}/documents/d?user_id=a", b"Dock: 4", "text/plain"), 202)
    agent.work()
    withdraw(agent, "d", "user_id=a")
    assert agent.document("d")["state"] == "ready"


@pytest.mark.parametrize("fault", ["another master key", "a lost key"])
def test_a_key_that_cannot_be_read_is_never_a_withdrawal(agent, settings, fault):
    agent.upload("d", CITY)
    withdraw(agent, "d")
    agent.upload("d", CITY)
    citation = agent.line("city", detail="cited")["current"]["citation"]
    agent.client.raise_request_exception = False
    if fault == "a lost key":
        storages["keys"].delete(blobs.key_name(document_id(agent.id, "d")))
    else:
        settings.MASTER_KEY = "another"
        refused = agent.client.delete(f"{agent.path}/documents/d")
        assert refused.status_code == 503 and "master key" in refused.text
    assert agent.post(f"{agent.path}/documents/citations:resolve", {"citation": citation}).status_code == 503
    assert agent.document("d")["state"] == "ready"
