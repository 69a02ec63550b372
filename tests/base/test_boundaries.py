import pytest
from django.core.management import call_command
from django.db import connections

from hyperstruck.boundaries import find_gaps, require_boundaries
from hyperstruck.errors import CannotStart
from hyperstruck.launcher.database import prepare_database


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        ("ALTER TABLE claims_claim NO FORCE ROW LEVEL SECURITY", "not forced on claims_claim"),
        ("CREATE POLICY open ON documents_unit USING (true)", "policies on documents_unit"),
        ("ALTER TABLE claims_support DISABLE TRIGGER USER", "trigger that guards claims_support"),
    ],
)
def test_it_refuses_to_start_without_a_guard_until_migrate_puts_it_back(services, damage, complaint):
    connections["admin"].cursor().execute(damage)
    try:
        with pytest.raises(CannotStart, match=complaint):
            prepare_database()
    finally:
        prepare_database(repair=True)
    assert list(find_gaps(connections["default"])) == []


def test_it_refuses_a_role_that_can_bypass_the_policies(services):
    assert "can bypass" in next(find_gaps(connections["admin"]))
    connections["admin"].cursor().execute("ALTER ROLE hyperstruck_app BYPASSRLS")
    try:
        with pytest.raises(CannotStart, match="can bypass"):
            require_boundaries()
    finally:
        connections["admin"].cursor().execute("ALTER ROLE hyperstruck_app NOBYPASSRLS")


def test_the_migrations_match_the_models(services, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


def test_it_refuses_a_database_that_another_master_key_set_up(services, settings):
    settings.MASTER_KEY = "another"
    with pytest.raises(CannotStart, match="another master key"):
        prepare_database()
