"""Both clocks, aging, and the lapse of a release."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from claims import tasks
from tests.people import code, ok, value_of
from tests.steps import ASHGROVE, crm, erp, step, web

CLINIC, KELMERE = "Northside Clinic", "Kelmere"


def days_ago(days):
    return (timezone.now() - timedelta(days=days)).isoformat()


@pytest.fixture
def later(monkeypatch, agent, only_ours):
    def pass_days(days):
        monkeypatch.setattr(timezone, "now", lambda before=timezone.now: before() + timedelta(days=days))
        only_ours(tasks.age)
        agent.work()

    return pass_days


def test_as_of_gives_each_value_in_its_time_and_known_at_what_had_been_learned(agent):
    def say(words, day):
        agent.upload(day, words, {"channel": "document_store", "occurred_at": f"2026-{day}T09:00:00Z"})

    say(f"{CLINIC}'s clinic day is Tuesday.", "10-01")
    between = timezone.now().isoformat()
    say(f"{CLINIC}'s clinic day has moved to Thursday.", "11-04")

    def stood(**clocks):
        return [
            (value_of(e["current"]), list(map(value_of, e["history"]))) for e in agent.claims(detail="full", **clocks)
        ]

    assert stood(as_of="2026-09-30T00:00:00Z") == []
    assert stood(as_of="2026-11-03T00:00:00Z") == stood(known_at=between) == [("Tuesday", [])]
    assert stood(as_of="2026-11-05T00:00:00Z") == [("Thursday", ["Tuesday"])]
    found = agent.search(f"When is {CLINIC} open?", as_of="2026-11-03T00:00:00Z")
    assert (found["shape"], "Tuesday" in found["text"], "Thursday" in found["text"]) == ("as_of", True, False)


def test_another_time_shows_an_agent_nothing_held_and_nothing_released_later(agent, curator):
    agent.run(crm({"port": "Hull"}, day=1), web({"port": "Leith", "fax": 7}), occurred_at="2026-10-01T00:00:00Z")
    between = timezone.now().isoformat()
    assert "Leith" not in str(agent.claims(as_of=between, detail="full"))
    assert ok(agent.get(f"{agent.path}/claims", as_of=between))["total"] == 1
    curator.release_all()
    assert ["Leith" in str(agent.claims(**{clock: between})) for clock in ("as_of", "known_at")] == [True, False]


@pytest.mark.parametrize(
    ("run", "is_reset"),
    [
        ({"steps": [step("export", {"page_size": 100}, None)]}, True),
        ({"outcome": {"is_success": True, "final_output": "Exported 100 a page."}}, True),
        ({"steps": [step("export", {"page_size": 50}, None)]}, False),
        ({"steps": [step("export", {"page_size": 100}, None)], "outcome": {"is_success": False}}, False),
        ({"steps": [step("export", {"page_size": 100}, None)], "run_id": "never offered it"}, False),
    ],
)
def test_an_old_claim_is_to_be_verified_until_a_successful_run_uses_it(agent, run, is_reset):
    agent.run(crm({"export_limit": 100}), occurred_at=days_ago(200))
    assert ", verify before relying" in agent.told(ASHGROVE, run_id="using")
    assert agent.bind("export limit") == "100"
    agent.run(route="/reinforce", **{"run_id": "using"} | run)
    statement = agent.line("export limit")["current"]
    assert (statement.get("needs_verification", False), statement["support"]) == (not is_reset, 1)


def test_beat_ages_each_claim_by_its_attributes_window_and_an_old_one_ranks_lower(agent, curator, later):
    agent.run(crm({"balance": 5, "area": "north", "port": "Hull"}))
    ok(curator.set_nature("area", ages_after_days=10))

    def aged():
        return [
            e["attribute"]["name"] for e in agent.resolve(ASHGROVE)["claims"] if e["current"].get("needs_verification")
        ]

    later(2)
    assert aged() == ["balance"]
    later(9)
    assert (sorted(aged()), agent.resolve(ASHGROVE)["claims"][0]["attribute"]["name"]) == (["area", "balance"], "port")
    later(80)
    agent.run(crm({"area": "north"}))
    assert sorted(aged()) == ["balance", "port"]


def work_with(agent, name, runs, how="goal"):
    for _ in range(runs):
        run_id = uuid4().hex
        if how == "decline":
            agent.resolve(name, run_id=run_id)
            ok(agent.post("/decline", {"agent_name": agent.name, "run_id": run_id, "reason": "nothing"}), 202)
        else:
            agent.report(*[crm({"dock": 4}, name)] * (how == "step"), goal=name if how == "goal" else "Work")
    agent.work()


@pytest.mark.parametrize("how", ["goal", "step", "decline"])
def test_a_release_lapses_silently_after_twenty_runs_with_its_entity(agent, curator, how):
    agent.run(web({"port": "Leith"}, KELMERE))
    curator.release_all()
    work_with(agent, ASHGROVE, 3)
    work_with(agent, KELMERE, 19, how)
    assert "Leith" in agent.search(KELMERE)["text"]
    work_with(agent, KELMERE, 1, how)
    agent.run(web({"port": "Leith"}, KELMERE))
    assert ("Leith" in str(agent.claims(detail="full")), curator.queue()) == (False, [])
    assert curator.line("port")["beside"][0]["label"].startswith("Lapsed, ")


def test_time_alone_lapses_nothing_nor_do_runs_once_another_source_agrees(agent, curator, later):
    agent.run(web({"port": "Leith"}, KELMERE))
    curator.release_all()
    later(365)
    assert "Leith" in agent.search(KELMERE)["text"]
    agent.run(erp({"port": "Leith"}, KELMERE))
    work_with(agent, KELMERE, 21)
    assert [each["place"] for each in agent.line("port")["beside"]] == ["reference"]


def test_a_value_that_returns_after_a_lapse_does_not_bind_until_it_is_observed_again(agent, curator):
    agent.run(crm({"credit_limit": 100}, day=1))
    agent.run(crm({"credit_limit": 900}, day=2))
    curator.release_all()
    assert agent.bind("credit limit") == "900"
    work_with(agent, ASHGROVE, 20)
    assert ("100 (crm, 1 October 2026), verify before relying" in agent.told(ASHGROVE), agent.bind("credit limit")) == (
        True,
        None,
    )
    agent.run(erp({"credit_limit": 100}))
    assert agent.bind("credit limit") == "100"


def test_an_agent_set_to_look_up_reads_reachable_claims_at_once_and_is_still_not_steered(
    agent, curator, admin, corrector
):
    assert code(curator.write("settings", reachable_claims="look_up")) == (403, "agent_write_required")
    assert code(corrector.write("settings", reachable_claims="look_up")) == (403, "person_required")
    ok(admin.write("settings", reachable_claims="look_up"))
    agent.run(web({"port": "Leith"}, KELMERE))
    assert ("<reference>" in agent.search(KELMERE)["text"], curator.queue()) == (True, [])
    assert ("Leith" in agent.told(KELMERE), "Look it up" in agent.told(KELMERE)) == (False, True)
    assert (agent.bind("port", KELMERE), agent.check("port", "Leith", KELMERE)) == (None, False)


def test_on_a_protected_line_the_value_that_returns_after_a_lapse_waits_for_a_person(agent, admin):
    for day, limit in ((1, 100), (2, 900)):
        agent.run(crm({"credit_limit": limit}, day=day))
    admin.release_all()
    ok(admin.set_nature("credit limit", protected=True))
    work_with(agent, ASHGROVE, 20)
    assert agent.bind("credit limit") is None
    ok(admin.verdict(agent.line("credit limit")["beside"][0]))
    assert agent.bind("credit limit") == "100"
