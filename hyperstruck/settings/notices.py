"""Mail about what waits, and webhooks."""

import re
from ipaddress import ip_network

import environ

from hyperstruck.errors import CannotStart
from hyperstruck.settings.address import PUBLIC_URL

_env = environ.Env()


def webhook_hosts(text: str) -> list[str]:
    entries = text.lower().replace(",", " ").split()
    for entry in (each for each in entries if not re.fullmatch(r"([\w-]+\.)*[a-z][\w-]*", each, re.ASCII)):
        try:
            ip_network(entry)
        except ValueError:
            raise CannotStart(
                f"HYPERSTRUCK_WEBHOOK_HOSTS has {entry}, which is no host name, address or network such as 10.1.0.0/16."
            ) from None
    return entries


def digest_hour(text: str) -> int:
    if not (text.isdecimal() and int(text) < 24):
        raise CannotStart("HYPERSTRUCK_DIGEST_HOUR must be an hour in UTC, from 0 to 23.")
    return int(text)


WEBHOOK_HOSTS = webhook_hosts(_env.str("HYPERSTRUCK_WEBHOOK_HOSTS", ""))
DIGEST_HOUR = digest_hour(_env.str("HYPERSTRUCK_DIGEST_HOUR", "") or "7")
# A worker has no request to take an address from. `up` tells it the port.
LINK_URL = PUBLIC_URL or f"http://127.0.0.1:{_env.int('HYPERSTRUCK_UP_PORT', 8000)}"
