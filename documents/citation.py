from dataclasses import dataclass
from uuid import UUID

from hyperstruck.ids import derived_id
from hyperstruck.memos import memo


@dataclass(frozen=True, slots=True)
class Citation:
    """An address in an immutable text. `start` and `end` count characters within the unit."""

    doc_id: str
    text_sha256: str
    segmenter_version: str
    unit_index: int
    start: int
    end: int | None = None

    def text_id(self, document: UUID) -> UUID:
        return text_id(document, self.text_sha256, self.segmenter_version)

    def unit_id(self, document: UUID) -> UUID:
        return unit_id(self.text_id(document), self.unit_index)


def document_id(agent_id: UUID, doc_id: str, end_user: str = "") -> UUID:
    """Two end users may each send a document under one `doc_id`."""
    return derived_id("document", agent_id, doc_id, end_user)


@memo
def text_id(document: UUID, text_sha256: str, segmenter_version: str) -> UUID:
    # The segmenter is part of the identity: a better one makes sibling units, and moves no old one.
    return derived_id("text", document, text_sha256, segmenter_version)


@memo
def unit_id(text: UUID, index: int) -> UUID:
    return derived_id("unit", text, index)
