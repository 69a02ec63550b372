"""What both SDKs send, and what their failures mean."""

import logging
import re
from functools import partial
from typing import TYPE_CHECKING, Any

from claims.reading.model.endpoint import Endpoint
from hyperstruck.errors import Outage

if TYPE_CHECKING:
    from httpx2 import Request, Response

RETRIES = 2
_LONGEST_PAUSE = 60
_CONNECT_SECONDS = 5
_HEADERS = re.compile(
    r"host|accept(?:-encoding)?|connection|content-(?:type|length)|user-agent|anthropic-version|x-stainless-retry-count"
)
_ADVICE = {
    401: "The language model's endpoint refused the key. Check the key.",
    402: "The language model's endpoint asks for payment. Check the account's credit.",
    403: "The language model's endpoint denied access. Check that the key may use this model.",
    404: "The language model's endpoint knows no such model or path. Check the model's name and the URL.",
    429: "The language model's endpoint is limiting requests. If this lasts, check the account's limits and credit.",
}


class Unusable(Exception):
    """No whole reply came, and the text may be why. The message completes "The language model ..."."""


def client_options(sdk: Any, endpoint: Endpoint) -> dict[str, Any]:
    """Names every setting that an SDK would otherwise take from the environment."""
    # Anthropic's logs whole requests when debugging, which one environment variable turns on.
    logging.getLogger(sdk.__name__).setLevel(logging.WARNING)
    hooks = {"request": [partial(_send_only_ours, key=endpoint.key)], "response": [_decline_long_pause]}
    return {
        "api_key": endpoint.key or "none",
        "base_url": endpoint.base_url,
        "timeout": sdk.Timeout(endpoint.timeout, connect=min(endpoint.timeout, _CONNECT_SECONDS)),
        "max_retries": RETRIES,
        # A redirect would take the document to a host that the operator never named.
        "http_client": sdk.DefaultHttpxClient(follow_redirects=False, event_hooks=hooks),
    }


def failure_of(status: int) -> Exception:
    """In our own words, because an endpoint's may quote the text or the key."""
    if status in (400, 413, 422):
        return Unusable(f"rejected the request (HTTP {status})")
    if status in (408, 409) or status >= 500:
        return Outage(f"The language model's endpoint is overloaded or failing (HTTP {status}). Check its status.")
    return Outage(_ADVICE.get(status, f"The language model's endpoint answered HTTP {status}. Check the URL."))


def unreachable(*, is_timeout: bool) -> Outage:
    if is_timeout:
        return Outage("The language model did not answer in time. Check that it is running, or raise its timeout.")
    return Outage("The language model cannot be reached. Check the URL, and that the server is running.")


def _send_only_ours(request: "Request", *, key: str) -> None:
    """The SDKs add headers from OPENAI_CUSTOM_HEADERS and the like, and have no switch against it."""
    for name in [name for name in request.headers if not _HEADERS.fullmatch(name)]:
        del request.headers[name]
    if key:
        request.headers["authorization"] = f"Bearer {key}"


def _decline_long_pause(response: "Response") -> None:
    """Anthropic's SDK sleeps for as long as it is told to. The job can wait without holding a worker."""
    pause = response.headers.get("retry-after", "0")
    if not re.fullmatch(r"[0-9.]+", pause) or len(pause) > 8 or int(pause.partition(".")[0] or 0) > _LONGEST_PAUSE:
        response.headers["x-should-retry"] = "false"
