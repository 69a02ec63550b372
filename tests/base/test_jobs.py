from contextlib import suppress

import pytest
from django.core.files.storage import storages
from django.core.management import call_command
from django.db import connections
from django.utils import timezone

from claims.models import Support
from hyperstruck import backlog, bells, jobs, turns, vault
from hyperstruck.models import Job, Spool
from hyperstruck.rows import fetch
from tests.people import AgentKey, new_organization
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
def rung(monkeypatch):
    rung = []
    monkeypatch.setattr(bells.app, "send_task", lambda name, args: rung.extend(args))
    monkeypatch.setattr(bells, "_quiet_until", 0)
    return rung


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


def test_a_run_is_accepted_and_recall_answers_without_redis_and_the_sweep_rings_later(agent, settings, tmp_path, rung):
    agent.run(crm({"city": "Perth"}))
    bells.silence(agent.org.id)
    working, rung[:] = settings.CACHES, []
    settings.CACHES = {"default": working["default"] | {"LOCATION": f"unix://{tmp_path}/none.sock"}}
    agent.report(crm({"export_limit": 100}))
    assert "city: Perth" in agent.told(ASHGROVE)
    settings.CACHES = working
    agent.report(crm({"seats": 4}))
    assert rung == []  # it does not wait for Redis again so soon
    bells._quiet_until = 0
    turns.ring_for_waiting_jobs()
    assert rung.count(str(agent.org.id)) == 1


def test_a_worker_that_lost_its_connection_and_so_its_lock_takes_no_other_job(agent, job, monkeypatch):
    agent.report(crm({"city": "Perth"}), run_id="s", user_id="another")
    with monkeypatch.context() as patch:
        patch.setattr("claims.harvest.observe", lambda *_, **__: fetch("SELECT pg_terminate_backend(pg_backend_pid())"))
        jobs.work(agent.id)
    assert [agent.status(each)["reason"] for each in "rs"] == ["The database or the file store is unavailable.", None]
    agent.wake()
    assert [agent.status(each)["claim_count"] for each in "rs"] == [1, 1]


@pytest.fixture
def served(monkeypatch):
    """Whose turn it was, each time. No work is done."""
    served = []
    monkeypatch.setattr(jobs, "work", lambda agent_id: served.append(agent_id) or True)
    return served


def test_an_organization_has_one_bell_however_many_agents_and_they_take_turns(org, rung, served):
    agents = [AgentKey(org, name) for name in "abc"]
    for each in agents * 2:
        each.report(crm({"city": "Perth"}))
    assert rung == [str(org.id)]
    for _ in range(6):
        turns.answer_bell(org.id)
    assert served == sorted(each.id for each in agents) * 2


def test_one_organization_never_has_every_worker(agent, job, settings, served):
    settings.CELERY_WORKER_CONCURRENCY = 2
    other = AgentKey(new_organization(), "billing")
    other.report(crm({"city": "Perth"}))
    with connections["admin"].cursor() as busy_worker:
        busy_worker.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [f"seat 0 {agent.org.id}"])
        for each in (agent, other):
            turns.answer_bell(each.org.id)
    connections["admin"].close()
    assert served == [other.id]


def test_a_job_that_never_ends_is_stopped_and_the_next_is_read(agent, job, monkeypatch):
    def spin(*_, **__):
        for _ in range(10**8):
            with suppress(Exception):
                pass

    with monkeypatch.context() as patch:
        patch.setattr("claims.harvest.observe", spin)
        patch.setattr(turns, "MOST_PROCESSOR_SECONDS", 0.3)
        turns.answer_bell(agent.org.id)
    status = agent.status("r")
    assert (status["state"], "processor time" in status["reason"]) == ("failed", True)
    assert agent.run(crm({"city": "Perth"}))["claim_count"] == 1


@pytest.mark.parametrize(("limit", "most"), [("MOST_JOBS", 1), ("MOST_GIB", 100 / 2**30)])
def test_overload_is_a_503_for_that_agent_alone_and_stores_nothing(agent, job, monkeypatch, limit, most):
    monkeypatch.setattr(backlog, limit, most)
    monkeypatch.setattr(backlog, "_backlog", backlog._backlog.__wrapped__)
    run = agent.post("/observe", {"agent_name": agent.name, "episode": episode(run_id="s")})
    for refused in (run, agent.put("notes", "Words.")):
        assert (refused.status_code, refused["Retry-After"]) == (503, "10")
        assert "waiting to be read" in refused.json()["detail"]
    assert agent.report(run_id="r")["is_duplicate"]
    AgentKey(agent.org, "another").report(run_id="s")
    agent.work()
    assert not agent.report(run_id="s")["is_duplicate"]
