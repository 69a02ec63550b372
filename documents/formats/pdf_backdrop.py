"""What is drawn behind a PDF page's text."""

import ctypes
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from documents.formats.colours import WHITE, Colour, blends_in

Box = tuple[float, float, float, float]  # left, bottom, right and top

_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_MOST_SHAPES = 500
_OUTLINED_TEXT = 100  # so many shapes, on a page with no text, are letters drawn as curves


class _Shape(NamedTuple):
    box: Box
    colour: Colour | None  # None for a picture or a gradient
    is_picture: bool


class Backdrop:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._has_ocr = False

    def shows(self, text: Any, box: Box) -> bool:
        mode = raw.FPDFTextObj_GetTextRenderMode(text)
        is_outline = mode == raw.FPDF_TEXTRENDERMODE_STROKE
        ink, opacity = _paint(raw.FPDFPageObj_GetStrokeColor if is_outline else raw.FPDFPageObj_GetFillColor, text)
        if mode in _UNPAINTED or not opacity:  # which is how OCR lays its text over a scan
            is_ocr = any(shape.is_picture for shape in self._behind(box))
            self._has_ocr |= is_ocr
            return is_ocr
        if not blends_in(ink, WHITE, opacity):
            return True
        return any(not blends_in(ink, shape.colour, opacity) for shape in self._behind(box))

    def is_bare_scan(self) -> bool:
        covered = sum(_area(shape.box) for shape in self._shapes if shape.is_picture)
        return not self._has_ocr and covered > _area(self._page.get_bbox()) * 0.8

    def has_artwork(self) -> bool:
        return len(self._shapes) >= _OUTLINED_TEXT or any(shape.is_picture for shape in self._shapes)

    def _behind(self, box: Box) -> Iterator[_Shape]:
        x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        return (each for each in self._shapes if each.box[0] <= x <= each.box[2] and each.box[1] <= y <= each.box[3])

    @cached_property
    def _shapes(self) -> list[_Shape]:
        """The largest. Only a page with white or unpainted text, or with almost none, needs them."""
        shapes = []
        frames = [pdfium.PdfMatrix()]  # for each level of the forms that hold an object
        for each in self._page.get_objects():
            del frames[each.level + 1 :]
            if each.type == raw.FPDF_PAGEOBJ_FORM:
                frames.append(each.get_matrix().multiply(frames[-1]))
            elif each.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING):
                shapes.append(_Shape(frames[-1].on_rect(*each.get_bounds()), None, each.type == raw.FPDF_PAGEOBJ_IMAGE))
            elif each.type == raw.FPDF_PAGEOBJ_PATH and _is_filled(each):
                colour, opacity = _paint(raw.FPDFPageObj_GetFillColor, each)
                shapes += [_Shape(frames[-1].on_rect(*each.get_bounds()), colour, False)] if opacity else []
        return sorted(shapes, key=lambda shape: -_area(shape.box))[:_MOST_SHAPES]


def _paint(ask: Any, drawn: Any) -> tuple[Colour, float]:
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
    ask(drawn, red, green, blue, alpha)
    return (red.value / 255, green.value / 255, blue.value / 255), alpha.value / 255


def _is_filled(path: Any) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    return bool(fill.value)


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
