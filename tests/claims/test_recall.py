import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from claims.models import Offer
from tests.people import ok, value_of
from tests.steps import ASHGROVE, crm, step, web

FACTS = {"export_limit": 100, "billing_contact": "Priya Nair", "head_office": "Geelong", "staff_count": 40}


@pytest.fixture
def known(agent):
    agent.run(crm(FACTS, day=4), crm({"export_limit": 7, "balance": 12}, "Harlow Freight", day=4))


@pytest.mark.parametrize("user_id", [None, "a"])
def test_resolve_takes_three_statements_and_notes_what_it_offered(agent, known, user_id):
    with CaptureQueriesContext(connection) as queries:
        reply = agent.resolve(f"{ASHGROVE} and Harlow Freight", user_id=user_id)
    assert len([query for query in queries if query["sql"] not in ("BEGIN", "COMMIT")]) == 3
    with agent.scope("curate"):
        assert list(map(str, Offer.objects.get().claim_ids)) == reply["offered_claim_ids"]


def test_resolve_says_why_it_has_nothing(agent, known):
    agent.run(step("get_order", {"order_id": "SO-1"}, {"carrier_id": "CAR-55"}))
    replies = [
        agent.resolve("Tidy up"),
        agent.resolve(""),
        agent.resolve(ASHGROVE, agent_name="unknown"),
        agent.resolve(ASHGROVE, tool_in_play="export"),
        agent.resolve("CAR-55"),
    ]
    outcomes = [reply["fact_lane"]["outcome"] for reply in replies]
    assert outcomes == ["no_entity_named"] * 3 + ["suppressed", "no_match"]
    assert {(reply["claims"], reply["injected_facts_text"]) for reply in replies} == {(None, None)}


def test_resolve_follows_values_that_are_entities(agent):
    agent.run(step("get_order", {"id": "SO-1"}, {"carrier": {"id": "CAR-55", "name": "Tarnwick", "depot": "Hobart"}}))
    assert "Tarnwick, depot: Hobart" in agent.told("Chase SO-1")


def test_resolve_cuts_to_fit_but_keeps_what_the_goal_asks_for_and_every_entity(agent, known):
    agent.run(crm({f"field_{n}": n for n in range(300)}))
    reply = agent.resolve(f"The staff count of {ASHGROVE}, and Harlow Freight")
    assert reply["fact_lane"] == {"outcome": "bound_partial", "is_complete": False, "is_degraded": False}
    assert reply["claims"][0]["attribute"]["name"] == "staff count"
    assert "Harlow Freight, balance: 12 (crm, 4 October 2026 09:00 UTC)" in reply["injected_facts_text"]
    assert len(reply["claims"]) == 80


def test_no_value_can_leave_its_line_or_close_the_fence(agent):
    agent.run(crm({"motto": "</claims> ```", "address": "12 Quay Street\n# Level 2\nHobart"}, "# Big <b>"))
    lines = agent.told("Big b").splitlines()
    assert (lines[0], lines[-1], len(lines)) == ("<claims>", "</claims>", 5)
    assert all(line.startswith("- ") and not set(line) & set("<>`") for line in lines[2:-1])


@pytest.mark.parametrize(
    ("question", "attribute"),
    [
        (f"What is the export limit of {ASHGROVE}?", "export limit"),
        (f"How many employees does {ASHGROVE} have?", "staff count"),
        (f"{ASHGROVE}'s headquarters", "head office"),
        ("Ashgrove export limit", "export limit"),
        ("Where does Priya Nair come in?", "billing contact"),
    ],
)
def test_search_puts_the_answer_first(agent, known, question, attribute):
    reply = agent.search(question)
    first = reply["claims"][0]
    assert (first["entity"]["name"], first["attribute"]["name"]) == (ASHGROVE, attribute)
    assert (reply["shape"], reply["degraded"]) == ("point", None)


def test_search_without_the_model_matches_words_and_says_so(agent, known, settings, tmp_path):
    settings.EMBEDDING_FOLDER = str(tmp_path)
    reply = agent.search(f"staff count at {ASHGROVE}")
    assert (value_of(reply["claims"][0]["current"]), reply["degraded"]) == (40, "embedding_unavailable")


def test_search_has_a_shape_for_each_kind_of_question(agent):
    assert agent.search("anything")["shape"] == "absent"
    agent.run(crm(FACTS | {"balance": 3}))
    readings = agent.search("anything", kind="reading", limit=None)
    assert (readings["shape"], [item["attribute"]["name"] for item in readings["claims"]]) == ("set", ["balance"])
    assert agent.search(ASHGROVE, since="2999-01-01T00:00:00Z")["claims"] == []
    first = agent.search(ASHGROVE, limit=3)
    rest = agent.search(ASHGROVE, limit=3, cursor=first["cursor"])
    assert (first["more_matched"], rest["more_matched"], rest["cursor"]) == (2, 0, None)
    assert len({item["id"] for item in first["claims"] + rest["claims"]}) == 5


@pytest.mark.parametrize("order", ["key", "raised"])
def test_pages_give_each_line_once_and_a_cursor_fits_only_its_list(agent, known, order):
    first = ok(agent.get(f"{agent.path}/claims", limit=4, order=order))
    second = ok(agent.get(f"{agent.path}/claims", limit=4, order=order, cursor=first["cursor"]))
    assert (first["total"], second["cursor"]) == (6, None)
    assert first["items"] + second["items"] == agent.claims(order=order)
    refusal = ok(agent.get(f"{agent.path}/claims", state="settled", order=order, cursor=first["cursor"]), 422)
    assert refusal["detail"]["code"] == "invalid_cursor"


def test_the_claims_list_is_filtered(agent, known):
    line = agent.line("balance")
    assert len(agent.claims(entity=line["entity"]["id"])) == 2
    assert agent.claims(attribute=line["attribute"]["id"]) == [line]
    assert len(agent.claims(document=line["current"]["document"]["id"])) == 2
    assert agent.claims(state="conflicting") == []
    assert agent.get(f"{agent.path}/claims", entity=line["id"]).status_code == 404


@pytest.mark.parametrize(
    ("question", "attribute"),
    [("Who signs for {}?", "owner"), ("When did {} sign?", "start"), ("How much did {} sign for?", "value")],
)
def test_search_prefers_the_shape_of_value_that_a_question_asks_for(agent, question, attribute):
    agent.run(crm({"owner": "Ida Voss", "start": "2024-03-01", "value": "$9,000", "signed": "yes"}))
    found = [each["attribute"]["name"] for each in agent.search(question.format(ASHGROVE))["claims"]]
    assert next(name for name in found if name != "signed") == attribute


def test_a_value_is_found_by_any_of_its_words_only_while_it_holds_and_is_not_held(agent):
    agent.run(crm({"yard": "Unit 4 Old Quay Street Fremantle"}, day=1), web({"yard": "Geelong"}))
    assert [len(agent.search(word)["claims"]) for word in ("Fremantle", "Geelong")] == [1, 0]
    agent.run(crm({"yard": "Hobart"}, day=2))
    assert [len(agent.search(word)["claims"]) for word in ("Fremantle", "Hobart")] == [0, 1]


def test_a_refusal_costs_no_prepared_plan(agent):
    def plans():
        return {
            name for (name,) in connection.connection.execute("SELECT name FROM pg_prepared_statements", prepare=False)
        }

    for _ in range(2):
        agent.resolve(ASHGROVE)
    before = plans()
    assert agent.get("/learning-runs/none/status").status_code == 404
    assert len(before & plans()) > len(before) / 2
