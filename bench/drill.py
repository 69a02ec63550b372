"""Breaks each part in turn under load, then checks that nothing was lost or done twice: python -m bench.drill"""

import argparse
import json
import os
import re
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median

import redis

from bench import workload
from bench.installation import Client, Installation, family_of
from bench.load import FACTS, Senders, Write, call, writes

AGENTS, PATIENCE = 4, 600
_COMMANDS = {
    "worker": " worker ",
    "beat": " beat ",
    "Redis": "redis-server",
    "web server": "granian",
    "PostgreSQL": "postgres -D",
}
_NEIGHBOURS_FIRM = ("Norwell Cartage", {"home_port": "Albany"})
# Recall needs the web server and the database, and nothing else. These two come last.
STOPS_RECALL = ("kill web server", "kill PostgreSQL")


@dataclass
class Fault:
    name: str
    seconds_to_recover: float = 0
    recalls: list[float | None] = field(default_factory=list)  # seconds, or None where it failed


@dataclass
class Outcome:
    faults: list[Fault] = field(default_factory=list)
    answers: dict[int, int] = field(default_factory=dict)
    neighbours_waits: list[float] = field(default_factory=list)
    unfinished: int = 0
    supports: int = 0
    is_verified: bool = False
    seconds: float = 0


def wait_for(is_so: Callable[[], object], pause: float = 0.05) -> None:
    deadline = time.monotonic() + PATIENCE
    while not is_so():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {PATIENCE} s.")
        time.sleep(pause)


class Drill:
    def __init__(self, installation: Installation, launcher: int) -> None:
        self.installation, self.launcher, self.outcome = installation, launcher, Outcome()
        run = installation.run
        for name in ("Bench", "Neighbour"):
            run("createorg", name, "--owner=owner@example.com").check_returncode()
        key = run("createkey", "--org=Bench", "--name=Load", "--all-agents").stdout.strip()
        self.bulk, self.senders = Client(installation.port, key, ""), Senders(installation.port, key)
        self.neighbour = installation.client("quiet", org="Neighbour")

    def run(self, *, runs: int, documents: int, clients: int) -> Outcome:
        for number in range(AGENTS):
            self.bulk.send("/decline", {"agent_name": f"a{number}", "run_id": "first", "reason": "none"})
        agents = {each["name"]: f"/agents/{each['id']}" for each in self.bulk.ask("/agents")["items"]}
        load, faults = list(writes(agents, runs, documents)), self._faults()
        self._neighbours_run("first")
        began = time.monotonic()
        self.senders.start(clients)
        try:
            for at, (name, strike) in enumerate(faults.items()):
                self._suffer(
                    Fault(name), strike, load[at * len(load) // len(faults) : (at + 1) * len(load) // len(faults)]
                )
        finally:
            self.senders.is_over.set()
        self._see_through(load)
        self.outcome.seconds, self.outcome.answers = time.monotonic() - began, self.senders.counts()
        verified = self.installation.run("verify", "--org=Bench")
        self.outcome.is_verified = verified.returncode == 0
        self.outcome.supports = int(re.findall(r"([\d,]+) citations", verified.stdout)[0].replace(",", ""))
        return self.outcome

    def _faults(self) -> dict[str, Callable[[], None]]:
        worker, *others = ((f"kill {name}", partial(self._kill, name)) for name in _COMMANDS)
        return dict([worker, ("fail the blob store", self._fail_blobs), ("flush Redis", self._flush), *others])

    def _suffer(self, fault: Fault, strike: Callable[[], None], share: list[Write]) -> None:
        """The fault comes when a quarter of its share of the load has been accepted, with the rest on its way."""
        before = len(self.senders.done)
        for write in share:
            self.senders.waiting.put(write)
        wait_for(lambda: len(self.senders.done) >= before + len(share) // 4, 0.002)
        with self._recalling(fault):
            began = time.monotonic()
            strike()
            wait_for(lambda: call(self.installation.port, "", "GET", "/healthz")[0] == 200, 0.1)
            fault.seconds_to_recover = time.monotonic() - began
            wait_for(lambda: len(self.senders.done) == before + len(share))
        self.outcome.faults.append(fault)

    def _kill(self, name: str) -> None:
        """With all that it started, and no chance to clean up."""
        pid = self._pid_of(name)
        assert pid, f"No {name} is running."
        for each in (pid, *family_of(pid)):
            with suppress(ProcessLookupError):
                os.kill(each, signal.SIGKILL)
        wait_for(lambda: self._pid_of(name) not in (None, pid), 0.1)
        if name in ("worker", "beat"):  # or the health check would still remember them
            self._redis().delete("hyperstruck:1:heartbeat")

    def _flush(self) -> None:
        self._redis().flushall()

    def _fail_blobs(self) -> None:
        """Until a job has run into it, and its share of the load has been sent."""
        link, log = self.installation.home / "store", self.installation.home / "logs" / "worker.log"
        point(link, log)
        self.neighbour.observe(workload.episode("blobs", workload.firms(1, seed=0)))
        wait_for(lambda: self.senders.waiting.empty() and "FileExistsError" in log.read_text())
        point(link, self.installation.home / "blobs")

    def _see_through(self, load: list[Write]) -> None:
        """Meanwhile, the other organization reports one run after another."""
        for write in load:
            while (found := self.bulk.ask(write.status_path))["state"] in ("queued", "running", "ingesting"):
                self.outcome.neighbours_waits.append(self._neighbours_run(str(len(self.outcome.neighbours_waits))))
                time.sleep(0.5)
            self.outcome.unfinished += found["state"] != "ready" and found.get("claim_count") != len(FACTS)

    def _neighbours_run(self, run_id: str) -> float:
        began = time.monotonic()
        self.neighbour.observe(workload.episode(run_id, [_NEIGHBOURS_FIRM]))
        self.neighbour.wait_for(run_id)
        return time.monotonic() - began

    @contextmanager
    def _recalling(self, fault: Fault) -> Iterator[None]:
        goal = json.dumps({"agent_name": "quiet", "run_id": "recall", "goal": _NEIGHBOURS_FIRM[0]}).encode()

        def recall() -> None:
            while not (fault.recalls and is_over.wait(0.1)):
                began = time.monotonic()
                _, answer = call(self.installation.port, self.neighbour.key, "POST", "/resolve", goal)
                fault.recalls.append(time.monotonic() - began if b"Albany" in answer else None)

        is_over, thread = threading.Event(), threading.Thread(target=recall)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()

    def _pid_of(self, name: str) -> int | None:
        return next((pid for pid, command in family_of(self.launcher).items() if _COMMANDS[name] in command), None)

    def _redis(self) -> redis.Redis:
        home = self.installation.home
        password = (home / "secrets" / "redis_password").read_text()
        return redis.Redis(unix_socket_path=str(home / "run" / "redis.sock"), password=password)


def point(link: Path, target: Path) -> None:
    link.with_suffix(".new").symlink_to(target)
    link.with_suffix(".new").replace(link)


@contextmanager
def drill() -> Iterator[Drill]:
    with tempfile.TemporaryDirectory(prefix="hyperstruck-") as folder:
        home = Path(folder)
        (home / "blobs").mkdir()
        point(home / "store", home / "blobs")
        installation = Installation(home, settings={"HYPERSTRUCK_BLOB_STORE": str(home / "store")})
        with installation.up() as (launcher, _):
            yield Drill(installation, launcher.pid)


def failures_in(outcome: Outcome, sent: int) -> list[str]:
    went_on = [fault for fault in outcome.faults if fault.name not in STOPS_RECALL]
    checks = {
        "a write got an answer other than 202, 503 or none": outcome.answers.keys() - {202, 200, 503, 0},
        "an accepted write did not finish": outcome.unfinished,
        "a write was recorded twice, or not at all": outcome.supports != sent * len(FACTS),
        "verify found a fault": not outcome.is_verified,
        "recall failed while it had all that it needs": any(None in fault.recalls for fault in went_on),
    }
    return [failure for failure, is_so in checks.items() if is_so]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("runs", 5000), ("documents", 200), ("clients", 16)):
        parser.add_argument(f"--{name}", type=int, default=default)
    size = parser.parse_args()
    with drill() as ready:
        outcome = ready.run(**vars(size))
    print(f"{'Fault':22}{'healthy after, s':>18}{'recalls':>9}{'failed':>8}{'median, ms':>12}")
    for fault in outcome.faults:
        answered = [each * 1000 for each in fault.recalls if each] or [0]
        counts = f"{len(fault.recalls):9}{fault.recalls.count(None):8}"
        print(f"{fault.name:22}{fault.seconds_to_recover:18.1f}{counts}{median(answered):12.0f}")
    sent, waits = size.runs + size.documents, outcome.neighbours_waits or [0]
    print(f"Answers to writes, by status (0 is none): {outcome.answers}. All was read after {outcome.seconds:.0f} s.")
    print(f"Unfinished: {outcome.unfinished}. Supports: {outcome.supports:,} of {sent * len(FACTS):,} expected.")
    print(f"The other organization's {len(waits)} runs: median {median(waits):.2f} s, longest {max(waits):.2f} s.")
    sys.exit("; ".join(failures_in(outcome, sent)) or print("It passed, and verify is clean."))


if __name__ == "__main__":
    main()
