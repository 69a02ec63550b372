"""Refuses an agent's writes while too many of them wait, so that one sender cannot fill the disk."""

import time
from functools import lru_cache
from uuid import UUID

from hyperstruck.errors import Overloaded
from hyperstruck.rows import fetch

MOST_JOBS, MOST_GIB = 50_000, 2


def require_room(agent_id: UUID) -> None:
    count, size = _backlog(agent_id, int(time.monotonic()))
    if count >= MOST_JOBS or size >= MOST_GIB * 2**30:
        raise Overloaded(
            f"This agent has reached its limit of {MOST_JOBS:,} runs and documents, or {MOST_GIB} GiB, waiting to be "
            "read. Nothing was stored. Send it again later."
        )


@lru_cache(maxsize=1024)
def _backlog(agent_id: UUID, second: int) -> tuple[int, ...]:
    """Counted once a second. Counted for each write, a bulk load would take quadratic time."""
    query = "SELECT count(*), COALESCE(sum(size), 0) FROM hyperstruck_job WHERE agent_id = %s AND due_at IS NOT NULL"
    return fetch(query, [agent_id])[0]
