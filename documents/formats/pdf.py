"""PDF files that have a text layer."""

import threading
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.blocks import Extracted
from documents.formats import limits
from documents.formats.errors import Unreadable
from documents.formats.pdf_flow import blocks_of
from documents.formats.pdf_layout import Line, lines_of
from documents.formats.pdf_margins import without_running_lines
from documents.formats.pdf_page import Page

_PDFIUM = threading.Lock()  # it is not safe for threads, even on different files
_MOST_TRAILING_BYTES = 100_000
_MOST_PAGES_NAMED = 20


def read(content: bytes) -> Extracted:
    if b"%%EOF" not in content.rstrip(b"\0")[-_MOST_TRAILING_BYTES:]:
        raise Unreadable("The PDF is cut short (truncated): its end is missing.")
    extracted = Extracted()
    with _PDFIUM, closing(_open(content)) as document:
        pages = _pages(document, extracted)
    extracted.blocks = blocks_of(without_running_lines(pages))
    return extracted


def _open(content: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("The PDF is encrypted. Save a copy without its password.") from None
        raise Unreadable("The PDF is damaged or cut short (truncated), and cannot be opened.") from None


def _pages(document: pdfium.PdfDocument, extracted: Extracted) -> list[list[Line]]:
    limits.PAGES.spend(len(document))
    extracted.unseen += document.get_metadata_dict(skip_empty=True).values()
    if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
        document.init_forms()
    pages, scanned, garbled = [], [], []
    for index in range(len(document)):
        with closing(Page(document, index)) as page:
            spans = page.spans()
            extracted.unseen += page.unseen
            if page.is_garbled:
                garbled.append(index + 1)
            elif page.is_a_picture(spans):
                scanned.append(index + 1)
            pages.append([] if page.is_garbled else lines_of(spans))
    if scanned and (len(scanned) == len(pages) or not any(pages)):
        raise Unreadable("The PDF is scanned: its pages are pictures with no text. Run OCR on it first.")
    if garbled and not any(pages):
        raise Unreadable("The PDF's fonts do not say which letters they draw. Run OCR on it first.")
    extracted.unread += _note(scanned, "scanned, with no text") + _note(garbled, "set in fonts that name no letters")
    return pages


def _note(numbers: list[int], cause: str) -> list[str]:
    more = len(numbers) - _MOST_PAGES_NAMED
    named = ", ".join(map(str, numbers[:_MOST_PAGES_NAMED])) + (f" and {more} more" if more > 0 else "")
    return [f"Page {named} is {cause}." if len(numbers) == 1 else f"Pages {named} are {cause}."] if numbers else []
