"""Erasing a source, an end user, an agent and an organization."""

from uuid import uuid4

from claims.erasure.tables import models_with
from hyperstruck.boundaries import tenant_models
from hyperstruck.keys import SCOPES
from hyperstruck.models import Organization, Role, User
from hyperstruck.organizations import add_member
from hyperstruck.scope import end_user_key
from tests.curation import scenes
from tests.erasure.asking import counts, delete_agent, erase_end_user, withdraw, withdraw_source
from tests.erasure.search import as_superuser, marker
from tests.markup import form_in, text_of
from tests.notices.rows import fill_notices
from tests.people import PASSWORD, AgentKey, Member, code, new_organization, ok
from tests.steps import ASHGROVE, crm, erp, source, web

# Each tenant table, by the module that takes a document's or an entity's rows out of it.
COVERED = {
    "claims/erasure/evidence.py": "Claim Support Retirement Decision Line SupportEdge",
    "claims/erasure/names.py": "Entity Term Resemblance Duplicate Proposal Attribute",
    "claims/erasure/traces.py": "Run Offer Spool",
    "documents/withdrawal.py": "Document Version Text Unit Passage Submission",
    "triggers on claims and lines": "Source ValueWord",
    "none, since it holds only ids and the webhooks' addresses": "Notice Mailbox Webhook Delivery",
    "none, since it holds nothing that a source said": "Space Agent Activity AuditEvent Erasure Tombstone ToolProfile",
}


def rows_where(column, value):
    sql = "SELECT table_name FROM information_schema.columns WHERE table_schema = 'public' AND column_name = %s"
    tables = [table for (table,) in as_superuser(sql, [column])]
    return {t for t in tables if as_superuser(f"SELECT FROM {t} WHERE {column} = %s LIMIT 1", [value])}


def fill(agent, curator, word):
    """Something in every table."""
    agent.run(crm({"city": "Perth", "motto": word}), web({"city": word}))
    for scene in (scenes.look_alikes, scenes.proposal, scenes.profile):
        scene(agent, curator)
    agent.upload("d", f"Company: {word}\nDock: 4\nGate: 2")
    agent.upload("d", f"Company: {word}\nDock: 4", relation="replaces", complete_scopes=word)
    agent.upload("gone", "Dock: 4")
    withdraw(agent, "gone")
    agent.resolve(ASHGROVE)
    fill_notices(agent, curator)
    curator.release_all()
    agent.report(crm({"size": word}))


def test_erasure_knows_of_every_tenant_table():
    """A new table must be emptied by a withdrawal and an entity's erasure, or hold nothing for them to reach."""
    assert {model.__name__ for model in tenant_models()} == set(" ".join(COVERED.values()).split())
    assert {model.__name__ for model in set(tenant_models()) - set(models_with("organization_id"))} == {"Erasure"}


def test_all_that_a_source_said_is_withdrawn(agent, eraser, search):
    name, *words = [marker() for _ in range(5)]
    theirs, metadata = source(name), {"channel": "document_store", "source_id": name}
    agent.run(theirs({"city": "Perth", "motto": words[0]}), erp({"city": "Perth"}))
    agent.run(theirs({"size": words[1]}), user_id="a")
    agent.upload("d", f"Company: {words[2]}\nDock: 4", metadata)
    agent.report(theirs({"gate": words[3]}))
    ok(agent.put("waits", f"Company: {words[3]}\nDock: 4", metadata), 202)

    dry = withdraw_source(eraser, f"declared:{name.lower()}", "dry_run=true")
    receipt = withdraw_source(eraser, f"declared:{name.lower()}")
    agent.work()
    agent.run(theirs({"city": "Perth", "motto": words[0]}))
    assert search(name, *words) == set() and agent.bind("city") == "Perth"
    assert counts(dry) == counts(receipt) and (counts(receipt)["text"], receipt["counts"]["surviving"]) == (3, 1)
    assert agent.document("waits")["reason"] == "Its source was withdrawn while it waited."
    assert code(eraser.post(f"{agent.path}/sources/withdrawal", {"source": "nobody\0"})) == (404, "not_found")
    agent.run(theirs({"motto": "Onward"}))
    assert agent.bind("motto") == "Onward"


def test_an_end_user_is_erased_across_agents(org, agent, curator, admin, search):
    other, run_id = AgentKey(org, "dispatch"), marker()
    words = user, firm, field, value, note, waits = [marker() for _ in range(6)]
    agent.run(crm({"city": "Perth"}), crm({"seat": "4A"}, company="Oak"))
    agent.run(crm({"seat": "9C"}, company="Oak"), user_id="b")
    steps = crm({field: value, "name": f"{ASHGROVE} {value}"}), crm({"dock": 4}, company=firm), web({"size": value})
    for each in (agent, other):
        each.run(*steps, run_id=run_id, user_id=user)
        each.resolve(firm, user_id=user)
    agent.distill({"id": value, "source_ref": firm, "content": f"Company: {firm}\nGate: {value}"}, user_id=user)
    ok(curator.decide(curator.queue()[0], "release", note=note))
    agent.report(crm({"gate": waits}), user_id=user)

    partial = erase_end_user(AgentKey(org, agent.name, SCOPES), user, "dry_run=true")
    assert "other_agents" in partial["not_reached"] and partial["agent_ids"] == [str(agent.id)]
    receipt = erase_end_user(admin, user)
    assert search(run_id, *words) == set() and receipt["cancelled_jobs"] == 1 and len(receipt["agent_ids"]) == 2
    assert rows_where("end_user", end_user_key(user)) == {"hyperstruck_job"}  # the cancelled one

    assert agent.report(*steps, run_id=run_id, user_id=user)["is_duplicate"]
    agent.run(*steps, user_id=user)
    assert search(run_id, *words) == set()
    assert agent.bind("city") == "Perth"
    assert "9C" in agent.told("Oak", user_id="b")
    assert counts(erase_end_user(admin, "nobody")) == {"text": 0, "search_index": 0, "claims": 0}


def test_a_deleted_agent_leaves_only_its_receipts(org, agent, curator, admin, search):
    word, other, for_all = marker(), AgentKey(org, "dispatch"), AgentKey(org, agent.name, SCOPES, for_all=True)
    other.run(crm({"city": "Leeds"}))
    stored = search.files("blobs"), search.files("keys/documents"), search.files("keys/jobs"), search.vectors()
    fill(agent, curator, word)
    assert rows_where("agent_id", agent.id) >= {model._meta.db_table for model in models_with("agent_id")}
    assert code(for_all.post(f"{agent.path}/erasure", b"")) == (403, "person_required")

    dry, receipt = delete_agent(admin, "dry_run=true"), delete_agent(admin)
    assert counts(dry) == counts(receipt) and receipt["is_complete"] and receipt["cancelled_jobs"] >= 1
    assert rows_where("agent_id", agent.id) == set() == search(word)
    assert stored == (
        search.files("blobs"),
        search.files("keys/documents"),
        search.files("keys/jobs"),
        search.vectors(),
    )
    assert agent.get("/agents").status_code == 401 and other.bind("city") == "Leeds"
    assert ok(admin.get(f"/org/erasures/{receipt['id']}")) == receipt == ok(admin.get("/org/erasures"))["items"][0]
    assert curator.get(f"/org/erasures/{receipt['id']}").status_code == 404

    episode = {"run_id": uuid4().hex, "goal": "", "steps": [crm({"motto": word})], "outcome": {"is_success": True}}
    assert for_all.post("/observe", {"agent_name": agent.name, "episode": episode}).status_code == 404
    assert AgentKey(org, agent.name).id != agent.id and for_all.report(crm({"dock": 4}))


def test_a_deleted_organization_leaves_only_its_receipts(org, agent, curator, admin, search):
    word, owner, elsewhere = marker(), Member(org, Role.OWNER, agent).sign_in(), new_organization()
    add_member(organization=elsewhere, email=admin.user.email, password=PASSWORD, role=Role.VIEWER)
    stored = search.files("blobs"), search.files("keys/documents"), search.files("keys/jobs")
    fill(agent, curator, word)
    preview = owner.get("/erasure/organization/")
    assert "2 accounts of members" in text_of(preview)
    action, values = form_in(preview, "Delete")
    done = owner.client.post(action, values | {"name": org.name}, follow=True)

    assert rows_where("organization_id", org.id) == {"hyperstruck_erasure"} and search(word, org.name) == set()
    assert stored == (search.files("blobs"), search.files("keys/documents"), search.files("keys/jobs"))
    assert not Organization.objects.filter(id=org.id).exists()
    people = {owner.user.id, admin.user.id, curator.user.id}
    assert set(User.objects.filter(id__in=people).values_list("id", flat=True)) == people - {curator.user.id}
    assert done.status_code == 200 and "Key destroyed" in text_of(done) and org.name not in done.text
    assert admin.get(done.redirect_chain[-1][0]).status_code == 404
