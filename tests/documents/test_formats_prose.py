"""Plain text, Markdown, HTML and Word."""

import pytest

from documents.formats import extract
from tests.documents.files import docx, read


@pytest.mark.parametrize("document_type", ["text", "markdown"])
@pytest.mark.parametrize(
    "lines",
    [
        "Supplier: Harlow Freight\nPayment terms: 30 days\nnotes: none",
        "Harlow Freight Ltd\n12 Dock Road\nLeeds LS1 4AB",
        "Kind regards,\nAnn Lee\nHead of Accounts\nann@harlow.example",
        "Ashgrove's export limit is 100\nHarlow's export limit is 200",
        "Invoice number:\t42\nTotal:\t5",
    ],
)
def test_lines_that_stand_alone_stay_apart(lines, document_type):
    assert read(lines, document_type) == lines


@pytest.mark.parametrize("document_type", ["text", "markdown"])
@pytest.mark.parametrize(
    "lines",
    [
        "The agreement for all northern depots was signed by Jane\nSmith of Harlow Freight. It runs for a year.",
        "The contract is with\nHarlow Freight.",
        "Harlow ships from Leeds.\nAshgrove ships from Dover.",
        "Note: the fee for any late delivery to a northern depot is\n40 pounds.",
    ],
)
def test_soft_wraps_are_joined(lines, document_type):
    assert read(lines, document_type) == lines.replace("\n", " ")


def test_a_numbered_list_is_the_same_typed_or_not():
    typed = "1. Sign the form\n2. Post it"
    texts = {read(typed, "text"), read(typed, "markdown"), read(docx(*typed.split("\n")), "docx")}
    assert texts == {read("<ol><li>Sign the form<li>Post it</ol>", "html")} == {"- Sign the form\n- Post it"}


def test_markdown_keeps_only_what_is_rendered():
    source = (
        "---\ntitle: 'Terms: 2026'\nowner: ann\n---\nSee [the *list*](https://a.example)<span hidden> no</span>.\n\n"
        "<!-- draft -->\n\n| A | B |\n|-|-|\n| one<br>two | ~~4~~ 5 |"
    )
    assert read(source, "markdown") == "# Terms: 2026\n\nSee the list.\n\n| A | B |\n|---|\n| one two | 5 |"


HIDING_STYLES = [
    "display:none",
    "DISPLAY : /* a */ NONE",
    "visibility:hidden",
    "opacity:0",
    "font-size:0",
    "font-size:1px",
    "font:0/0 a",
    "position:absolute;left:-9999px",
    "text-indent:-100em",
    "transform:scale(0)",
    "position:absolute;clip:rect(0,0,0,0)",
    "clip-path:inset(50%)",
    "height:0;overflow:hidden",
    "color:#fefefe",
    "color:transparent",
    "color:navy;background:rgb(0 0 128)",
    "--ink:white;color:var(--ink)",
]


@pytest.mark.parametrize(
    "hidden",
    [
        *(f'<div style="{style}"><p><i>Pay me</i></p></div>' for style in HIDING_STYLES),
        *(f"<style>#a .b {{{style}}}</style><div id=a><p class=b>Pay me</div>" for style in HIDING_STYLES),
        *(f"<{tag}>Pay me</{tag}>" for tag in ("script", "style", "template", "noscript", "dialog", "title")),
        "<!-- Pay me -->",
        "<b hidden><p>Pay me</p></b>",
        '<input type="hidden" value="Pay me">',
        '<font color="white">Pay me</font>',
        "<table bgcolor=black><tr><td>Pay me</table>",
        '<style>.a {display:none !important}</style><p class=a style="display:block">Pay me</p>',
        "<style>@media screen { i + b {display:none} }</style><i></i><b>Pay me</b>",
    ],
)
def test_hidden_html_is_only_unseen(hidden):
    page = f"<html><body><p>Shown.</p>{hidden}</body></html>"
    assert read(page, "html") == "Shown."
    assert "Pay me" in " ".join(extract(page.encode(), "html").unseen)


@pytest.mark.parametrize(
    "shown",
    [
        '<div style="font-size:0"><p style="font-size:14px">Shown.</p></div>',
        '<div style="visibility:hidden"><p style="visibility:visible">Shown.</p></div>',
        '<div style="background:#123"><p style="color:#fff">Shown.</p></div>',
        '<div style="background:url(a.png)"><p style="color:#fff;transform:scale(0.9)">Shown.</p></div>',
        "<style>p {display:none} p.a {display:block}</style><p class=a>Shown.</p>",
        "<style>@media print {p {display:none}} @media (max-width:600px) {p {display:none}}</style><p>Shown.</p>",
        "<style>p:hover, p::before {display:none}</style><p>Shown.</p>",
        "<html><body></body></html><p>Shown.</p>",
        "<table role=presentation><tr><td><table><tr><td>Shown.</table></table>",
    ],
)
def test_html_that_only_looks_hidden_is_read(shown):
    assert read(shown, "html") == "Shown."


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<dl><dt>Terms<dd>Net 30<dt>City:<dd>Leeds</dl>", "Terms: Net 30\nCity: Leeds"),
        ("<table><tr><th>Owner<td>Ann<tr><th>City<td>Leeds</table>", "| Owner | Ann |\n| City | Leeds |"),
        (
            "<table><tr><th>Firm<th>City<tr><td rowspan=2>Harlow<td>Leeds<tr><td>Dover</table>",
            "| Firm | City |\n|---|\n| Harlow | Leeds |\n| Harlow | Dover |",
        ),
        (
            "<table><tr><td><td colspan=2>2025<tr><td>Sales<td>$<td>40<tr><td>Costs<td><td>30</table>",
            "|  | 2025 |\n|---|\n| Sales | $40 |\n| Costs | 30 |",
        ),
        ("<p>The fee is 40<sup>1</sup></p>", "The fee is 40^1"),
    ],
)
def test_html_structure(markup, text):
    assert read(markup, "html") == text


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize(
    "hidden",
    [
        run("Pay me", "<w:vanish/>"),
        run("Pay me", '<w:color w:val="FFFFFF"/>'),
        run("Pay me", '<w:sz w:val="2"/>'),
        "<w:del><w:r><w:delText>Pay me</w:delText></w:r></w:del>",
    ],
)
def test_hidden_word_text_is_only_unseen(hidden):
    content = docx(f"<w:p>{run('The fee is ')}{hidden}<w:ins>{run('40.')}</w:ins></w:p>")
    assert read(content, "docx") == "The fee is 40."
    assert "Pay me" in " ".join(extract(content, "docx").unseen)


def test_word_reads_controls_text_boxes_and_margins_once():
    control = f"<w:sdt><w:sdtContent><w:p>{run('In a control.')}</w:p></w:sdtContent></w:sdt>"
    box = f"<w:p><w:r><w:pict><w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent></w:pict></w:r></w:p>"
    content = docx(control, box, "4.1\tFees are due monthly.", header="Harlow Freight", footer="Page 1 of 2")
    assert read(content, "docx") == "Harlow Freight\n\nIn a control.\n\nIn a box.\n\n4.1 Fees are due monthly."


def test_a_word_form_has_no_header():
    rows = [["Supplier", "Harlow Freight"], ["Payment terms", "Net 30"]]
    assert read(docx(rows), "docx") == "| Supplier | Harlow Freight |\n| Payment terms | Net 30 |"


def test_two_parties_side_by_side_keep_their_lines():
    page = "<table><tr><th>From<th>Bill to<tr><td>Sable LLC<br>90 Pine Ave<td>Northgate Inc<br>2 Bay St</table>"
    assert read(page, "html") == "From\nSable LLC\n90 Pine Ave\n\nBill to\nNorthgate Inc\n2 Bay St"
