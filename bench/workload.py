"""Invented suppliers with ten facts each, and questions whose answers are known."""

import re
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

_SYLLABLES = "ba cor del fen gar hol is jun kel lor mar nor os pel quin ros sul tor um ver wen yar".split()  # noqa: SIM905
_TRADES = ["Cartage", "Supplies", "Orchards", "Tooling", "Systems", "Printers", "Quarries", "Fabrics"]
# A field, and a way to ask for it without its name.
_ASKED_AS = {
    "home_port": "Which harbour does {} sail from?",
    "managing_director": "Who is the boss of {}?",
    "year_registered": "When was {} set up?",
    "staff_count": "How many employees does {} have?",
    "yearly_spend": "How much do we pay {} each year?",
    "main_service": "What does {} offer?",
    "notice_period": "How much warning does {} need?",
    "buyer": "Who purchases from {} for us?",
    "review_date": "When is {} next assessed?",
    "risk_rating": "How risky is {}?",
}

Firm = tuple[str, dict[str, Any]]


class Question(NamedTuple):
    text: str
    firm: str
    attribute: str


def firms(count: int, seed: int) -> list[Firm]:
    random, found = Random(seed), dict[str, dict[str, Any]]()

    def word() -> str:
        return "".join(random.choices(_SYLLABLES, k=random.randint(2, 4))).title()

    while len(found) < count:
        values = [
            word(),
            f"{word()} {word()}",
            random.randint(1900, 2026),
            random.randint(2, 5000),
            f"${random.randint(1, 900)},000",
            random.choice(["cold storage", "courier work", "cleaning", "machining"]),
            f"{random.choice([7, 14, 30, 90])} days",
            f"{word()} {word()}",
            f"{random.randint(2027, 2032)}-{random.randint(1, 12):02}-15",
            random.choice(["low", "medium", "high"]),
        ]
        found[f"{word()} {random.choice(_TRADES)}"] = dict(zip(_ASKED_AS, values, strict=True))
    return list(found.items())


def episode(run_id: str, looked_up: list[Firm]) -> dict[str, Any]:
    steps = [
        {"id": f"s{number}", "name": "get_supplier", "args": {"supplier": name}, "result": facts}
        for number, (name, facts) in enumerate(looked_up)
    ]
    return {"run_id": run_id, "goal": "Review suppliers", "steps": steps, "outcome": {"is_success": True}}


def prose(firm: Firm) -> str:
    name, facts = firm
    forms = ("{name}'s {words} is {value}.", "The {words} of {name} is {value}.", "Its {words} is {value}.")
    said = (
        forms[at % 3].format(name=name, words=field.replace("_", " "), value=value)
        for at, (field, value) in enumerate(facts.items())
    )
    return f"## {name}\n\n{' '.join(said)}"


def sentences(firm: Firm) -> str:
    """As the peers are given them."""
    return " ".join(f"The {in_words(field)} of {firm[0]} is {value}." for field, value in firm[1].items())


def in_words(field: str) -> str:
    return " ".join(re.findall(r"[a-z]+|\d+", field))


def table(known: list[Firm]) -> str:
    rows = [["Supplier", *_ASKED_AS], *([name, *facts.values()] for name, facts in known)]
    return "\n".join(";".join(map(str, row)) for row in rows)


def questions(known: list[Firm], count: int, seed: int) -> Iterator[Question]:
    """None is asked twice, and half only imply the attribute."""
    random = Random(seed)
    for (name, _), field in random.sample([(firm, field) for firm in known[:5000] for field in _ASKED_AS], count):
        attribute = field.replace("_", " ")
        yield Question(
            random.choice([f"What is the {attribute} of {name}?", _ASKED_AS[field].format(name)]), name, attribute
        )
