"""Times the recovery commands on a small installation and a large one: python -m bench.recovery"""

import argparse
from time import perf_counter

from bench import workload
from bench.drill import wait_for
from bench.installation import Client, Installation, fresh_installation
from bench.load import call

_FIRMS_IN_A_TABLE = 10
_COMMANDS = {
    "starting any command": ["failedjobs"],
    "backup": ["backup", "{}"],
    "backup --keys-only": ["backup", "{}", "--keys-only"],
    "verify": ["verify"],
    "restore, with its verify": ["restore", "{}", "--replace"],
    "rotatekey": ["rotatekey"],
}


def load(client: Client, firms: list[workload.Firm]) -> None:
    """Half of the firms are each a run, and half are rows of uploaded tables, which also have vectors."""
    path, (reported, uploaded) = client.agent_path(), (firms[::2], firms[1::2])
    for firm in reported:
        client.observe(workload.episode(firm[0], [firm]))
    for at in range(0, len(uploaded), _FIRMS_IN_A_TABLE):
        table = workload.table(uploaded[at : at + _FIRMS_IN_A_TABLE]).encode()
        client.upload(f"{path}/documents/table-{at}", table, {"X-Document-Type": "csv"})
    client.wait_for(reported[-1][0])


def seconds(installation: Installation, command: str) -> float:
    _wait_until_healthy(installation)
    arguments = [each.format(installation.home / "kept") for each in _COMMANDS[command]]
    began, ran = perf_counter(), installation.run(*arguments)
    taken = perf_counter() - began
    if ran.returncode:
        raise RuntimeError(ran.stdout + ran.stderr)
    _wait_until_healthy(installation)
    return taken


def _wait_until_healthy(installation: Installation) -> None:
    wait_for(lambda: call(installation.port, "", "GET", "/healthz")[0] == 200, 0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--firms", type=int, default=4000, help="of ten facts each; the small one has a tenth")
    firms = workload.firms(parser.parse_args().firms, seed=8)
    sizes = len(firms) // 10, len(firms)
    with fresh_installation() as small, fresh_installation() as large:
        for installation, size in zip((small, large), sizes, strict=True):
            load(installation.client("bench"), firms[:size])
        print(f"{'Firms':30}{sizes[0]:>10,}{sizes[1]:>10,}{'growth':>10}")
        # In turns, so that both meet the machine in the same mood.
        for command in _COMMANDS:
            _show(f"{command}, s", seconds(small, command), seconds(large, command))
        _show("the backup, MiB", _backup_size(small), _backup_size(large))


def _backup_size(installation: Installation) -> float:
    return sum(each.stat().st_size for each in installation.home.glob("kept/2*/*")) / 2**20


def _show(name: str, small: float, large: float) -> None:
    print(f"{name:30}{small:10.1f}{large:10.1f}{large / small:10.1f}", flush=True)


if __name__ == "__main__":
    main()
