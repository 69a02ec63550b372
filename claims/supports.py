"""Writes down each observation, and its edge in the reverse index."""

from collections.abc import Sequence
from uuid import UUID

from claims.models import Claim, Support
from claims.observations import Arrival, Spot
from claims.rules.evidence import Sighting
from claims.rules.replay import Word
from documents.edges import add_edges
from hyperstruck.rows import append, fetch
from hyperstruck.scope import Scope

RECORD_KIND = "claim"
_ALREADY_CITED = """
SELECT claim, document FROM unnest(%s::uuid[], %s::uuid[]) AS pair(claim, document)
WHERE (SELECT true FROM claims_support WHERE agent_id = %s AND document_id = document AND claim_id = claim LIMIT 1)
"""
_MOVE = """
UPDATE claims_support SET claim_id = new.claim FROM unnest(%s::uuid[], %s::uuid[]) AS new(id, claim)
WHERE claims_support.id = new.id
"""

AsSaid = tuple[UUID | None, str, dict[str, str]]  # entity, attribute and qualifiers, before any merge, fold or split


class Supports:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._rows: list[Support] = []
        self._cited: set[tuple[UUID, UUID]] = set()

    def load(self, pairs: Sequence[tuple[UUID, UUID]]) -> None:
        """Each pair is a stored claim, and a document that is about to support it."""
        if pairs:
            claims, documents = map(list, zip(*pairs, strict=True))
            self._cited = {(c, d) for c, d in fetch(_ALREADY_CITED, [claims, documents, self._scope.agent_id])}

    def add(
        self, arrival: Arrival, claim: Claim, seen: Sighting, spot: Spot, as_said: AsSaid, *, is_carried: bool = False
    ) -> bool:
        """Returns whether one more passage says it. No later version of a document adds to the count."""
        passage = claim.id, spot.words_id or seen.document_id
        is_new = not is_carried and passage not in self._cited and (claim.id, seen.document_id) not in self._cited
        self._cited.add(passage)
        self._rows.append(
            Support(
                claim_id=claim.id,
                entity_id=as_said[0],
                attribute=as_said[1],
                qualifiers=as_said[2],
                sighting=seen,
                is_new_passage=is_new,
                document_id=seen.document_id,
                unit_id=seen.citation.unit_id(seen.document_id),
                words_id=spot.words_id,
                start=spot.span[0],
                end=spot.span[1],
                run_id=arrival.run_id,
                source=seen.origin.source,
                said_at=seen.moment.at,
                arrived_at=seen.moment.arrived_at,
                delivered_by=arrival.actor_id,
                **self._scope.owner,
            )
        )
        return is_new

    def save(self) -> None:
        append(self._rows)
        add_edges(self._scope, RECORD_KIND, [(r.claim_id, r.document_id, r.sighting.citation) for r in self._rows])
        self._rows = []


def move_supports(scope: Scope, words: Sequence[Word]) -> None:
    """Each to the claim that it now names."""
    if words:
        fetch(_MOVE, [[word.id for word in words], [word.claim_id for word in words]])
        add_edges(scope, RECORD_KIND, [(w.claim_id, w.seen.document_id, w.seen.citation) for w in words])
