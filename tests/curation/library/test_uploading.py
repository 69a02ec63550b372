import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from claims.ingest import jobs as reading
from claims.models import Claim
from hyperstruck.models import AuditEvent, Job
from tests.curation.library.pages import file, found, profile, send, send_version, url_of
from tests.markup import form_in, link_in, text_of
from tests.people import ok, value_of
from tests.steps import crm

INVOICE = "INVOICE\n\nFrom: Harlow Freight\nInvoice number: INV-2291\nInvoice date: 4 October 2026\nTotal due: $410.00"


def stored(agent):
    return {each["doc_id"]: each for each in ok(agent.get(f"{agent.path}/documents"))["items"]}


def test_several_files_are_queued_then_counted_and_polling_stops(agent, curator):
    agent.run(crm({"credit_limit": "$100"}))
    files = (
        file("a.md", profile("Gate: 4", "Credit limit: $900")),
        file("b.csv", "Supplier,Depot\nHarlow Freight,Perth"),
    )
    reply = send(curator, agent, *files, source="Finance")
    assert reply.status_code == 303
    page = curator.client.get(reply.url)
    assert (found(page, "//li[@aria-current]"), link_in(page, "Refresh")) == (["Queued"] * 2, reply.url)
    seen = {"X-Seen": found(page, "//@hx-headers")[0].split('"')[3]}
    assert curator.client.get(reply.url, headers=seen).status_code == 204
    agent.work()
    page = curator.client.get(reply.url, headers=seen)
    assert found(page, "//@hx-trigger") == []
    assert "2 claims found: 1 in use, 1 held." in text_of(page)
    assert agent.line("gate")["current"]["source"] == "Finance"


def test_each_stage_is_shown_while_the_worker_is_in_it(agent, curator, monkeypatch):
    url, stages = send(curator, agent, file("a.md", profile("Gate: 4"))).url, []

    def look():
        stages.extend(found(curator.client.get(url), "//li[@aria-current]"))
        connections.close_all()

    def watched(step):
        def run(*arguments):
            with ThreadPoolExecutor(1) as elsewhere:
                elsewhere.submit(look).result()
            return step(*arguments)

        return run

    for name in ("scan_upload", "store_edition"):
        monkeypatch.setattr(reading, name, watched(getattr(reading, name)))
    agent.work()
    assert stages == ["Reading", "Indexing"]


def test_nothing_is_preselected_and_each_bad_answer_is_named(agent, curator):
    document = agent.upload("a.md", profile("Gate: 4"))
    for url in (f"/documents/{agent.id}/upload/", url_of(agent, document, "upload")):
        assert (found(curator.get(url), "//*[@checked]"), "25 MiB" in text_of(curator.get(url))) == ([], True)
    good = file("b.md", "Gate: 5")
    for reply, cause in (
        (send(curator, agent), "Choose a file"),
        (send(curator, agent, file("b.md", "Gate: 5"), writer=""), "Say who wrote it"),
        (send(curator, agent, file("b.md", "Gate: 5"), writer="system_of_record"), "Select a valid choice"),
        (send(curator, agent, good, file("c.exe", "MZ")), "c.exe is not of a type that can be read"),
        (send(curator, agent, file("c.md", "")), "c.md is empty"),
        (send(curator, agent, file("c.md", "Gate: 5"), written_on="2999-01-01"), "cannot be in the future"),
        (send(curator, agent, *(file(f"{n}.md", "Gate") for n in range(51))), "at most 50"),
        (send_version(curator, agent, document, "Gate: 5", relation=""), "amends or replaces"),
        (send_version(curator, agent, document, "Gate: 5", relation="replaces"), "Name what it covers"),
        (send_version(curator, agent, document, "Gate: 5", scopes="Gates"), "retires nothing"),
    ):
        assert (reply.status_code, cause in found(reply, "//*[@role='alert'][@data-focus]")[0]) == (422, True), cause
    assert (list(stored(agent)), stored(agent)["a.md"]["state"]) == (["a.md"], "ready")


@pytest.mark.parametrize(
    ("writer", "content", "channel", "is_held"),
    [
        ("own", profile("Gate: 4"), "document_store", False),
        ("web", profile("Gate: 4"), "web", True),
        ("unknown", profile("Gate: 4"), "unknown", True),
        ("own", INVOICE, "document_store", True),
    ],
    ids=["ours", "web", "unknown", "an invoice called ours"],
)
def test_who_wrote_it_sets_the_channel_and_undoes_no_detection(agent, curator, writer, content, channel, is_held):
    send(curator, agent, file("a.txt", content), writer=writer, written_on="2026-10-04")
    agent.work()
    assert stored(agent)["a.txt"]["occurred_at"].startswith("2026-10-04")
    assert (stored(agent)["a.txt"]["channel"], bool(curator.queue()), not agent.claims()) == (channel, is_held, is_held)


def test_calling_a_later_version_our_own_does_not_make_it_so(agent, curator):
    document = agent.upload("a.md", profile("Gate: 4"), channel="email")
    send_version(curator, agent, document, profile("Gate: 4", "Bay: 7"))
    agent.work()
    assert (agent.claims(), len(curator.queue())) == ([], 2)


def test_a_stewards_upload_approves_no_protected_change_and_no_route(agent, steward):
    agent.run(crm({"delivery_address": "12 Quay Street"}))
    send(steward, agent, file("a.md", profile("Delivery address: 3 Dock Road", "BSB: 062-000", "Account: 55104410")))
    agent.work()
    assert "Dock Road" not in agent.told("Ship to Ashgrove Freight")
    with agent.scope("curate"):
        waiting = Claim.objects.filter(standing="waiting").values_list("attribute", flat=True)
        assert sorted(waiting) == ["delivery address", "payment route"]


def test_a_different_file_of_the_same_name_never_becomes_a_version(agent, curator):
    first = agent.upload("terms.md", profile("Gate: 4"))
    reply = send(curator, agent, file("new.md", "Bay: 1"), file("terms.md", profile("Gate: 5")))
    assert (reply.status_code, list(stored(agent))) == (409, ["terms.md"])
    assert link_in(reply, "upload it as a new version") == url_of(agent, first, "upload")
    assert send(curator, agent, file("twin.md", "Bay: 1"), file("twin.md", "Bay: 2")).status_code == 409

    same = curator.client.get(send(curator, agent, file("terms.md", profile("Gate: 4"))).url)
    assert "already here, so nothing changed" in text_of(same)
    for _ in range(2):
        send(curator, agent, file("terms.md", profile("Gate: 5")), keeps_apart="on")
    agent.work()
    assert list(stored(agent)) == ["terms.md", "upload-2/terms.md"]
    assert len(agent.document("terms.md")["versions"]) == 1


def test_a_new_version_replaces_in_its_scopes_unless_another_came_first(agent, curator):
    document = agent.upload("a.md", profile("Gate: 4", "Bay: 7"))
    action, stale = form_in(curator.get(url_of(agent, document, "upload")), "Upload")
    reply = send_version(curator, agent, document, profile("Gate: 5"), relation="replaces", scopes="Ashgrove Freight")
    late = curator.client.post(action, stale | {"file": file("b.md", "Gate: 6"), "writer": "own", "relation": "amends"})
    assert (late.status_code, "has changed since" in text_of(late)) == (409, True)
    agent.work()
    assert "1 claim found: 1 in use, 0 held. 1 retired." in text_of(curator.client.get(reply.url))
    assert [value_of(each["current"]) for each in agent.claims() if each["current"]] == [5]


def test_no_file_reaches_the_disk_and_one_too_large_is_refused_clearly(agent, curator, monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("An unscanned file was spooled to the disk")

    monkeypatch.setattr(tempfile, "_mkstemp_inner", refuse)
    reply = send(curator, agent, file("big.txt", b"a" * int(25.5 * 2**20)))
    assert (reply.status_code, "over the limit of 25 MiB" in found(reply, "//*[@class='error']")[0]) == (422, True)
    assert send(curator, agent, file("big.txt", b"a" * 27 * 2**20)).status_code == 413
    assert send(curator, agent, file("big.txt", b"a" * 3 * 2**20), writer="").status_code == 422
    assert stored(agent) == {}


def test_a_failure_gives_its_cause_and_a_retry_that_is_audited(agent, curator, monkeypatch):
    url = send(curator, agent, file("a.md", profile("Gate: 4")), file("b.pdf", "Not a PDF")).url
    with monkeypatch.context() as broken:
        broken.setattr(reading, "store_edition", None)
        while Job.objects.filter(agent_id=agent.id, state="queued").exists():
            agent.wake()
    page = curator.client.get(url)
    assert all(each["reason"] in text_of(page) for each in stored(agent).values())
    assert (len(found(page, "//main//button")), found(page, "//@hx-trigger")) == (1, [])
    action, fields = form_in(page, "Try again")
    assert [curator.client.post(action, fields).status_code for _ in range(2)] == [303, 409]
    curator.submit(link_in(page, "Upload another"), "Upload", file=file("b.md", profile("Bay: 7")), writer="own")
    agent.work()
    assert [each["state"] for each in stored(agent).values()] == ["ready", "ready"]
    with agent.scope("curate"):
        assert [each.actor_id for each in AuditEvent.objects.filter(kind="job_retried")] == [curator.user.id]
