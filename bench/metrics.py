"""What a scrape and the timing of a recall cost, with 100 organizations: python -m bench.metrics [--sizes N...]

Each reports one run, and its two claims are then copied in SQL. One in ten is held.
"""

import argparse
import os
from collections.abc import Callable
from statistics import median
from timeit import repeat

import django

from bench import workload
from bench.installation import own_home

ORGANIZATIONS, TOKEN = 100, "a token for this bench"
_COPY = """
INSERT INTO claims_claim ({names}) SELECT {values}
FROM claims_claim, generate_series(1, CASE standing WHEN 'held' THEN 1 ELSE 9 END * %s) WHERE id = ANY(%s)
"""


def seconds_for(call: Callable[[], object], number: int = 1) -> float:
    return median(repeat(call, number=number, repeat=7)) / number


def add_organization(name: str) -> None:
    from django.test import Client

    from hyperstruck import jobs
    from hyperstruck.keys import create_key
    from hyperstruck.organizations import create_organization

    organization = create_organization(name=name, owner_email="owner@example.com", password="a long enough phrase")
    key = create_key(organization=organization, label="Bench", agent_name="bench")
    client = Client(headers={"Authorization": f"Bearer {key}", "Host": "localhost"})
    episode = workload.episode("run", [("Norwell Cartage", {"city": "Perth"}), ("Norwell Cartage", {"seats": 4})])
    episode["steps"][1]["declared_sensitivity"] = {"provenance": {"source_id": "a.example", "channel": "web"}}
    client.post("/observe", {"agent_name": "bench", "episode": episode}, "application/json")
    jobs.work(client.get("/agents").json()["items"][0]["id"], seconds=60)


def measure(sizes: list[int]) -> None:
    from django.db import connections
    from django.http import HttpResponse
    from django.test import RequestFactory
    from django.urls import resolve

    from claims.metrics import measuring
    from claims.models import Claim

    reply, recall = HttpResponse(), RequestFactory().post("/resolve")
    recall.resolver_match, measured = resolve("/resolve"), measuring(lambda _: reply)
    print(f"Timing a recall adds {seconds_for(lambda: measured(recall), 10_000) * 1e6:.1f} µs.")
    for number in range(ORGANIZATIONS):
        add_organization(str(number))
    admin = connections["admin"].cursor()
    admin.execute("RESET ROLE; SET session_replication_role = replica")  # the load is not what is timed
    admin.execute("SELECT array_agg(id) FROM claims_claim")
    (seeds,), stored = admin.fetchone(), 0
    names = ", ".join(f'"{each.column}"' for each in Claim._meta.concrete_fields)
    copy = _COPY.format(names=names, values=names.replace('"id"', "gen_random_uuid()"))
    scrape = RequestFactory().get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    for size in sizes:
        admin.execute(copy, [(size - stored) // (10 * ORGANIZATIONS), seeds])
        admin.execute("VACUUM ANALYZE claims_claim")
        stored = size
        (held,) = (line for line in measured(scrape).text.splitlines() if 'depth{queue="held"}' in line)
        print(f"{size:10,} claims: {seconds_for(lambda: measured(scrape)) * 1e3:5.0f} ms a scrape. {held}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 1_000_000])
    sizes = parser.parse_args().sizes
    with own_home() as home:
        os.environ.update(HYPERSTRUCK_METRICS_TOKEN=TOKEN, PROMETHEUS_MULTIPROC_DIR=str(home))
        django.setup()
        from hyperstruck.launcher.services import serving

        with serving():
            measure(sizes)


if __name__ == "__main__":
    main()
