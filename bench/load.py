"""The drill's senders. Like real clients, each sends a request until it is accepted, and then never again."""

import http.client
import json
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from queue import Queue

from bench import workload

FACTS = ("home_port", "staff_count", "risk_rating")


@dataclass(frozen=True)
class Write:
    method: str
    path: str
    body: bytes
    status_path: str


def writes(agents: dict[str, str], runs: int, documents: int) -> Iterator[Write]:
    """Each is about a firm of its own, and states `FACTS`. `agents` gives each name's path."""
    names, total = list(agents), runs + documents
    for number, (firm, facts) in enumerate(workload.firms(total, seed=6)):
        agent, said = names[number % len(names)], {each: facts[each] for each in FACTS}
        if (number + 1) * documents // total > number * documents // total:
            path = f"{agents[agent]}/documents/d{number}"
            lines = [f"Company: {firm}", *(f"{name.replace('_', ' ').capitalize()}: {said[name]}" for name in said)]
            yield Write("PUT", path, "\n".join(lines).encode(), path)
        else:
            body = {"agent_name": agent, "episode": workload.episode(f"r{number}", [(firm, said)])}
            yield Write("POST", "/observe", json.dumps(body).encode(), f"/learning-runs/r{number}/status")


def call(port: int, key: str, method: str, path: str, body: bytes | None = None) -> tuple[int, bytes]:
    """The status is 0 if no answer came."""
    kind = "application/json" if method == "POST" else "application/octet-stream"
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            connection.request(method, path, body, {"Authorization": f"Bearer {key}", "Content-Type": kind})
            response = connection.getresponse()
            return response.status, response.read()
    except (OSError, http.client.HTTPException):
        return 0, b""


@dataclass
class Senders:
    port: int
    key: str
    waiting: "Queue[Write]" = field(default_factory=Queue)
    answers: list[int] = field(default_factory=list)
    done: list[Write] = field(default_factory=list)
    is_over: threading.Event = field(default_factory=threading.Event)

    def start(self, count: int) -> None:
        for _ in range(count):
            threading.Thread(target=self._send, daemon=True).start()

    def counts(self) -> dict[int, int]:
        return dict(Counter(self.answers))

    def _send(self) -> None:
        while write := self.waiting.get():
            while not self.is_over.is_set():
                status, _ = call(self.port, self.key, write.method, write.path, write.body)
                self.answers.append(status)
                if 0 < status < 500:
                    self.done.append(write)
                    break
                time.sleep(0.25)
