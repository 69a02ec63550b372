import json

import pytest
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.people import AgentKey, ok
from tests.steps import ASHGROVE, crm, episode, step


@pytest.mark.parametrize(
    "odd",
    [
        r'"a\u0000b"',
        r'"\ud800"',
        r'{"\udc00\u0000": 1}',
        r'"{\"inner\": \"\\ud800\\u0000\"}"',
        "[" * 100_000 + "]" * 100_000,
        '{"a":' * 900 + "1" + "}" * 900,
        "9" * 10_000,
        "NaN",
        "1e999",
        "1e308",
        '"/Date(999999999999999)/"',
        '"0001-01-01T00:00:00+14:00"',
        json.dumps("x" * 1_000_000),
        json.dumps({"k" * 10_000: 1, "": 2, "id": "語" * 100, "name": "語" * 5000}),
    ],
    ids=lambda odd: odd[:24],
)
def test_one_odd_field_does_not_lose_the_rest_of_a_run(agent, odd):
    odd_step = crm({"odd": "ODD", "export_limit": 100})
    odd_step["args"]["page"] = "ODD"
    body = json.dumps({"agent_name": agent.name, "episode": episode(odd_step, run_id="r")}).replace('"ODD"', odd)
    ok(agent.post("/observe", body.encode()), 202)
    ok(agent.post("/observe", body.replace('"run_id": "r"', '"run_id": "again"').encode()), 202)
    agent.work()
    assert (agent.status("r")["state"], agent.status("again")["state"]) == ("finished", "finished")
    assert "export limit: 100" in agent.told(ASHGROVE)


def test_odd_characters_are_harmless_in_every_other_place(agent):
    odd = "a\0b\ud800"
    run_id = agent.report(
        step(odd, {"company": f"{ASHGROVE}\0"}, {"city": "Perth"}, source_id=odd), goal=odd, run_id="r\0"
    )["run_id"]
    agent.work()
    assert agent.status(f"{run_id}%00")["claim_count"] == 1
    assert agent.resolve(f"{odd} {ASHGROVE}")["claims"]
    assert agent.search(f"{odd} {ASHGROVE}")["claims"]
    assert agent.entities(q="a\0", type="\0", user_id="\0") == agent.entities(q="a")


_SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12)
_KEYS = st.sampled_from(
    "id name type items data status error order_id account_number iban updated_at content text credit_limit payee "  # noqa: SIM905
    "first_name last_name value 2026-10-01".split()
) | st.text(max_size=4)
_JSON = st.recursive(_SCALARS, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(_KEYS, inner, max_size=6))


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.tuples(st.sampled_from(["get_order", "web", "set", "?"]), st.dictionaries(_KEYS, _JSON), _JSON), max_size=4
    )
)
def test_any_json_is_harvested_and_every_claim_has_a_citation_that_resolves(agent, curator, calls):
    agent.run(*(step(name, {"company": ASHGROVE} | args, result) for name, args, result in calls))
    for item in curator.claims(order="raised")[:5]:
        assert curator.cite((item["current"] or item["beside"][0])["citation"])["outcome"] == "resolved"


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"run_id": ""}, ["run_id"]),
        ({"run_id": "distill:1"}, ["run_id"]),
        ({"goal": "hunter22" * 1001}, ["goal"]),
        ({"occurred_at": "2026-10-01T09:00:00"}, ["occurred_at"]),
        ({"outcome": {}}, ["outcome", "is_success"]),
        ({"steps": [crm({})] * 501}, ["steps"]),
        ({"steps": [crm({}) | {"status": "hunter22"}]}, ["steps", 0, "status"]),
        (
            {"steps": [crm({}) | {"declared_sensitivity": {"channel": "hunter22"}}]},
            ["steps", 0, "declared_sensitivity"],
        ),
    ],
)
def test_a_malformed_run_is_told_where_and_nothing_is_echoed(agent, change, place):
    response = agent.post("/observe", {"agent_name": agent.name, "episode": episode() | change})
    (problem,) = ok(response, 422)["detail"]
    assert (problem["loc"], problem.keys()) == (["body", "episode", *place], {"loc", "msg", "type"})
    assert b"hunter22" not in response.content


def test_nulls_and_unknown_fields_are_accepted_in_the_run_loop_only(agent):
    nulls = {"args": None, "result": None, "status": None, "error": None, "declared_sensitivity": None, "new": 1}
    body = {"agent_name": agent.name, "org_id": None, "context_receipt": "é" * 2_000_000}
    ok(agent.post("/reinforce", body | {"episode": episode(crm({}) | nulls, thread_id=None, spans=[])}), 202)
    assert agent.post(f"{agent.path}/claims/search", {"question": "q", "new": 1}).status_code == 422


def test_errors_have_the_contracts_three_forms(org, agent):
    assert "line 1" in ok(agent.post("/observe", b'{"agent_name": '), 400)["detail"]
    assert "26 MiB" in ok(agent.post("/observe", b" " * (27 << 20)), 413)["detail"]
    assert ok(agent.post("/observe", b"[]"), 422)["detail"][0]["loc"] == ["body"]
    assert ok(agent.get(f"{agent.path}/claims", limit=0), 422)["detail"][0]["loc"] == ["query", "limit"]
    assert ok(agent.get("/agents/nope/claims"), 422)["detail"][0]["loc"] == ["path", "agent_id"]
    assert ok(agent.get("/agents/"), 404)["detail"]["code"] == "not_found"
    assert "POST" in ok(agent.get("/observe"), 405)["detail"]
    reader = AgentKey(org, agent.name, scopes=["claims:read"])
    assert (
        ok(reader.post("/observe", {"agent_name": "billing", "episode": episode()}), 403)["detail"]["code"]
        == "missing_scope"
    )


@pytest.mark.parametrize("header", [None, "Bearer hsk_unknown", "Basic abc", "Bearer ", "Bearer hsk_é"])
@pytest.mark.parametrize("body", ["{", "{}", '{"agent_name": "a", "run_id": "r", "goal": ""}'])
def test_a_bad_key_is_a_401_whatever_the_body(services, header, body):
    client = Client(headers={"Authorization": header} if header else {})
    assert isinstance(ok(client.post("/resolve", body, "application/json"), 401)["detail"], str)


def test_a_damaged_session_cookie_is_a_401(services, client):
    assert client.get("/agents", headers={"Cookie": r'sessionid="aaaaaaaaaa\000bbbbbbb"'}).status_code == 401
