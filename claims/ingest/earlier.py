"""What a document has said in its earlier versions, set beside the one that is being read."""

from collections.abc import Collection, Iterable
from typing import NamedTuple
from uuid import UUID

from claims.book import subject_key_of
from claims.ingest.observations import Observer
from claims.observations import Observation, Spot
from claims.rules.states import Standing
from claims.rules.values import key_digest
from documents.models import Passage
from hyperstruck import jsontext
from hyperstruck.ids import digest
from hyperstruck.rows import fetch

NOT_RETIRED = """(SELECT true FROM claims_retirement retirement WHERE claim_id = support.claim_id
    AND document_id = support.document_id AND at >= support.arrived_at
    AND (SELECT true FROM claims_decision WHERE undoes = retirement.request_id LIMIT 1) IS NULL LIMIT 1) IS NULL"""
_SUPPORTS = f"""
SELECT support.claim_id, line, standing, claim.ended_at IS NULL, words_id, unit_id, start, "end",
    subject_key, support.attribute, support.qualifiers::text, value_key, claim.is_reachable
FROM claims_support support JOIN claims_claim claim ON claim.id = support.claim_id
WHERE support.document_id = %s AND {NOT_RETIRED}
"""


class Said(NamedTuple):
    claim_id: UUID
    line: UUID
    standing: str
    is_live: bool
    words_id: UUID
    unit_id: UUID
    start: int
    end: int


class Earlier:
    """Make it before the new version is stored. `wanted` has all or none of the units that share their words."""

    def __init__(self, observer: Observer, wanted: Collection[int], *, says_anew: bool = False) -> None:
        self._observer, words, document = observer, observer.edition.words_ids, observer.edition.document
        self._indexes = {each: index for index, each in reversed(list(enumerate(words)))}
        self._read_again = {words[index] for index in wanted}
        current = Passage.objects.filter(document=document, is_current=True)
        self._stood = set() if says_anew or not document.head_id else set(current.values_list("words_id", flat=True))
        self._live: list[Said] = []
        self._unchanged: dict[UUID, Said] = {}
        self._readings: dict[str, list[Said]] = {}
        for row in fetch(_SUPPORTS, [document.id]) if document.head_id else ():
            said, (subject, attribute, qualifiers, *value) = Said(*row[:8]), row[8:]
            self._live += [said] if said.is_live else []
            if said.words_id in self._read_again and said.words_id in self._stood:
                key = digest(said.words_id, subject, attribute, jsontext.loads(qualifiers), *value)
                self._readings.setdefault(key, []).append(said)
            elif said.words_id in self._indexes and said.words_id not in self._read_again:
                self._unchanged[said.claim_id] = said

    def new_among(self, observations: Iterable[Observation]) -> list[Observation]:
        """An unchanged sentence that had to be read again, and reads the same, is no new word."""
        found = []
        for each in observations:
            read = each.candidate
            key = each.spot.words_id, subject_key_of(read.subject), read.attribute, read.qualifiers
            same = self._readings.get(digest(*key, key_digest(read.value.key), each.is_reachable), [])
            self._unchanged |= {said.claim_id: said for said in same}
            found += [] if same else [each]
        return found

    def still_says(self, claim_id: UUID) -> Spot | None:
        said = self._unchanged.get(claim_id)
        return said and self._observer.spot(self._indexes[said.words_id], (said.start, said.end))

    def lines_with_a_waiting_change(self) -> set[UUID]:
        return {each.line for each in self._unchanged.values() if each.standing != Standing.IN_USE}

    def new_units(self) -> list[int]:
        return [index for words, index in self._indexes.items() if words not in self._stood]

    def left_out(self, said_anew: Collection[UUID]) -> list[Said]:
        return [each for each in self._live if each.claim_id not in self._unchanged and each.claim_id not in said_anew]

    def just_gone(self, left_out: Iterable[Said]) -> list[Said]:
        """Those whose words stood in the version before, and are not in this one."""
        return [each for each in left_out if each.words_id in self._stood and each.words_id not in self._indexes]

    def misread(self, left_out: Iterable[Said]) -> list[Said]:
        """Those that a reading of their very words no longer gives."""
        return [each for each in left_out if each.words_id in self._read_again]
