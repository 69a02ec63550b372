"""Backing up, and restoring on the same machine or a new one."""

import json
import shutil
from uuid import uuid4

import pytest
from django.db import connections

from hyperstruck import vault
from hyperstruck.errors import CannotStart, Refusal
from hyperstruck.launcher.database import prepare_database
from tests.people import ok
from tests.recovery.machine import NOTES, Killed, killed, quote_of, sql
from tests.steps import ASHGROVE, crm


def test_a_restore_that_is_cut_short_serves_nothing_and_the_next_gives_readable_citations(machine, monkeypatch):
    agent = machine.set_up()
    quotes = [quote_of(agent, "home port"), quote_of(agent, "export limit")]
    machine.back_up()
    agent.run(crm({"city": "Perth"}))
    first, second, *_ = sorted(machine.blobs.glob("*/*"))
    first.unlink()
    second.write_bytes(b"rot")
    with pytest.raises(Refusal, match="add --replace"):
        machine.restore()
    assert "Perth" in agent.told(ASHGROVE)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr("claims.recovery.restore._give_up_lost_jobs", killed)
        machine.restore("--replace")
    with pytest.raises(CannotStart, match="restore was cut short"):
        prepare_database()

    said = machine.restore()
    assert ("No faults found." in said, "WARNING" in said) == (True, False)
    assert [quote_of(agent, "home port"), quote_of(agent, "export limit")] == quotes
    assert "Perth" not in agent.told(ASHGROVE)
    assert agent.run(crm({"city": "Hobart"}))["claim_count"] == 1


def test_a_lost_machine_needs_the_copy_of_the_keys_and_the_master_key(machine, tmp_path):
    agent, copy, master = machine.set_up(), f"--keys={tmp_path / 'safe'}", machine.secret_file("master_key")
    machine.back_up(copy)
    kept, wrapped = master.read_text(), [each.read_bytes() for each in machine.keys.glob("documents/*/*")]
    backed_up = b"".join(each.read_bytes() for each in machine.backups.glob("*/*"))
    assert (len(wrapped), any(each in backed_up for each in [kept.encode(), *wrapped])) == (2, False)
    machine.lose()
    master.unlink()
    with pytest.raises(Refusal, match="Name their copy with --keys"):
        machine.restore()
    with pytest.raises(CannotStart, match="master key is missing"):
        machine.restore(copy)
    machine.new_database("TEMPLATE unwrecked")
    prepare_database()  # someone starts the new machine first, which makes itself a master key
    with pytest.raises(CannotStart, match="is wrong"):
        machine.restore(copy)
    master.write_text(kept)
    assert "Any erasure after that is unknown here" in machine.restore(copy)
    assert "Albany" in quote_of(agent, "home port")
    assert "has 2 keys" in machine.back_up(copy, "--keys-only")


def test_buckets_and_a_database_whose_owner_is_no_superuser(bare_machine, monkeypatch, s3):
    machine, copy = bare_machine, f"--keys={bare_machine.bucket()}"
    machine.as_superuser("CREATE ROLE landlord LOGIN PASSWORD 'rent'")
    machine.new_database("OWNER landlord")
    sql("CREATE EXTENSION vector")
    for name, value in {"USER": "landlord", "PASSWORD": "rent"}.items():
        monkeypatch.setitem(connections["admin"].settings_dict, name, value)
    monkeypatch.setattr("hyperstruck.launcher.database.has_given_app_role", lambda: True)
    machine.use_stores(machine.bucket())
    agent = machine.set_up()
    for command in (["backup", machine.backups, copy], ["verify"], ["tidy"]):
        with pytest.raises(CannotStart, match="ALTER ROLE landlord BYPASSRLS"):
            machine.run(*command)
    machine.as_superuser("ALTER ROLE landlord BYPASSRLS")
    machine.back_up(copy)
    machine.use_stores(machine.bucket())
    assert "No faults found." in machine.restore(copy, "--replace")
    assert "Albany" in quote_of(agent, "home port")


def test_what_was_waiting_is_read_or_can_be_sent_again(machine):
    agent = machine.set_up()

    def send():
        evidence = [{"id": "i", "channel": "document_store", "content": "Company: Kelmere\nSeats: 4"}]
        distill = agent.post("/distill", {"agent_name": agent.name, "run_id": "distill:d", "evidence": evidence})
        run, upload = agent.report(crm({"city": "Perth"}), run_id="r"), agent.put("notes", f"{NOTES}\nBerths: 2")
        return run["is_duplicate"], ok(distill, 202)["is_duplicate"], upload.status_code

    send()
    agent.report(crm({"floor": 3}), run_id="still waiting")
    newest = "SELECT max(accepted_at) FROM hyperstruck_job"
    sql(f"UPDATE hyperstruck_job SET due_at = '2999-01-01' WHERE accepted_at = ({newest})")
    assert "jobs were still waiting" in machine.back_up()
    agent.work()
    assert "3 jobs were waiting then" in machine.restore("--replace")
    assert "Send it again" in agent.document("notes")["reason"]
    assert send() == (False, False, 202)
    agent.wake()
    assert {"city", "floor", "seats", "berths"} < {line["attribute"]["name"] for line in agent.claims()}


def test_a_backup_that_cannot_be_trusted_changes_nothing(machine, monkeypatch):
    agent = machine.set_up()
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr("hyperstruck.backups.archive.Backup.add_blobs", killed)
        patch.setattr("shutil.rmtree", lambda *_, **__: None)
        machine.back_up()
    with pytest.raises(Refusal, match="There is no backup"):
        machine.restore("--replace")
    machine.back_up()
    (folder,) = machine.backups.glob("2*")
    manifest = json.loads((folder / "manifest.json").read_text())
    changes = {
        "database.dump is missing or damaged": ("database.dump", "cut short"),
        "blobs.tar is missing or damaged": ("blobs.tar", ""),
        "manifest.json is damaged": ("manifest.json", "{"),
        "backup is newer than this version": (
            "manifest.json",
            json.dumps(manifest | {"migrations": [["claims", "9"]]}),
        ),
        "keys of another installation": ("manifest.json", json.dumps(manifest | {"installation": "0" * 32})),
    }
    for refusal, (name, content) in changes.items():
        whole = (folder / name).read_bytes()
        (folder / name).write_text(content)
        with pytest.raises(Refusal, match=refusal):
            machine.restore("--replace")
        (folder / name).write_bytes(whole)
    sql("UPDATE hyperstruck_masterkey SET fingerprint = 'theirs'")
    with pytest.raises(Refusal, match="database belongs to another installation"):
        machine.restore("--replace")
    sql("ALTER TABLE hyperstruck_masterkey RENAME TO payroll")
    with pytest.raises(Refusal, match="tables that are not Hyperstruck's"):
        machine.restore("--replace")
    assert "Albany" in quote_of(agent, "home port")


def test_the_copy_of_the_keys_is_never_harmed_by_a_mistake_or_by_damage(machine, tmp_path):
    machine.set_up()
    vault.make_key(second_factor := vault.key_name("accounts", uuid4()))
    machine.back_up("--keys-only")
    copy = machine.backups / "keys"
    copied = {each: each.read_bytes() for each in copy.glob("*/*/*")}
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "will.txt").touch()
    shutil.copytree(machine.keys, tmp_path / "in use")
    for place, refusal in {"papers": "other files", "keys": "overlaps", "in use": "in use", ".": "overlaps"}.items():
        with pytest.raises(Refusal, match=refusal):
            machine.back_up(f"--keys={tmp_path / place}")

    lost, damaged = machine.keys.glob("documents/*/*")
    lost.unlink()
    vault.destroy_key(second_factor)
    damaged.write_bytes(b"rot")
    shutil.rmtree(machine.blobs)
    with pytest.raises(Refusal, match="2 documents have no blobs; 3 keys are missing or damaged"):
        machine.back_up()

    shutil.rmtree(machine.keys)
    machine.new_database("TEMPLATE unwrecked")
    prepare_database()
    with pytest.raises(Refusal, match="keys of another installation"):
        machine.back_up()
    assert {each: each.read_bytes() for each in copy.glob("*/*/*")} == copied


def test_an_upgrade_backs_up_first_and_older_code_refuses_the_database_until_that_is_restored(machine, settings):
    agent = machine.set_up()
    assert not machine.backups.exists()
    settings.MIGRATION_MODULES = {"curation": "tests.recovery.upgrade"}
    prepare_database()
    settings.MIGRATION_MODULES = {}
    with pytest.raises(CannotStart, match=r"database is newer than this version.*curation\.0001_next_version"):
        prepare_database()
    machine.restore("--replace")
    prepare_database()
    assert sql("SELECT to_regclass('from_the_next_version')") == [(None,)]
    assert "Albany" in quote_of(agent, "home port")
