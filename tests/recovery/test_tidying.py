import os
from uuid import uuid4

from documents import blobs
from hyperstruck import vault
from hyperstruck.backups.archive import back_up_before_migrating
from hyperstruck.launcher.admin import administering
from tests.recovery.machine import sql
from tests.steps import crm


def test_it_removes_what_is_old_and_left_over_and_nothing_that_may_be_needed(machine):
    agent, stray = machine.set_up(), uuid4()
    agent.run(crm({"seats": 4}, "Kelmere"), run_id="old")
    for run_id in ("failed", "waiting"):
        sql("UPDATE hyperstruck_job SET state = 'failed', due_at = NULL WHERE kind = 'harvest' AND state = 'queued'")
        agent.report(crm({run_id: 1}), run_id=run_id)
    sql("UPDATE hyperstruck_job SET finished_at = finished_at - interval '8 days'")
    vault.make_key(vault.key_name("jobs", uuid4()))
    with blobs.writing({stray: [b"rolled back"]}, new=[stray]):
        pass
    for name in (".draft-old", "not ours"):
        (machine.blobs / name).touch()
    with administering() as admin:
        back_up_before_migrating(admin)
    for path in machine.folder.rglob("*"):
        os.utime(path, (0, 0))
    vault.make_key(in_flight := vault.key_name("jobs", uuid4()))
    ((unreported,),) = sql("SELECT count(*) FROM hyperstruck_job WHERE kind = 'likeness'")

    removed = [int(line.split()[1]) for line in machine.run("tidy").splitlines()]
    assert (removed, unreported > 0) == ([unreported, 1, 1, 1, 1], True)
    kept = [machine.keys / in_flight, machine.keys / blobs.key_name(stray), machine.blobs / "not ours"]
    assert all(path.exists() for path in kept)
    machine.run("failedjobs", "--retry")
    agent.work()
    assert [agent.status(each)["claim_count"] for each in ("old", "failed", "waiting")] == [1, 1, 1]
    assert "No faults found." in machine.run("verify")
