"""Files that a page hands over."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO

from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

# A spreadsheet set to another separator splits a cell there, and the rest then begins a cell of its own.
_BEGINS_A_FORMULA = re.compile(r"(^|[,;\t\r\n])(?=[\s\"\ufeff\u200b]*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def download(content: bytes | str, file_name: str, content_type: str = "application/octet-stream") -> HttpResponse:
    return HttpResponse(content, content_type=content_type, headers=_saved_as(file_name))


def streamed_download(parts: Iterable[bytes], file_name: str, content_type: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(parts, content_type=content_type, headers=_saved_as(file_name))


def _saved_as(file_name: str) -> dict[str, str | None]:
    return {"Content-Disposition": content_disposition_header(True, file_name)}


def csv_download(header: Sequence[str], rows: Iterable[Sequence[object]], file_name: str) -> HttpResponse:
    text = StringIO("\ufeff")  # without the mark, Excel does not read it as UTF-8
    text.seek(1)
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(as_text_cell, row) for row in (header, *rows))
    return download(text.getvalue(), file_name, "text/csv; charset=utf-8")


def as_text_cell(value: object) -> str:
    text = "" if value is None else str(value)
    return text if _NUMBER.fullmatch(text) else _BEGINS_A_FORMULA.sub(r"\1'", text)
