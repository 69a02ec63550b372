"""Uploads real files and versions of policies, and counts what becomes claims: python -m bench.files FILES POLICIES

FILES holds documents and a gold.jsonl of {file, facts: [{attribute, value, verbatim}]}. A verbatim fact is found
if a claim from that file, held or not, has it as its value, subject or qualifier: `exact` if that is all of it, and
`within` if it is a part, as a postcode is of an address. A payment route is found by its ending.

POLICIES holds DOC/vN.md and a changes.jsonl of {doc, from, to, old, new}. Each version replaces the last in full.
A change is `caught` if a claim that the version started has the new words, and one that it ended has the old. It is
`cited` if such claims at least cite the passages that have those words.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from bench.installation import ALL_SCOPES, Client, fresh_installation
from claims.rules.values import written

Statement = dict[str, Any]


def statements(client: Client, path: str, document_id: str) -> list[Statement]:
    found = []
    for item in client.everything(f"{path}/claims?detail=full&document={document_id}"):
        about = [item["entity"]["name"], *item["qualifiers"].values()]
        for each in filter(None, [item["current"], *item["beside"], *item["history"]]):
            found.append(each | {"words": [written(each["value"]), *about]})
    return found


def score_files(client: Client, folder: Path, *, shows_misses: bool) -> None:
    path, totals = client.agent_path(), Counter[str]()
    for gold in map(json.loads, (folder / "gold.jsonl").read_text().splitlines()):
        document = client.upload(f"{path}/documents/{gold['file']}", (folder / gold["file"]).read_bytes())
        found = statements(client, path, document["id"])
        found += _unplaced(client, path, gold["file"])
        verdicts = [(fact, _match(fact["value"], found)) for fact in gold["facts"] if fact["verbatim"]]
        counts = Counter(verdict for _, verdict in verdicts) + Counter(facts=len(verdicts), claims=len(found))
        totals += counts
        print(f"{gold['file'][:40]:42}{_row(counts)}")
        for fact, _ in [each for each in verdicts if each[1] == "missed" and shows_misses]:
            print(f"    missed {fact['attribute']}: {fact['value']}")
    share = (totals["exact"] + totals["within"]) / totals["facts"]
    print(f"{'All':42}{_row(totals)}\n{totals['exact'] / totals['facts']:.0%} exact, {share:.0%} exact or within\n")


def score_policies(client: Client, folder: Path, *, shows_misses: bool) -> None:
    changes = list(map(json.loads, (folder / "changes.jsonl").read_text().splitlines()))
    path, totals = client.agent_path(), Counter[str]()
    for policy in sorted(each for each in folder.iterdir() if each.is_dir()):
        before: dict[str, Statement] = {}
        for version in sorted(policy.glob("v*.md")):
            text = version.read_text()
            headings = re.findall(r"(?m)^(?:title:|#+) +([^,\n]+)$", text)[:1]
            headers = {"X-Document-Relation": "replaces", "X-Document-Complete-Scopes": ",".join(headings)}
            document = client.upload(f"{path}/documents/{policy.name}", text.encode(), headers)
            live = {s["id"]: s for s in statements(client, path, document["id"]) if not s.get("valid_until")}
            started, ended = [live[i] for i in live.keys() - before], [before[i] for i in before.keys() - live]
            listed = [each for each in changes if (each["doc"], each["to"]) == (policy.name, version.stem)]
            verdicts = [(each, _change_verdict(each, started, ended)) for each in listed]
            counts = Counter(verdict for _, verdict in verdicts) + Counter(changes=len(listed))
            totals, before = totals + counts, live
            moved = f"{len(live)} claims, {len(started)} started, {len(ended)} ended"
            print(f"{f'{policy.name} {version.stem}':42}{moved:40}{_row(counts)}")
            for change, verdict in [each for each in verdicts if each[1] != "caught" and shows_misses]:
                print(f"    {verdict}: {change['subject']}")
    print(f"{'All':82}{_row(totals)}")


def _unplaced(client: Client, path: str, doc_id: str) -> list[Statement]:
    """A held claim that names nobody known is on no entity's line, so only the lineage has it."""
    nodes = client.ask(f"{path}/lineage?doc_id={doc_id}")["nodes"]
    return [
        {"words": [written(node["value"]), node["subject"], *node["qualifiers"].values()]}
        for node in nodes
        if node["kind"] == "claim" and not node["entity_id"]
    ]


def _match(value: object, found: list[Statement]) -> str:
    wanted = _plain(f"{value:.2f}" if isinstance(value, float) else str(value))
    said = [_plain(words) for each in found for words in each["words"]]
    if wanted in said or (len(wanted) > 9 and f"ends {wanted.replace(' ', '')[-4:]}" in said):
        return "exact"
    return "within" if any(f" {wanted} " in f" {words} " for words in said) else "missed"


def _change_verdict(change: dict[str, Any], started: list[Statement], ended: list[Statement]) -> str:
    sides = [(_plain(words), claims) for words, claims in ((change["new"], started), (change["old"], ended)) if words]
    if all(any(words in _plain(text) for each in claims for text in each["words"]) for words, claims in sides):
        return "caught"
    is_cited = all(any(words in _plain(each["excerpt"]) for each in claims) for words, claims in sides)
    return "cited" if is_cited else "missed"


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.replace("</br>", " ").casefold()))


def _row(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {word}" for word, count in sorted(counts.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path)
    parser.add_argument("policies", type=Path)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    with fresh_installation() as installation:
        score_files(installation.client("files", ALL_SCOPES), options.files, shows_misses=options.misses)
        score_policies(installation.client("policies", ALL_SCOPES), options.policies, shows_misses=options.misses)


if __name__ == "__main__":
    main()
