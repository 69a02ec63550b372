from hyperstruck.models import Role
from tests.curation.administration.steps import events, spaces
from tests.markup import link_in, text_of
from tests.people import AgentKey, Member, new_organization, ok
from tests.steps import web


def test_nothing_depends_on_the_first_spaces_name(org, agent, admin):
    admin.submit(f"/admin/spaces/{spaces(org)['General'].id}/", "Save", name="Finance")
    admin.submit("/admin/spaces/new/", name="General")
    AgentKey(org, "dispatch")
    assert len(ok(Member(org, Role.VIEWER, agent).get("/agents"))["items"]) == 2
    assert "dispatch Finance" in text_of(admin.get("/admin/"))
    assert "already a space" in text_of(admin.submit("/admin/spaces/new/", name="Finance"))


def test_a_moved_agent_changes_stewards_and_only_an_empty_space_is_removed(org, agent, admin, curator, steward):
    support = admin.submit("/admin/spaces/new/", name="Support").url
    general = f"/admin/spaces/{spaces(org)['General'].id}/"
    admin.submit(f"{support}stewards/", curator=curator.user.id)
    move = f"/admin/agents/{agent.id}/move/"
    assert admin.submit(move, space=spaces(new_organization())["General"].id).status_code == 422
    admin.submit(move, space=spaces(org)["Support"].id)
    assert [each.get(f"/admin/agents/{agent.id}/").status_code for each in (curator, steward)] == [200, 404]
    assert "still has agents" in text_of(admin.submit(f"{support}remove/"))
    assert "is the default space" in text_of(admin.submit(f"{general}remove/"))

    admin.submit(support, "Save", becomes_default="on")
    admin.submit(f"{general}remove/")
    assert (list(spaces(org)), steward.user.userobjectpermission_set.count()) == (["Support"], 0)
    admin.submit(support, "Remove")
    assert curator.get(f"/admin/agents/{agent.id}/").status_code == 404


def test_an_agent_is_renamed_and_set_to_look_up(org, agent, steward):
    AgentKey(org, "dispatch")
    url = f"/admin/agents/{agent.id}/"
    assert "already an agent" in text_of(steward.submit(url, name="dispatch", reachable_claims="look_up"))
    assert not events(org, "agent_set_to_look_up")
    steward.submit(url, name="payables", reachable_claims="look_up")
    agent.name = "payables"
    agent.run(web({"city": "Leeds"}))
    assert (steward.queue(), len(agent.claims())) == ([], 1)


def test_a_deleted_agent_leaves_a_trail_that_leads_to_its_receipt(org, agent, admin):
    url = link_in(admin.get(f"/admin/agents/{agent.id}/"), "Delete the agent")
    receipt = admin.submit(url, name=agent.name).url
    trail = admin.get("/admin/audit/")
    assert link_in(trail, "See the receipt") == receipt
    assert "made an agent that is gone" in text_of(trail)
