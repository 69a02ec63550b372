"""Times documents through HTTP and the command, on small and large inputs: python -m bench.documents"""

import argparse
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from bench import workload
from bench.installation import ALL_SCOPES, Client, Installation, fresh_installation


def seconds_to_read(client: Client, path: str, content: str) -> float:
    began = perf_counter()
    client.upload(path, content.encode())
    return perf_counter() - began


def milliseconds(client: Client, path: str, bodies: list[object]) -> float:
    times = []
    for body in bodies:
        began = perf_counter()
        client.send(path, body)
        times.append(perf_counter() - began)
    return median(times) * 1000


def one_document(installation: Installation, firms: list[workload.Firm]) -> dict[str, float]:
    client = installation.client(f"of {len(firms)}", ALL_SCOPES)
    agent, text = client.agent_path(), "\n\n".join(map(workload.prose, firms))
    path, changed = f"{agent}/documents/suppliers", "\n\nKelmere Haulage's export limit is 100."
    figures = {
        "Read prose, s": seconds_to_read(client, path, text),
        "Read it with one new sentence, s": seconds_to_read(client, path, text + changed),
        "Read the same facts as a table, s": seconds_to_read(client, f"{path}.csv", workload.table(firms)),
    }
    questions = [question for question, _, _ in workload.questions(firms, 30, seed=1)]
    citations = [
        each["citation"] for each in client.ask(f"{agent}/documents/cited-by", {"doc_id": "suppliers"})["items"]
    ]
    calls: dict[str, tuple[str, list[object]]] = {
        "Get the document": (path, [None] * 30),
        "Resolve a citation": (f"{agent}/documents/citations:resolve", [{"citation": each} for each in citations]),
        "Cited by, first page": (f"{agent}/documents/cited-by", [{"doc_id": "suppliers"}] * 30),
        "Search passages": (f"{agent}/documents/passages:search", [{"question": each} for each in questions]),
        "Search claims": (f"{agent}/claims/search", [{"question": each, "limit": 10} for each in questions]),
        "Lineage of a unit": (f"{agent}/lineage?doc_id=suppliers&unit_index=3", [None] * 10),
        "Lineage of the document": (f"{agent}/lineage?doc_id=suppliers", [None] * 10),
    }
    return figures | {f"{name}, ms": milliseconds(client, *call) for name, call in calls.items()}


def many_documents(installation: Installation, firms: list[workload.Firm]) -> dict[str, float]:
    """One document for each firm. Only the facts that became claims are counted."""
    client = installation.client("many")
    agent, began = client.agent_path(), perf_counter()
    for number, firm in enumerate(firms[:-1]):
        client.request("PUT", f"{agent}/documents/{number}", workload.prose(firm).encode(), {})
    client.upload(f"{agent}/documents/last", workload.prose(firms[-1]).encode())
    over_http, claims = perf_counter() - began, client.ask(f"{agent}/claims?limit=1")["total"]
    with tempfile.TemporaryDirectory() as folder:
        for number, firm in enumerate(firms):
            Path(folder, f"{number}.md").write_text(workload.prose(firm))
        began = perf_counter()
        installation.run("ingest", folder, "--agent=command").check_returncode()
        by_command = perf_counter() - began
    return {"Sent": 10 * len(firms), "Claims": claims, "PUT": claims / over_http, "ingest": claims / by_command}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--firms", type=int, default=1000, help="ten facts each")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    firms = workload.firms(options.firms, options.seed)
    with fresh_installation() as installation:
        for count in (3, 4):  # each worker process loads the models
            one_document(installation, firms[:count])
        small, large = one_document(installation, firms[:10]), one_document(installation, firms)
        rates = many_documents(installation, firms[: len(firms) // 2])
    print(f"{'Facts in one document':40}{100:10,}{10 * len(firms):10,}")
    for name, figure in small.items():
        print(f"{name:40}{figure:10.2f}{large[name]:10.2f}")
    print(f"Ten facts to a document: {rates.pop('Claims'):,} claims from {rates.pop('Sent'):,} sentences")
    rates["one document"] = 10 * len(firms) / large["Read prose, s"]
    for name, rate in rates.items():
        print(f"{name:14}{rate:6.0f} a second")


if __name__ == "__main__":
    main()
