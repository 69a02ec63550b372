"""Beat's tasks run beside recall, so an idle round must cost next to nothing."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from claims import tasks, upkeep
from hyperstruck import jobs
from hyperstruck.models import Agent, Job, Organization
from hyperstruck.organizations import scopes_where
from hyperstruck.purposes import Purpose
from tests.people import AgentKey, new_organization
from tests.steps import crm


@pytest.fixture
def two(org, agent, monkeypatch):
    """An agent in each of two organizations, which are all that beat sees."""
    other = AgentKey(new_organization(), "other")
    ours = Organization.objects.filter(id__in=[org.id, other.org.id])
    monkeypatch.setattr(Organization.objects, "get_queryset", ours.all)
    return agent, other


def test_an_idle_task_makes_no_statement_for_each_organization(two):
    for task in (tasks.age, tasks.finish_erasures, tasks.expire, tasks.notify):
        with CaptureQueriesContext(connection) as made:
            task()
        assert sum(each["sql"].startswith("SELECT") and "advisory" not in each["sql"] for each in made) == 2


def test_each_organization_is_asked_in_its_own_scope_and_none_is_left_set(two):
    scopes = scopes_where(Purpose.CURATE, "SELECT array_agg(id) FROM hyperstruck_agent")
    assert {(each.organization_id, each.agent_ids) for each in scopes} == {(key.org.id, (key.id,)) for key in two}
    assert not Agent.objects.exists()


def test_aging_goes_on_in_batches_and_lets_a_harvest_in_between(two, monkeypatch):
    agent, other = two
    agent.run(crm({"city": "Perth", "dock": "North", "zone": "East"}))
    monkeypatch.setattr(timezone, "now", lambda before=timezone.now: before() + timedelta(days=3000))
    monkeypatch.setattr(upkeep, "_LINES_AT_A_TIME", 2)
    began = timezone.now()
    tasks.age()
    agent.report(crm({"fleet": "Blue"}))
    jobs.work(agent.id, seconds=60)
    done = Job.objects.filter(agent_id__in=[agent.id, other.id], accepted_at__gte=began).order_by("finished_at")
    assert [job.kind for job in done] == ["supersession", "harvest", "supersession"]
    assert scopes_where(Purpose.CURATE, upkeep._WITH_DUE_LINES) == []
