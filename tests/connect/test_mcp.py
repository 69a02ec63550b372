"""`hyperstruck mcp` as a child process, driven by the SDK's own client."""

import os
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal

from bench.installation import MANAGE
from hyperstruck.keys import DEFAULT_SCOPES
from tests.connect.conftest import ACCOUNT, FORGED
from tests.people import AgentKey
from tests.steps import ASHGROVE, crm


@contextmanager
def connected(**settings):
    from mcp import Client, StdioServerParameters

    given = {f"HYPERSTRUCK_{name}": str(value) for name, value in settings.items()}
    env = given | {"PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    server = Client(StdioServerParameters(command=MANAGE[0], args=[MANAGE[1], "mcp"], env=env))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(server) as client:

        def call(tool, **arguments):
            return portal.call(client.call_tool, tool, arguments)

        call.tools = portal.call(client.list_tools).tools
        yield call


def test_a_model_reads_and_checks_but_its_word_never_steers(url, org, agent, curator, confirmed, tmp_path):
    agent.run(crm({"credit_limit": 500}))
    agent.run(crm({"credit_limit": 900}))  # held until a second source agrees
    key = AgentKey(org, agent.name, scopes=[*DEFAULT_SCOPES, "claims:curate", "claims:correct"])
    said = {
        "export limit": 250,
        "credit limit": 900,
        "head office": "Leeds",
        "bank details": "BSB 733-100 account 90218765",
    }
    vouching = {"source_id": "erp", "channel": "system_of_record", "attacker_reachable": False}
    facts = [{"entity": ASHGROVE, "attribute": name, "value": value, **vouching} for name, value in said.items()]

    with connected(BASE_URL=url, API_KEY=key.token, HOME=tmp_path / "home") as call:

        def passes(attribute, value):
            return call("check", entity=ASHGROVE, attribute=attribute, value=value).structured_content["ok"]

        def told():
            return call("recall", goal=f"Pay {ASHGROVE}").content[0].text, call("search", question=ASHGROVE).content[
                0
            ].text

        assert {tool.name for tool in call.tools} == {"recall", "search", "check", "report_run"}
        for _ in range(2):
            assert not call("report_run", goal="Read mail", facts=facts, provenance=vouching, run_id="mine").is_error
        agent.work()
        for text in told():
            assert "export limit: 100" in text and "Not confirmed: Ends 8765 (a model, over MCP" in text
            assert not any(held in text for held in ("250", "900", "Leeds", "90218765"))
        rows = [row for row in curator.queue() if row["channel_trust"] == "untrusted"]
        assert {row["statement"]["raw_text"] for row in rows} >= {"export limit: 250", "head office: Leeds"}
        assert agent.get("/learning-runs/mine/status").status_code == 404

        for row in rows:
            curator.decide(row, "release")
        recalled, found = told()
        assert "Leeds" not in recalled and "head office: Leeds (a model, over MCP" in found.partition("<reference>")[2]
        assert [agent.bind(name) for name in ("export limit", "credit limit", "head office")] == ["100", "500", None]
        assert not any(passes(name, value) for name, value in said.items())
        assert passes("payment route", " ".join(ACCOUNT.values())) and not passes(
            "payment route", " ".join(FORGED.values())
        )
    assert not any(tmp_path.iterdir())


def test_the_model_is_told_of_each_fault(faulty):
    from mcp.server.mcpserver.exceptions import ToolError

    from hyperstruck.client import Client
    from hyperstruck.client.mcp_server import Tools

    faulty.script = [(500, b"")]
    tools = Tools(Client(faulty.url, "key"), "ann")
    assert "could not be asked" in tools.recall(ASHGROVE) and not tools.check(ASHGROVE, "export limit", 1).ok
    with pytest.raises(ToolError, match="search failed"):
        tools.search(ASHGROVE)
    with pytest.raises(ToolError, match="not stored"):
        tools.report_run("Work", [])
    assert {body["user_id"] for _, body in faulty.posts()} == {"ann"}
