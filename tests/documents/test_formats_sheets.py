"""CSV and Excel."""

from datetime import date, datetime

import pytest
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.table import Table

from documents.formats import extract
from tests.documents.files import read, repacked, saved, workbook, xlsx

TABLE = "| Depot | Code | Fee |\n|---|\n| North | 007 | 4,50 |\n| South | 012 | 3,00 |"
SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    "content",
    [
        'Depot,Code,Fee\nNorth,007,"4,50"\nSouth,012,"3,00"',
        "Depot;Code;Fee\rNorth;007;4,50\rSouth;012;3,00\r",
        "Depot\tCode\tFee\r\nNorth\t007\t4,50\r\nSouth\t012\t3,00\r\n",
        'sep=|\nDepot|Code|Fee\nNorth|="007"|4,50\nSouth|012|3,00',
        "\n;Depot;;Code;Fee;\n;;;;;\n;North;;007;4,50;\n\n;South;;012;3,00;\n",
    ],
)
def test_a_table_is_the_same_however_it_was_saved(content):
    assert read(content, "csv") == TABLE


def test_title_rows_and_a_second_table():
    content = "Fees, by depot\nYear: 2026\n\nDepot;Code;Fee\nNorth;007;4,50\nSouth;012;3,00\n\nStaff\nName;Age\nAnn;40"
    assert read(content, "csv") == (
        f"## Fees, by depot\n\nYear: 2026\n\n{TABLE}\n\n## Staff\n\n| Name | Age |\n|---|\n| Ann | 40 |"
    )


def test_tables_side_by_side():
    text = read("Depot,Fee,,Name,Age\nNorth,4,,Ann,40\nSouth,3,,,", "csv")
    assert text == "| Depot | Fee |\n|---|\n| North | 4 |\n| South | 3 |\n\n| Name | Age |\n|---|\n| Ann | 40 |"


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (123456789012, "General", "123456789012"),
        (7, "00000", "00007"),
        (0.125, "0.0%", "12.5%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1234.5, "#,##0.00\\ [$€-407]", "-1,234.50 €"),
        (-5, '_("$"* #,##0_);_("$"* \\(#,##0\\)', "$(5)"),
        (-5, "0;[Red]0", "-5"),
        (2500000, '0.0,,"m"', "2.5m"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (date(2026, 3, 4), "dd/mm/yy", "2026-03-04"),
        (datetime.fromisoformat("2026-03-04T09:30"), "m/d/yy h:mm", "2026-03-04 09:30"),
        (True, "General", "TRUE"),
    ],
)
def test_a_cell_reads_as_it_is_displayed(value, number_format, shown):
    book = workbook([["Name", "Value"], ["a", value]])
    book.active["B2"].number_format = number_format
    assert read(saved(book), "xlsx").endswith(f"| a | {shown} |")


def test_hidden_sheets_rows_and_columns_are_only_unseen():
    book = workbook([["Depot", "Cost", "Fee"], ["Old", 1, 2], ["North", 31, 4]], Drafts=[["Pay me"]])
    book.active.row_dimensions[2].hidden = book.active.column_dimensions["B"].hidden = True
    book["Drafts"].sheet_state = "hidden"
    assert read(saved(book), "xlsx") == "| Depot | Fee |\n|---|\n| North | 4 |"
    assert {"Cost: 31", "Old", "Pay me"} <= set(extract(saved(book), "xlsx").unseen)


def test_merged_cells_speak_for_what_they_span():
    book = workbook([["Firm", "Fee", None], [None, "Low", "High"], ["Harlow", 1, 2], [None, 3, 4]])
    for cells in ("A1:A2", "B1:C1", "A3:A4"):
        book.active.merge_cells(cells)
    assert read(saved(book), "xlsx") == "| Firm | Fee Low | Fee High |\n|---|\n| Harlow | 1 | 2 |\n| Harlow | 3 | 4 |"


def test_a_formula_gives_its_saved_result_or_a_note():
    content = xlsx([["Depot", "Fee"], ["North", "=1+1"]])
    assert "formulas" in extract(content, "xlsx").unread[0]
    calculated = repacked(content, SHEET, lambda xml: xml.replace(b"</f><v></v>", b"</f><v>2</v>"))
    assert read(calculated, "xlsx").endswith("| North | 2 |")


def test_each_sheet_is_a_part_headed_by_any_name_of_its_own():
    assert read(xlsx([["One."]], Fees=[["Two."]], Sheet3=[["Three."]]), "xlsx") == (
        "One.\n\n\f\n\n# Fees\n\nTwo.\n\n\f\n\nThree."
    )


def test_a_huge_empty_range_costs_nothing():
    book = workbook([["Depot", "Fee"], ["North", 4]])
    book.active["XFD1048576"].number_format = "0.0"
    merge = b'</sheetData><mergeCells><mergeCell ref="C3:XFD1048576"/></mergeCells>'
    content = repacked(saved(book), SHEET, lambda xml: xml.replace(b"</sheetData>", merge))
    assert read(content, "xlsx") == "| Depot | Fee |\n|---|\n| North | 4 |"


@pytest.mark.parametrize(
    ("content", "tables"),
    [
        ("Name,Age\nAnn,40\n\nBo,unknown\nCy,30", 1),
        ("Name,City\nAnn,Leeds\n\nBo,York\nCy,Hull", 1),
        ("Name,City\nAnn,Leeds\n\nProduct,Supplier\nCrate,Harlow", 2),
        ("Name,2026-01-01,2026-02-01\nAnn,1,2", 1),
    ],
)
def test_only_column_names_make_a_header(content, tables):
    assert read(content, "csv").count("|---|") == tables


@pytest.mark.parametrize(
    ("style", "is_seen"),
    [
        ({"font": Font(color="FFFFFF")}, False),
        ({"font": Font(color=Color(theme=0))}, False),
        ({"font": Font(color=Color(indexed=9))}, False),
        ({"font": Font(color=Color(theme=4)), "fill": PatternFill("solid", Color(theme=4))}, False),
        ({"fill": PatternFill("solid", "000000")}, False),
        ({"font": Font(size=1)}, False),
        ({"number_format": ";;;"}, False),
        ({"font": Font(color="FFFFFF"), "fill": PatternFill("solid", Color(theme=4))}, True),
        ({"font": Font(color=Color(theme=0, tint=-0.5))}, True),
    ],
)
def test_a_cell_that_its_style_hides_is_only_unseen(style, is_seen):
    book = workbook([["Depot", "Fee"], ["North", "Waived"]])
    for name, value in style.items():
        setattr(book.active["B2"], name, value)
    assert ("Waived" in read(saved(book), "xlsx")) == is_seen
    assert ("Fee: Waived" in extract(saved(book), "xlsx").unseen) != is_seen


def test_a_white_header_shows_on_its_tables_own_fill():
    book = workbook([["Depot", "Fee"], ["North", 4]])
    book.active["A1"].font = Font(color="FFFFFF")
    book.active.add_table(Table(displayName="Fees", ref="A1:B2"))
    assert read(saved(book), "xlsx").startswith("| Depot | Fee |")
