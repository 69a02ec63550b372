"""Enters one reading of a document in the books: what it says, and what it no longer says."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.utils import timezone

from claims.admitter import GUARDS_A_VALUE
from claims.attributes import Attributes
from claims.book import Book
from claims.erasure.tombstones import Gate
from claims.ingest.earlier import NOT_RETIRED, Earlier
from claims.ingest.observations import Observer
from claims.ledger import Ledger, count_in_use
from claims.models import Claim, Retirement, Run
from claims.observations import Observation
from claims.reading.candidates import Candidate
from claims.rules.evidence import bearing_of, behind
from claims.rules.guards import starting_guard
from claims.rules.states import Bearing, Listing, Standing
from claims.rules.values import Value, written
from documents.outline import Form
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope

_SAID_ELSEWHERE = f"""
SELECT DISTINCT claim_id FROM claims_support support
WHERE claim_id = ANY(%s) AND source = %s AND document_id <> %s AND {NOT_RETIRED}
"""


class Recorder:
    """Whoever records or retires holds the agent's lock."""

    def __init__(self, scope: Scope, observer: Observer, earlier: Earlier, candidates: Iterable[Candidate]) -> None:
        self.scope, self.observer, self.earlier, self.run_id = scope, observer, earlier, observer.arrival.run_id
        self.observations = list(map(observer.observe, candidates))
        self.said: list[Claim] = []
        self.now, self._retired = timezone.now(), 0

    def count(self) -> None:
        in_use = count_in_use(self.said)
        counts = {"claim_count": in_use, "held_count": len(self.said) - in_use, "retired_count": self._retired}
        Run.objects.filter(id=self.run_id).update(**counts)

    def retire(self, claims: Sequence[Claim], *, was_misread: bool) -> None:
        """Takes this document's support from each. Where that would end a guarded value, the ending is admitted."""
        if not (claims := list({c.id: c for c in claims if self._may_retire(c, was_misread)}.values())):
            return
        changed = {claim.line for claim in self.said if claim.backings[-1].last.listing != Listing.PART}
        changed |= self.earlier.lines_with_a_waiting_change()
        source, document_id = self.observer.notes.origin.source, self.observer.edition.document.id
        elsewhere = said_elsewhere(claims, source, document_id)
        book, moment, endings, retired = Book(self.scope, self.now), self.observer.moment, [], []
        book.attributes.load({claim.attribute for claim in claims})
        for claim in claims:
            is_last = claim.id not in elsewhere and [backing.source for backing in behind(claim)] == [source]
            if is_last and _is_guarded(claim, book.attributes):
                endings += [] if claim.line in changed else [self._ending_of(claim)]
                continue
            marks = {"run_id": self.run_id, "was_misread": was_misread, "said_at": moment.at, "at": moment.arrived_at}
            marks |= {"source": "" if claim.id in elsewhere else source, **self.scope.owner}
            retired.append(Retirement(claim_id=claim.id, document_id=document_id, **marks))
            book.replay_from(claim.line, moment)
        insert(retired)
        book.save()
        self._retired += len(retired)
        self.said = self.said + Ledger(self.scope, self.now).record(endings)

    def _may_retire(self, claim: Claim, was_misread: bool) -> bool:
        """No document ends a route or a change that waits, and an outsider's ends nothing ordinary."""
        if claim.standing in (Standing.WAITING, Standing.REJECTED, Standing.LAPSED, Standing.ABSORBED) or claim.route:
            return False
        if self.observer.notes.is_reachable and not claim.is_reachable:
            return False
        own = [backing for backing in claim.backings if backing.source == self.observer.notes.origin.source]
        moment = self.observer.moment
        return any(b.last.moment < moment and (not b.left or (was_misread and b.left == moment)) for b in own)

    def _ending_of(self, claim: Claim) -> Observation:
        units = self.observer.edition.outline.units
        said = f"no longer {written(claim.value)}"
        candidate = Candidate(
            subject=claim.mention,
            attribute=claim.attribute,
            value=Value({"type": "none", "text": said}, f"left out {claim.value_key}"),
            unit=next((unit.index for unit in units if unit.form == Form.HEADING), 0),
            wording=f"{claim.wording}, which this version leaves out",
            leaves=(said,),
            qualifiers=claim.qualifiers,
            listing=Listing.PART,
        )
        return self.observer.of(candidate, bearing=Bearing.ENDING, replaces=claim.value_key)


def record_together(recorders: Sequence[Recorder], gate: Gate) -> None:
    """One reading of any version, or first versions that are about different things."""
    ledger = Ledger(recorders[0].scope, now := timezone.now())
    observations = [
        each
        for recorder in recorders
        for each in recorder.earlier.new_among(gate.let_through(recorder.observations, is_upload=True))
    ]
    ledger.record(observations, still_says=recorders[0].earlier.still_says)
    claims = ledger.claims_by_run()
    for recorder in recorders:
        recorder.said, recorder.now = claims.get(recorder.run_id, []), now


def said_elsewhere(claims: Sequence[Claim], source: str, document_id: UUID) -> set[UUID]:
    """Those that the same source goes on saying in another document."""
    return {each for (each,) in fetch(_SAID_ELSEWHERE, [[claim.id for claim in claims], source, document_id])}


def _is_guarded(claim: Claim, attributes: Attributes) -> bool:
    guards = attributes.guard_of(claim.attribute), starting_guard(claim.attribute, claim.qualifiers)
    return claim.standing == Standing.IN_USE and not bearing_of(claim) and any(g in GUARDS_A_VALUE for g in guards)
