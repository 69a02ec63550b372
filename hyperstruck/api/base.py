"""The JSON API's conventions: how bodies are parsed, replies written and errors shaped."""

import json
import logging
from typing import Any

import orjson
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser

from hyperstruck import jsontext
from hyperstruck.api.callers import KeyOrSession, require_known_caller
from hyperstruck.errors import BadRequest, Refusal, TooLarge, Unauthenticated

MOST_PROBLEMS = 20

logger = logging.getLogger(__name__)


def reply(body: object, status: int = 200) -> HttpResponse:
    return HttpResponse(orjson.dumps(body, option=orjson.OPT_UTC_Z), "application/json", status)


def refuse(request: HttpRequest, refusal: Any) -> HttpResponse:
    if isinstance(refusal, Unauthenticated):
        response = reply({"detail": str(refusal)}, 401)
        response["WWW-Authenticate"] = "Bearer"
        return response
    if refusal.status == 503:
        response = reply({"detail": str(refusal)}, 503)
        response["Retry-After"] = "10"
        return response
    if isinstance(refusal, BadRequest | TooLarge):
        return reply({"detail": str(refusal)}, refusal.status)
    return reply({"detail": {"code": refusal.code, "message": str(refusal)}}, refusal.status)


class _LenientParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        if jsontext.most_values_in(request.body) > jsontext.MOST_VALUES:
            raise TooLarge(f"The body is over the limit of {jsontext.MOST_VALUES:,} {jsontext.VALUES}.")
        return jsontext.from_bytes(request.body)


def _malformed(request: HttpRequest, error: Any) -> HttpResponse:
    try:
        require_known_caller(request)
    except Unauthenticated as refusal:
        return refuse(request, refusal)
    if isinstance(error, ValidationError):
        return reply({"detail": [_problem(each) for each in error.errors[:MOST_PROBLEMS]]}, 422)
    if isinstance(cause := error.__cause__, TooLarge):
        return refuse(request, cause)
    if isinstance(cause, json.JSONDecodeError):
        return reply({"detail": f"The body is not JSON: {cause}."}, 400)
    return reply({"detail": str(error)}, error.status_code)


def _problem(error: dict[str, Any]) -> dict[str, Any]:
    # Ninja puts the view's parameter in the path. Pydantic's UUID message quotes a part of the input.
    place = error["loc"]
    message = "Input should be a valid UUID" if error["type"] == "uuid_parsing" else error["msg"]
    return {"loc": [place[0], *place[2 if place[0] == "body" else 1 :]], "msg": message, "type": error["type"]}


def _unavailable(request: HttpRequest, error: Any) -> HttpResponse:
    logger.error("The database or the file store is unavailable.", exc_info=error)
    response = reply({"detail": "The database or the file store is unavailable. Nothing was stored."}, 503)
    response["Retry-After"] = "2"
    return response


def make_api() -> NinjaAPI:
    api = NinjaAPI(title="Hyperstruck", auth=KeyOrSession(), parser=_LenientParser(), openapi_url=None)
    api.add_exception_handler(Refusal, refuse)
    for malformed in (ValidationError, HttpError):
        api.add_exception_handler(malformed, _malformed)
    for outage in (OperationalError, InterfaceError, OSError):
        api.add_exception_handler(outage, _unavailable)
    return api
