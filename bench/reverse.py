"""Times "what cites this version?" at 25,000 and 1,000,000 records: python -m bench.reverse

Beside the reverse index stands the usual alternative: the same citations in a JSON column under a GIN index, once
with PostgreSQL's default operator class and once with the faster `jsonb_path_ops`. The planner is checked to use each.
Those tables have no row-level security, under which PostgreSQL would use neither index.
"""

import argparse
import os
import tempfile
from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

_ASKED = (100, 1000, 25_000)  # how many records cite each of the versions that are asked about
_OTHERS = 100  # and each of the rest

_ADD = """
WITH new AS MATERIALIZED (
    SELECT 'doc-' || n AS doc_id, gen_random_uuid() AS document, gen_random_uuid() AS text,
        encode(sha256(n::text::bytea), 'hex') AS sha256 FROM generate_series(%(first)s::int, %(last)s::int) n
), documents AS (
    INSERT INTO documents_document SELECT (jsonb_populate_record(seed, jsonb_build_object(
        'id', document, 'doc_id', new.doc_id, 'head_id', NULL, 'text_id', NULL))).*
    FROM new, documents_document seed WHERE seed.doc_id = 'seed'
), texts AS (
    INSERT INTO documents_text (id, organization_id, agent_id, end_user, document_id, sha256, segmenter_version)
    SELECT text, %(organization)s, %(agent)s, '', document, sha256, '1' FROM new
), cited AS MATERIALIZED (
    SELECT new.*, at, gen_random_uuid() AS unit, gen_random_uuid() AS record
    FROM new, generate_series(0, %(each)s::int - 1) at ORDER BY random()
), units AS (
    INSERT INTO documents_unit (id, organization_id, agent_id, end_user, text_id, index, start, "end",
        masked_spans, headings)
    SELECT unit, %(organization)s, %(agent)s, '', text, at, 0, 60, '{}', '{}' FROM cited
), edges AS (
    INSERT INTO record_support_edges (id, organization_id, agent_id, end_user, unit_id, text_id, unit_index,
        record_kind, record_id, start, "end")
    SELECT record, %(organization)s, %(agent)s, '', unit, text, at, 'claim', record, 0, 60 FROM cited
), general AS (
    INSERT INTO by_jsonb_ops SELECT record, jsonb_build_object('doc_id', doc_id, 'text_sha256', sha256,
        'segmenter_version', '1', 'unit_index', at, 'start', 0, 'end', 60) FROM cited RETURNING *
), tuned AS (
    INSERT INTO by_jsonb_path_ops SELECT * FROM general
)
SELECT document, doc_id, sha256 FROM new LIMIT 1
"""
_GENERAL = "SELECT array_agg(id)::text FROM by_{} WHERE citation @> %s::jsonb"
_CLASSES = ("jsonb_ops", "jsonb_path_ops")


def timed(*calls: Callable[[], object]) -> list[float]:
    """Medians in milliseconds. The calls take turns, so that the machine's drift falls on each alike."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(60):
        for call, own in zip(calls, times, strict=True):
            began = perf_counter()
            call()
            own.append((perf_counter() - began) * 1000)
    return [median(own[10:]) for own in times]


def measure(sizes: list[int]) -> None:
    from django.db import connections
    from django.utils import timezone

    from documents.edges import Cited
    from documents.models import Document
    from hyperstruck.organizations import create_organization, ensure_agent
    from hyperstruck.purposes import Purpose
    from hyperstruck.rows import as_json, fetch, insert
    from hyperstruck.scope import Scope, scoped

    organization = create_organization(name="Bench", owner_email="owner@example.com", password="a long enough phrase")
    scope = Scope(organization.id, (ensure_agent(organization_id=organization.id, name="bench").id,), Purpose.CURATE)
    with scoped(scope):
        insert([Document(doc_id="seed", created_at=timezone.now(), **scope.owner)])
    admin = connections["admin"].cursor()
    for name in _CLASSES:
        admin.execute(
            f"CREATE TABLE by_{name} (id uuid PRIMARY KEY, citation jsonb); GRANT SELECT ON by_{name} TO PUBLIC"
        )
        admin.execute(f"CREATE INDEX general_{name} ON by_{name} USING gin (citation {name})")
    admin.execute("SET session_replication_role = replica")  # the load is not what is timed

    def add(first: int, count: int, each: int) -> Any:
        owner = {"organization": organization.id, "agent": scope.agent_id}
        admin.execute(_ADD, owner | {"first": first, "last": first + count - 1, "each": each})
        return admin.fetchone()

    def general(sql: str, wanted: list[str]) -> list[str]:
        return str(fetch(sql, wanted)[0][0])[1:-1].split(",")

    asked, stored = dict[int, Any](), 0
    print(f"{'Records':>10}{'Citing':>8}{'Reverse, ms':>15}" + "".join(f"{name:>16}{'ratio':>7}" for name in _CLASSES))
    for size in sizes:
        for count in (each for each in _ASKED if each not in asked and stored + each <= size):
            asked[count], stored = add(-count, 1, count), stored + count
        add(stored, (size - stored) // _OTHERS, _OTHERS)
        stored = size
        admin.execute("VACUUM ANALYZE")
        for count, (document, doc_id, sha256) in asked.items():
            cited, wanted = (
                Cited(document, doc_id, "claim", sha256),
                [as_json({"doc_id": doc_id, "text_sha256": sha256})],
            )
            with scoped(scope):
                others = [partial(general, _GENERAL.format(name), wanted) for name in _CLASSES]
                for name, other in zip(_CLASSES, others, strict=True):
                    if f"Index Scan on general_{name}" not in str(fetch(f"EXPLAIN {_GENERAL.format(name)}", wanted)):
                        raise RuntimeError("The planner does not use the general index.")
                    if sorted(cited.record_ids()) != sorted(other()) or len(other()) != count:
                        raise RuntimeError("The queries name different records.")
                ours, *theirs = timed(cited.record_ids, *others)
            print(f"{size:10,}{count:8,}{ours:15.2f}" + "".join(f"{each:16.2f}{each / ours:7.1f}" for each in theirs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[25_000, 1_000_000])
    sizes = parser.parse_args().sizes
    with tempfile.TemporaryDirectory(prefix="hyperstruck-") as home:
        for name in ("DATABASE_URL", "REDIS_URL", "HYPERSTRUCK_APP_DATABASE_URL"):
            os.environ.pop(name, None)
        os.environ.update(HYPERSTRUCK_HOME=home, DJANGO_SETTINGS_MODULE="hyperstruck.settings")
        import django

        django.setup()
        from hyperstruck.launcher.services import database_for_command

        with database_for_command():
            measure(sizes)


if __name__ == "__main__":
    main()
