"""A real installation in a folder of its own, and a plain HTTP client for it."""

import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
PASSWORD = "a long enough phrase"
ALL_SCOPES = "agents:read,agents:write,claims:read,claims:curate"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def family_of(pid: int) -> dict[int, str]:
    """The command line of each of its descendants, children first."""
    listing = subprocess.run(["ps", "-Aww", "-o", "pid=,ppid=,args="], capture_output=True, text=True).stdout
    rows = [line.split(None, 2) for line in listing.splitlines()]
    found, parents = dict[int, str](), {str(pid)}
    while children := {int(child): args for child, parent, args in rows if parent in parents}:
        found |= children
        parents = set(map(str, children))
    return found


@dataclass
class Installation:
    home: Path
    port: int = field(default_factory=free_port)
    settings: Mapping[str, str] = field(default_factory=dict)
    command: Sequence[str] = tuple(MANAGE)
    pid: int = 0  # of `up`

    @property
    def environment(self) -> dict[str, str]:
        # Whatever servers and stores the shell names, these runs must use their own.
        theirs: tuple[str, ...] = (
            "DATABASE_URL",
            "REDIS_URL",
            "HYPERSTRUCK_APP_DATABASE_URL",
            "DJANGO_SETTINGS_MODULE",
        )
        theirs += ("HYPERSTRUCK_BLOB_STORE", "HYPERSTRUCK_KEY_STORE", "HYPERSTRUCK_MASTER_KEY", "HYPERSTRUCK_URL")
        theirs += ("HYPERSTRUCK_EMAIL_URL", "HYPERSTRUCK_METRICS_TOKEN")
        inherited = {name: value for name, value in os.environ.items() if name not in theirs}
        return inherited | {"HYPERSTRUCK_HOME": str(self.home), "HYPERSTRUCK_PASSWORD": PASSWORD, **self.settings}

    def run(self, *arguments: str, seconds: float = 300) -> "subprocess.CompletedProcess[str]":
        command = [*self.command, *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=seconds)

    def succeed(self, *arguments: str) -> str:
        ran = self.run(*arguments)
        if ran.returncode:
            raise RuntimeError(f"{arguments[0]} failed: {ran.stderr}")
        return ran.stdout

    @contextmanager
    def up(self, *arguments: str) -> Iterator[tuple["subprocess.Popen[str]", str]]:
        """Yields the launcher and what it printed, once it is ready."""
        command = [*self.command, "up", f"--port={self.port}", *arguments]
        with subprocess.Popen(
            command, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            try:
                printed, self.pid = "", process.pid
                for line in process.stdout or ():
                    printed += line
                    if "Ctrl-C" in line:
                        break
                else:
                    raise RuntimeError(f"It did not start:\n{printed}")
                yield process, printed
            finally:
                process.terminate()

    @contextmanager
    def start(self, *arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
        """One command that runs until it is stopped. What it prints is added to `log`."""
        self.home.mkdir(parents=True, exist_ok=True)
        with (
            self.log.open("ab") as log,
            subprocess.Popen([*self.command, *arguments], env=self.environment, stdout=log, stderr=log) as process,
        ):
            try:
                yield process
            finally:
                process.terminate()

    @property
    def log(self) -> Path:
        return self.home / "printed.log"

    def first_key(self, agent: str) -> str:
        """Makes the organization too, in the same process, since each start takes seconds."""
        script = "from django.core.management import call_command as run"
        script += "; run('createorg', 'Bench', '--owner=owner@example.com')"
        script += f"; run('createkey', '--org=Bench', '--name=Bench', '--agent={agent}', '--scopes={ALL_SCOPES}')"
        return self.succeed("shell", "--no-imports", "-c", script).split()[-1]

    def client(self, agent: str, scopes: str = "agents:read,agents:write,claims:read", org: str = "Bench") -> "Client":
        made = self.run("createkey", f"--org={org}", "--name=Bench", f"--agent={agent}", f"--scopes={scopes}")
        made.check_returncode()
        return Client(self.port, made.stdout.strip(), agent)


@contextmanager
def own_home() -> Iterator[Path]:
    """Gives this process a new home, and none of the servers or stores that the shell names."""
    with tempfile.TemporaryDirectory(prefix="hyperstruck-") as home:
        environment = Installation(Path(home)).environment | {"DJANGO_SETTINGS_MODULE": "hyperstruck.settings"}
        os.environ.clear()
        os.environ.update(environment)
        yield Path(home)


@contextmanager
def fresh_installation() -> Iterator[Installation]:
    with tempfile.TemporaryDirectory(prefix="hyperstruck-") as home:
        installation = Installation(Path(home))
        with installation.up():
            installation.run("createorg", "Bench", "--owner=owner@example.com").check_returncode()
            yield installation


class Client:
    def __init__(self, port: int, key: str, agent: str) -> None:
        self.port, self.key, self.agent = port, key, agent
        self.credentials = {"Authorization": f"Bearer {key}"}
        self._connection, self._used_at = http.client.HTTPConnection("127.0.0.1", port, timeout=120), 0.0

    def wait_up_to(self, seconds: float) -> None:
        self._connection.close()
        self._connection.timeout = seconds

    def send(self, path: str, body: object = None) -> bytes:
        content = None if body is None else json.dumps(body).encode()
        return self.request("POST" if content else "GET", path, content, {"Content-Type": "application/json"})

    def request(self, method: str, path: str, content: bytes | None, headers: Mapping[str, str]) -> bytes:
        if time.monotonic() - self._used_at > 10:
            self._connection.close()  # the server may have closed it
        self._connection.request(method, path, content, {**self.credentials, **headers})
        response = self._connection.getresponse()
        answer, self._used_at = response.read(), time.monotonic()
        if response.status >= 300:
            raise RuntimeError(f"{path} answered {response.status}: {answer[:300]!r}")
        return answer

    def ask(self, path: str, body: object = None) -> Any:
        return json.loads(self.send(path, body))

    def agent_path(self) -> str:
        return f"/agents/{self.ask('/agents')['items'][0]['id']}"

    def everything(self, path: str) -> Iterator[Any]:
        cursor = ""
        while cursor is not None:
            page = self.ask(f"{path}{'&' if '?' in path else '?'}limit=200&cursor={quote(cursor)}")
            yield from page["items"]
            cursor = page.get("cursor") or page.get("next_cursor")

    def observe(self, episode: object) -> None:
        self.send("/observe", {"agent_name": self.agent, "episode": episode})

    def upload(self, path: str, content: bytes, headers: Mapping[str, str] | None = None) -> Any:
        """Returns the document once it has been read."""
        self.request("PUT", path, content, headers or {})
        while (document := self.ask(path))["state"] != "ready":
            if document["reason"]:
                raise RuntimeError(f"{path} was not read: {document['reason']}")
            time.sleep(0.02)
        return document

    def wait_for(self, run_id: str, seconds: float = 1800, pause: float = 0.05) -> Any:
        deadline = time.monotonic() + seconds
        while (status := self.ask(f"/learning-runs/{quote(run_id)}/status"))["state"] != "finished":
            if status["state"] == "failed" or time.monotonic() > deadline:
                raise RuntimeError(f"The run did not finish: {status}")
            time.sleep(pause)
        return status
