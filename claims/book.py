"""The lines that one change touches: loaded together, settled in memory and saved together."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from uuid import UUID

from django.db.models import Q

from claims.attributes import Attributes
from claims.directory import Directory
from claims.lines import save_lines, settle_line
from claims.models import Claim, Entity
from claims.models.evidence import DERIVED_COLUMNS, ENDED_ALONE
from claims.rules.guards import qualifier_keys
from claims.rules.names import Mention
from hyperstruck.ids import derived_id
from hyperstruck.rows import insert
from hyperstruck.scope import Scope


def subject_key_of(subject: Mention) -> str:
    return (subject.name_keys or subject.id_keys)[0]


def line_id_of(scope: Scope, about: Entity | Mention, attribute: str, qualifiers: Mapping[str, str]) -> UUID:
    """A held claim that names nobody known has a line under that name."""
    subject = about.id if isinstance(about, Entity) else (about.identifier, about.name_keys)
    return derived_id("line", scope.agent_id, scope.end_user, subject, attribute, qualifier_keys(qualifiers))


class Book:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.lines: dict[UUID, list[Claim]] = defaultdict(list)
        self._changed: dict[UUID, Claim] = {}

    def place_strays(self, directory: Directory, entities: Collection[Entity]) -> None:
        """Moves held claims onto the entities that they named before those were known."""
        keys = {key for entity in entities for key in directory.keys_of(entity)}
        strays = Claim.objects.filter(agent_id=self._scope.agent_id, end_user=self._scope.end_user, entity=None)
        for claim in strays.filter(subject_key__any=keys) if keys else ():
            if entity := directory.find(claim.mention, claim.backings[0].source):
                self.place(claim, entity)

    def place(self, claim: Claim, entity: Entity) -> None:
        self.lines.setdefault(claim.line, [])
        claim.entity_id, claim.line = (entity.id, line_id_of(self._scope, entity, claim.attribute, claim.qualifiers))
        self.touch(claim)

    def load(self, line_ids: Collection[UUID], *, since: datetime) -> None:
        """Loads what is live, and what ended after `since` or with no successor. Older history is not replayed."""
        for claim in self._changed.values():
            self.lines[claim.line].append(claim)
        for line_id in line_ids:
            self.lines.setdefault(line_id, [])
        for claim in Claim.objects.filter(
            Q(ended_at=None) | Q(ended_at__gte=since) | ENDED_ALONE, line__any=self.lines
        ):
            if claim.id not in self._changed:
                self.lines[claim.line].append(claim)

    def touch(self, claim: Claim) -> None:
        self._changed[claim.id] = claim

    def attribute_names(self) -> set[str]:
        return {claim.attribute for claims in self.lines.values() for claim in claims}

    def settle_and_save(self, attributes: Attributes, now: datetime) -> None:
        settled = {}
        for line_id, claims in self.lines.items():
            before = [_fate(claim) for claim in claims]
            settled[line_id] = settle_line(claims, attributes.of(claims[0])) if claims else {}
            for claim, was in zip(claims, before, strict=True):
                if _fate(claim) != was:
                    self.touch(claim)
        attributes.save()
        insert(self._changed.values(), update=DERIVED_COLUMNS)
        save_lines(self._scope, settled, now)


def _fate(claim: Claim) -> tuple[object, ...]:
    return claim.backings, claim.is_queued, claim.replaced_by
