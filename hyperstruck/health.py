from contextlib import suppress

from django.core.cache import cache
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from redis import RedisError

from hyperstruck.middleware import View
from hyperstruck.rows import fetch

_HEARTBEAT = "heartbeat"
_HEARTBEAT_SECONDS = 60


def record_heartbeat() -> None:
    """Beat sends the task that does this and a worker runs it, so it vouches for both."""
    cache.set(_HEARTBEAT, 1, _HEARTBEAT_SECONDS)


def has_heartbeat() -> bool:
    with suppress(RedisError):
        return cache.has_key(_HEARTBEAT)
    return False


def liveness(get_response: View) -> View:
    """Before the check of the host and the redirect to https, since a load balancer asks by IP address."""

    def middleware(request: HttpRequest) -> HttpResponse:
        return JsonResponse({"web": True}) if request.path == "/livez" else get_response(request)

    return middleware


def healthz(request: HttpRequest) -> JsonResponse:
    ready = {"database": False, "redis": False, "worker": False}
    with suppress(DatabaseError):
        ready["database"] = bool(fetch("SELECT 1"))
    with suppress(RedisError):
        ready.update(worker=cache.has_key(_HEARTBEAT), redis=True)
    return JsonResponse(ready, status=200 if all(ready.values()) else 503)
