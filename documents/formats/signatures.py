"""What a file's first bytes say it is, so that one sent as the wrong type gets advice and not gibberish."""

import re

from documents.formats.errors import Unreadable

_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1000}%PDF-\d")
_HTML = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s{0,1000}<(?:!doctype html|html)")
_MAIL = re.compile(rb"(?i)(?:(?:[\w-]+:|[ \t]+\S)[^\n]*+\n)*?MIME-Version: ")
_IMAGE = re.compile(
    rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP|....ftyp(?:hei|avif|mif)"
)
_ARCHIVE = re.compile(rb"PK\x03\x04|PK\x05\x06|\x1f\x8b\x08|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY")
_SET_THE_TYPE = "and set the document type to match"
_OLE_STREAMS = {
    "EncryptedPackage": "The file is encrypted. Save a copy without its password.",
    "__substg1.0_": f"The file looks like an Outlook message (.msg). Save it as .eml, {_SET_THE_TYPE}.",
    "WordDocument": f"The file looks like a legacy Word document (.doc). Save it as .docx, {_SET_THE_TYPE}.",
    "Workbook": f"The file looks like a legacy Excel workbook (.xls). Save it as .xlsx, {_SET_THE_TYPE}.",
}
_NAMES = {
    "pdf": "a PDF",
    "docx": "a Word document",
    "xlsx": "an Excel workbook",
    "html": "an HTML page",
    "eml": "a mail",
}


def check_type(content: bytes, declared: str) -> None:
    if found := _readable_type(content, declared):
        if found != declared:
            raise Unreadable(f"The file looks like {_NAMES[found]}, not {declared}. Set the document type to {found}.")
    elif advice := _advice(content, declared):
        raise Unreadable(advice)


def _readable_type(content: bytes, declared: str) -> str | None:
    if _PDF.match(content) or (declared == "pdf" and b"%PDF-" in content[:1024]):
        return "pdf"
    if content.startswith(b"PK\x03\x04"):
        folders = {"docx": b"word/document", "xlsx": b"xl/workbook"}
        found = [name for name, folder in folders.items() if folder in content]
        if declared in found or (declared in folders and not found):
            return declared
        return found[0] if found else None
    if _MAIL.match(content[:100_000]):
        return "eml"
    return "html" if _HTML.match(content) else None


def _advice(content: bytes, declared: str) -> str | None:
    if content.startswith(_OLE):
        return next(
            (advice for stream, advice in _OLE_STREAMS.items() if stream.encode("utf-16-le") in content),
            "The file looks like a legacy Office file (.doc, .xls) or one encrypted with a password. "
            f"Save it as .docx or .xlsx without a password, {_SET_THE_TYPE}.",
        )
    if _IMAGE.match(content):
        return f"The file looks like an image, which has no text. Run OCR on it, {_SET_THE_TYPE}."
    if _ARCHIVE.match(content):
        return f"The file looks like an archive, or a format that is not read. Unpack or convert it, {_SET_THE_TYPE}."
    if content.startswith(b"{\\rtf"):
        return f"The file looks like rich text (.rtf). Save it as .docx, {_SET_THE_TYPE}."
    if declared in ("pdf", "docx", "xlsx"):
        return f"The file does not look like {_NAMES[declared]}. Set the document type to what it is."
    return None
