"""Small files of each format, made in memory."""

import io
import zipfile
from email.message import EmailMessage

import docx as python_docx
import openpyxl
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from documents.blocks import text_of
from documents.formats import extract

PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"  # fills a PDF page


def read(content, document_type):
    """The stored text of a file, given as bytes or as a string."""
    return text_of(extract(content.encode() if isinstance(content, str) else content, document_type).blocks)


def pdf(*pages):
    """Each page is a list of lines. Tabs part columns, and an empty line is a gap."""
    return drawn_pdf(
        *(
            "\n".join(
                drawn(field, 72 + 130 * column, 720 - 14 * row)
                for row, line in enumerate(lines)
                for column, field in enumerate(line.split("\t"))
                if field
            )
            for lines in pages
        )
    )


def drawn(text, x, y, size=11, state=""):
    """PDF operators that draw the text. `state` is more of them, such as "1 g" for white."""
    return f"q BT {state} /F {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET Q "


def drawn_pdf(*pages, trailer="", page_keys=""):
    """Each page is its operators."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R "
            f"/Resources << /Font << /F 3 0 R >> >> {page_keys} >>",
            f"<< /Length {len(page)} >>\nstream\n{page}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode()


def scanned_pdf():
    return drawn_pdf(PICTURE)


def encrypted_pdf():
    key = "<" + "ab" * 32 + ">"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key} >> /ID [<01> <01>]"
    return drawn_pdf(drawn("Locked", 72, 720), trailer=lock)


def docx(*parts, header="", footer=""):
    """Each part is a paragraph, "# a heading", "- an item", a table's rows, or a "<w:p>" in Word's own XML."""
    document = python_docx.Document()
    for part in parts:
        if isinstance(part, list):
            table = document.add_table(len(part), len(part[0]))
            for row, texts in zip(table.rows, part, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        elif part.startswith("<w:"):
            document.element.body.sectPr.addprevious(parse_xml(f"<w:body {nsdecls('w')}>{part}</w:body>")[0])
        elif part.startswith("#"):
            document.add_heading(part.lstrip("# "), part.index(" "))
        else:
            document.add_paragraph(part.removeprefix("- "), "List Bullet" if part.startswith("- ") else None)
    document.sections[0].header.paragraphs[0].text = header
    document.sections[0].footer.paragraphs[0].text = footer
    return saved(document)


def workbook(rows, **sheets):
    """To be changed further, and then `saved`."""
    book = openpyxl.Workbook()
    for name, sheet_rows in {"": rows, **sheets}.items():
        sheet = book.create_sheet(name) if name else book.active
        for row in sheet_rows:
            sheet.append(row)
    return book


def xlsx(rows, **sheets):
    """The first sheet's rows, then any other sheets by name."""
    return saved(workbook(rows, **sheets))


def eml(body="Hello.", *, html=None, attachments=None, sender="Ann Lee <ann@harlow.example>", subject="Terms"):
    """`attachments` maps file names to bytes."""
    mail = EmailMessage()
    mail["From"], mail["To"] = sender, "bo@ashgrove.example"
    mail["Date"], mail["Subject"] = "Mon, 02 Mar 2026 09:00:00 +0000", subject
    mail.set_content(body)
    if html:
        mail.add_alternative(html, subtype="html")
    for name, content in (attachments or {}).items():
        mail.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    return mail.as_bytes()


def saved(document):
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def repacked(content, name, change):
    """The archive with one part changed by a function of its bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return stream.getvalue()
