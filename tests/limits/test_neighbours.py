"""Another organization, agent and end user try every route, page, task and job on someone's rows.

They do it twice. The second time, each filter by organization, agent or end user is struck out of the application's
statements, so only the database's policies stand.
"""

import inspect
import json
import re
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import timedelta
from importlib import import_module
from uuid import uuid4

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection, connections
from django.utils import timezone

from claims.ingest.again import Again
from documents.citation import document_id
from hyperstruck import jobs
from hyperstruck.boundaries import tenant_models
from hyperstruck.celery import app
from hyperstruck.keys import DEFAULT_SCOPES, SCOPES
from hyperstruck.models import Agent, Job, Organization, Role
from hyperstruck.rows import fetch
from hyperstruck.scope import end_user_key
from tests.base.test_isolation import fill
from tests.curation import table
from tests.limits.walking import API, PAGES, Ids, columns_of, everyones, uuids_in
from tests.people import AgentKey, Member, new_organization, ok
from tests.steps import ASHGROVE, crm

for module in app.conf.include:
    import_module(module)

SECRET_WORDS = re.compile("Leeds|Kelmere|Frieght|Gate: 2")
_COLUMN, _VALUE = r'(?:"?(\w+)"?\.)?"?\b(?:organization_id|agent_id|end_user)"?', r"%(?:\(\w+\))?s(?:::\w+(?:\[\])?)?"
_FILTER = re.compile(rf"{_COLUMN} (?:= ANY ?\({_VALUE}\)|= {_VALUE}|IN \((?:{_VALUE}|''|, )+\))")
# A scope is made from these, so no policy can guard them.
_UNGUARDED = re.compile("|".join(f"{m._meta.db_table}\\b" for m in apps.get_models() if m not in tenant_models()))


@dataclass
class Neighbour:
    key: AgentKey
    person: Member
    user_id: str = ""


def another_organization(org, agent):
    key = AgentKey(elsewhere := new_organization(), agent.name, SCOPES, for_all=True)
    return Neighbour(key, Member(elsewhere, Role.ADMIN, key))


def another_agent(org, agent):
    key = AgentKey(org, "dispatch", SCOPES)
    person = Member(org, Role.CURATOR, key)
    person.user.userobjectpermission_set.all().delete()
    for right in ("curate", "change", "erase"):
        person.grant(f"{right}_agent", key)
    return Neighbour(key, person)


def another_end_user(org, agent):
    """Whoever may curate sees every end user's claims, so neither of these may."""
    return Neighbour(
        AgentKey(org, agent.name, [*DEFAULT_SCOPES, "claims:correct"]), Member(org, Role.VIEWER, agent), "b"
    )


def striking_out_filters(struck):
    def strike(execute, sql, params, many, context):
        def always_true(match):
            if _UNGUARDED.search(match[1] or sql):
                return match[0]
            struck[sql] += 1
            return f"({match[0]} OR true)"

        head, where, rest = sql.partition("WHERE")
        return execute(head + where + _FILTER.sub(always_true, rest), params, many, context)

    return connection.execute_wrapper(strike)


def rows_of(agent, end_user=None):
    owner = {"agent_id": agent.id} | ({"end_user": end_user} if end_user else {})
    where = " AND ".join(f"{column} = %s" for column in owner)
    tables = [model._meta.db_table for model in apps.get_models() if owner.keys() <= columns_of(model)]
    query = " UNION ALL ".join(f"SELECT '{each}', id::text, t::text FROM {each} t WHERE {where}" for each in tables)
    return set(everyones(query, [*owner.values()] * len(tables)))


def calls_to_the_api(neighbour, ids):
    for pattern, methods in API.items():
        body = table.ROUTES[pattern][0] or {}
        if "agent_name" in body:
            name = "billing" if ids["agent_id"] != neighbour.key.id else neighbour.key.name
            body = body | {"agent_name": name, "user_id": neighbour.user_id}
        if "request_id" in body:
            body = body | {"request_id": str(uuid4())}
        url = table.filled(f"/{pattern}?doc_id=<doc_id>&user_id={neighbour.user_id}", ids)
        sent = table.filled(json.dumps(body), ids)
        for method in methods:
            yield neighbour.key.client, method, url, sent
            if method == "POST" and "request_id" in body:  # most decisions are for a person alone
                yield neighbour.person.client, method, url, sent


def visits_to_pages(neighbour, ids, *, sends_forms):
    for pattern in PAGES:
        if not pattern.startswith("accounts/"):  # a person's own, and no organization's
            row = table.PAGES[pattern]
            for method in ["GET", "POST"] if row.post and sends_forms else ["GET"]:
                yield neighbour.person.client, method, table.filled(f"/{pattern}?{row.query}", ids), ""


def leaks_in(calls, neighbour, owner, secret_ids):
    for client, method, url, body in calls:
        with owner.scope("curate"):
            assert fetch("SELECT 1 FROM claims_claim LIMIT 1")
        connection.close()  # back to the pool, straight from the owner's scope
        reply = client.generic(method, url, body, "application/json")
        if reply.status_code == 202:
            neighbour.key.work()
        text = reply.getvalue().decode()
        told = SECRET_WORDS.findall(text) or uuids_in(text) & secret_ids - uuids_in(url + body)
        if told or reply.status_code >= 500 or fetch("SELECT current_setting('rls.purpose', true)")[0][0]:
            yield method, url, reply.status_code, told


def do_every_job_and_task(neighbour, ids, monkeypatch):
    key, user_id, began = neighbour.key, neighbour.user_id, timezone.now()
    for stage in "ab":
        key.report(crm({"export_limit": 7, "stage": stage}), crm({"bay": 1}, f"Depot {uuid4()}"), user_id=user_id)
    doc_id = uuid4().hex
    ok(key.put(f"{doc_id}?user_id={user_id}", f"Company: {ASHGROVE}\nBay: 3"), 202)
    with key.scope("ingest", user_id) as scope:
        jobs.request(scope, "supersession")
        # These name the owner's run and document, as a fault in a view might.
        jobs.enqueue(scope=scope, job_id=uuid4(), kind="decline", payload=ids["run_id"].bytes, now=timezone.now())
        for each in (document_id(key.id, doc_id, scope.end_user), ids["document_id"]):
            payload = Again(document_id=each, is_whole=True).model_dump_json().encode()
            jobs.enqueue(scope=scope, job_id=uuid4(), kind="again", payload=payload, now=timezone.now())
    key.work()
    done = Job.objects.filter(agent_id=key.id, accepted_at__gte=began)
    assert set(done.filter(state="finished").values_list("kind", flat=True)) == set(settings.JOB_HANDLERS)
    assert list(done.exclude(state="finished").values_list("kind", "state")) == [("again", "refused")]
    with key.scope("curate"):
        assert not SECRET_WORDS.search(str(rows_of(key, end_user_key(user_id))))
        if not user_id:  # the period covers every end user
            Agent.objects.filter(id=key.id).update(retention_days=1)

    with monkeypatch.context() as patch:
        later, ours = timezone.now() + timedelta(days=2), Organization.objects.filter(id=key.org.id)
        patch.setattr(timezone, "now", lambda: later)
        patch.setattr(Organization.objects, "get_queryset", ours.all)  # and not those that other tests left
        for task in [task for name, task in app.tasks.items() if not name.startswith("celery.")]:
            task.run(*({"organization_id": str(key.org.id)}[name] for name in inspect.signature(task.run).parameters))


@pytest.mark.parametrize("move_in", [another_organization, another_agent, another_end_user])
def test_a_neighbour_reads_and_changes_nothing(org, agent, curator, move_in, monkeypatch, caplog, request):
    request.addfinalizer(connections["admin"].close)
    neighbour = move_in(org, agent)
    user_id = "a" if neighbour.user_id else None
    fill(agent, curator, user_id)
    agent.work()
    assert SECRET_WORDS.search(agent.get(f"{agent.path}/claims", user_id=user_id or "").text)
    neighbour.key.run(crm({"city": "Perth"}), user_id=neighbour.user_id)

    end_user, struck = end_user_key(user_id), Counter()
    ids = Ids(agent, end_user, doc_id="notes", user_id=curator.user.id)
    agent.run(run_id=str(ids["run_id"]), user_id=user_id)  # the API knows a run by its caller's name for it
    before = rows_of(agent, end_user)
    secret_ids = {row_id for _, row_id, _ in before}
    at_the_owners_door = [] if user_id else list(calls_to_the_api(neighbour, ids))
    ids["agent_id"] = neighbour.key.id  # their own agent gets them in, with the owner's ids for all else
    for is_bare in (False, True):
        with striking_out_filters(struck) if is_bare else nullcontext():
            # With the filters in place, the tables of who may use each URL try the forms and the owner's door.
            calls = [*calls_to_the_api(neighbour, ids), *visits_to_pages(neighbour, ids, sends_forms=is_bare)]
            calls += at_the_owners_door if is_bare else []
            assert list(leaks_in(calls, neighbour, agent, secret_ids)) == []
            do_every_job_and_task(neighbour, ids, monkeypatch)
        assert rows_of(agent, end_user) ^ before == set()
    assert len(struck) > 20
    assert [record.getMessage() for record in caplog.records if record.exc_info] == []
