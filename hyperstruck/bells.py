"""Tells a worker that an organization has jobs. A bell that is lost costs only time: the sweep rings again."""

import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.core.cache import cache
from kombu.exceptions import KombuError
from redis import RedisError

from hyperstruck.celery import app

_BELL_SECONDS = 10
_QUIET_SECONDS = 5

logger = logging.getLogger(__name__)
_quiet_until = 0.0


def ring(organization_id: UUID) -> None:
    """An organization has one bell in the queue, however many jobs and agents it has, so it cannot crowd others out."""
    global _quiet_until
    if time.monotonic() < _quiet_until:
        return
    try:
        if cache.add(_bell(organization_id), 1, _BELL_SECONDS):
            app.send_task("hyperstruck.tasks.work", args=[str(organization_id)])
    except (RedisError, KombuError):
        # Otherwise every write would wait out a Redis that hangs, on the threads that recall needs.
        _quiet_until = time.monotonic() + _QUIET_SECONDS
        logger.warning("Redis cannot be reached, so jobs wait for the next sweep.")


@contextmanager
def left_to_the_sweep() -> Iterator[None]:
    """For a command that does its own work, perhaps with no Redis running."""
    global _quiet_until
    _quiet_until = math.inf
    try:
        yield
    finally:
        _quiet_until = 0.0


def silence(organization_id: UUID) -> None:
    cache.delete(_bell(organization_id))


def _bell(organization_id: UUID) -> str:
    return f"bell:{organization_id}"
