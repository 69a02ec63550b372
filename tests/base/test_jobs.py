import pytest
from django.core.files.storage import storages
from django.core.management import call_command
from django.utils import timezone

from claims.models import Support
from hyperstruck import jobs, vault
from hyperstruck.models import Job, Spool
from tests.steps import ASHGROVE, crm, episode


class Killed(BaseException):
    """Nothing in the worker can catch this, as nothing can catch a SIGKILL."""


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def work_without_waiting(agent, times=1):
    for _ in range(times):
        Job.objects.filter(agent_id=agent.id, due_at__isnull=False).update(due_at=timezone.now())
        agent.work()


@pytest.fixture
def job(agent):
    agent.report(crm({"export_limit": 100}), run_id="r")
    return Job.objects.get(agent_id=agent.id)


@pytest.mark.parametrize("where", ["claims.harvest.observe", "claims.book.save_lines", "hyperstruck.vault.destroy_key"])
def test_a_job_that_dies_anywhere_finishes_once_and_leaves_no_spool(agent, job, monkeypatch, where):
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(where, raising(Killed()))
        agent.work()
    agent.work()
    assert agent.cite(agent.line("export limit")["current"]["citation"])["outcome"] == "resolved"
    with agent.scope("ingest"):
        assert (Support.objects.count(), Spool.objects.count()) == (1, 0)
    assert not storages["keys"].exists(vault.key_name("jobs", job.id))


def test_a_job_that_keeps_failing_shows_why_blocks_no_other_and_can_be_retried(agent, job, monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr("claims.harvest.observe", raising(KeyError("a private value")))
        work_without_waiting(agent, jobs.MOST_ATTEMPTS)
    status = agent.status("r")
    assert (status["state"], "KeyError" in status["reason"], "private" in status["reason"]) == ("failed", True, False)
    assert agent.run(crm({"city": "Perth"}))["claim_count"] == 1
    call_command("failedjobs", "--retry")
    assert str(job.id) in capsys.readouterr().out
    agent.work()
    assert "export limit: 100" in agent.told(ASHGROVE)


def test_a_job_that_kills_its_worker_runs_out_of_attempts(agent, job, monkeypatch):
    monkeypatch.setattr("claims.harvest.observe", raising(Killed()))
    for _ in range(jobs.MOST_ATTEMPTS):
        with pytest.raises(Killed):
            agent.work()
    agent.work()
    assert agent.status("r")["state"] == "failed"


def test_an_outage_uses_up_no_attempts(agent, job, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("hyperstruck.storage.write_once", raising(OSError("disk full")))
        work_without_waiting(agent, 2 * jobs.MOST_ATTEMPTS)
        refused = agent.post("/observe", {"agent_name": agent.name, "episode": episode(run_id="s")})
    assert (refused.status_code, refused["Retry-After"]) == (503, "2")
    work_without_waiting(agent)
    assert agent.status("r")["state"] == "finished"
    assert not agent.report(run_id="s")["is_duplicate"]


def test_a_run_is_accepted_without_redis_and_the_sweep_rings_for_it(agent, settings, tmp_path, monkeypatch):
    working = settings.CACHES
    settings.CACHES = {"default": working["default"] | {"LOCATION": f"unix://{tmp_path}/none.sock"}}
    agent.report(crm({"export_limit": 100}))
    settings.CACHES, rung = working, []
    monkeypatch.setattr(jobs.app, "send_task", lambda name, args: rung.append(args))
    jobs.ring_for_waiting_jobs()
    assert [str(agent.id)] in rung
