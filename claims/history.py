"""Loads what a replay needs: a line's words from some moment on, and what was decided on it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import replace
from uuid import UUID, uuid4

from pydantic import TypeAdapter

from claims.models import Claim, Decision, Proposal
from claims.models.evidence import SightingField
from claims.rules.evidence import Moment, Sighting, Verdict
from claims.rules.replay import Event, Leaving, Volatile, Word
from hyperstruck.rows import fetch

VERDICT, MOMENT = TypeAdapter(Verdict), TypeAdapter(Moment)
_COUNTS = "NOT is_void AND sighting ->> 'force' <> 'none'"
_WORDS = f"""
SELECT word.* FROM unnest(%s::uuid[], %s::timestamptz[]) AS wanted(claim, since), LATERAL (
    SELECT id, claim_id, sighting::text, apart_since, is_new_passage FROM claims_support
    WHERE claim_id = wanted.claim AND said_at >= wanted.since AND {_COUNTS} OFFSET 0) word
"""
_BEFORE = f"""
SELECT word.* FROM unnest(%s::uuid[], %s::text[], %s::timestamptz[], %s::timestamptz[], %s::int[])
    AS wanted(claim, source, at, arrived, step), LATERAL (
    SELECT id, claim_id, sighting::text, apart_since, is_new_passage FROM claims_support
    WHERE claim_id = wanted.claim AND said_at <= wanted.at AND source = wanted.source AND {_COUNTS}
      AND (said_at, arrived_at, (sighting -> 'moment' ->> 2)::int) < (wanted.at, wanted.arrived, wanted.step)
    ORDER BY said_at DESC, arrived_at DESC, (sighting -> 'moment' ->> 2)::int DESC LIMIT 1) word
"""
_VERDICTS = """
SELECT claim.line, request_id, (effects -> 'verdict')::text,
    (SELECT apart_since FROM claims_support WHERE claim_id = claim.id ORDER BY said_at LIMIT 1)
FROM claims_decision JOIN claims_claim claim ON claim.id = claim_id WHERE claim.line = ANY(%s) AND kind = 'verdict'
"""
_RETIREMENTS = """
SELECT request_id, claim.line, said_at, at, value_key, is_reachable, source, was_misread
FROM claims_retirement JOIN claims_claim claim ON claim.id = claim_id WHERE claim.line = ANY(%s) AND source <> ''
"""


def words_since(claims: Iterable[Claim], cuts: Mapping[UUID, Moment]) -> dict[UUID, list[Word]]:
    """For each line, its words from its cut on."""
    lines = {claim.id: claim.line for claim in claims}
    found = defaultdict(list)
    for word in _words(_WORDS, [list(lines), [cuts[line].at for line in lines.values()]]):
        if word.seen.moment >= cuts[lines[word.claim_id]]:
            found[lines[word.claim_id]].append(word)
    return found


def last_words_before(claims: Iterable[Claim], cuts: Mapping[UUID, Moment]) -> dict[tuple[UUID, str], Sighting]:
    wanted = [
        (claim.id, backing.source, *cuts[claim.line])
        for claim in claims
        for backing in claim.backings
        if backing.first < cuts[claim.line] <= backing.last.moment
    ]
    words = _words(_BEFORE, list(map(list, zip(*wanted, strict=True)))) if wanted else []
    return {(word.claim_id, word.seen.origin.source): word.seen for word in words}


def events_on(lines: Collection[UUID]) -> dict[UUID, list[Event]]:
    events: dict[UUID, list[Event]] = defaultdict(list)
    verdicts = fetch(_VERDICTS, [list(lines)])
    undone = undone_among([request for _, request, _, _ in verdicts if request])
    for line, given, apart_since in ((each[0], *each[2:]) for each in verdicts if each[1] not in undone):
        verdict = VERDICT.validate_json(given)
        is_older = apart_since and verdict.moment.arrived_at < apart_since
        events[line].append(replace(verdict, apart_since=apart_since) if is_older else verdict)
    left = fetch(_RETIREMENTS, [list(lines)])
    undone = undone_among([request for request, *_ in left if request])
    for line, said_at, arrived_at, *rest in (each[1:] for each in left if each[0] not in undone):
        events[line].append(Leaving(Moment(said_at, arrived_at, 0), *rest))
    for proposal in Proposal.objects.filter(id__any=lines):
        if proposal.status == Proposal.Status.PROPOSED:
            events[proposal.id].append(Volatile(MOMENT.validate_python(proposal.moment)))
    return events


def undone_among(requests: Collection[UUID]) -> set[UUID | None]:
    undoings = Decision.objects.filter(undoes__isnull=False, undoes__any=requests)
    return set(undoings.values_list("undoes", flat=True)) if requests else set()


def overtaken_among(decisions: Collection[Decision]) -> set[UUID]:
    """Verdicts on whose line a later one stands. That was given on what the earlier left, so it is undone first."""
    lines = {each.id: each.claim.line for each in decisions if each.kind == Decision.Kind.VERDICT and each.claim}
    verdicts = Decision.objects.filter(claim__line__any=set(lines.values()), kind=Decision.Kind.VERDICT.value)
    given = list(verdicts.values_list("claim__line", "request_id", "at")) if lines else []
    undone = undone_among({request for _, request, _ in given if request})
    standing = [(line, at) for line, request, at in given if request not in undone]
    return {d.id for d in decisions if any(line == lines.get(d.id) and at > d.at for line, at in standing)}


def clone(claim: Claim) -> Claim:
    """For another stretch of the same value, or the same value on another line."""
    twin = copy(claim)
    twin._state.adding = True
    twin.id, twin.replaced_by, twin.course = uuid4(), None, replace(claim.course, neighbour=None)
    return twin


def _words(sql: str, params: list[object]) -> list[Word]:
    words = []
    for own_id, claim_id, stored, apart_since, is_new_passage in fetch(sql, params):
        seen = SightingField.adapter.validate_json(stored)
        words.append(
            Word(own_id, claim_id, replace(seen, apart_since=apart_since) if apart_since else seen, is_new_passage)
        )
    return words
