"""Writes down each observation, and its edge in the reverse index."""

from collections.abc import Sequence
from uuid import UUID

from claims.models import Support
from claims.observations import Spot
from claims.rules.evidence import Sighting
from documents.citation import Citation
from documents.edges import add_edges
from hyperstruck.rows import fetch, insert
from hyperstruck.scope import Scope

RECORD_KIND = "claim"
_ALREADY_CITED = """
SELECT claim, document FROM unnest(%s::uuid[], %s::uuid[]) AS pair(claim, document)
WHERE (SELECT true FROM claims_support WHERE agent_id = %s AND document_id = document AND claim_id = claim LIMIT 1)
"""


class Supports:
    def __init__(self, scope: Scope, run_id: UUID, delivered_by: UUID) -> None:
        self._scope, self._run_id, self._delivered_by = scope, run_id, delivered_by
        self._rows: list[Support] = []
        self._edges: list[tuple[UUID, UUID, Citation]] = []
        self._cited: set[tuple[UUID, UUID]] = set()

    def load(self, pairs: Sequence[tuple[UUID, UUID]]) -> None:
        """Each pair is a stored claim, and a document that is about to support it."""
        if pairs:
            claims, documents = map(list, zip(*pairs, strict=True))
            self._cited = {(c, d) for c, d in fetch(_ALREADY_CITED, [claims, documents, self._scope.agent_id])}

    def add(self, claim_id: UUID, sighting: Sighting, spot: Spot) -> bool:
        """Returns whether one more passage says it. No later version of a document adds to the count."""
        passage = claim_id, spot.words_id or sighting.document_id
        is_new = passage not in self._cited and (claim_id, sighting.document_id) not in self._cited
        self._cited.add(passage)
        self._edges.append((claim_id, sighting.document_id, sighting.citation))
        self._rows.append(
            Support(
                claim_id=claim_id,
                document_id=sighting.document_id,
                unit_id=sighting.citation.unit_id(sighting.document_id),
                words_id=spot.words_id,
                start=spot.span[0],
                end=spot.span[1],
                run_id=self._run_id,
                step=sighting.moment.step,
                source=sighting.origin.source,
                origin=sighting.origin,
                listing=sighting.listing,
                is_echo=sighting.is_echo,
                said_at=sighting.moment.at,
                arrived_at=sighting.moment.arrived_at,
                delivered_by=self._delivered_by,
                **self._scope.owner,
            )
        )
        return is_new

    def save(self) -> None:
        insert(self._rows)
        add_edges(self._scope, RECORD_KIND, self._edges)
