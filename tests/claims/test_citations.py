"""Both directions: from a citation to its words, and from a passage to what cites it."""

from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claims.recall import passages
from documents.citation import Citation
from documents.edges import Cited, add_edges
from documents.models import Document
from tests.people import AgentKey, ok
from tests.steps import ASHGROVE, crm, web

DAY, LIMIT = "Ashgrove Freight's collection day is Monday.", "Ashgrove Freight's export limit is {}."
SCRIPTS = [
    "Müller",
    "青山物流",
    "Ελλάδα",
    "مرحبا",
    "नमस्ते",
    "ขนส่ง",
    "👩‍👩‍👧",
    "𝔘𝔫𝔦",
    "e\u0301",
    "ﬁ",
    "İß",
    "שלום",
    "한글",
    "Ａ",
]
WORDS = st.lists(
    st.sampled_from(SCRIPTS) | st.text(st.characters(categories=["L"]), min_size=1, max_size=6), min_size=1, max_size=3
).map(" ".join)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(WORDS, WORDS, WORDS, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n"]))
def test_every_citation_quotes_its_own_span_in_any_script(agent, curator, heading, filler, value, encoding, newline):
    doc_id = uuid4().hex
    lines = [f"# {heading}", "", f"It rained on {filler}. {DAY}", "", f"Company: Firm {doc_id}", f"Motto: {value}", ""]
    lines += ["| Name | Sign | Docks |", "|---|---|---|", f"| Depot {doc_id} | {filler} | 42 |"]
    document = agent.upload(doc_id, newline.join(lines).encode(encoding))

    statements = [
        item["current"] or item["beside"][0] for item in curator.claims(document=document["id"], detail="cited")
    ]
    assert len(statements) >= 4
    for each in statements:
        cited = each["citation"]
        quote = curator.cite(cited)["quote"]
        assert quote == each["excerpt"][cited["start"] : cited["end"]]
        assert quote == (DAY if each.get("is_sentence") else each["value"]["text"])


def test_the_outcomes_of_a_citation(agent):
    agent.upload("notes", DAY)
    cited = agent.line("collection day")["current"]["citation"]
    assert agent.cite(cited | {"start": 37, "end": None})["quote"] == "Monday."
    assert agent.cite(cited | {"end": 999})["retained_end_char"] == len(DAY)
    for wrong in ({"unit_index": 1}, {"segmenter_version": "0"}, {"text_sha256": "0" * 64}, {"doc_id": "other\0"}):
        assert agent.cite(cited | wrong)["outcome"] == "missing"


def test_cited_by_names_the_claims_of_a_document_a_version_or_a_unit(agent):
    first = agent.upload("notes", f"{DAY} {LIMIT.format(100)}")["text_sha256"]
    second = agent.upload("notes", f"{DAY} {LIMIT.format(250)}")["text_sha256"]
    line = agent.line("export limit", detail="full")

    def ids(**asked):
        return [each["statement_id"] for each in agent.cited_by("notes", **asked)["items"]]

    assert ids(text_sha256=first, unit_index=1) == [line["history"][0]["id"]]
    assert agent.cited_by("notes", text_sha256=second)["items"] == [
        {"statement_id": line["current"]["id"], "citation": line["current"]["citation"]}
    ]
    paged, cursor = [], None
    for _ in range(3):
        page = agent.cited_by("notes", limit=1, cursor=cursor)
        paged, cursor = paged + [each["statement_id"] for each in page["items"]], page["next_cursor"]
        assert page["total"] == 3
    assert (paged, cursor) == (ids(), None)


def test_cited_by_shows_a_held_claim_only_to_a_curator_and_counts_a_repeat_once(agent, curator):
    agent.upload("page", DAY, channel="web")
    assert (agent.cited_by("page")["total"], curator.cited_by("page")["total"]) == (0, 1)
    for _ in range(2):
        agent.run(crm({"city": "Perth"}))
    assert agent.cited_by(agent.line("city")["current"]["citation"]["doc_id"])["total"] == 1


def test_a_held_tool_result_cannot_be_found_by_its_doc_id(agent, curator):
    agent.run(crm({"dock": 4}), web({"city": "Leeds"}))
    doc_id = curator.line("city")["beside"][0]["citation"]["doc_id"]
    assert agent.get(f"{agent.path}/documents/{doc_id}").status_code == 404
    assert agent.post(f"{agent.path}/documents/cited-by", {"doc_id": doc_id}).status_code == 404


def test_the_reverse_index_takes_other_kinds_of_record(agent):
    agent.upload("notes", DAY)
    cited, learning = Citation(**agent.line("collection day")["current"]["citation"]), uuid4()
    with agent.scope("ingest") as scope:
        document_id = Document.objects.get().id
        add_edges(scope, "learning", [(learning, document_id, cited)])
        (found,) = Cited(document_id, "notes", "learning").page(after=None, limit=9)
    assert (found.record_id, found.citation, agent.cited_by("notes")["total"]) == (str(learning), cited, 1)


def test_lineage_runs_from_a_version_to_what_replaced_its_claims_and_who_was_told(agent, curator):
    first = agent.upload("notes", LIMIT.format(100))["head_version"]
    agent.resolve(ASHGROVE, run_id="monday")
    agent.run(run_id="monday")
    agent.upload("memo", "Ashgrove Freight's export limit has changed to 250.")
    agent.resolve(ASHGROVE, run_id="tuesday")

    with CaptureQueriesContext(connection) as queries:
        graph = ok(curator.get(f"{agent.path}/lineage", doc_id="notes", version=first))
    assert sum("record_support_edges" in each["sql"] for each in queries) == 1
    names = {
        node["id"]: node["value"]["number"] if node["kind"] == "claim" else node.get("run_id") or node["kind"]
        for node in graph["nodes"]
    }
    assert {(names[each["from"]], each["relation"], names[each["to"]]) for each in graph["edges"]} == {
        ("version", "contains", "unit"),
        ("unit", "supports", 100),
        (100, "offered_to", "monday"),
        (100, "replaced_by", 250),
        (250, "offered_to", "run"),  # never reported, so only its id is known
    }


@pytest.mark.parametrize("most_compared", [2000, 1], ids=["compared", "indexed"])
def test_passages_are_found_by_meaning_in_current_versions(org, agent, monkeypatch, most_compared):
    monkeypatch.setattr(passages, "MOST_COMPARED", most_compared)
    AgentKey(org, "dispatch").upload("theirs", "Staff may bring their dogs to the office.")
    agent.run(crm({"pets": "dogs allowed"}))
    agent.upload("rules", "# Rules\n\n## Animals\n\nDogs may come to work.\n\n## Money\n\nWages are paid monthly.")
    agent.upload("rules", "# Rules\n\n## Animals\n\nPets stay at home.\n\n## Money\n\nWages are paid monthly.")

    first, second = agent.passages("Can I bring my dog?", limit=2)
    assert {first["text"], second["text"]} == {"Pets stay at home.", "Animals"}
    (wages,) = agent.passages("When do I get my salary?", limit=1)
    assert (wages["text"], wages["heading_path"]) == ("Wages are paid monthly.", ["Rules", "Money"])
    assert wages["citation"]["text_sha256"] == agent.document("rules")["text_sha256"]
    assert agent.cite(wages["citation"])["quote"] == wages["text"]


def test_an_agent_is_shown_no_reachable_passage_and_none_that_a_held_claim_cites(agent, curator):
    raised = "Ashgrove Freight's credit limit is $9,000."
    agent.run(crm({"credit_limit": "$5,000"}, day=1))
    agent.upload("page", f"The weather was fine. {DAY}", channel="web")
    agent.upload("memo", f"{raised}\n\nThank you all.")
    agent.upload("memo", f"{raised}\n\nThank you, everyone.")
    assert [each["text"] for each in agent.passages("credit limit")] == ["Thank you, everyone."]

    everything = curator.passages("credit limit")
    assert [agent.cite(each["citation"])["outcome"] for each in everything].count("resolved") == 1
    curator.release_all()
    assert {agent.cite(each["citation"]).get("quote") for each in everything} == {
        raised,
        DAY,
        "Thank you, everyone.",
        None,
    }


def test_a_held_value_is_blanked_in_the_sentence_that_a_claim_in_use_quotes(agent):
    agent.run(crm({"credit_limit": "$5,000"}, day=1))
    agent.upload("memo", "Ashgrove Freight's credit limit is $9,000 and its collection day is Monday.")
    statement = agent.line("collection day", detail="cited")["current"]
    expected = "Ashgrove Freight's credit limit is •••••• and its collection day is Monday."
    assert statement["statement"] == statement["excerpt"] == agent.cite(statement["citation"])["quote"] == expected
    assert "9,000" not in str(agent.resolve(ASHGROVE))
