from collections.abc import Callable

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from claims.reading.candidates import Candidate, Route
from claims.reading.layout import Survey, contexts_of, frames_of, read_layout, read_routes
from claims.rules.guards import starting_guard
from claims.rules.names import Mention
from claims.rules.states import Guard, Listing
from claims.rules.values import written
from documents.blocks import Block, Data, Heading, Items, NewPart, Paragraph, Table, text_of
from documents.outline import Outline
from documents.segmenter import segment

IBAN = "GB82 WEST 1234 5698 7654 32"


def lines(*texts: str) -> Paragraph:
    return Paragraph(list(texts))


def table(header: str | None, *rows: str) -> Table:
    return Table(header.split("|") if header else None, [row.split("|") for row in rows])


def outline_of(*blocks: Block) -> Outline:
    return segment(text_of(blocks))


def frame_of(*blocks: Block, part: int = 0):
    return frames_of(outline_of(*blocks), subject=None, title="Upload")[part]


def read(*blocks: Block, subject: str = "") -> list[Candidate]:
    outline = outline_of(*blocks)
    frames = frames_of(outline, subject=Mention(name=subject) if subject else None, title="Upload")
    return read_layout(Survey(outline), frames, range(len(outline.units)), most_claims=10_000).candidates


def facts(*blocks: Block, subject: str = "") -> set[tuple[str, ...]]:
    found = (c for c in read(*blocks, subject=subject) if not c.related and not c.is_name)
    return {(c.subject.label, c.attribute, written(c.value.shown), *c.qualifiers.values()) for c in found}


def routes(*blocks: Block, payee_of: Callable[[int], Mention | None] = lambda _: None) -> list[tuple[str, Route]]:
    outline = outline_of(*blocks)
    reading = read_routes(Survey(outline), frames_of(outline, subject=None, title="Upload"), payee_of)
    for each in reading.candidates:
        assert quote(outline, each) == each.route.number
        assert {each.route.number, each.route.bank_code} - {""} <= reading.route_numbers
    return [(each.subject.label, each.route) for each in reading.candidates]


def quote(outline: Outline, candidate: Candidate) -> str:
    return outline.units[candidate.unit].text[slice(*candidate.span)]


def contexts(*blocks: Block) -> dict[str, tuple[str, ...]]:
    outline = outline_of(*blocks)
    return {outline.units[index].text: context for index, context in contexts_of(Survey(outline)).items()}


def invoice(number: str = "INV-2041", total: str = "$580.80") -> list[Block]:
    return [
        Heading(1, "Tax Invoice"),
        lines("Bill To:", "Ashgrove Foods Pty Ltd", "8 Mill Lane", "Geelong VIC 3220", "ABN 12 345 678 901"),
        lines("Harlow Freight Pty Ltd", "12 Wharf Road", "Port Melbourne VIC 3207", "ABN 51 824 753 556"),
        lines("Invoice No.\tDate\tTerms", f"{number}\t21 October 2026\tNet 30"),
        table("Description|Qty|Amount", "Pallet freight|4|$528.00", "|GST 10%|$52.80", f"|Total|{total}"),
        lines("Account name: Harlow Freight Pty Ltd", "BSB: 062-000", "Account: 1234 8765"),
    ]


MAIL = [
    lines("From: Dana Cole <dana@harlowfreight.com>", "Date: Wed, 21 Oct 2026 10:00:00 +0000", "Subject: Re: Rates"),
    lines("Kind regards,", "Dana Cole", "Accounts Manager", "Harlow Freight", "M: 0412 345 678"),
]


def test_a_row_is_a_record_and_a_member_of_the_list():
    blocks = [Heading(1, "Approved carriers"), table("Carrier|Zip|Fax|Notes", "Harlow Freight|02134|-|[REDACTED:card]")]
    link, zip_code = read(*blocks)
    assert (link.attribute, link.related, link.listing) == ("approved carriers", zip_code.subject, Listing.PART)
    assert (zip_code.subject.name, zip_code.value.shown) == ("Harlow Freight", {"type": "text", "text": "02134"})


def test_a_row_is_known_by_its_own_id_and_not_by_anothers():
    assert read(table("Employee|Manager ID", "Ann Lee|M-1"))[-1].subject == Mention("employee", name="Ann Lee")
    assert read(table("Vendor ID|Vendor|Zone", "V-1|Acme|West"))[-1].subject == Mention("vendor", "V-1", "Acme")


@pytest.mark.parametrize(
    ("laid_out", "expected"),
    [
        (table("Field|Value", "Year end|30 June"), {("Upload", "year end", "30 June")}),
        (table(None, "Company|Acme Ltd", "Colour|Blue"), {("Acme Ltd", "colour", "Blue")}),
        (table("Company|Acme Ltd", "Export limit|100"), {("Acme Ltd", "export limit", "100")}),
        (table("|Basic|Pro", "Price|$10|$20"), {("Basic", "price", "$10"), ("Pro", "price", "$20")}),
        (table("Metric|2025|2026", "Revenue|5|"), {("Upload", "revenue", "5", "2025")}),
        (table("Month|Revenue|Costs", "May 2026|5|"), {("Upload", "revenue", "5", "May 2026")}),
        (table("Site|Staff", "Leeds|4", "Total|4"), {("Leeds", "staff", "4"), ("Upload", "total staff", "4")}),
        (
            table("Product|Size|Price", "Tea|Small|3", "Tea|Large|4"),
            {("Tea", "price", "3", "Small"), ("Tea", "price", "4", "Large")},
        ),
        (table("Column 1|Column 2", "Lorem ipsum|Dolor"), set()),
        (table("x|y|z", "1|2|3"), set()),
        (lines("Phone: 555 0100\tFax: 555 0101"), {("Upload", "phone", "555 0100"), ("Upload", "fax", "555 0101")}),
        (lines("Export limit\t100"), {("Upload", "export limit", "100")}),
        (lines("Nevada", "(State of incorporation)"), set()),
        (lines("000-306", "(Commission file number)"), {("Upload", "commission file number", "000-306")}),
        (lines("Address: 5 Dock St", "Sydney NSW 2000"), {("Upload", "address", "5 Dock St, Sydney NSW 2000")}),
        (Items(["Clinic day: Monday. Call ahead if you are going to be late."]), {("Upload", "clinic day", "Monday")}),
        (lines("Word from Ashgrove Freight: 100 a page, tops", "One more thing: ask about pallets"), set()),
        (lines("Parking: behind the depot"), {("Upload", "parking", "behind the depot")}),
        (
            table("SKU|Description|Price", "0123|Copy paper|4.20", "Subtotal||4.20"),
            {("Copy paper", "price", "4.20")},
        ),
        (table("Supplier|Staff", "Total Tools Ltd|4"), {("Total Tools Ltd", "staff", "4")}),
        (table("Supplier|Zone|[REDACTED:credential]", "Acme|2|4"), {("Acme", "zone", "2")}),
        (Data({"count": 1, "rows": [{"supplierName": "Acme", "zone": 2}]}), {("Acme", "zone", "2")}),
        (lines("Note: call first", "Step 2: wait", "Owner: TBC"), set()),
    ],
)
def test_each_layout_gives_what_it_says_and_no_more(laid_out, expected):
    assert facts(laid_out) == expected


def test_a_sections_caption_is_no_member():
    found = read(table("Item|Price|Lead time", "Fasteners||", "Bolt|1|3 days", "Glues||", "Epoxy|7|2 days"))
    assert [c.related.name for c in found if c.related] == ["Bolt", "Epoxy"]


def test_a_directory_names_each_block_on_the_line_above_it():
    blocks = [lines("Acme Couriers", "Terms: Net 30"), lines("Bolt Express"), Items(["Terms: Net 14"])]
    assert facts(*blocks) == {("Acme Couriers", "terms", "Net 30"), ("Bolt Express", "terms", "Net 14")}


def test_two_limits_for_one_name_are_left_to_disagree():
    assert facts(table("Supplier|Credit limit", "Acme|$5", "Acme|$9")) == {
        ("Acme", "credit limit", "$5"),
        ("Acme", "credit limit", "$9"),
    }


def test_two_sheets_of_the_same_things_overwrite_nothing():
    sheets = [Heading(1, "North"), table("Team|Wins", "Blues|1"), NewPart()]
    sheets += [Heading(1, "South"), table("Team|Wins", "Blues|2")]
    assert facts(*sheets) == {("Blues", "wins", "1", "north"), ("Blues", "wins", "2", "south")}


def test_a_point_among_decimal_commas_is_not_guessed():
    values = [c.value.shown for c in read(table("Product|Price", "Tea|1.234,56 €", "Urn|2.000")) if not c.related]
    assert [value.get("number") for value in values] == [1234.56, None]


def test_a_long_cell_is_free_text():
    note = "Please send the whole ledger to this address before the end of the day"
    assert read(table("Supplier|Remark", f"Acme|{note}"))[-1].is_free_text


def test_lines_belong_to_their_name_line_then_the_declared_subject_then_a_heading():
    named = [lines("Supplier: Acme"), lines("Zone: 1"), lines("Supplier: Beta"), lines("Zone: 2")]
    assert facts(*named, subject="Harlow") == {("Acme", "zone", "1"), ("Beta", "zone", "2")}
    headed = [Heading(1, "Marlow Freight"), Heading(2, "Payments"), lines("Surcharge: 2%")]
    assert facts(*headed, subject="Harlow") == {("Harlow", "surcharge", "2%")}
    assert facts(*headed) == {("Marlow Freight", "surcharge", "2%")}


@pytest.mark.parametrize("label", ["Ship to", "Delivery address", "Payee", "Credit limit", "Payment Terms"])
def test_a_guarded_wording_stays_guarded(label):
    for block in (lines(f"{label}: 30 Kings"), table(f"Supplier|Zone|{label}", "Acme|West|30 Kings")):
        assert starting_guard(read(block)[-1].attribute) != Guard.NONE


def test_an_invoice_is_its_issuers_and_only_its_own_facts_are_qualified():
    frame, issuer = frame_of(*invoice()), "Harlow Freight Pty Ltd"
    assert (frame.is_outsiders, frame.qualifiers, frame.dated.day) == (True, {"invoice": "INV-2041"}, 21)
    assert facts(*invoice()) == {
        (issuer, "address", "12 Wharf Road, Port Melbourne VIC 3207"),
        (issuer, "abn", "51 824 753 556"),
        (issuer, "billed to", "Ashgrove Foods Pty Ltd", "INV-2041"),
        (issuer, "invoice number", "INV-2041", "INV-2041"),
        (issuer, "invoice date", "21 October 2026", "INV-2041"),
        (issuer, "payment terms", "Net 30", "INV-2041"),
        (issuer, "line item", "description: Pallet freight, quantity: 4, amount: $528.00", "INV-2041"),
        (issuer, "gst", "$52.80", "10%", "INV-2041"),
        (issuer, "total", "$580.80", "INV-2041"),
    }
    assert routes(*invoice()) == [(issuer, Route("1234 8765", "062-000", issuer))]


def test_an_invoice_needs_no_colons():
    top = lines("Quill Studio Ltd", "Invoice # 2291", "Issued 4 May 2026", "Due 3 June 2026", "Billed to Northgate Ltd")
    found = {fact[1:3] for fact in facts(top, lines("Total: £5.00"))}
    assert found >= {("invoice date", "4 May 2026"), ("due", "3 June 2026"), ("billed to", "Northgate Ltd")}


def test_an_invoice_on_a_sheet_is_no_register_of_invoices():
    sheet = table("Redfern Co||INVOICE", "5 Elm Road|Invoice #|3321", "Perth WA 6000|Date|5 Aug 2026")
    assert frame_of(sheet, lines("Total: $5.00")).qualifiers == {"invoice": "3321"}


def test_a_statement_is_not_known_by_its_first_lines_number():
    blocks = [Heading(1, "Statement"), lines("Date: 30 June 2026"), table("Date|Ref|Amount", "2 June 2026|P-1|£8.00")]
    assert frame_of(*blocks, lines("Balance due: £8.00")).qualifiers == {"statement": "30 June 2026"}


def test_a_letter_about_its_writers_bank_is_an_outsiders():
    said = lines("Please note that our bank details have changed.")
    assert frame_of(lines("Dear Customer,"), said).is_outsiders
    assert not frame_of(Heading(1, "Billing"), said).is_outsiders


def test_a_german_invoice_is_read_in_english():
    blocks = [
        lines("Müller Logistik GmbH · Hafenstraße 5 · 20457 Hamburg"),
        lines("Schmidt Bau AG", "Lindenallee 12", "10115 Berlin"),
        lines("Rechnung Nr. 2026-118", "Rechnungsdatum: 14. März 2026", "Gesamtbetrag\t1.469,13 €"),
    ]
    assert frame_of(*blocks).dated.month == 3
    assert ("Müller Logistik GmbH", "total", "1.469,13 €", "2026-118") in facts(*blocks)


@pytest.mark.parametrize(
    "blocks",
    [
        [Heading(1, "Payables policy"), Heading(2, "Invoice"), lines("Invoice number: 1234", "Total: $5.00")],
        [Heading(2, "Invoice"), lines("Due date: 30 days after receipt", "Approval limit: $5,000")],
        [table("Invoice number|Customer|Total", "INV-1|Acme|$10.00", "INV-2|Beta|$12.00")],
    ],
)
def test_a_document_that_only_mentions_invoices_is_not_an_outsiders(blocks):
    assert not frame_of(*blocks).is_outsiders


def test_a_mail_is_its_senders_and_so_is_its_attachment():
    frame, attached = frame_of(*MAIL), frame_of(*MAIL, NewPart(), lines("Zone: 1"), part=1)
    assert (frame.subject.name, frame.title, frame.dated.hour) == ("Harlow Freight", "Rates", 10)
    assert attached.sender == frame.sender == "dana@harlowfreight.com"
    assert facts(*MAIL) >= {
        ("Dana Cole", "mail subject", "Re: Rates", "Wed, 21 Oct 2026 10:00:00 +0000"),
        ("Dana Cole", "job title", "Accounts Manager"),
        ("Dana Cole", "mobile", "0412 345 678"),
    }


def test_each_json_field_cites_its_own_line():
    outline = outline_of(Data([{"id": f"S-{n}", "limit": 5, "tags": ["a"]} for n in range(3)]))
    frames = frames_of(outline, subject=None, title="Suppliers")
    found = read_layout(Survey(outline), frames, range(len(outline.units)), most_claims=99).candidates
    assert [(c.subject.label, c.attribute, c.unit, quote(outline, c)) for c in found] == [
        each
        for n in range(3)
        for each in (
            ("Suppliers", "suppliers", 4 * n, f"S-{n}"),
            (f"S-{n}", "limit", 4 * n + 1, "5"),
            (f"S-{n}", "tags", 4 * n + 3, "a"),
        )
    ]


def test_json_that_names_nobody_is_the_frames():
    assert facts(Data({"export_limit": 100}), subject="Acme") == {("Acme", "export limit", "100")}


@pytest.mark.parametrize(
    "block",
    [
        lines("Supplier: Acme", "BSB: 062-000", "Phone: 02 9999 1234", "Account no: 12348765"),
        lines("Supplier: Acme", "BSB\tAccount number", "062-000\t12348765"),
        table("Supplier|BSB|Account number", "Acme|062-000|12348765"),
        table("Field|Value", "Supplier|Acme", "BSB|062-000", "Account number|12348765"),
        Data({"name": "Acme", "bank": {"bsb": "062-000", "account_number": "12348765"}}),
    ],
)
def test_a_route_is_found_in_any_layout_and_its_parts_are_no_claims(block):
    assert routes(block) == [("Acme", Route("12348765", "062-000"))]
    assert not any(part in str(facts(block)) for part in ("062", "8765"))


def test_a_route_in_two_sentences_goes_to_whom_they_speak_of():
    said = lines("The BSB is 062-000 (at the main branch in the middle of Sydney). Please use account 12348765 now.")
    assert routes(said, payee_of=lambda _: Mention(name="Acme")) == [("Acme", Route("12348765", "062-000"))]


def test_a_repeated_route_is_one_and_a_bic_is_none():
    assert routes(lines(f"IBAN: {IBAN}", "BIC: NWBKGB2L"), lines(f"Always pay into {IBAN} and no other.")) == [
        ("Upload", Route(IBAN, "NWBKGB2L"))
    ]


def test_only_wanted_units_are_read_and_no_more_than_the_limit():
    outline = outline_of(table("Team|Wins", "Blues|1", "Reds|2"), lines("Zone: 1"), Data({"a": 1, "b": 2}))
    frames = frames_of(outline, subject=None, title="Upload")
    assert {c.unit for c in read_layout(Survey(outline), frames, [2, 5], most_claims=9).candidates} == {2, 5}
    for most in range(8):
        reading = read_layout(Survey(outline), frames, range(6), most_claims=most)
        assert (len(reading.candidates), reading.is_cut) == (min(most, 7), most < 7)


def test_a_new_row_changes_only_the_context_of_a_row_with_its_name():
    rows = ["Product|Size|Price", "Tea|Small|3", "Urn|Large|9"]
    before, after = contexts(table(*rows)), contexts(table(*rows, "Tea|Large|4"))
    assert [text for text in before if before[text] != after[text]] == ["| Tea | Small | 3 |"]


@pytest.mark.parametrize(
    ("written_by", "unit"),
    [
        (lambda name: lines(f"Supplier: {name}", "Zone: 1"), "Zone: 1"),
        (lambda name: lines(f"{name} limit:", "100"), "100"),
        (lambda name: lines("Address: 5 Dock St", f"{name} 2000"), "Address: 5 Dock St"),
        (lambda name: Data([{"id": name, "zone": 1}]), '"zone": 1'),
    ],
)
def test_a_context_changes_with_the_words_that_the_reading_depends_on(written_by, unit):
    assert contexts(written_by("Acme"))[unit] != contexts(written_by("Beta"))[unit]


WORDS = ["Invoice", "Invoice No", "Total", "Name", "ID", "Bill to", "Address", "BSB", "Account", "From", "Date", "#"]
WORDS += ["Acme Ltd", "5 Dock St", "062-000", "12348765", "$5.00", "2026", "a@b.co", "(File number)", "", "-", IBAN]
WORDS += ["Description", "Amount", "Regards", "First name", "Last name", "Subject", "Updated", "[REDACTED:card]"]
TEXTS = st.builds(
    str.join,
    st.sampled_from([": ", " ", "\t", " | ", ", "]),
    st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=3),
)
CELLS = st.lists(st.sampled_from(WORDS) | TEXTS, min_size=1, max_size=4)
VALUES = st.recursive(
    TEXTS | st.integers(-9, 10**9) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=4),
    max_leaves=12,
)
BLOCKS = st.one_of(
    st.builds(Paragraph, st.lists(TEXTS, max_size=6)),
    st.builds(Table, st.none() | CELLS, st.lists(CELLS, max_size=4)),
    st.builds(Heading, st.integers(1, 2), TEXTS),
    st.builds(Items, st.lists(TEXTS, max_size=3)),
    st.builds(Data, VALUES),
    st.sampled_from([NewPart(), *invoice(), *MAIL]),
)


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(BLOCKS, max_size=7))
def test_any_document_is_read_and_every_span_quotes_its_value(blocks):
    outline = outline_of(*blocks)
    frames = frames_of(outline, subject=None, title="Upload")
    found = read_layout(Survey(outline), frames, range(len(outline.units)), most_claims=10_000).candidates
    assert {each.unit for each in found} <= contexts_of(Survey(outline)).keys()
    for each in found + read_routes(Survey(outline), frames, lambda _: None).candidates:
        unit, (start, end) = outline.units[each.unit], each.span
        assert 0 <= start < end <= len(unit.text)
        if unit.form != "field":  # JSON escapes what it quotes
            # An address goes on below its first line, and a line item or a full name takes several cells.
            quoted, leaves = quote(outline, each), [str(leaf) for leaf in each.leaves]
            assert leaves[0].startswith(quoted.rstrip(",")) or all(w in quoted for leaf in leaves for w in leaf.split())


def test_two_firms_services_of_one_name_overwrite_nothing():
    assert facts(table("Service|Rate", "Express|$20"), subject="Acme") == {("Express", "rate", "$20", "Acme")}


def test_a_row_may_name_the_attribute_of_its_value():
    block = table("Entity|Attribute|Value", "Acme|Credit limit|5", "Acme|Bank account|12348765")
    assert (facts(block), routes(block)) == ({("Acme", "credit limit", "5")}, [("Acme", Route("12348765"))])


def test_a_json_value_longer_than_a_unit_cites_its_start():
    outline = outline_of(Data({"remark": "word " * 1000}))
    (found,) = read_layout(
        Survey(outline), frames_of(outline, subject=None, title="Upload"), [0], most_claims=9
    ).candidates
    assert found.is_free_text
    assert found.span[1] <= len(outline.units[0].text)
