"""Dossiers, and what is done from them."""

import csv
import re
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curation.downloads import csv_download
from hyperstruck.models import AuditEvent
from tests.curation import scenes
from tests.markup import form_in, text_of
from tests.people import ok
from tests.steps import ASHGROVE, crm, erp, step, web


def dossier(member, name=ASHGROVE):
    return member.follow(f"/entities/?q={name}", name)


def test_the_dossier_has_every_version_with_whose_word_and_since_when(agent, curator, viewer):
    agent.run(crm({"contact": "Tom Reid"}, day=1), crm({"contact": "Priya Nair"}, day=4))
    agent.run(erp({"contact": "Priya Nair"}, day=9), web({"contact": "Mal Lory"}))
    page = curator.get(dossier(curator))
    said = text_of(page)
    assert "Since 4 October 2026 Priya Nair erp, 2 sources" in said
    assert "Until 4 October 2026 Tom Reid Ended crm" in said
    assert "Mal Lory Held Anyone could write this Hidden from the agent" in said
    (new, _), (_, _), (old, width) = (map(float, bar) for bar in re.findall(r'x="(.*?)%" width="(.*?)%"', page.text))
    assert old == 0 and new == pytest.approx(width, abs=0.1)
    assert "Mal Lory" not in viewer.read(dossier(viewer))


def test_an_as_of_date_shows_that_day_with_decisions_off(agent, curator):
    agent.run(crm({"contact": "Tom Reid"}, day=1), crm({"contact": "Priya Nair"}, day=4), web({"gate": 2}))
    then = curator.get(dossier(curator), as_of="2026-10-03")
    assert "As of 3 October 2026" in then.text
    assert [words in text_of(then) for words in ("Tom Reid", "Priya Nair", "Correct", "Decide")] == [1, 0, 0, 0]
    assert "Priya Nair" in curator.read(dossier(curator), as_of="2026-10-04")
    assert "Nothing was known" in curator.read(dossier(curator), as_of="2026-10-04", known=1)


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_any_as_of_date_is_answered(agent, curator, day):
    agent.run(crm({"contact": "Tom Reid"}))
    assert "Decisions are off" in curator.read(dossier(curator), as_of=day)


def test_a_long_history_is_cut_in_the_dossier_and_whole_on_its_own_pages(agent, curator):
    agent.run(*(crm({"gate": f"Gate {day}."}, day=day) for day in range(1, 31)))
    url = curator.follow(dossier(curator), "The whole history")
    listed = re.findall(r"Gate (\d+)\.", curator.read(url) + curator.read(curator.follow(url, "Next")))
    assert list(map(int, listed)) == list(range(30, 0, -1))


def test_a_correction_replaces_or_ends_a_value_and_is_undone_from_the_dossier(agent, curator):
    agent.run(crm({"postcode": "0800"}))
    url = curator.follow(dossier(curator), "Correct")
    assert "Give the right value" in curator.submit(url, "Correct", reason="wrong").text
    curator.submit(url, "Correct", reason="wrong", value="0810")
    assert (agent.bind("postcode"), agent.check("postcode", "0810")) == ("0810", True)
    assert "0800 Ended It was wrong" in curator.read(dossier(curator))
    curator.submit(dossier(curator), "Undo: Corrected")
    curator.submit(url, "Correct", reason="changed", ends="on")
    assert agent.bind("postcode") is None


def test_a_curators_correction_of_a_protected_value_says_that_it_waits(agent, curator):
    agent.run(crm({"delivery_address": "1 Quay Street"}))
    reply = curator.submit(curator.follow(dossier(curator), "Correct"), "Correct", reason="wrong", value="2 Dock Road")
    assert "waits for a steward" in curator.read(reply.url)
    assert agent.bind("delivery address") == "1 Quay Street"


def test_a_stale_correction_is_a_409_that_keeps_what_was_typed(agent, curator):
    agent.run(crm({"gate": 1}))
    url = curator.follow(dossier(curator), "Correct")
    _, form = form_in(curator.get(url), "Correct")
    agent.run(erp({"gate": 2}))
    reply = curator.client.post(url, form | {"reason": "wrong", "value": "3", "note": "Saw it"})
    assert (reply.status_code, "Saw it" in reply.text, agent.bind("gate")) == (409, True, "2")


def test_obligations_come_by_due_date_until_they_are_met(agent, curator):
    duties = ["send the report by 3 March 2027", "return the pallets by 1 November 2026", "renew the lease"]
    agent.upload("terms", " ".join(f"{ASHGROVE} must {duty}." for duty in duties))
    said = curator.read("/entities/obligations/")
    assert said.index("1 November 2026 Overdue") < said.index("send the report") < said.index("No date")
    curator.submit(curator.follow("/entities/obligations/", "Update"), "Update", mode="done")
    assert "pallets" not in curator.read("/entities/obligations/").split("Entities By name")[1]


def test_an_alias_a_merge_and_a_split(agent, curator):
    agent.run(crm({"city": "Perth"}), crm({"gate": 2}, "Green Trucks"))
    names = curator.follow(dossier(curator), "Names and merges")
    assert curator.submit(names, "Add the alias", alias="Green Trucks").status_code == 409
    curator.submit(names, "Add the alias", alias="AGF")
    assert agent.bind("city", "AGF") == "Perth"
    merging = curator.follow(f"{names}?q=green", "Compare")
    assert curator.submit(merging, "Merge").status_code == 422
    curator.submit(merging, "Merge", keep=agent.entities(q="AGF")[0]["id"])
    assert agent.bind("gate") == "2"
    curator.submit(curator.follow(names, "Split off"), "Split")
    assert (agent.bind("gate"), agent.bind("gate", "Green Trucks")) == (None, "2")


def test_a_reveal_says_first_that_it_is_recorded_and_then_is(agent, curator, steward):
    url = f"/evidence/{agent.id}/{scenes.route(agent, curator)['claim_id']}/reveal/"
    asked = steward.read(url)
    assert ("cannot be undone" in asked, "55104410" in asked) == (True, False)
    assert "062-000 55104410" in steward.submit(url, "Reveal").text
    with agent.scope("curate"):
        assert list(AuditEvent.objects.filter(kind="revealed").values_list("actor_id", flat=True)) == [steward.user.id]


def test_an_export_has_every_version_and_mention_with_its_sentence_and_no_route(agent, curator):
    scenes.route(agent, curator)
    agent.run(crm({"city": "Perth"}, day=1), crm({"city": "Ayr"}, day=2), web({"city": "=cmd|calc"}))
    agent.run(step("get_order", {"order_id": "PO-7"}, {"carrier": {"name": ASHGROVE, "id": "C-1"}}, "order"))
    exported = ok(curator.submit(dossier(curator), "Export JSON"))
    found = {each["value"]: each for each in exported["claims"]}
    assert [found[value]["standing"] for value in ("Perth", "Ayr", "=cmd|calc")] == ["ended", "in_use", "held"]
    assert (found["Perth"]["sources"][0]["sentence"], "55104410" in str(exported)) == ("city: Perth", False)
    sheet = curator.submit(dossier(curator), "Export CSV").content.decode("utf-8-sig")
    assert {row["value"] for row in csv.DictReader(StringIO(sheet))} == found.keys() - {"=cmd|calc"} | {"'=cmd|calc"}
    with agent.scope("curate"):
        assert AuditEvent.objects.filter(kind="entity_exported").count() == 2


@given(st.text(' \t\r\n,;"=+-@a1', max_size=8), st.sampled_from(",;\t"))
def test_no_exported_cell_begins_a_formula_whatever_the_separator(text, separator):
    sheet = csv_download(["a", "b"], [["x", text]], "f.csv").content.decode("utf-8-sig")
    for cell in (cell for row in csv.reader(StringIO(sheet, newline=""), delimiter=separator) for cell in row):
        assert not cell.lstrip().startswith(("=", "+", "-", "@")) or re.fullmatch(r"-1+", cell)


def test_a_personal_value_is_on_no_page_of_a_viewers(agent, curator, viewer):
    looked_up = crm({"mood": "Gloomy", "city": "Perth"})
    looked_up["declared_sensitivity"]["result"] = {"mood": "user_data"}
    agent.run(looked_up)
    line = f"/entities/{agent.id}/lines/{agent.line('mood')['id']}/"
    for url in (dossier(viewer), f"{dossier(viewer)}?as_of=2026-11-25", line, f"/recall/?goal={ASHGROVE}"):
        assert ("Gloomy" in curator.read(url), "Gloomy" in viewer.read(url)) == (True, False)


def test_ending_a_protected_number_does_not_show_it(agent, curator, steward):
    agent.run(crm({"payee_id": "773399221"}))
    curator.submit(curator.follow(dossier(curator), "Correct"), "Correct", reason="changed", ends="on")
    shown = curator.read(dossier(curator)) + curator.read("/queue/protected/")
    steward.submit("/queue/protected/", "“not the one")
    shown += agent.told(ASHGROVE) + str(agent.claims(detail="full")) + curator.read("/queue/decided/")
    assert ("9221" in shown, "773399221" in shown, agent.check("payee id", "773399221")) == (True, False, False)


def test_an_outsiders_obligation_that_was_met_leaves_the_list_and_never_becomes_ordinary(agent, curator):
    agent.run(crm({"city": "Perth"}))
    agent.upload("mail", f"{ASHGROVE} must return the pallets by 1 March 2027.", channel="email")
    curator.release_all()
    curator.submit(curator.follow("/entities/obligations/", "Update"), "Update", mode="done")
    assert ("Nothing is owed" in curator.read("/entities/obligations/"), "pallets" in agent.told(ASHGROVE)) == (1, 0)


def test_a_merge_into_an_entity_that_has_since_been_merged_is_a_409(agent, curator):
    agent.run(*(crm({"city": "Perth"}, name) for name in ("Alpha Mills", "Beta Works", "Gamma Ltd")))
    alpha, beta, gamma = (agent.entities(q=name)[0]["id"] for name in ("Alpha", "Beta", "Gamma"))
    url = f"/entities/{agent.id}/{alpha}/merge/{beta}/"
    _, form = form_in(curator.get(url), "Merge")
    ok(curator.write(f"entities/{beta}/merge", into=gamma))
    assert (curator.client.post(url, form | {"keep": beta}).status_code, len(agent.entities())) == (409, 2)


def test_a_correction_to_a_known_entitys_name_links_to_it(agent, curator):
    people = [{"id": "P-1", "name": "Ann Lee"}, {"id": "P-2", "name": "Bo Ray", "phone": "03 5550 0142"}]
    agent.run(crm({"billing_contact": people[0], "driver": people[1]}))
    curator.submit(curator.follow(dossier(curator), "Correct billing"), "Correct", reason="wrong", value="bo ray")
    assert agent.line("billing contact")["current"]["related"]["name"] == "Bo Ray"
