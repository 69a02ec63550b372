"""The runs of text that can be seen on a PDF page. pdfium is asked once a word, since once a letter is slow."""

import ctypes
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.formats import limits
from documents.formats.pdf_backdrop import Backdrop, Box
from documents.formats.pdf_spans import SOFT_HYPHEN, Span, spans_of

# pdfium marks a hyphen at the end of a line, and leaves out the line break.
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_NO_LETTER = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ufffd]")
_SMALLEST_POINTS = 2.5
_MOST_STAMPED_CHARACTERS = 40  # a scanner's stamp or a page number does not make a picture a page of text


class _Look(NamedTuple):
    size: float
    turns: int
    is_seen: bool


class Page:
    def __init__(self, document: pdfium.PdfDocument, index: int) -> None:
        self.unseen: list[str] = []
        self.is_garbled = False
        self._page = document[index]
        self._read_annotations()
        # Filled-in form fields become page text only when the page is flattened and loaded again.
        if document.formenv and raw.FPDFPage_Flatten(self._page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
            self._page.close()
            self._page = document[index]
        self._text_page = self._page.get_textpage()
        self._handle = self._text_page.raw
        self._bounds: Box = self._page.get_bbox()
        self._backdrop = Backdrop(self._page)
        self._looks: dict[bytes, _Look] = {}
        self._rect = raw.FS_RECTF()

    def close(self) -> None:
        self._page.close()

    def is_a_picture(self, spans: list[Span]) -> bool:
        if sum(len(span.text) for span in spans) > _MOST_STAMPED_CHARACTERS:
            return False
        return self._backdrop.is_bare_scan() if spans else self._backdrop.has_artwork()

    def spans(self) -> list[Span]:
        text = self._text()
        self.is_garbled = len(_NO_LETTER.findall(text)) * 4 > len(text)
        words: list[Span] = []
        hidden: list[str] = []
        last_end = 0
        for start, end, owner in self._words(text):
            word = text[start:end].replace("\ufffe", SOFT_HYPHEN).replace("\x02", SOFT_HYPHEN)
            if span := self._span(word, start, end - 1, owner, start > last_end):
                words.append(span)
            else:
                hidden += [text[last_end:start], word]
            last_end = end
        self.unseen += ["".join(hidden)] if hidden else []
        spans = spans_of(words)
        for span in spans:  # pdfium gives a letter outside the basic plane as two halves
            span.text = span.text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        return spans

    def _text(self) -> str:
        """With one character for each of pdfium's."""
        count = self._text_page.count_chars()
        limits.CHARACTERS.spend(count)
        text: str = self._text_page.get_text_range()
        if len(text) == count:
            return text
        return "".join(chr(min(raw.FPDFText_GetUnicode(self._handle, at), 0x10FFFF)) for at in range(count))

    def _words(self, text: str) -> Iterator[tuple[int, int, bytes]]:
        """Each with the address of the text object that draws it. A word that several draw comes in letters."""
        for word in _WORD.finditer(text):
            start, end = word.span()
            owner = bytes(raw.FPDFText_GetTextObject(self._handle, start))
            if owner == bytes(raw.FPDFText_GetTextObject(self._handle, end - 1)):
                yield start, end, owner
            else:
                yield from (
                    (at, at + 1, bytes(raw.FPDFText_GetTextObject(self._handle, at))) for at in range(start, end)
                )

    def _span(self, word: str, first: int, last: int, owner: bytes, follows_space: bool) -> Span | None:
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._handle, first, rect)
        left, bottom, right, top = rect.left, rect.bottom, rect.right, rect.top
        if last != first:
            raw.FPDFText_GetLooseCharBox(self._handle, last, rect)
            left, bottom, right, top = (
                min(left, rect.left),
                min(bottom, rect.bottom),
                max(right, rect.right),
                max(top, rect.top),
            )
        if not (look := self._looks.get(owner)):
            look = self._looks[owner] = self._look(first, (left, bottom, right, top))
        x, y, page = (left + right) / 2, (bottom + top) / 2, self._bounds
        # A line that overruns the right edge is the fault of its maker's layout, and is kept whole.
        if not look.is_seen or right < page[0] or not page[1] <= y <= page[3]:
            return None
        along = ((left, right, -y), (bottom, top, x), (-right, -left, y), (-top, -bottom, -x))[look.turns % 4]
        return Span(word, *along, look.size, look.turns, first, owner, follows_space)

    def _look(self, at: int, box: Box) -> _Look:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, at, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._handle, at)) * math.hypot(matrix.c, matrix.d)
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        is_seen = size >= _SMALLEST_POINTS and box[0] < self._bounds[2]
        is_seen = is_seen and self._backdrop.shows(raw.FPDFText_GetTextObject(self._handle, at), box)
        return _Look(size, round(turns) % 4 if abs(turns - round(turns)) < 0.15 else 4, is_seen)

    def _read_annotations(self) -> None:
        for at in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note = raw.FPDFPage_GetAnnot(self._page, at)
            self.unseen += filter(None, (_string(note, b"Contents"), _string(note, b"V")))
            raw.FPDFPage_CloseAnnot(note)


def _string(note: Any, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(note, key, None, 0)
    limits.CHARACTERS.spend(size // 2)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(note, key, buffer, size)
    return bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0")
