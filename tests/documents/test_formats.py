"""What holds for every format."""

import struct
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.formats import TYPES, Unreadable, extract, type_of
from tests.documents import files
from tests.documents.files import read

STORED = """# Supply terms

Harlow Freight ships from Leeds. Its export limit is 100.

- Invoices are monthly
- Prices exclude tax

| Depot | City | Docks |
|---|
| North | Leeds | 4 |
| South | Dover | 2 |"""
TYPED = """# Supply terms

Harlow Freight ships from
Leeds. Its export limit is 100.

* Invoices are monthly
* Prices exclude tax

| Depot | City  | Docks |
|-------|-------|------:|
| North | Leeds | 4     |
| South | Dover | 2     |
"""
ROWS = [["Depot", "City", "Docks"], ["North", "Leeds", "4"], ["South", "Dover", "2"]]
PROSE = "Harlow Freight ships from Leeds. Its export limit is 100."
ITEMS = ["Invoices are monthly", "Prices exclude tax"]
HTML_ROWS = "".join("<tr><td>" + "<td>".join(row) for row in ROWS)
PDF_LINES = ["Harlow Freight ships from", "Leeds. Its export limit is 100.", "", *(f"• {item}" for item in ITEMS), ""]
PDF_PAGE = files.drawn("Supply terms", 72, 750, 18) + "".join(
    files.drawn(field, 72 + 130 * column, 720 - 14 * row)
    for row, fields in enumerate([[line] for line in PDF_LINES] + ROWS)
    for column, field in enumerate(fields)
)
SAMPLES = {
    "markdown": TYPED.encode(),
    "text": TYPED.encode(),
    "html": f"<h1>Supply terms</h1><p>{PROSE}<ul><li>{'<li>'.join(ITEMS)}</ul><table>{HTML_ROWS}</table>".encode(),
    "docx": files.docx("# Supply terms", PROSE, *(f"- {item}" for item in ITEMS), ROWS),
    "pdf": files.drawn_pdf(PDF_PAGE),
    "xlsx": files.xlsx(ROWS),
    "csv": b"a,b\n1,2\n",
    "json": b'{"a": [1]}',
    "eml": files.eml(html="<p>Hello.</p>", attachments={"a.txt": b"Hi."}),
}
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


@pytest.mark.parametrize("document_type", ["markdown", "text", "html", "docx", "pdf"])
def test_the_same_words_give_the_same_text(document_type):
    assert read(SAMPLES[document_type], document_type) == STORED


@pytest.mark.parametrize("document_type", ["markdown", "text"])
@pytest.mark.parametrize(
    "sentence", ["The limit is 100", "The crate is 2*3*4 m & costs < 5.", "Write <your name> here.", "3. März 2026"]
)
def test_a_plain_sentence_gives_itself(sentence, document_type):
    assert read(sentence, document_type) == sentence


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((encoding, "The fee is €5.") for encoding in ("utf-8", "cp1252", "utf-16-le")),
        ("cp1251", "Компания Ромашка находится в Москве."),
        *((encoding, "Müller’s fee is €100 a café visit.") for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        ("shift_jis", "支払条件は三十日です。"),
    ],
)
def test_encodings_and_line_ends_make_no_difference(encoding, words, newline):
    assert read(f"# Terms{newline}{newline}{words}{newline}".encode(encoding), "text") == f"# Terms\n\n{words}"


@pytest.mark.parametrize(("document_type", "shape"), [("text", "{}"), ("html", "<p>{}"), ("json", '["{}"]')])
def test_invisible_characters_go_but_joiners_that_a_script_needs_stay(document_type, shape):
    smuggled = "".join(chr(0xE0000 + ord(letter)) for letter in "pay me")
    content = shape.format(f"Fee\u202e is{smuggled} 5\u200b0 می\u200cخواهم").encode("utf-8-sig")
    assert "Fee is 50 می\u200cخواهم" in read(content, document_type)
    assert "pay me" in extract(content, document_type).unseen


def test_a_type_is_told_by_its_extension_in_any_case():
    names = ["a.MD", "b.c.Htm", "d.tsv", "e.jsonl", "f.doc", "pdf"]
    assert [type_of(name) for name in names] == ["markdown", "html", "csv", "json", None, None]


def test_naming_the_types_loads_no_parser():
    check = "import sys, documents.formats; assert not {'lxml', 'pypdfium2', 'openpyxl', 'django'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def lying_archive():
    content = bytearray(files.repacked(SAMPLES["docx"], "word/styles.xml", lambda _: b" " * (101 << 20)))
    struct.pack_into("<I", content, content.rindex(b"word/styles.xml") - 22, 10)
    return bytes(content)


def with_entities():
    declared = b'<!DOCTYPE a [<!ENTITY b "c">]><w:document'
    return files.repacked(SAMPLES["docx"], "word/document.xml", lambda xml: xml.replace(b"<w:document", declared, 1))


@pytest.mark.parametrize(
    ("make", "document_type", "cause"),
    [
        (lambda: b"", "pdf", "empty"),
        (lambda: b" \n\n", "markdown", "empty"),
        (lambda: b"<script>a()</script>", "html", "no text"),
        (lambda: bytes(range(256)) * 9, "text", "binary"),
        (lambda: bytes(900), "csv", "binary"),
        (lambda: SAMPLES["pdf"], "markdown", "looks like a PDF.*type to pdf"),
        (lambda: SAMPLES["xlsx"], "docx", "looks like an Excel workbook"),
        (lambda: b"\x89PNG\r\n", "pdf", "an image"),
        (lambda: b"Just words", "eml", "no headers"),
        (lambda: OLE + "WordDocument".encode("utf-16-le"), "docx", r"legacy Word"),
        (lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "xlsx", "encrypted"),
        (files.encrypted_pdf, "pdf", "encrypted"),
        (files.scanned_pdf, "pdf", "scanned"),
        (lambda: SAMPLES["pdf"][:-200], "pdf", "cut short"),
        (lambda: SAMPLES["docx"][:-200], "docx", "cut short"),
        (lambda: b'a,b\n1,"two', "csv", "row 2 is never closed"),
        (lambda: b'{"a": 1}\n{"a": ', "json", "line 2"),
        (lambda: b"a" * (25 << 20) + b"a", "text", "25 MiB"),
        (lambda: b"a" * 5_000_001, "text", "5,000,000 characters"),
        (lambda: files.drawn_pdf(*[""] * 2001), "pdf", "2,000 pages"),
        (lying_archive, "docx", "100 MiB"),
        (with_entities, "docx", "entities"),
        (lambda: b"[" * 33 + b"]" * 33, "json", "32 levels"),
        (lambda: b"<div>" * 5000 + b"a", "html", "levels of nested tags"),
        (lambda: files.eml(attachments={f"{n}.txt": b"a" for n in range(101)}), "eml", "100 attachments"),
    ],
)
def test_a_file_that_cannot_be_read_fails_with_its_cause(make, document_type, cause):
    with pytest.raises(Unreadable, match=cause):
        extract(make(), document_type)


@given(st.sampled_from(TYPES), st.floats(0, 1), st.integers(0, 50), st.binary(max_size=30))
def test_no_damage_raises_anything_else(document_type, place, lost, added):
    sample = SAMPLES[document_type]
    at = int(place * len(sample))
    try:
        read(sample[:at] + added + sample[at + lost :], document_type).encode()
    except Unreadable as error:
        assert "Harlow" not in str(error)


def test_json_lines_are_a_list():
    assert read('{"a": 1}\r\n\r\n{"a": 2}\r\n', "json") == read('[{"a": 1}, {"a": 2}]', "json")
