"""Units as a person may read them, each with the claims that rest on its words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from claims.queues import access_claim_by_id
from claims.recall.citations import readable_among, shown_units
from claims.recall.gists import Gist, gists_of, without_bank_codes
from claims.rules.evidence import Sighting, behind, last_sighting
from claims.supports import RECORD_KIND
from documents.masking import withheld
from documents.models import Unit
from hyperstruck.errors import NotFound
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope

MOST_CLAIMS_OF_A_FIELD = 5
# A claim goes on citing the version that first had its sentence, so it is found by the words. Where the same words
# stand under several headings, it belongs to its own; if that place is gone, the words have moved.
_OF_WORDS = """
SELECT DISTINCT unit.at, claim_id, start, "end", cited = unit.passage
FROM unnest(%s::uuid[], %s::uuid[], %s::uuid[]) WITH ORDINALITY AS unit(words, passage, text, at), LATERAL (
    SELECT claim_id, start, "end", (SELECT passage_id FROM documents_unit WHERE id = unit_id) AS cited
    FROM claims_support WHERE words_id = unit.words OFFSET 0) support
WHERE cited = unit.passage
   OR (SELECT true FROM documents_unit WHERE passage_id = cited AND text_id = unit.text LIMIT 1) IS NULL
"""
_OF_FIELDS = f"""
SELECT unit.at, record_id, start, "end", true
FROM unnest(%s::uuid[], %s::int[]) WITH ORDINALITY AS unit(text, index, at), LATERAL (
    SELECT record_id, start, "end" FROM record_support_edges
    WHERE text_id = unit.text AND unit_index = unit.index AND record_kind = '{RECORD_KIND}'
    LIMIT {MOST_CLAIMS_OF_A_FIELD}) edge
"""


class Cite(NamedTuple):
    start: int  # of the value, within the unit
    end: int
    gist: Gist


@dataclass(frozen=True, slots=True)
class CitedUnit:
    unit: Unit
    words: str | None  # None if they are not this person's to read
    cites: list[Cite]


def with_claims(scope: Scope, units: Sequence[Unit]) -> list[CitedUnit]:
    """In a fixed number of statements. Without the right to curate, a personal value is blanked as a held one is."""
    hides_personal = scope.purpose != Purpose.CURATE
    readable = readable_among(scope, units, hides_personal=hides_personal)
    words, cites = shown_units(scope, readable), _cites_of(scope, readable)
    words = without_bank_codes(words, (cite.gist for own in cites.values() for cite in own))
    for unit in readable if hides_personal else ():
        personal = [cite for cite in cites[unit.id] if cite.gist.claim.is_personal]
        words[unit.id] = withheld(words[unit.id], [(cite.start, cite.end) for cite in personal])
        cites[unit.id] = [cite for cite in cites[unit.id] if cite not in personal]
    return [CitedUnit(unit, words.get(unit.id), cites[unit.id]) for unit in units]


def last_cited_by(scope: Scope, claim_id: UUID) -> Sighting:
    """The word that its statement cites."""
    claim = access_claim_by_id(claim_id)
    if claim.is_personal and scope.purpose != Purpose.CURATE:
        raise NotFound("There is no such claim.")
    return last_sighting(behind(claim) or claim.backings)


def _cites_of(scope: Scope, units: Sequence[Unit]) -> dict[UUID, list[Cite]]:
    texts = [unit.text_id for unit in units]
    if units and units[0].words_id:
        rows = fetch(_OF_WORDS, [[unit.words_id for unit in units], [unit.passage_id for unit in units], texts])
    else:
        rows = fetch(_OF_FIELDS, [texts, [unit.index for unit in units]]) if units else []
    read_in_place = {at for at, *_, is_in_place in rows if is_in_place}
    rows = [row for row in rows if row[-1] or row[0] not in read_in_place]
    gists, cites = gists_of(scope, {row[1] for row in rows}), defaultdict(list)
    for at, claim_id, start, end, _ in sorted(rows, key=lambda row: (row[2], row[1])):
        if claim_id in gists:
            cites[units[at - 1].id].append(Cite(start, end, gists[claim_id]))
    return cites
