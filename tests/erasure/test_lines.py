"""What a withdrawal does to the lines that its claims stood on."""

from django.urls import reverse

from tests.erasure.asking import withdraw, withdraw_source
from tests.erasure.search import marker
from tests.markup import form_in
from tests.people import code, ok, value_of
from tests.steps import ASHGROVE, crm, erp, wms

OLD, NEW = "BSB 062-000, account 1234 4410", "BSB 062-000, account 5512 8765"


def says(agent, doc_id, line, day=None, source=None):
    metadata = {"channel": "document_store", "source_id": source, "occurred_at": day and f"2026-11-{day:02}T09:00:00Z"}
    return agent.upload(doc_id, f"Company: {ASHGROVE}\n{line}", metadata)


def waiting(caller, attribute):
    return [each for each in caller.line(attribute)["beside"] if each["place"] == "waiting"]


def test_a_value_that_returns_to_the_lead_binds_only_once_it_is_seen_again(agent):
    says(agent, "one", "City: Perth", 1, "crm")
    says(agent, "two", "City: Leeds", 2, "crm")
    assert agent.bind("city") == "Leeds"
    withdraw(agent, "two")
    line = agent.line("city", detail="full")
    assert value_of(line["current"]) == "Perth" and line["history"] == []
    assert agent.bind("city") is None and "verify before relying" in agent.told(ASHGROVE)
    agent.run(crm({"city": "Perth"}))
    assert agent.bind("city") == "Perth"


def test_a_rival_that_takes_the_lead_is_doubted_and_a_leader_that_keeps_it_is_not(agent, eraser):
    agent.run(crm({"city": "Perth", "dock": 1}, day=1), erp({"city": "Leeds"}, day=2), wms({"dock": 2}, day=1))
    agent.run(crm({"dock": 1}, day=3), erp({"dock": 1}, day=3))
    withdraw_source(eraser, "declared:erp")
    assert agent.line("city")["current"]["needs_verification"] and agent.bind("city") is None
    assert agent.bind("dock") == "1"


def test_two_stretches_of_a_value_become_one_and_keep_nothing_of_what_was_between(agent, search):
    word = marker()
    for day, (doc_id, city) in enumerate([("one", "Perth"), (word, word), ("three", "Perth")], 1):
        says(agent, doc_id, f"City: {city}", day, "crm")
    withdraw(agent, word)
    assert agent.bind("city") == "Perth" and agent.line("city", detail="full")["history"] == []
    assert search(word) == set()
    withdraw(agent, "three")
    assert agent.bind("city") == "Perth" and agent.line("city", as_of="2026-11-02T12:00:00Z")["current"]
    withdraw(agent, "one")
    assert agent.entities() == []


def test_a_conflict_ends_with_one_of_its_sides_and_a_verdict_can_still_be_undone(agent, admin):
    says(agent, "one", "Payee: Ann Reid", 1)
    says(agent, "two", "Payee: Tom Reid", 2)
    settled = ok(admin.verdict(admin.line("payee")["current"]))
    withdraw(agent, "two")
    ok(admin.undo(settled))
    assert agent.line("payee")["state"] == "settled" and agent.bind("payee") == "Ann Reid"


def test_on_a_protected_line_the_value_before_waits_for_a_person(agent, admin):
    says(agent, "one", "Payee: Ann Reid", 1)
    says(agent, "two", "Payee: Tom Reid", 2)
    ok(admin.verdict(waiting(admin, "payee")[0]))
    withdraw(agent, "two")
    assert agent.bind("payee") is None and agent.line("payee")["conflict_kind"] == "protected_change"
    ok(admin.verdict(waiting(admin, "payee")[0]))
    assert agent.bind("payee") == "Ann Reid"


def test_a_key_cannot_replace_a_protected_value_by_withdrawing_it(agent, corrector):
    says(agent, "one", "Payee: Ann Reid\nSite contact: Ann Reid")
    ok(corrector.set_nature("site contact", protected=True))
    withdraw(agent, "one")
    assert agent.entities() == []
    says(agent, "one", "Payee: Tom Reid\nSite contact: Tom Reid\nDock: 4")
    assert [agent.bind(name) for name in ("payee", "site contact", "dock")] == [None, None, "4"]
    assert len(waiting(agent, "payee")) == len(waiting(agent, "site contact")) == 1


def test_a_protected_value_that_another_source_repeated_stays_in_use(agent):
    says(agent, "one", "Payee: Ann Reid")
    agent.run(crm({"payee": "Ann Reid"}))
    withdraw(agent, "one")
    assert agent.bind("payee") == "Ann Reid" and agent.line("payee")["current"]["source"] == "crm"


def test_no_withdrawal_makes_a_route_lead(agent, admin):
    for doc_id, route in (("old", OLD), ("new", NEW)):
        says(agent, doc_id, f"Bank details: {route}")
        ok(admin.verdict(waiting(admin, "payment route")[0]))
    assert agent.check("payment route", NEW)
    withdraw(agent, "new")
    assert agent.line("payment route")["current"] is None
    assert [each["value"]["text"] for each in waiting(agent, "payment route")] == ["Ends 4410"]
    says(agent, "new", f"Bank details: {NEW}")
    assert not agent.check("payment route", OLD) and not agent.check("payment route", NEW)


def test_no_withdrawal_ends_an_unconfirmed_route_though_its_details_go(agent, admin, search):
    name = marker()
    says(agent, "profile", "City: Perth")
    says(agent, name, f"Bank details: {NEW}")
    assert "claims_claim" in search("5512 8765", "55128765")
    withdraw(agent, name)
    assert search(name, "5512 8765", "55128765") - {"blobs"} == set() == search(name)
    assert "Not confirmed: Ends 8765 (a withdrawn source" in agent.told(ASHGROVE)
    (stand_in,) = waiting(admin, "payment route")
    assert code(admin.verdict(stand_in)) == (409, "withdrawn")
    assert "Withdrawn" in admin.get(f"/evidence/{agent.id}/{stand_in['id']}/").text
    assert not agent.check("payment route", NEW) and not agent.check("payment route", "")

    says(agent, "again", f"Bank details: {NEW}")
    (route,) = waiting(admin, "payment route")
    assert route["id"] != stand_in["id"] and not agent.check("payment route", NEW)
    withdraw(agent, "again")
    page = admin.get(reverse("check_route", args=[agent.id, waiting(admin, "payment route")[0]["id"]]))
    action, values = form_in(page, "Could not verify")
    assert admin.client.post(action or page.request["PATH_INFO"], values).status_code == 303
    assert "Not confirmed" not in agent.told(ASHGROVE)
    withdraw(agent, "profile")
    assert admin.entities() == [] and "claims_claim" not in search("Ends 8765")


def test_a_split_is_no_longer_proposed_for_flips_that_were_withdrawn(agent, curator, eraser):
    for day, (source, status) in enumerate([(crm, "open"), (erp, "shut")] * 2, 1):
        agent.run(source({"status": status}, day=day))
    assert len(curator.proposals()) == 1
    withdraw_source(eraser, "declared:erp")
    assert curator.proposals() == []
    agent.run(crm({"status": "paused"}, day=9))
    assert agent.bind("status") == "paused"


def test_a_question_across_two_lines_goes_with_either(agent):
    agent.upload("one", f"{ASHGROVE}'s site contact is Ann Reid.")
    agent.upload("two", f"{ASHGROVE}'s delivery contact has changed to Tom Lee.")
    assert agent.line("site contact")["conflict_kind"] == "cross_key_undecided"
    withdraw(agent, "two")
    assert agent.line("site contact")["state"] == "settled" and agent.bind("site contact") == "Ann Reid"


def test_a_claim_that_stood_only_for_the_withdrawn_document_s_sake_ends(agent):
    for doc_id in ("one", "two"):
        says(agent, doc_id, "City: Perth\nDock: 4", source="crm")
    metadata = {"channel": "document_store", "source_id": "crm"}
    agent.upload("one", f"Company: {ASHGROVE}\nCity: Perth", metadata, relation="replaces", complete_scopes=ASHGROVE)
    assert agent.bind("dock") == "4"
    withdraw(agent, "two")
    assert agent.line("dock")["state"] == "ended" and agent.bind("city") == "Perth"
