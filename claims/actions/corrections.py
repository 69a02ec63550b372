"""A correction ends or replaces a value on a line that exists, on its author's word. There is no authoring."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from claims.actions.desk import Ask, Desk
from claims.actions.held import release
from claims.actions.own_word import say
from claims.book import Book, line_id_of
from claims.directory import mention_of_entity
from claims.models import Attribute, Claim, Decision, Line
from claims.reading.candidates import Candidate, Duty
from claims.rules.evidence import ANY_VALUE, last_sighting
from claims.rules.free_text import addresses_a_model
from claims.rules.states import LET_IN, Bearing, Force, Guard, Listing, Mode, Standing
from claims.rules.values import Value, absent, as_text, key_digest, qualified, written
from documents.uploads import harmless
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.scope import scoped

_NO_LINE = "A correction needs a line that exists: name a statement, or an entity and an attribute that it has."


@dataclass(frozen=True)
class Correction:
    replaces: UUID | None = None
    entity_id: UUID | None = None
    attribute_id: UUID | None = None
    qualifiers: dict[str, str] | None = None
    value: Value | None = None  # of the type none, to end the old one
    effective_at: datetime | None = None
    was_wrong: bool = True
    related_id: UUID | None = None
    mode: Mode | None = None
    due_at: datetime | None = None


def correct(*, ask: Ask, correction: Correction) -> list[Decision]:
    """The decision's claim is the one that the correction made or supports."""

    def decide(desk: Desk) -> None:
        if correction.effective_at and correction.effective_at > desk.now:
            raise Refusal("A correction holds at once, so its `as_of` cannot be in the future.")
        old = _claim_to_correct(desk, correction)
        desk.require_revision(old)
        with scoped(desk.scope.writing(old.end_user)) as scope:
            book = Book(scope, desk.now)
            book.touch(old)
            book.load([old.line])
            if old.standing == Standing.RELEASED and not correction.value and _closes(old, correction):
                # Recording that on a person's word would make the outsider's wording an ordinary claim.
                desk.record(old, {"standings": _take_out_of_reference(desk, book, old)})
            elif repeated := _reachable_twin(desk, book, old, correction.value):
                _only_release(desk, book, repeated)
            else:
                _enter(desk, book, old, correction)

    return ask.once(Decision.Kind.CORRECTION, repr(correction), decide)


def _closes(old: Claim, correction: Correction) -> bool:
    return bool(last_sighting(old.backings).mode) and correction.mode in (Mode.DONE, Mode.DROPPED)


def _claim_to_correct(desk: Desk, correction: Correction) -> Claim:
    """The one that it names, or else any on the line that it names."""
    old = desk.claim(correction.replaces) if correction.replaces else _any_on_line(desk, correction)
    if old.route:
        desk.actor.require_person()
        raise Refusal("A payment route cannot be corrected. A steward confirms the right one with a verdict.")
    if correction.replaces and (old.ended_at or old.standing not in LET_IN):
        raise Conflict("That statement is not in use.", code="not_current")
    is_elsewhere = correction.qualifiers not in (None, old.qualifiers) or correction.entity_id not in (
        None,
        old.entity_id,
    )
    if correction.replaces and is_elsewhere:
        raise Refusal("A correction stays on its statement's line.")
    return old


def _any_on_line(desk: Desk, correction: Correction) -> Claim:
    if not (correction.entity_id and correction.attribute_id and correction.value):
        raise Refusal("Send `replaces`, or else `entity_id`, `attribute_id` and `value`.")
    with scoped(desk.actor.viewing()) as scope:
        attribute = Attribute.objects.filter(id=correction.attribute_id).first()
        line = attribute and line_id_of(scope, correction.entity_id, attribute.name, correction.qualifiers or {})
        claims = Claim.objects.filter(line=line, standing__in=LET_IN) if line else Claim.objects.none()
        if not (old := claims.order_by("-ended_at").first()) or not Line.objects.filter(line=old.line).exists():
            raise Refusal(_NO_LINE, code="no_such_line")
    return old


def _reachable_twin(desk: Desk, book: Book, old: Claim, value: Value | None) -> Claim | None:
    """Typing an outsider's value again must not make it an ordinary one."""
    key = key_digest(value.key) if value else old.value_key
    same = [claim for claim in book.lines[old.line] if claim.value_key == key]
    if any(claim.standing == Standing.IN_USE for claim in same):
        return None
    was_shown = (Standing.RELEASED, Standing.WAITING)
    known = [claim for claim in same if desk.actor.sees_held or claim.standing in was_shown or claim.course.admitted_at]
    return next((claim for claim in known if claim.is_reachable), None)


def _only_release(desk: Desk, book: Book, claim: Claim) -> None:
    was = claim.standing
    if was == Standing.WAITING:
        raise Conflict(
            "That value already waits as a protected change. Settle it with a verdict.", code="needs_verdict"
        )
    if was != Standing.RELEASED:
        desk.actor.require_person()
        release(desk, book, claim)
        book.save()
    desk.record(claim, {"standings": {str(claim.id): [was, claim.standing]}})


def _take_out_of_reference(desk: Desk, book: Book, old: Claim) -> dict[str, list[Standing]]:
    if book.attributes.guard_of(old.attribute) == Guard.PROTECTED:
        desk.actor.require_change()
    book.stand(old, Standing.REJECTED)
    book.save()
    return {str(old.id): [Standing.RELEASED, Standing.REJECTED]}


def _enter(desk: Desk, book: Book, old: Claim, correction: Correction) -> None:
    scope, actor = book.scope, desk.actor
    is_reference = correction.replaces and old.standing == Standing.RELEASED  # no ordinary word reaches one
    standings = _take_out_of_reference(desk, book, old) if is_reference else {}
    candidate, marks = _candidate(old, correction)
    words = f"{old.attribute}: {written(candidate.value.shown)}"
    if harmless(words) != words or addresses_a_model(words):
        raise Refusal("A value cannot hold a secret, a payment route or an instruction to a model.")
    is_approved = actor.may_change if book.attributes.guard_of(old.attribute) == Guard.PROTECTED else actor.is_person
    marks |= {
        "effective_at": correction.effective_at,
        "force": Force.CORRECTS if correction.was_wrong else Force.UPDATES,
    }
    claim, document_id = say(
        desk,
        scope,
        candidate,
        title="Correction",
        words=words,
        entity_id=old.entity_id,
        is_approved=is_approved,
        **marks,
    )
    desk.record(claim, {"document": str(document_id), "standings": standings})


def _candidate(old: Claim, correction: Correction) -> tuple[Candidate, dict[str, Any]]:
    """What was not sent carries over from the old claim. Also returns the marks of its sighting."""
    was = last_sighting(old.backings)
    value, mode = correction.value, (correction.mode or was.mode) if was.mode else None
    if not was.mode and (correction.mode or correction.due_at or not value):
        raise Refusal("Send a `value`. Only an obligation has a mode and a due date.")
    value, due_at = value or as_text(written(old.value)), correction.due_at or old.due_at
    bearing = Bearing.ENDING if value.type == "none" else Bearing.ANSWER
    if bearing:
        value, mode = Value(absent(f"no longer {written(old.value)}").shown, old.value_key), None
    related_id = correction.related_id or (old.related_id if mode else None)
    related = mention_of_entity(str(related_id)) if related_id else None
    if related_id and not related:
        raise NotFound("There is no such entity.")
    is_alone = was.listing == Listing.ALONE and not bearing
    candidate = Candidate(
        subject=old.mention,
        attribute=old.attribute,
        value=qualified(value, bearing, mode, due_at if mode else None),
        unit=0,
        wording=old.attribute,
        leaves=(),
        qualifiers=old.qualifiers,
        related=related,
        duty=Duty(related, due_at, mode) if mode else None,
        is_personal=old.is_personal,
    )
    replaces = old.value_key if correction.replaces or bearing else ANY_VALUE if is_alone else ""
    return candidate, {
        "listing": Listing.ALONE if is_alone else Listing.PART,
        "bearing": bearing,
        "mode": mode,
        "replaces": replaces,
    }
