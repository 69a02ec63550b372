"""Which documents have files, across all organizations. It reads through the administrator's connection."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from documents import blobs
from hyperstruck.storage import blob_store

# Both leave out what an erasure is in the middle of, since its keys go before its rows.
STORED = """
SELECT id FROM documents_document own WHERE {ours} AND NOT is_withdrawn
AND id IN (SELECT document_id FROM documents_text)
"""
UNREAD = """
SELECT id FROM hyperstruck_spool own JOIN hyperstruck_job USING (id) WHERE {ours} AND state <> 'refused'
"""


def stored_documents(admin: Any) -> set[UUID]:
    return {each for (each,) in admin.connection.execute(STORED.format(ours="true"))}


def by_document(names: Iterable[str]) -> dict[UUID, set[str]]:
    """The hashes of each document's blobs. A file that is not named as a blob is not ours, and is left out."""
    found = defaultdict(set)
    for document_id, sha256 in filter(None, map(blobs.address_in, names)):
        found[document_id].add(sha256)
    return found


def remove_stray_blobs(admin: Any) -> int:
    """Those of documents that the database does not have. Their keys stay, since a later backup may need them."""
    listed = by_document(blob_store().names())
    strays, removed = sorted(listed.keys() - stored_documents(admin)), 0
    for at in range(0, len(strays), 100):
        with admin.connection.transaction():
            # A job adds its text's row before it writes a blob, and takes a blob that is there for its own.
            admin.connection.execute("LOCK TABLE documents_text IN SHARE MODE")
            query = "SELECT document_id FROM documents_text WHERE document_id = ANY(%s)"
            stored = {each for (each,) in admin.connection.execute(query, [strays[at : at + 100]])}
            for document_id in set(strays[at : at + 100]) - stored:
                for sha256 in listed[document_id]:
                    blob_store().delete(blobs.name_of(document_id, sha256))
                    removed += 1
    return removed
