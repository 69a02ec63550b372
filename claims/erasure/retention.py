"""An agent's retention period, for tool results and for all that its end users sent. It is off by default."""

from collections import defaultdict
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Max
from django.utils import timezone

from claims.erasure.actions import Eraser, Request
from claims.erasure.plans import Kind, Part
from claims.erasure.reach import STAND_IN
from claims.erasure.subjects import keys_of
from claims.models import Support
from documents.models import TOOL_RESULT, Document, Text, Version
from documents.withdrawal import withdrawn_mark
from hyperstruck.errors import Refusal
from hyperstruck.models import Agent, AuditEvent, Erasure, Job
from hyperstruck.organizations import scopes_where
from hyperstruck.purposes import Purpose
from hyperstruck.scope import scoped

LONGEST_DAYS = 36_500
# What a person typed is stored as a tool's result is, but it does not expire.
_TOOLS = ("declared:", "outside:", "mcp:", "tools", "agent")
_WITH_A_PERIOD = "SELECT array_agg(id) FROM hyperstruck_agent WHERE organization_id = $1 AND retention_days IS NOT NULL"


def expire(*, eraser: Eraser, days: int) -> Request:
    """What a period of so many days would take today."""
    if not 1 <= days <= LONGEST_DAYS:
        raise Refusal(f"A retention period is 1 to {LONGEST_DAYS:,} days.")
    before = timezone.now() - timedelta(days=days)
    return Request(eraser, Kind.RETENTION, eraser.scope.agent_id, lambda agent_id: _expired(agent_id, before))


def set_retention(*, eraser: Eraser, days: int | None, previewed: str | None = None) -> None:
    """None turns it off. The next sweep applies it, also to what is already stored."""
    if days is not None:
        asked = expire(eraser=eraser, days=days)
        if previewed is not None:
            asked.preview().require_as(previewed)
    with scoped(eraser.scope) as scope:
        if Agent.objects.filter(id=scope.agent_id).exclude(retention_days=days).update(retention_days=days):
            event = {"kind": "retention_set" if days else "retention_ended", "subject_id": scope.agent_id}
            AuditEvent.objects.create(organization_id=scope.organization_id, actor_id=eraser.id, **event)


def agents_with_a_period() -> list[Agent]:
    agents: list[Agent] = []
    for scope in scopes_where(Purpose.CURATE, _WITH_A_PERIOD):
        with scoped(scope):
            agents += Agent.objects.filter(id__any=scope.agent_ids)
    return agents


def sweep(agent: Agent) -> Erasure | None:
    """With nothing to take there is no receipt, and no job is kept waiting."""
    if not agent.retention_days:
        return None
    request = expire(eraser=Eraser(None, agent.organization_id, (agent.id,)), days=agent.retention_days)
    with scoped(request.eraser.scope):
        part = request.part_of(agent.id)
    return request.carry_out() if part.documents or part.texts else None


def _expired(agent_id: UUID, before: datetime) -> Part:
    """A result expires when no run has brought it for the whole period, and an upload when none has followed it."""
    old = Version.objects.filter(agent_id=agent_id, created_at__lt=before).exclude(source="")
    rows = old.values_list("document_id", "text_id", "source", "end_user", "document_type")
    results, uploads = defaultdict(set), set()
    for document, text, source, end_user, kind in rows:
        if kind != TOOL_RESULT:
            uploads |= {document} if end_user else set()
        elif source.startswith(_TOOLS) or (end_user and source != STAND_IN):
            results[document].add(text)
    supports = Support.objects.filter(document__any=results).values_list("unit__text_id")
    fresh = {text for text, at in supports.annotate(at=Max("arrived_at")) if at >= before}
    texts = {text for own in results.values() for text in own} - fresh
    stored = Text.objects.filter(document__any=results).values_list("document_id", "id")
    staying = {document for document, text in stored if text not in texts}
    unchanged = Document.objects.filter(id__any=uploads).values_list("id", "job__accepted_at", "job__state")
    whole = (results.keys() - staying) | {
        own for own, at, state in unchanged if at < before and state not in Job.WAITING
    }
    return Part(
        agent_id=agent_id,
        documents=keys_of(whole),
        texts=sorted(text for document in staying for text in results[document] & texts),
        tombstones=[withdrawn_mark(each) for each in results.keys() | whole if each in whole or results[each] & texts],
    )
