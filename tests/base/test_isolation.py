"""Raw SQL under the application's role: no filter of the application's is involved."""

from itertools import product

import pytest
from django.db import DatabaseError, connection, transaction

from hyperstruck.boundaries import tenant_models
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped
from tests.curation import scenes
from tests.notices.rows import fill_notices
from tests.people import AgentKey, new_organization
from tests.steps import ASHGROVE, crm, web

TENANT_TABLES = sorted(model._meta.db_table for model in tenant_models())
ORGANIZATION_TABLES = ["hyperstruck_erasure", "hyperstruck_agent", "hyperstruck_auditevent", "hyperstruck_space"]
ORGANIZATION_TABLES += ["claims_webhook", "claims_delivery", "claims_mailbox"]
AGENT_TABLES = [table for table in TENANT_TABLES if table not in ORGANIZATION_TABLES]
EVIDENCE = [
    "claims_support",
    "claims_decision",
    "claims_offer",
    "claims_retirement",
    "record_support_edges",
    "documents_text",
    "documents_unit",
    "documents_version",
]


def fill(agent, curator, user_id=None):
    steps = crm({"export_limit": 100}), web({"export_limit": 5000}), web({"city": "Leeds"}, "Kelmere")
    agent.run(*steps, user_id=user_id)
    curator.release_all()
    scenes.profile(agent, curator)
    agent.run(web({"fax": "withheld"}), user_id=user_id)
    item = {"id": "1", "source_ref": "notes", "channel": "document_store", "content": "Company: Norwell\nDock: 4"}
    agent.distill(item, user_id=user_id)
    query = f"?user_id={user_id}" if user_id else ""
    agent.put(f"notes{query}", "Company: Norwell\nGate: 2", relation="replaces", complete_scopes="Norwell")
    agent.work()
    agent.run(*(crm({"stage": stage}, "Ashgrove Frieght") for stage in "abab"), user_id=user_id)
    agent.resolve(ASHGROVE, user_id=user_id)
    agent.report(user_id=user_id)
    fill_notices(agent, curator)


@pytest.fixture
def filled(agent, curator):
    agent.upload("gone", "Nothing.")
    agent.client.delete(f"{agent.path}/documents/gone")
    fill(agent, curator)


def with_rows(tables):
    return [table for table in tables if fetch(f"SELECT 1 FROM {table} LIMIT 1")]


def dump(tables):
    return str([fetch(f"SELECT t::text FROM {table} t") for table in tables])


def refused(sql, params=(), *, because):
    with pytest.raises(DatabaseError, match=because), transaction.atomic():
        fetch(sql, params)


def test_only_the_tables_that_establish_a_scope_are_unguarded(services):
    unguarded = "SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace"
    assert {name for (name,) in fetch(f"{unguarded} AND NOT relforcerowsecurity")} == {
        *("hyperstruck_user", "hyperstruck_user_groups", "hyperstruck_user_user_permissions", "django_session"),
        *("account_emailaddress", "account_emailconfirmation", "hyperstruck_organization", "hyperstruck_membership"),
        *("auth_group", "auth_group_permissions", "auth_permission", "django_content_type", "django_migrations"),
        *("hyperstruck_masterkey", "hyperstruck_invitation"),
        *("mfa_authenticator", "socialaccount_socialaccount", "socialaccount_socialapp", "socialaccount_socialtoken"),
        *("guardian_groupobjectpermission", "guardian_userobjectpermission", "hyperstruck_apikey", "hyperstruck_job"),
    }


def test_no_scope_no_rows_even_on_the_connection_that_just_had_one(agent, filled):
    with agent.scope("ingest"):
        assert with_rows(TENANT_TABLES) == TENANT_TABLES
    assert with_rows(TENANT_TABLES) == []


def test_another_agent_or_organization_sees_no_row(org, agent, filled):
    for purpose in Purpose:
        with AgentKey(org, "dispatch").scope(purpose):
            assert with_rows(AGENT_TABLES) == []
        with scoped(Scope(new_organization().id, (agent.id,), purpose)):
            assert with_rows(AGENT_TABLES) == []
            assert str(org.id) not in dump(ORGANIZATION_TABLES)


def test_another_end_user_sees_no_row(agent, curator):
    fill(agent, curator, "a")
    for purpose, other in product(["steer", "read", "ingest"], ["b", None]):
        only_the_workers = {
            "claims_attribute",
            "claims_activity",
            "claims_source",
            "claims_toolprofile",
            "claims_notice",
        }
        shared = {"claims_run", *(only_the_workers if purpose == "ingest" else ())}
        with agent.scope(purpose, other):
            assert set(with_rows(AGENT_TABLES)) == shared


def test_each_purpose_sees_only_its_claims(agent, filled):
    def seen(purpose):
        with agent.scope(purpose):
            rows = dump(AGENT_TABLES)
            supports = len(fetch("SELECT 1 FROM claims_support"))
        return [word for word in ('""number"": 5000', "Leeds", "withheld", "fax") if word in rows], supports

    assert seen("steer") == ([], 7)
    assert seen("read") == (['""number"": 5000', "Leeds"], 9)
    assert seen("curate") == (['""number"": 5000', "Leeds", "withheld", "fax"], 10)


def test_rows_cannot_be_written_into_or_pointed_at_another_scope(org, agent, filled):
    other = AgentKey(org, "dispatch")
    other.run(crm({"city": "Perth"}))
    with agent.scope("ingest"):
        refused("UPDATE claims_entity SET agent_id = %s", [other.id], because="row-level security")
        refused("UPDATE claims_term SET entity_id = %s", [other_entity(other)], because="foreign key")
    with agent.scope("ingest", "a"):
        refused("UPDATE claims_entity SET name = 'mine'", because="row-level security")
    with agent.scope("read"):
        refused("UPDATE claims_line SET state = 'ended'", because="row-level security")
        assert fetch("DELETE FROM claims_line RETURNING 1") == []


def other_entity(other):
    with other.scope("ingest"):
        return fetch("SELECT id FROM claims_entity")[0][0]


def test_evidence_is_only_appended(agent, filled):
    for table in [*EVIDENCE, "hyperstruck_auditevent"]:
        with agent.scope("curate"):
            refused(f"UPDATE {table} SET id = gen_random_uuid()", because="Cannot update")
            refused(f"DELETE FROM {table}", because="Cannot delete")
            refused(f"TRUNCATE {table}", because="permission denied")


def test_an_erasure_alone_may_delete_and_still_may_not_update(agent, filled):
    with agent.scope("curate"):
        refused("DELETE FROM claims_claim", because="Cannot delete")
    with agent.scope("erase"):
        refused("UPDATE claims_support SET start = 9", because="Cannot update")
        assert len(fetch("DELETE FROM claims_support RETURNING 1")) == 10


def test_the_reachable_mark_is_permanent_and_nothing_shares_a_claim(agent, filled):
    for purpose in ["curate", "ingest", "erase"]:
        with agent.scope(purpose):
            names = fetch("SELECT array_agg(tgname::text)::text FROM pg_trigger WHERE NOT tgisinternal")[0][0]
            fetch("SELECT set_config('pgtrigger.ignore', %s, true)", [names])  # the library's own off switch
            refused("UPDATE claims_claim SET is_reachable = false", because="Cannot update")
            refused("UPDATE claims_claim SET value = '1'", because="Cannot update")
            refused("UPDATE claims_claim SET visibility = 'shared'", because="Cannot update")
            refused("UPDATE claims_claim SET standing = 'in_use'", because="reachable_is_never_in_use")


def test_the_applications_role_cannot_remove_the_guards(services):
    refused("ALTER TABLE claims_claim DISABLE ROW LEVEL SECURITY", because="must be owner")
    refused("ALTER TABLE claims_claim DISABLE TRIGGER USER", because="must be owner")
    refused("SET session_replication_role = replica", because="permission denied")
    refused(f"SET ROLE {connection.settings_dict['NAME']}_owner", because="permission denied")
