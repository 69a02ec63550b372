"""Settling a conflict: one claim stands, or both do."""

from dataclasses import replace
from uuid import UUID

from claims.actions.desk import Ask, Desk, Effects
from claims.book import Book
from claims.history import VERDICT
from claims.models import Claim, Decision
from claims.rules.admission import standing_when_let_in
from claims.rules.evidence import BEGINNING, Moment, Verdict, bearing_of, ending_of, first_moment
from claims.rules.ranking import is_list
from claims.rules.settlement import Place, settle
from claims.rules.states import PROTECTING, Bearing, ConflictKind, Standing
from hyperstruck.errors import Conflict, Refusal
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped

CONTENDING = (Place.LEADS, Place.ONE_OF_SEVERAL, Place.ALSO_ON_RECORD, Place.WAITING)


def give_verdict(*, ask: Ask, claim_id: UUID, both: bool) -> list[Decision]:
    def decide(desk: Desk) -> None:
        settle_conflict(desk, desk.claim(claim_id), both=both, effects={})

    return ask.once(Decision.Kind.VERDICT, (claim_id, both), decide)


def settle_conflict(desk: Desk, chosen: Claim, *, both: bool, effects: Effects, event: str = "") -> None:
    with scoped(desk.scope.writing(chosen.end_user)) as scope:
        book = Book(scope, desk.now)
        book.touch(chosen)
        book.load([chosen.line])
        conflict, contenders = _contest(desk, book, chosen, both)
        is_across = conflict == ConflictKind.CROSS_KEY_UNDECIDED
        verdict, standings = _settle(desk, book, chosen, contenders, both=both, is_across=is_across)
        _record(desk, book, chosen, verdict, effects | {"standings": standings}, event)
        book.save()


def _contest(desk: Desk, book: Book, chosen: Claim, both: bool) -> tuple[ConflictKind, list[Claim]]:
    claims, attribute = book.lines[chosen.line], book.attributes.of(chosen)
    settled = settle(claims, nature=attribute.nature, purpose=Purpose.STEER, now=desk.now)
    if chosen.route:
        desk.actor.require_steward()
    elif attribute.guard in PROTECTING or settled.conflict == ConflictKind.PROTECTED_CHANGE:
        desk.actor.require_change()
    desk.require_revision(chosen)
    if chosen.ended_at:
        raise Conflict("That statement has ended.", code="not_current")
    if not settled.conflict or not chosen.entity_id:
        raise Conflict("The line is not in conflict.", code="nothing_to_settle")
    # One value can wait twice, on an ordinary word and on a reachable one.
    contenders = [c for c in claims if settled.places.get(c.id) in CONTENDING or c.standing == Standing.WAITING]
    if chosen not in contenders:
        raise Refusal("That statement is not one of those in conflict.")
    if chosen.is_stand_in:
        raise Conflict("That route's source was withdrawn, and its details with it.", code="withdrawn")
    if both and chosen.route:
        raise Refusal("Payment routes are confirmed one at a time. Say which one stands.")
    return settled.conflict, sorted(contenders, key=lambda claim: first_moment(claim.backings))


def _settle(
    desk: Desk, book: Book, chosen: Claim, contenders: list[Claim], *, both: bool, is_across: bool
) -> tuple[Verdict, Effects]:
    in_use = [claim for claim in contenders if claim.standing == Standing.IN_USE]
    is_a_list = len(in_use) > 1 and not chosen.route and is_list(in_use, book.attributes.of(chosen).nature)
    if is_a_list and chosen.standing == Standing.WAITING and not both:  # each addition is a question of its own
        contenders = [c for c in contenders if c.standing == Standing.IN_USE or c.value_key == chosen.value_key]
    losers = set() if both else set(_losers(chosen, contenders, is_a_list))
    winners, standings = [claim for claim in contenders if claim not in losers], {}
    for claim in (each for each in contenders if each.standing == Standing.WAITING):
        if claim in losers:
            book.stand(claim, Standing.REJECTED)
        else:
            book.stand(claim, standing_when_let_in(is_reachable=claim.is_reachable))
            book.attributes.file(claim)
        standings[str(claim.id)] = [Standing.WAITING, claim.standing]
    if chosen.route:  # a reachable route that a verdict let in ends as an ordinary one does
        for claim in book.lines[chosen.line]:
            if claim.standing == Standing.RELEASED and claim.value_key != chosen.value_key:
                book.stand(claim, Standing.REJECTED)
                standings[str(claim.id)] = [Standing.RELEASED, Standing.REJECTED]

    is_news = str(chosen.id) in standings or chosen is contenders[-1]
    verdict = Verdict(
        moment=Moment(desk.now, desk.now, 0),
        by=desk.actor.label,
        stands=tuple(dict.fromkeys(claim.value_key for claim in winners)),
        considered=tuple(dict.fromkeys(claim.value_key for claim in contenders)),
        ends=tuple(claim.value_key for claim in in_use if claim in losers),
        were_wrong=not is_news,
    )
    own = next((claim for claim in contenders if claim.course.neighbour), None) if is_across else None
    if own:
        verdict = _settle_across(desk, book, own, verdict, both=both)
    return verdict, standings


def _losers(chosen: Claim, contenders: list[Claim], is_a_list: bool) -> list[Claim]:
    others, bearing = [claim for claim in contenders if claim.value_key != chosen.value_key], bearing_of(chosen)
    waiting = [claim for claim in others if claim.standing == Standing.WAITING]
    if bearing in (Bearing.DENIAL, Bearing.ENDING) or (is_a_list and chosen.standing == Standing.WAITING):
        return [claim for claim in others if claim.value_key == chosen.backings[0].last.replaces]
    if bearing not in (Bearing.ANSWER, Bearing.PART):  # a forecast or the like replaces nothing
        return []
    if is_a_list and chosen is not contenders[-1]:
        return waiting or contenders[-1:]  # the rest of the list was never in question
    return others


def _settle_across(desk: Desk, book: Book, own: Claim, verdict: Verdict, *, both: bool) -> Verdict:
    """The neighbouring line's claim stands too, or ends."""
    across = own.course.neighbour
    book.load([across.line])
    for other in (each for each in book.lines[across.line] if each.id == across.claim_id and not ending_of(each)):
        if not both and book.attributes.guard_of(other.attribute) in PROTECTING:
            desk.actor.require_change()
        stands = (other.value_key, own.value_key)
        theirs = Verdict(
            verdict.moment, verdict.by, stands if both else (), stands, () if both else stands[:1], across.is_later
        )
        _record(desk, book, other, theirs, {"neighbour_of": str(own.id), "is_later": across.is_later})
        verdict = replace(verdict, stands=(*verdict.stands, other.value_key)) if both else verdict
        other.course = replace(other.course, neighbour=None)
        book.touch(other)
    own.course = replace(own.course, neighbour=None)
    book.touch(own)
    return verdict


def _record(desk: Desk, book: Book, claim: Claim, verdict: Verdict, effects: Effects, event: str = "") -> None:
    desk.record(claim, effects | {"verdict": VERDICT.dump_python(verdict, mode="json")}, event=event)
    book.replay_from(claim.line, BEGINNING)
