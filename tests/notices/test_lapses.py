from claims.notices.webhooks import EVENTS
from tests.claims.test_time import work_with
from tests.people import ok
from tests.steps import ASHGROVE, crm, web


def test_a_lapse_notifies_nobody_even_when_it_leaves_a_value_waiting(agent, admin, smtp, receiver, beat, monkeypatch):
    monkeypatch.setattr("claims.upkeep.RUNS_UNTIL_LAPSE", 1)
    for day, limit in ((1, 100), (2, 900)):
        agent.run(crm({"credit_limit": limit}, day=day))
    agent.run(web({"port": "Leith"}))
    admin.release_all()
    ok(admin.set_nature("credit limit", protected=True))
    receiver.subscribe(admin, *EVENTS)
    admin.submit("/accounts/", "Take the digest")

    work_with(agent, ASHGROVE, 1)
    assert admin.line("port")["beside"][0]["label"].startswith("Lapsed")
    assert "credit limit" in admin.read("/queue/protected/")
    beat()
    beat(days=1)
    assert (smtp.take(), receiver.take()) == ({}, [])

    for day, limit in ((3, 5000), (4, 7000)):  # a real change on the same line is still news
        agent.run(crm({"credit_limit": limit}, day=day))
    beat()
    assert smtp.take()[admin.user.email]["Subject"] == "To decide: 1 protected change for billing"
    assert [(each["type"], len(each["data"]["claim_ids"])) for each in receiver.take()] == [("protected.waiting", 1)]
