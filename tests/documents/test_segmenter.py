from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.blocks import Data, Heading, Items, NewPart, Paragraph, Table, text_of
from documents.outline import Form
from documents.segmenter import segment
from documents.sentences import LONGEST_UNIT


@pytest.mark.parametrize(
    "sentences",
    [
        ["Harlow Pty. Ltd. is in Leeds.", "It ships daily."],
        ["We buy from Acme Inc. and Harlow Co. Ltd. (Leeds).", "Both are cheap."],
        ["The carrier is Acme Inc.", "It ships daily."],
        ["The carrier is Acme Ltd.", "Harlow's limit is 100."],
        ["See invoice no. 5 and 15 U.S.C. § 7262(b).", "The answer is no.", "Ask again."],
        ["Use a carrier, e.g. Harlow, for the U.S. Army order."],
        ["Dr. J. R. Smith signed on Jan. 5 for $4.50.", "He left."],
        ["1. The fee is due at harlow.example today.", "Pay it."],
        ["支払条件は三十日です。", "上限は百です。"],
        ["यह पहला वाक्य है।", "यह दूसरा है।"],
        ["Лимит равен 100.", "Срок истёк."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    text = ("" if sentences[0].endswith("。") else " ").join(sentences)
    assert [unit.text for unit in segment(text).units] == sentences


@pytest.mark.parametrize(
    ("line", "form"),
    [
        ("Ashgrove's export limit is 100", Form.SENTENCE),
        ("Ann reports to Bo", Form.SENTENCE),
        ("Payment terms: net 30", Form.LINE),
        ("Invoice no.: 42", Form.LINE),
        ("支払条件：三十日", Form.LINE),
        ("12 Dock Road", Form.LINE),
        ("Total\t40", Form.LINE),
    ],
)
def test_a_line_with_no_full_stop(line, form):
    assert [unit.form for unit in segment(line).units] == [form]


def test_units_know_their_headings_and_leads():
    blocks = [Heading(1, "A"), Paragraph(["We sell:"]), Items(["crates"]), NewPart(), Table(["x", "y"], [["1", "2"]])]
    units = segment(text_of(blocks)).units
    assert [(unit.headings, unit.part, unit.lead) for unit in units[2:]] == [(("A",), 0, 1), ((), 1, None), ((), 1, 3)]


def test_a_long_unit_is_cut_at_spaces_and_a_long_row_keeps_its_first_cells():
    long = "crates " * 1000
    units = segment(text_of([Paragraph([long]), Table(["Name", "Note"], [["Harlow", long]])])).units
    assert max(len(unit.text) for unit in units) <= LONGEST_UNIT
    assert [word for unit in units if unit.form == Form.SENTENCE for word in unit.text.split()] == ["crates"] * 2000
    assert [cell.text for unit in units if unit.form == Form.ROW for cell in unit.cells] == ["Harlow"]


MARKUP = ["# ", "- ", "|", " | ", "|---|", "```json", "```", "\\", "\f", "\n", "\n\n", "\t", "\0", ". ", "。", ": "]
texts = st.lists(st.text(max_size=12) | st.sampled_from(MARKUP), max_size=8).map("".join)
several = st.lists(texts, min_size=1, max_size=3)
blocks = st.one_of(
    st.builds(Heading, st.integers(1, 6), texts),
    st.builds(Paragraph, several),
    st.builds(Items, several),
    st.builds(Table, st.none() | several, st.lists(several, max_size=3)),
    st.builds(Data, texts | st.dictionaries(texts, several, max_size=2)),
    st.just(NewPart()),
)
FORMS = {
    Heading: {Form.HEADING},
    Paragraph: {Form.SENTENCE, Form.LINE},
    Items: {Form.ITEM, Form.LINE},
    Table: {Form.HEADER, Form.ROW},
    Data: {Form.FIELD},
    NewPart: set(),
}


@given(st.lists(blocks, max_size=5))
def test_units_are_slices_in_order_and_no_text_poses_as_markup(blocks):
    text, shown = text_of(blocks), [block for block in blocks if text_of([block])]
    units = segment(text).units
    assert all(unit.text.strip() and unit.text == text[unit.start : unit.end] for unit in units)
    assert all(first.end <= second.start for first, second in pairwise(units))
    for unit in units:
        block = shown[unit.block]
        assert unit.form in FORMS[type(block)]
        assert unit.part == shown[: unit.block].count(NewPart())
        if unit.form == Form.HEADER:
            assert len(unit.cells) == len(block.header)
    assert sum(map(str.isalnum, text)) - 4 * sum(isinstance(block, Data) for block in shown) == sum(
        letter.isalnum() for unit in units for letter in unit.text
    )
