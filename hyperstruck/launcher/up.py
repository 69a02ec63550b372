"""Runs the whole product until it is told to stop."""

import http.client
import os
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import NoReturn

from django.conf import settings

from hyperstruck.embedding import model_folder
from hyperstruck.errors import CannotStart
from hyperstruck.home import cache, home, sockets
from hyperstruck.launcher.database import prepare_database
from hyperstruck.launcher.downloads import ensure_models
from hyperstruck.launcher.processes import running, say, wait_until
from hyperstruck.launcher.services import at_work, close_connections, is_pause_wanted, serving
from hyperstruck.launcher.supervision import Service
from hyperstruck.parser_model import parser_folder

HOST = "127.0.0.1"


def up(*, port: int, prepare: Callable[[], str]) -> NoReturn:
    """`prepare` runs once the database is there, and gives what to print when all is ready."""
    _require_free(port)
    with serving() as servers:
        with at_work():
            ensure_models()
            greeting = f"{prepare()}Press Ctrl-C to stop."
        while True:
            close_connections()
            with at_work(), _application(port) as application:
                wait_until(lambda: _is_healthy(port), [service.child for service in servers + application])
                address = settings.PUBLIC_URL or f"http://{HOST}:{port}"
                print(f"Hyperstruck is ready. Sign in at {address}/accounts/login/", flush=True)
                print(greeting, flush=True)
                _watch(servers + application, until=is_pause_wanted)
            say("Paused for a restore or a change of master key.")
            _watch(servers, until=lambda: not is_pause_wanted())
            with at_work():
                prepare_database()
            greeting = "Press Ctrl-C to stop."


def _watch(services: list[Service], *, until: Callable[[], bool]) -> None:
    while not until():
        time.sleep(0.1)
        for service in services:
            service.keep_alive(time.monotonic())


@contextmanager
def _application(port: int) -> Iterator[list[Service]]:
    say("Starting the web server, the worker and beat...")
    env = _environment() | {"HYPERSTRUCK_UP_PORT": str(port)}
    with ExitStack() as stack:
        yield [
            stack.enter_context(Service(partial(running, name, [sys.executable, "-m", *arguments], env=env)))
            for name, arguments in _commands(port).items()
        ]


def _environment() -> dict[str, str]:
    """Children start in another folder, so every path is made absolute."""
    paths = {"HYPERSTRUCK_HOME": home(), "HYPERSTRUCK_CACHE": cache(), "HYPERSTRUCK_EMBEDDING_FOLDER": model_folder()}
    if os.environ.get("HYPERSTRUCK_PARSER_FOLDER"):
        paths["HYPERSTRUCK_PARSER_FOLDER"] = parser_folder()
    return os.environ | {name: str(path.resolve()) for name, path in paths.items()}


def _commands(port: int) -> dict[str, list[str]]:
    cores = min(os.cpu_count() or 2, 8)
    celery = ["celery", "--app=hyperstruck.celery", "--quiet"]
    return {
        "worker": [*celery, "worker", "--without-heartbeat"],
        "beat": [*celery, "beat", f"--schedule={sockets() / 'beat'}", "--max-interval=1"],
        "web": [
            *["granian", "--interface=wsgi", f"--host={HOST}", f"--port={port}", "--no-ws", "--http=1"],
            *[f"--workers={max(1, cores // 2)}", "--blocking-threads=4", "--backpressure=512"],
            *["--workers-kill-timeout=5", "--log-level=warning", "hyperstruck.wsgi:application"],
        ],
    }


def _require_free(port: int) -> None:
    if not 0 < port < 65536:
        raise CannotStart("The port must be from 1 to 65535.")
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise CannotStart(f"Cannot listen on port {port}: {reason}. Choose another with --port.") from None


def _is_healthy(port: int) -> bool:
    try:
        with closing(http.client.HTTPConnection(HOST, port, timeout=10)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
