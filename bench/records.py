"""Sends recorded runs through a real server and scores the claims: python -m bench.records DIR...

Each folder has episodes.jsonl, and gold.jsonl with rows of {run_id, entity, path, value}.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import quote

from bench.installation import ALL_SCOPES, Client, fresh_installation
from claims.rules.values import spoken, typed, written
from documents.wording import words_of


def rows(path: Path) -> list[Any]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def statements(item: Any) -> Iterator[Any]:
    yield from filter(None, [item["current"], *item["beside"], *item["history"]])


class Memory:
    """What a curator's key is shown."""

    def __init__(self, client: Client) -> None:
        agent = client.agent_path()
        self.items = list(client.everything(f"{agent}/claims?detail=full"))
        self.entities = {entity["id"]: entity for entity in client.everything(f"{agent}/entities")}
        self.find = cache(lambda text: client.ask(f"{agent}/entities?q={quote(text)}&limit=1")["items"])
        self.lines: dict[str, list[Any]] = defaultdict(list)
        for item in self.items:
            self.lines[item["entity"]["id"]].append(item)

    def fate(self, entity_id: str, path: list[str], value: Any) -> str:
        """Follows the path from the entity, along links: found, held or missing, whichever is best."""
        entity = self.entities[entity_id]
        if len(path) == 1 and str(value) in (entity.get("identifier"), entity["name"]):
            return "found"
        fates = {"missing"}
        for item in self.lines[entity_id]:
            for statement in statements(item):
                if says(item, statement, path, value):
                    fates.add("held" if statement.get("is_held") else "found")
                elif statement.get("related") and len(path) > 1 and is_under(item, path):
                    # The link stands for the leading fields that it is named for, or for the id that keys it.
                    linked = [is_under(item, [part]) or part == written(statement["value"]) for part in path[:-1]]
                    fates.add(self.fate(statement["related"]["id"], path[[*linked, False].index(False) :], value))
        return min(fates)


def is_under(item: Any, path: list[str]) -> bool:
    return set(words_of(path[0])) <= set(item["attribute"]["name"].split())


def says(item: Any, statement: Any, path: list[str], value: Any) -> bool:
    """The value alone is not enough: the field's own words must be on the line, or in the item."""
    wanted, text = typed(value), written(statement["value"])
    attribute, field = set(item["attribute"]["name"].split()), [w for w in words_of(path[-1]) if not w.isdigit()]
    if attribute == {"payment", "route"}:
        return "account" in field or "sort" in field
    if wanted.type == "time" and len(path) == 1:
        # A second spelling of one date, or the record's update time, which is kept as the source's time.
        is_twin = attribute <= set(field) and typed(text).key == wanted.key
        if is_twin or typed(statement["observed_at"]).key == wanted.key:
            return True
    return is_under(item, path) and (
        (set(field) <= attribute and typed(text).key == wanted.key)
        or f"{' '.join(field)}: {spoken(wanted.shown)}" in text
        or value in item["qualifiers"].values()
    )


def score(client: Client, folder: Path, *, show_misses: bool) -> list[Any]:
    episodes = rows(folder / "episodes.jsonl")
    queued_before = len(list(client.everything("/org/claims/quarantine")))
    for episode in episodes:
        client.observe(episode)
    for episode in episodes:
        client.wait_for(episode["run_id"])
    memory, fates, misses = Memory(client), Counter[str](), Counter[str]()
    for gold in rows(folder / "gold.jsonl"):
        path = [part for part in gold["path"].split(".") if not part.isdigit()]
        entities = memory.find(gold["entity"])
        fates[fate := memory.fate(entities[0]["id"], path, gold["value"]) if entities else "missing"] += 1
        misses.update([path[-1]] if fate == "missing" else [])
    held = len(list(client.everything("/org/claims/quarantine"))) - queued_before
    conflicts = sum(item["state"] == "conflicting" for item in memory.items)
    print(f"{folder.name}: {len(episodes)} runs, {len(memory.items)} lines; gold values {dict(fates)}")
    print(f"  on the right entity: {fates['found'] / (fates['found'] + fates['missing']):.1%} of those not held")
    print(f"  waiting for a person: {held} held claims and {conflicts} conflicting lines")
    if show_misses:
        print(f"  missing, by field: {dict(misses.most_common())}")
    return memory.items


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR")
    parser.add_argument("--misses", action="store_true", help="count the missing values by field")
    parser.add_argument("--sample", type=int, default=0, help="print this many random claims from each folder")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with fresh_installation() as installation:
        for folder in options.folders:
            items = score(installation.client(folder.name, ALL_SCOPES), folder, show_misses=options.misses)
            claims = sorted(
                f"{item['entity']['type']} {item['entity']['name']} | {item['attribute']['name']} "
                f"{item['qualifiers'] or ''} | {spoken(each['value'])} | {each['place']}"
                for item in items
                for each in statements(item)
            )
            print(*Random(options.seed).sample(claims, min(options.sample, len(claims))), sep="\n")


if __name__ == "__main__":
    main()
