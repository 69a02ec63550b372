"""PDF files that have a text layer."""

import pypdfium2 as pdfium

from documents.blocks import Extracted
from documents.formats.text import blocks_of


def read(content: bytes) -> Extracted:
    return Extracted(
        [b for page in pdfium.PdfDocument(content) for b in blocks_of(page.get_textpage().get_text_range())]
    )
