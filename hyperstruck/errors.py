"""Refusals in the domain's words. Each caller turns one into JSON, HTML or a line on the terminal."""


class Refusal(Exception):
    status = 422
    code = "invalid_request"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code


class BadRequest(Refusal):
    status = 400


class TooLarge(Refusal):
    status = 413


class Unauthenticated(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403
    code = "missing_scope"


class NotFound(Refusal):
    """Also for what exists but is not the caller's to see."""

    status = 404
    code = "not_found"


class Conflict(Refusal):
    status = 409
    code = "stale"


class TooMany(Refusal):
    status = 429
    code = "rate_limited"


class Overloaded(Refusal):
    """Not a 429, since clients drop a write that gets any 4xx."""

    status = 503
    code = "overloaded"


class Outage(Exception):
    """Something that a job needs is away. The job waits, and the message says what for."""

    payload: bytes | None = None  # takes the place of the job's own, to keep what it has done so far


class CannotStart(Refusal):
    """The installation cannot run until its operator does what the message says."""

    status = 503
