from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from hyperstruck import keys
from hyperstruck.access import person_of
from hyperstruck.errors import Forbidden, NotFound
from hyperstruck.models import ApiKey, Role
from tests.curation.administration.steps import events, text_at, token_in, with_key
from tests.markup import form_in, link_in, text_of
from tests.people import AgentKey, Member, ok


def test_one_form_makes_an_agent_and_a_key_that_works(org, admin):
    made = admin.submit("/admin/agents/new/", name="dispatch")
    token = text_at(made, "token")
    assert [each["name"] for each in ok(with_key(token).get("/agents"))["items"]] == ["dispatch"]
    assert token in text_at(made, "first-request")
    assert link_in(made, "Go to Home") == "/"
    assert events(org, "agent_created")[-1].actor_id == events(org, "key_created")[-1].actor_id == admin.user.id
    assert "already an agent named dispatch" in text_of(admin.submit("/admin/agents/new/", name="dispatch"))


@pytest.mark.parametrize("url", ["/admin/agents/new/", "/admin/keys/new/"])
def test_a_key_is_kept_nowhere_and_a_reload_makes_no_other(org, agent, admin, url):
    values = form_in(admin.client.get(url))[1] | {"name": "dispatch", "label": "Staging"}
    token = token_in(admin.client.post(url, values))
    again = admin.client.post(url, values, follow=True)
    assert "cannot be shown again" in text_of(again)
    assert ApiKey.objects.filter(organization=org).count() == 2
    session = Session.objects.get(pk=admin.client.session.session_key).get_decoded()
    kept = [again.text, session, list(ApiKey.objects.filter(organization=org).values()), agent.everything_stored()]
    assert token[4:] not in str(kept)


def test_a_key_has_only_the_scopes_chosen_and_stops_when_revoked(org, agent, steward):
    made = steward.submit(f"/admin/keys/new/?agent={agent.id}", label="Reader", scopes=["claims:read"])
    caller = with_key(token_in(made))
    assert "first-request" not in made.text
    assert (caller.get(f"{agent.path}/claims").status_code, caller.get("/agents").status_code) == (200, 403)
    steward.submit(link_in(steward.get("/admin/keys/"), "Revoke Reader"))
    assert caller.get(f"{agent.path}/claims").status_code == 401
    assert "Reader" in text_of(steward.client.get("/admin/keys/?revoked"))
    assert [each.actor_id for each in events(org, "key_revoked")] == [steward.user.id]


def test_nobody_makes_a_key_that_reaches_further_than_they_do(org, agent):
    other = AgentKey(org, "dispatch")
    changer = Member(org, Role.CURATOR, agent).grant("change_agent", agent).sign_in()
    for beyond in ("all", other.id):
        assert changer.submit("/admin/keys/new/", label="Wide", agent=beyond).status_code == 422
    assert "dispatch" not in text_of(changer.get("/admin/")) + text_of(changer.get("/admin/keys/"))
    asked = {"actor": person_of(changer.membership), "label": "Wide", "scopes": keys.SCOPES, "request_id": uuid4()}
    for agent_id, why in ((None, "Only an admin"), (other.id, "may not change"), (uuid4(), "no such agent")):
        with pytest.raises((Forbidden, NotFound), match=why):
            keys.issue_key(agent_id=agent_id, **asked)

    erasing = {"label": "Eraser", "scopes": ["claims:curate", "agents:write"]}
    assert "can erase, and you may not" in text_of(changer.submit("/admin/keys/new/", **erasing))
    assert changer.grant("erase_agent", agent).submit("/admin/keys/new/", **erasing).status_code == 200

    changer.user.userobjectpermission_set.filter(permission__codename="curate_space").delete()
    assert "needs the curate right" in text_of(changer.get("/admin/keys/new/", agent=agent.id))
    assert changer.get("/admin/keys/new/").status_code == 403


def test_use_is_noted_once_a_minute_and_waits_for_no_lock(agent, admin):
    key = ApiKey.objects.filter(agent_id=agent.id)

    def call():
        try:
            return agent.get("/agents").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool, transaction.atomic():
        key.select_for_update().get()
        assert pool.submit(call).result(timeout=20) == 200
    assert "Never" in text_of(admin.get("/admin/keys/"))
    agent.get("/agents")
    assert "Never" not in text_of(admin.get("/admin/keys/"))
    with CaptureQueriesContext(connection) as statements:
        agent.get("/agents")
    assert statements
    assert not [each for each in statements if "UPDATE" in each["sql"]]
