"""The ZIP archive that a DOCX or XLSX file is."""

import copy
import io
import zipfile

from lxml import etree

from documents.formats import limits
from documents.formats.errors import Unreadable

_CHUNK = 1024 * 1024


def open_archive(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    parts = archive.infolist()
    limits.ARCHIVE_PARTS.check(len(parts))
    limits.EXPANDED_BYTES.check(sum(part.file_size for part in parts))
    for part in parts:
        _measure(archive, part)
    return archive


def parse_xml(content: bytes) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    return etree.fromstring(content, parser)


def _measure(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
    if part.flag_bits & 1:
        raise Unreadable("The file is encrypted. Save a copy without its password.")
    if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("The file is compressed in a way that Office does not use. Save it again.")
    # zipfile stops at the declared size, which may be a lie.
    unbounded = copy.copy(part)
    unbounded.file_size = 1 << 62
    with archive.open(unbounded) as stream:
        while chunk := stream.read(_CHUNK):
            limits.EXPANDED_BYTES.spend(len(chunk))
            if part.filename.endswith((".xml", ".rels")):
                _check_xml(chunk)


def _check_xml(chunk: bytes) -> None:
    limits.TAGS.spend(chunk.count(b"<") - chunk.count(b"</"))
    if b"<!ENTITY" in chunk:
        raise Unreadable("The file declares XML entities, which Office files never do.")
