"""Times erasures at two sizes, ten times apart: python -m bench.erasure

Each is loaded and erased through the API of a real installation. Beside the seconds stand the ratio to the time that
reading the same claims took, and the growth from the small size to the large one, for which 10 is linear.
"""

import argparse
import json
import string
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from bench.installation import ALL_SCOPES, Client, fresh_installation

_COLUMNS = ("City", "Dock", "Fleet", "Zone")  # with its place in the list, a carrier has five claims
_FIELDS_IN_A_RESULT = 100
_CSV = {"X-Document-Type": "csv"}


def word(number: int) -> str:
    return "".join(string.ascii_lowercase[number * 7919 // 26**place % 26] for place in range(6))


def table(claims: int) -> bytes:
    rows = (
        ",".join([f"{word(row).title()} Freight", *(f"{word(row * 5 + at)}" for at in range(len(_COLUMNS)))])
        for row in range(claims // 5)
    )
    return "\n".join([",".join(["Carrier", *_COLUMNS]), *rows]).encode()


def timed(call: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    began = perf_counter()
    result = call(*arguments)
    return perf_counter() - began, result


def erased(client: Client, method: str, path: str, *, claims: int) -> tuple[float, float]:
    """The seconds of the dry run and of the erasure, each of which must count so many claims."""
    seconds = []
    for query in ("?dry_run=true", ""):
        took, reply = timed(client.request, method, path + query, None, {})
        receipt = json.loads(reply)
        if (count := receipt["scopes"][2]["count"] if "scopes" in receipt else receipt["claims_erased"]) != claims:
            raise RuntimeError(f"{claims} claims should go, and the receipt counts {count}.")
        seconds.append(took)
    return seconds[0], seconds[1]


def documents(client: Client, claims: int) -> Iterator[tuple[str, float, float, float]]:
    """Two documents say the same, so the first withdrawal settles every line again and the second deletes them."""
    paths = [f"{client.agent_path()}/documents/{folder}/carriers" for folder in ("one", "two")]
    reading = timed(client.upload, paths[0], table(claims), _CSV)[0]
    client.upload(paths[1], table(claims), _CSV)
    yield "Document, its claims live on", reading, *erased(client, "DELETE", paths[0], claims=0)
    yield "Document, its claims go", reading, *erased(client, "DELETE", paths[1], claims=claims)


def entity(client: Client, lines: int) -> Iterator[tuple[str, float, float, float]]:
    began = perf_counter()
    for first in range(0, lines, _FIELDS_IN_A_RESULT):
        result = {word(at): at for at in range(first, first + _FIELDS_IN_A_RESULT)}
        step = {"id": "1", "name": f"get_company_{word(first)}", "args": {"company": "Ashgrove"}, "result": result}
        step["declared_sensitivity"] = {"subject": "company"}
        client.observe({"run_id": str(first), "goal": "", "steps": [step], "outcome": {"is_success": True}})
    client.wait_for(str(first))
    reading, path = perf_counter() - began, f"{client.agent_path()}/entities"
    path += f"/{client.ask(path)['items'][0]['id']}/erasure"
    yield "Entity", reading, *erased(client, "POST", path, claims=lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=25_000, help="that cite the document, in fifties; 0 skips it")
    parser.add_argument("--lines", type=int, default=5_000, help="of the entity, in thousands; 0 skips it")
    asked, small = parser.parse_args(), dict[str, float]()
    print(f"{'':30}{'Size':>8}{'Reading, s':>12}{'Dry run, s':>12}{'Erasure, s':>12}{'To reading':>12}{'Growth':>8}")
    with fresh_installation() as installation:
        list(documents(installation.client("warming up", ALL_SCOPES), 100))
        for case, most in ((entity, asked.lines), (documents, asked.claims)):
            for size in (most // 10, most) if most else ():
                client = installation.client(f"{case.__name__} {size}", ALL_SCOPES)
                client.wait_up_to(1800)
                for title, reading, dry, seconds in case(client, size):
                    growth = f"{seconds / small[title]:8.1f}" if title in small else ""
                    figures = "".join(f"{each:12.2f}" for each in (reading, dry, seconds, seconds / reading))
                    print(f"{title:30}{size:8,}{figures}{growth}")
                    small[title] = seconds
                if client.ask(f"{client.agent_path()}/claims")["items"]:
                    raise RuntimeError("Claims are left.")


if __name__ == "__main__":
    main()
