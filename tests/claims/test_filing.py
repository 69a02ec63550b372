"""Unfiled wordings, folds, look-alikes, merges and aliases. Each can be taken back."""

from tests.people import code, ok, value_of
from tests.steps import ASHGROVE, crm, erp, web

TWIN = "Ashgrove Frieght"


def entity_id(caller, name):
    return next(each["id"] for each in caller.entities() if each["name"] == name)


def everything(caller):
    """Without what a decision is bound to move."""
    lines = caller.claims(detail="full")
    return sorted(
        (
            e["entity"]["name"],
            e["attribute"]["name"],
            e["state"],
            [(value_of(s), s.get("valid_until")) for s in statements],
        )
        for e in lines
        for statements in [filter(None, [e["current"], *e["beside"], *e["history"]])]
    )


def test_a_wording_that_might_be_a_known_attribute_is_unfiled_until_a_person_files_it(agent, curator):
    agent.run(crm({"billing_contact": "Ann Lee", "delivery_address": "4 Wharf Road"}, day=1))
    agent.upload("note", f"{ASHGROVE}'s contact for billing queries is Bo Reed. Its billing address is 9 Mill Lane.")
    (row,) = curator.unfiled()
    (home,) = row["likely_homes"]
    assert (home["name"], agent.line("contact for billing queries")["is_unfiled"]) == ("billing contact", True)
    assert [agent.bind(name) for name in ("billing contact", "contact for billing queries", "billing address")] == [
        "Ann Lee",
        None,
        "9 Mill Lane",
    ]

    filed = ok(curator.write(f"claims/{row['claim_id']}/adopt", attribute_id=home["id"]))
    assert code(curator.write(f"claims/{row['claim_id']}/adopt", attribute_id=home["id"])) == (409, "already_filed")
    agent.run(erp({"contact_for_billing_queries": "Cy Dunn"}, "Kelmere"))
    assert (agent.bind("billing contact"), agent.bind("billing contact", "Kelmere"), curator.unfiled()) == (
        "Bo Reed",
        "Cy Dunn",
        [],
    )
    assert agent.bind("contact for billing queries") == "Bo Reed"

    ok(curator.undo(filed))
    assert (agent.bind("billing contact"), agent.bind("billing contact", "Kelmere"), len(curator.unfiled())) == (
        "Ann Lee",
        None,
        1,
    )


def test_a_wording_can_be_kept_as_its_own_and_two_fields_of_one_record_are_never_each_others_home(agent, curator):
    agent.run(crm({"phone": "555 0100"}))
    agent.run(crm({"phone": "555 0100", "telephone": "555 0101"}), erp({"phone_number": "555 0102"}))
    (row,) = curator.unfiled()
    ok(curator.write(f"claims/{row['claim_id']}/adopt", attribute_id=row["attribute"]["id"]))
    assert [agent.bind(name) for name in ("phone", "telephone", "phone number")] == ["555 0100", "555 0101", "555 0102"]


def test_a_wording_whose_likely_home_is_protected_waits_as_a_change_to_it(agent, corrector):
    agent.run(crm({"billing_contact": "Ann Lee"}))
    ok(corrector.set_nature("billing contact", protected=True))
    agent.run(erp({"contact_for_billing": "Bo Reed"}))
    assert (agent.line("billing contact")["conflict_kind"], "Bo Reed" in str(agent.claims())) == (
        "protected_change",
        False,
    )


def test_a_fold_keeps_the_guard_and_moves_no_protected_value_by_itself(agent, curator, admin):
    agent.run(crm({"payee": "Ann Lee"}, day=1), crm({"pay_party": "Bo Reed", "balance": 4}, day=2))
    before, ids = (
        everything(agent),
        {each["name"]: each["id"] for each in ok(agent.get(f"{agent.path}/attributes"))["items"]},
    )
    assert code(admin.write(f"attributes/{ids['balance']}/fold", into=ids["payee"])) == (422, "fold_refused")
    assert code(curator.write(f"attributes/{ids['payee']}/fold", into=ids["pay party"])) == (
        403,
        "agent_write_required",
    )

    folded = ok(admin.write(f"attributes/{ids['payee']}/fold", into=ids["pay party"]))
    line = agent.line("pay party")
    assert (folded["attribute"]["folded_into"], line["attribute"]["protected"]) == (ids["pay party"], True)
    assert (line["conflict_kind"], agent.bind("payee")) == ("two_values_one_key", None)
    ok(admin.undo(folded))
    assert everything(agent) == before


def test_look_alikes_are_offered_and_never_merged(agent, curator):
    agent.run(
        *(crm({"port": "Hull"}, name) for name in (ASHGROVE, TWIN, "Ashgrove Foods")),
        web({"dock": 1}, "Ashgrove Freigt"),
    )
    (entry,) = agent.to_decide()
    pair = entry["duplicate"]
    assert ({pair["first"]["name"], pair["second"]["name"]}, len(agent.entities())) == ({ASHGROVE, TWIN}, 3)
    assert ok(agent.get(f"{agent.path}/entities/{pair['first']['id']}/dossier"))["possible_duplicates"] == [pair]
    dismissed = ok(curator.write(f"duplicates/{pair['id']}/dismiss"))
    assert agent.to_decide() == []
    ok(curator.undo(dismissed))
    assert len(agent.to_decide()) == 1


def test_a_merge_brings_both_values_and_a_split_gives_each_entity_its_own_words_back(agent, curator):
    agent.run(crm({"port": "Hull", "dock": 4}, day=1), crm({"port": "Leith", "dock": 4, "gate": 2}, TWIN, day=2))
    before, ids = everything(agent), [entity_id(agent, name) for name in (ASHGROVE, TWIN)]
    merged = ok(curator.write(f"entities/{ids[1]}/merge", into=ids[0]))
    assert (merged["surviving_id"], [each["name"] for each in agent.entities()]) == (ids[0], [ASHGROVE])
    assert (agent.line("port")["conflict_kind"], agent.bind("gate"), agent.bind("dock", TWIN)) == (
        "two_values_one_key",
        "2",
        "4",
    )
    assert [entry["kind"] for entry in agent.to_decide()] == ["conflict"]

    ok(curator.undo(merged))
    assert everything(agent) == before
    ok(curator.write(f"entities/{ids[1]}/merge", into=ids[0]))
    agent.run(crm({"gate": 3}, TWIN))
    assert ok(curator.write(f"entities/{ids[0]}/split", **{"from": ids[1]}))["entity_ids"] == ids
    assert (agent.bind("gate", TWIN), agent.bind("gate"), agent.bind("port")) == ("3", None, "Hull")
    assert code(curator.write(f"entities/{ids[1]}/split")) == (422, "split_not_adjacent")


def test_an_entity_that_is_a_value_follows_a_merge(agent, curator):
    agent.upload("note", f"Kelmere Haulage's carrier is {TWIN}. {ASHGROVE}'s port is Hull.")
    ids = [entity_id(agent, name) for name in (ASHGROVE, TWIN)]
    merged = ok(curator.write(f"entities/{ids[1]}/merge", into=ids[0]))
    (relation,) = ok(agent.get(f"{agent.path}/entities/{ids[0]}/dossier"))["relations"]
    assert (relation["entity"]["name"], "Hull" in agent.told("Kelmere Haulage")) == ("Kelmere Haulage", True)
    ok(curator.undo(merged))
    assert "Hull" not in agent.told("Kelmere Haulage")


def test_an_alias_names_one_entity(agent, curator):
    agent.run(crm({"port": "Hull"}), crm({"port": "Leith"}, "Kelmere"))
    path = f"entities/{entity_id(agent, ASHGROVE)}/aliases"
    added = ok(curator.write(path, alias="The Green Trucks"))
    assert (added["aliases"], "Hull" in agent.told("Call the green trucks")) == (["The Green Trucks"], True)
    assert code(curator.write(path, alias="Kelmere Ltd")) == (409, "alias_taken")
    ok(curator.undo(added))
    assert agent.told("Call the green trucks") == ""


def test_an_attribute_can_be_made_to_hold_several_values(agent, curator, corrector):
    for port in ("Hull", "Leith"):
        agent.run(crm({"port": port}))
    assert code(corrector.set_nature("port", is_many_valued=True)) == (403, "person_required")
    changed = ok(curator.set_nature("port", is_many_valued=True))
    assert (changed["attribute"]["nature_set_by"], agent.check("port", "Hull"), agent.bind("port")) == (
        curator.user.email,
        True,
        None,
    )
    ok(curator.undo(changed))
    assert (agent.check("port", "Hull"), agent.bind("port")) == (False, "Leith")


def test_what_was_decided_about_one_entity_ends_nothing_of_the_one_that_it_joins(agent, curator):
    agent.run(crm({"port": "Hull"}), erp({"port": "Hull"}), crm({"port": "Hull"}, TWIN))
    twins = curator.line("port", entity=entity_id(agent, TWIN))["current"]
    ok(curator.write("statements", replaces=twins["id"], value={"type": "text", "text": "Leith"}))
    ok(curator.write(f"entities/{entity_id(agent, TWIN)}/merge", into=entity_id(agent, ASHGROVE)))
    line = agent.line("port")
    assert (line["conflict_kind"], value_of(line["beside"][0])) == ("two_values_one_key", "Hull")


def test_undoing_one_change_of_nature_leaves_a_later_one(agent, admin):
    agent.run(crm({"port": "Hull"}))
    aged = ok(admin.set_nature("port", ages_after_days=5))
    ok(admin.set_nature("port", protected=True))
    ok(admin.undo(aged))
    assert agent.line("port")["attribute"]["protected"]
