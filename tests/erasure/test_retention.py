from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone

from claims import tasks
from tests.erasure.search import marker
from tests.people import code, ok
from tests.steps import ASHGROVE, crm, erp


@pytest.fixture
def sweep(only_ours, monkeypatch):
    """Lets some days pass, and runs beat's task on this organization."""

    def after(days):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(days=days))
        only_ours(tasks.expire)

    return after


def test_it_is_off_by_default_and_only_a_person_who_may_erase_sets_it(agent, eraser, curator, admin, sweep):
    agent.run(crm({"city": "Perth"}))
    assert ok(agent.get(f"{agent.path}/retention")) == {"days": None}
    assert code(eraser.post(f"{agent.path}/retention", {"days": 1})) == (403, "person_required")
    assert curator.post(f"{agent.path}/retention", {"days": 1}).status_code == 403
    assert [admin.post(f"{agent.path}/retention", {"days": days}).status_code for days in (0, 10**9, "7")] == [422] * 3
    sweep(4000)
    assert agent.bind("city") == "Perth" and ok(eraser.get("/org/erasures"))["items"] == []
    assert {tasks.expire.name, tasks.finish_erasures.name} <= {
        e["task"] for e in settings.CELERY_BEAT_SCHEDULE.values()
    }


def test_old_results_and_end_users_claims_expire(agent, eraser, admin, search, sweep):
    words = old, earlier, theirs, uploaded = [marker() for _ in range(4)]
    agent.run(crm({"motto": old}, company=old), crm({"status": earlier}), erp({"city": "Perth"}))
    agent.run(crm({"seat": theirs}), user_id="a")
    agent.distill({"id": "1", "content": f"Company: {ASHGROVE}\nGate: {uploaded}"}, user_id="a")
    agent.upload("shared", f"Company: {ASHGROVE}\nDock: 4")
    ok(admin.write("statements", replaces=agent.line("dock")["current"]["id"], value={"type": "text", "text": "5"}))
    citation = agent.line("status", detail="cited")["current"]["citation"]
    ok(admin.post(f"{agent.path}/retention", {"days": 10}))
    sweep(8)
    agent.run(crm({"status": "open"}), erp({"city": "Perth"}))
    dry = ok(admin.post(f"{agent.path}/retention?dry_run=true", {"days": 5}))["would_erase"]
    assert ok(eraser.get("/org/erasures"))["items"] == [] and ok(agent.get(f"{agent.path}/retention"))["days"] == 10

    sweep(3)
    sweep(0)
    (receipt,) = ok(eraser.get("/org/erasures"))["items"]
    assert search(*words) == set() and receipt["counts"]["claims"] == dry["counts"]["claims"] == 4
    assert [agent.bind(name) for name in ("status", "city", "dock")] == ["open", "Perth", "5"]
    assert agent.cite(citation)["outcome"] == "withdrawn"
    assert "open" in agent.line("status", detail="cited")["current"]["excerpt"]
    agent.run(crm({"motto": old}, company=old))
    assert agent.bind("motto", entity=old) == old
