"""The job that turns a reported run into claims: scan, read, store, record."""

from functools import partial
from uuid import UUID

import orjson
from django.utils import timezone

from claims.episodes import Report
from claims.ledger import Ledger, count_in_use
from claims.observations import observe
from claims.precedents import route_numbers_ending
from claims.runs import run_id_of
from claims.scanned import scan_episode
from documents.store import store_versions
from hyperstruck import jsontext
from hyperstruck.models import Job
from hyperstruck.rows import as_json, fetch, lock_agent
from hyperstruck.scope import Scope


def harvest_run(*, scope: Scope, job: Job, payload: bytes) -> None:
    """Runs in the job's one transaction, so a run is recorded whole and once, or not at all."""
    header, _, body = payload.partition(b"\n")
    actor_id, actor_label = orjson.loads(header)
    episode = Report.model_validate(jsontext.from_bytes(body)).episode
    scanned = scan_episode(episode, arrived_at=job.accepted_at)
    observed = observe(
        scanned, scope=scope, delivered_by=actor_label, known_routes=partial(route_numbers_ending, scope.agent_id)
    )

    run_id, in_use = run_id_of(scope.agent_id, episode.run_id), 0
    if observed.observations:
        lock_agent(scope.agent_id)
        now = timezone.now()
        store_versions(scope=scope, drafts=observed.drafts, now=now)
        in_use = count_in_use(Ledger(scope, now, run_id, UUID(actor_id)).record(observed.observations))
    fetch(
        "UPDATE claims_run SET label = %s, claim_count = %s, dropped = %s::jsonb WHERE id = %s",
        [observed.run_label, in_use, as_json(scanned.dropped), run_id],
    )
