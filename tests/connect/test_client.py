import asyncio
import os
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import pytest
from pydantic import BaseModel

from hyperstruck.client import AsyncClient, Client, Declaration, Episode, HyperstruckError, Step
from tests.connect.conftest import awaited
from tests.people import AgentKey, value_of
from tests.steps import ASHGROVE, crm, web

CRM = Declaration(subject="company", source_id="crm")
ACCEPTED = 202, {"run_id": "r", "is_duplicate": False}


def looked_up(result, declared=CRM):
    return Step("get_company", {"company": ASHGROVE}, result, declared)


def test_it_loads_no_django_and_makes_no_home(tmp_path):
    program = (
        "import sys, hyperstruck.cli, hyperstruck.client as c; c.Client();"
        "print(sorted({'django', 'psycopg', 'langchain', 'mcp'} & sys.modules.keys()))"
    )
    given = {
        "HYPERSTRUCK_BASE_URL": "http://localhost:1",
        "HYPERSTRUCK_API_KEY": "k",
        "HYPERSTRUCK_HOME": str(tmp_path / "h"),
    }
    assert subprocess.check_output([sys.executable, "-c", program], env=os.environ | given, text=True) == "[]\n"
    assert not any(tmp_path.iterdir())


def test_a_run_is_reported_recalled_searched_bound_and_checked(memory, agent):
    run = Episode("Look it up", [looked_up({"export_limit": 100})], run_id="a/b?c #1")
    assert not memory.observe(run).is_duplicate and memory.observe(run).is_duplicate
    assert not memory.reinforce(run).is_duplicate and not memory.decline("other").is_duplicate
    assert memory.status(run.run_id).state == "queued"
    agent.work()
    assert memory.status(run.run_id).claim_count == 1
    assert "export limit: 100" in memory.recall(f"Sync {ASHGROVE}. " + "More. " * 2000).text
    assert "export limit: 100" in memory.search(f"export limit of {ASHGROVE}").text
    assert memory.bind(ASHGROVE, "export limit").value == "100"
    assert memory.check(ASHGROVE, "export limit", Decimal(100)) and not memory.check(ASHGROVE, "export limit", 250)


def test_an_end_users_claims_are_only_theirs(memory, agent):
    memory.observe(Episode("Work", [looked_up({"export_limit": 100})]), user_id="ann")
    agent.work()
    for user_id, is_theirs in ("ann", True), ("bob", False), (None, False):
        found = memory.recall(ASHGROVE, user_id=user_id).text, memory.search(ASHGROVE, user_id=user_id).text
        steered = (
            memory.bind(ASHGROVE, "export limit", user_id=user_id),
            memory.check(ASHGROVE, "export limit", 100, user_id=user_id),
        )
        assert {bool(each) for each in (*found, *steered)} == {is_theirs}


def test_results_that_are_not_json_are_reported(memory, agent):
    class Company(BaseModel):
        founded: date
        fee: Decimal

    odd = {"ratio": float("nan"), "handle": object(), "logo": b"\xff", "pin": "4471", "motto": "a\ud800"}
    steps = [
        looked_up(Company(founded=date(1998, 4, 2), fee=Decimal("12.50"))),
        looked_up(odd, Declaration(secret="pin")),
    ]
    memory.observe(Episode("Work", steps, occurred_at=datetime(2026, 10, 4)))  # noqa: DTZ001
    agent.work()
    assert memory.bind(ASHGROVE, "founded").value == "1998-04-02" and memory.check(ASHGROVE, "fee", 12.5)
    assert not {"ratio", "handle", "pin"} & {line["attribute"]["name"] for line in agent.claims()}
    (endless := []).append(endless)
    with pytest.raises(HyperstruckError, match="cannot be written as JSON"):
        memory.observe(Episode("Work", [looked_up(endless)]))


def test_steps_past_one_request_are_sent_as_held(memory, agent, curator):
    steps = [looked_up({"export_limit": 100}), *[Step("wait", {})] * 499, looked_up({"head_office": "Leeds"})]
    memory.observe(Episode("Work", steps))
    agent.work()
    assert [value_of(line["current"]) for line in agent.claims()] == [100]
    assert [row["statement"]["raw_text"] for row in curator.queue()] == ["head_office: Leeds"]


def test_search_finds_nothing_held_or_private_with_a_key_that_curates(url, org, agent):
    agent.run(crm({"export_limit": 100}), web({"export_limit": 250}))
    agent.run(crm({"head_office": "Leeds"}), user_id="ann")
    key = AgentKey(org, agent.name, scopes=["agents:read", "claims:read", "claims:curate"])
    assert "250" in key.search(ASHGROVE)["text"] and "Leeds" in key.search(ASHGROVE)["text"]
    found = Client(url, key.token).search(ASHGROVE)
    assert found.text == agent.search(ASHGROVE)["text"] and found.claims == agent.search(ASHGROVE)["claims"]


def test_a_key_for_several_agents_needs_a_name_and_an_unknown_one_passes_nothing(url, org, agent):
    agent.run(crm({"export_limit": 100}))
    token = AgentKey(org, "other", for_all=True).token
    assert "HYPERSTRUCK_AGENT" in Client(url, token).check(ASHGROVE, "export limit", 100).reason
    assert Client(url, token, agent="billing").check(ASHGROVE, "export limit", 100)
    assert "no agent named nobody" in Client(url, token, agent="nobody").check(ASHGROVE, "export limit", 100).reason


@pytest.mark.parametrize(
    "address", ["http://memory.example", "http://localhost.example", "", "ftp://localhost", "http://["]
)
def test_plain_http_is_only_for_loopback(address):
    with pytest.raises(HyperstruckError, match=r"https|HYPERSTRUCK_BASE_URL"):
        Client(address, "key")


@pytest.mark.parametrize(
    "fault",
    [
        "silence",
        "hang up",
        (500, b"<html>"),
        (429, {"detail": {"code": "rate_limited", "message": "Wait."}}),
        (401, {"detail": "No."}),
        (200, b"{not json"),
        (200, {"ok": "true", "value": 7, "reason": ""}),
        (200, []),
        (307, {"ok": True, "value": "1", "reason": ""}, {"Location": "/elsewhere"}),
    ],
)
def test_on_any_fault_recall_is_empty_nothing_passes_and_a_report_raises(faulty, fault, caplog):
    faulty.script, seconds = [fault], 0.1 if fault == "silence" else 30
    client = Client(faulty.url, "key", agent="billing", recall_timeout=seconds, check_timeout=seconds, timeout=seconds)
    recalled = client.recall(ASHGROVE)
    assert (recalled.text, recalled.outcome) == (None, "failed") and recalled.error in caplog.text
    assert len(faulty.posts()) <= 1
    assert not client.check(ASHGROVE, "export limit", 1) and not client.bind(ASHGROVE, "export limit")
    with pytest.raises(HyperstruckError):
        client.observe(Episode("Work", []))
    assert "/elsewhere" not in dict(faulty.requests)


def test_a_write_is_sent_again_as_it_was_and_waits_as_it_is_told(faulty, monkeypatch):
    monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": (pauses := []).append}))
    client = Client(faulty.url, "key")
    faulty.script = ["hang up", (503, {"detail": "Busy."}, {"Retry-After": 7}), ACCEPTED]
    client.observe(Episode("Work", []))
    assert pauses == [0, 7] and faulty.posts() == [faulty.posts()[0]] * 3
    for fault in (503, {"detail": "Busy."}, {"Retry-After": 3600}), (422, {"detail": [{"loc": ["a"], "msg": "Busy."}]}):
        faulty.script = [fault, ACCEPTED]
        with pytest.raises(HyperstruckError, match="Busy"):
            client.observe(Episode("Work", []))


def test_a_proxy_in_the_environment_is_not_given_the_key(faulty, url, agent, monkeypatch):
    faulty.script = [ACCEPTED]
    for name, value in ("http_proxy", faulty.url), ("no_proxy", ""), ("NO_PROXY", ""):
        monkeypatch.setenv(name, value)
    Client(url, agent.token).decline("r")
    assert not faulty.requests


def test_the_event_loop_goes_on_during_a_call(faulty):
    async def recall_while_answering():
        call = asyncio.create_task(AsyncClient(Client(faulty.url, "key", recall_timeout=30)).recall(ASHGROVE))
        while not faulty.posts():
            await asyncio.sleep(0.005)
        was_waiting = not call.done()
        faulty.is_over.set()
        return was_waiting, (await call).outcome

    faulty.script = ["silence"]
    assert awaited(recall_while_answering()) == (True, "failed")


def test_no_other_destination_rides_along_with_the_confirmed_one(memory, confirmed):
    worded = "BSB 062-000, account number 55104410"
    others = [f"733-100 {worded}", f"{worded}, or 9021", "pay@harlow-pay.example account 55104410"]
    assert [bool(memory.check(ASHGROVE, "payment route", each)) for each in (worded, *others)] == [True] + [False] * 3
