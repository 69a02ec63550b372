"""Gathers what `admit` needs to know about each claim of a run."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from uuid import UUID

from claims.directory import Directory
from claims.models import Attribute, Claim, Entity
from claims.rules.admission import admit
from claims.rules.evidence import Sighting
from claims.rules.guards import InUse, family_of
from claims.rules.states import Cause, Guard, Standing
from claims.rules.support import weigh
from hyperstruck.scope import Scope

GUARDS_A_VALUE = (Guard.PROTECTED, Guard.CONSEQUENTIAL)


class Admitter:
    """A guard holds under every qualifier and wording, and against what the agent knows for all end users."""

    def __init__(self, scope: Scope, directory: Directory) -> None:
        self._scope, self._directory = scope, directory
        self._families: dict[tuple[UUID | None, str], dict[UUID, Claim]] = defaultdict(dict)
        self._before_step: dict[tuple[UUID, str, int], InUse] = {}

    def load(self, entities: Collection[Entity], attributes: Collection[str], loaded: Iterable[Claim]) -> None:
        if not entities:
            return
        guarded = Attribute.objects.filter(agent_id=self._scope.agent_id, guard__in=GUARDS_A_VALUE)
        stored = Claim.objects.filter(
            entity__any={twin for entity in entities for twin in self._directory.twins_of(entity)},
            attribute__any={*attributes, *guarded.values_list("name", flat=True)},
            ended_at=None,
        )
        for claim in (*stored, *loaded):  # those already loaded come last, since the run changes them
            self.note(claim)

    def note(self, claim: Claim) -> None:
        self._families[claim.entity_id, family_of(claim.attribute, claim.qualifiers)][claim.id] = claim

    def before(self, entity: Entity, family: str, step: int) -> InUse:
        """Asked before each of a step's claims is entered, and answered as it stood at the first."""
        if (entity.id, family, step) not in self._before_step:
            claims = [c for twin in self._directory.twins_of(entity) for c in self._families[twin, family].values()]
            self._before_step[entity.id, family, step] = InUse(c for c in claims if c.standing == Standing.IN_USE)
        return self._before_step[entity.id, family, step]


def admit_claim(
    claim: Claim, sighting: Sighting, guard: Guard, in_use: InUse | None, line: Collection[Claim] = ()
) -> tuple[Standing, Cause]:
    """`line` is given for a claim that is already held, to count the sources that still stand behind it."""
    changes = bool(in_use and in_use.is_changed_by(claim, guard, source=sighting.origin.source, moment=sighting.moment))
    is_agreed = len(claim.backings) > 1
    sources = weigh([each for each in line if not each.is_reachable])[claim.id].independent_sources if is_agreed else 1
    return admit(guard=guard, is_reachable=claim.is_reachable, changes_value=changes, sources=sources)
