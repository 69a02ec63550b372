"""The held queue, as curators see it."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import QuerySet

from claims.models import Claim, Line
from claims.rules.states import Standing
from hyperstruck.scope import Scope

OLDEST_FIRST = ("recorded_at", "id")


def held_claims(scope: Scope, *, quiet: bool = False) -> QuerySet[Claim]:
    """Oldest first. The `quiet` ones are free text in ordinary records, which asks for nobody's time."""
    claims = Claim.objects.filter(agent__any=scope.agent_ids, standing=Standing.HELD.value, is_queued=not quiet)
    return claims.filter(ended_at=None).select_related("entity").order_by(*OLDEST_FIRST)


def lines_of(scope: Scope, claims: Sequence[Claim]) -> dict[UUID, Line]:
    lines = Line.objects.filter(agent__any=scope.agent_ids, line__any=[claim.line for claim in claims])
    return {line.line: line for line in lines}


def subject_name(claim: Claim) -> str:
    return claim.entity.name if claim.entity else claim.mention.label
