"""What time and use do to claims: aging, the reset on successful use, and the lapse of a release."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from claims.book import Book, books_of
from claims.models import Claim, Decision, Line
from claims.notices.lapses import unannounced
from claims.rules.admission import RUNS_UNTIL_LAPSE
from claims.rules.echoes import values_used_in
from claims.rules.evidence import ending_of
from claims.rules.settlement import fresh_at
from claims.rules.states import LET_IN, PROTECTING, Standing
from hyperstruck import jobs
from hyperstruck.organizations import scopes_where
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch, insert, lock_agent
from hyperstruck.scope import Scope, scoped

_LINES_AT_A_TIME = 250  # the agent's harvests and decisions wait for one such batch at most
_WORTH_A_WRITE = timedelta(days=1)
_WITH_DUE_LINES = """
SELECT array_agg(each_agent) FROM unnest($2) each_agent,
LATERAL (SELECT FROM claims_line WHERE agent_id = each_agent AND settle_at <= $3 ORDER BY settle_at LIMIT 1) line
"""


def request_settling() -> None:
    for scope in scopes_where(Purpose.CURATE, _WITH_DUE_LINES):
        for agent_id in scope.agent_ids:
            jobs.request(replace(scope, agent_ids=(agent_id,)), "supersession")


def settle_due_lines(*, scope: Scope, **_: Any) -> None:
    """The job that settles lines whose time has come. A claim can age, and an aged support can lose the lead."""
    lock_agent(scope.agent_id)
    now = timezone.now()
    with scoped(replace(scope, purpose=Purpose.CURATE)):
        come = Line.objects.filter(agent_id=scope.agent_id, settle_at__lte=now)
        due = list(come.only("line", "end_user").order_by("settle_at")[:_LINES_AT_A_TIME])
    for book, lines in books_of(scope, due, now):
        book.load([line.line for line in lines])
        book.save()
    if len(due) == _LINES_AT_A_TIME:
        jobs.request(scope, "supersession")


@dataclass
class Offered:
    claims: set[UUID] = field(default_factory=set)
    entities: set[UUID] = field(default_factory=set)


def offered_to(run_ids: Iterable[UUID]) -> defaultdict[UUID, Offered]:
    """What each run was told of."""
    offered = defaultdict[UUID, Offered](Offered)
    query = "SELECT run_id, claim_ids, entity_ids FROM claims_offer WHERE run_id = ANY(%s)"
    for run_id, claims, entities in fetch(query, [list(run_ids)]):
        offered[run_id].claims.update(claims)
        offered[run_id].entities.update(entities)
    return offered


def released_claims(scope: Scope) -> QuerySet[Claim]:
    """Those that rest on a person's say-so."""
    return Claim.objects.filter(agent_id=scope.agent_id, released_at__isnull=False, ended_at=None)


def note_use(scope: Scope, claim_ids: Collection[UUID], work: object, at: datetime, now: datetime) -> None:
    """A successful run that used a value that it was offered resets its clock, and corroborates nothing."""
    offered = Claim.objects.filter(id__any=claim_ids, standing=Standing.IN_USE.value, is_reading=False, ended_at=None)
    stale = [claim for claim in offered if at - fresh_at(claim) >= _WORTH_A_WRITE]
    if not (used := values_used_in(work, stale) if stale else []):
        return
    lock_agent(scope.agent_id)
    for book, claims in books_of(scope, Claim.objects.filter(id__any=[claim.id for claim in used]), now):
        for claim in (each for each in claims if each.standing == Standing.IN_USE):
            claim.course = replace(claim.course, refreshed_at=at)
            book.touch(claim)
        book.load(list(book.lines))
        book.save()


def note_work(scope: Scope, run_id: UUID, entity_ids: Collection[UUID], arrived_at: datetime, now: datetime) -> None:
    """A release lapses once enough runs have worked with its entity and nothing has borne it out. Nobody is told."""
    lock_agent(scope.agent_id)
    released = released_claims(scope).filter(entity__any=entity_ids, released_at__lte=arrived_at)
    for book, claims in books_of(scope, released, now):
        for claim in claims:
            book.touch(claim)
        book.load(list(book.lines))
        lapsed = [claim for claim in claims if _counts_down(book, claim, run_id)]
        with unannounced(book.scope, lapsed):
            for claim in lapsed:
                book.stand(claim, Standing.LAPSED)
            book.save()
            insert([Decision(kind="lapse", claim_id=claim.id, at=now, **book.scope.owner) for claim in lapsed])
            while book.revived:
                revived, book.revived = book.revived, []
                for claim in revived:
                    doubt(book, claim)
                book.save()


def doubt(book: Book, claim: Claim) -> None:
    """It is back only because its successor lapsed or was withdrawn."""
    if book.attributes.guard_of(claim.attribute) in PROTECTING and claim.standing == Standing.IN_USE:
        book.stand(claim, Standing.WAITING)
    else:
        claim.course = replace(claim.course, doubted_at=book.now)
        book.touch(claim)


def _counts_down(book: Book, claim: Claim, run_id: UUID) -> bool:
    """Returns whether this run was its last."""
    same = [c for c in book.lines[claim.line] if c.value_key == claim.value_key and not ending_of(c)]
    # What an outsider says bears out only another outsider.
    peers = [c for c in same if c is claim or (c.standing in LET_IN and claim.is_reachable)]
    if len({backing.source for each in peers for backing in each.backings if backing.independent_from}) > 1:
        claim.released_at = None
        return False
    claim.course = replace(claim.course, runs=tuple({*claim.course.runs, run_id}))
    return len(claim.course.runs) >= RUNS_UNTIL_LAPSE
