"""Where people and agents reach the service. With no public address, no forwarded header is trusted."""

import re
from typing import Any

import environ

from hyperstruck.errors import CannotStart

_LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]
_ADDRESS = re.compile(r"(https?)://([a-z0-9][a-z0-9.-]*(?<!\.)|\[[0-9a-f:]+\])(?::([1-9][0-9]{0,4}))?/?")
_A_YEAR = 365 * 24 * 3600

PUBLIC_URL = ""
ALLOWED_HOSTS = _LOOPBACK


def behind_proxy(url: str) -> dict[str, Any]:
    if not (address := _ADDRESS.fullmatch(url.strip().lower())):
        raise CannotStart("HYPERSTRUCK_URL must look like https://memory.example.com, with no path.")
    scheme, host, port = address.groups()
    is_secure = scheme == "https"
    # A browser leaves the usual port out of the origin, which must match letter for letter.
    is_usual_port = port in (None, "443" if is_secure else "80")
    plain = {
        "PUBLIC_URL": f"{scheme}://{host}" if is_usual_port else f"{scheme}://{host}:{port}",
        "ALLOWED_HOSTS": [host, *_LOOPBACK],
        "ALLAUTH_TRUSTED_PROXY_COUNT": 1,  # the last address in X-Forwarded-For; a client can write the others
    }
    secure = {
        "SECURE_PROXY_SSL_HEADER": ("HTTP_X_FORWARDED_PROTO", "https"),
        "SECURE_SSL_REDIRECT": True,
        "SECURE_HSTS_SECONDS": _A_YEAR,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": True,
        # Getting off the browsers' preload list takes months, so getting on it is for the domain's owner to choose.
        "SILENCED_SYSTEM_CHECKS": ["security.W021"],
        "SESSION_COOKIE_SECURE": True,
        "CSRF_COOKIE_SECURE": True,
        # With this prefix, another site under the same domain cannot plant either cookie.
        "SESSION_COOKIE_NAME": "__Host-sessionid",
        "CSRF_COOKIE_NAME": "__Host-csrftoken",
    }
    return plain | secure if is_secure else plain


if _url := environ.Env().str("HYPERSTRUCK_URL", ""):
    vars().update(behind_proxy(_url))
