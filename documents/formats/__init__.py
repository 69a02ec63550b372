"""Reads what a person would see in a file."""

from importlib import import_module
from pathlib import PurePosixPath

from documents.blocks import Extracted, NewPart
from documents.formats import limits
from documents.formats.errors import Unreadable
from documents.formats.signatures import check_type

__all__ = ["EXTENSIONS", "TYPES", "Unreadable", "extension_of", "extract", "type_of"]

_EXTENSIONS = {
    "markdown": ".md .markdown .mdown .mkd",
    "text": ".txt .text .log",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "docx": ".docx .docm .dotx",
    "eml": ".eml",
    "csv": ".csv .tsv .tab",
    "xlsx": ".xlsx .xlsm .xltx",
    "json": ".json .jsonl .ndjson",
}
TYPES, EXTENSIONS = tuple(_EXTENSIONS), " ".join(_EXTENSIONS.values()).split()


def type_of(file_name: str) -> str | None:
    extension = PurePosixPath(file_name.strip()).suffix.lower()
    return next((name for name, extensions in _EXTENSIONS.items() if extension in extensions.split()), None)


def extension_of(document_type: str) -> str:
    return _EXTENSIONS[document_type].split()[0]


def extract(content: bytes, document_type: str) -> Extracted:
    """Raises `Unreadable`, and nothing else, whatever the bytes."""
    with limits.one_allowance():
        return _extract(content, document_type)


def _extract(content: bytes, document_type: str) -> Extracted:
    if document_type not in TYPES:
        raise Unreadable(f"The document type must be one of: {', '.join(TYPES)}.")
    if not content:
        raise Unreadable("The file is empty.")
    limits.FILE_BYTES.check(len(content))
    check_type(content, document_type)
    # Each type has a module of its name, imported late because the web process needs none of their libraries.
    read = import_module(f"{__name__}.{document_type}").read
    tidy = import_module(f"{__name__}.tidy").tidy
    try:
        extracted: Extracted = tidy(read(content))
    except Unreadable:
        raise
    except Exception as error:
        # Parsers fail in ways without number, and their messages quote the file.
        cause = type(error).__name__
        raise Unreadable(f"The file is damaged or cut short: it cannot be read as {document_type} ({cause}).") from None
    if all(isinstance(block, NewPart) for block in extracted.blocks):
        raise Unreadable("The file is empty: it has no text that a reader would see.")
    return extracted
