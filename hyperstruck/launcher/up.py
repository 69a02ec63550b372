"""Runs the whole product until it is told to stop."""

import http.client
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import NoReturn

from django.conf import settings

from hyperstruck.launcher.database import prepare_database
from hyperstruck.launcher.downloads import ensure_models
from hyperstruck.launcher.duties import LOOPBACK, beat, require_free, web, worker
from hyperstruck.launcher.processes import running, say, wait_until
from hyperstruck.launcher.services import at_work, close_connections, is_pause_wanted, serving
from hyperstruck.launcher.supervision import Service
from hyperstruck.memory import settle_memory


def up(*, port: int, prepare: Callable[[], str]) -> NoReturn:
    """`prepare` runs once the database is there, and gives what to print when all is ready."""
    require_free(port)
    with serving() as servers:
        with at_work():
            ensure_models()
            greeting = f"{prepare()}Press Ctrl-C to stop."
        while True:
            close_connections()
            settle_memory()
            with at_work(), _application(port) as application:
                wait_until(lambda: _is_healthy(port), [service.child for service in servers + application])
                address = settings.PUBLIC_URL or f"http://{LOOPBACK}:{port}"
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
    told = {"HYPERSTRUCK_UP_PORT": str(port)}
    with ExitStack() as stack:
        yield [
            stack.enter_context(Service(partial(running, duty.name, duty.command, env=duty.environment | told)))
            for duty in (worker(), beat(), web(port=port))
        ]


def _is_healthy(port: int) -> bool:
    try:
        with closing(http.client.HTTPConnection(LOOPBACK, port, timeout=10)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
