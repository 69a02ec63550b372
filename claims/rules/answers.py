"""What a question is about, and what shape of value would answer it. This ranks, and never decides."""

import re
from enum import StrEnum
from typing import Any


class Shape(StrEnum):
    NONE = ""
    TIME = "time"
    YEAR = "year"
    DURATION = "duration"
    MONEY = "money"
    PERCENT = "percent"
    QUANTITY = "quantity"
    NUMBER = "number"
    BOOLEAN = "boolean"
    EMAIL = "email"
    PHONE = "phone"
    ADDRESS = "address"
    NAME = "name"  # two or three capitalised words, as a person's is
    PROPER = "proper"  # any other that begins with a capital, as a place's does


_TIME_UNIT = re.compile(r"(?i)sec|min|h(?:ou)?r|day|night|week|month|year")
_TEXTS = {
    Shape.EMAIL: re.compile(r"\S+@\S+"),
    Shape.PHONE: re.compile(r"[+(]?[\d ()+-]{7,20}"),
    Shape.ADDRESS: re.compile(r"\d+\w? [^\W\d].*"),
    Shape.NAME: re.compile(r"(?:[^\W\da-z][\w'’.-]* ){1,2}[^\W\da-z][\w'’-]+"),
    Shape.PROPER: re.compile(r"[^\W\da-z]\D*"),
}
# The first that fits decides. Each weight is how well that shape answers it.
_ASKED = [
    (re.compile(rf"(?i)\b(?:{words})\b"), weights)
    for words, weights in (
        ("^how many", {Shape.NUMBER: 1, Shape.QUANTITY: 0.7, Shape.DURATION: 0.7}),
        ("how much", {Shape.MONEY: 1, Shape.QUANTITY: 0.6, Shape.PERCENT: 0.6, Shape.DURATION: 0.4, Shape.NUMBER: 0.3}),
        ("how (?:long|soon|often|early|quickly|fast)", {Shape.DURATION: 1, Shape.TIME: 0.3}),
        ("how old", {Shape.YEAR: 1, Shape.TIME: 0.7, Shape.DURATION: 0.7, Shape.NUMBER: 0.5}),
        ("how (?:big|large|heavy|far|high|tall|wide)", {Shape.QUANTITY: 1, Shape.NUMBER: 0.8}),
        ("who|whom|whose", {Shape.NAME: 1, Shape.PROPER: 0.4, Shape.EMAIL: 0.3}),
        ("where", {Shape.PROPER: 1, Shape.ADDRESS: 1, Shape.NAME: 0.5, Shape.EMAIL: 0.3}),
        ("when|date|deadline|(?:what|which) (?:day|year)", {Shape.TIME: 1, Shape.YEAR: 1}),
        ("how many|number of|count", {Shape.NUMBER: 1, Shape.QUANTITY: 0.7}),
        ("^(?:is|are|was|does|do|did|has|have|will)", {Shape.BOOLEAN: 1}),
    )
]
_ASKING = re.compile(
    r"(?:(?:please|can you|could you) )*(?:(?:what is|what's|what are|(?:tell|give|show|get) me|find|look up) )?"
    r"(?:(?:the|its|it) )?(?P<topic>.*?)(?: (?:of|for|on|at) it)?"
)
_IT = re.compile(r"\bits?\b")


def shape_of(shown: dict[str, Any]) -> Shape:
    kind = shown["type"]
    if kind == "quantity":
        unit = shown["unit"]
        return Shape.PERCENT if unit == "%" else Shape.DURATION if _TIME_UNIT.match(unit) else Shape.QUANTITY
    if kind == "number":
        return Shape.YEAR if isinstance(shown["number"], int) and 1800 <= shown["number"] <= 2100 else Shape.NUMBER
    if kind in ("text", "entity"):
        text = shown["text"] if len(shown["text"]) <= 100 else ""
        return next((shape for shape, pattern in _TEXTS.items() if pattern.fullmatch(text)), Shape.NONE)
    return Shape.NONE if kind == "none" else Shape(kind)


def shapes_asked_for(question: str) -> dict[Shape, float]:
    return next((dict(weights) for pattern, weights in _ASKED if pattern.search(question)), {})


def topic_of(question: str) -> str:
    """Of a question whose names read "it". "What is its lead time?" gives "lead time"; "Who runs it?" stays whole."""
    words = " ".join(question.lower().replace("’", "'").replace("it's", "its").split())
    topic = found["topic"] if (found := _ASKING.fullmatch(words.rstrip("?.! "))) else ""
    return topic if topic and not _IT.search(topic) else words
