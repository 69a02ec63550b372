"""The runs of text that can be seen on a PDF page. pdfium is asked once a word, since once a letter is slow."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.formats import limits
from documents.formats.pdf_backdrop import Backdrop, Box

SOFT_HYPHEN = "\xad"

# pdfium marks a hyphen at the end of a line, and leaves out the line break.
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_NO_LETTER = re.compile(r"[\x00\x01\x03-\x08\x0e-\x1f\ufffd]")
_SMALLEST_POINTS = 2.5
_MOST_STAMPED_CHARACTERS = 40  # a scanner's stamp or a page number does not make a picture a page of text


@dataclass(slots=True)
class Span:
    """Words that run on. Coordinates are turned so that the text is upright, and y grows downwards."""

    text: str
    left: float
    right: float
    middle: float
    size: float
    turns: int  # quarter turns, or 4 for slanted text such as a watermark
    order: int  # in which it was drawn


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
        spans: list[Span] = []
        hidden: list[str] = []
        last_end, last_owner = 0, b""
        for start, end, owner in self._words(text):
            word = text[start:end].replace("\ufffe", SOFT_HYPHEN).replace("\x02", SOFT_HYPHEN)
            between = text[last_end:start]
            if not (span := self._span(word, start, end - 1, owner)):
                hidden += [between, word]
            elif spans and _runs_on(spans[-1], span, owner == last_owner):
                _extend(spans[-1], span, bool(between))
            else:
                spans.append(span)
            last_end, last_owner = end, owner
        self.unseen += ["".join(hidden)] if hidden else []
        for span in spans:
            if not span.text.isascii():
                span.text = span.text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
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

    def _span(self, word: str, first: int, last: int, owner: bytes) -> Span | None:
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
        return Span(word, *along, look.size, look.turns, first)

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


def _runs_on(span: Span, word: Span, is_same_object: bool) -> bool:
    size = max(span.size, word.size)
    if word.turns != span.turns or abs(word.middle - span.middle) > size / 2 or len(span.text) > 1000:
        return False
    # Justified text stretches its spaces.
    is_prose = word.text[0].islower() and span.text[-1] != ":"
    gap = max(word.left - span.right, span.left - word.right)
    if is_same_object or is_prose:
        return gap < size * (1.5 if is_same_object and is_prose else 1.25)
    is_wide = len(span.text) > 20 or span.right - span.left > 0.59 * size * len(span.text)  # as a typewriter's is
    return gap < size * (0.8 if is_wide else 0.5)


def _extend(span: Span, word: Span, is_spaced: bool) -> None:
    is_raised = word.size < span.size * 0.8 and word.middle < span.middle - span.size / 8
    is_note = is_raised and word.text.isdigit() and not re.search(r"\^\d+$", span.text[-4:])
    is_apart = is_spaced or word.left - span.right > span.size / 4
    span.text += (" " if is_apart else "^" if is_note else "") + word.text
    span.left, span.right = min(span.left, word.left), max(span.right, word.right)
    if len(word.text) * 2 > len(span.text):
        span.size, span.middle = word.size, word.middle
