"""Alerts and digests, through a real mail server."""

import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from claims.notices import alerts
from hyperstruck import jobs, mail
from hyperstruck.models import Agent, Membership, Role
from tests.curation import scenes
from tests.people import AgentKey, Member, ok
from tests.steps import crm, erp, web


def route(number, payee="Kelmere Packaging"):
    return erp({"bsb": "062-000", "account_number": f"5510{number:04}"}, payee)


def subjects(smtp):
    return {to: each["Subject"] for to, each in smtp.take().items()}


def test_stewards_get_one_mail_for_many_items_with_counts_and_links_only(agent, curator, admin, steward, smtp, beat):
    agent.run(*(route(at, f"Kelmere {word}") for at, word in enumerate(["Mills", "Glass", "Paper"])))
    scenes.protected_change(agent, curator)
    agent.run(web({"city": "Leeds"}))
    beat()
    ((to, sent),) = smtp.take().items()
    assert (to, sent["Subject"]) == (
        steward.user.email,
        "To decide: 3 payment routes and 1 protected change for billing",
    )
    link = f"/queue/routes/?agent={agent.id}"
    assert f"3 payment routes: https://memory.example.com{link}" in sent.get_content()
    assert "Kelmere Mills" in steward.read(link)
    assert not [word for word in ("Kelmere", "Ashgrove", "062-000", "Dock", "Leeds") if word in sent.get_content()]

    agent.run(route(9, "Kelmere Mills"))  # on a line that already waits
    beat(minutes=9)
    assert subjects(smtp) == {}
    beat(minutes=2)
    assert subjects(smtp) == {steward.user.email: "To decide: 1 payment route for billing"}
    beat(days=1)
    assert subjects(smtp) == {}


def test_who_is_mailed_is_settled_when_it_is_sent(org, agent, admin, steward, smtp, beat):
    agent.run(route(1))
    smtp.is_down = True
    beat()
    smtp.is_down = False
    Membership.objects.filter(user=steward.user).update(role=Role.VIEWER)
    beat(minutes=3)
    assert set(subjects(smtp)) == {admin.user.email, f"owner-{org.name}@example.com"}


def test_a_bad_address_holds_up_nobody_and_a_crash_loses_nothing(org, agent, steward, smtp, beat, monkeypatch):
    other, unwritable = (Member(org, Role.CURATOR, agent).grant("steward_space", agent) for _ in range(2))
    unwritable.user.email = f"{org.name}\n@example.com"
    unwritable.user.save()
    smtp.unknown = {steward.user.email}
    agent.run(route(1))
    real = mail.send
    monkeypatch.setattr(mail, "send", lambda *_: sys.exit())
    with pytest.raises(SystemExit):
        beat()
    monkeypatch.setattr(mail, "send", real)
    beat(minutes=3)
    assert set(subjects(smtp)) == {other.user.email}
    smtp.unknown = set()
    beat(minutes=3)
    assert set(subjects(smtp)) == {steward.user.email}


def test_what_was_decided_is_not_mailed_until_an_undo_puts_it_back(agent, curator, steward, smtp, beat, monkeypatch):
    scenes.protected_change(agent, curator)
    change, decided = agent.line("delivery address")["beside"][0], []

    def decide_first(*arguments, real=alerts.send_alert):
        decided.append(ok(steward.verdict(change)))
        real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(alerts, "send_alert", decide_first)
        beat()
    beat()
    assert subjects(smtp) == {}
    ok(steward.undo(*decided))
    beat()
    assert subjects(smtp) == {steward.user.email: "To decide: 1 protected change for billing"}


def test_a_run_that_commits_late_is_not_missed(agent, steward, smtp, beat, monkeypatch):
    has_written, may_commit, end = Event(), Event(), jobs._end

    def work():
        agent.work()
        connection.close()

    agent.report(route(1))
    monkeypatch.setattr(jobs, "_end", lambda *job: (has_written.set(), may_commit.wait(30), end(*job)))
    with ThreadPoolExecutor() as pool:
        pool.submit(work)
        has_written.wait(30)
        beat(hours=2)
        early = subjects(smtp)
        may_commit.set()
    beat()
    assert (early, set(subjects(smtp))) == ({}, {steward.user.email})


def test_a_second_worker_sends_nothing_while_one_is_at_it(agent, steward, smtp, beat):
    def other_worker():
        beat()
        connection.close()

    agent.run(route(1))
    with jobs.holding("notices"), ThreadPoolExecutor() as pool:
        pool.submit(other_worker).result()
    assert subjects(smtp) == {}


def test_an_agents_name_cannot_add_a_header(agent, steward, smtp, beat):
    agent.run(route(1))
    with agent.scope("curate"):
        Agent.objects.filter(id=agent.id).update(name="Zoë {what}\r\nBcc: x@example.com")
    beat()
    (sent,) = smtp.take().values()
    assert sent["Subject"].endswith("for Zoë {what} Bcc: x@example.com") and "Bcc" not in sent


def test_an_idle_organization_costs_four_statements(agent, smtp, beat):
    agent.run(crm({"city": "Perth"}), web({"city": "Leeds"}))
    with CaptureQueriesContext(connection) as made:
        beat()
    # Besides those, a round takes its lock, lists the organizations and lets go.
    assert len([each for each in made if each["sql"] not in ("BEGIN", "COMMIT")]) <= 4 + 3


def test_the_digest_comes_once_a_day_for_the_agents_that_one_curates(org, agent, curator, viewer, smtp, beat):
    other = AgentKey(org, "dispatch")
    curator.user.userobjectpermission_set.all().delete()
    curator.grant("curate_agent", agent).grant("view_agent", other).submit("/accounts/", "Take the digest")
    other.run(web({"city": "Leeds"}))
    beat(days=1)
    assert subjects(smtp) == {}
    agent.run(web({"city": "Leeds", "port": "Leith"}))
    beat(hours=1)
    assert subjects(smtp) == {}
    smtp.is_down = True
    beat(days=1)
    smtp.is_down = False
    beat(minutes=3)
    ((to, sent),) = smtp.take().items()
    assert (to, sent["Subject"]) == (curator.user.email, "Today’s queue for billing")
    assert f"2 held claims: https://memory.example.com/queue/held/?agent={agent.id}" in sent.get_content()
    assert not [word for word in ("dispatch", "Leeds", "Ashgrove") if word in sent.get_content()]
    beat(hours=1)
    assert subjects(smtp) == {}
    curator.submit("/accounts/", "Stop the digest")
    beat(days=1)
    assert subjects(smtp) == {}
    assert "digest" not in viewer.read("/accounts/")
    assert viewer.client.post("/accounts/digest/", {"digest": "on"}).status_code == 403


def test_the_account_page_says_when_there_is_no_mail(curator):
    said = curator.read("/accounts/")
    assert "This installation sends no mail" in said and "Take the digest" not in said
