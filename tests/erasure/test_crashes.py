"""An erasure against a killed process, a store that is away, a job in flight and a restored backup."""

import os
import signal
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.core.files.storage import storages
from django.db import connection, connections

from claims import tasks
from claims.erasure import journal, rows, steps
from claims.erasure.record import reapply_erasures
from claims.erasure.tables import models_with
from claims.ingest import jobs as ingest
from documents import withdrawal
from hyperstruck import vault
from hyperstruck.home import home
from hyperstruck.models import Erasure
from tests.erasure import asking
from tests.erasure.asking import counts, withdraw
from tests.erasure.search import as_superuser, marker
from tests.people import code, ok
from tests.steps import ASHGROVE, crm

# The process dies as it is about to call each of these.
STEPS = {
    "the record": (journal, "write_entry"),
    "the keys": (vault, "destroy_key"),
    "the rows": (steps, "delete_rows"),
    "the middle of the rows": (rows, "require_gone"),
    "the files": (withdrawal, "delete_files"),
    "the receipt": (journal, "write_outcome"),
}
ERASURES = {
    "document": lambda admin, word: withdraw(admin, "d", "user_id=a"),
    "entity": lambda admin, word: asking.erase_entity(admin, word),
    "source": lambda admin, word: asking.withdraw_source(admin, "declared:files"),
    "end user": lambda admin, word: asking.erase_end_user(admin, "a"),
    "agent": lambda admin, word: asking.delete_agent(admin),
}


def send(agent, word):
    metadata = {"channel": "document_store", "source_id": "files"}
    ok(agent.put("d?user_id=a", f"Company: {word}\nDock: 4\n\n{word}'s manager is Ann Reid.", metadata), 202)
    agent.work()
    return agent.line("dock", detail="cited", user_id="a")["current"]


def killed(org, step, act):
    """Runs `act` in a child process, which kills itself at the step."""
    connections.close_all()
    threads = set(threading.enumerate())
    connection.close_pool()
    # A thread that was joined can still be ending, with a C library's lock that the child would never see freed.
    while any(Path(f"/proc/self/task/{each.native_id}").exists() for each in threads if not each.is_alive()):
        time.sleep(0.001)
    if not (child := os.fork()):
        try:
            setattr(*step, lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))
            act()
        except BaseException:
            os.write(2, traceback.format_exc().encode())
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL, step
    # Until PostgreSQL notices, the child's lock would make the next sweep leave the erasure to it.
    as_superuser("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"erasures {org.id}"])


def sweep(org):
    steps.finish_abandoned(org.id)


@pytest.mark.parametrize("kind", ERASURES)
def test_it_finishes_though_the_process_is_killed_at_each_step(org, agent, admin, search, kind):
    word = marker()
    send(agent, word)
    first, *others = (
        STEPS | {"the middle of the rows": (rows, "_revoke_grants")} if kind == "agent" else STEPS
    ).items()
    killed(org, first[1], lambda: ERASURES[kind](admin, word))
    for name, step in others:
        if (kind, name) != ("entity", "the keys"):
            killed(org, step, lambda: sweep(org))
            (receipt,) = ok(admin.get("/org/erasures"))["items"]
            assert not receipt["is_complete"] and "files" in receipt["residue"]
            is_deleted = name in ("the files", "the receipt")
            assert receipt["scopes"][-1].get("verified") is is_deleted
    sweep(org)
    (receipt,) = ok(admin.get("/org/erasures"))["items"]
    assert receipt["is_complete"] and counts(receipt)["claims"] == 2
    assert search(word) == ({"blobs"} if kind == "entity" else set())


def test_between_its_key_and_its_rows_a_document_reads_as_withdrawn(org, agent, admin, search):
    word = marker()
    dock = send(agent, word)
    killed(org, STEPS["the rows"], lambda: withdraw(admin, "d", "user_id=a"))
    assert "blobs" not in search(word)
    assert agent.cite(dock["citation"], user_id="a")["outcome"] == "withdrawn"
    assert agent.line("dock", detail="cited", user_id="a")["current"]["excerpt"] == "Withdrawn"
    assert agent.passages("Who is the manager?", user_id="a") == [] and agent.told(word, user_id="a")
    assert ok(agent.get(f"{agent.path}/documents", user_id="a"))["items"] == []
    assert "Withdrawn" in admin.get(f"/evidence/{agent.id}/{dock['id']}/").text
    assert code(agent.put("d?user_id=a", "Dock: 5")) == (409, "being_withdrawn")
    run_id = agent.report(crm({"city": "Perth"}))["run_id"]
    agent.work()
    assert agent.status(run_id)["reason"] == "It waits for an erasure to finish."

    assert withdraw(admin, "d", "user_id=a")["is_complete"]
    agent.wake()
    assert agent.bind("city") == "Perth" and search(word) == set()


@pytest.mark.parametrize("store", ["keys", "default"])
def test_a_receipt_does_not_claim_what_a_store_failed_to_do(agent, admin, search, monkeypatch, only_ours, store):
    word = marker()
    send(agent, word)
    with monkeypatch.context() as patch:
        patch.setattr(storages[store], "delete", lambda name: None)
        receipt = withdraw(admin, "d", "user_id=a")
    assert not receipt["is_complete"] and receipt["completed_at"] is None
    assert receipt["scopes"][0]["disposition"] == ("deleted_incomplete" if store == "keys" else "key_destroyed")
    only_ours(tasks.finish_erasures)
    assert ok(admin.get(f"/org/erasures/{receipt['erasure_id']}"))["is_complete"] and search(word) == set()


@contextmanager
def reading(agent, monkeypatch, function):
    """A worker that has come to this function of an upload's reading, and goes on when the event is set."""
    has_come, goes_on, real = threading.Event(), threading.Event(), getattr(ingest, function)

    def slowly(*arguments, **options):
        has_come.set()
        assert goes_on.wait(30)
        return real(*arguments, **options)

    monkeypatch.setattr(ingest, function, slowly)
    with ThreadPoolExecutor(2) as threads:
        worker = threads.submit(closing, agent.work)
        try:
            assert has_come.wait(30)
            yield goes_on, threads
        finally:
            goes_on.set()
        worker.result()


def closing(act):
    try:
        return act()
    finally:
        connection.close()


@pytest.mark.parametrize("kind", ["document", "entity", "source", "end user"])
def test_it_beats_a_job_that_is_still_reading(agent, admin, search, monkeypatch, caplog, kind):
    word = marker()
    send(agent, word)
    ok(agent.put("d?user_id=a", f"Company: {word}\nDock: 5\nGate: 2"), 202)
    with reading(agent, monkeypatch, "read_units"):
        ERASURES[kind](admin, word)
    agent.work()
    assert search(word) == ({"blobs"} if kind == "entity" else set()) and admin.claims() == []
    assert search.files("keys/jobs") == set() and "failed" not in caplog.text
    assert as_superuser("SELECT FROM hyperstruck_spool WHERE agent_id = %s", [agent.id]) == []


@pytest.mark.parametrize(("kind", "function"), [("document", "store_edition"), ("agent", "read_units")])
def test_it_waits_for_a_job_that_it_cannot_stop_and_takes_that_too(agent, admin, search, monkeypatch, kind, function):
    word = marker()
    ok(agent.put("d?user_id=a", f"Company: {word}\nDock: 5"), 202)
    with reading(agent, monkeypatch, function) as (goes_on, threads):
        erasure = threads.submit(closing, lambda: ERASURES[kind](admin, word))
        while not (erasure.done() or as_superuser("SELECT FROM pg_locks WHERE NOT granted")):
            time.sleep(0.01)
        goes_on.set()
        assert counts(erasure.result()) == {"text": 1, "search_index": 2, "claims": 1}
    assert search(word) == set()


@contextmanager
def restoring(org):
    """Puts the organization's rows and every file back as they were before the block. The record stays."""
    tables = [model._meta.db_table for model in (*models_with("organization_id"), Erasure)] + ["hyperstruck_job"]
    own = "WHERE organization_id = %s"
    dump = {t: as_superuser(f"SELECT json_agg(t)::text FROM {t} t {own}", [org.id])[0][0] for t in tables}
    documents = [each.hex for (each,) in as_superuser(f"SELECT id FROM documents_document {own}", [org.id])]
    patterns = [(f"blobs/{each[:2]}/{each}-*", f"keys/documents/{each[:2]}/{each}") for each in documents]
    files = {path: path.read_bytes() for pair in patterns for each in pair for path in home().glob(each)}
    yield
    as_superuser("SET session_replication_role = replica")
    for table, dumped in dump.items():
        as_superuser(f"DELETE FROM {table} {own}", [org.id])
        as_superuser(f"INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, %s)", [dumped])
    as_superuser("RESET session_replication_role")
    for path, content in files.items():
        path.exists() or path.write_bytes(content)


@pytest.fixture
def own_record(org, monkeypatch):
    """Other tests' erasures are in the same folder."""
    monkeypatch.setattr(journal, "ERASURES", f"erasures/{org.id}/")


@pytest.mark.parametrize("kind", ERASURES)
def test_a_restored_backup_brings_nothing_back(org, agent, admin, search, own_record, kind):
    word = marker()
    send(agent, word)
    agent.run(crm({"city": "Perth"}))
    with restoring(org):
        if kind in ("entity", "end user"):
            agent.run(crm({"gate": 2}, company=word), run_id="later", user_id="a")
        ERASURES[kind](admin, word)
        receipts = ok(admin.get("/org/erasures"))
    assert {"claims_claim", "blobs"} <= search(word)

    assert (reapply_erasures(), reapply_erasures()) == (1, 0)
    assert ok(admin.get("/org/erasures")) == receipts
    if kind in ("entity", "end user"):
        agent.report(crm({"gate": 2}, company=word), run_id="later", user_id="a")
        agent.work()
    assert search(word) == ({"blobs"} if kind == "entity" else set())
    assert kind == "agent" or agent.bind("city") == "Perth"


def test_the_record_spares_a_later_document_of_the_same_id(agent, own_record):
    agent.upload("d", f"Company: {ASHGROVE}\nDock: 4")
    withdraw(agent, "d")
    agent.upload("d", f"Company: {ASHGROVE}\nDock: 4")
    assert reapply_erasures() == 0
    assert agent.line("dock", detail="cited")["current"]["excerpt"] == "Dock: 4"


def test_the_record_parts_what_was_split_after_the_backup(org, agent, admin, search, own_record):
    gone, kept = marker(), marker()
    agent.run(crm({"city": "Perth"}, company=gone), crm({"dock": 4}, company=kept))
    ids = [asking.entity_id(admin, name) for name in (kept, gone)]
    ok(admin.write(f"entities/{ids[0]}/merge", into=ids[1]))
    with restoring(org):
        ok(admin.write(f"entities/{ids[0]}/split"))
        asking.erase_entity(admin, gone)
    reapply_erasures()
    assert search(gone) == {"blobs"} and agent.bind("dock", entity=kept) == "4"
