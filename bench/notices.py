"""Times an agent's export at two sizes, and beat's round of notices: `python -m bench.notices [--claims 50000]`."""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median

from bench.installation import Client, Installation
from bench.workload import Firm, episode, firms

_FEW, _ROUTES, _IDLE = 1000, 1000, 100
_runs = count()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=50_000)
    claims = parser.parse_args().claims
    with tempfile.TemporaryDirectory(prefix="hyperstruck-") as home:
        installation = Installation(Path(home))
        with installation.up():
            installation.run("createorg", "Bench", "--owner=owner@example.com").check_returncode()
            _report(installation.client("few"), firms(_FEW // 10, 1))
            _report(installation.client("many"), firms(claims // 10, 2))
            payees = enumerate(name for name, _ in firms(_ROUTES, 3))
            routes = [(name, {"bsb": "062-000", "account_number": f"5510{at:04}"}) for at, name in payees]
            _report(installation.client("payer"), routes)
        measured = installation.run("shell", "--verbosity=0", "-c", "from bench.notices import measure; measure()")
        print(measured.stdout or measured.stderr)


def measure() -> None:
    """In the installation's own process, with no worker to take a round from it."""
    from django.utils import timezone

    from claims.notices.rounds import make_round
    from claims.recall.export import export_agent
    from hyperstruck.organizations import agents_named, create_organization, ensure_agent

    def export(name: str) -> int:
        parts = export_agent(agents_named("Bench", name)[0], actor=None, now=timezone.now())
        return sum(part.count(b"\n") for part in parts)

    export("few")
    for name in ("few", "many"):
        began = time.perf_counter()
        lines, seconds = export(name), time.perf_counter() - began
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"Export of {lines:,} claims: {seconds:.2f} s; the process has peaked at {peak:.0f} MiB")

    busy = _milliseconds(make_round)
    print(f"A round with {_ROUTES:,} routes waiting: {busy:.0f} ms")
    for at in range(_IDLE):
        idle = create_organization(name=f"Idle {at}", owner_email="owner@example.com", password=None)
        ensure_agent(organization_id=idle.id, name="agent")
    print(f"{_IDLE} idle organizations add {_milliseconds(make_round) - busy:.0f} ms")


def _report(client: Client, known: list[Firm]) -> None:
    for at in range(0, len(known), 100):
        client.observe(episode(run_id := f"run-{next(_runs)}", known[at : at + 100]))
    client.wait_for(run_id, pause=0.5)


def _milliseconds(act: Callable[[], None]) -> float:
    times = []
    for _ in range(9):
        began = time.perf_counter()
        act()
        times.append(time.perf_counter() - began)
    return median(times) * 1000


if __name__ == "__main__":
    main()
