"""Signs and posts events, as Standard Webhooks describes. It follows no redirect and uses no proxy."""

import asyncio
import hmac
import logging
import ssl
import time
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import httpcore2
from django.conf import settings

from claims.notices.addresses import Target, permitted_addresses, target_of
from hyperstruck.errors import Refusal

DEADLINE_SECONDS = 10.0  # for one attempt: the look-up, the connection, the request and the reply's head
TURN_SECONDS = 5.0  # after which a webhook begins no more attempts in this round
_CONNECT_SECONDS = 4  # for each of a host's addresses

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Batch:
    url: str
    secret: bytes = field(repr=False)
    bodies: dict[UUID, bytes]


def post_all(batches: Sequence[Batch]) -> dict[UUID, str]:
    """Why each that was tried failed, or "". The webhooks are served side by side, so a slow one delays no other."""

    async def together() -> list[dict[UUID, str]]:
        trusted = ssl.create_default_context()
        return await asyncio.gather(*(_take_turn(batch, trusted) for batch in batches))

    return {own: failure for tried in asyncio.run(together()) for own, failure in tried.items()}


class _Checked(httpcore2.AnyIOBackend):
    """Connects to an address that it has just checked, so a name cannot be pointed elsewhere in between."""

    def __init__(self, target: Target) -> None:
        self._target = target

    async def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore2.AsyncNetworkStream:
        for address in await permitted_addresses(self._target, settings.WEBHOOK_HOSTS):
            with suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                return await super().connect_tcp(str(address), port, _CONNECT_SECONDS)
        raise Refusal("No connection could be made.")


async def _take_turn(batch: Batch, trusted: ssl.SSLContext) -> dict[UUID, str]:
    tried, until = {}, time.monotonic() + TURN_SECONDS
    for own, body in batch.bodies.items():
        tried[own] = await _attempt(batch.url, _signed(batch.secret, own, body), body, trusted)
        if tried[own] or time.monotonic() > until:
            break
    return tried


async def _attempt(url: str, headers: dict[str, str], body: bytes, trusted: ssl.SSLContext) -> str:
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            status = await _post(target_of(url), headers, body, trusted)
    except Refusal as refusal:
        return str(refusal)
    except TimeoutError:
        return f"It did not answer within {DEADLINE_SECONDS:g} seconds."
    except httpcore2.ConnectError:
        return "No TLS connection could be made. Check its certificate."
    except (httpcore2.NetworkError, httpcore2.ProtocolError, OSError):
        return "It broke the connection, or its answer was not HTTP."
    except Exception as error:  # or it would lose the outcomes of every other webhook
        logger.exception("A webhook could not be posted.")
        return f"It could not be sent ({type(error).__name__}). The worker’s log shows where."
    if 200 <= status < 300:
        return ""
    return f"It answered {status}{', and redirects are not followed' if 300 <= status < 400 else ''}."


async def _post(target: Target, headers: dict[str, str], body: bytes, trusted: ssl.SSLContext) -> int:
    """The reply's body is never read."""
    scheme = "https" if target.is_secure else "http"
    url = httpcore2.URL(scheme=scheme, host=target.host, port=target.port, target=target.path)
    async with (
        httpcore2.AsyncConnectionPool(ssl_context=trusted, network_backend=_Checked(target)) as pool,
        pool.stream("POST", url, headers=[("Host", target.authority), *headers.items()], content=body) as reply,
    ):
        return reply.status


def _signed(secret: bytes, delivery_id: UUID, body: bytes) -> dict[str, str]:
    at = int(time.time())
    signature = hmac.digest(secret, f"{delivery_id}.{at}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "User-Agent": "Hyperstruck",
        "webhook-id": str(delivery_id),
        "webhook-timestamp": str(at),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
