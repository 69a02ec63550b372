"""Takes documents out of the stores. What cites them is the caller's to remove first."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import cast
from uuid import UUID

from cryptography.exceptions import InvalidTag
from django.core.files.storage import default_storage

from documents import blobs
from documents.models import Document, Passage, Submission, Text, Unit, Version
from hyperstruck import vault
from hyperstruck.errors import NotFound
from hyperstruck.ids import derived_id
from hyperstruck.models import Tombstone
from hyperstruck.rows import delete
from hyperstruck.storage import Store

Files = Mapping[UUID, Collection[str] | None]  # for each document, the hashes of some of its files, or None for all


class Withdrawn(NotFound):
    def __init__(self) -> None:
        super().__init__("This document has been withdrawn.")


def withdrawn_mark(document_id: UUID) -> UUID:
    return derived_id("tombstone", "withdrawn", document_id)


def was_withdrawn(document_ids: Collection[UUID]) -> bool:
    return Tombstone.objects.filter(id__any=[withdrawn_mark(each) for each in document_ids]).exists()


def fingerprint_of_key(document_id: UUID) -> str:
    """Empty if there is none. It tells this key from one that a later upload under the same `doc_id` is given."""
    try:
        return vault.fetch_key(blobs.key_name(document_id)).fingerprint[:32]
    except FileNotFoundError:
        return ""
    except InvalidTag:  # the master key is right, or the vault would have refused
        return "damaged"


def destroy_keys(fingerprints: Mapping[UUID, str]) -> None:
    for document_id, fingerprint in fingerprints.items():
        if fingerprint and fingerprint_of_key(document_id) == fingerprint:
            vault.destroy_key(blobs.key_name(document_id))
            if fingerprint_of_key(document_id) == fingerprint:
                raise OSError("The key store kept a key that it was told to destroy.")


def files_of_texts(text_ids: Collection[UUID]) -> dict[UUID, list[str]]:
    """Those that no other text or version of the same document needs."""
    wanted, going, staying = set(text_ids), defaultdict(set), set()
    documents = set(Text.objects.filter(id__any=wanted).values_list("document_id", flat=True))
    for model, text in ((Text, "id"), (Version, "text_id")):
        for document, own, sha256 in model.objects.filter(document__any=documents).values_list(
            "document", text, "sha256"
        ):
            if own in wanted:
                going[document].add(sha256)
            else:
                staying.add((document, sha256))
    return {document: sorted(s for s in hashes if (document, s) not in staying) for document, hashes in going.items()}


def delete_documents(document_ids: Collection[UUID], text_ids: Collection[UUID]) -> int:
    """`text_ids` are all of those documents' texts, and any of others'. Returns how many vectors went."""
    others = set(Text.objects.filter(id__any=text_ids).values_list("document_id", flat=True)) - set(document_ids)
    delete(Unit, text_id=text_ids)
    delete(Version, text_id=text_ids)
    delete(Text, id=text_ids)
    vectors = delete(Passage, document_id=document_ids)
    delete(Submission, document_id=document_ids)
    delete(Document, id=document_ids)
    latest = Version.objects.filter(document__any=others).order_by("created_at").values_list("document", "sha256")
    kept = defaultdict(list)
    for document, sha256 in latest:
        kept[document].append(sha256)
    for document, head in Document.objects.filter(id__any=kept).values_list("id", "head_version"):
        if head not in kept[document]:
            Document.objects.filter(id=document).update(head_version=kept[document][-1])
    return vectors


def delete_files(files: Files) -> int:
    """It lists the store, since a reading that was rolled back leaves files which no row names."""
    names = _stored(files)
    for name in names:
        default_storage.delete(name)
    if _stored(files):
        raise OSError("The blob store kept a file that it was told to delete.")
    return len(names)


def _stored(files: Files) -> list[str]:
    store = cast(Store, default_storage)
    wanted, found = {document.hex: hashes for document, hashes in files.items()}, []
    for folder in {blobs.folder_of(document) for document in files}:
        for name in store.names(f"{folder}/"):
            document, _, sha256 = name.removeprefix(f"{folder}/").partition("-")
            if document in wanted and ((hashes := wanted[document]) is None or sha256 in hashes):
                found.append(name)
    return found
