"""Works out, from the reverse index, all that one agent's part of an erasure takes with it. It writes nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F
from django.db.models.fields.json import KT

from claims.erasure.plans import Part
from claims.models import Claim, Entity, Support
from claims.rules.names import Mention
from claims.rules.states import Standing
from documents.models import SupportEdge, Text

STAND_IN = "withdrawn"  # the source of what stands in for an unconfirmed route


class Row(NamedTuple):
    """As much of a claim as finding its fate takes."""

    id: UUID
    line: UUID
    end_user: str
    entity_id: UUID | None
    related_id: UUID | None
    attribute: str
    qualifiers: dict[str, str]
    subject: dict[str, Any]
    value_key: str
    standing: str
    is_reachable: bool
    route: dict[str, str] | None
    across: str | None  # the line that it has a question with
    mode: str | None  # of an obligation

    @property
    def is_absorbed(self) -> bool:
        return self.standing == Standing.ABSORBED

    @property
    def stands_in(self) -> bool:
        return self.route is not None and not self.route["number"]

    @property
    def mention(self) -> Mention:
        return Mention.of(self.subject)

    @property
    def makes_no_entity(self) -> bool:
        return self.standing == Standing.REPORTED or (self.is_reachable and self.standing != Standing.RELEASED)


class Said(NamedTuple):
    """A support."""

    id: UUID
    claim_id: UUID
    document_id: UUID
    text_id: UUID
    words_id: UUID | None
    run_id: UUID
    source: str
    attribute: str
    is_void: bool
    arrived_at: Any


def claims_where(**filters: Any) -> dict[UUID, Row]:
    found = Claim.objects.filter(**filters).annotate(
        across=KT("course__neighbour__line"), mode=KT("backings__0__last__mode")
    )
    return {row[0]: Row(*row) for row in found.values_list(*Row._fields)}


def supports_of(claim_ids: Collection[UUID]) -> list[Said]:
    found = Support.objects.filter(claim__any=claim_ids).annotate(text_id=F("unit__text_id"))
    return [Said(*row) for row in found.values_list(*Said._fields)]


def with_merged(entity_ids: Iterable[UUID]) -> set[UUID]:
    """Those entities, and all that were merged into them."""
    family = wanted = set(entity_ids)
    while wanted:
        merged = Entity.objects.filter(merged_into__isnull=False, merged_into__any=wanted)
        wanted = set(merged.values_list("id", flat=True)) - family
        family = family | wanted
    return family


class Reach:
    def __init__(self, part: Part) -> None:
        self.documents = set(part.documents)
        self.texts = {*part.texts, *Text.objects.filter(document__any=self.documents).values_list("id", flat=True)}
        self.entities = with_merged(Entity.objects.filter(id__any=part.entities).values_list("id", flat=True))
        named = claims_where(id__any=[*part.claims, *part.mentions]) | claims_where(entity__any=self.entities)
        named |= claims_where(related__isnull=False, related__any=self.entities)
        edges = SupportEdge.objects.filter(text__any=self.texts).values_list("record_id", flat=True)
        citing = claims_where(id__any=set(edges) - named.keys())

        self.claims = dict(named)  # that are deleted
        self.survivors: dict[UUID, Row] = {}  # that lose a support and live on
        self.twins: dict[UUID, UUID] = {}  # absorbed claims that stay for the decisions on them, and what absorbed each
        self.unplaced: dict[UUID, Row] = {}  # held claims whose entity is no longer known
        said = supports_of([*named, *citing])
        self._sort(citing, {s.claim_id for s in said if not s.is_void and s.text_id not in self.texts})
        # An erased entity's neighbours are offered for erasure, and not taken with it.
        self.bereft = {each for row in citing.values() for each in (row.entity_id, row.related_id) if each}
        self.bereft -= self.entities
        self.staying = self._forget_the_unknown(named | citing)
        said += supports_of(self.claims.keys() - named.keys() - citing.keys())

        self.supports = [s for s in said if s.claim_id in self.claims or s.text_id in self.texts]
        self.kept: dict[UUID, list[Said]] = defaultdict(list)
        for each in (s for s in said if s.claim_id in self.survivors and s.text_id not in self.texts and not s.is_void):
            self.kept[each.claim_id].append(each)

    @property
    def erased(self) -> list[Row]:
        return [row for row in self.claims.values() if not row.is_absorbed]

    @property
    def touched(self) -> list[Row]:
        return [*self.claims.values(), *self.survivors.values(), *self.unplaced.values()]

    @property
    def unconfirmed(self) -> list[Row]:
        """Routes that would end unconfirmed, of payees that are still known."""
        return [
            row
            for row in self.claims.values()
            if row.route and row.standing == Standing.WAITING and row.entity_id in self.staying
        ]

    def _sort(self, citing: dict[UUID, Row], supported: set[UUID]) -> None:
        absorbed = [row for row in citing.values() if row.is_absorbed]
        for row in (each for each in citing.values() if not each.is_absorbed):
            (self.survivors if row.id in supported else self.claims)[row.id] = row
        living = {
            (row.line, row.value_key, row.is_reachable): row.id
            for row in claims_where(line__any={each.line for each in absorbed}).values()
            if not row.is_absorbed and row.id not in self.claims
        }
        for row in absorbed:
            if twin := living.get((row.line, row.value_key, row.is_reachable)):
                self.twins[row.id] = twin
            else:
                self.claims[row.id] = row

    def _forget_the_unknown(self, read: dict[UUID, Row]) -> dict[UUID, list[Row]]:
        """An entity goes with the last claim that could have made it. Returns the others, with their claims."""
        left: dict[UUID | None, list[Row]] = defaultdict(list)
        ids = set(Claim.objects.filter(entity__any=self.bereft).values_list("id", flat=True))
        for row in [*(read[each] for each in ids & read.keys()), *claims_where(id__any=ids - read.keys()).values()]:
            left[row.entity_id] += [] if row.id in self.claims else [row]
        naming = Claim.objects.filter(related__isnull=False, related__any=self.bereft).values_list("id", "related_id")
        known = {entity for claim, entity in naming if claim not in self.claims}
        for entity, rows in left.items():
            if entity and any(not (row.is_absorbed or row.stands_in or row.makes_no_entity) for row in rows):
                known.add(entity)
        for row in (row for entity in self.bereft - known for row in left[entity]):
            if row.is_absorbed or row.stands_in:
                self.claims[row.id] = row
                self.twins.pop(row.id, None)
            else:
                self.unplaced[row.id] = row
        self.entities |= with_merged(self.bereft - known)
        return {entity: left[entity] for entity in self.bereft & known}
