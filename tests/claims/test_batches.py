"""Runs that wait together are read together, and give what they would one at a time."""

import re
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from claims import harvest
from claims.models import Decision, Run
from hyperstruck import jobs
from tests.people import AgentKey, Member, ok, value_of
from tests.steps import ASHGROVE, crm, erp, step, web

FIRMS = [ASHGROVE, "Ashgrove Freight Ltd", "Harlow Freight", "Kelmere", "Norwell Cartage", "Tarnwick", "Osk Marine"]
FIELDS = {
    "city": ["Perth", "Leeds"],
    "credit_limit": [100, 200],
    "delivery_address": ["1 Quay Street", "2 Dock Road"],
    "billing_contact": ["Ann Lee"],
    "contact_for_billing": ["Bo Ray"],
    "memo": ["ref 12348765"],
    "depots": [["North", "South"], ["North"]],
}


def any_step(random, day):
    firm, fields = random.choice(FIRMS), random.sample(sorted(FIELDS), 2)
    record = {name: random.choice(FIELDS[name]) for name in fields}
    dated = {"source_id": "crm", "source_time": f"2026-10-{day:02}T09:00:00Z"}
    own_id = f"v-{random.randrange(3)}01"
    return random.choice(
        [
            crm(record, firm, day),
            erp(record, firm, day),
            step("web_search", {"company": firm}, record, "company", **dated),
            step("get_vendor", {"vendor_id": own_id}, {"id": own_id, "name": firm} | record, **dated),
            step("get_vendor", {"vendor_id": own_id}, record, **dated),
            crm({"bsb": "062-000", "account_number": "12348765"}, firm, day),
        ]
    )


def outcome(agent, curator, runs):
    def said(item):
        statements = filter(None, [item["current"], *item["beside"], *item["history"]])
        return sorted((str(value_of(each)), each["place"], each["support"]) for each in statements)

    lines = [(i["entity"]["name"], i["attribute"]["name"], i["state"], said(i)) for i in curator.claims(detail="full")]
    held = sorted(row["statement"]["raw_text"] for row in curator.queue() if row["agent_id"] == str(agent.id))
    return sorted(lines), held, [agent.status(f"r{at}")["claim_count"] for at in range(runs)]


@pytest.mark.parametrize("seed", range(2))
def test_together_they_give_what_they_give_alone(org, seed):
    random, outcomes = Random(seed), []
    steps = [any_step(random, day) for day in random.sample(range(1, 29), 16)]
    for name in ("alone", "together"):
        agent = AgentKey(org, name)
        for at, each in enumerate(steps):
            agent.report(each, run_id=f"r{at}")
            if name == "alone" or at == 3:
                agent.work()
        agent.work()
        outcomes.append(outcome(agent, Member(org, "curator", agent).grant("curate_agent", agent), len(steps)))
    assert outcomes[0] == outcomes[1]


def test_two_names_that_an_earlier_run_joins_are_not_read_together(agent):
    agent.report(step("get_vendor", {}, {"id": "v-101", "name": ASHGROVE, "city": "Perth"}))
    agent.report(step("get_vendor", {"vendor_id": "v-101"}, {"delivery_address": "1 Quay Street"}))
    agent.report(crm({"delivery_address": "2 Dock Road"}))
    agent.work()
    assert (agent.bind("delivery address"), agent.line("delivery address")["state"]) == ("1 Quay Street", "conflicting")


def test_a_route_is_masked_in_the_very_next_run(agent):
    agent.report(crm({"bsb": "062-000", "account_number": "12348765"}))
    agent.report(crm({"memo": "ref 12348765"}, "Kelmere"))
    agent.work()
    assert "12348765" not in agent.told("Kelmere")


@pytest.mark.parametrize("place", ["run_id", "source_id", "author", "name", "region"])
def test_a_known_route_is_masked_outside_a_result_too_with_no_help_from_another_run(agent, place):
    agent.run(crm({"bsb": "062-000", "account_number": "12348765"}))
    said = dict.fromkeys(("run_id", "source_id", "author", "name", "company", "region"), "Kelmere")
    said[place] += " 12348765"
    args = {name: said.pop(name) for name in ("company", "region")}
    run_id, tool = said.pop("run_id"), f"get {said.pop('name')}"
    agent.report(step(tool, args, {"city": "Perth"}, "company", **said), run_id=run_id)
    agent.work()
    with agent.scope("curate"):
        labels = list(Run.objects.values_list("label", flat=True))
    assert "Perth" in (told := str(agent.claims(detail="full")))
    assert "12348765" not in told + str(labels)


def test_a_release_lapses_before_the_next_run_is_admitted(agent, admin, monkeypatch):
    monkeypatch.setattr("claims.upkeep.RUNS_UNTIL_LAPSE", 1)
    for day, limit in ((1, 100), (2, 900)):
        agent.run(crm({"credit_limit": limit}, day=day))
    admin.release_all()
    agent.report(goal=f"Pay {ASHGROVE}")
    agent.report(erp({"credit_limit": 900}, day=3))
    agent.work()
    with agent.scope("curate"):
        assert Decision.objects.filter(kind="lapse").count() == 1


def test_a_namesake_of_an_erased_entity_is_known_to_the_very_next_run(agent, admin):
    agent.run(step("get_vendor", {}, {"id": "v-101", "name": ASHGROVE, "city": "Perth"}))
    ok(admin.post(f"{agent.path}/entities/{agent.entities()[0]['id']}/erasure", b""))
    namesake = {"id": "v-202", "name": ASHGROVE}
    agent.report(step("get_vendor", {}, namesake | {"city": "Leeds"}))
    agent.report(step("get_vendor", {}, namesake | {"port": "Leith"}, source_time="2026-10-01T09:00:00Z"))
    agent.work()
    assert value_of(agent.line("port")["current"]) == "Leith"


def test_twenty_take_as_many_statements_as_two(org):
    def statements(count):
        agent = AgentKey(org, str(count))
        for at in range(count):
            agent.report(crm({"city": "Perth"}, f"Firm {chr(65 + at) * 3}"), web({"fax": "1"}, f"Site {at}"))
        with CaptureQueriesContext(connection) as queries:
            jobs.work(agent.id, seconds=60)
        return len([each for each in queries if re.search("claims_(?!entity|resem|dupl)", each["sql"])])

    assert statements(20) == statements(2)


def test_one_run_that_fails_costs_the_others_nothing(agent, monkeypatch):
    def read_run(run, really=harvest.read_run):
        return {"good": really, "fine": really}[run.label](run)

    monkeypatch.setattr(harvest, "read_run", read_run)
    for name in ("good", "bad", "fine"):
        agent.report(crm({"city": "Perth"}, name.title()), run_id=name)
    agent.work()
    assert [agent.status(name)["claim_count"] for name in ("good", "bad", "fine")] == [1, None, 1]


def test_documents_together_give_what_they_give_alone(org):
    texts = [
        ("a", f"Company: {ASHGROVE}\nCredit limit: 100\nDelivery address: 1 Quay Street"),
        ("b", "Company: Kelmere\nCredit limit: 100"),
        ("c", f"Company: {ASHGROVE}\nCredit limit: 200\nDelivery address: 2 Dock Road"),
        ("copy of c", f"Company: {ASHGROVE}\nCredit limit: 200\nDelivery address: 2 Dock Road"),
        ("bank", "Company: Tarnwick\nBSB: 062-000\nAccount number: 12348765"),
        ("memo", "Company: Osk Marine\nMemo: ref 12348765"),
        ("old", "Company: Norwell Cartage\nDock: 5"),
        ("d", "Company: Norwell Cartage\nDock: 6"),
    ]
    outcomes = []
    for name in ("alone", "together"):
        agent = AgentKey(org, name)
        agent.upload("old", "Company: Norwell Cartage\nDock: 4\nGate: 1")
        for doc_id, text in texts:
            agent.put(doc_id, text, relation="replaces", complete_scopes="Norwell Cartage")
            if name == "alone":
                agent.work()
        agent.work()
        assert set(jobs.Job.objects.filter(agent_id=agent.id).values_list("attempts", flat=True)) == {1}
        assert (agent.bind("credit limit"), "12348765" in agent.told("Osk Marine")) == ("100", False)
        outcomes.append(outcome(agent, Member(org, "curator", agent), 0))
    assert outcomes[0] == outcomes[1]
