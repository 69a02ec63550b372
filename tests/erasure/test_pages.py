import pytest
from django.urls import reverse
from guardian.shortcuts import assign_perm

from hyperstruck.keys import SCOPES
from hyperstruck.models import Agent, Role
from tests.erasure.asking import entity_id, withdraw
from tests.erasure.search import marker
from tests.markup import form_in, link_in, text_of
from tests.people import AgentKey, Member, ok
from tests.steps import ASHGROVE, crm, erp


def send(member, page, button, **typed):
    action, values = form_in(page, button)
    return member.client.post(action, values | typed, follow=True)


def test_an_entity_is_erased_by_its_typed_name_and_only_as_previewed(agent, admin, search):
    name, city = f"<b>{marker()}</b>", marker()
    agent.run(crm({"city": city}, company=name), crm({"parent": name}))
    url = reverse("erase_entity", args=[agent.id, entity_id(agent, name)])
    preview = admin.get(url)
    assert "cannot be undone" in text_of(preview) and "2 claims" in text_of(preview) and "<b>" not in preview.text
    assert f"Entity {ASHGROVE}" in text_of(preview)

    assert send(admin, preview, "Erase", name="another").status_code == 422
    agent.run(erp({"dock": 4}, company=name))
    again = send(admin, preview, "Erase", name=name)
    assert again.status_code == 409 and "changed since your preview" in text_of(again) and "3 claims" in text_of(again)
    assert agent.bind("city", entity=name) == city

    receipt = send(admin, again, "Erase", name=name.upper())
    assert all(part in text_of(receipt) for part in ("Key destroyed None", "Deleted, verified 1 entity", "Not reached"))
    assert not any(word in receipt.text for word in (name[3:-4], city, ASHGROVE))
    assert admin.get(url).url == receipt.redirect_chain[-1][0] == link_in(admin.get(reverse("receipts")), "Erasure of")

    while "Withdraw" in text_of(receipt):
        send(admin, admin.get(link_in(receipt, "Withdraw")), "Withdraw", name="get_company")
        receipt = admin.client.get(url, follow=True)
    assert search(name[3:-4], city) == set()


def test_no_page_or_export_fails_on_a_withdrawn_document_or_shows_it(agent, admin, search):
    word = marker()
    agent.run(crm({"city": "Perth"}))
    document = agent.upload("d", f"Company: {ASHGROVE}\nCity: Perth\nMotto: {word}", {"channel": "api", "title": word})
    motto, entity = agent.line("motto"), entity_id(agent, ASHGROVE)
    ids = {"document": document["id"], "claim": motto["current"]["id"], "line": motto["id"], "entity": entity}
    pages = {"document": ["document", "document_versions", "document_lineage", "document_vanished", "upload_version"]}
    pages |= {"claim": ["evidence", "citation", "correct"], "line": ["line"], "entity": ["dossier", "names"]}
    urls = [reverse(name, args=[agent.id, ids[kind]]) for kind, names in pages.items() for name in names]
    urls += [reverse(name) for name in ("home", "documents", "sources", "runs", "attributes", "receipts")]
    export = reverse("export_entity", args=[agent.id, entity])
    assert word in admin.client.post(export, {"format": "csv"}).text

    preview = admin.get(reverse("withdraw_document", args=[agent.id, document["id"]]))
    assert "1 claim lives on" in text_of(preview)
    receipt = send(admin, preview, "Withdraw", name=word)
    assert "Key destroyed 1 key" in text_of(receipt)
    replies = [receipt, *(admin.client.get(url, follow=True) for url in urls)]
    replies += [admin.client.post(export, {"format": each}) for each in ("csv", "json")]
    assert {reply.status_code for reply in replies} <= {200, 404, 410}
    assert not any(word.lower() in reply.text.lower() for reply in replies) and search(word) == set()


def test_a_source_an_end_user_and_an_agent_go_the_same_way(agent, admin):
    agent.run(crm({"city": "Perth"}), erp({"dock": 4}))
    agent.run(erp({"seat": "4A"}), user_id=" a@example.com")
    source = admin.get(reverse("withdraw_source", args=[agent.id]), source="declared:crm")
    assert "Withdrawal of a source" in text_of(send(admin, source, "Withdraw", name="crm"))
    assert admin.get(reverse("withdraw_source", args=[agent.id]), source="nobody").status_code == 404

    preview = send(admin, admin.get(reverse("erase_end_user")), "Preview", user_id=" a@example.com")
    assert "1 claim," in text_of(preview) and len(admin.claims()) == 2
    assert "a@example.com" not in send(admin, preview, "Erase", name="a@example.com").text
    assert [item["attribute"]["name"] for item in admin.claims()] == ["dock"]

    receipt = send(admin, admin.get(reverse("delete_agent", args=[agent.id])), "Delete", name=agent.name)
    assert "1 agent 1 API key" in text_of(receipt) and text_of(admin.get("/erasure/")).count("a deleted agent") == 3


def test_a_retention_period_is_previewed_and_can_be_ended(agent, admin):
    url = reverse("retention", args=[agent.id])
    assert send(admin, admin.get(url), "Preview", days="0").status_code == 422
    preview = send(admin, admin.get(url), "Preview", days="3650")
    assert ok(agent.get(f"{agent.path}/retention"))["days"] is None
    page = send(admin, preview, "Set", name=agent.name)
    assert "kept for 3,650 days" in text_of(page)
    assert "Nothing expires" in text_of(send(admin, page, "Keep everything"))


@pytest.mark.parametrize("url", ["delete_agent", "delete_organization"])
def test_deleting_an_agent_or_an_organization_takes_a_fresh_sign_in(org, agent, url):
    reply = Member(org, Role.OWNER, agent).get(reverse(url, args=[agent.id] * (url == "delete_agent")))
    assert reply.url.startswith(reverse("account_reauthenticate"))


def test_the_right_to_erase_is_for_one_agent(org, agent, curator, viewer, admin):
    other = AgentKey(org, "dispatch", SCOPES)
    for each in (agent, other):
        each.upload("d", "Dock: 4")
    theirs = withdraw(other, "d")["erasure_id"]
    assert [each.client.delete(f"{agent.path}/documents/d").status_code for each in (curator, viewer)] == [403, 403]
    assert other.client.delete(f"{agent.path}/documents/d").status_code == 404
    assert AgentKey(org, agent.name, ["claims:curate"]).client.delete(f"{agent.path}/documents/d").status_code == 403
    with agent.scope("read"):
        assign_perm("erase_agent", curator.user, Agent.objects.get(id=agent.id))

    own = withdraw(curator, "d")["erasure_id"]
    assert [each["id"] for each in ok(curator.get("/org/erasures"))["items"]] == [own]
    assert curator.get(reverse("receipt", args=[theirs])).status_code == 404
    assert curator.sign_in().post(f"{agent.path}/erasure", b"").status_code == 403
