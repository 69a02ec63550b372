"""Times the recovery commands on a small installation and a large one: python -m bench.recovery"""

import argparse
import tempfile
from pathlib import Path
from time import perf_counter

from bench import workload
from bench.drill import wait_for
from bench.installation import Client, Installation, fresh_installation
from bench.load import call

_FIRMS_IN_A_TABLE = 10


def load(client: Client, firms: list[workload.Firm]) -> None:
    """Half of the firms are each a run, and half are rows of uploaded tables, which also have vectors."""
    path, (reported, uploaded) = client.agent_path(), (firms[::2], firms[1::2])
    for firm in reported:
        client.observe(workload.episode(firm[0], [firm]))
    for at in range(0, len(uploaded), _FIRMS_IN_A_TABLE):
        table = workload.table(uploaded[at : at + _FIRMS_IN_A_TABLE]).encode()
        client.upload(f"{path}/documents/{len(firms)}-{at}", table, {"X-Document-Type": "csv"})
    client.wait_for(reported[-1][0])


def measure(installation: Installation, folder: Path) -> dict[str, float]:
    commands = {
        "starting any command": ["failedjobs"],
        "backup": ["backup", str(folder)],
        "backup --keys-only": ["backup", str(folder), "--keys-only"],
        "verify": ["verify"],
        "restore, with its verify": ["restore", str(folder), "--replace"],
        "rotatekey": ["rotatekey"],
    }
    figures = {}
    for name, arguments in commands.items():
        wait_for(lambda: call(installation.port, "", "GET", "/healthz")[0] == 200)
        began, ran = perf_counter(), installation.run(*arguments)
        figures[f"{name}, s"] = perf_counter() - began
        if ran.returncode:
            raise RuntimeError(ran.stdout + ran.stderr)
        if name == "verify":
            print(ran.stdout)
    wait_for(lambda: call(installation.port, "", "GET", "/healthz")[0] == 200)
    return figures | {"the backup, MiB": sum(each.stat().st_size for each in folder.glob("2*/*")) / 2**20}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--firms", type=int, default=5000, help="of ten facts each; the small one has a tenth")
    firms = workload.firms(parser.parse_args().firms, seed=8)
    few, results = len(firms) // 10, []
    with fresh_installation() as installation:
        client = installation.client("bench")
        for more in (firms[:few], firms[few:]):
            load(client, more)
            with tempfile.TemporaryDirectory() as folder:
                results.append(measure(installation, Path(folder)))
    small, large = results
    print(f"{'Firms':30}{few:>10,}{len(firms):>10,}{'growth':>10}")
    for name in small:
        print(f"{name:30}{small[name]:10.1f}{large[name]:10.1f}{large[name] / small[name]:10.1f}")


if __name__ == "__main__":
    main()
