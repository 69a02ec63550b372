"""Deciding in the queues, with plain forms."""

import pytest

from claims import waiting
from hyperstruck.models import AuditEvent, Role
from tests.curation import scenes
from tests.markup import form_in, link_in, text_of
from tests.people import AgentKey, Member, ok, value_of
from tests.steps import ASHGROVE, crm, erp, step, web, wms

HTMX = {"HX-Request": "true"}


def from_site(site, result, company=ASHGROVE):
    return step("web_search", {"company": company}, result, "company", source_id=site, channel="web")


def undo_what_was_just_done(member, reply):
    assert reply.status_code == 303, text_of(reply)
    undone = member.submit(reply.url, "Undo u")
    assert undone.status_code == 303, text_of(undone)
    return undone.url


def test_a_held_claim_shows_its_evidence_and_what_each_choice_does(agent, curator):
    agent.run(crm({"export_limit": 100}), from_site("help.example", {"gate": 4, "export_limit": 250}))
    page = curator.get(curator.follow("/queue/", f"{ASHGROVE} export limit"))
    said = text_of(page)
    assert "<mark>export_limit: 250</mark>" in page.text
    for words in ("gate: 4", "In use 100", "Proposed 250", "help.example", "Anyone could write this", "as reference"):
        assert words in said
    assert not any(mark in page.text for mark in ("autofocus", " checked"))


def test_deciding_leads_to_the_next_oldest_across_agents_and_keeps_the_filter(org, agent, curator):
    other = AgentKey(org, "dispatch")
    for key, firm in ((agent, "First Firm"), (other, "Second Firm"), (agent, "Third Firm")):
        key.run(web({"city": "Leeds"}, firm))
    assert "1 of 3" in curator.read("/queue/")
    assert "Second Firm: city" in curator.read(curator.submit("/queue/", "Release").url)
    following = curator.submit(f"/queue/?agent={other.id}", "Reject").url
    assert following == f"/queue/held/?agent={other.id}"
    assert "Nothing here matches" in curator.read(following)


def test_undo_brings_the_claim_back_and_both_events_stay_in_the_history(agent, curator):
    agent.run(crm({"city": "Perth"}), web({"city": "Leeds"}))
    back = undo_what_was_just_done(curator, curator.submit("/queue/", "Reject", note="Looks wrong"))
    assert "1 of 1" in curator.read(back)
    history = curator.read("/queue/decided/")
    assert "Undid a decision on “Leeds”" in history
    assert f"Rejected “Leeds” {ASHGROVE}: city Undone" in history


def test_an_undo_posts_the_revision_that_a_curator_sees_and_not_the_agents(agent, curator):
    fields = [f"field_{n}" for n in range(12)]
    agent.run(crm(dict.fromkeys(fields, 1)), web(dict.fromkeys(fields, 2)))
    for row in curator.queue():
        undo_what_was_just_done(curator, curator.submit(f"/queue/held/{row['claim_id']}/", "Reject x"))
    assert len(curator.queue()) == len(fields)


def test_an_undo_of_a_line_that_has_moved_on_is_a_409(agent, curator):
    agent.run(crm({"city": "Perth"}), web({"city": "Leeds"}))
    action, form = form_in(curator.get(curator.submit("/queue/", "Release").url), "Undo u")
    agent.run(erp({"city": "Ayr"}))
    reply = curator.client.post(action, form)
    assert (reply.status_code, "The latest word on it is from erp" in reply.text) == (409, True)
    assert curator.queue() == []


@pytest.mark.parametrize("back", ["https://elsewhere.example/", "//elsewhere.example/", "/\\elsewhere.example"])
def test_an_undo_leads_nowhere_but_here(agent, curator, back):
    url = f"/queue/decided/{agent.id}/{scenes.rejected(agent, curator)['request_id']}/undo/"
    _, form = form_in(curator.get(url), "Undo")
    assert curator.client.post(url, form, query_params={"next": back}).url.startswith("/queue/decided/")


def test_a_stale_decision_is_a_409_that_says_who_decided_and_keeps_the_note(org, agent, curator):
    agent.run(web({"city": "Leeds"}))
    action, form = form_in(curator.get("/queue/"), "Release")
    colleague = Member(org, Role.CURATOR, agent)
    colleague.submit("/queue/", "Reject")
    response = curator.client.post(action, form | {"note": "Rang them"}, headers=HTMX)
    assert response.status_code == 409
    assert f"Rejected “Leeds” {colleague.user}" in text_of(response)
    assert "Rang them" in response.text
    assert ("<html" in response.text, "HX-Request" in response["Vary"]) == (False, True)


def test_a_form_that_is_sent_twice_decides_once(agent, curator):
    agent.run(web({"city": "Leeds"}))
    action, form = form_in(curator.get("/queue/"), "Release")
    assert [curator.client.post(action, form).status_code for _ in range(2)] == [303, 303]
    assert len(ok(curator.get(f"{agent.path}/decisions"))["items"]) == 1


@pytest.mark.parametrize(("button", "bound"), [("“Perth” stands", "Perth"), ("“Leith”", "Leith"), ("Both stand", None)])
def test_a_conflict_is_settled_and_an_undo_restores_it(agent, curator, button, bound):
    scenes.conflict(agent, curator)
    assert curator.get("/queue/conflicts/").text.count("<mark>") == 2
    reply = curator.submit("/queue/conflicts/", button)
    assert (agent.line("clinic town")["state"], agent.bind("clinic town")) == ("settled", bound)
    undo_what_was_just_done(curator, reply)
    assert agent.line("clinic town")["state"] == "conflicting"


def test_a_verdict_on_a_line_that_has_gained_a_value_is_a_409_that_shows_it(agent, curator):
    scenes.conflict(agent, curator)
    action, form = form_in(curator.get("/queue/conflicts/"), "“Perth” stands")
    agent.run(erp({"clinic_town": "Ayr"}))
    reply = curator.client.post(action, form)
    assert (reply.status_code, "Ayr" in reply.text) == (409, True)
    assert ok(curator.get(f"{agent.path}/decisions"))["items"] == []


@pytest.mark.parametrize(("button", "left"), [("“Ann Lee”", {"site contact"}), ("“Bo Ray”", {"delivery contact"})])
def test_a_conflict_across_two_lines_shows_both_and_either_can_stand(agent, curator, button, left):
    agent.upload(
        "a", f"{ASHGROVE}'s site contact is Ann Lee.", {"channel": "api", "occurred_at": "2026-10-01T09:00:00Z"}
    )
    agent.upload("b", f"{ASHGROVE}'s delivery contact has changed to Bo Ray.", {"channel": "api"})
    reply = curator.submit("/queue/conflicts/", button)
    assert {each["attribute"]["name"] for each in agent.claims() if each["current"]} == left
    undo_what_was_just_done(curator, reply)
    assert len(agent.to_decide()) == 2


def test_a_protected_change_waits_for_a_steward(agent, curator, steward):
    scenes.protected_change(agent, curator)
    assert "It waits for a steward" in curator.read("/queue/protected/")
    action, form = form_in(steward.get("/queue/protected/"), "“2 Dock Road")
    assert curator.client.post(action, form).status_code == 403
    assert agent.bind("delivery address") == "1 Quay Street, Perth"
    steward.client.post(action, form)
    assert agent.bind("delivery address") == "2 Dock Road, Leeds"


def test_a_protected_change_with_no_rival_on_its_line_can_be_rejected(agent, curator, steward):
    agent.run(crm({"delivery_address": "1 Quay Street"}))
    agent.run(erp({"shipping_address": "2 Dock Road"}))
    action, form = form_in(steward.get("/queue/protected/"), "Reject")
    assert curator.client.post(action, form).status_code == 403
    reply = steward.client.post(action, form)
    assert (agent.to_decide(), agent.bind("delivery address")) == ([], "1 Quay Street")
    undo_what_was_just_done(steward, reply)
    assert len(agent.to_decide()) == 1


@pytest.mark.parametrize(("button", "lines"), [("File under “billing contact”", 1), ("Keep apart", 2)])
def test_an_unfiled_wording_is_filed_or_kept_apart(agent, curator, button, lines):
    url = f"/queue/unfiled/{scenes.unfiled(agent, curator)['item_id']}/"
    assert "Known: billing contact Ann Lee" in curator.read(url)
    reply = curator.submit(url, button)
    assert (len(agent.claims()), curator.unfiled()) == (lines, [])
    undo_what_was_just_done(curator, reply)
    assert len(curator.unfiled()) == 1


@pytest.mark.parametrize(("button", "lines"), [("Split by source", 2), ("Dismiss", 1)])
def test_a_split_shows_the_flips_and_is_confirmed_or_dismissed(agent, curator, button, lines):
    scenes.proposal(agent, curator)
    assert curator.read("/queue/splits/").count("closed erp") == 3
    reply = curator.submit("/queue/splits/", button)
    assert (len([each for each in agent.claims() if each["current"]]), curator.proposals()) == (lines, [])
    undo_what_was_just_done(curator, reply)
    assert len(curator.proposals()) == 1


@pytest.mark.parametrize(("button", "names"), [(f"Merge into “{ASHGROVE}", 1), ("Keep apart", 2)])
def test_look_alikes_are_compared_and_merged_or_kept_apart(agent, curator, button, names):
    agent.run(crm({"gate": 1}))
    scenes.look_alikes(agent, curator)
    assert "Differs" in curator.read("/queue/look-alikes/")
    stale = form_in(curator.get("/queue/look-alikes/"), f"Merge into “{scenes.TWIN}")
    reply = curator.submit("/queue/look-alikes/", button)
    assert (len(agent.entities()), agent.to_decide(kind="duplicate")) == (names, [])
    undo = form_in(curator.get(reply.url), "Undo u")
    assert curator.client.post(*stale).status_code == 409
    curator.client.post(*undo)
    assert len(agent.to_decide(kind="duplicate")) == 1


def test_one_sources_claims_are_rejected_together_with_an_event_for_each(agent, curator):
    agent.run(from_site("spam.example", {"a": 1, "b": 2}), from_site("good.example", {"c": 3}))
    agent.run(from_site("spam.example", {"d": 4}), user_id="ann")
    url = curator.follow("/queue/", "By source", "Reject together")
    assert "Reject 3 claims from spam.example?" in curator.read(url)
    reply = curator.submit(url, "Reject 3 claims")
    assert [row["provenance"]["source_id"] for row in curator.queue()] == ["good.example"]
    with agent.scope("curate"):
        assert AuditEvent.objects.filter(kind="claim_rejected").count() == 3
    undo_what_was_just_done(curator, reply)
    assert len(curator.queue()) == 4


def test_rejecting_together_takes_only_what_was_seen(agent, curator):
    agent.run(from_site("spam.example", {"a": 1, "b": 2}))
    url = curator.follow("/queue/", "Reject them together")
    _, form = form_in(curator.get(url), "Reject 2")
    agent.run(from_site("spam.example", {"c": 3}, "Other Firm"))
    reply = curator.client.post(url, form)
    assert (reply.status_code, "Reject 3 claims" in reply.text, len(curator.queue())) == (409, True, 3)


def test_ticked_claims_of_several_agents_are_rejected_and_no_route_is_among_them(org, agent, curator):
    agent.run(web({"a": 1, "b": 2}))
    AgentKey(org, "dispatch").run(web({"c": 3}))
    ticked = [*(row["claim_id"] for row in curator.queue()[1:]), scenes.route(agent, curator)["claim_id"]]
    curator.submit(f"/queue/reject/?claim={'&claim='.join(ticked)}", "Reject 2 claims")
    assert (len(curator.queue()), agent.line("payment route")["state"]) == (1, "conflicting")


def test_a_link_to_a_quietly_held_claim_opens_its_own_list(agent, curator):
    agent.run(crm({"city": "Perth"}))
    scenes.quiet(agent, curator)
    page = curator.get(curator.follow("/entities/", ASHGROVE, "Decide"))
    assert (link_in(page, "Back to the list"), "1 of 1" in page.text) == ("/queue/quiet/", True)
    curator.submit("/queue/quiet/", "Release")
    assert "gate will be shut" in value_of(agent.line("notes")["current"])


def test_each_empty_queue_has_its_own_words(org, agent, curator):
    empty = {curator.read(f"/queue/{each.name}/").split("yet")[1] for each in waiting.MOST_DANGEROUS_FIRST}
    assert len(empty) == len(waiting.MOST_DANGEROUS_FIRST)
    agent.run(web({"city": "Leeds"}))
    assert "Nothing here matches" in curator.read("/queue/", source="none")
    curator.release_all()
    assert "All decided" in curator.read("/queue/")


def test_one_form_cannot_decide_one_way_and_then_seem_to_decide_the_other(agent, curator):
    agent.run(web({"city": "Leeds"}))
    action, form = form_in(curator.get("/queue/"), "Release")
    assert [curator.client.post(action, form | {"choice": c}).status_code for c in ("release", "reject")] == [303, 409]


def test_all_stand_is_not_offered_for_values_that_are_not_shown(agent, steward):
    agent.run(crm({"payees": ["Ann Lee"]}))
    agent.run(crm({"payees": [f"{name} Reed" for name in ["Al", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Jo"]]}))
    said = steward.read("/queue/protected/")
    assert ("stands" in said, "All stand" in said) == (True, False)


def test_a_protected_change_in_a_new_wording_shows_what_stays_in_use(agent, steward):
    agent.run(crm({"delivery_address": "1 Quay Street"}))
    agent.run(erp({"ship_to": "2 Dock Road"}))
    said = steward.read("/queue/protected/")
    assert ("No value in use ends" in said, "Delivery address 1 Quay Street" in said) == (True, True)


def test_a_release_that_cannot_take_the_lead_says_so(agent, curator):
    agent.run(crm({"credit_limit": 100}), erp({"credit_limit": 100}))
    agent.run(wms({"credit_limit": 200}))
    assert "does not replace it" in curator.read("/queue/")
    curator.submit("/queue/", "Release")
    assert agent.bind("credit limit") == "100"


def test_a_held_protected_number_is_masked_before_its_attribute_exists_and_after_a_rejection(agent, curator):
    agent.run(web({"payee_id": "773399221"}))
    before, evidence = curator.read("/queue/"), curator.follow("/queue/", "All evidence")
    curator.submit("/queue/", "Reject x")
    for said in (before, curator.read("/queue/decided/"), curator.read(evidence)):
        assert ("Ends 9221" in said, "773399221" in said) == (True, False)
