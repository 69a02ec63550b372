"""Requests in the form that the hosted service's client sends. It drops a write that gets any 4xx."""

import pytest

from hyperstruck import backlog
from tests.people import ok, value_of
from tests.steps import ASHGROVE, crm

OUTCOME = {"is_success": True, "total_steps": 1, "completed_steps": 1, "failed_steps": 0, "final_output": None}
CLOSING = {"context_receipt": None, "recall_outcome": None, "is_org_promotion_allowed": False, "is_delivered": None}
ITEM = {"id": "1", "label": "", "role": "support", "status": "completed", "subject": None, "source_ref": None}
ITEM |= {"declared_sensitivity": None, "content": '{"company": "Ashgrove Freight", "zone": 1}', "channel": "api"}


def called(args, result, declared=None):
    return {
        "id": "1",
        "name": "get_company",
        "args": args,
        "result": result,
        "status": "completed",
        "error": None,
        "declared_sensitivity": declared,
    }


def write(agent, route, *steps, run_id="r", status=202, **more):
    run = {"run_id": run_id, "goal": "Work", "steps": steps, "outcome": OUTCOME}
    run |= {"source_framework": "", "thread_id": None, "occurred_at": None, "available_tools": [], "spans": []}
    body = {
        "/observe": {"episode": run},
        "/reinforce": {"episode": run, **CLOSING},
        "/decline": {"run_id": run_id, "reason": "no_tool_calls", "source_framework": "", "is_delivered": None},
        "/distill": {
            "run_id": f"distill:{run_id}",
            "goal": "",
            "evidence": [ITEM],
            "occurred_at": None,
            "outcome": None,
        },
    }[route]
    return ok(agent.post(route, {"agent_name": agent.name, "org_id": None} | body | more), status)


def known(caller):
    return {(line["entity"]["name"], line["attribute"]["name"], value_of(line["current"])) for line in caller.claims()}


@pytest.mark.parametrize("order", [("/observe", "/reinforce", "/decline"), ("/decline", "/reinforce", "/observe")])
def test_nulls_either_order_and_late_repeats_give_one_claim(agent, order):
    steps = called({"company": ASHGROVE}, {"zone": 1}), called({}, None)
    for is_repeat in (False, True):
        for route in order:
            reply = write(agent, route, *steps)
            assert (reply["is_duplicate"], reply["keys_awaiting_review"]) == (is_repeat, 0)
            agent.work()
    assert agent.line("zone")["current"]["support"] == 1 and agent.status("r")["claim_count"] == 1
    nulls = {"org_id": None, "model_context_window": None, "tool_in_play": None, "resolve_idempotency_key": None}
    assert "zone: 1" in agent.told(ASHGROVE, source_framework="", available_tools=[], max_learnings=8, **nulls)


def test_a_distill_and_a_search_take_nulls(agent):
    assert [write(agent, "/distill")["is_duplicate"] for _ in range(2)] == [False, True]
    agent.work()
    nulls = dict.fromkeys(
        ("entity", "as_of", "since", "detail", "state", "kind", "owner", "due_before", "cursor", "limit")
    )
    assert "zone: 1" in agent.search(ASHGROVE, **nulls)["text"]


@pytest.mark.parametrize("users", [("ann", None), (None, "ann"), ("ann", "bob")])
def test_a_run_that_is_closed_under_another_end_user_is_accepted(agent, users):
    for route, user_id in zip(("/observe", "/reinforce", "/decline"), (*users, users[1]), strict=True):
        write(agent, route, called({"company": ASHGROVE}, {"zone": 1}), user_id=user_id)
    agent.work()
    assert [len(agent.claims(user_id=user)) for user in ("ann", "bob")] == [1, users[0] is None]


def test_a_marker_is_never_a_name_or_a_value(agent, curator):
    declared = {"subject": "company", "args": {"region": "shareable", "token": "secret"}}
    args = {"company": ASHGROVE, "region": "[REDACTED:shareable]", "token": "[REDACTED:secret]"}
    result = {"zone": 1, "area": "[REDACTED]", "contact": "Tom <EMAIL_1>", "keys": ["<SECRET_1>"], "<EMAIL_2>": "owner"}
    blanked = {"subject": "company", "args": {"company": "secret"}}
    tracked = called({"company": "[REDACTED:secret]"}, {"name": "[REDACTED]", "depot": "Leeds"}, blanked)
    shared = called({"company": "[REDACTED:shareable]"}, {"depot": "Leeds"}, {"subject": "company"})
    write(agent, "/observe", called(args, result, declared), tracked, shared)
    agent.work()
    assert known(curator) == {(ASHGROVE, "zone", 1)} and not curator.queue() and not curator.queue(quiet=True)
    assert agent.line("zone")["qualifiers"] == {}


def test_bodies_far_over_djangos_own_limit_are_taken(agent):
    write(agent, "/reinforce", crm({"zone": 1}), context_receipt="é" * 2_000_000)
    agent.work()
    assert known(agent) == {(ASHGROVE, "zone", 1)}


@pytest.mark.parametrize("route", ["/observe", "/reinforce", "/distill"])
def test_an_overloaded_write_is_a_503_and_can_be_sent_again(agent, route, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(backlog, "MOST_JOBS", 0)
        write(agent, route, crm({"zone": 1}), status=503)
    assert not write(agent, route, crm({"zone": 1}))["is_duplicate"]


def test_a_failed_step_costs_nothing_and_a_request_takes_500_steps(agent):
    failed = called({}, None) | {"status": "failed", "error": "x" * 8000}
    write(agent, "/observe", failed, crm({"zone": 1}))
    write(agent, "/observe", *[failed | {"error": None}] * 501, run_id="long", status=422)
    agent.work()
    assert known(agent) == {(ASHGROVE, "zone", 1)}
