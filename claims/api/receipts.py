"""Receipts as the API gives them."""

from claims.erasure.receipts import Receipt
from claims.statements import Json

_WAITS = "A store was away. The sweep finishes this, and so does a repeat."


def document_receipt(receipt: Receipt, doc_id: str, *, counts_held: bool) -> Json:
    """A count of held claims would tell an agent's key that there were any."""
    claims = receipt.tally.of("claims") - (0 if counts_held else receipt.tally.of("held"))
    marks = {"doc_id": doc_id, "erasure_id": receipt.id, "versions": receipt.tally.versions}
    return marks | _progress(receipt, claims)


def entity_receipt(receipt: Receipt) -> Json:
    own = {f"{name}_erased": receipt.tally.of(name) for name in ("statements", "obligations", "relations")}
    return {
        **_subject(receipt),
        "claims_erased": sum(own.values()),
        **own,
        "verdicts_erased": receipt.tally.of("verdicts"),
        "aliases_erased": receipt.tally.of("aliases"),
        "references_cleared": receipt.tally.of("references"),
        "residue": receipt.residue,
        "not_reached": receipt.not_reached,
    }


def erasure_receipt(receipt: Receipt) -> Json:
    return {
        **_subject(receipt),
        "agent_ids": receipt.agent_ids,
        "requested_at": receipt.at,
        **_progress(receipt, receipt.tally.of("claims")),
        "counts": {name: count for name, count in receipt.tally.counts.items() if count},
        "residue": receipt.residue,
        "not_reached": receipt.not_reached,
        "document_ids": receipt.tally.documents,
        "linked_entity_ids": receipt.tally.linked,
    }


def _subject(receipt: Receipt) -> Json:
    return {"id": receipt.id, "subject_kind": receipt.kind.value, "subject_id": receipt.subject_id}


def _progress(receipt: Receipt, claims: int) -> Json:
    text: Json = {"scope": "text", "technique": "crypto_erase"}
    if receipt.has_destroyed_keys or receipt.is_dry_run:
        text |= {"disposition": "key_destroyed", "count": receipt.tally.of("keys")}
    else:
        text |= {"disposition": "deleted_incomplete", "reason": _WAITS}
    rows = [_deleted(receipt, "search_index", receipt.tally.of("passages")), _deleted(receipt, "claims", claims)]
    return {
        "is_complete": bool(receipt.completed_at),
        "cancelled_jobs": receipt.tally.of("jobs"),
        "completed_at": receipt.completed_at,
        # An entity's documents stay, so its erasure has nothing to say of them.
        "scopes": rows[1:] if receipt.kind == "entity" else [text, *rows],
    }


def _deleted(receipt: Receipt, scope: str, count: int) -> Json:
    marks = {"scope": scope, "disposition": "deleted", "technique": "delete"}
    if receipt.has_deleted_rows:
        return marks | {"count": count, "verified": True}
    if receipt.is_dry_run:
        return marks | {"count": count}
    return marks | {"disposition": "deleted_incomplete", "verified": False, "reason": _WAITS}
