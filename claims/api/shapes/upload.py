"""An upload's headers and bodies. The view reads them itself, so Ninja cannot describe them."""

from typing import Any

from claims.api.upload_request import Headers, Metadata
from claims.rules.reach import CHANNELS

_FILE = {"type": "string", "format": "binary"}
_HEADERS = {
    "x-document-type": "By default what the file name or the content type says, else `markdown`.",
    "x-document-channel": "For a raw body. By default `document_store`, or `email` for a mail file.",
    "x-document-relation": "A claim that the new version leaves out ends only under `replaces`, in a complete scope.",
    "x-document-complete-scopes": "The subjects that this version covers in full, separated by commas.",
}


def described_upload() -> dict[str, Any]:
    headers = Headers.model_json_schema()
    metadata, channel = Metadata.model_json_schema(), {"type": "string", "enum": sorted(CHANNELS)}
    metadata["properties"]["channel"] = channel
    relation = headers["$defs"]["Relation"] | {"default": "amends"}
    fields = headers["properties"] | {"x-document-relation": relation, "x-document-channel": channel}
    parameters = [
        {"in": "header", "name": name.title(), "schema": schema, "description": _HEADERS.get(name, "")}
        for name, schema in fields.items()
    ]
    expected = "The version that this one follows. If the document has moved on, the answer is 409."
    parameters.append({"in": "header", "name": "If-Match", "schema": {"type": "string"}, "description": expected})
    parts = {"content": _FILE, "metadata": metadata}
    bodies = {
        "application/octet-stream": {"schema": _FILE},
        "multipart/form-data": {
            "schema": {"type": "object", "properties": parts, "required": list(parts)},
            "encoding": {"metadata": {"contentType": "application/json"}},
        },
    }
    return {"parameters": parameters, "requestBody": {"required": True, "content": bodies}}
