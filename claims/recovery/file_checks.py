"""Opens every key, and decrypts and hashes every blob."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID

import orjson
from cryptography.exceptions import InvalidTag

from claims.recovery.inventory import STORED, UNREAD, by_document
from claims.recovery.sample import Sample
from documents import blobs
from hyperstruck import vault
from hyperstruck.key_store import ERASURES, LABEL, key_store
from hyperstruck.parallel import in_parallel
from hyperstruck.storage import blob_store, read_if_there

_FILES = """
SELECT document_id, texts, COALESCE(versions, '[]') FROM (
    SELECT document_id, json_agg(json_build_array(id, sha256, units, last, length)) AS texts FROM (
        SELECT own.id, document_id, sha256, count(unit.id) AS units, max(index) AS last, max("end") AS length
        FROM documents_text own LEFT JOIN documents_unit unit ON unit.text_id = own.id
        WHERE {ours} GROUP BY own.id) text GROUP BY document_id
) texts LEFT JOIN (
    SELECT document_id, json_agg(json_build_array(sha256, keeps_original, notes_sha256)) AS versions
    FROM documents_version own WHERE {ours} GROUP BY document_id
) versions USING (document_id)
"""


def keys(sample: Sample) -> Iterator[str]:
    documents = sample.rows(STORED)
    needed = {blobs.key_name(each) for (each,) in documents}
    spooled = sample.rows(UNREAD)
    needed |= {vault.key_name("jobs", each) for (each,) in spooled}
    others = () if sample.organization_id else (n for n in key_store().names() if not n.startswith((ERASURES, LABEL)))
    master = vault.master_key()
    for name in needed.union(others):
        wrapped = read_if_there(key_store(), name)
        sample.count += wrapped is not None
        if wrapped is None and name in needed:
            yield f"The key {name} is missing."
        elif wrapped is not None and not master.opens(wrapped, name=name):
            yield f"The key {name} is damaged."


def hashes(sample: Sample) -> Iterator[str]:
    listed = by_document(blob_store().names())

    def check(row: Any) -> tuple[int, list[str]]:
        files = _Files(row[0])
        return files.check(row[1], row[2], listed.get(row[0], set())), files.faults

    for count, faults in in_parallel(check, sample.rows(_FILES)):
        sample.count += count
        yield from faults


class _Files:
    def __init__(self, document_id: UUID) -> None:
        self.document_id = document_id
        self.faults: list[str] = []

    def check(self, texts: list[Any], versions: list[Any], listed: set[str]) -> int:
        """Returns how many blobs it read."""
        try:
            self._key = vault.fetch_key(blobs.key_name(self.document_id))
        except (FileNotFoundError, InvalidTag):
            return 0  # the check of keys names it
        done, rest = set(), set(listed)
        for text_id, sha256, units, last, length in texts:
            text = self._read(sha256)
            done.add(sha256)
            if units and (last != units - 1 or (text is not None and length > len(text.decode()))):
                self.faults.append(f"The units of text {text_id} do not fit it.")
        for sha256, keeps_original, notes_sha256 in versions:
            notes = self._read(notes_sha256) if notes_sha256 else b"{}"
            done |= {notes_sha256} - {""}
            # With obligations, a version's hash covers them too, and so does not name its blob.
            if keeps_original and notes and not orjson.loads(notes).get("has_obligations"):
                rest.add(sha256)
        for sha256 in rest - done:
            self._read(sha256)
        return len(done | rest)

    def _read(self, sha256: str) -> bytes | None:
        name = blobs.name_of(self.document_id, sha256)
        if (sealed := read_if_there(blob_store(), name)) is None:
            self.faults.append(f"The blob {name} is missing.")
            return None
        with suppress(InvalidTag):
            if blobs.sha256_of(content := self._key.open(sealed, name=name)) == sha256:
                return content
        self.faults.append(f"The blob {name} is damaged.")
        return None
