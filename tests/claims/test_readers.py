"""The language-model reader behind a real upload, its outages, and reading again."""

from dataclasses import asdict

import pytest
from django.core.management import CommandError

from tests.model_server import ModelServer, error, fact
from tests.people import ok, value_of
from tests.steps import ASHGROVE

LOOSE, PLAIN = (
    "Ask Ashgrove Freight for more than 100 and they just laugh.",
    "Ashgrove Freight's collection day is Monday.",
)


@pytest.fixture(params=["openai", "anthropic"])
def model(request, settings):
    with ModelServer() as server:
        settings.READER = asdict(server.endpoint(request.param))
        yield server


def test_what_a_model_says_is_kept_only_if_the_sentence_says_it(agent, model):
    model.facts[LOOSE] = [
        fact(ASHGROVE, "export limit", "100"),
        fact(ASHGROVE, "city", "Leeds"),
        fact("Kelmere Haulage", "export limit", "100"),
    ]
    agent.upload("notes", LOOSE)
    (line,) = agent.claims()
    assert (line["entity"]["name"], value_of(line["current"]), line["current"]["statement"]) == (ASHGROVE, 100, LOOSE)


def test_a_model_is_sent_no_secret_and_no_route(agent, model):
    token = "ghp_" + "a1B2" * 9
    agent.upload(
        "notes", f"# Account 12348765\n\nThe token is {token}. Pay BSB 062-000 account 12348765 today. {PLAIN}"
    )
    sent = str([request.body for request in model.requests])
    assert [words in sent for words in (token, "12348765", "062-000", "collection day")] == [False, False, False, True]


def test_an_outage_delays_a_document_and_loses_nothing(agent, model):
    sentences = [f"Ashgrove Freight has {100 + n} of item {n}." for n in range(30)]
    model.facts |= {words: [fact(ASHGROVE, f"item {n}", str(100 + n))] for n, words in enumerate(sentences)}
    answer = model.behaviour
    model.behaviour = lambda request: (error(401) if sentences[-1] in request.sentences.values() else answer)(request)
    ok(agent.put("notes", " ".join(sentences)), 202)
    agent.work()
    for _ in range(5):  # more than a job's attempts
        agent.wake()
    document = agent.document("notes")
    assert (document["state"], agent.claims()) == ("queued", [])
    assert "key" in document["reason"]

    model.behaviour = answer
    agent.wake()
    assert (agent.document("notes")["state"], len(agent.claims())) == ("ready", 30)
    assert sum(sentences[0] in request.sentences.values() for request in model.requests) == 1


def test_a_missing_parser_model_is_named_and_the_document_waits(agent, monkeypatch, tmp_path):
    with monkeypatch.context() as patched:
        patched.setenv("HYPERSTRUCK_PARSER_FOLDER", str(tmp_path))
        assert agent.upload("table", "Company: Norwell Cartage\nDock: 4")
        agent.put("notes", PLAIN)
        agent.work()
        assert "HYPERSTRUCK_PARSER_FOLDER" in agent.document("notes")["reason"]
    agent.wake()
    assert agent.document("notes")["state"] == "ready"


def test_reading_again_with_the_same_reader_changes_nothing(agent):
    agent.upload("notes", f"{PLAIN} Its export limit is 100.")
    agent.upload("memo", "Ashgrove Freight's collection day has moved to Friday.")
    agent.upload("notes", f"{PLAIN} Its export limit is 250.")
    before = agent.claims(detail="full")
    assert agent.command("reread").count("none new") == 2
    assert agent.claims(detail="full") == before


def test_a_better_reader_adds_what_was_missed_and_ends_what_was_misread(agent, settings):
    agent.upload("notes", f"{LOOSE}\n\n{PLAIN}")
    with ModelServer() as model:
        settings.READER = asdict(model.endpoint("openai"))
        model.facts[LOOSE] = [fact(ASHGROVE, "export limit", "100")]
        assert "1 in use, 1 retired" in agent.command("reread", "notes")
    assert value_of(agent.line("export limit")["current"]) == 100
    assert agent.line("collection day", detail="full")["history"][0]["ended_because"] == "wrong"


def test_reading_again_keeps_peoples_decisions(agent, curator, settings):
    limit = "Ashgrove Freight's export limit is 100."
    agent.upload("page", f"{PLAIN} {limit}", channel="web")
    for row in curator.queue():
        ok(curator.decide(row, "release" if "Monday" in row["statement"]["raw_text"] else "reject"))
    before = agent.claims(detail="full")
    with ModelServer() as model:
        settings.READER = asdict(model.endpoint("openai"))
        model.facts[limit] = [fact(ASHGROVE, "export limit", "100")]
        agent.command("reread")
    assert (agent.claims(detail="full"), curator.queue()) == (before, [])


def test_ingest_reads_files_and_folders_and_says_what_became_of_each(agent, tmp_path):
    folder = tmp_path / "carriers"
    (folder / "2026").mkdir(parents=True)
    (folder / "2026" / "Notes.MD").write_text(PLAIN)
    (folder / ".draft.md").write_text(PLAIN)
    (folder / "logo.png").write_bytes(b"\x89PNG")
    (tmp_path / "sites.csv").write_text("Company,City\nNorwell Cartage,Perth\n")
    printed = agent.command("ingest", folder, tmp_path / "sites.csv", "--source-id=wiki", "--date=2026-10-04")
    assert "carriers/2026/Notes.MD: stored. Claims: 1 in use.\ncarriers/logo" in printed
    assert printed.endswith("2 stored, 1 skipped.\n")
    assert "Monday (wiki, 4 October 2026)" in agent.told(ASHGROVE)

    (folder / "broken.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "sites.csv").write_text("Company,City\nNorwell Cartage,Hull\n")
    with pytest.raises(CommandError, match="1 unchanged, 1 failed, 1 skipped, 1 new version"):
        agent.command("ingest", folder, tmp_path / "sites.csv")
