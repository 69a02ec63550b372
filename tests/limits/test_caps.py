"""Input that is made to cost, read in a child process that is killed past a cap on its memory or processor time.

Each takes a small part of the caps, and would take many times them if its cost grew with the square of its size.
"""

import re
from functools import partial

import pytest

from bench import shapes
from bench.caps import capped
from documents.masking import possible_endings
from tests.documents import files
from tests.documents.test_formats import SAMPLES, lying_archive
from tests.limits.fuzzing import EFFORT


def outcome_of(kind, content):
    return capped(partial(shapes.read, kind, content), mib=400, seconds=10).outcome


def with_a_far_cell():
    book = files.workbook([["Depot", "Docks"], ["North", 4]])
    book.active["XFD1048576"] = 1
    return files.saved(book)


@pytest.fixture(scope="module", autouse=True)
def libraries():
    for kind, sample in SAMPLES.items():
        shapes.read(kind, sample)


def test_the_caps_bite():
    assert capped(lambda: bytes(4 << 30), mib=20, seconds=1).outcome == "crashed with 1"
    assert capped(lambda: sum(range(10**12)), mib=20, seconds=1).outcome == "out of time"


@pytest.mark.parametrize(
    ("kind", "make", "outcome"),
    [
        ("docx", lying_archive, "100 MiB"),
        ("text", lambda: b"a" * (25 << 20), "5,000,000 characters"),
        ("json", lambda: b"[" + b"[]," * (8 << 20) + b"1]", "2,000,000 commas"),
        ("json", lambda: b"[" * 200_000, "not valid JSON"),
        ("html", lambda: b"<div>" * 10**6, "levels of nested tags"),
        ("html", lambda: b"<i>" * (8 << 20), "tags"),
        ("html", lambda: b"<table>" + b"<tr><td colspan=999999 rowspan=999999>a" * 300, "1,000 columns"),
        ("pdf", lambda: files.drawn_pdf(*[""] * 20_000), "2,000 pages"),
        ("xlsx", with_a_far_cell, "^read|cells"),
        ("eml", lambda: b"From: a@a.example\n" + b"Content-Type: message/rfc822\n\n" * 10**5, "limit"),
        ("markdown", lambda: b"[a]: /" + b"b" * 10**6 + b"\n\n" + b"[a] " * 2000, "^read"),
        (
            "text",
            lambda: b"The depot that lies furthest north is run by Norwell Cartage\n" + b"a@" * 50_000 + b",",
            "^read",
        ),
        ("run", lambda: shapes.run_of({"k " * 10**6: [f"Port {n}" for n in range(2000)]}), "^read"),
        ("run", lambda: shapes.run_of([{"id": n, "gate": 1} for n in range(2000)], region="a " * 200_000), "^read"),
        (
            "run",
            lambda: shapes.run_of([{"id": n, "a": 1} for n in range(1000)], **{f"k{n}": n for n in range(5000)}),
            "^read",
        ),
    ],
)
def test_a_costly_input_is_read_or_refused_within_the_caps(kind, make, outcome):
    assert re.search(outcome, outcome_of(kind, make()))


def test_a_long_number_takes_little_memory_to_mask():
    assert capped(lambda: possible_endings("1" * 3_000_000), mib=50, seconds=10).outcome == "read"


def test_no_repeated_piece_of_text_crashes_or_stalls_a_reader():
    for place, piece in shapes.REPEATS[:: 1 if EFFORT > 1 else 47]:
        assert not outcome_of(*shapes.repeated(place, piece, 4000)).startswith(("out of", "crashed")), (place, piece)
