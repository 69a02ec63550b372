"""Serves the API's description, as JSON and as a page. It holds no data, so anyone may read it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import conditional_escape, escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.views.decorators.http import require_safe
from ninja import NinjaAPI

from hyperstruck.api.base import reply
from hyperstruck.api.description import Json, description_of

_FORMATS = {"uuid": "UUID", "date-time": "time", "binary": "file"}
_LIMITS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "maxLength": "up to {} characters",
    "maxItems": "up to {} items",
    "maxProperties": "up to {} entries",
    "pattern": "matching `{}`",
}


@require_safe
def as_json(request: HttpRequest, api: NinjaAPI) -> HttpResponse:
    return reply(description_of(api))


@require_safe
def as_page(request: HttpRequest, api: NinjaAPI) -> HttpResponse:
    description = description_of(api)
    shapes, errors = description["components"]["schemas"], description["components"]["responses"]
    groups, spelled_out = defaultdict(list), set()
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            groups[operation["tags"][0]].append({"method": method.upper(), "path": path} | _route(operation, shapes))
            spelled_out |= {_name_in(schema) for schema in _bodies(operation).values()}
    context = {
        "conventions": map(_prose, description["info"]["description"].split("\n\n")),
        "groups": groups.items(),
        "errors": [_reply(status, error) for status, error in errors.items()],
        "shapes": [
            {"name": name, "about": _prose(shape.get("description", "")), "fields": list(_fields(shape))}
            | {"choices": _type(shape) if "enum" in shape else ""}
            for name, shape in shapes.items()
            if name not in spelled_out
        ],
    }
    return render(request, "reference/page.html", context)


def _route(operation: Json, shapes: Json) -> Json:
    tables = defaultdict(list)
    for each in operation["parameters"]:
        schema = each["schema"] | {"description": each.get("description", "")}
        tables[each["in"].title()].append(_field(each["name"], schema, each.get("required", False)))
    for media_type, body in _bodies(operation).items():
        schema = shapes.get(_name_in(body)) or body
        tables[f"Body, as {media_type}"] = list(_fields(schema)) or [_field("(the whole body)", schema, True)]
    replies = operation["responses"]
    return {
        "id": operation["operationId"],
        "summary": operation["summary"],
        "about": _prose(operation["description"]),
        "scope": operation["x-scope"],
        "is_person_only": operation["x-person-only"],
        "tables": tables.items(),
        "replies": [_reply(status, each) for status, each in replies.items() if "$ref" not in each],
        "errors": [status for status, each in replies.items() if "$ref" in each],
    }


def _bodies(operation: Json) -> Json:
    return {kind: body["schema"] for kind, body in operation.get("requestBody", {}).get("content", {}).items()}


def _reply(status: str, response: Json) -> Json:
    shape = _type(response["content"]["application/json"]["schema"])
    return {"status": status, "about": _prose(response["description"]), "type": shape}


def _fields(shape: Json, prefix: str = "") -> Iterator[Json]:
    for name, schema in shape.get("properties", {}).items():
        yield _field(prefix + name, schema, name in shape.get("required", ()))
        yield from _fields(schema, f"{prefix}{name}.")


def _field(name: str, schema: Json, is_required: bool) -> Json:
    forms = schema.get("anyOf", [schema])
    limits = [words.format(form[key]) for form in forms for key, words in _LIMITS.items() if form.get(key)]
    if schema.get("default"):
        limits.append(f"by default `{json.dumps(schema['default'])}`")
    return {
        "name": name,
        "is_required": is_required,
        "type": _joined(", ", [_type(schema), *map(_prose, limits)]),
        "about": _prose(schema.get("description", "")),
    }


def _type(schema: Json) -> str:
    if name := _name_in(schema):
        return format_html('<a href="#shape-{0}">{0}</a>', name)
    if "anyOf" in schema:
        return _joined(" or ", map(_type, schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        choices = schema.get("enum") or [schema["const"]]
        return _joined(", ", (format_html("<code>{}</code>", json.dumps(each)) for each in choices))
    if "items" in schema:
        return format_html("list of {}", _type(schema["items"]))
    if isinstance(values := schema.get("additionalProperties"), dict):
        return format_html("object of {}", _type(values))
    return _FORMATS.get(schema.get("format", "")) or str(schema.get("type", "any JSON"))


def _name_in(schema: Json) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]


def _joined(separator: str, parts: Iterable[str]) -> SafeString:
    return mark_safe(separator.join(map(conditional_escape, parts)))


def _prose(text: str) -> SafeString:
    return mark_safe(re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)))
