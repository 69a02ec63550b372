"""An undo is a decision of its own. It needs the right that the first one did."""

from typing import Any
from uuid import UUID

from claims.actions import attributes, entities, proposals, retirements
from claims.actions.desk import Ask, Desk
from claims.book import Book, books_of
from claims.history import overtaken_among, undone_among
from claims.models import Attribute, Claim, Decision, Duplicate, Entity, Proposal, Support, Term
from claims.questions import make_neighbours
from claims.recall.lists import access_entity_by_id
from claims.rules.evidence import BEGINNING, ending_of
from claims.rules.states import LET_IN, Guard, Standing
from hyperstruck.errors import Conflict, NotFound, Refusal

Kind = Decision.Kind
_MOVED_ON = "What it decided has changed since, so it cannot be undone."


def undo(*, ask: Ask, decided_by: UUID) -> list[Decision]:
    """`decided_by` is the request to take back, or a decision that it made. A key can take back only its own."""

    def decide(desk: Desk) -> None:
        request_id = Decision.objects.filter(id=decided_by).values_list("request_id", flat=True).first() or decided_by
        made = list(Decision.objects.filter(request_id=request_id).select_related("claim"))
        if not made or not (desk.actor.is_person or made[0].actor_id == desk.actor.id):
            raise NotFound("There is no such decision.")
        if made[0].kind == Kind.UNDO:
            raise Refusal("An undo cannot be undone. Decide again.")
        if undone_among([request_id]):
            raise Conflict("That decision has already been undone.", code="already_undone")
        if overtaken_among(made):
            raise Conflict("A later verdict stands on that line. Undo it first.")
        if made[0].kind in (Kind.RELEASE, Kind.REJECT, Kind.VERDICT, Kind.CORRECTION):
            _undo_on_lines(desk, made, request_id)
        elif made[0].kind == Kind.RETIRE:
            retirements.restore(desk, made, request_id)
        else:
            _undo_elsewhere(desk, made[0])
            desk.record(made[0].claim or _subject_of(made[0]), {}, undoes=request_id)

    return ask.once(Kind.UNDO, decided_by, decide)


def _undo_on_lines(desk: Desk, made: list[Decision], request_id: UUID) -> None:
    for book, own in books_of(desk.scope, sorted(made, key=lambda each: "neighbour_of" in each.effects), desk.now):
        ids = {_subject_of(each) for each in own} | {UUID(i) for each in own for i in each.effects.get("standings", ())}
        claims = {claim.id: claim for claim in Claim.objects.filter(id__any=ids)}
        book.attributes.load({claim.attribute for claim in claims.values()})
        for decision in own:
            claim = claims[_subject_of(decision)]
            _require_right(desk, book, claim, decision)
            desk.require_revision(claim)
            _take_back(book, claims, decision.effects)
            book.replay_from(claim.line, BEGINNING)
        desk.record_each([(claims[_subject_of(each)], {}) for each in own], undoes=request_id)
        book.save()
        if own[0].kind == Kind.VERDICT:
            _restore_questions(Book(book.scope, desk.now), own)


def _require_right(desk: Desk, book: Book, claim: Claim, decision: Decision) -> None:
    is_protected = book.attributes.guard_of(claim.attribute) == Guard.PROTECTED
    if claim.route:
        desk.actor.require_steward()
    elif (is_protected and claim.standing in (Standing.IN_USE, Standing.ABSORBED)) or _let_a_change_in(decision):
        desk.actor.require_change()


def _let_a_change_in(decision: Decision) -> bool:
    return any(before == Standing.WAITING for before, _ in decision.effects.get("standings", {}).values())


def _take_back(book: Book, claims: dict[UUID, Claim], effects: dict[str, Any]) -> None:
    for claim_id, (before, after) in effects.get("standings", {}).items():
        if not (claim := claims.get(UUID(claim_id))):  # it has been erased
            continue
        if claim.standing != after:
            raise Conflict(_MOVED_ON)
        if before != after:
            book.stand(claim, Standing(before))
    if "document" in effects:  # a correction's own
        supports = Support.objects.filter(document_id=effects["document"])
        for line in set(supports.values_list("claim__line", flat=True)):
            book.replay_from(line, BEGINNING)
        supports.update(is_void=True)


def _restore_questions(book: Book, made: list[Decision]) -> None:
    """No undo makes a route lead, so the one that it would bring back waits again. A question across lines returns."""
    claims = {claim.id: claim for claim in Claim.objects.filter(id__any=[_subject_of(each) for each in made])}
    book.load({claim.line for claim in claims.values()})
    live = {claim.id: claim for line in book.lines.values() for claim in line if not ending_of(claim)}
    for claim in live.values():
        if claim.route and claim.standing in LET_IN:
            book.stand(claim, Standing.WAITING)
    for decision in (each for each in made if "neighbour_of" in each.effects):
        other, own = live.get(_subject_of(decision)), live.get(UUID(decision.effects["neighbour_of"]))
        if other and own:
            make_neighbours(book, *((other, own) if decision.effects["is_later"] else (own, other)))
    book.save()


def _undo_elsewhere(desk: Desk, decision: Decision) -> None:
    desk.actor.require_person()
    subject_id, effects = _subject_of(decision), decision.effects
    match decision.kind:
        case Kind.NATURE:
            attribute = Attribute.objects.get(id=subject_id)
            if any(getattr(attribute, name) != value for name, value in effects["after"].items()):
                raise Conflict(_MOVED_ON)
            attributes.change_nature(desk, attribute, effects["before"])
        case Kind.FOLD | Kind.ADOPT:
            attributes.unfold(desk, effects)
        case Kind.MERGE | Kind.SPLIT:
            entity, survivor_id = Entity.objects.get(id=subject_id), UUID(effects["survivor"])
            if entity.merged_into != (survivor_id if decision.kind == Kind.MERGE else None):
                raise Conflict(_MOVED_ON)
            if entity.merged_into:
                entities.part(desk, entity)
            else:
                entities.join(desk, entity, access_entity_by_id(survivor_id))
        case Kind.ALIAS:
            Term.objects.filter(id=effects["term"]).delete()
        case Kind.APART:
            Duplicate.objects.filter(id=subject_id).update(is_dismissed=False)
        case _:
            proposals.set_status(desk, Proposal.objects.get(id=subject_id), Proposal.Status.PROPOSED)


def _subject_of(decision: Decision) -> UUID:
    assert decision.subject_id
    return decision.subject_id
