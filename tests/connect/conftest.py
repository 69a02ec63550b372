"""The API on a loopback port, and a server that misbehaves as it is told to."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler

from hyperstruck.bodies import with_whole_bodies
from hyperstruck.client import Client, wire
from tests.people import ok
from tests.steps import erp

ACCOUNT = {"bsb": "062-000", "account_number": "55104410"}
FORGED = {"bsb": "733-100", "account_number": "90218765"}


def awaited(coroutine):
    """On a thread of its own, since the browser's tests may have a loop on this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


@contextmanager
def served(server):
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


class _Quiet(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass


@pytest.fixture(scope="package")
def url(services):
    with served(ThreadedWSGIServer(("127.0.0.1", 0), _Quiet)) as server:
        server.set_app(with_whole_bodies(WSGIHandler()))
        yield server.url


@pytest.fixture(autouse=True)
def _no_settings_from_the_shell(monkeypatch):
    for name in ("BASE_URL", "API_KEY", "AGENT", "USER_ID"):
        monkeypatch.delenv(f"HYPERSTRUCK_{name}", raising=False)
    for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING_V2"):
        monkeypatch.setenv(name, "false")
    monkeypatch.setattr(wire, "_BACKOFF", lambda state: 0)


@pytest.fixture
def memory(url, agent):
    with Client(url, agent.token, recall_timeout=30, check_timeout=30) as client:
        yield client


@pytest.fixture
def confirmed(agent, steward):
    agent.run(erp(ACCOUNT | {"export_limit": 100}))
    ok(steward.verdict(steward.line("payment route")["beside"][0]))


class _Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"] or 0))
        self.server.requests.append((self.path, json.loads(body or "null")))
        script = self.server.script
        answer = script.pop(0) if len(script) > 1 else script[0]
        if self.command == "GET":
            script.insert(0, answer)
            answer = 200, {"items": [{"id": "a1", "name": "billing"}]}
        if answer == "silence":
            self.server.is_over.wait(10)
        elif answer != "hang up":
            with suppress(ConnectionError):
                self._answer(*answer)

    do_GET = do_POST

    def _answer(self, status, body, headers=None):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def faulty():
    """It lists one agent. To any POST it gives the answers in `script`, and then the last again."""
    with served(ThreadingHTTPServer(("127.0.0.1", 0), _Scripted)) as server:
        server.requests, server.is_over = [], threading.Event()
        server.posts = lambda: [each for each in server.requests if each[1]]
        yield server
        server.is_over.set()
