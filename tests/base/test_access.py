import pytest
from django.core.management import call_command
from django.utils import timezone
from guardian.shortcuts import assign_perm, remove_perm

from hyperstruck.access import Right, person_of
from hyperstruck.errors import Refusal
from hyperstruck.models import Agent, ApiKey, Role, Space, User
from tests.people import PASSWORD, AgentKey, Member


def rights(member, agent):
    return {right.value for right in person_of(member.membership).rights[agent.id]}


def test_object_permissions_decide_within_what_the_role_allows(org, agent, curator, viewer):
    other = AgentKey(org, "dispatch")
    assert rights(Member(org, Role.ADMIN, agent), agent) == set(Right)
    assert (rights(curator, agent), rights(viewer, agent)) == ({"view", "curate"}, {"view"})
    with agent.scope("curate"):
        space, billing = Space.objects.get(), Agent.objects.get(id=agent.id)
    remove_perm("curate_space", curator.user, space)
    assign_perm("erase_agent", curator.user, billing)
    assert (rights(curator, agent), rights(curator, other)) == ({"view", "erase"}, set())
    assert curator.get(f"{other.path}/claims").status_code == 404
    for member in (curator, viewer):
        assign_perm("steward_space", member.user, space)
    assert (rights(curator, other), rights(viewer, other)) == ({"view", "curate", "change", "steward"}, {"view"})


def test_a_key_is_stored_hashed_and_stops_at_once_when_revoked(org, agent):
    keys = ApiKey.objects.filter(organization=org)
    assert agent.token[4:] not in str(list(keys.values()))
    assert agent.get("/agents").status_code == 200
    keys.update(revoked_at=timezone.now())
    assert agent.get("/agents").status_code == 401


def test_the_commands_make_an_owner_and_print_a_key_alone(services, monkeypatch, capsys, client):
    monkeypatch.setenv("HYPERSTRUCK_PASSWORD", PASSWORD)
    call_command("createorg", "Tarnwick", "--owner=Mei@Example.com")
    call_command("addmember", "omar@example.com", "--org=Tarnwick", "--role=curator")
    assert User.objects.get(email="mei@example.com").check_password(PASSWORD)
    capsys.readouterr()
    call_command("createkey", "--org=tarnwick", "--name=Sync", "--agent=dispatch")
    token = capsys.readouterr().out.removesuffix("\n")
    assert client.get("/agents", headers={"Authorization": f"Bearer {token}"}).json()["items"][0]["name"] == "dispatch"


@pytest.mark.parametrize(
    ("command", "password", "cause"),
    [
        ("createorg {org} --owner=new@example.com", PASSWORD, "already an organization"),
        ("createorg New --owner=nobody", PASSWORD, "valid email"),
        ("createorg New --owner=new@example.com", "short", "too short"),
        ("createorg New --owner=new@example.com", "", "HYPERSTRUCK_PASSWORD"),
        ("createkey --org=Nowhere --name=k --all-agents", "", "no organization named Nowhere"),
        ("createkey --org={org} --name=k --all-agents --scopes=root", "", "scopes must be among"),
    ],
)
def test_a_command_that_is_refused_says_why(org, monkeypatch, command, password, cause):
    monkeypatch.setenv("HYPERSTRUCK_PASSWORD", password)
    with pytest.raises(Refusal, match=cause):
        call_command(*command.format(org=org.name).split())
