"""A lapse notifies nobody, even where the value that it brings back has to wait for a person."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from claims import queues
from claims.models import Claim
from claims.notices.topics import CONFLICTS, HELD, PROTECTED, ROUTES, Topic
from claims.rules.states import Standing
from hyperstruck.rows import insert
from hyperstruck.scope import Scope


@contextmanager
def unannounced(scope: Scope, lapsed: Sequence[Claim]) -> Iterator[None]:
    """Whatever begins to wait on their lines within the block is marked as needing no telling."""
    lines = {claim.line for claim in lapsed}
    before = _waiting_on(lines)
    yield
    insert([topic.notice(scope, scope.agent_id, item, is_silent=True) for topic, item in _waiting_on(lines) - before])


def _waiting_on(lines: set[UUID]) -> set[tuple[Topic, UUID]]:
    if not lines:
        return set()
    guarded = {*queues.unconfirmed_routes().filter(line__any=lines).values_list("line", flat=True)}
    guarded |= {*queues.protected_changes().filter(line__any=lines).values_list("line", flat=True)}
    waiting = Claim.objects.filter(line__any=guarded, standing=Standing.WAITING.value, ended_at=None)
    return {
        *((ROUTES if claim.route else PROTECTED, claim.id) for claim in waiting),
        *((HELD, claim.id) for claim in queues.held_claims().filter(line__any=lines)),
        *((CONFLICTS, line.line) for line in queues.conflicts().filter(line__any=lines)),
    }
