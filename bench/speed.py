"""Times harvest and recall over HTTP, in the default configuration: python -m bench.speed"""

import argparse
import json
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from typing import Any

from bench import workload
from bench.installation import Client, fresh_installation

_WARM_UP, _QUESTIONS, _SMALL = 20, 500, 100


def timed(call: Callable[[Any], bytes], inputs: Iterable[Any]) -> tuple[float, float, list[Any]]:
    """The median and the 95th percentile in milliseconds, and the replies."""
    times, replies = [], []
    for each in inputs:
        began = perf_counter()
        replies.append(json.loads(call(each)))
        times.append((perf_counter() - began) * 1000)
    return median(times[_WARM_UP:]), quantiles(times[_WARM_UP:], n=20)[-1], replies[_WARM_UP:]


def harvest(client: Client, firms: list[workload.Firm], label: str, *, steps: int = 1) -> float:
    """Claims a second, from the first request until the last run can be recalled."""
    runs = [workload.episode(f"{label}-{at}", firms[at : at + steps]) for at in range(0, len(firms), steps)]
    began = perf_counter()
    for run in runs:
        client.observe(run)
    client.wait_for(runs[-1]["run_id"])
    return 10 * len(firms) / (perf_counter() - began)


def recall(client: Client, firms: list[workload.Firm], seed: int) -> dict[str, float]:
    asked, agent = list(workload.questions(firms, _WARM_UP + _QUESTIONS, seed)), client.agent_path()
    if (stored := client.ask(f"{agent}/claims?limit=1")["total"]) != 10 * len(firms):
        raise RuntimeError(f"{stored} claims are stored, and {10 * len(firms)} were sent.")
    figures: dict[str, float] = {}
    calls: dict[str, Callable[[Any], bytes]] = {
        "resolve": lambda q: client.send("/resolve", {"agent_name": client.agent, "run_id": q[0], "goal": q[0]}),
        "search": lambda q: client.send(f"{agent}/claims/search", {"question": q[0], "limit": 10}),
    }
    for name, call in calls.items():
        p50, p95, replies = timed(call, asked)
        found = [[(c["entity"]["name"], c["attribute"]["name"]) for c in reply["claims"] or ()] for reply in replies]
        depth = 1 if name == "search" else None
        right = sum(wanted[1:] in lines[:depth] for wanted, lines in zip(asked[_WARM_UP:], found, strict=True))
        figures |= {f"{name} median, ms": p50, f"{name} p95, ms": p95, f"{name} right": right / _QUESTIONS}
    return figures


def time_mem0(harness: Path, firms: int, seed: int) -> dict[str, float]:
    command = [str(harness / "run"), "mem0", f"--entities={firms}", f"--questions={_QUESTIONS}", f"--seed={seed}"]
    peer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1])
    times = {
        f"{call} {name}, ms": peer[f"p{p}_ms"]
        for call in ("resolve", "search")
        for name, p in (("median", 50), ("p95", 95))
    }
    return times | {"harvest, claims/s": peer["facts_per_s"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--peers", type=Path, metavar="DIR", help="a harness whose `run mem0` prints its timings")
    options = parser.parse_args()
    firms = workload.firms(max(options.claims // 10, 2 * _SMALL), options.seed)
    with fresh_installation() as installation:
        client = installation.client("bench")
        small = {"harvest, claims/s": harvest(client, firms[:_SMALL], "small")}
        small |= recall(client, firms[:_SMALL], options.seed)
        large = {"harvest, claims/s": harvest(client, firms[_SMALL:], "large")}
        large |= recall(client, firms, options.seed + 1)
        long_run = harvest(installation.client("long"), workload.firms(500, options.seed), "long", steps=500)
    peer = time_mem0(options.peers, len(firms), options.seed) if options.peers else {}

    print(f"{'':20}{10 * _SMALL:>10,}{10 * len(firms):>10,}{'growth':>10}{'Mem0':>10}{'speed-up':>10}")
    for name, figure in large.items():
        row = f"{name:20}{small[name]:10.2f}{figure:10.2f}{figure / small[name]:10.2f}"
        if name in peer:
            row += f"{peer[name]:10.2f}{peer[name] / figure if name.endswith('ms') else figure / peer[name]:10.2f}"
        print(row)
    print(f"One run of 500 steps: {long_run:.0f} claims/s")


if __name__ == "__main__":
    main()
