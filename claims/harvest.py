"""The job that turns reported runs into claims: scan, read, store, record."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from uuid import UUID

import orjson
from django.utils import timezone

from claims.batches import about_different_things, up_to_each_route
from claims.conclusions import conclusions_of
from claims.episodes import Episode, Report
from claims.erasure.tombstones import Gate
from claims.ledger import Ledger, SourceNow, count_in_use
from claims.models import Claim
from claims.observations import Arrival, Observed, ReadRun, observe, read_run
from claims.precedents import route_numbers_ending
from claims.reading.profiles import Profile
from claims.recall.naming import entities_named
from claims.runs import run_id_of
from claims.scanned import scan_episode
from claims.tools.catalogue import profiles_of, source_now
from claims.upkeep import Offered, note_use, note_work, offered_to, released_claims
from documents.store import storing_versions
from hyperstruck import jsontext
from hyperstruck.models import Job
from hyperstruck.rows import as_json, fetch, lock_agent
from hyperstruck.scope import Scope

_COUNT = """
UPDATE claims_run run SET label = read.label, claim_count = read.claim_count, dropped = read.dropped
FROM json_populate_recordset(NULL::claims_run, %s::json) read WHERE run.id = read.id
RETURNING run.id, run.used_claims_well
"""


@dataclass(eq=False)
class _Run:
    job: Job
    episode: Episode
    arrival: Arrival
    read: ReadRun
    observed: Observed = field(init=False)
    offered: Offered = field(init=False)
    claims: Sequence[Claim] = ()


def harvest_runs(*, scope: Scope, payloads: Mapping[Job, bytes]) -> None:
    """In the jobs' one transaction, so a run is recorded whole and once, or not at all."""
    gate, profiles = Gate(scope, *payloads), profiles_of(scope.agent_id)
    runs = [_read(scope, job, payload, profiles) for job, payload in payloads.items()]
    offers, has_released = offered_to(run.arrival.run_id for run in runs), released_claims(scope).exists()

    def worked_with(run: _Run) -> set[UUID]:
        return run.offered.entities | (entities_named(scope, run.episode.goal) if has_released else set())

    for stretch in up_to_each_route(runs, lambda run: bool(run.read.route_numbers)):
        known_routes = route_numbers_ending(scope.agent_id, {e for run in stretch for e in run.read.possible_endings})
        for run in stretch:
            run.observed = observe(run.read, scope=scope, arrival=run.arrival, known_routes=known_routes)
            run.offered = offers[run.arrival.run_id]
        if any(run.observed.observations for run in stretch):
            lock_agent(scope.agent_id)
        for group in about_different_things(scope, stretch, lambda run: run.observed.observations, worked_with):
            for run in group:
                run.observed.observations = list(gate.let_through(run.observed.observations))
            claims = _record(
                scope, [run.observed for run in group], partial(source_now, profiles) if profiles else None
            )
            for run in group:
                run.claims = claims.get(run.arrival.run_id, ())
            _close(scope, gate, group, worked_with if has_released else None)


def close_declined_run(*, scope: Scope, job: Job, payload: bytes) -> None:
    """It reported nothing, but it worked with the entities that it was told of."""
    run_id = UUID(bytes=payload)
    note_work(scope, run_id, offered_to([run_id])[run_id].entities, job.accepted_at, timezone.now())


def _read(scope: Scope, job: Job, payload: bytes, profiles: Mapping[str, Profile]) -> _Run:
    header, _, body = payload.partition(b"\n")
    actor_id, actor_label = orjson.loads(header)
    episode = Report.model_validate(jsontext.from_bytes(body)).episode
    arrival = Arrival(run_id_of(scope.agent_id, episode.run_id), UUID(actor_id), actor_label)
    return _Run(job, episode, arrival, read_run(scan_episode(episode, arrived_at=job.accepted_at, profiles=profiles)))


def _record(scope: Scope, runs: Sequence[Observed], source_now: SourceNow | None = None) -> Mapping[UUID, list[Claim]]:
    if not (observations := [each for run in runs for each in run.observations]):
        return {}
    ledger = Ledger(scope, now := timezone.now())
    cited = {(each.sighting.document_id, each.spot.citation.text_sha256) for each in observations}
    drafts = [draft for run in runs for draft in run.drafts if (draft.document_id, draft.text_sha256) in cited]
    with storing_versions(scope=scope, drafts=drafts, now=now):
        ledger.record(observations, source_now=source_now)
    return ledger.claims_by_run()


def _close(scope: Scope, gate: Gate, runs: Sequence[_Run], worked_with: Callable[[_Run], set[UUID]] | None) -> None:
    counts = [
        {
            "id": run.arrival.run_id,
            "label": run.observed.run_label,
            "claim_count": count_in_use(run.claims),
            "dropped": run.read.run.dropped,
        }
        for run in runs
    ]
    used_claims_well, now = dict(fetch(_COUNT, [as_json(counts)])), timezone.now()
    for run in runs:
        episode, run_id, arrived_at = run.episode, run.arrival.run_id, run.job.accepted_at
        _conclude(scope, gate, run)
        if run.offered.claims and episode.outcome.is_success and used_claims_well.get(run_id) is not False:
            work = [[step.args for step in episode.steps or ()], episode.outcome.final_output]
            note_use(scope, run.offered.claims, work, min(episode.occurred_at or arrived_at, arrived_at), now)
        if worked_with:
            entities = {claim.entity_id for claim in run.claims if claim.entity_id} | worked_with(run)
            note_work(scope, run_id, entities, arrived_at, now)


def _conclude(scope: Scope, gate: Gate, run: _Run) -> None:
    scanned = run.read.run
    if scanned.final_output and entities_named(scope, scanned.final_output):
        concluded = conclusions_of(scanned, scope=scope, arrival=run.arrival)
        concluded.observations = list(gate.let_through(concluded.observations))
        lock_agent(scope.agent_id)
        _record(scope, [concluded])
