import pytest

from tests.steps import ASHGROVE, crm, step


def names(reply):
    return {item["entity"]["name"] for item in reply["claims"] or ()}


@pytest.mark.parametrize(
    ("goal", "found"),
    [
        ("Call Ashgrove Foods", {"Ashgrove Foods"}),
        ("Rechnung an MÜLLER LOGISTIK senden", {"Müller Logistik GmbH"}),
        ("请查一下青山物流的限额", {"青山物流"}),
        ("青山 物流 and Ashgrove Freight", {"青山物流", ASHGROVE}),
        ("Ashgrove Freight Holdings", {"Ashgrove Freight Holdings"}),
        ("Ashgrove", set()),
        ("Ashgrove Freighters", set()),
    ],
)
def test_a_goal_recalls_just_the_entities_that_it_names(agent, goal, found):
    firms = [ASHGROVE, "Ashgrove Foods", "Ashgrove Freight Holdings", "Müller Logistik GmbH", "青山物流"]
    agent.run(*(crm({"export_limit": 1}, firm) for firm in firms))
    assert names(agent.resolve(goal)) == found


def test_spellings_of_one_name_are_one_entity(agent):
    for spelling in ("Harlow & Sons Pty. Ltd.", "harlow and sons", "HARLOW & SONS LIMITED"):
        agent.run(crm({"city": "Perth"}, spelling))
    assert [entity["name"] for entity in agent.entities()] == ["Harlow & Sons Pty. Ltd."]


def test_a_record_with_an_id_and_a_name_is_known_by_both_and_can_be_renamed(agent):
    agent.run(crm({"export_limit": 100}))
    agent.run(step("get_customer", {"id": "CUS-881"}, {"id": "CUS-881", "name": ASHGROVE, "tier": "gold"}))
    agent.run(step("get_customer", {"id": "CUS-881"}, {"id": "CUS-881", "name": "Ashgrove Global"}))
    for goal in ("cus-881", ASHGROVE, "Ashgrove Global"):
        assert "Ashgrove Global, export limit: 100" in agent.told(goal)
    assert agent.told("CUS-881-B") == ""


def test_two_ids_are_two_entities_and_their_shared_name_recalls_both_told_apart(agent):
    people = [{"id": "u-101", "name": "Sam Lee", "team": "Sales"}, {"id": "u-102", "name": "Sam Lee", "team": "Legal"}]
    agent.run(step("list_users", {}, people))
    told = agent.told("Write to Sam Lee")
    assert "Sam Lee [u-101], team: Sales" in told
    assert "Sam Lee [u-102], team: Legal" in told


def test_a_bare_id_is_local_to_its_kind(agent):
    agent.run(
        step("get_order", {"order_id": 42}, {"stage": "packed"}), step("get_ticket", {"id": 42}, {"stage": "open"})
    )
    assert names(agent.resolve("Where is order #42?")) == {"order 42"}
    assert names(agent.resolve("ticket number 42")) == {"ticket 42"}
    assert names(agent.resolve("Send 42 boxes")) == set()


def test_one_bare_id_in_two_systems_under_two_names_is_two_firms(agent):
    for system, name in (("crm", ASHGROVE), ("erp", "Harlow Freight")):
        agent.run(step("get_customer", {"id": 7}, {"id": 7, "name": name, "city": system}, source_id=system))
    assert names(agent.resolve(ASHGROVE)) == {ASHGROVE}
    assert len(agent.entities()) == 2


def test_entities_are_found_by_the_start_of_a_name_or_of_a_word_best_first(agent):
    agent.run(*(crm({"city": "Perth"}, firm) for firm in (ASHGROVE, "Freight Masters", "Freight", "Kelmere")))
    assert [entity["name"] for entity in agent.entities(q="freight")] == ["Freight", "Freight Masters", ASHGROVE]
    assert agent.entities(q="%") == []
