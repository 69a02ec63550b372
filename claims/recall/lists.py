"""Lists of lines and entities, in the caller's scope."""

from collections.abc import Sequence
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any
from uuid import UUID

from django.db.models import Case, Min, Q, QuerySet, When
from django.db.models.functions import Length

from claims.models import Attribute, Claim, Entity, Line, Support, Term
from claims.models.lines import OBLIGATION
from claims.rules.names import key_of, name_key
from claims.rules.states import LineState
from hyperstruck.errors import NotFound
from hyperstruck.scope import Scope

# Ids only: a cursor is short, and shows no name.
BY_KEY = ("entity_id", "line")
NEWEST_FIRST = ("-changed_at", "line")
MOST_RELATIONS = 200
SOONEST_FIRST = ("due_at", "line")
_FEW_LINES = 2000


def access_entity_by_id(entity_id: UUID) -> Entity:
    """In the caller's scope, where a hidden entity and a missing one are the same. A merged one is its survivor."""
    entity = Entity.objects.filter(id=entity_id).first()
    if not entity:
        raise NotFound("There is no such entity.")
    return access_entity_by_id(entity.merged_into) if entity.merged_into else entity


def lines_where(
    scope: Scope,
    *,
    entity: UUID | None = None,
    attributes: Sequence[UUID] = (),
    state: str | None = None,
    kind: str | None = None,
    document: UUID | None = None,
    since: datetime | None = None,
    owner: UUID | None = None,
    due_before: datetime | None = None,
) -> QuerySet[Line]:
    entity, owner = (named and access_entity_by_id(named).id for named in (entity, owner))
    is_obligation = bool(owner or due_before) or kind == "obligation"  # nothing else is owed or due
    filters: dict[str, Any] = {
        "entity_id": owner or entity,
        "attribute_id__any": attributes,
        "state__fixed": state and LineState(state).value,
        "kind": None if is_obligation else kind,
        "due_at__lt": due_before,
        "changed_at__gte": since,
    }
    lines = Line.objects.filter(_own(scope), entity__isnull=False, **{k: v for k, v in filters.items() if v})
    if is_obligation:
        lines = lines.filter(OBLIGATION)
    if owner and entity and owner != entity:
        lines = lines.filter(related__contains=[entity])
    if document:
        citing = Support.objects.filter(agent_id=scope.agent_id, document_id=document)
        lines = lines.filter(line__in=citing.values("claim__line"))
    return lines


def counted(lines: QuerySet[Line]) -> tuple[QuerySet[Line], int]:
    """With their number. If they are few they are found first, or a page could walk every agent's lines in order."""
    total = lines.count()
    return lines.filter(line__any=list(lines.values_list("line", flat=True))) if total <= _FEW_LINES else lines, total


def relations_of(scope: Scope, entity: Entity) -> QuerySet[Line]:
    """The lines of other entities on which it is the value."""
    naming = Claim.objects.filter(related_id=entity.id, ended_at=None, is_personal=False).values_list(
        "line", flat=True
    )[:MOST_RELATIONS]
    return Line.objects.filter(_own(scope), line__any=list(naming)).order_by(*BY_KEY)


def attributes_of(scope: Scope) -> QuerySet[Attribute]:
    return Attribute.objects.filter(agent_id=scope.agent_id).defer("embedding")


def entities_of(scope: Scope, *, kind: str | None = None) -> QuerySet[Entity]:
    entities = Entity.objects.filter(_own(scope), merged_into=None)
    return entities.filter(kind="" if kind == "entity" else kind) if kind else entities


def entities_matching(scope: Scope, text: str, *, kind: str | None = None, limit: int) -> list[Entity]:
    """Best first: a whole name or id, then its beginning, then the beginning of a later word."""
    keys = {key for key in (key_of(text), name_key(text)) if key}
    if not keys:
        return []
    terms = Term.objects.filter(_own(scope), reduce(or_, (Q(key__range=(k, f"{k}\U0010ffff")) for k in keys)))
    if kind:
        terms = terms.filter(entity__kind="" if kind == "entity" else kind)
    rank = Case(When(role=Term.Role.LATER_WORDS, then=1000), default=0) + Length("key")
    best = terms.values("entity_id").annotate(rank=Min(rank)).order_by("rank", "entity_id")[:limit]
    ids = [row["entity_id"] for row in best]
    found = {entity.id: entity for entity in Entity.objects.filter(id__any=ids)}
    return [found[each] for each in ids if each in found]


def aliases_of(entity: Entity) -> list[str]:
    terms = Term.objects.filter(agent_id=entity.agent_id, entity=entity).exclude(role=Term.Role.LATER_WORDS)
    return sorted({text for text in terms.values_list("text", flat=True) if text.lower() != entity.name.lower()})


def _own(scope: Scope) -> Q:
    """A curator who names an end user is shown what that person's agent would be."""
    agents = Q(agent__any=scope.agent_ids)
    return agents if scope.sees_all_end_users else agents & Q(end_user__any={"", scope.end_user})
