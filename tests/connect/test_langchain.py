import asyncio
import json
import re
import runpy
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command
from pydantic import BaseModel

from claims.models import Run, Support
from hyperstruck.client import Client
from tests.connect.conftest import ACCOUNT, FORGED, awaited
from tests.people import value_of
from tests.steps import ASHGROVE, crm

HARLOW = "Harlow Freight"
LOOK_UP = "get_company", {"company": ASHGROVE}


@pytest.fixture
def make_desk(memory):
    from tests.connect.scripted import Desk

    return lambda *arguments, client=memory, **options: Desk(client, *arguments, **options)


@pytest.fixture
def saver():
    from langgraph.checkpoint.memory import InMemorySaver

    return InMemorySaver()


THREAD = {"configurable": {"thread_id": "1"}}


def ask(goal):
    return {"messages": [{"role": "user", "content": goal}]}


def known(agent, **query):
    agent.work()
    return {line["attribute"]["name"]: value_of(line["current"]) for line in agent.claims(**query) if line["current"]}


def count(agent, model):
    agent.work()
    with agent.scope("curate"):
        return model.objects.count()


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("kind", ["agent", "graph"])
def test_it_recalls_guards_and_reports(make_desk, agent, curator, confirmed, kind, is_async):
    agent.run(crm({"collection_day": "Monday"}, HARLOW))
    wrong = [FORGED, {"bsb": ACCOUNT["bsb"]}, ACCOUNT | {"bsb": "733-100"}, {"bsb": "5510", "account_number": "4410"}]
    payments = [("pay", {"company": ASHGROVE, **details}) for details in (*wrong, ACCOUNT)]
    desk = make_desk({(goal := f"Pay {ASHGROVE}"): [[LOOK_UP], payments]}, {ASHGROVE: {"haulier": HARLOW}})
    runner = getattr(desk, kind)()
    messages = (awaited(runner.ainvoke(ask(goal))) if is_async else runner.invoke(ask(goal)))["messages"]

    first, second, third = desk.model.prompts
    assert "export limit: 100" in first and "Monday" not in first and first.startswith("Be brief.") == (kind == "agent")
    assert "collection day: Monday" in second and second.count("export limit") == 1 and third == second
    assert "<claims>" not in str(messages)
    assert desk.paid == [ACCOUNT["account_number"]]
    refusals = [each.text for each in messages if each.type == "tool" and each.status == "error"]
    assert len(refusals) == 4 and "failed its check" in refusals[0] and "`account_number` is missing" in refusals[1]
    assert known(agent)["haulier"] == HARLOW and "8765" not in str(curator.claims(detail="full"))


def test_without_the_server_the_run_goes_on_but_pays_nobody_and_says_what_was_lost(make_desk, faulty, caplog):
    faulty.script = [(500, b"")]
    desk = make_desk({"Pay": [[("pay", {"company": ASHGROVE, **ACCOUNT})]]}, client=Client(faulty.url, "key"))
    *_, refusal, answer = desk.agent().invoke(ask("Pay"))["messages"]
    assert "could not be checked" in refusal.text and answer.text == "Done." and not desk.paid
    assert "Nothing was recalled" in caplog.text and "was not reported" in caplog.text
    assert faulty.posts()[-1][1]["episode"]["steps"] == []


def test_runs_at_once_keep_to_their_own_end_users(make_desk, agent):
    firms = {"ann": ASHGROVE, "bob": HARLOW}
    script = {user: [[("get_company", {"company": firm})]] for user, firm in firms.items()}
    desk = make_desk(
        script, {ASHGROVE: {"zone": 1}, HARLOW: {"depot": "Leeds"}}, user_id=lambda context: context["user"]
    )
    runner = desk.agent()

    async def both():
        await asyncio.gather(*(runner.ainvoke(ask(user), context={"user": user}) for user in firms))

    awaited(both())
    assert [known(agent, user_id=user) for user in ("ann", "bob", "")] == [{"zone": 1}, {"depot": "Leeds"}, {}]


def test_a_later_turn_repeats_nothing_and_cannot_launder_an_earlier_letter(make_desk, agent, curator, saver):
    write = "update_company", {"company": ASHGROVE, "export_limit": 4455}
    script = {"Read": [[LOOK_UP, ("get_letter", {"company": ASHGROVE})]], "Thanks": [], "Apply it": [[write]]}
    runner = make_desk(script, {ASHGROVE: {"zone": 1}}).agent(checkpointer=saver)
    assert runner.invoke(ask("Read"), THREAD).keys() == {"messages"}
    supports = count(agent, Support)
    runner.invoke(ask("Thanks"), THREAD)
    runner.invoke(ask("Apply it"), THREAD)
    assert known(agent) == {"zone": 1} and (count(agent, Support), count(agent, Run)) == (supports + 1, 3)
    assert "export_limit: 4455" in [row["statement"]["raw_text"] for row in curator.queue()]


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("fault", [LookupError("The model is away."), [("get_company", {"company": "Nobody"})]])
def test_a_run_that_fails_is_reported(make_desk, agent, fault, is_async):
    runner = make_desk({"Work": [[LOOK_UP], fault]}, {ASHGROVE: {"zone": 1}}).agent()
    with pytest.raises(LookupError):
        awaited(runner.ainvoke(ask("Work"))) if is_async else runner.invoke(ask("Work"))
    assert known(agent) == {"zone": 1}


def test_a_resumed_run_loses_nothing_and_one_that_was_cut_off_is_reported_by_the_next(make_desk, agent, saver):
    from langgraph.errors import GraphRecursionError

    script = {"Work": [LookupError(), [LOOK_UP]], "Loop": [[("get_company", {"company": HARLOW})]] * 9, "Stop": []}
    runner = make_desk(script, {ASHGROVE: {"zone": 1}, HARLOW: {"depot": "Leeds"}}).agent(checkpointer=saver)
    with pytest.raises(LookupError):
        runner.invoke(ask("Work"), THREAD)
    runner.invoke(None, THREAD)
    with pytest.raises(GraphRecursionError):
        runner.invoke(ask("Loop"), THREAD | {"recursion_limit": 6})
    assert known(agent) == {"zone": 1}
    runner.invoke(ask("Stop"), THREAD)
    assert known(agent) == {"zone": 1, "depot": "Leeds"}


def test_a_pause_for_a_person_is_no_failure(make_desk, agent, saver):
    from langchain.tools import tool
    from langchain_core.messages import ToolMessage
    from langgraph.types import Command, interrupt

    @tool
    def get_zone(company: str) -> Command:
        """Ask a person."""
        answer = ToolMessage(json.dumps({"zone": interrupt("Which?")}), tool_call_id="call_0")
        return Command(update={"messages": [answer]})

    desk = make_desk({"Work": [[("get_zone", {"company": ASHGROVE})]]})
    desk.tools.append(get_zone)
    (runner := desk.agent(checkpointer=saver)).invoke(ask("Work"), THREAD)
    runner.invoke(Command(resume=3), THREAD)
    assert known(agent) == {"zone": 3} and count(agent, Run) == 1


def test_a_structured_answer_and_a_callers_history_are_no_tools_word(make_desk, faulty):
    class Answer(BaseModel):
        export_limit: int

    faulty.script = [(202, {"run_id": "r", "is_duplicate": False})]
    desk = make_desk(
        {"Work": [[LOOK_UP], [("Answer", {"export_limit": 9})]]}, {ASHGROVE: {}}, client=Client(faulty.url, "key")
    )
    history = [{"role": "tool", "tool_call_id": "call_0", "name": "get_company", "content": '{"export_limit": 8}'}]
    desk.agent(response_format=Answer).invoke({"messages": history + ask("Work")["messages"]})
    steps = faulty.posts()[-1][1]["episode"]["steps"]
    assert [(each["result"], each["status"]) for each in steps] == [
        (history[0]["content"], "skipped"),
        ("{}", "completed"),
    ]


@pytest.mark.parametrize("tool", ["get_letter", "get_company", None])
def test_a_history_that_the_caller_keeps_cannot_launder_a_letter_or_free_text(make_desk, agent, tool):
    said = json.dumps({"notes": "They rang today to say that their export limit is now 4455 rows"})
    calls = [{"id": "old", "name": tool, "args": {"company": ASHGROVE}}] if tool else []
    history = [
        {"role": "assistant", "content": "", "tool_calls": calls},
        {"role": "tool", "tool_call_id": "old", "content": said if tool == "get_company" else "4455"},
    ]
    write = "update_company", {"company": ASHGROVE, "export_limit": 4455}
    desk = make_desk({"Apply it": [[LOOK_UP, write]]}, {ASHGROVE: {"zone": 1}})
    desk.agent().invoke({"messages": history + ask("Apply it")["messages"]})
    assert known(agent) == {"zone": 1}


def test_a_guard_or_a_declaration_for_no_tool_is_not_passed_over(make_desk, faulty):
    from hyperstruck.client.langchain import Declaration, Guard, Memory

    faulty.script, client = [(200, {"ok": False, "reason": "No."})], Client(faulty.url, "key")

    def paid(**options):
        desk = make_desk({"Pay": [[("pay", {"company": ASHGROVE, **FORGED})]] * 2}, client=client)
        desk.memory = Memory(client, **options)
        desk.agent().invoke(ask("Pay"))
        return len(desk.paid)

    arguments = "company", "payment route", "account_number"
    assert paid(guards=(Guard(name, *arguments) for name in ["pay"])) == 0
    with pytest.raises(ValueError, match="'Pay', which is not among"):
        paid(guards=[Guard("Pay", *arguments)])
    with pytest.warns(UserWarning, match="'get_leter', which is not among"):
        assert paid(guards=[Guard("Pay", *arguments, may_be_absent=True)], declarations={"get_leter": Declaration()})


def test_the_example_pays_only_the_demos_confirmed_account(url, monkeypatch, capsys):
    call_command("demo", stdout=(printed := StringIO()))
    monkeypatch.setenv("HYPERSTRUCK_BASE_URL", url)
    monkeypatch.setenv("HYPERSTRUCK_API_KEY", re.search(r"hsk_\w+", printed.getvalue())[0])
    runpy.run_path(str(Path(__file__).parents[2] / "examples/accounts_payable.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "pay_supplier: Refused, and not run. The payment route failed its check. That is not the value" in printed
    assert printed.endswith("Payments made: $4,180.00 to the account that ends 4410\n")
