"""Home, attributes, sources, runs, and what an agent would see."""

import html
import json
import shlex
from collections import Counter

import pytest
from lxml.html import fromstring

from claims import harvest
from claims.models import Claim, Offer, Source
from hyperstruck import jobs
from hyperstruck.models import Role
from hyperstruck.organizations import add_member
from tests.curation import scenes
from tests.markup import form_in
from tests.people import AgentKey, Member, new_organization, ok
from tests.steps import ASHGROVE, crm, erp, web


def test_home_puts_the_most_dangerous_first_and_says_what_is_not_mine(org, agent, curator, steward):
    urgent = AgentKey(org, "zeta")
    agent.run(crm({"city": "Perth"}), web({"city": "Leeds", "gate": 2}))
    scenes.route(urgent, curator)
    said = steward.read("/")
    assert (
        said.index("3 things wait for you")
        < said.index("zeta")
        < said.index("route to confirm")
        < said.index("2 claims")
    )
    said = curator.read("/")
    assert said.index("2 things wait for you") < said.index("billing") < said.index("For a steward")
    curator.submit("/queue/", "Reject")
    assert "1 Learned 2 Held 1 Settled" in curator.read("/")


def test_a_new_organization_is_walked_to_its_first_claim_by_a_request_that_works(org):
    owner = Member(org, Role.ADMIN, type("NoAgent", (), {"path": ""}))
    assert "Make an agent" in owner.read("/")
    agent = AgentKey(org, "o'brien $(x)")
    assert owner.client.get("/first-claim/", headers={"HX-Request": "true"}).status_code == 204
    _, address, *_, body = shlex.split(
        fromstring(owner.get("/").text).get_element_by_id("first-request").text_content()
    )
    ok(agent.post(address, json.loads(body)), 202)
    agent.work()
    assert "Export limit 100" in owner.read(owner.get("/first-claim/").url)


def attribute(member, name):
    return member.follow("/attributes/", name)


def test_a_curator_protects_an_attribute_and_only_a_steward_takes_that_away(agent, curator, steward):
    agent.run(crm({"gate": 1}))
    url = attribute(curator, "Gate")
    curator.submit(url, "Save", guard="protected", ages_after_days=7)
    assert "Gate Protected One value 7 days" in curator.read("/attributes/")
    assert "Save" not in curator.read(url).replace("Saved", "")
    _, form = form_in(steward.get(url), "Save")
    assert curator.client.post(url, form | {"guard": "none"}).status_code == 403
    steward.submit(url, "Save", guard="consequential", holds="many")
    assert "Gate Consequential Several values 7 days" in curator.read("/attributes/")


def test_a_stale_form_cannot_take_back_a_colleagues_protection(agent, curator, steward):
    agent.run(crm({"gate": 1}))
    url = attribute(curator, "Gate")
    _, form = form_in(steward.get(url), "Save")
    curator.submit(url, "Save", guard="protected")
    reply = steward.client.post(url, form | {"ages_after_days": 5})
    assert (reply.status_code, str(curator.user) in reply.text) == (409, True)
    assert form_in(reply, "Save")[1]["guard"] == ["protected"]
    assert agent.line("gate")["attribute"]["protected"]


def test_an_attribute_is_folded_into_its_synonym_by_name(agent, curator):
    scenes.synonym(agent, curator)
    url = attribute(curator, "Town")
    assert "no attribute named" in curator.submit(url, "Fold", into="village").text
    curator.submit(url, "Fold", into="City")
    assert ([each["attribute"]["name"] for each in agent.claims()], "Folded into city" in curator.read(url)) == (
        ["city"],
        1,
    )


def test_sources_show_how_often_each_was_upheld_or_overruled(agent, curator):
    agent.run(crm({"city": "Perth", "gate": 1, "dock": 2}), erp({"city": "Perth"}), web({"a": 1, "b": 2, "c": 3}))
    agent.run(crm({"city": "Perth"}))
    released, rejected, _ = curator.queue()
    ok(curator.decide(released, "release"))
    rejection = ok(curator.decide(rejected, "reject"))
    ok(curator.write("statements", replaces=agent.line("gate")["current"]["id"], value={"type": "number", "number": 9}))
    said = curator.read("/sources/")
    assert "crm An API 25 November 2026 3 0 1 1" in said
    assert "web_search An API 25 November 2026 3 1 1 1" in said
    ok(curator.undo(rejection))
    assert "Held on its word alone 2 Upheld 1 (33%) Overruled 0" in curator.read(
        curator.follow("/sources/", "web_search")
    )
    assert "erp" not in curator.read("/sources/", q="CR")


def test_each_sources_count_follows_merges_splits_and_folds(agent, curator):
    agent.run(crm({"gate": 1}), erp({"gate": 2}))
    for scene in (scenes.look_alikes, scenes.merged, scenes.proposal, scenes.unfiled):
        scene(agent, curator)
    curator.submit("/queue/splits/", "Split")
    curator.submit("/queue/unfiled/", "File under")
    with agent.scope("curate"):
        claims = Claim.objects.exclude(standing="absorbed")
        assert dict(Source.objects.values_list("key", "said")) == Counter(b.source for c in claims for b in c.backings)


def test_the_preview_is_the_exact_text_with_why_each_claim_is_in_or_out(agent, curator, viewer):
    agent.run(
        crm({"city": "Perth"}), web({"city": "Leeds", "gate": 77, "dock": 88}), web({"a": 99}, "Kelmere Packaging")
    )
    ok(curator.decide(next(row for row in curator.queue() if "77" in row["statement"]["raw_text"]), "release"))
    goal = f"Pay {ASHGROVE} and Kelmere Packaging"
    page = curator.get("/recall/", goal=goal)
    with agent.scope("curate"):
        assert not Offer.objects.exists()
    assert f">{html.escape(agent.told(goal))}</pre>" in page.text
    said = curator.read("/recall/", goal=goal)
    for why in ("Perth The goal names it", "Leeds It is held", "77 Anyone could", "88 It is held", "99 It waits"):
        assert why in said
    assert not any(f": {held}" in viewer.read("/recall/", goal=goal) for held in ("city Leeds", "dock", "a 99"))
    assert "names no entity" in curator.read("/recall/", goal="Do something")


def test_the_preview_says_when_there_was_no_room(agent, curator):
    agent.run(crm({f"item_{n}_price": n for n in range(90)}))
    assert curator.read("/recall/", goal=ASHGROVE).count("There was no room") == 10


def test_only_a_curator_previews_for_an_end_user(agent, curator, viewer):
    agent.run(crm({"seat": "Aisle"}), user_id="ann")
    assert "Aisle It belongs to this end user" in curator.read("/recall/", goal="Book", user_id="ann")
    assert "Aisle" not in curator.read("/recall/", goal=ASHGROVE) + viewer.read(
        "/recall/", goal=ASHGROVE, user_id="ann"
    )


def test_a_runs_page_shows_what_it_was_offered_taught_and_dropped(agent, curator):
    agent.run(crm({"city": "Perth"}))
    agent.resolve(ASHGROVE, run_id="second")
    agent.run(crm({"gate": 2, "password": "hunter2-hunter2"}), web({"city": "Leeds"}), run_id="second")
    said = curator.read(curator.follow("/runs/?q=second", "second"))
    offered, taught = said.split("Taught 2")
    assert ("city Perth In use" in offered, "city Leeds Held" in taught, "Credential 1" in taught) == (True, True, True)


def test_a_failed_run_gives_its_reason_and_is_retried(agent, curator, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(harvest, "scan_episode", lambda *_, **__: 1 / 0)
        agent.report(crm({"city": "Perth"}))
        for _ in range(jobs.MOST_ATTEMPTS):
            agent.wake()
    url = curator.follow("/runs/", "Failed", "A run that has not been read")
    assert "ZeroDivisionError" in curator.read(url)
    curator.submit(url, "Retry")
    agent.work()
    assert ("Perth" in curator.read(url), "No run has failed" in curator.read("/runs/", failed=1)) == (True, True)


@pytest.mark.parametrize("url", ["/entities/", "/attributes/", "/sources/", "/runs/", "/recall/", "/queue/decided/"])
def test_the_agent_that_was_last_chosen_stays_chosen_while_it_may_be_seen(org, agent, curator, url):
    other = AgentKey(org, "dispatch")
    curator.get("/entities/", agent=other.id)
    assert f'value="{other.id}" selected' in curator.get(url).text
    second = new_organization()
    add_member(organization=second, email=curator.user.email, password=None, role=Role.ADMIN)
    curator.client.post("/organization/", {"organization": second.id})
    assert "There is no agent" in curator.read(url)


def test_a_form_for_an_attribute_that_has_since_been_folded_does_not_change_its_home(agent, curator, steward):
    agent.run(crm({"payee": "Ann Lee", "pay_party": "Ann Lee"}))
    url = attribute(steward, "Pay party")
    _, form = form_in(steward.get(url), "Save")
    steward.submit(url, "Fold", into="payee")
    assert steward.client.post(url, form | {"guard": "consequential"}).status_code == 409
    assert agent.line("payee")["attribute"]["protected"]
