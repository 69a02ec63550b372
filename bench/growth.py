"""Processor time and peak memory, at a usual size and at ten times that: python -m bench.growth [PART...]

`reading` takes each shape from its bytes to its candidate claims. `storing` takes it from the request to its settled
lines, with PostgreSQL's time; it stays in one process, which reuses freed memory, so its memory figures are too low.
`repeats` reads long runs of one piece of text, and prints only those that fail.
It exits with 1 if anything grew over twice as fast as its input.
"""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import django

from bench.installation import PASSWORD, own_home

# Below these, a figure is mostly noise.
_LEAST_SECONDS, _LEAST_MIB = 0.02, 8


def compare(name: str, inputs: list[tuple[str, bytes]], measure: Callable[..., Any], *, is_quiet: bool = False) -> bool:
    small, large = (measure(*each) for each in inputs)
    time, memory = large.seconds / max(small.seconds, _LEAST_SECONDS), large.mib / max(small.mib, _LEAST_MIB)
    is_fine = max(time, memory) <= 20 and not large.outcome.startswith(("out of", "crashed"))
    if not (is_fine and is_quiet):
        figures = f"{small.seconds:6.2f} {large.seconds:6.2f} s {time:5.1f}x {small.mib:5.0f} {large.mib:5.0f} MiB"
        print(
            f"{'ok' if is_fine else 'FAILS':6}{name:36}{len(inputs[1][1]):10,} B {figures} {large.outcome}", flush=True
        )
    return is_fine


def reading(size: int, wanted: str) -> Iterator[bool]:
    from bench import caps, shapes
    from claims.reading import prose
    from hyperstruck.parser_model import ensure_parser_model

    parser = prose.load_parser(ensure_parser_model())

    def measure(kind: str, content: bytes) -> caps.Cost:
        return caps.capped(partial(shapes.read, kind, content, parser), mib=1024, seconds=20)

    for name in [name for name in shapes.USUAL | shapes.ODD if wanted in name]:
        shapes.read(*shapes.made(name, 1), parser)  # loads its libraries
        yield compare(name, [shapes.made(name, count) for count in (size, 10 * size)], measure)


def repeats(_: int, wanted: str) -> Iterator[bool]:
    from bench import caps, shapes

    def measure(kind: str, content: bytes) -> caps.Cost:
        return caps.capped(partial(shapes.read, kind, content), mib=1024, seconds=20)

    for name in shapes.USUAL:
        shapes.read(*shapes.made(name, 1))
    for place, piece in [each for each in shapes.REPEATS if wanted in " ".join(each)]:
        # Both are past the longest unit, under which text is not split and so costs far less.
        inputs = [shapes.repeated(place, piece, length) for length in (2500, 25_000)]
        yield compare(f"{piece!r} in {place}", inputs, measure, is_quiet=True)


def storing(size: int, wanted: str) -> Iterator[bool]:
    from bench import shapes

    with _store() as measure:
        measure(*shapes.made("markdown", 1))  # loads the models
        for name in [name for name in shapes.USUAL | shapes.ODD if wanted in name]:
            yield compare(name, [shapes.made(name, count) for count in (size, 10 * size)], measure)


@contextmanager
def _store() -> Iterator[Callable[[str, bytes], Any]]:
    from django.test import Client

    from bench import caps
    from hyperstruck import jobs
    from hyperstruck.keys import create_key
    from hyperstruck.launcher.downloads import ensure_models
    from hyperstruck.launcher.services import serving
    from hyperstruck.models import Job
    from hyperstruck.organizations import create_organization
    from hyperstruck.rows import fetch

    def backends_seconds() -> float:
        fields = Path(f"/proc/{fetch('SELECT pg_backend_pid()')[0][0]}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def measure(kind: str, content: bytes) -> caps.Cost:
        organization = create_organization(name=uuid4().hex, owner_email="owner@example.com", password=PASSWORD)
        key = create_key(organization=organization, label="Bench", agent_name="bench")
        client = Client(headers={"Authorization": f"Bearer {key}", "Host": "localhost", "X-Document-Type": kind})
        agent_id = client.get("/agents").json()["items"][0]["id"]
        method, path = ("POST", "/observe") if kind == "run" else ("PUT", f"/agents/{agent_id}/documents/a")

        def send() -> None:
            assert client.generic(method, path, content).status_code == 202
            jobs.work(agent_id, seconds=600)

        before, cost = backends_seconds(), caps.cost_of(send)
        reasons = Job.objects.filter(agent_id=agent_id).exclude(state="finished").values_list("reason", flat=True)
        return caps.Cost(" ".join(reasons) or "stored", cost.seconds + backends_seconds() - before, cost.mib)

    with serving():
        ensure_models()
        yield measure


def main() -> None:
    parts = {each.__name__: each for each in (reading, repeats, storing)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts))
    parser.add_argument("--size", type=int, default=30, help="firms of ten facts in the smaller input, up to 50")
    parser.add_argument("--only", default="", help="the shapes whose names have this")
    options = parser.parse_args()
    with own_home():
        django.setup()
        results = [result for name in options.parts for result in parts[name](options.size, options.only)]
    print(f"{sum(results)} of {len(results)} grew no faster than they should.")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
