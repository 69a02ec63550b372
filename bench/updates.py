"""Scores recall after later facts have overridden earlier ones: python -m bench.updates FILE

FILE is {"facts": [in order], "questions": [{"question", "answers", "hops"}]}. No language model answers: a reply is
right if a value that leads in it is the answer.
"""

import argparse
import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from bench.installation import Client, fresh_installation


def tell(client: Client, facts: list[str]) -> None:
    """Each is a document of its own, dated a minute after the one before."""
    first = datetime.now(UTC) - timedelta(minutes=len(facts))
    for number, fact in enumerate(facts):
        item = {"id": str(number), "content": fact, "channel": "document_store"}
        said_at = (first + timedelta(minutes=number)).isoformat()
        body = {"agent_name": client.agent, "run_id": f"distill:{number}", "occurred_at": said_at, "evidence": [item]}
        client.send("/distill", body)
    client.wait_for(f"distill:{len(facts) - 1}")


def leads_in(items: list[dict[str, Any]] | None, answers: list[str]) -> bool:
    values = {str(item["current"]["value"].get("text", "")).casefold() for item in items or () if item["current"]}
    return not values.isdisjoint(answer.casefold() for answer in answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    given, right = json.loads(parser.parse_args().file.read_text()), Counter[tuple[str, bool]]()
    with fresh_installation() as installation:
        tell(client := installation.client("updates"), given["facts"])
        read = sum(bool(client.wait_for(f"distill:{number}")["claim_count"]) for number in range(len(given["facts"])))
        for each in given["questions"]:
            found = client.ask(f"{client.agent_path()}/claims/search", {"question": each["question"], "limit": 10})
            told = client.ask("/resolve", {"agent_name": client.agent, "run_id": "r", "goal": each["question"]})
            replies = {"Search, first": found["claims"][:1], "Search, ten": found["claims"], "/resolve": told["claims"]}
            for name, items in replies.items():
                right[name, each["hops"] > 1] += leads_in(items, each["answers"])
    asked = Counter(each["hops"] > 1 for each in given["questions"])
    print(f"{read} of {len(given['facts'])} sentences gave a claim.\n{'':16}{'One hop':>10}{'Several':>10}")
    for name in replies:
        print(f"{name:16}{right[name, False] / asked[False]:10.0%}{right[name, True] / asked[True]:10.0%}")


if __name__ == "__main__":
    main()
