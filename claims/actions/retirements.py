"""Retiring what vanished from a document. It takes that document's support from a claim, and no other's."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from claims.actions.desk import Ask, Desk
from claims.book import Book
from claims.ingest.recorder import said_elsewhere
from claims.models import Claim, Decision, Retirement
from claims.queues import lines_of
from claims.recall.vanished import bars_to_retiring, protected_among, vanished_from
from claims.rules.evidence import BEGINNING, Moment
from documents.models import Document
from documents.shelf import access_document_by_id
from hyperstruck.errors import Conflict, Refusal
from hyperstruck.rows import insert
from hyperstruck.scope import scoped


def retire_vanished(*, ask: Ask, document_id: UUID, version_id: UUID, seen: Mapping[UUID, int]) -> list[Decision]:
    """All or none. `seen` gives each claim's line's revision, and `version_id` the version, that the person saw."""

    def decide(desk: Desk) -> None:
        document = access_document_by_id(desk.scope, document_id)
        if not document.head or document.head.id != version_id:
            raise Conflict("Another version has been read since you saw this list. Nothing was retired.")
        claims = _still_as_seen(desk, document, seen)
        if bars := bars_to_retiring(desk.scope, document, claims):
            raise Refusal(f"{next(iter(bars.values()))} Nothing was retired.", code="cannot_retire")
        with scoped(desk.scope.writing(document.end_user)) as scope:
            book, source = Book(scope, desk.now), document.head.source
            elsewhere = said_elsewhere(claims, source, document_id)
            marks = {"document_id": document_id, "run_id": version_id, "request_id": ask.request_id}
            when = {"said_at": desk.now, "at": desk.now, "was_misread": False, **marks, **scope.owner}
            insert([Retirement(claim_id=c.id, source="" if c.id in elsewhere else source, **when) for c in claims])
            _hear_again(book, claims, Moment(desk.now, desk.now, 0))
        effects = {"retired_from": str(document_id), "version": str(version_id)}
        desk.record_each([(claim, effects) for claim in claims])

    ask.actor.require_person()
    if not seen:
        raise Refusal("Choose the claims to retire.")
    return ask.once(Decision.Kind.RETIRE, (document_id, version_id, sorted(seen.items())), decide)


def restore(desk: Desk, made: Sequence[Decision], request_id: UUID) -> None:
    """Undoes a retirement. A replay passes over those of a request that was undone."""
    desk.actor.require_person()
    effects = made[0].effects
    if not Document.objects.filter(id=effects["retired_from"], head_id=effects["version"]).exists():
        raise Conflict("The document has changed since, so this cannot be undone.")
    found = {claim.id: claim for claim in Claim.objects.filter(id__any=[each.claim_id for each in made])}
    claims = [found[each.claim_id] for each in made if each.claim_id in found]
    if protected_among(desk.scope, claims):  # it has been protected since
        desk.actor.require_change()
    desk.require_revision(claims[0])
    desk.record_each([(claim, {}) for claim in claims], undoes=request_id)
    with scoped(desk.scope.writing(made[0].end_user)) as scope:
        _hear_again(Book(scope, desk.now), claims, BEGINNING)


def _still_as_seen(desk: Desk, document: Document, seen: Mapping[UUID, int]) -> list[Claim]:
    claims = list(Claim.objects.filter(id__any=seen))
    vanished, lines = vanished_from(document, among=seen), lines_of(desk.scope, claims)
    for claim in claims:
        if claim.id not in vanished or claim.line not in lines or lines[claim.line].revision != seen[claim.id]:
            raise Conflict(f"“{claim.attribute}” has changed since you saw this list. {desk.what_became_of(claim)}")
    if len(claims) < len(seen):
        raise Conflict("One of those claims is no longer there. Nothing was retired.")
    return claims


def _hear_again(book: Book, claims: Sequence[Claim], since: Moment) -> None:
    for claim in claims:
        book.replay_from(claim.line, since)
    book.save()
