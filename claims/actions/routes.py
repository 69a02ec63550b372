"""Confirming a payment route by a call-back. The steward types what was heard, and is never shown it."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from uuid import UUID

from claims.actions.desk import Ask, Desk
from claims.actions.own_word import say
from claims.actions.verdicts import settle_conflict
from claims.book import Book
from claims.contacts import contacts_before
from claims.directory import Directory
from claims.models import Claim, Decision
from claims.queues import access_claim_by_id
from claims.reading.candidates import Candidate, Route
from claims.reading.routes import is_same_route, route_key
from claims.rules.evidence import first_moment
from claims.rules.free_text import is_free_text
from claims.rules.names import Mention
from claims.rules.states import Standing
from claims.rules.times import spoken_time
from claims.rules.values import Value, written
from hyperstruck import jobs
from hyperstruck.errors import Conflict, NotFound, Refusal, TooMany
from hyperstruck.models import AuditEvent
from hyperstruck.rows import fetch
from hyperstruck.scope import scoped

MOST_MISMATCHES = 5
_WITHIN = timedelta(hours=1)


@dataclass(frozen=True)
class CallBack:
    answered_by: str
    at: datetime
    contact_id: UUID | None = None  # the claim that holds the number called
    number_from: str = ""  # otherwise, where an independent number came from


def confirm_route(*, ask: Ask, claim_id: UUID, heard: Route, call: CallBack) -> list[Decision]:
    """Call it outside any transaction: a mismatch is refused, and must still be counted."""
    ask.actor.require_steward()
    with scoped(ask.actor.viewing()):
        route = access_route_by_id(claim_id)
        if route.is_stand_in:
            raise Conflict("That route's source was withdrawn, and its details with it.", code="withdrawn")
        story = _story_of(call, route, ask.now)
        is_match = _try(ask, route, heard)
    if not is_match:
        raise Refusal("What you typed is not this route. Nothing was confirmed.", code="route_mismatch")

    def decide(desk: Desk) -> None:
        claim = desk.claim(claim_id)
        desk.require_revision(claim)
        if claim.standing not in (Standing.WAITING, Standing.RELEASED) or claim.ended_at:
            raise Conflict(f"That route no longer waits. {desk.what_became_of(claim)}", code="not_waiting")
        with scoped(desk.scope.writing(claim.end_user)) as scope:
            words, payee = f"Confirmed by a call-back: {written(claim.value)}", _payee(Book(scope, desk.now), claim)
            own, document_id = say(desk, scope, _as_said(claim), title="Call-back", words=words, entity_id=payee)
        effects = {"document": str(document_id), "called": call.contact_id, "called_at": call.at}
        settle_conflict(desk, desk.claim(own.id), both=False, effects=effects, event="route_confirmed")

    note = f"{story} {ask.note}".strip()
    return replace(ask, note=note).once(Decision.Kind.VERDICT, ("call-back", claim_id), decide)


def access_route_by_id(claim_id: UUID) -> Claim:
    if not (claim := access_claim_by_id(claim_id)).route:
        raise NotFound("There is no such payment route.")
    return claim


def _story_of(call: CallBack, route: Claim, now: datetime) -> str:
    if not first_moment(route.backings).at - timedelta(days=1) <= call.at <= now + timedelta(minutes=5):
        raise Refusal("The call must have been made after this route was sent, and not in the future.")
    contacts = {contact.claim_id: contact for contact in contacts_before(route)}
    if call.contact_id and call.contact_id not in contacts:
        raise Refusal("That number was not on record before this route came.")
    if not call.contact_id and not call.number_from:
        raise Refusal("Say where the number that you called came from.")
    number = f"the {contacts[call.contact_id].attribute} on record" if call.contact_id else ""
    return (
        f"{call.answered_by} answered on {spoken_time(call.at)}, on {number or f'a number from: {call.number_from}'}."
    )


def _try(ask: Ask, route: Claim, heard: Route) -> bool:
    """Otherwise the number could be found by trying each in turn."""
    fetch("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"confirm {route.id}"])
    marks = {"organization_id": route.organization_id, "kind": "route_mismatch", "subject_id": route.id}
    if AuditEvent.objects.filter(at__gt=ask.now - _WITHIN, **marks).count() >= MOST_MISMATCHES:
        raise TooMany(f"{MOST_MISMATCHES} tries at this route have failed within an hour. Wait before you try again.")
    if not (is_match := is_same_route(heard, Route(**route.route or {}))):
        AuditEvent.objects.create(actor_id=ask.actor.id, at=ask.now, **marks)
    return is_match


def _payee(book: Book, route: Claim) -> UUID:
    """One that only an outsider has named is now named by the steward too, without the outsider's ids and aliases."""
    if route.entity and not route.entity.is_reachable:
        return route.entity.id
    name = route.entity.name if route.entity else route.mention.label
    if is_free_text(name):
        raise Refusal("That payee's name reads as a message, so no route can be confirmed for it.")
    directory, named = Directory(book.scope, [route.mention, Mention(name=name)]), Mention(route.mention.kind, "", name)
    entity = directory.learn(route.mention, route.backings[0].source, book.now, trusted=named)
    if directory.save(book.now):
        jobs.request(book.scope, "likeness")
    book.place_strays(directory, [entity])
    book.save()
    return route.entity_id or entity.id


def _as_said(claim: Claim) -> Candidate:
    route = Route(**claim.route or {})
    value = Value(claim.value, route_key(route))
    return Candidate(claim.mention, claim.attribute, value, 0, claim.attribute, (), claim.qualifiers, route=route)
