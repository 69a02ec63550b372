"""An upload after the scan. Nothing past this point sees what was dropped."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from claims.ingest.obligations import Obligation
from documents import formats
from documents.blocks import NewPart, Paragraph, text_of
from documents.formats.errors import Unreadable
from documents.outline import Outline
from documents.scan import Scanner
from documents.scan.blocks import scanned
from documents.segmenter import segment
from documents.uploads import Upload, harmless

MOST_UNITS = 100_000


@dataclass(frozen=True)
class ScannedUpload:
    upload: Upload
    outline: Outline
    obligations: list[Obligation]  # their statements are the text's last part, so that each has a unit to cite
    unread: list[str]
    dropped: Counter[str]


def scan_upload(upload: Upload, content: bytes) -> ScannedUpload:
    scanner, extracted = Scanner(), formats.extract(content, upload.document_type)
    labelled = upload.relabelled(lambda label: harmless(label, scanner))  # first too, in case the text repeats a secret
    given = _each_text(upload.obligations, scanner)
    blocks = scanned(extracted, scanner)
    obligations = [Obligation.model_validate(each) for each in scanner.without_repeats(given)]
    if obligations:
        blocks += [NewPart(), *(Paragraph([" ".join(each.statement.split())]) for each in obligations)]
    outline = segment(text_of(blocks))
    if not outline.units:
        raise Unreadable("It has no text that a reader would see.")
    if len(outline.units) > MOST_UNITS:
        raise Unreadable(f"It has over {MOST_UNITS:,} sentences and rows. Send it in parts.")
    clean = labelled.relabelled(scanner.without_repeats)
    return ScannedUpload(clean, outline, obligations, extracted.unread, scanner.dropped)


def _each_text(value: Any, scanner: Scanner) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, scanner) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, scanner) for item in value]
    return scanner.text(value.replace("\0", "")) if isinstance(value, str) else value
