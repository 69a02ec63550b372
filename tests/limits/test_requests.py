"""Limits of size, fields and rate."""

import json
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.test import Client, RequestFactory

from hyperstruck import jsontext, rates
from hyperstruck.bodies import with_whole_bodies
from tests.people import PASSWORD, AgentKey, ok
from tests.steps import episode


class Endless(BytesIO):
    taken = 0

    def read(self, size):
        self.taken += size
        assert self.taken < 2**25
        return b"a" * size


def served(method, path, **environ):
    statuses, stream = [], Endless()
    environ = RequestFactory().generic(method, path).environ | environ | {"wsgi.input": stream}
    body = b"".join(with_whole_bodies(WSGIHandler())(environ, lambda status, _: statuses.append(status)))
    return int(statuses[0][:3]), body.decode(), stream.taken


@pytest.mark.parametrize("kind", ["application/json", "multipart/form-data; boundary=b"])
def test_a_huge_body_is_refused_unread(agent, kind):
    sent = {"CONTENT_TYPE": kind, "HTTP_ACCEPT": "text/html", "HTTP_COOKIE": f"csrftoken={'a' * 32}"}
    for method, path, limit in [
        ("POST", "/v1/observe", 26),
        ("PUT", f"{agent.path}/documents/a", 26),
        ("POST", f"/documents/{agent.id}/upload/", 26),
        ("POST", f"{agent.path}/bind", 1),
        ("POST", "/accounts/login/", 1),
    ]:
        status, body, taken = served(method, path, CONTENT_LENGTH=str(2**40), **sent)
        assert (status, f"limit of {limit} MiB" in body, taken) == (413, True, 0)


def test_endless_chunks_are_read_only_to_the_limit(services):
    status, _, taken = served("POST", "/observe", HTTP_TRANSFER_ENCODING="chunked")
    assert (status, taken) == (413, 26 * 2**20 + 1)


def test_a_long_body_is_not_parsed_for_an_unknown_key_or_with_too_many_values(agent, monkeypatch):
    parsed = []
    monkeypatch.setattr(jsontext, "from_bytes", parsed.append)
    stranger = Client(headers={"Authorization": "Bearer hsk_unknown"})
    assert stranger.post("/observe", json.dumps([[]] * 20_000), "application/json").status_code == 401
    assert "2,000,000 commas" in ok(agent.post("/observe", b"[" + b"[]," * 10**6 + b"1]"), 413)["detail"]
    assert parsed == []


def test_an_error_does_not_grow_with_the_request(agent):
    assert len(ok(agent.post(f"{agent.path}/bind", dict.fromkeys(map(str, range(5000)))), 422)["detail"]) == 20
    assert "1 MiB" in ok(agent.put("a", "Dock: 4", {"channel": "api", "title": "a" * 2**20}), 413)["detail"]


def test_too_many_fields_are_refused(agent, curator):
    fields = dict.fromkeys(map(str, range(1001)), "")
    assert agent.get(f"{agent.path}/claims", **fields).status_code == 400
    assert curator.get("/entities/", **fields).status_code == 400
    assert curator.client.post(f"/documents/{agent.id}/upload/", fields).status_code == 400


def test_a_caller_over_its_rate_is_told_to_retry_and_slows_nobody_else(org, agent, settings, monkeypatch):
    settings.CALLS_A_MINUTE, clock = 3, SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(rates, "time", clock)
    assert [agent.get("/agents").status_code for _ in range(4)] == [200, 200, 200, 503]
    ok(AgentKey(org, agent.name).get("/agents"))

    reports = [agent.post("/observe", {"agent_name": agent.name, "episode": episode(run_id=n)}) for n in "abcd"]
    assert [each.status_code for each in reports] == [202, 202, 202, 503]
    assert (reports[3]["Retry-After"], "3 calls a minute" in reports[3].text) == ("10", True)

    clock.monotonic = lambda: 20
    assert [agent.get("/learning-runs/d/status").status_code for _ in range(2)] == [404, 503]


def test_nobody_signs_in_uncounted_while_redis_is_away(curator, settings, tmp_path):
    settings.CACHES = {"default": settings.CACHES["default"] | {"LOCATION": f"unix://{tmp_path}/none"}}
    credentials = {"login": curator.user.email, "password": PASSWORD}
    reply = Client(raise_request_exception=False).post("/accounts/login/", credentials)
    assert (reply.status_code, reply["Retry-After"]) == (503, "2")
