import json

import pytest
from django.db import connection

from hyperstruck.errors import NotFound
from tests.curation import scenes
from tests.people import AgentKey
from tests.steps import crm, web


def test_every_claim_is_exported_masked_in_parts_and_audited(org, agent, curator, admin, monkeypatch):
    monkeypatch.setattr("claims.recall.export.AT_A_TIME", 2)
    AgentKey(org, "dispatch").run(crm({"city": "Hull"}))
    agent.run(crm({"city": "Perth"}), web({"port": "Leith"}, "Nobody Known"))
    agent.run(crm({"seat": "4A"}), user_id="ann")
    scenes.route(agent, curator)
    scenes.rejected(agent, curator)

    reply, parts = admin.submit(f"/admin/agents/{agent.id}/", "Export the claims"), []
    for part in reply.streaming_content:
        assert not connection.in_atomic_block
        parts.append(part)
    text = b"".join(parts).decode()
    rows = {row["attribute"]: row for row in map(json.loads, text.splitlines())}
    assert (len(parts), text.count("\n")) == (3, 5) and text == agent.command("export")
    assert {name: row["standing"] for name, row in rows.items()} == {
        **{"city": "in_use", "seat": "in_use", "port": "held", "payment route": "waiting", "county": "rejected"}
    }
    assert "4410" in rows["payment route"]["value"] and "55104410" not in text and "Hull" not in text
    assert "Perth" in rows["city"]["sources"][0]["sentence"] and rows["county"]["decisions"][0]["kind"] == "reject"
    assert [name for name, row in rows.items() if row["end_user"]] == ["seat"]
    assert admin.read("/admin/audit/").count("exported the agent billing") == 2


def test_the_command_makes_no_agent_of_a_mistyped_name(agent):
    agent.name = "biling"
    with pytest.raises(NotFound):
        agent.command("export")
