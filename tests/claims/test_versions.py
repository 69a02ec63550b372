"""What a new version of a document does to the claims of the ones before."""

import pytest

from claims.ingest.readers import Prepared
from documents import segmenter
from documents.models import Document, Passage, Text, Unit
from hyperstruck import embedding, jobs
from hyperstruck.models import Job
from tests.documents import files
from tests.people import ok, value_of
from tests.steps import ASHGROVE, crm

SURCHARGE, DAY = "Ashgrove Freight's surcharge is 2%.", "Ashgrove Freight's collection day is Monday."
LIMIT = "Ashgrove Freight's export limit is {}."
V1 = f"# Handbook\n\n## Payments\n\n{SURCHARGE}\n\n## Collections\n\n{DAY}"
V2 = f"# Handbook\n\n## Payments\n\nAsk the office.\n\n## Collections\n\n{DAY}"


def current(agent, attribute):
    statement = agent.line(attribute)["current"]
    return statement and statement["value"]["text"]


def count(agent, model):
    with agent.scope("curate"):
        return model.objects.count()


@pytest.mark.parametrize(
    ("headers", "ends"),
    [
        ({"relation": "replaces", "complete_scopes": "payments"}, True),
        ({"relation": "Replaces", "complete_scopes": "travel, PAYMENT"}, True),
        ({"relation": "replaces", "complete_scopes": "ashgrove freight pty ltd"}, True),
        ({"relation": "replaces", "complete_scopes": "handbook"}, True),
        ({"relation": "replaces", "complete_scopes": "collections"}, False),
        ({"relation": "replaces", "complete_scopes": "pay"}, False),
        ({"relation": "replaces"}, False),
        ({"relation": "amends", "complete_scopes": "payments"}, False),
        ({}, False),
    ],
)
def test_an_omission_ends_a_claim_only_under_replaces_in_a_complete_scope(agent, headers, ends):
    agent.upload("handbook", V1)
    citation = agent.line("surcharge")["current"]["citation"]
    agent.upload("handbook", V2, **headers)

    line = agent.line("surcharge", detail="full")
    assert (line["state"], len(line["history"])) == (("ended", 1) if ends else ("settled", 0))
    assert ("surcharge" in agent.told(ASHGROVE)) != ends
    assert current(agent, "collection day") == "Monday"
    assert agent.cite(citation)["quote"] == SURCHARGE


def test_the_same_bytes_are_nothing_new_and_the_same_text_shares_its_units(agent):
    first = agent.upload("notes", DAY)
    again = ok(agent.put("notes", DAY))
    assert (again["enqueued"], again["state"], again["version"]) == (False, "ready", first["head_version"])

    units, before = count(agent, Unit), agent.claims()
    agent.upload("notes", f"<html><body><p>{DAY}</p></body></html>", type="html")
    third = agent.upload("notes", files.docx(DAY), filename="Notes.DOCX")
    assert [(each["document_type"], each["state"]) for each in third["versions"]] == [
        ("markdown", "superseded"),
        ("html", "superseded"),
        ("docx", "current"),
    ]
    assert third["versions"][1]["previous_version"] == first["head_version"]
    assert third["text_sha256"] == first["text_sha256"]
    assert (count(agent, Unit), count(agent, Text), agent.claims()) == (units, 1, before)


def test_a_changed_sentence_supersedes_its_claim_and_a_value_that_returns_is_a_new_one(agent):
    for limit in (100, 250, 100):
        agent.upload("notes", f"{DAY} {LIMIT.format(limit)}")
    line = agent.line("export limit", detail="full")
    assert (line["state"], value_of(line["current"]), line["beside"]) == ("settled", 100, [])
    assert [(value_of(each), each["ended_because"]) for each in line["history"]] == [(250, "changed"), (100, "changed")]
    assert line["history"][0]["statement"] == LIMIT.format(250)


def test_an_unchanged_sentence_is_not_read_or_embedded_again_and_corroborates_nothing(agent, monkeypatch):
    agent.upload("notes", f"{DAY}\n\n{LIMIT.format(100)}")
    agent.run(crm({"collection_day": "Friday"}))
    before, read, embedded = agent.line("collection day", detail="full"), [], []
    really_read, really_embed = Prepared.read, embedding.embed
    monkeypatch.setattr(Prepared, "read", lambda s, wanted, r: read.extend(wanted) or really_read(s, wanted, r))
    monkeypatch.setattr(embedding, "embed", lambda text: embedded.append(text) or really_embed(text))

    agent.upload("notes", f"{DAY}\n\n{LIMIT.format(250)}")
    assert (read, embedded) == ([1], [LIMIT.format(250)])
    assert agent.line("collection day", detail="full") == before
    assert value_of(before["current"]) == "Friday"


def test_a_pronoun_is_read_again_when_its_antecedent_changes(agent):
    agent.upload("notes", "Ashgrove Freight is based in Perth. Its export limit is 100.")
    agent.upload("notes", "Norwell Cartage is based in Perth. Its export limit is 100.")
    assert "export limit: 100" in agent.told("Norwell Cartage")


def test_a_new_sentence_beside_an_unchanged_one_disagrees_with_it(agent):
    agent.upload("notes", LIMIT.format(100))
    agent.upload("notes", f"{LIMIT.format(100)}\n\n{LIMIT.format(250)}")
    line = agent.line("export limit")
    assert (line["conflict_kind"], [each["support"] for each in line["beside"]]) == ("readers_disagree", [1])


def test_a_row_that_a_table_drops_stands_until_a_version_replaces_it(agent):
    table = "# Carriers\n\n| Name | City |\n|---|---|\n| Norwell Cartage | Perth |\n"
    agent.upload("carriers", f"{table}| Kelmere Haulage | Leeds |")
    agent.upload("carriers", f"{table}| Tarn Couriers | Hull |")
    assert "Leeds" in agent.told("Kelmere Haulage")
    agent.upload("carriers", table, relation="replaces", complete_scopes="carriers")
    told = agent.told("Carriers: Kelmere Haulage, Tarn Couriers and Norwell Cartage")
    assert [word in told for word in ("Kelmere", "Tarn", "Perth")] == [False, False, True]


@pytest.mark.parametrize("other_source", ["crm", "handbook team"])
def test_an_omission_retires_only_this_documents_support(agent, other_source):
    agent.upload("handbook", V1, {"channel": "document_store", "source_id": "handbook team"})
    agent.upload("memo", SURCHARGE, {"channel": "document_store", "source_id": other_source})
    agent.upload("handbook", V2, relation="replaces", complete_scopes="payments")
    assert current(agent, "surcharge") == "2%"
    agent.upload("memo", DAY, relation="replaces", complete_scopes=ASHGROVE)
    assert current(agent, "surcharge") is None


def test_an_outsiders_version_ends_nothing_ordinary(agent):
    agent.upload("handbook", V1)
    before = agent.claims(detail="full")
    agent.upload(
        "handbook", V2.replace("Monday", "Sunday"), channel="email", relation="replaces", complete_scopes=ASHGROVE
    )
    assert agent.claims(detail="full") == before


def test_a_rewritten_or_retired_sentence_leaves_the_queue(agent, curator):
    agent.upload("page", f"{LIMIT.format(100)}\n\n{DAY}", channel="web")
    agent.upload("page", LIMIT.format(250), channel="web", relation="replaces", complete_scopes=ASHGROVE)
    assert [row["statement"]["raw_text"] for row in curator.queue()] == ["export limit: 250"]
    assert agent.claims() == []


def test_an_omission_is_no_way_round_a_guard(agent, curator):
    guarded = "Company: Ashgrove Freight\nDelivery address: 4 Wharf Road, Perth\nCredit limit: $5,000\n"
    agent.upload("account", f"{guarded}BSB: 062-000\nAccount number: 1234 8765")
    agent.upload("account", DAY, relation="replaces", complete_scopes=ASHGROVE)
    told = agent.told(ASHGROVE)
    for words in ("4 Wharf Road, Perth", "A change to delivery address", "$5,000", "Not confirmed: Ends 8765"):
        assert words in told

    curator.release_all()
    assert agent.line("credit limit")["state"] == "ended"


def test_an_ended_line_does_not_betray_a_held_claim(agent):
    agent.upload("handbook", V1)
    agent.upload("handbook", V2, relation="replaces", complete_scopes="payments")
    before = agent.claims(detail="full"), agent.resolve(ASHGROVE)
    agent.upload("page", SURCHARGE.replace("2", "9"), channel="web")
    assert (agent.claims(detail="full"), agent.resolve(ASHGROVE)) == before


def test_a_version_that_fails_half_read_retires_nothing(agent, monkeypatch):
    first = agent.upload("handbook", V1)
    before = agent.claims(detail="full")
    monkeypatch.setattr("documents.passages.insert", lambda *_, **__: 1 / 0)  # the last step
    ok(agent.put("handbook", V2, relation="replaces", complete_scopes="payments"), 202)
    agent.work()
    assert agent.claims(detail="full") == before
    assert agent.document("handbook")["head_version"] == first["head_version"]
    assert agent.passages("surcharge")[0]["text"] == SURCHARGE


def test_a_version_with_a_part_that_was_not_read_retires_nothing(agent, curator):
    agent.upload("mail", files.eml(f"{SURCHARGE} {DAY}"), type="eml")
    held = len(curator.queue())
    broken = files.eml(DAY, attachments={"terms.pdf": b"%PDF-1.7 cut"})
    document = agent.upload("mail", broken, type="eml", relation="replaces", complete_scopes=ASHGROVE)
    assert len(document["versions"][-1]["unread"]) == 1
    assert len(curator.queue()) == held


def test_versions_are_read_in_order_even_if_the_first_is_put_off(agent):
    first = ok(agent.put("notes", LIMIT.format(100)), 202)
    Job.objects.filter(id=first["job_id"]).update(due_at="2999-01-01T00:00:00Z")
    ok(agent.put("notes", LIMIT.format(250)), 202)
    agent.work()
    assert (agent.claims(), agent.document("notes")["reason"]) == ([], "It waits for the version before it.")
    agent.wake()
    assert value_of(agent.line("export limit")["current"]) == 250


def test_a_dated_version_follows_an_undated_one(agent):
    agent.upload("notes", LIMIT.format(100))
    agent.upload("notes", LIMIT.format(250), {"channel": "document_store", "occurred_at": "2020-01-01T00:00:00Z"})
    assert value_of(agent.line("export limit")["current"]) == 250


def test_a_version_number_in_the_title_makes_no_new_subject(agent):
    agent.upload("policy", "# Travel policy v1\n\nDaily allowance: $50", filename="policy-v1.md")
    agent.upload("policy", "# Travel policy v2\n\nDaily allowance: $60", filename="policy-v2.md")
    assert current(agent, "daily allowance") == "$60"


def test_documents_with_the_same_text_are_one_source(agent):
    agent.run(crm({"credit_limit": "$5,000"}, day=1))
    raised = "Ashgrove Freight's credit limit is $9,000."
    agent.upload("memo", raised)
    agent.upload("copy", raised, {"channel": "document_store", "source_id": "archive"})
    assert "9,000" not in agent.told(ASHGROVE)
    agent.upload("another", f"{raised} {DAY}")
    assert "9,000" in agent.told(ASHGROVE)


def test_old_citations_give_the_same_words_when_the_segmenter_changes(agent, monkeypatch):
    agent.upload("notes", f"{LIMIT.format(100)} {DAY}")
    statement = agent.line("collection day")["current"]
    monkeypatch.setattr(segmenter, "VERSION", "next")
    monkeypatch.setattr(segmenter, "sentences", lambda words: [(0, len(words))])

    assert "1 segmented again" in agent.command("resegment")
    (found,) = agent.passages("When do they collect?")
    assert (found["citation"]["segmenter_version"], found["text"]) == ("next", f"{LIMIT.format(100)} {DAY}")
    assert agent.cite(statement["citation"])["quote"] == DAY
    assert agent.document("notes")["text_sha256"] == statement["citation"]["text_sha256"]
    assert (count(agent, Text), count(agent, Passage)) == (2, 3)
    assert "1 unchanged" in agent.command("resegment")


def test_a_new_heading_over_an_unchanged_sentence_is_no_new_word(agent):
    agent.upload("notes", f"# Notes 2026\n\n{LIMIT.format(100)}")
    agent.upload("memo", "Ashgrove Freight's export limit has changed to 300.")
    agent.upload("notes", f"# Notes 2027\n\n## Limits\n\n{LIMIT.format(100)}")
    line = agent.line("export limit", detail="cited")
    assert (value_of(line["current"]), line["beside"]) == (300, [])


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("uses Xero", "uses Sage", [False, True]),
        ("uses Xero", "also uses Sage", [True, True]),
        ("uses Xero", "is based in Sage", [True, True]),
    ],
)
def test_a_rewritten_sentence_supersedes_on_a_line_with_several_values(agent, old, new, told):
    agent.upload("notes", f"{ASHGROVE} {old}.")
    agent.upload("notes", f"{ASHGROVE} {new}.")
    assert [word in agent.told(ASHGROVE) for word in ("Xero", "Sage")] == told


def test_a_rewritten_sentence_that_gives_no_claim_still_takes_back_its_old_one(agent):
    agent.upload("notes", f"{ASHGROVE} does not charge a fuel levy. {DAY}")
    assert "levy" in agent.told(ASHGROVE)
    agent.upload("notes", f"{ASHGROVE} charges a fuel levy. {DAY}")
    assert "none" not in agent.told(ASHGROVE)


@pytest.mark.parametrize("months", [(None, 1, 3), (6, 1, 9)])
def test_the_latest_dated_version_leads(agent, months):
    for limit, month in zip((1, 2, 2 if months[0] else 3), months, strict=True):
        dated = {"occurred_at": f"2026-{month:02}-01T00:00:00Z"} if month else {}
        agent.upload("notes", f"{LIMIT.format(limit)} Note {month}.", {"channel": "document_store", **dated})
    assert value_of(agent.line("export limit")["current"]) == limit


def test_a_reachable_document_stays_so_until_a_channel_is_declared(agent):
    agent.upload("page", DAY, channel="web")
    agent.upload("page", f"{DAY}\n")
    agent.upload("other", DAY, {"channel": "api"}, channel="email")
    assert (agent.claims(), agent.passages("day")) == ([], [])


def test_an_outsiders_copy_takes_nothing_from_an_ordinary_document(agent):
    agent.run(crm({"credit_limit": "$5,000"}, day=1))
    raised = "Ashgrove Freight's credit limit is $9,000."
    agent.upload("page", raised, channel="web")
    agent.upload("memo", raised)
    agent.upload("another", f"{raised} {DAY}")
    assert "9,000" in agent.told(ASHGROVE)


def test_a_failed_version_that_was_given_up_is_not_read_on_a_retry(agent):
    agent.upload("notes", LIMIT.format(100))
    job = Job.objects.filter(id=ok(agent.put("notes", LIMIT.format(250)), 202)["job_id"])
    job.update(state="failed", due_at=None)
    ok(agent.put("notes", LIMIT.format(100)))
    jobs.retry(job.get())
    agent.work()
    assert value_of(agent.line("export limit")["current"]) == 100


@pytest.mark.parametrize(("scope", "ends"), [("payments", False), ("fees", False), ("fees, levies", True)])
def test_a_sentence_that_moved_is_in_the_scope_of_its_latest_heading(agent, scope, ends):
    agent.upload("handbook", V1)
    agent.upload("handbook", V1.replace("Payments", "4. Card fees and levies"))
    agent.upload("handbook", V2, relation="replaces", complete_scopes=scope)
    assert (current(agent, "surcharge") is None) == ends


def test_a_change_that_waits_is_not_joined_by_an_ending(agent, curator):
    for limit, more in (("5", ""), ("9", ""), ("9", DAY)):
        words = f"Ashgrove Freight's credit limit is ${limit},000. {more}"
        agent.upload("notes", words, relation="replaces", complete_scopes=ASHGROVE)
    assert [row["statement"]["raw_text"] for row in curator.queue()] == ["credit limit: $9,000"]


def test_a_known_route_is_masked_in_a_title_though_the_text_lacks_it(agent):
    agent.run(crm({"bsb": "062-000", "account_number": "12348765"}))
    agent.upload("depots", "City: Perth", {"channel": "api", "title": "Ref 12348765"})
    with agent.scope("curate"):
        assert Document.objects.get(doc_id="depots").title == "Ref Ends 8765"
