"""Bytes into text."""

import codecs
import re

import webencodings
from charset_normalizer import from_bytes

from documents.formats.errors import Unreadable

# What people's software saves. Given every code page, a short Western text is often taken for a rare one.
# Without "ascii" the library does not favour UTF-8, and misreads a "€".
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "cp932"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_TEXT = re.compile(r"[\x00\x1a]|\x1b\[[\d;]{0,20}m")  # padding, and a terminal's colours
_SAMPLE = 100_000


def decode(content: bytes, declared: str | None = None) -> str:
    """`declared` is the charset that the format itself names, as a byte-order mark also does."""
    declared = "utf-8" if content.startswith(codecs.BOM_UTF8) else declared
    if declared and webencodings.lookup(declared):
        text: str = webencodings.decode(content, declared)[0]
    elif (best := from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()) is not None:
        text = str(best)
    else:
        raise Unreadable("The file is binary, or text in an unknown encoding. Save it as UTF-8, or set the type.")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 20:
        raise Unreadable("The file is binary, not text. Set the document type to what it is.")
    return _NOT_TEXT.sub("", text).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Data copied from a chat comes in Markdown's code fence."""
    first, _, rest = text.strip().partition("\n")
    return rest.removesuffix("```") if first.startswith("```") and rest.endswith("```") else text
