from uuid import uuid4

from claims.models import Offer
from tests.erasure.asking import entity_id, erase_entity
from tests.erasure.search import marker
from tests.people import ok
from tests.steps import ASHGROVE, crm, erp, web


def test_an_erased_entity_is_in_no_table(agent, curator, eraser, search):
    name, alias, twin, city, held, field, note = [marker() for _ in range(7)]
    agent.run(web({"motto": held}, company=name), user_id="a")  # held, and never placed
    agent.run(crm({"city": city, field: 4}, company=name, day=1), crm({"dock": 2}, company=twin))
    agent.run(crm({"city": "Leeds"}, company=name, day=2), web({"size": held}, company=name))
    agent.run(crm({"parent": name, "city": "Perth", "remark": f"Owes {name} money"}))
    agent.upload("d", f"{name} Holdings is a carrier. Oak Mills's account manager is {name}.")
    own = entity_id(curator, name)
    ok(curator.write(f"entities/{own}/aliases", alias=alias, note=note))
    ok(curator.write(f"entities/{entity_id(curator, twin)}/merge", into=own, note=note))
    ok(curator.decide(next(row for row in curator.queue() if row["entity_id"]), "reject", note=note))
    agent.resolve(f"{name} and {ASHGROVE}")
    vectors = search.vectors()

    dry = erase_entity(eraser, name, "dry_run=true")
    assert agent.bind("city", entity=alias) == "Leeds"
    receipt = erase_entity(eraser, name)
    assert receipt == dry == ok(eraser.post(f"{agent.path}/entities/{own}/erasure", b""))
    assert (receipt["claims_erased"], receipt["aliases_erased"], receipt["references_cleared"]) == (6, 2, 2)
    assert receipt["not_reached"] == ["documents", "runs", "linked_entities", "backups"] and receipt["residue"] == []

    # The documents and tool results are not reached, and nor is a remark that names it among other words.
    assert search(alias, twin, city, held, field, note) == {"blobs"}
    assert len(vectors - search.vectors()) >= 2
    assert agent.get(f"{agent.path}/entities/{own}/dossier").status_code == 404
    assert {item["attribute"]["name"] for item in agent.claims(entity_id=entity_id(agent, ASHGROVE))} >= {"remark"}
    assert agent.bind("parent") is None and agent.bind("city") == "Perth"
    whole = ok(eraser.get(f"/org/erasures/{receipt['id']}"))
    assert entity_id(agent, ASHGROVE) in whole["linked_entity_ids"] and whole["counts"]["passing"] >= 1
    with agent.scope("curate"):
        assert [len(offer.entity_ids) for offer in Offer.objects.all()] == [1]


def test_nothing_old_brings_it_back_and_what_is_new_is_learned(agent, eraser, search):
    name, run_id = marker(), uuid4().hex
    look_up = crm({"city": "Perth"}, company=name)
    agent.run(look_up, run_id=run_id)
    agent.upload("d", f"Company: {name}\nDock: 4")
    agent.report(erp({"city": "Hull"}, company=name), crm({"parent": name, "dock": 9}))  # it is still waiting
    erase_entity(eraser, name)

    agent.work()
    assert agent.report(look_up, run_id=run_id)["is_duplicate"]
    agent.run(look_up)
    agent.run(erp({"city": "York"}, company=f"{name.upper()} Pty Ltd", day=3))
    agent.command("reread")
    agent.upload("d", f"# Carriers\n\nCompany: {name}\nDock: 4")
    assert search(name) == {"blobs"} and agent.bind("dock") == "9"

    agent.run(crm({"city": "Leeds"}, company=name))
    assert agent.bind("city", entity=name) == "Leeds"


def test_a_namesake_is_left_alone(agent, eraser):
    def person(own_id, **fields):
        return crm({"id": own_id, "name": "Ann Reid", **fields}, company=own_id)

    agent.run(person("CUS-101", city="Perth"), person("CUS-202", city="Leeds"), crm({"contact": "Ann Reid"}))
    first = next(each["id"] for each in agent.entities() if each.get("identifier") == "CUS-101")
    agent.report(person("CUS-202", dock=4), person("CUS-101", dock=5))
    ok(eraser.post(f"{agent.path}/entities/{first}/erasure", b""))
    agent.work()
    assert [agent.bind("dock", entity=each) for each in ("CUS-101", "CUS-202")] == [None, "4"]
    assert agent.bind("contact") == "Ann Reid"


def test_erasing_an_entity_is_no_way_to_replace_its_payee(agent, eraser):
    agent.run(crm({"payee": "Ann Reid"}))
    erase_entity(eraser, ASHGROVE)
    agent.run(crm({"payee": "Tom Reid"}))
    assert agent.bind("payee") is None and agent.line("payee")["conflict_kind"] == "protected_change"
