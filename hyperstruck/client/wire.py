"""One request to the server, with its retries. Every fault comes out as a HyperstruckError."""

import json
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx2
import tenacity
from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

Reply = TypeVar("Reply", bound=BaseModel)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_BACKOFF = tenacity.wait_random_exponential(multiplier=0.5, max=4)


class HyperstruckError(Exception):
    """`status` is the server's, if it answered."""

    def __init__(
        self, message: str, status: int | None = None, *, may_pass: bool = False, retry_after: int = 0
    ) -> None:
        super().__init__(message)
        self.status, self.may_pass, self.retry_after = status, may_pass, retry_after


@dataclass(frozen=True)
class Patience:
    seconds: float  # of silence that end an attempt. No later attempt begins after as many in all.
    attempts: int


class Wire:
    def __init__(self, base_url: str, api_key: str) -> None:
        url = _checked(base_url)
        if not (api_key and api_key.isascii() and api_key.isprintable()):
            raise HyperstruckError("Set HYPERSTRUCK_API_KEY to a key from `hyperstruck createkey`.")
        self._http = httpx2.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {api_key}", "Content-Type": "application/json"},
            follow_redirects=False,
            trust_env=url.scheme == "https",  # or a proxy named in the environment would get the key in the clear
        )

    def ask(self, path: str, body: object, shape: type[Reply], patience: Patience) -> Reply:
        """A GET if there is no body."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: isinstance(error, HyperstruckError) and error.may_pass),
            wait=_pause,
            stop=tenacity.stop_after_attempt(patience.attempts) | tenacity.stop_before_delay(patience.seconds),
            reraise=True,
        )
        response = retrying(self._send, path, None if body is None else _encoded(body), patience.seconds)
        try:
            return shape.model_validate_json(response.content, strict=True)
        except ValidationError:
            raise HyperstruckError("The reply is not Hyperstruck's.", response.status_code) from None

    def close(self) -> None:
        self._http.close()

    def _send(self, path: str, content: bytes | None, seconds: float) -> httpx2.Response:
        try:
            response = self._http.request("POST" if content else "GET", path, content=content, timeout=seconds)
        except httpx2.HTTPError as error:
            cause = f"No answer came from {self._http.base_url.netloc.decode()} ({type(error).__name__})."
            raise HyperstruckError(cause, may_pass=True) from error
        if response.is_success:
            return response
        wait = response.headers.get("Retry-After", "")
        raise HyperstruckError(
            f"The server answered {response.status_code}. {_detail(response)}".strip(),
            response.status_code,
            # Our own 429 lasts an hour, and has no Retry-After. A proxy's may be brief.
            may_pass=response.is_server_error or (response.status_code == 429 and bool(wait)),
            retry_after=int(wait[:9]) if wait.isdecimal() else 0,
        )


def _checked(base_url: str) -> httpx2.URL:
    try:
        url = httpx2.URL(base_url)
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise HyperstruckError("Set HYPERSTRUCK_BASE_URL to the server's address, such as http://127.0.0.1:8000.")
    if url.scheme == "http" and url.host not in _LOOPBACK:
        raise HyperstruckError(f"Plain http would show the key to the network. Use https for {url.host}.")
    return url


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    return max(getattr(error, "retry_after", 0), _BACKOFF(state))


def _encoded(body: object) -> bytes:
    try:
        plain = to_jsonable_python(body, inf_nan_mode="null", bytes_mode="base64", fallback=_in_words)
        return json.dumps(plain).encode()
    except (ValueError, TypeError, RecursionError) as error:
        raise HyperstruckError(f"It cannot be written as JSON ({type(error).__name__}).") from error


def _in_words(value: object) -> str | None:
    """An object's address in memory is no fact."""
    return None if type(value).__str__ is object.__str__ else str(value)


def _detail(response: httpx2.Response) -> str:
    if response.is_redirect:
        return "Redirects are not followed: set HYPERSTRUCK_BASE_URL to the final address."
    try:
        detail: Any = response.json()["detail"]
        if isinstance(detail, list):
            return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in detail)
        return str(detail["message"] if isinstance(detail, dict) else detail)
    except (ValueError, LookupError, TypeError):
        return ""
