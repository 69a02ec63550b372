"""An old backup brings back nothing that has been erased since."""

import shutil
from dataclasses import replace

import pytest

from claims.erasure.actions import delete_organization
from hyperstruck.access import person_of
from hyperstruck.errors import Refusal
from hyperstruck.keys import SCOPES
from hyperstruck.launcher.services import close_connections
from tests.erasure.asking import delete_agent, erase_end_user, erase_entity, withdraw
from tests.erasure.search import marker
from tests.people import AgentKey, Member, new_organization
from tests.recovery.machine import quote_of, sql
from tests.steps import crm


def rows_with(*words):
    tables = sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    search = " UNION ".join(f"SELECT '{table}' FROM {table} t WHERE t::text ~* %(words)s" for (table,) in tables)
    return sql(search, {"words": "|".join(words)})


def files_of(document, folder):
    return list(folder.rglob(f"{document['id'].replace('-', '')}*"))


def test_every_kind_of_erasure_holds_on_this_machine_and_on_a_new_one(machine):
    agent, words = machine.set_up(), [marker() for _ in range(6)]
    eraser, admin = AgentKey(agent.org, agent.name, SCOPES), Member(agent.org, "admin", agent).sign_in()
    other, tenant = AgentKey(agent.org, "other"), AgentKey(new_organization(), "billing")
    document = agent.upload("secret", f"Company: Kelmere\nMotto: {words[0]}")
    citation = agent.line("motto")["current"]["citation"]
    agent.run(crm({"seats": 4}, words[1]))
    agent.run(crm({"seat": words[2]}), user_id="a")
    other.run(crm({"motto": words[3]}))
    tenant.run(crm({"motto": words[4]}))
    agent.report(crm({"meal": words[5]}), user_id="a", run_id="waiting")
    machine.back_up()
    assert all(map(rows_with, words[:5])) and files_of(document, machine.backups / "keys")

    withdraw(eraser, "secret")
    erase_entity(eraser, words[1])
    erase_end_user(admin, "a")
    delete_agent(Member(agent.org, "admin", other).sign_in())
    owner = person_of(Member(tenant.org, "owner", tenant).membership)
    delete_organization(person=replace(owner, has_just_signed_in=True)).carry_out()
    agent.upload("later", "Company: Kelmere\nDock: 4")
    withdraw(eraser, "later")

    def assert_erased(said):
        assert ("Erasures applied again: 6," in said, "No faults found." in said) == (True, True), said
        assert agent.report(crm({"meal": words[5]}), user_id="a", run_id="waiting")["is_duplicate"]
        agent.work()
        assert (rows_with(*words), agent.cite(citation)["outcome"]) == ([], "withdrawn")
        assert files_of(document, machine.blobs) + files_of(document, machine.keys) == []
        assert "Albany" in quote_of(agent, "home port")

    assert_erased(machine.restore("--replace"))  # whose copy of the keys still has that document's
    machine.back_up("--keys-only")
    assert files_of(document, machine.backups / "keys") == []
    machine.lose()
    assert_erased(machine.restore())


def test_a_database_that_was_put_back_by_other_means_is_found_out_and_erased_again(machine):
    agent, word = machine.set_up(), marker()
    eraser = AgentKey(agent.org, agent.name, SCOPES)
    agent.upload("secret", f"Company: Kelmere\nMotto: {word}")
    close_connections()
    machine.as_superuser("CREATE DATABASE snapshot TEMPLATE wrecked")
    withdraw(eraser, "secret")
    assert machine.run("reapply") == ""
    machine.back_up("--keys-only")
    machine.new_database("TEMPLATE snapshot")
    with pytest.raises(Refusal, match="Faults found"):
        machine.run("verify")
    assert rows_with(word) and "older than 1 erasures" in machine.run("reapply")
    assert (rows_with(word), "No faults found." in machine.run("verify")) == ([], True)

    shutil.rmtree(machine.keys / "erasures")
    with pytest.raises(Refusal, match="is newer than the key store"):
        machine.back_up()
