"""Asking a language model, through each maker's real SDK."""

import json
import logging
import subprocess
import sys
import threading
import traceback

import pytest

from claims.reading.frames import Frame
from claims.reading.model import Endpoint, read_with_model, wire
from claims.reading.model.batches import MOST_CHARACTERS, MOST_SENTENCES
from claims.reading.model.reader import AT_ONCE
from claims.rules.names import Mention
from documents.segmenter import segment
from hyperstruck.errors import CannotStart, Outage
from tests.model_server import KEY, ModelServer, Response, down, error, fact, honest, refusing, says, truncated, when


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture(params=["openai", "anthropic"])
def endpoint(request, server):
    return server.endpoint(request.param)


@pytest.fixture
def no_retries(monkeypatch):
    monkeypatch.setattr(wire, "RETRIES", 0)


def depots(server, count):
    sentences = [f"Depot D{n} has {n + 2} docks." for n in range(count)]
    server.facts |= {text: [fact(f"Depot D{n}", "dock count", str(n + 2))] for n, text in enumerate(sentences)}
    return "\n".join(sentences)


def read(endpoint, text, replies=None):
    outline = segment(text)
    return read_with_model(endpoint, outline, [Frame()], range(len(outline.units)), {} if replies is None else replies)


def units_of(reading):
    return [candidate.unit for candidate in reading.candidates]


def test_every_sentence_is_read_once_in_bounded_batches(server, endpoint):
    reading = read(endpoint, depots(server, 30))
    assert (units_of(reading), reading.is_cut) == (list(range(30)), False)
    assert sorted(len(request.sentences) for request in server.requests) == [6, MOST_SENTENCES, MOST_SENTENCES]


def test_long_sentences_make_smaller_batches(server):
    read(server.endpoint(), f"It goes {'on ' * (MOST_CHARACTERS // 9)}and on.\n" * 4)
    assert [len(request.sentences) for request in server.requests if not request.is_test] == [2, 2]


def test_only_wanted_prose_is_asked_about_and_each_part_under_its_own_frame(server):
    outline = segment("# Acme\n\nIt is old.\nIt is big.\nPhone: 555\n\n\f\n\nIt is new.")
    frames = [Frame(title="Notes"), Frame(subject=Mention(name="Birch"))]
    read_with_model(server.endpoint(), outline, frames, {0, 2, 3, 4}, {})
    first, second = sorted((r for r in server.requests if not r.is_test), key=lambda request: [*request.sentences])
    passage = {"headings": ["Acme"], "before": ["It is old."], "sentences": [{"unit": 2, "text": "It is big."}]}
    assert first.question == {"title": "Notes", "about": "", "passages": [passage]}
    assert (second.question["about"], second.question["passages"][0]["before"]) == ("Birch", [])


def test_a_document_without_prose_costs_nothing(server):
    assert not read(server.endpoint(), "Phone: 555").is_cut
    assert not server.requests


@pytest.mark.parametrize(
    "failure",
    [
        truncated,
        refusing,
        says('{"facts": []}', "model_context_window_exceeded"),
        says('{"facts": [{"unit": 5'),
        says('{"facts": [{"unit": 5}]}'),
        says("\ud800"),
        error(400, "The prompt is too long."),
        error(413),
    ],
)
def test_a_sentence_that_cannot_be_read_costs_only_itself_and_cuts_the_reading(server, endpoint, failure):
    server.behaviour = when("D2", failure)
    reading = read(endpoint, depots(server, 4))
    assert (units_of(reading), reading.is_cut) == ([0, 1, 3], True)


def test_a_truncated_batch_is_asked_again_in_halves(server, endpoint):
    server.script = [truncated]
    reading = read(endpoint, depots(server, 4), replies := {})
    assert (units_of(reading), reading.is_cut, len(replies)) == ([0, 1, 2, 3], False, 2)


def test_finished_batches_are_not_paid_for_again_after_an_outage(server, endpoint):
    text, replies = depots(server, MOST_SENTENCES + 1), {}
    read(endpoint, depots(server, MOST_SENTENCES), replies)
    server.behaviour = error(503)
    with pytest.raises(Outage):
        read(endpoint, text, replies)
    server.behaviour, server.requests = honest, []
    assert len(read(endpoint, text, replies).candidates) == MOST_SENTENCES + 1
    assert [[*request.sentences] for request in server.requests] == [[MOST_SENTENCES]]


def test_a_batch_that_finishes_beside_a_failing_one_is_kept(server, endpoint):
    both = threading.Barrier(2, timeout=10)
    server.behaviour = lambda request: (both.wait(), when("D0", error(401))(request))[1]
    with pytest.raises(Outage):
        read(endpoint, depots(server, MOST_SENTENCES + 1), replies := {})
    assert len(replies) == 1


def test_another_models_replies_are_not_reused(server):
    read(server.endpoint(), text := depots(server, 1), replies := {})
    with pytest.raises(Outage, match="model's name"):
        read(server.endpoint(model="another"), text, replies)


def test_a_rate_limit_is_waited_out(server, endpoint):
    server.script = [error(429, retry_after="0.01"), error(529)]
    assert units_of(read(endpoint, depots(server, 1))) == [0]


@pytest.mark.parametrize("pause", ["3600", "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_long_pause_is_left_to_the_job(server, endpoint, pause):
    server.behaviour = error(429, retry_after=pause)
    with pytest.raises(Outage, match="limiting"):
        read(endpoint, depots(server, 1))
    assert len(server.requests) == 1


@pytest.mark.parametrize("status", [400, 401, 402, 403, 404, 405, 408, 409, 422, 429, 500, 503, 529])
def test_an_endpoint_that_fails_is_an_outage_that_quotes_nothing(server, endpoint, status):
    text = depots(server, 1)
    server.behaviour = error(status, f"{KEY} may not send {text}")
    with pytest.raises(Outage, match=r"[Cc]heck") as raised:
        read(endpoint, text)
    told = "".join(traceback.format_exception(raised.value))
    assert KEY not in told and text not in told


def test_a_server_that_hangs_up_is_an_outage(server, endpoint, no_retries):
    server.behaviour = down
    with pytest.raises(Outage, match="cannot be reached"):
        read(endpoint, depots(server, 100))
    assert len(server.requests) <= AT_ONCE


def test_a_server_that_never_answers_is_an_outage(server, endpoint, no_retries):
    over = threading.Event()
    server.behaviour = lambda request: over.wait() and None
    with pytest.raises(Outage, match="in time"):
        read(server.endpoint(endpoint.protocol, timeout=0.05), depots(server, 1))
    over.set()


@pytest.mark.parametrize(
    "garbage",
    [
        says("Certainly!"),
        truncated,
        error(400, "response_format is not supported"),
        lambda request: Response("<html>Sign in</html>"),
        lambda request: Response("{", headers={"content-type": "application/json"}),
        lambda request: Response({"status": "ok"}),
    ],
)
def test_garbage_to_everything_is_an_outage_after_a_few_requests(server, endpoint, garbage):
    server.behaviour = garbage
    with pytest.raises(Outage):
        read(endpoint, depots(server, 100))
    assert len(server.requests) <= AT_ONCE + 1


@pytest.mark.parametrize("facts", [[], [fact("Nobody", "size", "9", unit=0)]])
def test_a_model_that_finds_nothing_anywhere_does_not_pass_for_a_document_without_facts(server, endpoint, facts):
    server.behaviour = says(json.dumps({"facts": facts}))
    with pytest.raises(Outage, match="found no fact"):
        read(endpoint, depots(server, 3), replies := {})
    assert not replies


def test_a_document_without_facts_is_read_whole(server, endpoint):
    reading = read(endpoint, "Thank you for writing.")
    assert (reading.candidates, reading.is_cut) == ([], False)


def test_a_document_that_is_refused_throughout_is_given_up_early_and_aloud(server, caplog):
    server.behaviour = when("Depot", refusing)
    assert read(server.endpoint(), depots(server, 240)).is_cut
    assert len(server.requests) < 80
    assert "could not read 240 of 240" in caplog.text


def test_credit_that_runs_out_midway_is_an_outage(server, endpoint):
    server.script, server.behaviour = [truncated, honest, honest], error(400, "Your credit balance is too low.")
    with pytest.raises(Outage, match="credit"):
        read(endpoint, depots(server, 4))


@pytest.mark.parametrize("refused", [{"max_tokens"}, {"temperature"}, {"max_tokens", "max_completion_tokens"}])
def test_a_parameter_that_the_server_refuses_is_left_out(server, refused):
    def behave(request):
        names = refused & set(request.body)
        return (error(400, f"Unsupported parameter: {names}") if names else honest)(request)

    server.behaviour = behave
    assert units_of(read(server.endpoint(), depots(server, 2))) == [0, 1]


@pytest.mark.parametrize("key", ["", KEY])
def test_nothing_is_taken_from_the_environment(server, endpoint, monkeypatch, key):
    for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"{endpoint.protocol.upper()}_{name}", "ambient")
    monkeypatch.setenv(f"{endpoint.protocol.upper()}_CUSTOM_HEADERS", "authorization: Bearer ambient\nX-Key: ambient")
    monkeypatch.setenv(f"{endpoint.protocol.upper()}_BASE_URL", f"{server.url}/ambient")
    server.key = key
    read(server.endpoint(endpoint.protocol), depots(server, 1))
    (request,) = server.requests
    assert "ambient" not in str(request.headers)
    assert request.headers.get("authorization") == (f"Bearer {key}" if key else None)


def test_a_redirect_is_not_followed(server, endpoint):
    with ModelServer() as other, pytest.raises(Outage, match="Check the URL"):
        server.behaviour = error(307, location=f"{other.url}/messages")
        read(endpoint, depots(server, 1))
    assert not other.requests


def test_no_text_or_key_is_logged_even_when_debugging(server, endpoint, caplog):
    caplog.set_level(logging.DEBUG, endpoint.protocol)
    caplog.set_level(logging.DEBUG)
    server.script = [error(500, "Depot")]
    read(endpoint, depots(server, 1))
    assert "Depot" not in caplog.text and KEY not in caplog.text + repr(endpoint)


@pytest.mark.parametrize(
    "wrong",
    [
        {"protocol": "gemini"},
        {"model": ""},
        {"key": ""},
        {"key": "secret\n"},
        {"url": "localhost:8080"},
        {"url": "http://localhost:port"},
        {"url": "http://me:secret@localhost"},
        {"timeout": 0},
    ],
)
def test_a_bad_setting_stops_the_start(wrong):
    with pytest.raises(CannotStart) as raised:
        Endpoint(**{"protocol": "openai", "model": "m", "key": "secret"} | wrong)
    assert "secret" not in str(raised.value)


def test_no_sdk_is_loaded_until_a_model_is_asked():
    code = "import sys, claims.reading.model; sys.exit(bool({'openai', 'anthropic', 'django'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
