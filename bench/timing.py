"""What `bench.speed` times, each through HTTP."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from multiprocessing import Process
from pathlib import Path
from statistics import mean, median, quantiles
from time import perf_counter, sleep
from typing import Any

from bench import workload
from bench.installation import Client, family_of
from bench.workload import Firm, Question

WARM_UP = 20


@dataclass(frozen=True)
class Timing:
    median: float
    p95: float
    right: float


def recall(client: Client, call: str, asked: Sequence[Question]) -> Timing:
    """The first questions are not timed. Search is right if the claim comes first, and `/resolve` if it has it."""
    path, times, right = f"{client.agent_path()}/{call}", [], 0
    for question in asked:
        wanted = {"entity": question.firm, "attribute": question.attribute}
        value = client.ask(path.replace("/check", "/bind"), wanted)["value"] if call == "check" else None
        request = {
            "resolve": ("/resolve", {"agent_name": client.agent, "run_id": question.text, "goal": question.text}),
            "claims/search": (path, {"question": question.text, "limit": 10}),
            "bind": (path, wanted),
            "check": (path, wanted | {"value": value}),
        }[call]
        began = perf_counter()
        reply = client.ask(*request)
        times.append((perf_counter() - began) * 1000)
        right += len(times) > WARM_UP and _is_right(reply, question, 1 if call == "claims/search" else None)
    times = times[WARM_UP:]
    return Timing(median(times), quantiles(times, n=20)[-1], right / len(times))


def best_of(rounds: Sequence[Timing]) -> Timing:
    return Timing(min(r.median for r in rounds), min(r.p95 for r in rounds), mean(r.right for r in rounds))


def load_records(client: Client, firms: Sequence[Firm]) -> float:
    """One firm to a run. Claims a second, from the first request until the last can be recalled."""
    runs = [workload.episode(name, [(name, facts)]) for name, facts in firms]
    return _rate(client, client.observe, runs, lambda: client.wait_for(runs[-1]["run_id"]))


def load_documents(client: Client, texts: Sequence[str]) -> float:
    """Claims a second, until the last document is read and embedded. A sentence that gives none does not count."""
    folder = f"{client.agent_path()}/documents"
    *first, (path, last) = [(f"{folder}/{number}", text.encode()) for number, text in enumerate(texts)]
    return _rate(
        client, lambda each: client.request("PUT", each[0], each[1], {}), first, lambda: client.upload(path, last)
    )


@contextmanager
def loading(client: Client, kind: str) -> Iterator[None]:
    """Another process sends runs or documents as fast as they are accepted, until the block ends."""
    sender = Process(target=_send_forever, args=(client.port, client.key, client.agent, kind))
    sender.start()
    try:
        sleep(2)
        yield
    finally:
        sender.terminate()
        sender.join()


def megabytes(pid: int) -> float:
    """Proportional resident size of a process and its descendants, so that shared pages count once."""
    rollups = (Path(f"/proc/{each}/smaps_rollup") for each in (pid, *family_of(pid)))
    return sum(int(path.read_text().split("Pss:")[1].split()[0]) for path in rollups if path.exists()) / 1024


def _rate(client: Client, send: Callable[[Any], object], inputs: Iterable[Any], wait: Callable[[], object]) -> float:
    began = perf_counter()
    for each in inputs:
        send(each)
    wait()
    seconds = perf_counter() - began
    return float(client.ask(f"{client.agent_path()}/claims?limit=1")["total"] / seconds)


def _is_right(reply: dict[str, Any], question: Question, depth: int | None) -> bool:
    if "claims" not in reply:
        return bool(reply.get("ok") or reply.get("value"))
    found = [(each["entity"]["name"], each["attribute"]["name"]) for each in reply["claims"] or ()]
    return (question.firm, question.attribute) in found[:depth]


def _send_forever(port: int, key: str, agent: str, kind: str) -> None:
    client = Client(port, key, agent)
    folder = f"{client.agent_path()}/documents"
    for seed in count():
        for number, firm in enumerate(workload.firms(1000, seed)):
            if kind == "runs":
                client.observe(workload.episode(f"{seed}-{number}", [firm]))
            else:
                client.request("PUT", f"{folder}/{seed}-{number}", workload.prose(firm).encode(), {})


def records_in(path: Path) -> tuple[list[Firm], list[Question]]:
    """A file of `bench/questions`: records, each field with two questions that do not use its name."""
    records = [json.loads(line) for line in path.read_text().splitlines()]
    firms = [(each["name"], {field["field"]: field["value"] for field in each["fields"]}) for each in records]
    return firms, [
        Question(field[way].format(each["name"]), each["name"], workload.in_words(field["field"]))
        for way in ("synonym", "implied")
        for each in records
        for field in each["fields"]
    ]
