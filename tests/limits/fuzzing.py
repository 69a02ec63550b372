"""Odd values, and requests made of them. `FUZZ=20` tries twenty other seeds in place of the usual one."""

import os
from uuid import uuid4

from tests.steps import ASHGROVE

SEEDS = range(1, int(os.environ["FUZZ"]) + 1) if "FUZZ" in os.environ else [0]
EFFORT = 5 if "FUZZ" in os.environ else 1

TIMES = ["2026-10-01T09:00:00Z", "0001-01-01T00:00:00Z", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59Z"]
TIMES += ["9999-12-31T23:59:59-12:00", "0001-01-01", "9999-12-31", "2026-02-30", "1969-12-31T23:59:60Z", "2027-01-05"]
NUMBERS = [0, -1, 1, 2**31, 2**63, -(2**63) - 1, 10**17, 10**30, 1e308, 1e-320, 0.5]
TEXTS = [
    "",
    " ",
    "\0",
    "a\0b",
    "\ud800",
    "\r\nX: y",
    "%",
    "\\",
    "'",
    '"',
    "../..",
    "//a",
    "{0}",
    "%s",
    "<b>",
    "a:b",
    ",",
]
TEXTS += ["²", "٣", "ß", "İ", "\ufdfa" * 200, "語" * 200, "😀" * 200, "\u202e", "\u0301", "&|!:*", "-", "a b " * 49]
TEXTS += ["NaN", "inf", "1e999999", "9" * 199, "9" * 5000, "a" * 2000, "$1e5", "null", "[]", "http://[", "Ends 4410"]
TEXTS += [*TIMES, *map(str, NUMBERS), "00000000-0000-0000-0000-000000000000"]
ANYTHING = [*TEXTS, *NUMBERS, None, True, [], [[]], [None], {}, {"": ""}, {"a": {"b": []}}]
# What a field of that name must hold for a request to get past the first look-up.
_LIKELY = {
    "agent_name": ["billing"],
    "entity": [ASHGROVE, "Norwell"],
    "attribute": ["export limit", "payment route", "stage", "delivery address"],
    "doc_id": ["notes", "clinic", "terms"],
    "run_id": ["r", "distill:r"],
    "text_sha256": ["0" * 64],
    "channel": ["api", "web"],
    "source_url": ["https://a.example"],
    "user_id": ["", "a"],
    "cursor": [""],
}


class Maker:
    """Makes values that mostly fit a JSON schema, with its edges, real ids, and now and then anything at all."""

    def __init__(self, random, shapes, ids):
        self.random, self.shapes, self.ids = random, shapes, ids

    def value(self, schema, name=""):
        pick, chance = self.random.choice, self.random.random
        if "$ref" in schema:
            return self.value(self.shapes[schema["$ref"].rpartition("/")[2]], name)
        if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            return self.value(pick(options[:1] * 2 + options), name)
        if chance() < 0.02:
            return pick(ANYTHING)
        if "enum" in schema or "const" in schema:
            return pick(schema.get("enum") or [schema["const"]])
        match schema.get("type"):
            case "object" if "properties" in schema:
                fields, required = schema["properties"].items(), schema.get("required", ())
                return {key: self.value(each, key) for key, each in fields if key in required or chance() < 0.3}
            case "object":
                inner = schema.get("additionalProperties")
                return {
                    pick(TEXTS): self.value(inner if isinstance(inner, dict) else {}) for _ in range(pick([0, 1, 3]))
                }
            case "array":
                return [self.value(schema.get("items", {}), name) for _ in range(pick([0, 1, 1, 3]))]
            case "integer" | "number":
                return pick([schema.get("minimum", pick(NUMBERS)), schema.get("maximum", pick(NUMBERS)), 1])
            case "boolean":
                return chance() < 0.5
            case "null":
                return None
            case "string":
                return self._text(schema, name)
        return pick(ANYTHING)

    def _text(self, schema, name):
        pick = self.random.choice
        if schema.get("format", "").startswith("uuid"):
            return str(uuid4() if name == "request_id" else pick(self.ids(name) or self.ids("claim_id")))
        if schema.get("format", "").startswith("date"):
            return pick(TIMES)
        if self.random.random() < (0.8 if name in _LIKELY else 0.3):
            return pick(_LIKELY.get(name, [ASHGROVE, "Perth", "100"]))
        return pick(TEXTS)[: schema.get("maxLength")]
