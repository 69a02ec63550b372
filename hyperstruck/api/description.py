"""The API's OpenAPI description: Ninja's, with each route's scope and the error forms."""

import json
from functools import cache
from typing import Any

from django.conf import settings
from ninja import NinjaAPI
from ninja.openapi.schema import REF_TEMPLATE, OpenAPISchema
from ninja.operation import Operation
from pydantic import BaseModel, Field

Json = dict[str, Any]

CONVENTIONS = """\
Send `Authorization: Bearer hsk_...` with an API key. A signed-in person sends the session cookie instead, and with \
a POST or PUT the CSRF token in `X-CSRFToken`. Every route is served both bare and under `/v1`.

`user_id` names an end user. What is learned with one is shown only under the same `user_id`, and to curators.

Times are RFC 3339, with an offset. A list is paged by `limit` and `cursor`; the reply's `cursor` or `next_cursor` is \
null on the last page. In a reply, an absent field is the same as null, and an absent flag is false.

A decision that takes a `request_id` can be repeated: it writes nothing more and returns the same ids. Send a line's \
`revision` with it to be refused if the line has changed since you saw it."""
_REVEAL = {
    "in": "query",
    "name": "reveal",
    "schema": {"type": "boolean", "default": False},
    "description": "Shows masked values in full, and is audited. A key needs `claims:curate` and `agents:write`.",
}


class PlainError(BaseModel):
    detail: str


class Reason(BaseModel):
    code: str
    message: str


class CodedError(BaseModel):
    detail: Reason


class Problem(BaseModel):
    loc: list[str | int] = Field(description="The path to the field, such as `body`, `episode`, `run_id`.")
    msg: str
    type: str


class InvalidRequest(BaseModel):
    detail: list[Problem] | Reason = Field(description="A list if the request is malformed. It never echoes the input.")


ERRORS: dict[int, tuple[type[BaseModel], str]] = {
    400: (PlainError, "The body cannot be parsed, or a `doc_id` or `run_id` is not allowed."),
    401: (PlainError, "The key is missing, unknown or revoked."),
    403: (CodedError, "The caller may not do this. The code says why, such as `missing_scope` or `person_required`."),
    404: (CodedError, "It does not exist, or is not the caller's to see."),
    409: (CodedError, "Things have moved on. The code says how, such as `stale` or `request_in_progress`."),
    413: (PlainError, "The body is too large."),
    422: (InvalidRequest, "The request is malformed, or makes no sense."),
    429: (CodedError, "Too many checks of this value have failed within an hour."),
    503: (PlainError, "Nothing was stored. Try again after the seconds in `Retry-After`."),
}
_OF_ANY_ROUTE, _OF_A_BODY = (401, 403, 404, 422, 503), (400, 413)


def needs(scope: str, *errors: int, person: bool = False, reveals: bool = False) -> Json:
    """A route's `openapi_extra`, with the `errors` that not every route has. It describes, and enforces nothing."""
    return {
        "x-scope": scope,
        "x-person-only": person,
        "parameters": [_REVEAL] if reveals else [],
        "responses": _references_to(errors),
    }


@cache
def description_of(api: NinjaAPI) -> Json:
    description = _Description(api, "")
    for shape, _ in ERRORS.values():
        schema = shape.model_json_schema(ref_template=REF_TEMPLATE)
        description.add_schema_definitions(schema.pop("$defs", {}) | {shape.__name__: schema})
    description["info"]["description"] = CONVENTIONS
    description["servers"] = [{"url": "/"}, {"url": "/v1"}]
    description["components"]["responses"] = {
        str(status): {
            "description": meaning,
            "content": {"application/json": {"schema": {"$ref": REF_TEMPLATE.format(model=shape.__name__)}}},
        }
        for status, (shape, meaning) in ERRORS.items()
    }
    description["components"]["securitySchemes"] = {
        "key": {"type": "http", "scheme": "bearer"},
        "session": {"type": "apiKey", "in": "cookie", "name": settings.SESSION_COOKIE_NAME},
    }
    # Ninja also keeps the models whose fields it has spread into query parameters.
    written, shapes = json.dumps(description), description["components"]["schemas"]
    description["components"]["schemas"] = {name: shapes[name] for name in sorted(shapes) if f'/{name}"' in written}
    return dict(description)


class _Description(OpenAPISchema):
    def operation_details(self, operation: Operation) -> Json:
        """A view's docstring is its summary, a blank line, and its description."""
        details = super().operation_details(operation)
        summary, _, rest = details["description"].partition("\n\n")
        errors = _references_to(_OF_ANY_ROUTE + (_OF_A_BODY if "requestBody" in details else ()))
        by_key = [] if details["x-person-only"] else [{"key": [details["x-scope"]]}]
        return details | {
            "operationId": operation.view_func.__name__,
            "summary": summary.removesuffix("."),
            "description": " ".join(rest.split()),
            "security": [*by_key, {"session": []}],
            "responses": {str(status): each for status, each in sorted((details["responses"] | errors).items())},
        }

    def add_schema_definitions(self, definitions: Json) -> None:
        # Ninja would silently describe one of them with the other's fields.
        if shared := [name for name, schema in definitions.items() if self.schemas.get(name, schema) != schema]:
            raise ValueError(f"Two shapes are named {shared[0]}.")
        super().add_schema_definitions(definitions)


def _references_to(errors: tuple[int, ...]) -> dict[int, Json]:
    return {status: {"$ref": f"#/components/responses/{status}"} for status in errors}
