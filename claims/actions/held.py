"""Releasing and rejecting what waits. There is no way to release several at once."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import OuterRef, Subquery

from claims.actions.desk import Ask, Desk
from claims.book import Book, books_of
from claims.directory import Directory
from claims.models import Claim, Decision, Line
from claims.rules.admission import standing_when_let_in
from claims.rules.evidence import first_moment
from claims.rules.states import Guard, Standing
from hyperstruck import jobs
from hyperstruck.errors import Conflict, Refusal
from hyperstruck.ids import digest
from hyperstruck.scope import scoped

MOST_REJECTED_TOGETHER = 500


def decide_held(*, ask: Ask, claim_id: UUID, kind: Decision.Kind) -> list[Decision]:
    def decide(desk: Desk) -> None:
        claim = desk.claim(claim_id)
        if claim.standing == Standing.WAITING:
            message = "A payment route or a protected change takes a verdict, and no release or rejection."
            raise Conflict(message, code="needs_verdict")
        desk.require_revision(claim)
        if claim.standing != Standing.HELD or claim.ended_at:
            raise Conflict(f"The claim is not held. {desk.what_became_of(claim)}", code="not_held")
        with scoped(desk.scope.writing(claim.end_user)) as scope:
            book = Book(scope, desk.now)
            if kind == Decision.Kind.RELEASE:
                release(desk, book, claim)
            else:
                book.stand(claim, Standing.REJECTED)
            book.save()
        desk.record(claim, {"standings": {str(claim.id): [Standing.HELD, claim.standing]}})

    ask.actor.require_person()
    return ask.once(kind, claim_id, decide)


def reject_together(*, ask: Ask, claim_ids: Sequence[UUID], seen: str) -> list[Decision]:
    """`seen` is `revisions_of` the claims as the person saw them. All are rejected, or none."""

    def decide(desk: Desk) -> None:
        claims = list(Claim.objects.filter(id__any=claim_ids, standing=Standing.HELD.value, ended_at=None))
        if len(claims) != len(set(claim_ids)) or revisions_of(claim_ids) != seen:
            raise Conflict("Some of these claims have changed since you saw them. Nothing was rejected.")
        for book, own in books_of(desk.scope, claims, desk.now):
            for claim in own:
                book.stand(claim, Standing.REJECTED)
            book.save()
        desk.record_each([(each, {"standings": {str(each.id): [Standing.HELD, each.standing]}}) for each in claims])

    ask.actor.require_person()
    if not 0 < len(claim_ids) <= MOST_REJECTED_TOGETHER:
        raise Refusal(f"Choose from 1 to {MOST_REJECTED_TOGETHER:,} claims.")
    return ask.once(Decision.Kind.REJECT, seen, decide)


def revisions_of(claim_ids: Sequence[UUID]) -> str:
    revision = Subquery(Line.objects.filter(line=OuterRef("line")).values("revision")[:1])
    return digest(sorted(Claim.objects.filter(id__any=claim_ids).values_list("id", revision)))[:32]


def refuse_change(*, ask: Ask, claim_id: UUID) -> list[Decision]:
    """Rejects one protected change or payment route, and leaves the rest of its line as it is."""

    def decide(desk: Desk) -> None:
        claim = desk.claim(claim_id)
        if claim.route:
            desk.actor.require_steward()
        desk.actor.require_change()
        desk.require_revision(claim)
        if claim.standing != Standing.WAITING or claim.ended_at:
            raise Conflict(f"That no longer waits. {desk.what_became_of(claim)}", code="not_waiting")
        with scoped(desk.scope.writing(claim.end_user)) as scope:
            book = Book(scope, desk.now)
            book.touch(claim)
            book.load([claim.line])
            # One value can wait twice, on an ordinary word and on a reachable one.
            same = [c for c in book.lines[claim.line] if (c.value_key, c.standing) == (claim.value_key, claim.standing)]
            for each in same:
                book.stand(each, Standing.REJECTED)
            book.save()
        standings = {str(each.id): [Standing.WAITING, each.standing] for each in same}
        desk.record(claim, {"standings": standings}, event="route_refused" if claim.route else "change_refused")

    return ask.once(Decision.Kind.REJECT, ("waiting", claim_id), decide)


def release(desk: Desk, book: Book, claim: Claim) -> None:
    book.attributes.load([claim.attribute])
    if not claim.is_reachable and book.attributes.guard_of(claim.attribute) == Guard.PROTECTED:
        desk.actor.require_change()  # it was protected after this claim came
    book.touch(claim)
    if not claim.entity_id:
        directory, source = Directory(book.scope, [claim.mention]), claim.backings[0].source
        entity = directory.learn(claim.mention, source, first_moment(claim.backings).at, is_reachable=True)
        if directory.save(desk.now):
            jobs.request(book.scope, "likeness")
        book.move(claim, entity.id)
        book.place_strays(directory, [entity])
    book.stand(claim, standing_when_let_in(is_reachable=claim.is_reachable))
    claim.released_at = desk.now
    book.attributes.file(claim)
