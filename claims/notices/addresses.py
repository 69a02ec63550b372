"""Where a webhook may point. Otherwise an organization's admin could make the server call into its own network."""

import asyncio
import re
import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from hyperstruck.errors import Refusal

Address = IPv4Address | IPv6Address

LONGEST_URL = 2000
_HOST = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?|[0-9a-f.]*:[0-9a-f:.]+")
_UNICAST = ip_network("2000::/3")  # the rest has NAT64 and the other ways to write an IPv4 address
# `is_global` passes some of these, depending on Python's version. The last is a cloud's own service.
_SPECIAL = [
    ip_network(each)
    for each in ("2001::/23", "2002::/16", "3fff::/20", "192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32")
]
# Not the loop's own, which it would wait for: a look-up cannot be cancelled, and must not outlast a deadline.
_look_ups = ThreadPoolExecutor(64)


@dataclass(frozen=True)
class Target:
    is_secure: bool
    host: str
    port: int
    authority: str
    path: str


def target_of(url: str) -> Target:
    if len(url) > LONGEST_URL or not re.fullmatch(r"[!-~]+", url):
        raise Refusal(f"The address must be at most {LONGEST_URL:,} ASCII characters, with no spaces.")
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise Refusal("The address’s host or port cannot be read.") from None
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host) or port == 0:
        raise Refusal("The address must look like https://example.com/hooks.")
    if "@" in parts.netloc:
        raise Refusal("The address cannot hold a user name or a password. Check the signature instead.")
    is_secure, path = parts.scheme == "https", (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(is_secure, host, port or (443 if is_secure else 80), parts.netloc, path)


def is_public(address: Address) -> bool:
    is_unicast = address in _UNICAST if address.version == 6 else not address.is_multicast
    return is_unicast and address.is_global and not any(address in each for each in _SPECIAL)


def require_permitted(target: Target, addresses: Sequence[Address], allowed: Sequence[str]) -> None:
    """`allowed` has the operator's host names, addresses and networks."""
    for address in addresses:
        if any(_covers(entry, target.host, address) for entry in allowed):
            continue
        if not is_public(address):
            raise Refusal("Its host is not a public address. The operator can allow it in HYPERSTRUCK_WEBHOOK_HOSTS.")
        if not target.is_secure:
            raise Refusal("It must begin with https://, unless the operator allows it in HYPERSTRUCK_WEBHOOK_HOSTS.")


async def permitted_addresses(target: Target, allowed: Sequence[str]) -> list[Address]:
    """The resolver reads every spelling of a number, so what is judged is what would be connected to."""
    try:
        found = await asyncio.get_running_loop().run_in_executor(_look_ups, look_up, target.host)
    except OSError:
        raise Refusal("Its host’s name could not be found.") from None
    addresses = [getattr(each, "ipv4_mapped", None) or each for each in map(ip_address, found)]
    require_permitted(target, addresses, allowed)
    return addresses


def look_up(host: str) -> list[str]:
    return [str(place[0]) for *_, place in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _covers(entry: str, host: str, address: Address) -> bool:
    with suppress(ValueError):
        return address in ip_network(entry)
    return entry == host
