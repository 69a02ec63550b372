"""Takes a document's own support from the claims that it no longer says."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from claims.admitter import GUARDS_A_VALUE
from claims.attributes import Attributes
from claims.book import Book
from claims.ingest.earlier import NOT_RETIRED, Said
from claims.ingest.observations import Observer
from claims.models import Claim, Decision, Retirement
from claims.observations import Observation
from claims.reading.candidates import Candidate
from claims.reading.fields import singular
from claims.rules.evidence import bearing_of, left_by
from claims.rules.guards import starting_guard
from claims.rules.names import name_key
from claims.rules.states import Bearing, Listing, Standing
from claims.rules.support import Weight
from claims.rules.values import Value, written
from documents.outline import Form
from documents.quotes import heading_paths, units_by_id
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope

_NUMBERING = re.compile(r"(?i)^(?:(?:section|part|article|clause|schedule) )?(?:\d[\d.]*|[a-z]\.|[ivx]+\.)[):]? +")
_SAID_ELSEWHERE = f"""
SELECT DISTINCT claim_id FROM claims_support support
WHERE claim_id = ANY(%s) AND source = %s AND document_id <> %s AND {NOT_RETIRED}
"""


def in_scopes(left_out: Sequence[Said], scopes: Collection[str]) -> list[Claim]:
    """A scope matches a heading that the claim stood under, or the claim's subject."""
    keys = set(map(_scope_key, scopes)) - {""}
    paths = heading_paths(units_by_id({each.unit_id for each in left_out}))
    under = {each.claim_id for each in left_out if not keys.isdisjoint(map(_scope_key, paths[each.unit_id]))}
    return [
        claim
        for claim in _claims(left_out)
        if claim.id in under or not keys.isdisjoint(map(_scope_key, _names_of_subject(claim)))
    ]


def undecided(misread: Sequence[Said]) -> list[Claim]:
    """A reader does not overrule a person."""
    decisions = Decision.objects.filter(claim__any={each.claim_id for each in misread}, actor_id__isnull=False)
    decided = set(decisions.values_list("claim_id", flat=True))
    return [claim for claim in _claims(misread) if claim.id not in decided]


@dataclass(frozen=True)
class Retirer:
    scope: Scope
    observer: Observer
    run_id: UUID
    now: datetime
    was_misread: bool

    def retire(self, claims: Sequence[Claim], *, lines_said: Collection[UUID]) -> tuple[int, list[Observation]]:
        """Returns how many it retired, and the endings that a guard must admit first.

        `lines_said` are those to which this version gives a new value.
        """
        if not (claims := [claim for claim in claims if self._may_retire(claim)]):
            return 0, []
        source, document_id = self.observer.notes.origin.source, self.observer.edition.document.id
        elsewhere = {each for (each,) in fetch(_SAID_ELSEWHERE, [[c.id for c in claims], source, document_id])}
        book, attributes = Book(self.scope), Attributes(self.scope, {claim.attribute for claim in claims})
        endings, retired = [], []
        for claim in claims:
            backings = left_by(claim.backings, source, self.observer.moment, was_misread=self.was_misread)
            backings = claim.backings if claim.id in elsewhere else backings
            if Weight(backings).ended_at and not claim.ended_at and _is_guarded(claim, attributes):
                endings += [] if claim.line in lines_said else [self._ending_of(claim)]
                continue
            claim.backings = backings
            book.touch(claim)
            marks = {"run_id": self.run_id, "was_misread": self.was_misread, "at": self.observer.moment.arrived_at}
            retired.append(Retirement(claim_id=claim.id, document_id=document_id, **marks, **self.scope.owner))
        book.load([], since=self.observer.moment.at)
        book.settle_and_save(attributes, self.now)
        insert(retired)
        return len(retired), endings

    def _may_retire(self, claim: Claim) -> bool:
        """No document ends a route or a change that waits, and an outsider's ends nothing ordinary."""
        if claim.standing in (Standing.WAITING, Standing.REJECTED):
            return False
        if self.observer.notes.is_reachable and not claim.is_reachable:
            return False
        own = [backing for backing in claim.backings if backing.source == self.observer.notes.origin.source]
        moment = self.observer.moment
        return any(b.last.moment < moment and (not b.left or (self.was_misread and b.left == moment)) for b in own)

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


def _claims(said: Sequence[Said]) -> list[Claim]:
    ids = {each.claim_id for each in said}
    return list(Claim.objects.filter(id__any=ids).select_related("entity")) if ids else []


def _is_guarded(claim: Claim, attributes: Attributes) -> bool:
    guards = attributes.guard_of(claim.attribute), starting_guard(claim.attribute, claim.qualifiers)
    return claim.standing == Standing.IN_USE and not bearing_of(claim) and any(g in GUARDS_A_VALUE for g in guards)


def _names_of_subject(claim: Claim) -> list[str]:
    return [claim.mention.name, claim.mention.id, claim.entity.name if claim.entity else ""]


def _scope_key(name: str) -> str:
    """`payments` is also "3. Payment"."""
    return singular(name_key(_NUMBERING.sub("", name.strip())))
