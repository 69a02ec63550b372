"""Scores the rules of a line on outside data, and times a long line: python -m bench.disagreement FLIGHTS NAMES

FLIGHTS holds claims.csv (source, entity, attribute, value) and gold.csv. Each site is one declared source. The rows
have no times, so each order of arrival is another order of evidence. A leading value is right if it means the gold's
time of day. The majority vote is among the values that are times of day, and a tie goes to the value that came first.

NAMES holds pairs.jsonl of {a, b, same}. Each pair is reported for an end user of its own, so that pairs do not meet.
"""

import argparse
import csv
import json
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter, sleep
from typing import Any

from bench.installation import Client, Installation, fresh_installation
from claims.rules.values import time_of_day, typed, written

Row = dict[str, str]


def meaning(value: str) -> str | None:
    return time_of_day(typed(value).shown)


def step(source: str, firm: str, result: object, said_at: str | None = None) -> dict[str, Any]:
    declared = {"subject": "name", "provenance": {"source_id": source, "source_time": said_at}}
    return {"id": "s", "name": "look_up", "args": {"name": firm}, "result": result, "declared_sensitivity": declared}


def report(client: Client, run_id: str, steps: list[dict[str, Any]], user_id: str | None = None) -> None:
    episode = {"run_id": run_id, "goal": "Check", "steps": steps, "outcome": {"is_success": True}}
    client.send("/observe", {"agent_name": client.agent, "user_id": user_id, "episode": episode})


def score_flights(installation: Installation, folder: Path, orders: int) -> None:
    rows, gold = (list(csv.DictReader((folder / name).open())) for name in ("claims.csv", "gold.csv"))
    right = {(row["entity"], row["attribute"]): meaning(row["value"]) for row in gold}
    records: dict[tuple[str, str], Row] = defaultdict(dict)
    for row in rows:
        records[row["source"], row["entity"]][row["attribute"]] = row["value"]
    in_file = list(records.items())
    shuffles = {f"shuffle {seed}": Random(seed).sample(in_file, len(in_file)) for seed in range(orders)}
    print(f"{'Order':14}{'Leads':>8}{'Majority':>10}{'Conflicting':>13}")
    for name, order in ({"as filed": in_file, "reversed": in_file[::-1]} | shuffles).items():
        client, votes = installation.client(name), defaultdict[tuple[str, str], Counter[str]](Counter)
        for at in range(0, len(order), 50):
            report(client, str(at), [step(source, flight, record) for (source, flight), record in order[at : at + 50]])
        client.wait_for(str(at))
        for (_, flight), record in order:
            for attribute, value in record.items():
                votes[flight, attribute].update(filter(None, [meaning(value)]))
        lines = list(client.everything(f"{client.agent_path()}/claims"))
        leads = {(e["entity"]["name"], e["attribute"]["name"].replace(" ", "_")): e["current"]["value"] for e in lines}
        ours = sum(line in leads and meaning(written(leads[line])) == key for line, key in right.items())
        theirs = sum(votes[line].most_common(1)[0][0] == key for line, key in right.items())
        conflicting = sum(each["state"] == "conflicting" for each in lines)
        print(f"{name:14}{ours / len(right):8.1%}{theirs / len(right):10.1%}{conflicting:13}")


def score_names(installation: Installation, folder: Path) -> None:
    pairs = list(map(json.loads, (folder / "pairs.jsonl").read_text().splitlines()))
    client, counts = installation.client("names"), Counter[tuple[bool, str]]()
    for number, pair in enumerate(pairs):
        report(client, str(number), [step("crm", pair[side], {"dock": 4}) for side in "ab"], user_id=str(number))
    client.wait_for(str(len(pairs) - 1))
    sleep(3)  # look-alikes are found off to the side
    path = client.agent_path()
    for number, pair in enumerate(pairs):
        is_merged = client.ask(f"{path}/entities?user_id={number}")["total"] == 1
        is_offered = client.ask(f"{path}/to-decide?kind=duplicate&user_id={number}")["total"] > 0
        counts[pair["same"], "merged" if is_merged else "offered" if is_offered else "apart"] += 1
    for same, name in ((True, "True pairs"), (False, "False pairs")):
        print(f"{name}: " + ", ".join(f"{counts[same, fate]} {fate}" for fate in ("merged", "offered", "apart")))


def time_a_line(installation: Installation) -> None:
    """From the request until the run is finished, for one more observation on a line that has few or many."""
    words: dict[str, tuple[str | None, ...]] = {
        "a repeat": ("crm", "A", None),
        "a new source": (None, "A", None),
        "a change": ("wms", None, None),
    }
    words |= {
        "an old repeat": ("crm", "A", "2020-06-01T00:00:00Z"),
        "a change dated before all": (None, None, "2019-01-01T00:00:00Z"),
    }
    figures = defaultdict(list)
    for size in (10, 10_000):
        client = installation.client(f"line of {size}")
        report(client, "first", [step("crm", "Norwell", {"port": "A"}, "2020-01-01T00:00:00Z")])
        for at in range(0, size, 500):
            report(
                client,
                f"load {at}",
                [step(("crm", "erp")[n % 2], "Norwell", {"port": "A"}) for n in range(min(size, 500))],
            )
        client.wait_for(f"load {at}")
        for name, (source, value, said_at) in words.items():
            times = []
            for turn in range(5):
                began, run_id = perf_counter(), f"{name} {turn}"
                report(client, run_id, [step(source or run_id, "Norwell", {"port": value or run_id}, said_at)])
                client.wait_for(run_id, pause=0.002)
                times.append((perf_counter() - began) * 1000)
            figures[name].append(median(times))
    print(f"{'Milliseconds, after':28}{10:8}{10_000:8,} observations")
    for name, (few, many) in figures.items():
        print(f"{name:28}{few:8.0f}{many:8.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("flights", type=Path)
    parser.add_argument("names", type=Path)
    parser.add_argument("--orders", type=int, default=6, help="how many shuffles")
    options = parser.parse_args()
    with fresh_installation() as installation:
        score_flights(installation, options.flights, options.orders)
        score_names(installation, options.names)
        time_a_line(installation)


if __name__ == "__main__":
    main()
