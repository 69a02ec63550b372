import json
from io import StringIO
from unittest.mock import Mock

import pytest
from django.core.management import CommandError, call_command

from claims.importing import files
from claims.importing.records import Defaults, runs_in
from hyperstruck import bells
from hyperstruck.boundaries import tenant_models
from hyperstruck.home import home
from hyperstruck.models import Job
from hyperstruck.organizations import agents_named
from hyperstruck.rows import fetch
from tests.connect.conftest import FORGED
from tests.people import value_of
from tests.steps import ASHGROVE, crm, episode, erp, step, web

FIRM = "Müller Logistik"
ARGS, RESULT = {"company": FIRM}, json.dumps({"export_limit": 100})
CALLED = {"name": "get_company", "arguments": json.dumps(ARGS)}
ASKED = {"role": "user", "content": "Look it up"}
CHAT = [
    ASKED,
    {"role": "assistant", "content": None, "tool_calls": [{"id": "c", "type": "function", "function": CALLED}]},
    {"role": "tool", "tool_call_id": "c", "content": RESULT},
]
ITEMS = [
    {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Look it up"}]},
    {"type": "reasoning", "summary": []},
    {"type": "function_call", "id": "fc", "call_id": "c", **CALLED},
    {"type": "function_call_output", "call_id": "c", "output": RESULT},
]
BLOCKS = [
    ASKED,
    {"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "get_company", "input": ARGS}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": RESULT}]},
]
FUNCTIONS = [
    ASKED,
    {"role": "assistant", "function_call": CALLED},
    {"role": "function", "name": "get_company", "content": RESULT},
]
RUNS = [episode(crm({"zone": number}, FIRM), run_id=f"r{number}") for number in range(3)]


def lines(records):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records)


def everything(agent):
    """As a set, since the order of rows changes with a query's plan."""
    with agent.scope("curate"):
        rows = {row for model in tenant_models() for row in fetch(f"SELECT t::text FROM {model._meta.db_table} t")}
    stored = {path for store in ("keys", "blobs") for path in (home() / store).rglob("*")}
    return rows | stored | set(Job.objects.filter(organization_id=agent.org.id).values_list())


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="runs.json"):
        (tmp_path / name).write_bytes(text.encode(encoding, "surrogateescape"))
        return tmp_path / name

    return save


@pytest.fixture
def read(saved):
    """Each run's episode, and each fault's line and cause."""

    def runs(*content):
        with saved(*content).open("rb") as file:
            found = list(runs_in(files.values_in(file, lambda _: None), Defaults("billing", False, None)))
        return [
            (at, run.cause) if isinstance(run, files.Fault) else json.loads(run.body)["episode"] for at, run in found
        ]

    return runs


@pytest.mark.parametrize("messages", [CHAT, ITEMS, BLOCKS, FUNCTIONS])
def test_each_kind_of_log_gives_the_same_run_however_it_is_laid_out(read, messages):
    (run,) = read(json.dumps(CHAT))
    called = {"id": "1", "name": "get_company", "args": ARGS, "status": "completed", "result": RESULT}
    assert (run["goal"], run["steps"]) == ("Look it up", [called])
    for text in (
        json.dumps(messages, indent=2),
        lines(messages),
        json.dumps({"input": messages[:1], "output": messages[1:]}),
    ):
        assert read(text) == [run]
    for text in lines([messages] * 2), json.dumps([messages] * 2), json.dumps([{"messages": messages}] * 2, indent=1):
        assert read(text) == [run, run]


def test_an_error_an_unanswered_call_and_a_result_without_its_call_give_no_ordinary_claim(read):
    failed = {"role": "user", "content": [BLOCKS[2]["content"][0] | {"is_error": True}]}
    (run,) = read(json.dumps([*BLOCKS[:2], failed, CHAT[2], BLOCKS[1]]))
    assert [each["status"] for each in run["steps"]] == ["failed", "completed", "skipped"]
    assert run["steps"][1]["declared_sensitivity"]["provenance"]["channel"] == "unknown"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_episodes_are_read_in_any_layout_and_encoding_wherever_a_block_ends(read, encoding, monkeypatch):
    wanted = json.loads(json.dumps(RUNS))
    for block in (61, 83, 2**20):
        monkeypatch.setattr(files, "BLOCK", block)
        for text in (
            lines(RUNS).replace("\n", "\r\n\r\n"),
            json.dumps(RUNS, indent=2),
            lines({"episode": e} for e in RUNS),
        ):
            assert read(text, encoding) == wanted


def test_a_character_that_the_sample_cuts_in_two_is_read_whole(read, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 100)
    for before in range(385, 391):
        goal = "x" * before + "東京"
        assert read(lines([{"goal": goal, "outcome": {"is_success": True}}]))[0]["goal"] == goal


def test_a_record_that_is_cut_anywhere_loses_no_other(read, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 100)
    first, second, third = (json.dumps(run) for run in RUNS)
    for cut in range(1, len(second), 3):
        for text, line in (f"{first}\n{second[:cut]}\n{third}", 2), (f"[\n {first},\n {second[:cut]}\n {third}\n]", 3):
            before, (at, cause), after = read(text)[:3]
            assert (before["run_id"], at, after["run_id"]) == ("r0", line, "r2") and "not JSON" in cause


def test_a_conversation_with_a_broken_message_is_left_out_whole(read):
    assert [at for at, _ in read(lines(CHAT[:1]) + '{"role": \n' + lines(CHAT[1:]))] == [2, 1]
    assert len(read("Exported today\n" + json.dumps(CHAT))[1]["steps"]) == 1
    *faults, whole = read(json.dumps(CHAT)[:-30] + "\n" + json.dumps(CHAT))
    assert [at for at, _ in faults] == [1, 1] and len(whole["steps"]) == 1


def test_a_large_file_is_not_read_ahead_and_a_run_has_a_limit(saved, read, monkeypatch, settings):
    monkeypatch.setattr(files, "BLOCK", 1000)
    with saved(json.dumps(RUNS * 1000)).open("rb") as file:
        runs = runs_in(files.values_in(file, lambda _: None), Defaults("billing", False, None))
        assert next(runs)[1].run_id == "r0" and file.tell() < 50_000 and len(list(runs)) == 2999
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 5000
    (_, cause), after = read(lines([{"steps": "x" * 50_000}, RUNS[0]]))
    assert "over the limit" in cause and after["run_id"] == "r0"


def test_bad_records_are_named_the_rest_are_read_and_a_second_import_changes_nothing(agent, saved):
    own = {"agent_name": "elsewhere", "user_id": "ann", "episode": episode(crm({"depot": "Leeds"}))}
    bad = '{"run_id": \n' + lines([{"run_id": "x", "goal": "", "steps": []}, {"rows": []}, 7])
    path = saved(lines([{"messages": BLOCKS}]) + bad + lines([own]))

    def imported(ending):
        with pytest.raises(CommandError, match=ending):
            call_command(
                "import", path, "--date=2026-10-04", org=agent.org.name, agent=agent.name, stdout=(out := StringIO())
            )
        return out.getvalue().splitlines()

    causes = ["It is not JSON", "outcome: Field required", "It is no run", "It is not an object"]
    for number, (said, cause) in enumerate(zip(imported("2 new, 4 failed"), causes, strict=True), 2):
        assert said.startswith(f"{path}:{number}: failed. {cause}")
    (line,) = agent.claims()
    assert (line["entity"]["name"], value_of(line["current"]), line["current"]["valid_from"][:10]) == (
        FIRM,
        100,
        "2026-10-04",
    )
    assert value_of(agent.line("depot", user_id="ann")["current"]) == "Leeds"
    stored = everything(agent)
    imported("2 already there, 4 failed")
    assert everything(agent) == stored


def test_an_empty_file_has_no_runs_and_an_unknown_role_is_refused(read):
    assert read("") == read("[]") == []
    assert "Message 2 has a `role`" in read(json.dumps([ASKED, CHAT[2] | {"role": "Tool"}]))[0][1]


def test_a_body_for_another_agent_needs_the_operators_word(read):
    assert "--agent" in read(lines([{"agent_name": "elsewhere", "episode": RUNS[0]}]))[0][1]


def test_a_value_is_followed_through_a_run_of_over_500_steps(agent, saved):
    write = step("update_company", {"company": ASHGROVE, "export_limit": 4455}, {"export_limit": 4455}, "company")
    run = episode(web({"export_limit": 4455}), *[{"id": "w", "name": "wait"}] * 500, write, crm({"zone": 1}))
    assert agent.command("import", saved(lines([run, [ASKED]]))) == "1 new, 1 with no tool call.\n"
    assert [line["attribute"]["name"] for line in agent.claims()] == ["zone"]


def test_a_dry_run_shows_the_claims_and_the_queue_and_leaves_nothing(org, agent, saved):
    agent.run(crm({"zone": 1, "delivery_address": "12 Quay Street, Hobart"}))
    waiting = agent.report(crm({"depot": "Leeds"}))["run_id"]
    flips = [source({"status": word}) for source, word in [(crm, "active"), (erp, "paused")] * 3]
    said = crm({"zone": 2, "delivery_address": "3 Dock Road, Burnie", **FORGED}), web({"fleet": "40\x1b[2J trucks"})
    path = saved(lines(episode(each) for each in (*said, *flips)))

    before = everything(agent)
    printed = agent.command("import", path, "--dry-run")
    assert f"  {ASHGROVE}, zone: 2\n" in printed.partition("Queue")[0] and "90218765" not in printed
    assert f"Queue: payment routes to confirm (1)\n  {ASHGROVE}, payment route: Ends 8765\n" in printed
    assert f"Queue: protected changes (1)\n  {ASHGROVE}, delivery address: 3 Dock Road, Burnie\n" in printed
    assert f"Queue: held (1)\n  {ASHGROVE}, fleet: 40" in printed and "\x1b" not in printed
    call_command("import", path, "--dry-run", org=org.name, agent="new", stdout=StringIO())
    assert everything(agent) == before and [each.name for each in agents_named(org.name, None)] == [agent.name]
    agent.work()
    assert agent.status(waiting)["claim_count"] == 1


def test_calls_that_cannot_be_told_apart_do_not_get_each_others_results(read):
    calls = [{"function": {"name": "get_company", "arguments": {"company": name}}} for name in (FIRM, ASHGROVE)]
    results = [{"role": "tool", "name": "get_company", "content": text} for text in (RESULT, "{}")]
    (run,) = read(json.dumps([ASKED, {"role": "assistant", "tool_calls": calls}, *results, *FUNCTIONS[1:]]))
    done = [(each["name"], each["args"]) for each in run["steps"] if each["status"] == "completed"]
    assert done == [("unknown", {}), ("unknown", {}), ("get_company", ARGS)]


@pytest.mark.parametrize("status", ["error", "failed", "incomplete"])
def test_a_result_whose_status_is_bad_has_failed(read, status):
    (run,) = read(json.dumps([*CHAT[:2], CHAT[2] | {"status": status}]))
    assert run["steps"][0]["status"] == "failed"


def test_the_commands_need_no_redis(agent, saved, monkeypatch):
    monkeypatch.setattr(bells, "cache", redis := Mock(**{"add.return_value": False}))
    assert agent.command("import", saved(lines(RUNS))) == "3 new.\n"
    assert "1 stored" in agent.command("ingest", saved(f"company,zone\n{ASHGROVE},4\n", name="zones.csv"))
    assert not redis.mock_calls
