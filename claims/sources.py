"""Who has said what, for curators."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import JSONField, OuterRef, QuerySet, Subquery
from django.db.models.expressions import RawSQL

from claims.models import Source, Support
from claims.reading.profiles import OWN_TOOLS
from hyperstruck.errors import NotFound
from hyperstruck.scope import Scope

_OWN_LABEL = "The agent’s own tools"  # which count as one source


def sources_of(scope: Scope) -> QuerySet[Any]:
    """Those that have said most come first."""
    return _with_origin(Source.objects.filter(agent_id=scope.agent_id)).order_by("-said", "id")


def sources_with_queued(scope: Scope) -> QuerySet[Any]:
    return _with_origin(Source.objects.filter(agent__any=scope.agent_ids).exclude(queued__fixed=0)).order_by(
        "-queued", "id"
    )


def access_source_by_id(source_id: UUID) -> Any:
    if not (source := _with_origin(Source.objects.filter(id=source_id)).first()):
        raise NotFound("There is no such source.")
    return source


def words_of(source: Source) -> QuerySet[Support]:
    """Newest first."""
    supports = Support.objects.filter(source=source.key, agent_id=source.agent_id, is_void=False)
    return supports.exclude(claim__standing="reported").select_related("claim__entity").order_by("-arrived_at")


def label_of(agent_ids: Sequence[UUID], key: str) -> str:
    support = next(iter(Support.objects.filter(source=key, agent__any=agent_ids)[:1]), None)
    return "" if not support else _OWN_LABEL if key == OWN_TOOLS else support.sighting.origin.label


def queued_from(agent_id: UUID, key: str) -> int:
    own = Source.objects.filter(id=RawSQL("md5(%s || %s)::uuid", (str(agent_id), key)))
    return next(iter(own.values_list("queued", flat=True)), 0) if key else 0


def _with_origin(sources: QuerySet[Source]) -> QuerySet[Any]:
    """A source keeps no name of its own, so `origin` is that of its latest word."""
    latest = Support.objects.filter(source=OuterRef("key"), agent_id=OuterRef("agent_id")).order_by("-arrived_at")
    label = "CASE source WHEN 'tools' THEN %s ELSE sighting #>> '{origin,label}' END"
    more = f"jsonb_build_object('at', arrived_at, 'label', {label})"
    origin = RawSQL(f"sighting -> 'origin' || {more}", (_OWN_LABEL,), JSONField())
    return sources.annotate(origin=Subquery(latest.annotate(origin=origin).values("origin")[:1]))
