import csv
from datetime import UTC, datetime
from io import StringIO
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from curation.administration.sentences import deed_of
from hyperstruck import trail
from hyperstruck.models import AuditEvent, Organization, Role, User
from tests.curation.administration.steps import MARKUP, an_address, events, invite, spaces
from tests.markup import link_in, text_of
from tests.people import AgentKey, Member, new_organization
from tests.steps import web

TRAIL = "/admin/audit/"


def sentences(response):
    return [" ".join(cell.text_content().split()) for cell in html.fromstring(response.text).xpath("//td[2]")]


def add_events(agent, count, **marks):
    with agent.scope("curate"):
        rows = [AuditEvent(organization=agent.org, subject_id=uuid4(), **marks) for _ in range(count)]
        return AuditEvent.objects.bulk_create(rows)


def test_events_read_as_sentences_and_are_found_by_who_what_when_and_id(org, agent, admin, curator):
    agent.run(web({"city": "Leeds"}))
    curator.release_all()
    admin.submit(f"/admin/members/{curator.user.id}/access/", erase=[agent.id])
    add_events(agent, 1, kind="job_retried", at=datetime(2020, 3, 1, 23, 59, tzinfo=UTC))
    granted = f"{admin.user.email} granted {curator.user.email} “erase” on the agent billing."
    released = admin.get(TRAIL, actor=curator.user.id)

    assert sentences(released) == [f"{curator.user.email} released a claim. See the claim"]
    assert "Leeds" in text_of(admin.client.get(link_in(released, "See the claim")))
    assert sentences(admin.get(TRAIL, kind="rights_granted")) == [granted]
    assert sentences(admin.get(TRAIL, since="2020-03-01", until="2020-03-01")) == ["The operator retried a job."]
    assert sentences(admin.get(TRAIL, id=agent.id)) == [
        granted,
        "The operator made the key “Sync” for the agent billing.",
        "The operator made the agent billing.",
    ]
    assert "No event matches" in text_of(admin.get(TRAIL, actor=curator.user.id, kind="signed_in"))
    assert admin.get(TRAIL, id="half an id", since="soon", kind="\0").status_code == 422
    outsider = Member(new_organization(), Role.ADMIN, agent)
    assert sentences(outsider.get(TRAIL, id=curator.user.id)) == []


@pytest.mark.parametrize(
    ("kind", "name", "deed"),
    [
        ("entity_exported", None, "exported an entity"),
        ("end_user_erased", None, "erased an end user"),
        ("agent_deleted", "the agent billing", "deleted the agent billing"),
        ("retention_changed", "the agent billing", "changed a retention of the agent billing"),
        ("{odd}", None, "did “{odd}”"),
        ("space_renamed", None, "renamed a space that is gone"),
    ],
)
def test_any_kind_reads_well(kind, name, deed):
    event = trail.Event(uuid4(), datetime.now(UTC), kind, None, uuid4(), None, "")
    assert deed_of(event, {event.subject_id: name} if name else {}) == deed


def test_paging_misses_none_of_the_events_of_one_moment(agent, admin):
    made = add_events(agent, 45, kind="revealed", at=datetime.now(UTC))
    first = admin.get(TRAIL, kind="revealed")
    second = admin.client.get(TRAIL + link_in(first, "Older"))
    assert all((first.text + second.text).count(f"?id={each.subject_id}") == 1 for each in made)


def test_an_export_has_every_match_is_recorded_and_has_a_limit(org, agent, admin, monkeypatch):
    User.objects.filter(id=admin.user.id).update(email=(formula := f"=1+1{an_address()}"))
    add_events(agent, 40, kind="revealed", actor_id=admin.user.id)
    url = f"{TRAIL}?kind=revealed"
    rows = list(csv.DictReader(StringIO(admin.submit(url, "Export CSV").content.decode("utf-8-sig"))))
    assert [row["sentence"] for row in rows] == [f"'{formula} revealed a masked value."] * 40
    assert [row["id"] for row in admin.submit(url, "Export JSON").json()] == [row["id"] for row in rows]
    monkeypatch.setattr(trail, "MOST_EXPORTED", 39)
    assert "More than 39 events match" in text_of(admin.submit(url, "Export CSV"))
    assert [each.detail for each in events(org, "audit_exported")] == ["40 as CSV", "40 as JSON"]


def test_markup_stays_text_and_no_page_asks_more_as_its_rows_grow(org, agent, admin, steward):
    space = f"/admin/spaces/{spaces(org)['General'].id}/"
    member, settings = f"/admin/members/{steward.user.id}/", f"/admin/agents/{agent.id}/"
    Organization.objects.filter(id=org.id).update(name=f"{MARKUP}{uuid4()}")
    admin.submit(space, "Save", name=MARKUP)
    admin.submit(settings, name=MARKUP)
    steward.submit("/accounts/", name=MARKUP)
    steward.submit("/admin/keys/new/", label=MARKUP)
    urls = [f"/admin/{part}" for part in ("", "keys/", "members/", "spaces/", "organization/", "audit/", "keys/new/")]
    urls += [space, f"{space}stewards/", f"{space}remove/", settings, f"{settings}move/", "/admin/invitations/new/"]
    urls += [member + part for part in ("", "role/", "access/", "remove/", "second-factor/")]
    urls += ["/accounts/", invite(admin, an_address()), link_in(admin.get("/admin/keys/"), "Revoke <")]

    def queries(url):
        with CaptureQueriesContext(connection) as made:
            response = admin.client.get(url)
        assert (MARKUP in text_of(response), "<img src=x" in response.text) == (True, False), url
        return len(made)

    before = {url: queries(url) for url in urls}
    for number in range(3):
        other = AgentKey(org, f"agent {number}")
        Member(org, Role.CURATOR, other).grant("steward_space", other)
        steward.grant("erase_agent", other).submit("/admin/keys/new/", label="More", agent=agent.id)
        admin.submit("/admin/spaces/new/", name=f"Space {number}")
        invite(admin, an_address())
    assert {url: queries(url) for url in urls} == before
