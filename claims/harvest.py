"""The job that turns a reported run into claims: scan, read, store, record."""

from functools import partial
from uuid import UUID

import orjson
from django.utils import timezone

from claims.conclusions import conclusions_of
from claims.episodes import Episode, Report
from claims.erasure.tombstones import Gate
from claims.ledger import Ledger, SourceNow, count_in_use
from claims.models import Claim
from claims.observations import Observed, observe
from claims.precedents import route_numbers_ending
from claims.recall.naming import entities_named
from claims.runs import run_id_of
from claims.scanned import scan_episode
from claims.tools.catalogue import profiles_of, source_now
from claims.upkeep import note_use, note_work, offered_to, released_claims
from documents.store import store_versions
from hyperstruck import jsontext
from hyperstruck.models import Job
from hyperstruck.rows import as_json, fetch, lock_agent
from hyperstruck.scope import Scope


def harvest_run(*, scope: Scope, job: Job, payload: bytes) -> None:
    """Runs in the job's one transaction, so a run is recorded whole and once, or not at all."""
    gate = Gate(scope, job)
    header, _, body = payload.partition(b"\n")
    actor_id, actor_label = orjson.loads(header)
    episode = Report.model_validate(jsontext.from_bytes(body)).episode
    run_id, profiles = run_id_of(scope.agent_id, episode.run_id), profiles_of(scope.agent_id)
    scanned = scan_episode(episode, arrived_at=job.accepted_at, profiles=profiles)
    known_routes = partial(route_numbers_ending, scope.agent_id)
    observed = observe(scanned, scope=scope, delivered_by=actor_label, known_routes=known_routes)
    claims = _record(scope, gate, observed, run_id, UUID(actor_id), partial(source_now, profiles) if profiles else None)
    if scanned.final_output and entities_named(scope, scanned.final_output):
        _record(scope, gate, conclusions_of(scanned, scope=scope, delivered_by=actor_label), run_id, UUID(actor_id))
    ((used_claims_well,),) = fetch(
        "UPDATE claims_run SET label = %s, claim_count = %s, dropped = %s::jsonb WHERE id = %s "
        "RETURNING used_claims_well",
        [observed.run_label, count_in_use(claims), as_json(scanned.dropped), run_id],
    )
    is_success = episode.outcome.is_success and used_claims_well is not False
    _note_what_it_worked_with(scope, job, run_id, episode, claims, is_success=is_success)


def close_declined_run(*, scope: Scope, job: Job, payload: bytes) -> None:
    """It reported nothing, but it worked with the entities that it was told of."""
    run_id = UUID(bytes=payload)
    note_work(scope, run_id, offered_to(run_id)[1], job.accepted_at, timezone.now())


def _record(
    scope: Scope, gate: Gate, observed: Observed, run_id: UUID, actor_id: UUID, source_now: SourceNow | None = None
) -> list[Claim]:
    if not (observations := gate.let_through(observed.observations)):
        return []
    lock_agent(scope.agent_id)
    now = timezone.now()
    cited = {(each.sighting.document_id, each.spot.citation.text_sha256) for each in observations}
    store_versions(scope=scope, drafts=[d for d in observed.drafts if (d.document_id, d.text_sha256) in cited], now=now)
    return Ledger(scope, now, run_id, actor_id).record(observations, source_now=source_now)


def _note_what_it_worked_with(
    scope: Scope, job: Job, run_id: UUID, episode: Episode, claims: list[Claim], *, is_success: bool
) -> None:
    (offered, entities), now = offered_to(run_id), timezone.now()
    if offered and is_success:
        work = [[step.args for step in episode.steps or ()], episode.outcome.final_output]
        note_use(scope, offered, work, min(episode.occurred_at or job.accepted_at, job.accepted_at), now)
    if released_claims(scope).exists():
        entities |= {claim.entity_id for claim in claims if claim.entity_id} | entities_named(scope, episode.goal)
        note_work(scope, run_id, entities, job.accepted_at, now)
