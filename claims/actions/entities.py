"""Merging, splitting and naming entities. Each word remembers whom it named, so all of it can be taken back."""

from datetime import datetime
from functools import cache
from uuid import UUID

from claims.actions.desk import Ask, Desk
from claims.book import books_of
from claims.filing import refile, survivor_of
from claims.models import Claim, Decision, Duplicate, Entity, Line, Support, Term
from claims.recall.lists import access_entity_by_id
from claims.rules.free_text import is_free_text
from claims.rules.names import name_key
from claims.rules.states import LET_IN
from documents.uploads import harmless
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.rows import insert
from hyperstruck.scope import Scope


def merge(*, ask: Ask, entity_id: UUID, into: UUID, or_its_survivor: bool = True) -> list[Decision]:
    def decide(desk: Desk) -> None:
        entity, survivor = _entity(entity_id), access_entity_by_id(into)
        if entity.merged_into:
            raise Conflict("That entity is already merged.", code="already_merged")
        if survivor.id != into and not or_its_survivor:
            raise Conflict(f"The other entity has since been merged into {survivor.name}. Nothing was written.")
        join(desk, entity, survivor)
        desk.record(entity.id, {"survivor": str(survivor.id)})

    ask.actor.require_person()
    return ask.once(Decision.Kind.MERGE, (entity_id, into), decide)


def split(*, ask: Ask, entity_id: UUID, other_id: UUID | None) -> list[Decision]:
    """Parts two entities of which one was merged straight into the other."""

    def decide(desk: Desk) -> None:
        entity = _entity(entity_id)
        other = _entity(other_id) if other_id else None
        if other and other.merged_into == entity.id:
            entity = other
        elif not entity.merged_into or (other and entity.merged_into != other.id):
            raise Refusal("Neither entity was merged straight into the other.", code="split_not_adjacent")
        desk.record(entity.id, {"survivor": str(entity.merged_into)})
        part(desk, entity)

    ask.actor.require_person()
    return ask.once(Decision.Kind.SPLIT, (entity_id, other_id), decide)


def add_alias(*, ask: Ask, entity_id: UUID, alias: str) -> list[Decision]:
    def decide(desk: Desk) -> None:
        entity, key = access_entity_by_id(entity_id), name_key(alias)
        if not key or is_free_text(alias) or harmless(alias) != alias:
            raise Refusal("An alias is a short name, with no secret or payment route in it.")
        terms = Term.objects.filter(agent_id=entity.agent_id, end_user=entity.end_user, key=key)
        owners = set(terms.exclude(role=Term.Role.LATER_WORDS).values_list("entity_id", flat=True))
        if owners - {entity.id}:
            raise Conflict("Another entity has that name. Merge the two if they are one.", code="alias_taken")
        marks = {"role": Term.Role.NAME.value, "source": "alias", "is_reachable": entity.is_reachable}
        term = Term(entity_id=entity.id, key=key, text=alias, **marks, **desk.scope.writing(entity.end_user).owner)
        term.added_at = None if desk.actor.may_change else desk.now
        insert([] if owners else [term])
        if owners and desk.actor.may_change:  # from now on, the name steers its protected values too
            terms.update(added_at=None)
        desk.record(entity.id, {"term": str(term.id)})

    ask.actor.require_person()
    return ask.once(Decision.Kind.ALIAS, (entity_id, alias), decide)


def tell_apart(*, ask: Ask, duplicate_id: UUID) -> list[Decision]:
    def decide(desk: Desk) -> None:
        if not Duplicate.objects.filter(id=duplicate_id).update(is_dismissed=True):
            raise NotFound("There is no such pair.")
        desk.record(duplicate_id, {})

    ask.actor.require_person()
    return ask.once(Decision.Kind.APART, duplicate_id, decide)


def join(desk: Desk, entity: Entity, survivor: Entity) -> None:
    if survivor.id == entity.id or survivor.end_user != entity.end_user:
        raise Refusal("An entity merges only into another that belongs to the same end user, or to everyone.")
    if survivor.is_reachable and not entity.is_reachable:
        raise Refusal("Only an outsider has named that entity. Merge it into this one instead.")
    for each in (entity, survivor):
        _require_right_over_guards(desk, each)
    Entity.objects.filter(id=entity.id).update(merged_into=survivor.id, merged_at=desk.now)
    rehome(desk.scope, entity.id, desk.now)


def part(desk: Desk, entity: Entity) -> None:
    survivor = access_entity_by_id(entity.id)
    _require_right_over_guards(desk, survivor)
    Entity.objects.filter(id=entity.id).update(merged_into=None, merged_at=None)
    rehome(desk.scope, survivor.id, desk.now)


def _require_right_over_guards(desk: Desk, entity: Entity) -> None:
    """Its protected values would come to stand for another name, or stop doing so."""
    if desk.actor.is_person and desk.actor.may_change:
        return
    lines = Line.objects.filter(entity_id=entity.id, item__isnull=False).values_list("line", "item")
    protected = [line for line, item in lines if item and item["attribute"]["protected"]]
    if Claim.objects.filter(line__any=protected, standing__in=LET_IN, ended_at=None).exists():
        desk.actor.require_change()


def rehome(scope: Scope, holder: UUID, now: datetime) -> None:
    """Gives each of the holder's names, claims and mentions to whoever now stands for the entity that first had it."""
    now_is = cache(survivor_of)
    terms = list(Term.objects.filter(entity_id=holder))
    for term in terms:
        first = term.first_of or holder
        term.entity_id, term.first_of = now_is(first), None if now_is(first) == first else first
    insert(terms, update=("entity_id", "first_of"))
    moving = Claim.objects.filter(entity_id=holder)
    if now_is(holder) == holder:  # what named only itself stays where it is
        words = Support.objects.filter(claim__entity_id=holder).exclude(entity_id=holder)
        moving = Claim.objects.filter(id__any=set(words.values_list("claim_id", flat=True)))
    for book, claims in books_of(scope, moving, now):
        refile(book, claims)
    for book, claims in books_of(scope, Claim.objects.filter(related_id=holder), now):
        for claim in (each for each in claims if each.standing != "absorbed"):
            claim.named_related = claim.named_related or holder
            claim.related_id = now_is(claim.named_related)
            book.touch(claim)
        book.load(list(book.lines))
        book.save()


def _entity(entity_id: UUID) -> Entity:
    """Itself, even if it was merged."""
    access_entity_by_id(entity_id)
    return Entity.objects.get(id=entity_id)
