"""Scraps of real documents and odd values, jumbled, are read or refused. Nothing else is raised."""

from contextlib import suppress
from random import Random

import pytest

from bench import shapes
from claims.rules import times
from claims.rules.values import spoken, typed
from documents.formats import Unreadable
from tests.limits.fuzzing import EFFORT, SEEDS, TEXTS, TIMES

_LABELS = "Company|Tax invoice|Invoice number|Date|Due date|Total|Bill to|BSB|Account number|IBAN|From|Sent|To|Subject"
_LABELS += "|password|Terms|Qty|Name|id|updated_at|Phone|Address"
_NUMERALS = [*"0123456789²٣½①", "00", "12", "13", "24", "31", "60", "0000", "0001", "9999", "2026", "9" * 16, "e9"]
_MARKS = [
    *" ,.-/:+%$€TZk",
    " ",
    "June",
    "Feb",
    "am",
    "pm",
    "th",
    " UTC",
    "+23:59",
    "-24:00",
    "/Date(",
    ")/",
    " million",
]
_VALUES = ["Norwell Cartage Pty Ltd", "062-000", "55104410", "GB29NWBK60161331926819", "Ann <ann@a.example>", "net 30"]
_VALUES += ["$1,200.50", "31 Dec 9999 23:59 -1200", "Mon, 1 Jan 0001 00:00:00 +1400", "[REDACTED]", "1 Quay St, Perth"]
_VALUES += [*TIMES, *(text[:300] for text in TEXTS)]


def figure(random):
    return "".join(random.choice(_MARKS if at % 2 else _NUMERALS) for at in range(random.randint(1, 13)))


def scrap(random):
    return random.choice([random.choice(_VALUES), random.choice(_LABELS.split("|")), figure(random)])


def jumble(random):
    forms = [
        "{0}: {1}",
        "{0}: {1}",
        "{0}\n{1}",
        "# {1}",
        "{0},{1},{2}",
        "|{0}|{1}|\n|-|-|\n|{2}|{1}|",
        "- {1}",
        "{0} {1}",
        "",
    ]
    lines = (
        random.choice(forms).format(random.choice(_LABELS.split("|")), scrap(random), scrap(random))
        for _ in range(random.randint(1, 12))
    )
    return "\n".join(lines)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_figure_has_a_value_that_can_be_said(seed):
    random = Random(seed)
    for text in (figure(random) for _ in range(1000 * EFFORT)):
        assert spoken(typed(text).shown)
        for parse in (times.moment_of, times.day_of, times.days_in, times.day_and_clock_of, times.clock_in):
            parse(text)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_jumble_is_read_or_refused(seed):
    random, read = Random(seed), 0
    for _ in range(40 * EFFORT):
        text, kind = jumble(random), random.choice(["text", "markdown", "csv", "html", "eml"])
        shapes.read("run", shapes.run_of(text, {scrap(random): scrap(random) for _ in range(6)}, day=scrap(random)))
        with suppress(Unreadable):
            head = f"From: {scrap(random)}\nDate: {scrap(random)}\n\n" * (kind == "eml")
            shapes.read(kind, (head + text).encode(errors="replace"))
            read += 1
    assert read > 20 * EFFORT
