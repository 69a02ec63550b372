"""Gathers what `admit` needs to know about each claim of a run."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product
from typing import Any
from uuid import UUID

from django.db.models import Q

from claims.directory import Directory
from claims.erasure.tombstones import guard_mark, standing_among
from claims.models import Attribute, Claim, Entity
from claims.models.evidence import ENDED_ALONE
from claims.rules.evidence import Sighting, behind
from claims.rules.guards import InUse, families_of
from claims.rules.states import Force, Guard, Standing
from claims.rules.timeline import Timeline
from hyperstruck.scope import Scope

GUARDS_A_VALUE = (Guard.PROTECTED, Guard.CONSEQUENTIAL)


class Admitter:
    """A guard holds under every qualifier and wording, and against what the agent knows for all end users."""

    def __init__(self, scope: Scope, directory: Directory) -> None:
        self._scope, self._directory = scope, directory
        self._families: dict[tuple[UUID | None, str], dict[UUID, Claim]] = defaultdict(dict)
        self._before_step: dict[tuple[UUID, frozenset[str], int], InUse] = {}
        self._erased: set[tuple[UUID, str]] = set()

    def load(self, entities: Collection[Entity], attributes: Collection[str], loaded: Iterable[Claim]) -> None:
        if not entities:
            return
        guarded = Attribute.objects.filter(agent_id=self._scope.agent_id, guard__in=GUARDS_A_VALUE)
        stored = Claim.objects.filter(
            Q(ended_at=None) | ENDED_ALONE,
            entity__any={twin for entity in entities for twin in self._directory.twins_of(entity)},
            attribute__any={*attributes, *guarded.values_list("name", flat=True)},
        )
        for claim in (*stored, *loaded):  # those already loaded come last, since the run changes them
            self.note(claim)

    def load_erased(self, protected: Collection[tuple[Entity, str]]) -> None:
        """Each is an entity and a family. Withdrawing a protected value is no way to make room for another."""
        users = {"", self._scope.end_user}
        marks = {
            (guard_mark(self._scope.agent_id, user, key, family), entity.id, family)
            for entity, family in protected
            for key, user in product(self._directory.keys_of(entity), users)
        }
        standing = standing_among({mark for mark, _, _ in marks})
        self._erased = {(entity_id, family) for mark, entity_id, family in marks if mark in standing}

    def note(self, claim: Claim) -> None:
        for family in families_of(claim.attribute, claim.qualifiers):
            self._families[claim.entity_id, family][claim.id] = claim

    def before(self, entity: Entity, families: frozenset[str], step: int) -> InUse:
        """Asked before each of a step's claims is entered, and answered as it stood at the first."""
        if (key := (entity.id, families, step)) not in self._before_step:
            owners = product(self._directory.twins_of(entity), families)
            claims = (claim for owner in owners for claim in self._families[owner].values())
            self._before_step[key] = InUse(
                (claim for claim in claims if claim.standing == Standing.IN_USE and claim.backings),
                had_one_erased=any((entity.id, family) in self._erased for family in families),
            )
        return self._before_step[key]


def force_of(seen: Sighting, claim: Claim, guard: Guard, timeline: Timeline[Any]) -> Sighting:
    """On a guarded line, a word that needed no admitting must not be a way to move the lead."""
    if claim.standing == Standing.WAITING:  # even once it is let in, only the verdict ends the old value
        return replace(seen, force=Force.QUIET)
    if guard == Guard.NONE or claim.standing != Standing.IN_USE:
        return seen
    if not claim.backings:
        return replace(seen, replaces="") if any(timeline.answers()) else seen
    adds_a_source = not seen.is_echo and seen.origin.source not in {backing.source for backing in behind(claim)}
    is_harmless = guard == Guard.CONSEQUENTIAL and (adds_a_source or all(each is claim for each in timeline.answers()))
    return seen if is_harmless else replace(seen, force=Force.NONE)


def independent_sources(claims: Iterable[Claim]) -> int:
    return len({backing.source for claim in claims for backing in behind(claim) if backing.independent_from})
