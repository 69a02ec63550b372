"""What a document has said in its earlier versions, set beside the one that is being read."""

from collections.abc import Collection, Iterable
from typing import NamedTuple
from uuid import UUID

from claims.book import subject_key_of
from claims.ingest.observations import Observer
from claims.observations import Observation, Spot
from claims.rules.values import key_digest
from hyperstruck import jsontext
from hyperstruck.ids import digest
from hyperstruck.rows import fetch

NOT_RETIRED = """(SELECT true FROM claims_retirement WHERE claim_id = support.claim_id
    AND document_id = support.document_id AND at >= support.arrived_at LIMIT 1) IS NULL"""
_SUPPORTS = f"""
SELECT support.claim_id, passage_id, unit_id, start, "end", claim.ended_at IS NULL, COALESCE(passage.is_current, false),
    subject_key, attribute, qualifiers::text, value_key, claim.is_reachable
FROM claims_support support JOIN claims_claim claim ON claim.id = support.claim_id
LEFT JOIN documents_passage passage ON passage.id = passage_id
WHERE support.document_id = %s AND {NOT_RETIRED}
"""


class Said(NamedTuple):
    claim_id: UUID
    passage_id: UUID
    unit_id: UUID
    start: int
    end: int
    is_live: bool
    was_current: bool  # its passage stood in the version before this one


class Earlier:
    """Make it before the new version is stored."""

    def __init__(self, observer: Observer, wanted: Collection[int]) -> None:
        self._observer, passages = observer, observer.edition.passage_ids
        self._indexes = {passage: index for index, passage in reversed(list(enumerate(passages)))}
        self._read_again = {passages[index] for index in wanted}
        unread = {passage for index, passage in enumerate(passages) if index not in wanted}
        self._live: list[Said] = []
        self._unchanged: dict[UUID, Said] = {}
        self._readings: dict[str, list[Said]] = {}
        for row in fetch(_SUPPORTS, [observer.edition.document.id]):
            said, (subject, attribute, qualifiers, *value) = Said(*row[:7]), row[7:]
            self._live += [said] if said.is_live else []
            if said.passage_id in unread:
                self._unchanged[said.claim_id] = said
            if said.passage_id in self._read_again and said.was_current:
                key = digest(said.passage_id, subject, attribute, jsontext.loads(qualifiers), *value)
                self._readings.setdefault(key, []).append(said)

    def new_among(self, observations: Iterable[Observation]) -> list[Observation]:
        """An unchanged sentence that had to be read again, and reads the same, is no new word."""
        found = []
        for each in observations:
            read = each.candidate
            key = each.spot.passage_id, subject_key_of(read.subject), read.attribute, read.qualifiers
            same = self._readings.get(digest(*key, key_digest(read.value.key), each.is_reachable), [])
            self._unchanged |= {said.claim_id: said for said in same}
            found += [] if same else [each]
        return found

    def still_says(self, claim_id: UUID) -> Spot | None:
        said = self._unchanged.get(claim_id)
        return said and self._observer.spot(self._indexes[said.passage_id], (said.start, said.end))

    def left_out(self, said_anew: Collection[UUID]) -> list[Said]:
        return [each for each in self._live if each.claim_id not in self._unchanged and each.claim_id not in said_anew]

    def misread(self, said_anew: Collection[UUID]) -> list[Said]:
        """Those that a reading of their very passage no longer gives."""
        return [each for each in self.left_out(said_anew) if each.passage_id in self._read_again]
