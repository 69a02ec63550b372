"""How the web server, a worker and beat are run, whether `up` starts them or each has a command of its own."""

import json
import os
import shutil
import socket
import sys
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from hyperstruck import files
from hyperstruck.embedding import model_folder
from hyperstruck.errors import CannotStart
from hyperstruck.home import cache, home, sockets
from hyperstruck.parser_model import parser_folder

LOOPBACK = "127.0.0.1"
WEB_PROCESSES = max(1, min(os.cpu_count() or 2, 8) // 2)
_THRIFT = {
    "OPENBLAS_NUM_THREADS": "1",  # its idle threads spin
    "MALLOC_ARENA_MAX": "1",  # or each thread keeps the most that it ever needed
    "CELERY_SKIP_CHECKS": "1",  # they load every page, and the worker makes its own
}


@dataclass(frozen=True)
class Duty:
    name: str
    arguments: list[str]
    folders: dict[str, Path] = field(default_factory=dict)

    @property
    def command(self) -> list[str]:
        return [sys.executable, "-m", *self.arguments]

    @property
    def environment(self) -> dict[str, str]:
        """It starts in another folder, so every path is made absolute."""
        paths = {"HYPERSTRUCK_HOME": home(), "HYPERSTRUCK_CACHE": cache()} | self.folders
        paths["HYPERSTRUCK_EMBEDDING_FOLDER"] = model_folder()
        if os.environ.get("HYPERSTRUCK_PARSER_FOLDER"):
            paths["HYPERSTRUCK_PARSER_FOLDER"] = parser_folder()
        return _THRIFT | os.environ | {name: str(path.resolve()) for name, path in paths.items()}


def worker() -> Duty:
    return Duty("worker", ["celery", "--app=hyperstruck.celery", "--quiet", "worker", "--without-heartbeat"])


def beat() -> Duty:
    options = [f"--schedule={sockets() / 'beat'}", "--max-interval=1"]
    return Duty("beat", ["celery", "--app=hyperstruck.beat", "--quiet", "beat", *options])


def web(*, host: str = LOOPBACK, port: int, workers: int = WEB_PROCESSES) -> Duty:
    own = sockets() / f"web-{host}-{port}"  # where its processes add up their metrics
    shutil.rmtree(own, ignore_errors=True)
    files.make_private_folder(own)
    (own / "logging.json").write_text(json.dumps(settings.LOGGING))
    arguments = ["granian", "--interface=wsgi", f"--host={host}", f"--port={port}", "--no-ws", "--http=1"]
    arguments += [f"--workers={workers}", "--blocking-threads=4", "--backpressure=512", "--workers-kill-timeout=5"]
    arguments += ["--log-level=warning", f"--log-config={own / 'logging.json'}", "hyperstruck.wsgi:application"]
    return Duty("web", arguments, {"PROMETHEUS_MULTIPROC_DIR": own})


def require_free(port: int, host: str = LOOPBACK) -> None:
    """The server would otherwise share the port with another of its kind, and each would get some of the requests."""
    if not 0 < port < 65536:
        raise CannotStart("The port must be from 1 to 65535.")
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise CannotStart(f"Cannot listen on port {port} of {host}: {reason}. Choose another with --port.") from None
