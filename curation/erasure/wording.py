"""A dry run or a receipt, in sentences. None of them has a place for a name or a value."""

from claims.erasure.plans import Kind
from claims.erasure.receipts import Receipt
from curation.pages import Context

TITLES = {
    Kind.DOCUMENT: "Withdrawal of a document",
    Kind.SOURCE: "Withdrawal of a source",
    Kind.ENTITY: "Erasure of an entity",
    Kind.END_USER: "Erasure of an end user",
    Kind.RETENTION: "Expiry under a retention period",
    Kind.AGENT: "Deletion of an agent",
    Kind.ORGANIZATION: "Deletion of an organization",
}
# Each count, with what one and several of it are called.
_KEYS = {
    "keys": ("key of a document or a tool result", "keys of documents and tool results"),
    "jobs": ("key of a waiting job, which is cancelled", "keys of waiting jobs, which are cancelled"),
}
_DELETED = {
    "agents": ("agent", "agents"),
    "api_keys": ("API key", "API keys"),
    "accounts": ("account of a member of no other organization", "accounts of members of no other organization"),
    "entities": ("entity", "entities"),
    "aliases": ("alias", "aliases"),
    "claims": ("claim, with its history", "claims, with their history"),
    "verdicts": ("verdict", "verdicts"),
    "supports": ("observation by a source", "observations by sources"),
    "uses": ("record that a run was told of it", "records that runs were told of it"),
    "documents": ("record of a document or a tool result", "records of documents and tool results"),
    "versions": ("version", "versions"),
    "passages": ("passage in the search index, with its vector", "passages in the search index, with their vectors"),
    "attributes": ("attribute that nothing else used", "attributes that nothing else used"),
    "files": ("encrypted file", "encrypted files"),
}
_AMONG_CLAIMS = {
    "held": (
        "is not in use: held, waiting, rejected or the like",
        "are not in use: held, waiting, rejected or the like",
    ),
    "references": (
        "is another entity’s, with this one as its value",
        "are other entities’, with this one as the value",
    ),
}
_STAYS = {
    "surviving": ("claim lives on, on another source’s word.", "claims live on, on other sources’ word."),
    "uploads": ("document mentions it, and can still be read.", "documents mention it, and can still be read."),
    "results": ("tool result mentions it, and can still be read.", "tool results mention it, and can still be read."),
    "linked": ("entity is linked to it, or has its name.", "entities are linked to it, or have its name."),
    "passing": ("claim elsewhere names it among other words.", "claims elsewhere name it among other words."),
    "unconfirmed_routes": (
        "unconfirmed payment route goes on waiting, with only its last digits.",
        "unconfirmed payment routes go on waiting, with only their last digits.",
    ),
    "other_agents": ("agent that you may not erase from.", "agents that you may not erase from."),
}
_NOT_REACHED = {
    "documents": "Documents from which no claim about it was read, and waiting or failed jobs, were not searched.",
    "runs": "Runs keep the ids that their callers gave them.",
    "other_sources": "Whatever another source says, though it be the same.",
    "decisions": "What people wrote or set: corrections, call-backs, notes on claims that stay, and attributes.",
    "shared_claims": "What was sent about this person without their id, or under another.",
    "audit": "The audit trail, which holds only ids.",
    "account": "The account of whoever deleted it, and of members who belong to another organization.",
    "backups": (
        "Backups and exports that were already made, and PostgreSQL’s own log and dead rows until it reuses them. "
        "A restore applies this erasure again."
    ),
}


def account_of(receipt: Receipt) -> Context:
    """A count goes under a guarantee only once that step has been checked."""
    return {
        "receipt": receipt,
        "kind_title": TITLES[receipt.kind],
        "keys": _counted(receipt, _KEYS) if receipt.has_destroyed_keys or receipt.is_dry_run else None,
        "deleted": _counted(receipt, _DELETED) if receipt.has_deleted_rows or receipt.is_dry_run else None,
        "among_claims": _counted(receipt, _AMONG_CLAIMS),
        "stays": _counted(receipt, _STAYS),
        "not_reached": [_NOT_REACHED[name] for name in receipt.not_reached if name in _NOT_REACHED],
    }


def _counted(receipt: Receipt, nouns: dict[str, tuple[str, str]]) -> list[tuple[str, str, str]]:
    counts = {name: receipt.tally.of(name) for name in nouns}
    return [(name, f"{count:,}", nouns[name][count != 1]) for name, count in counts.items() if count]
