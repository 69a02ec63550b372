"""Refusals in the domain's words. Each caller turns one into JSON, HTML or a line on the terminal."""


class Refusal(Exception):
    status = 422
    code = "invalid_request"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code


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


class Outage(Exception):
    """Something that a job needs is away. The job waits, and the message says what for."""


class CannotStart(Refusal):
    """The installation cannot run until its operator does what the message says."""
