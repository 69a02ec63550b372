import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from claims.models import Claim, Run, Support
from claims.rules.timeline import Timeline
from documents.models import Document, Text, Version
from tests.people import AgentKey, ok, value_of
from tests.steps import ASHGROVE, crm, episode, erp, step, web, wms


@pytest.mark.parametrize(
    "goal",
    ["Sync Ashgrove Freight", "ASHGROVE FREIGHT", "What is ashgrove freight pty ltd's limit?", "AshgroveFreight"],
)
def test_the_next_run_knows_what_the_last_looked_up(agent, goal):
    agent.run(crm({"export_limit": 100, "fiscal_year_end": "June"}, day=4))
    reply = agent.resolve(goal)
    assert "Ashgrove Freight, export limit: 100 (crm, 4 October 2026)" in reply["injected_facts_text"]
    assert "Ashgrove Freight, fiscal year end: June (crm, 4 October 2026)" in reply["injected_facts_text"]
    assert reply["offered_claim_ids"] == [item["current"]["id"] for item in reply["claims"]]
    assert reply["fact_lane"] == {"outcome": "bound", "is_complete": True, "is_degraded": False}


def test_each_claim_cites_its_field_in_any_script(agent):
    agent.run(crm({"export_limit": 100, "本社": "東京 🗼", "fiscal_year_end": "June"}))
    quotes = {agent.cite(item["current"]["citation"])["quote"] for item in agent.claims()}
    assert quotes == {"export_limit: 100", "本社: 東京 🗼", "fiscal_year_end: June"}


def test_a_citation_still_gives_its_words_after_the_result_changes(agent):
    agent.run(crm({"export_limit": 100}))
    citation = agent.line("export limit")["current"]["citation"]
    agent.run(crm({"region": "North", "export_limit": 200}))
    assert agent.cite(citation)["quote"] == "export_limit: 100"
    assert agent.cite(citation | {"start": 14, "end": None})["quote"] == "100"
    assert agent.cite(citation | {"end": 99})["retained_end_char"] == 17
    assert agent.cite(citation | {"unit_index": 7})["outcome"] == "missing"


def test_a_run_sent_three_times_by_either_route_is_one_claim_with_one_support(agent):
    routes = ["/reinforce", "/observe", "/observe", "/reinforce"]
    replies = [agent.report(crm({"export_limit": 100}), run_id="r", route=route) for route in routes]
    agent.work()
    assert [reply["is_duplicate"] for reply in replies] == [False, False, True, True]
    with agent.scope("curate"):
        assert (Claim.objects.count(), Support.objects.count()) == (1, 1)
        assert Run.objects.get().used_claims_well is True


def test_eight_copies_at_once_are_one_claim_with_one_support(org, agent):
    def send(key):
        try:
            reply = key.report(crm({"export_limit": 100}), run_id="r")
            key.work()
            return reply["is_duplicate"]
        finally:
            connection.close()

    keys = [AgentKey(org, agent.name) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(send, keys)) == [False] + [True] * 7
    with agent.scope("curate"):
        assert (Claim.objects.count(), Support.objects.count()) == (1, 1)


def test_a_repeated_look_up_stores_nothing_again_and_a_new_result_is_a_version(agent):
    for limit in (100, 100, 200):
        agent.run(crm({"export_limit": limit, "region": "North"}))
    with agent.scope("curate"):
        assert [model.objects.count() for model in (Document, Version, Text)] == [1, 2, 2]
    assert agent.line("export limit", detail="full")["history"][0]["support"] == 1


def test_tools_that_declare_no_source_are_one_system_that_can_change_its_word(agent):
    booking = {"booking_id": "QX41ZP"}
    agent.run(step("get_booking", booking, {"bags": 0}))
    agent.run(step("read_itinerary", booking, booking | {"bags": 0}))
    agent.run(step("update_bags", booking | {"bags": 2}, booking | {"bags": 2}))
    line = agent.line("bags", detail="full")
    assert (line["state"], value_of(line["current"]), line["beside"]) == ("settled", 2, [])
    assert [(value_of(each), each["ended_because"]) for each in line["history"]] == [(0, "changed")]
    assert "bags: 2 (" in agent.told("Check QX41ZP")


def test_two_sources_stand_side_by_side_and_the_newer_leads_though_it_arrived_first(agent):
    agent.run(erp({"clinic_day": "Thursday"}, day=30))
    agent.run(crm({"clinic_day": "Tuesday"}, day=28))
    line = agent.line("clinic day", detail="cited")
    assert (line["state"], value_of(line["current"])) == ("settled", "Thursday")
    assert [(value_of(each), each["label"]) for each in line["beside"]] == [
        ("Tuesday", "Also on record, 28 October 2026")
    ]
    assert line["beside"][0]["excerpt"] == "clinic_day: Tuesday"
    assert agent.line("clinic day")["beside"] == []
    assert "Also on record, 28 October 2026: Tuesday (crm)" in agent.told(ASHGROVE)


def test_an_older_word_goes_into_history_and_a_value_that_returns_is_a_new_claim(agent):
    for day, status in ((10, "open"), (20, "closed"), (5, "draft"), (25, "open")):
        agent.run(crm({"stage": status}, day=day))
    line = agent.line("stage", detail="full")
    assert (value_of(line["current"]), line["current"]["valid_from"]) == ("open", "2026-10-25T09:00:00Z")
    assert [(value_of(each), each["label"]) for each in line["history"]] == [
        ("closed", "Earlier, until 25 October 2026"),
        ("open", "Earlier, until 20 October 2026"),
        ("draft", "Earlier, until 10 October 2026"),
    ]


def test_one_loud_source_cannot_flip_what_two_agree_on(agent):
    agent.run(crm({"export_limit": 100}), erp({"export_limit": "100"}))
    for _ in range(3):
        agent.run(wms({"export_limit": 900}))
    assert value_of(agent.line("export limit")["current"]) == 100


def test_a_source_time_in_the_future_counts_as_its_arrival(agent):
    agent.run(crm({"stage": "stale"}), occurred_at="2999-01-01T00:00:00Z")
    agent.run(crm({"stage": "fresh"}))
    assert value_of(agent.line("stage")["current"]) == "fresh"


def test_a_restated_list_ends_what_it_leaves_out_but_a_page_ends_nothing(agent):
    agent.run(crm({"depots": ["Geelong", "Hobart"]}))
    agent.run(crm({"depots": ["Hobart", "Perth"]}))
    assert "depots: Hobart; Perth (" in agent.told(ASHGROVE)
    for page, order in enumerate(["SO-1001", "SO-1002"]):
        agent.run(step("list_orders", {"customer_id": "C-77", "page": page}, [{"order_id": order, "total": 5}]))
    assert all(order in agent.told("C-77") for order in ("SO-1001, total: 5", "SO-1002, total: 5"))


def test_status_counts_only_claims_in_use_and_only_when_finished(agent):
    run_id = agent.report(crm({"export_limit": 100}), web({"export_limit": 5}), run_id="a/b:c")["run_id"]
    assert (agent.status(run_id)["state"], agent.status(run_id)["claim_count"]) == ("queued", None)
    agent.work()
    status = agent.status(run_id)
    assert (status["state"], status["claim_count"], status["learning_count"]) == ("finished", 1, 0)
    assert agent.get("/learning-runs/unknown/status").status_code == 404


def test_declining_closes_a_run_once_and_it_can_still_be_observed(agent):
    body = {"agent_name": agent.name, "run_id": "r", "reason": "nothing new"}
    assert [ok(agent.post("/decline", body), 202)["is_duplicate"] for _ in range(2)] == [False, True]
    assert agent.status("r")["claim_count"] == 0
    assert agent.run(crm({"export_limit": 100}), run_id="r")["claim_count"] == 1


def test_a_run_is_written_in_as_many_statements_for_300_claims_as_for_6(org):
    def statements(firms):
        key = AgentKey(org, f"of {firms}")
        counts = []
        for limit in (1, 2):  # new entities, then changes to known ones
            key.report(
                *(crm({"credit_limit": limit, "seats": limit, "city": "Perth"}, f"Firm {n}x") for n in range(firms))
            )
            with CaptureQueriesContext(connection) as queries:
                key.work()
            counts.append(sum(bool(re.search("claims_|documents_", each["sql"])) for each in queries))
        return counts

    assert statements(100) == statements(2)


def test_a_long_history_is_not_replayed(agent, monkeypatch):
    agent.run(*(crm({"balance": n}) for n in range(50)))
    loaded, from_db = [], Claim.from_db
    monkeypatch.setattr(Claim, "from_db", lambda *row: loaded.append(row) or from_db(*row))
    agent.run(crm({"balance": 99}))
    assert len(loaded) == 1


def test_claims_past_the_limit_are_counted_and_the_rest_are_kept(agent, monkeypatch):
    monkeypatch.setattr("claims.observations.MOST_CLAIMS_IN_A_RUN", 2)
    assert agent.run(crm({"a": 1, "b": 2, "c": 3}))["claim_count"] == 2
    with agent.scope("curate"):
        assert Run.objects.get().dropped == {"results_cut_short": 1}


def test_a_key_for_all_agents_makes_a_new_one_and_a_tied_key_cannot(org, agent):
    body = {"agent_name": "dispatch", "episode": episode()}
    assert agent.post("/observe", body).status_code == 404
    for_all = AgentKey(org, agent.name, for_all=True)
    ok(for_all.post("/v1/observe", body), 202)
    assert [each["name"] for each in ok(for_all.get("/agents"))["items"]] == ["billing", "dispatch"]
    assert ok(agent.get("/agents"))["items"] == [{"id": str(agent.id), "name": "billing"}]


def test_a_reading_takes_the_newest_value_however_many_gave_the_last(agent):
    agent.run(crm({"balance": 100}, day=1), erp({"balance": 100}, day=2), wms({"balance": 40}, day=3))
    assert (agent.line("balance")["state"], value_of(agent.line("balance")["current"])) == ("settled", 40)


def test_a_late_word_inside_a_stretch_shows_when_the_value_resumed(agent):
    for day, port in ((1, "Hull"), (3, "Hull"), (2, "Leith")):
        agent.run(crm({"port": port}, day=day))
    assert agent.line("port")["current"]["valid_from"] == "2026-10-03T09:00:00Z"


@pytest.mark.parametrize(
    ("word", "heard"),
    [
        (crm({"port": "Hull"}), 1),
        (erp({"port": "Leith"}), 1),
        (crm({"port": "Hull"}, day=5), 1),
        (wms({"port": "Leith"}, day=25), 3),
    ],
    ids=["a repeat", "a rival", "an old repeat", "a late rival"],
)
def test_one_more_word_does_not_replay_the_others(agent, monkeypatch, word, heard):
    agent.run(*(crm({"port": "Hull"}, day=1 + n % 20) for n in range(300)), crm({"port": "Hull"}, day=28))
    words, hear = [], Timeline.hear
    monkeypatch.setattr(Timeline, "hear", lambda *args, **more: words.append(1) or hear(*args, **more))
    agent.run(word)
    assert len(words) == heard
