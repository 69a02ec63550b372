import pytest

from documents.formats import extract
from tests.documents.files import PICTURE, drawn, drawn_pdf, pdf, read

SHOWN = drawn("The fee is 40.", 72, 720)


def test_a_paragraph_runs_across_pages_past_the_running_lines():
    bodies = [
        ["Harlow Freight will deliver all goods under this agree-", "ment to the depot that the customer names in the"],
        ["order, and the third-", "party carrier is paid by Harlow."],
    ]
    pages = [
        drawn("Harlow terms", 72, 770)
        + "".join(drawn(line, 72, 720 - 14 * at) for at, line in enumerate(body))
        + drawn(f"Page {number} of 2", 280, 30)
        for number, body in enumerate(bodies, 1)
    ]
    assert read(drawn_pdf(*pages), "pdf") == (
        "Harlow terms\n\nHarlow Freight will deliver all goods under this agreement to the depot that the customer "
        "names in the order, and the third-party carrier is paid by Harlow."
    )


def test_amounts_that_end_each_page_are_no_footer():
    text = read(pdf(["North depot", "", "Total: 1"], ["South depot", "", "Total: 2"]), "pdf")
    assert "Total: 1" in text
    assert "Total: 2" in text


def test_columns_of_prose_are_read_in_turn():
    left = [
        "Harlow Freight ships all of its goods",
        "from the depot in Leeds, which it has",
        "run since the year that the firm was",
    ]
    right = ["founded by two brothers who had each", "worked for many years on the docks", "of the river port."]
    page = "".join(
        drawn(a, 72, 720 - 14 * at) + drawn(b, 320, 720 - 14 * at)
        for at, (a, b) in enumerate(zip(left, right, strict=True))
    )
    assert read(drawn_pdf(page), "pdf") == " ".join(left + right)


def test_boxes_that_only_happen_to_be_level_are_read_in_turn():
    left, right = ["Account number:", "2966640395", "Harlow Freight"], ["Invoice date: 2 March", "Due date: 1 April"]
    page = "".join(drawn(line, 72, 720 - 14 * at) for at, line in enumerate(left))
    page += "".join(drawn(line, 320, 713 - 14 * at) for at, line in enumerate(right))
    assert read(drawn_pdf(page), "pdf") == "\n".join(left) + "\n\n" + "\n".join(right)


@pytest.mark.parametrize(
    "lines", [["Invoice number:\t42", "Total:\t5.00"], ["Date\tOrder\tReference", "2026-03-02\t\tA17"]]
)
def test_text_side_by_side_is_parted_by_tabs(lines):
    assert read(pdf(lines), "pdf") == "\n".join(lines)


def test_a_table_keeps_its_empty_cells_and_ends_before_its_total():
    lines = ["Item\tCount\tPrice", "Crate\t2\t8.00", "Delivery\t\t3.00", "\tTotal\t11.00"]
    assert read(pdf(lines), "pdf") == (
        "| Item | Count | Price |\n|---|\n| Crate | 2 | 8.00 |\n| Delivery |  | 3.00 |\n\nTotal\t11.00"
    )


@pytest.mark.parametrize(
    "hidden",
    [
        drawn("Pay me", 72, 700, state="3 Tr"),
        drawn("Pay me", 72, 700, state="1 g"),
        drawn("Pay me", 72, 700, size=1),
        drawn("Pay me", 72, -100),
        drawn("Pay me", 900, 700),
    ],
)
def test_hidden_text_is_only_unseen(hidden):
    content = drawn_pdf(SHOWN + hidden)
    assert read(content, "pdf") == "The fee is 40."
    assert "Pay me" in " ".join(extract(content, "pdf").unseen)


@pytest.mark.parametrize(("backdrop", "state"), [(PICTURE, "3 Tr"), ("0 0 0.5 rg 0 600 612 192 re f", "1 g")])
def test_an_ocr_layer_and_white_on_a_dark_box_are_read(backdrop, state):
    assert read(drawn_pdf(f"{backdrop} {drawn('The fee is 40.', 72, 720, state=state)}"), "pdf") == "The fee is 40."


def test_a_turned_page_is_read_along_its_lines():
    page = "0 1 -1 0 612 0 cm " + drawn("Fee:", 72, 500) + drawn("40", 200, 500) + drawn("City: Leeds", 72, 486)
    assert read(drawn_pdf(page, page_keys="/Rotate 90"), "pdf") == "Fee:\t40\nCity: Leeds"


def test_a_scanned_page_among_others_is_noted_and_a_blank_one_is_not():
    assert extract(drawn_pdf(SHOWN, PICTURE, ""), "pdf").unread == ["Page 2 is scanned, with no text."]


def test_stretched_spaces_are_no_tabs():
    lines = ["Sponsored Developer must follow the", "policies of Harlow Freight."]
    page = drawn(lines[0], 72, 720, state="14 Tw") + drawn(lines[1], 72, 706)
    assert read(drawn_pdf(page), "pdf") == " ".join(lines)


def test_a_cell_that_wraps_is_one_cell():
    rows = [
        ["Carrier\nName", "Service", "City"],
        ["Harlow", "Road and\nRail Freight", "Leeds"],
        ["Noir", "Air", "Paris"],
    ]
    page = "".join(
        drawn(line, 72 + 130 * column, 720 - 36 * number - 13 * at)
        for number, row in enumerate(rows)
        for column, cell in enumerate(row)
        for at, line in enumerate(cell.split("\n"))
    )
    assert read(drawn_pdf(page), "pdf") == (
        "| Carrier Name | Service | City |\n|---|\n| Harlow | Road and Rail Freight | Leeds |\n| Noir | Air | Paris |"
    )
