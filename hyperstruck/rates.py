"""How often one key or person may call the API. Each web process counts for itself, so recall needs no Redis."""

import time
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from uuid import UUID

from django.conf import settings

from hyperstruck.errors import Overloaded

_counting = Lock()


@dataclass
class _Bucket:
    spent: float = 0
    at: float = field(default_factory=lambda: time.monotonic())


def count_call(caller_id: UUID, *, is_write: bool) -> None:
    """Reports and uploads are counted apart, so that a loop which polls cannot cost its agent a write."""
    if not (most := settings.CALLS_A_MINUTE):
        return
    with _counting:
        bucket, now = _bucket(caller_id, is_write), time.monotonic()
        bucket.spent, bucket.at = max(0, bucket.spent - (now - bucket.at) * most / 60), now
        if bucket.spent + 1 > most:
            raise Overloaded(f"This caller is over its limit of {most:,} calls a minute. Nothing was stored.")
        bucket.spent += 1


@lru_cache(maxsize=20_000)
def _bucket(caller_id: UUID, is_write: bool) -> _Bucket:
    return _Bucket()
