"""Times recall and loading beside the peers, and at a million claims: python -m bench.speed"""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from bench import million, timing, workload
from bench.installation import ALL_SCOPES, Client, Installation, fresh_installation
from bench.peers import Harness
from bench.timing import Timing
from bench.workload import Firm, Question

# A shared machine's speed drifts by half within seconds, so each side has several rounds, and its best counts.
_QUESTIONS, _TENANTS, _ROUNDS = 500, 100, 4
_CALLS = {"`/resolve`": "resolve", "Search": "claims/search", "`bind`": "bind", "`check`": "check"}
_UNSEEN = Path(__file__).parent / "questions" / "kept_aside.jsonl"
_PARTS = ("documents", "load", "million")


@dataclass
class Table:
    peers: list[dict[str, Any]] = field(default_factory=list)

    def beside_peers(self, work: str, ours: float, figure: str, goal: float) -> None:
        """Against the best that any peer did, in any of its timings."""
        theirs = [peer[figure] for peer in self.peers if peer[figure]]
        is_rate = figure in ("facts_per_s", "right_first")
        best = (max if is_rate else min)(theirs, default=None)
        ratio = best and (ours / best if is_rate else best / ours)
        self.row(work, ours, best, ratio, f"at least {goal:g}", bool(ratio and ratio >= goal))

    def against(self, work: str, ours: float, before: float, goal: float) -> None:
        self.row(work, ours, before, ours / before, f"at most {goal:g}", ours / before <= goal)

    def row(self, work: str, ours: float, other: float | None, ratio: float | None, goal: str, is_met: bool) -> None:
        figures = (
            "" if each is None else f"{each:.3g}" if each < 999 else f"{each:,.0f}" for each in (ours, other, ratio)
        )
        print(f"| {work} | {' | '.join(figures)} | {goal} | {'Yes' if is_met else 'No' if other else ''} |", flush=True)


class Bench:
    def __init__(self, installation: Installation, firms: list[Firm], questions: Sequence[Question]) -> None:
        self.installation, self.firms, self._questions = installation, firms, cycle(questions)
        self.client, self.table = installation.client("main"), Table()

    def ask(self, call: str) -> Timing:
        return timing.recall(self.client, _CALLS[call], self.unasked())

    def unasked(self) -> list[Question]:
        """With 1,000 firms, none comes again until it is asked of a copy."""
        return list(islice(self._questions, timing.WARM_UP + _QUESTIONS))

    def search_in_new_words(self, round_: int) -> Timing:
        """No wording comes twice, and none names its attribute."""
        client, (records, questions) = self.installation.client(f"unseen {round_}"), timing.records_in(_UNSEEN)
        timing.load_records(client, records)
        warm_up = [Question(f"{records[0][0]} {number}", "", "") for number in range(timing.WARM_UP)]
        return timing.recall(client, _CALLS["Search"], [*warm_up, *questions])

    def under_load(self, kind: str) -> None:
        idle, sender = self.ask("`/resolve`"), self.installation.client(f"bulk {kind}", ALL_SCOPES)
        with timing.loading(sender, kind):
            loaded = self.ask("`/resolve`")
        self.table.against(f"`/resolve` p95 while {kind} are loaded, ms", loaded.p95, idle.p95, 3)
        _wait_until_idle(self.installation)

    def at_a_million(self, copies: int, seed: int) -> None:
        small, random = {call: timing.best_of([self.ask(call), self.ask(call)]) for call in _CALLS}, Random(seed)
        code = f"from bench.million import multiply; multiply('main', {copies}, {_TENANTS})"
        self.installation.run("shell", "-c", code, seconds=3600).check_returncode()
        for call, before in small.items():
            endings = random.choices(million.ENDINGS[:copies], k=2000)
            asked = list(_about_copies(self.unasked() + self.unasked(), endings))
            large = timing.best_of(
                [timing.recall(self.client, _CALLS[call], each) for each in (asked[::2], asked[1::2])]
            )
            if large.right < before.right - 0.1:
                raise RuntimeError(f"{call} was right for {large.right:.0%} of the copies.")
            claims = 10 * len(self.firms) * (copies + 1)
            self.table.against(f"{call} at {claims:,} claims, median, ms", large.median, before.median, 1.5)


def _about_copies(questions: Sequence[Question], endings: Sequence[str]) -> Iterator[Question]:
    for (text, firm, attribute), ending in zip(questions, endings, strict=False):
        yield Question(text.replace(firm, copy := million.renamed(firm, ending)), copy, attribute)


def _wait_until_idle(installation: Installation) -> None:
    """The rest of a bulk load is dropped, so that it does not run on into the next timing."""
    code = "from hyperstruck.models import Job; Job.objects.filter(state='queued').update(state='failed', due_at=None)"
    installation.run("shell", "-c", f"{code}; import time; time.sleep(2)").check_returncode()


def _warm_up(client: Client) -> None:
    """The peers load their model before they are timed."""
    for firm in workload.firms(4, seed=0):
        timing.load_records(client, [firm])
    client.ask(f"{client.agent_path()}/claims/search", {"question": "Who?"})


def measure(bench: Bench, harness: Harness | None, keep: Path, options: argparse.Namespace) -> None:
    table, installation = bench.table, bench.installation
    table.peers += [harness.time(name, _QUESTIONS, keep) for name in options.against] if harness else []
    _warm_up(installation.client("warm"))
    rate = timing.load_records(bench.client, bench.firms)
    rounds: dict[str, list[Timing]] = {"`/resolve`": [], "Search": [], "Search in new words": []}
    for number in range(_ROUNDS):
        for call in ("`/resolve`", "Search"):
            rounds[call].append(bench.ask(call))
        rounds["Search in new words"].append(bench.search_in_new_words(number))
        table.peers += [harness.time(options.against[-1], _QUESTIONS, keep)] if harness and number else []
    timings, memory = {call: timing.best_of(each) for call, each in rounds.items()}, timing.megabytes(installation.pid)

    print("| Work | Hyperstruck | Against | Ratio | Goal | Met |\n|---|---|---|---|---|---|")
    for call, timed in timings.items():
        table.beside_peers(f"{call}, median, ms", timed.median, "p50_ms", 2)
        table.beside_peers(f"{call}, p95, ms", timed.p95, "p95_ms", 2)
    theirs = max((100 * peer["right_first"] for peer in table.peers), default=None)
    table.row(
        "Search, right first, %", 100 * timings["Search"].right, theirs, None, "95", timings["Search"].right >= 0.95
    )
    table.row("Search in new words, right first, %", 100 * timings["Search in new words"].right, None, None, "", False)
    table.beside_peers("Tool records, claims a second", rate, "facts_per_s", 5)
    most = max((peer["rss_mb"] or 0 for peer in table.peers if peer["peer"] == "hindsight"), default=880)
    table.against("Memory after the records, MB", memory, most, 1)
    if "documents" in options.parts:
        texts = [workload.sentences(firm) for firm in bench.firms]
        rate = timing.load_documents(installation.client("prose"), texts)
        table.beside_peers("Documents, claims a second", rate, "facts_per_s", 1)
        table.against("Memory after the documents too, MB", timing.megabytes(installation.pid), most, 1)
    for kind in ("runs", "documents") if "load" in options.parts else ():
        bench.under_load(kind)
    if "million" in options.parts:
        bench.at_a_million(options.copies, options.seed)
    print(*table.peers, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--firms", type=int, default=1000, help="ten facts each")
    parser.add_argument("--copies", type=int, default=99, choices=range(1, 101), metavar="N", help="of those firms")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--parts", nargs="*", choices=_PARTS, default=_PARTS, help="besides recall and tool records")
    parser.add_argument("--peers", type=Path, metavar="DIR", help="their harness, whose facts are then used")
    parser.add_argument("--against", nargs="+", default=["hindsight", "mem0"], help="the last is timed again after us")
    options = parser.parse_args()
    harness = options.peers and Harness(options.peers, options.firms, options.seed)
    own = workload.firms(options.firms, options.seed)
    firms, questions = (
        harness.workload() if harness else (own, list(workload.questions(own, 10 * len(own), options.seed)))
    )
    with fresh_installation() as installation, tempfile.TemporaryDirectory() as keep:
        Path(keep).chmod(0o755)  # under root, a peer's database runs as another user
        measure(Bench(installation, firms, questions), harness, Path(keep), options)


if __name__ == "__main__":
    main()
