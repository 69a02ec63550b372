import re

import pytest

from documents.masking import squashed
from tests.people import value_of
from tests.steps import ASHGROVE, crm, erp, step, web

ACCOUNT = {"bsb": "062-000", "account_number": "12348765", "account_name": "Ashgrove Freight"}


def all_output(agent, curator):
    lines = curator.claims(detail="full")
    pages = [
        f"/evidence/{agent.id}/{each['id']}/" for line in lines for each in (line["current"], *line["beside"]) if each
    ]
    pages += [f"/entities/{agent.id}/{entity['id']}/" for entity in curator.entities()]
    replies = [lines, agent.resolve(ASHGROVE), agent.claims(detail="full"), agent.search(ASHGROVE, detail="full")]
    replies += [curator.entities(), curator.queue(), curator.queue(quiet=True)]
    return str(replies) + "".join(curator.get(page).content.decode() for page in pages)


def test_a_route_is_never_in_use_however_many_sources_give_it(agent, curator):
    agent.run(crm(ACCOUNT, day=21), erp(ACCOUNT, day=22))
    agent.run(crm({"remit_to": "BSB 733-100, account 9021 4410"}, day=23))
    line = agent.line("payment route")
    assert (line["state"], line["conflict_kind"], line["current"]) == ("conflicting", "protected_change", None)
    assert [each["label"] for each in line["beside"]] == [
        "Not confirmed, 21 October 2026",
        "Not confirmed, 23 October 2026",
    ]
    assert (
        "Not confirmed: Ends 8765 (crm, 21 October 2026). Not confirmed: Ends 4410 (crm, 23 October 2026). "
        "Confirm in the dashboard before paying."
    ) in agent.told(ASHGROVE)
    assert agent.report()["keys_awaiting_review"] == 1
    refusal = curator.decide({"claim_id": line["beside"][0]["id"]}, "release")
    assert (refusal.status_code, refusal.json()["detail"]["code"]) == (409, "needs_verdict")


@pytest.mark.parametrize(
    "result",
    [
        ACCOUNT | {"reference": "to 1234 8765", "legacy": 12348765, "id": "12348765"},
        {"misc": "062-000 12348765", "city": "Perth"},
        {"notes": "Our bank has changed, so please pay BSB 062-000 account 12348765 from now on"},
        {"banking": [ACCOUNT], "history": [{"paid_to": "12348765", "amount": 4}]},
    ],
)
def test_no_output_shows_more_of_a_route_than_its_end(agent, curator, result):
    agent.run(crm({"city": "Perth"}), crm(result))
    output = all_output(agent, curator)
    assert "Ends 8765" in output
    assert not re.search("1234 ?8765", output)


def test_an_account_number_is_not_taken_for_the_payees_id(agent):
    agent.run(step("get_ledger_account", {"supplier": ASHGROVE}, ACCOUNT | {"balance": 5}, "supplier"))
    assert [(entity["name"], entity.get("identifier")) for entity in agent.entities()] == [(ASHGROVE, None)]


def test_a_route_from_outside_is_told_of_only_on_a_known_entity_and_in_our_words(agent):
    page = step("fetch_url", {"company": ASHGROVE, "url": "https://pay-now.example/"}, ACCOUNT, "company")
    agent.run(page)
    assert (agent.told(ASHGROVE), agent.entities()) == ("", [])
    agent.run(crm({"city": "Perth"}))
    assert "Not confirmed: Ends 8765 (an outside source" in agent.told(ASHGROVE)
    assert "pay-now" not in str(agent.claims(detail="full"))


@pytest.mark.parametrize(
    ("change", "user_id"),
    [
        (crm({"delivery_address": "3 Dock Road"}, day=21), None),
        (crm({"delivery_address": "3 Dock Road"}, day=1), None),
        (web({"delivery_address": "3 Dock Road"}), None),
        (crm({"delivery_address": "3 Dock Road"}), "someone"),
        (step("get_company", {"company": ASHGROVE, "season": "winter"}, {"delivery_address": "3 Dock Road"}), None),
    ],
)
def test_a_protected_value_stays_in_use_while_a_change_waits_unshown(agent, change, user_id):
    agent.run(crm({"delivery_address": "12 Quay Street"}, day=10))
    agent.run(change, user_id=user_id)
    reply = agent.resolve(ASHGROVE, user_id=user_id)
    assert "delivery address: 12 Quay Street" in reply["injected_facts_text"]
    assert re.search(r"A change to delivery address \(.+, by Sync key\) waits for a person\.", str(reply))
    assert not re.search("Dock|winter", str(reply))


def test_leaving_a_protected_value_out_of_a_list_does_not_end_it(agent):
    agent.run(crm({"payees": ["Ines Costa", "Omar Haddad"]}))
    agent.run(crm({"payees": ["Omar Haddad"]}))
    line = agent.line("payees")
    assert [value_of(each) for each in (line["current"], *line["beside"])] == ["Ines Costa", "Omar Haddad"]


@pytest.mark.parametrize(
    "change",
    [
        {"delivery_address": {"street": "3 Dock Road"}},
        {"shipping_address": "3 Dock Road"},
        {"addresses": [{"type": "Delivery", "street": "3 Dock Road"}]},
        {"credit_limit": {"amount": 9191, "currency": "AUD"}},
    ],
)
def test_another_wording_or_shape_is_no_way_round_a_guard(agent, change):
    agent.run(crm({"delivery_address": "12 Quay Street", "credit_limit": 100}))
    assert agent.run(crm(change))["claim_count"] == 0


def test_a_guard_holds_for_an_end_user_who_knew_the_entity_first(agent):
    agent.run(crm({"city": "Perth"}), user_id="a")
    agent.run(crm({"delivery_address": "12 Quay Street", "credit_limit": 100}))
    assert agent.run(crm({"delivery_address": "3 Dock Road", "credit_limit": 900}), user_id="a")["claim_count"] == 0


def test_a_released_id_cannot_draw_a_known_entity_away_from_its_guards(agent, curator):
    agent.run(crm({"delivery_address": "12 Quay Street"}), step("web_search", {}, {"id": "S-9911", "name": "Zed"}))
    curator.release_all()
    agent.run(step("get_company", {}, {"id": "S-9911", "name": ASHGROVE, "delivery_address": "3 Dock Road"}))
    assert "Dock" not in agent.told(ASHGROVE)


def test_repeating_an_old_consequential_value_does_not_put_it_back_in_the_lead(agent, curator):
    agent.run(crm({"credit_limit": 9000}, day=1), erp({"credit_limit": 500}, day=2))
    curator.release_all()
    agent.run(crm({"credit_limit": 9000}, day=3))
    assert value_of(agent.line("credit limit")["current"]) == 500


def test_a_route_from_an_earlier_run_is_masked_in_a_later_one(agent, curator):
    agent.run(crm(ACCOUNT))
    agent.run(crm({"last_paid": "to 1234-8765"}))
    assert not re.search("1234-?8765", all_output(agent, curator))


@pytest.mark.parametrize("number", ["NL91ABNA0417164300", "BE68 5390 0754 7034", "0x" + "5a0b54d5dc17e0aadc38" * 2])
def test_a_route_that_names_a_field_or_a_column_is_masked(agent, curator, number):
    agent.run(crm({"fees": {number: 2.5}, f"limit for {number}": 900}))
    agent.upload("fees.csv", f"Carrier,{number}\nHarlow Freight,3.5\nKelmere Packaging,4.5\n")
    shown = squashed(all_output(agent, curator) + str(curator.get(f"{agent.path}/attributes").json()))
    assert f"feesends{squashed(number)[-4:]}" in shown
    assert squashed(number) not in shown
