"""Errors as a page for a browser, and as JSON for anything else."""

import sys
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from redis import RedisError

from hyperstruck.api.base import refuse, reply
from hyperstruck.errors import NotFound


def error_page(request: HttpRequest, status: int, message: str, frame: dict[str, Any] | None = None) -> HttpResponse:
    titles = {400: "Bad request", 403: "Not allowed", 404: "Not found", 409: "Nothing was changed", 422: "Bad request"}
    titles |= {413: "Too large"}
    context = {"title": titles.get(status, "Something went wrong"), "message": message}
    response = render(request, "error.html", context | (frame or {}), status=status)
    # Whichever part htmx asked for, the error takes the page.
    response["HX-Retarget"], response["HX-Reselect"], response["HX-Reswap"] = "#main", "#error", "innerHTML"
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return _error(request, 413, str(exception))
    return _error(request, 400, "The request is malformed, has too many fields, or is for a host not served here.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    refusal = NotFound("There is nothing at this address.")
    return error_page(request, 404, str(refusal)) if _is_browser(request) else refuse(request, refusal)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _error(request, 403, "The form has expired, and nothing was changed. Reload the page and try again.")


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), RedisError | OperationalError | InterfaceError):
        response = _error(request, 503, "The database or Redis is unavailable. Try again in a moment.")
        response["Retry-After"] = "2"
        return response
    return _error(request, 500, "The server could not answer. Its log shows where it failed.")


def _error(request: HttpRequest, status: int, message: str) -> HttpResponse:
    return error_page(request, status, message) if _is_browser(request) else reply({"detail": message}, status)


def _is_browser(request: HttpRequest) -> bool:
    return "text/html" in request.headers.get("Accept", "") or "HX-Request" in request.headers
