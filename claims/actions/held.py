"""Releasing and rejecting a held claim."""

from uuid import UUID

from claims.actions.desk import Ask, Desk
from claims.book import Book
from claims.directory import Directory
from claims.models import Claim, Decision
from claims.rules.admission import standing_when_let_in
from claims.rules.evidence import first_moment
from claims.rules.states import Guard, Standing
from hyperstruck import jobs
from hyperstruck.errors import Conflict
from hyperstruck.scope import scoped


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
