import pytest

from tests.people import ok
from tests.steps import ASHGROVE, crm, step, web


@pytest.mark.parametrize("other", ["b", None])
def test_what_one_end_users_run_learns_is_shown_to_no_other(agent, curator, other):
    agent.run(crm({"city": "Perth"}))
    agent.run(crm({"discount": "15%", "id": "Z-555", "name": "Ashgrove Freight Secret"}), user_id="a")
    agent.run(crm({"seat": "aisle"}, "Mia Li"), user_id="a")
    who = {"user_id": other} if other else {}
    replies = [agent.resolve(f"{ASHGROVE}, Mia Li", **who), agent.search("discount seat Mia Li", **who)]
    replies += [agent.claims(**who), agent.entities(**who), agent.entities(q="Z-555", **who)]
    assert "Perth" in str(replies)
    assert not any(word in str(replies) for word in ("discount", "aisle", "Mia", "Z-555", "Secret"))

    assert "discount: 15%" in agent.told(ASHGROVE, user_id="a")
    seat = agent.line("seat", user_id="a")
    assert agent.cite(seat["current"]["citation"], **who)["outcome"] == "missing"
    assert agent.cite(seat["current"]["citation"], user_id="a")["outcome"] == "resolved"
    assert curator.line("seat")["id"] == seat["id"]


def test_a_persons_own_entities_are_recalled_unnamed(agent):
    agent.run(step("get_profile", {"user_id": "mia_3668"}, {"seat": "aisle"}), user_id="mia_3668")
    agent.run(crm({"city": "Perth"}), user_id="mia_3668")
    lines = agent.told("Book my usual", user_id="mia_3668").splitlines()
    assert ("seat: aisle" in lines[2], "city: Perth" in lines[3]) == (True, True)


def test_a_release_keeps_a_claim_its_end_users(agent, curator):
    agent.run(web({"city": "Leeds"}), user_id="a")
    ok(curator.decide(curator.queue()[0], "release"))
    assert (len(agent.claims(user_id="a")), agent.claims(), agent.entities()) == (1, [], [])


def test_a_personal_value_is_for_its_agent_and_curators_but_not_viewers(agent, curator, viewer):
    looked_up = crm({"home_phone": "555 0100", "city": "Perth"})
    looked_up["declared_sensitivity"]["result"] = {"home_phone": "user_data"}
    agent.run(looked_up)
    phone, city = agent.line("home phone"), agent.line("city")
    assert "555 0100" in agent.told(ASHGROVE)
    assert "555 0100" in str(curator.claims())
    seen = [viewer.claims(detail="full"), viewer.search(ASHGROVE), viewer.cite(phone["current"]["citation"])]
    seen.append(ok(viewer.post("/resolve", {"agent_name": agent.name, "run_id": "r", "goal": ASHGROVE})))
    seen.append(viewer.get(f"/entities/{agent.id}/{phone['entity']['id']}/").content)
    seen += [viewer.get(f"/evidence/{agent.id}/{line['current']['id']}/").content for line in (phone, city)]
    assert "Perth" in str(seen)
    assert "555 0100" not in str(seen)
    assert viewer.search("0100")["claims"] == []
    assert viewer.get(f"{agent.path}/claims", user_id="a").status_code == 403


def test_an_end_user_is_not_told_a_word_that_its_source_has_since_changed(agent):
    agent.run(crm({"tier": "gold"}, day=1), user_id="a")
    agent.run(crm({"tier": "lead"}, day=2))
    assert [item["current"]["statement"] for item in agent.resolve(ASHGROVE, user_id="a")["claims"]] == ["tier: lead"]


def test_personal_qualifiers_and_linked_names_are_not_shown_to_viewers(agent, viewer):
    looked_up = step(
        "get_company", {"company": ASHGROVE, "region": "Wagga"}, {"buyer": {"id": "U-77", "name": "Mei Tanaka"}}
    )
    looked_up["declared_sensitivity"] |= {"args": {"region": "user_data"}, "result": {"buyer": "user_data"}}
    agent.run(looked_up)
    assert all(word in agent.told(ASHGROVE) for word in ("Wagga", "Mei Tanaka"))
    assert not any(word in str([viewer.claims(), viewer.entities()]) for word in ("Wagga", "Mei Tanaka"))


def test_a_key_corrects_an_end_users_claim_only_in_their_name(agent, corrector):
    agent.run(crm({"seat": "aisle"}), user_id="a")
    change = {"replaces": agent.line("seat", user_id="a")["current"]["id"], "value": {"type": "text", "text": "window"}}
    assert [corrector.write("statements", **change, user_id=other).status_code for other in (None, "b")] == [404, 404]
    made = corrector.write("statements", **change, user_id="a")
    assert made.status_code == corrector.undo(made.json(), user_id="a").status_code == 200
