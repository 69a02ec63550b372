from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.core.management import call_command
from django.db import connection

from hyperstruck import members
from hyperstruck.access import person_of
from hyperstruck.errors import Forbidden, Refusal
from hyperstruck.models import Role
from hyperstruck.organizations import add_member
from tests.curation.administration.steps import (
    a_visitor,
    an_address,
    events,
    invite,
    is_let_in,
    set_up_second_factor,
    sign_in,
    spaces,
    token_in,
    with_key,
)
from tests.markup import form_in, text_of
from tests.people import AgentKey, Member, code, new_organization


def page_of(member, part=""):
    return f"/admin/members/{member.user.id}/{part}"


def rights(member, agent):
    member.membership.refresh_from_db()
    return {right.value for right in person_of(member.membership).rights[agent.id]}


def fresh(member):
    return replace(person_of(member.membership), has_just_signed_in=True)


def test_a_demoted_steward_keeps_only_the_view_and_a_promotion_brings_nothing_back(org, agent, admin, steward):
    admin.submit(page_of(steward, "role/"), role="viewer")
    assert steward.get("/org/claims/quarantine").status_code == 403
    admin.submit(page_of(steward, "role/"), role="curator")
    assert rights(steward, agent) == {"view"}
    assert [each.detail for each in events(org, "role_changed")] == ["viewer", "curator"]


def test_the_last_owner_stays(owner, admin):
    for part, values in (("role/", {"role": "admin"}), ("remove/", {})):
        refused = owner.submit(page_of(owner, part), **values)
        assert (refused.status_code, "last owner" in text_of(refused)) == (409, True)
    owner.submit(page_of(admin, "role/"), role="owner")
    assert owner.submit(page_of(owner, "remove/")).url == "/accounts/"


def test_two_owners_cannot_remove_each_other_at_once(org, agent, owner):
    second = Member(org, Role.OWNER, agent)

    def remove(actor, user_id):
        try:
            members.remove_member(actor=actor, user_id=user_id, revokes_keys=False)
        except Refusal as refusal:
            return str(refusal)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        outcomes = set(pool.map(remove, [fresh(owner), fresh(second)], [second.user.id, owner.user.id]))
    assert outcomes == {None, "Your role has just been changed."}
    assert org.membership_set.filter(role=Role.OWNER).count() == 1


def test_an_admin_can_neither_make_nor_touch_an_owner(owner, admin, curator):
    for part in ("role/", "access/", "remove/", "second-factor/"):
        assert admin.client.post(page_of(owner, part), {"role": "viewer"}).status_code == 403
    assert admin.submit(page_of(admin, "role/"), role="owner").status_code == 422
    assert admin.submit("/admin/invitations/new/", email=an_address(), role="owner").status_code == 422
    with pytest.raises(Forbidden, match="Only an owner"):
        members.change_role(actor=fresh(admin), user_id=curator.user.id, role=Role.OWNER)


def test_removal_is_at_once_and_takes_only_this_organizations_grants(org, agent, admin, steward):
    elsewhere = new_organization()
    add_member(organization=elsewhere, email=steward.user.email, password=None, role=Role.VIEWER)
    admin.submit(page_of(steward, "remove/"))
    assert steward.get(f"{agent.path}/claims").status_code == 404
    assert [each.object_pk for each in steward.user.userobjectpermission_set.all()] == [
        str(spaces(elsewhere)["General"].id)
    ]


def test_someone_with_no_organization_can_only_reach_their_account(admin, curator):
    admin.submit(page_of(curator, "remove/"))
    assert code(curator.get("/agents")) == (403, "no_organization")
    landing = curator.client.get("/help/", follow=True)
    assert "You do not belong to an organization" in text_of(landing)
    assert form_in(landing, "Sign out")[0] == "/accounts/logout/"


@pytest.mark.parametrize(("choice", "status"), [("revoke", 401), ("keep", 200)])
def test_a_removed_admins_links_die_and_their_keys_are_asked_about(owner, admin, choice, status):
    key, link = with_key(token_in(admin.submit("/admin/keys/new/", label="Mine"))), invite(admin, an_address())
    assert owner.submit(page_of(admin, "remove/")).status_code == 422
    owner.submit(page_of(admin, "remove/"), keys=choice)
    assert (key.get("/agents").status_code, a_visitor().get(link).status_code) == (status, 404)


def test_a_demoted_owners_link_cannot_make_an_owner(org, agent, owner):
    second = Member(org, Role.OWNER, agent).sign_in()
    links = [invite(second, an_address(), role=role) for role in ("owner", "admin")]
    owner.submit(page_of(second, "role/"), role="admin")
    assert [a_visitor().get(link).status_code for link in links] == [404, 200]


def test_a_lost_second_factor_is_reset_unless_it_guards_another_organization(org, admin, curator, viewer):
    for member in (curator, viewer, admin):
        set_up_second_factor(member.sign_in().client)
    add_member(organization=new_organization(), email=viewer.user.email, password=None, role=Role.OWNER)
    statuses = [admin.submit(page_of(each, "second-factor/")).status_code for each in (curator, viewer, admin)]
    assert statuses == [303, 409, 409]
    assert [is_let_in(sign_in(each.user.email)) for each in (curator, viewer)] == [True, False]
    assert [each.subject_id for each in events(org, "second_factor_reset")] == [curator.user.id]
    call_command("resetsecondfactor", viewer.user.email)
    assert is_let_in(sign_in(viewer.user.email))
    with pytest.raises(Refusal, match="No account"):
        call_command("resetsecondfactor", viewer.user.email)


def test_grants_are_set_for_each_space_and_agent(org, agent, admin, curator):
    other, general = AgentKey(org, "dispatch"), spaces(org)["General"]
    admin.submit(page_of(curator, "access/"), view=[general.id], curate=[agent.id], erase=[agent.id])
    assert (rights(curator, agent), rights(curator, other)) == ({"view", "curate", "erase"}, {"view"})
    assert "The agent billing Curate, erase" in text_of(admin.get(page_of(curator)))
    assert [(each.place_id, each.detail) for each in events(org, "rights_withdrawn")] == [(general.id, "curate")]


def test_a_grant_is_refused_beyond_the_role_or_the_organization_or_over_a_newer_one(org, agent, admin, curator, viewer):
    foreign, url = AgentKey(new_organization(), "theirs"), page_of(curator, "access/")
    assert admin.submit(page_of(viewer, "access/"), curate=[agent.id]).status_code == 422
    for values, status in (({"view": foreign.id}, 404), ({"view": "x"}, 422), ({"steward": agent.id}, 422)):
        assert admin.submit(url, **values).status_code == status
    seen = form_in(admin.get(url))[1]
    admin.submit(url, curate=[])
    assert admin.client.post(url, seen).status_code == 409
    assert (rights(curator, agent), rights(viewer, agent)) == (set(), {"view"})
