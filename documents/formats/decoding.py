"""Bytes into text."""

import re

import chardet
import webencodings

from documents.formats.errors import Unreadable

# What people's software saves. Given every code page, a short Western text is often taken for a rare one.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp932 gb18030 cp949"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_TEXT = re.compile(r"[\x00\x1a]|\x1b\[[\d;]{0,20}m")  # padding, and a terminal's colours
_SAMPLE = 100_000


def decode(content: bytes, declared: str | None = None) -> str:
    """`declared` is the charset that the format itself names."""
    if declared and webencodings.lookup(declared):
        text: str = webencodings.decode(content, declared)[0]
    else:
        text = content.decode(encoding_of(content), errors="replace")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 20:
        raise Unreadable("The file is binary, not text. Set the document type to what it is.")
    return _NOT_TEXT.sub("", text).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(content: bytes) -> str:
    guess = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_ENCODINGS.split())
    if found := guess["encoding"]:
        return found
    raise Unreadable("The file is binary, or text in an unknown encoding. Save it as UTF-8, or set the type.")
