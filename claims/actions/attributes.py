"""An attribute's nature, and filing one wording under another."""

from dataclasses import replace
from typing import Any
from uuid import UUID

from claims.actions.desk import Ask, Desk
from claims.book import books_of
from claims.filing import refile
from claims.models import Attribute, Claim, Decision, Line
from claims.rules.evidence import BEGINNING
from claims.rules.guards import stricter
from claims.rules.ranking import is_list
from claims.rules.states import Guard
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.ids import digest
from hyperstruck.scope import scoped

NATURE = ("guard", "is_reading", "is_many_valued", "ages_after_days")


def set_nature(*, ask: Ask, attribute_id: UUID, wanted: dict[str, Any], seen: str | None = None) -> list[Decision]:
    """`wanted` has any of protected, consequential, is_reading, is_many_valued and ages_after_days.

    `seen` is `outline_of` the attribute as the person saw it.
    """

    def decide(desk: Desk) -> None:
        attribute = _root(desk, attribute_id)
        if seen is not None and seen != outline_of(attribute):
            by = attribute.nature_set_by if attribute.id == attribute_id else ""
            raise Conflict(f"{by or 'Someone'} has changed it since you saw it. It is shown as it is now.")
        if wanted != {"protected": True}:
            desk.actor.require_person()
        before = {name: getattr(attribute, name) for name in NATURE}
        guard = _guard(Guard(attribute.guard), wanted.get("protected"), wanted.get("consequential"))
        after = {name: value for name, value in (wanted | {"guard": guard}).items() if before.get(name, value) != value}
        change_nature(desk, attribute, after)
        desk.record(attribute.id, {"before": {name: before[name] for name in after}, "after": after})

    return ask.once(Decision.Kind.NATURE, (attribute_id, wanted), decide)


def outline_of(attribute: Attribute) -> str:
    return digest(attribute.id, *(getattr(attribute, name) for name in NATURE))[:16]


def change_nature(desk: Desk, attribute: Attribute, changed: dict[str, Any]) -> None:
    if not changed:
        return
    if attribute.guard == Guard.ROUTE:
        raise Refusal("A payment route is always protected, and its nature is fixed.")
    if attribute.guard == Guard.PROTECTED:
        desk.actor.require_change()
    Attribute.objects.filter(id=attribute.id).update(nature_set_by=desk.actor.label, nature_set_at=desk.now, **changed)
    _settle_lines(desk, attribute, replays="is_many_valued" in changed, pins=changed.get("guard") == Guard.PROTECTED)


def fold(*, ask: Ask, attribute_id: UUID, into: UUID) -> list[Decision]:
    def decide(desk: Desk) -> None:
        attribute = _visible(desk, attribute_id)
        if attribute.folded_into:
            raise Refusal("That attribute is already folded.", code="fold_refused")
        desk.record(attribute.id, _fold(desk, attribute, _root(desk, into)))

    ask.actor.require_person()
    return ask.once(Decision.Kind.FOLD, (attribute_id, into), decide)


def adopt(*, ask: Ask, claim_id: UUID, attribute_id: UUID) -> list[Decision]:
    """Files an unfiled claim, and with it all of its wording. Under its own attribute, it stays a thing apart."""

    def decide(desk: Desk) -> None:
        claim = desk.claim(claim_id)
        attribute = Attribute.objects.filter(agent_id=claim.agent_id, name=claim.attribute).first()
        if not attribute or not attribute.is_unfiled:
            raise Conflict("That claim is already filed.", code="already_filed")
        desk.require_revision(claim)
        if attribute_id != attribute.id:
            desk.record(claim, _fold(desk, attribute, _root(desk, attribute_id)))
            return
        Attribute.objects.filter(id=attribute.id).update(homes=[])
        _settle_lines(desk, attribute)
        desk.record(claim, {"attribute": str(attribute.id), "homes": attribute.homes})

    ask.actor.require_person()
    return ask.once(Decision.Kind.ADOPT, (claim_id, attribute_id), decide)


def unfold(desk: Desk, effects: dict[str, Any]) -> None:
    """The home keeps whatever guard it gained."""
    attribute = Attribute.objects.get(id=effects["attribute"])
    if "homes" in effects:
        Attribute.objects.filter(id=attribute.id).update(homes=effects["homes"])
        _settle_lines(desk, attribute)
        return
    home = _root(desk, attribute.id)
    if home.guard == Guard.PROTECTED:
        desk.actor.require_change()
    guard = stricter(Guard(attribute.guard), Guard(home.guard)).value
    Attribute.objects.filter(id=attribute.id).update(folded_into=None, folded_at=None, guard=guard)
    _refile(desk, home)


def _fold(desk: Desk, attribute: Attribute, home: Attribute) -> dict[str, Any]:
    guard = stricter(Guard(attribute.guard), Guard(home.guard))
    if home.id == attribute.id or guard == Guard.ROUTE or home.is_reading != attribute.is_reading:
        message = "An attribute folds only into another of the same nature, and never into or out of payment routes."
        raise Refusal(message, code="fold_refused")
    if guard == Guard.PROTECTED:
        desk.actor.require_change()
    Attribute.objects.filter(id=attribute.id).update(folded_into=home.id, folded_at=desk.now)
    Attribute.objects.filter(id=home.id).update(guard=guard.value)
    if guard != home.guard:
        _settle_lines(desk, home, pins=guard == Guard.PROTECTED)
    _refile(desk, attribute)
    return {"attribute": str(attribute.id)}


def _guard(guard: Guard, protected: bool | None, consequential: bool | None) -> str:
    if protected or (protected is None and guard in (Guard.PROTECTED, Guard.ROUTE)):
        return stricter(guard, Guard.PROTECTED).value
    is_consequential = guard == Guard.CONSEQUENTIAL if consequential is None else consequential
    return (Guard.CONSEQUENTIAL if is_consequential else Guard.NONE).value


def _visible(desk: Desk, attribute_id: UUID) -> Attribute:
    with scoped(desk.actor.viewing()):
        if not (attribute := Attribute.objects.filter(id=attribute_id).first()):
            raise NotFound("There is no such attribute.")
    return attribute


def _root(desk: Desk, attribute_id: UUID) -> Attribute:
    attribute = _visible(desk, attribute_id)
    while attribute.folded_into:
        attribute = Attribute.objects.get(id=attribute.folded_into)
    return attribute


def _settle_lines(desk: Desk, attribute: Attribute, *, replays: bool = False, pins: bool = False) -> None:
    """`pins` keeps each line's leader in the lead, now that only a person may move it."""
    nature = attribute.nature
    rows = Line.objects.filter(attribute_id=attribute.id).only("line", "end_user", "steering")
    for book, lines in books_of(desk.scope, rows, desk.now):
        book.load([line.line for line in lines])
        for line in lines:
            for claim in book.lines[line.line] if pins else ():
                claim.course = replace(
                    claim.course, is_pinned=line.steering == [claim.id] and not is_list([claim], nature)
                )
                book.touch(claim)
            if replays:
                book.replay_from(line.line, BEGINNING)
        book.save()


def _refile(desk: Desk, attribute: Attribute) -> None:
    lines = list(Line.objects.filter(attribute_id=attribute.id).values_list("line", flat=True))
    for book, claims in books_of(desk.scope, Claim.objects.filter(line__any=lines), desk.now):
        refile(book, claims)
