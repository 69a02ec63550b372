"""Times the API, beat's tasks, aging and a PDF, each on a small input and a large one: python -m bench.scale"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter

from bench import routes, workload
from bench.installation import Client, Installation

_SMALL, _LARGE, _REPEATS = 50, 5000, 15


def milliseconds(call: Callable[[], object], repeats: int = _REPEATS) -> float:
    times = []
    for _ in range(repeats):
        began = perf_counter()
        call()
        times.append((perf_counter() - began) * 1000)
    return median(times)


def measure(client: Client, size: int) -> dict[str, float]:
    """One firm with `size` lines in use and as many held, beside `size` / 10 other firms."""
    firms = workload.firms(size // 10, seed=size)
    wide = [("Widemouth Trading", {f"item_{n}_price": n for n in range(size)})]
    held = workload.episode("held", wide)
    held["steps"][0]["name"] = "web_search"

    def harvest(run: dict[str, object]) -> Callable[[], object]:
        return lambda: (client.observe(run), client.wait_for(str(run["run_id"])))  # type: ignore[func-returns-value]

    figures = {
        "harvest a run of many steps": milliseconds(harvest(workload.episode("steps", firms)), 1),
        "harvest one wide record": milliseconds(harvest(workload.episode("wide", wide)), 1),
        "harvest it again": milliseconds(harvest(workload.episode("again", wide)), 1),
        "harvest it from the web": milliseconds(harvest(held), 1),
    }
    agent = client.agent_path()
    long_goal = " ".join([firms[0][0], *(["then check the next thing"] * (size // 20))])

    def resolve(goal: str) -> Callable[[], object]:
        return lambda: client.send("/resolve", {"agent_name": client.agent, "run_id": "r", "goal": goal})

    def search(question: str) -> Callable[[], object]:
        return lambda: client.send(f"{agent}/claims/search", {"question": question})

    calls: dict[str, Callable[[], object]] = {
        "resolve the wide firm": resolve("Price item 7 for Widemouth Trading"),
        "resolve a long goal": resolve(long_goal),
        "search the wide firm": search("Price of item 7 for Widemouth Trading"),
        "search with no name": search("Who does cold storage?"),
        "list claims": lambda: client.send(f"{agent}/claims?detail=full"),
        "list entities": lambda: client.send(f"{agent}/entities"),
    }
    return figures | {name: milliseconds(call) for name, call in calls.items()}


def show(title: str, sizes: tuple[object, ...], small: dict[str, float], large: dict[str, float]) -> None:
    print(f"\n{title:60}{sizes[0]:>10}{sizes[1]:>10}{'growth':>10}")
    for name in small:
        print(f"{name:60}{small[name]:10.1f}{large[name]:10.1f}{large[name] / small[name]:10.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=20_000, help="of the larger crowded agent")
    parser.add_argument("--lines", type=int, default=_LARGE, help="of the larger firm")
    asked = parser.parse_args()
    lines, claims = (_SMALL, asked.lines), (1000, asked.claims)
    with tempfile.TemporaryDirectory(prefix="hyperstruck-") as home:
        installation = Installation(Path(home))
        with installation.up():
            installation.run("createorg", "Bench", "--owner=owner@example.com").check_returncode()
            show("Median ms, by a firm's lines", lines, *(measure(installation.client(str(n)), n) for n in lines))
            show("Median ms, by the agent's claims", claims, *(routes.measure(installation, n) for n in claims))
        names = list(map(routes.agent_of, claims))
        script = f"import django; django.setup(); from bench.background import report; report(*{names})"
        environment = installation.environment | {"DJANGO_SETTINGS_MODULE": "hyperstruck.settings"}
        ran = subprocess.run([sys.executable, "-c", script], env=environment, stdout=subprocess.PIPE, check=True)
        show("In the background, ms", ("small", "large"), *json.loads(ran.stdout.splitlines()[-1]))


if __name__ == "__main__":
    main()
