from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from claims.recovery import file_checks
from documents import blobs
from hyperstruck.errors import Refusal
from hyperstruck.home import home
from tests.recovery.machine import NOTES, sql
from tests.steps import crm, erp, web


def verified(agent):
    printed = StringIO()
    try:
        call_command("verify", org=agent.org.name, stdout=printed)
    except Refusal as refusal:
        printed.write(str(refusal))
    return printed.getvalue()


@pytest.fixture
def stored(agent):
    agent.run(crm({"export_limit": 100}))
    return agent.upload("notes", f"{NOTES}\n\n\n")  # so that its bytes are not its text


def test_what_the_product_stored_is_sound_also_when_lines_are_due_and_jobs_wait(agent, curator, stored, monkeypatch):
    agent.run(erp({"export_limit": 200, "credit_limit": 5}), web({"city": "Perth"}))
    agent.run(crm({"seat": "aisle"}), user_id="a")
    curator.release_all()
    agent.run(web({"balance": 5}, "Kelmere"))
    agent.run(crm({"balance": 9}))  # which makes the attribute, as a reading
    agent.upload("key", f"{NOTES}\nPassword: hunter2hunter2")
    owed = [{"statement": "Send the ledger", "owed_by": {"role": "us"}, "owed_to": {"entity": "Norwell Cartage"}}]
    agent.distill({"id": "i", "content": NOTES, "obligations": owed})
    agent.report(crm({"seats": 4}))
    assert verified(agent).endswith("No faults found.\n")
    later = timezone.now() + timedelta(days=400)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert verified(agent).endswith("No faults found.\n")


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("DELETE FROM record_support_edges", "is not in the reverse index"),
        ("UPDATE record_support_edges SET unit_index = 9", "filed under another unit"),
        ("DELETE FROM claims_claim", "names a claim that is missing"),
        ("DELETE FROM claims_support", "has no support"),
        ("DELETE FROM documents_unit", "does not resolve to its unit"),
        ("UPDATE claims_support SET sighting = jsonb_set(sighting, '{citation,end}', '999')", "does not resolve"),
        ("UPDATE claims_claim SET backings = jsonb_set(backings, '{0,last,citation,start}', '1')", "none of its"),
        ('UPDATE documents_unit SET "end" = 9999', "do not fit it"),
        ("DELETE FROM documents_version", "names a version or a text that is missing"),
        ("DELETE FROM claims_line", "is not as its claims settle"),
        (
            "UPDATE claims_line SET item = jsonb_set(item::jsonb, '{current,value,number}', '5000')",
            "is not as its claims",
        ),
        ("UPDATE claims_line SET steering = '{}'", "is not as its claims settle"),
        ("UPDATE claims_claim SET standing = 'held'", "is not as its claims settle"),
        ("UPDATE claims_claim SET course = '7'", "has a claim that cannot be read"),
        ("UPDATE hyperstruck_job SET state = 'queued'", "no worker will come to it"),
        ("DELETE FROM hyperstruck_job", "names a job that is missing"),
    ],
)
def test_it_finds_damaged_rows_and_names_no_value(agent, stored, damage, fault):
    sql(f"{damage} WHERE agent_id = %s", [agent.id])
    report = verified(agent)
    assert (fault in report, "Faults found" in report, "Albany" in report) == (True, True, False), report


@pytest.mark.parametrize("store", ["blobs", "keys"])
def test_it_finds_each_file_that_is_damaged_or_missing(agent, stored, store):
    files = list((home() / store).rglob(f"{stored['id'].replace('-', '')}*"))
    assert len(files) == {"blobs": 3, "keys": 1}[store]
    for file in files:
        whole = file.read_bytes()
        for damaged in (whole[:-1] + bytes([whole[-1] ^ 1]), b""):
            file.write_bytes(damaged)
            assert f"{file.name} is damaged." in verified(agent)
        file.unlink()
        assert f"{file.name} is missing." in verified(agent)
        file.write_bytes(whole)


def test_it_hashes_what_it_decrypts(agent, stored):
    (file,) = (home() / "blobs").rglob(f"{stored['id'].replace('-', '')}-{stored['text_sha256']}")
    name = f"{file.parent.name}/{file.name}"
    key = blobs.vault.fetch_key(blobs.key_name(blobs.address_in(name)[0]))
    file.write_bytes(key.seal(NOTES.upper().encode() * 2, name=name))
    assert f"{name} is damaged." in verified(agent)


def test_a_job_that_finishes_meanwhile_is_no_fault(agent, monkeypatch):
    agent.report(crm({"export_limit": 100}))
    read = file_checks.read_if_there
    monkeypatch.setattr(file_checks, "read_if_there", lambda *file: (agent.work(), read(*file))[1])
    monkeypatch.setattr(file_checks, "in_parallel", map)
    assert verified(agent).endswith("No faults found.\n")
