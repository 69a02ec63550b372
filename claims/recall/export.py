"""All that is held about one entity, or by one agent. Masked values stay masked."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from uuid import UUID

import orjson
from django.db.models import QuerySet

from claims.models import Claim, Decision, Entity
from claims.queues import subject_name
from claims.recall.citations import shown_units
from claims.recall.lists import aliases_of
from claims.recall.reveal import with_masks
from claims.rules.evidence import held_until
from claims.rules.states import Standing
from claims.rules.values import spoken
from claims.statements import Json
from documents.quotes import units_by_id
from hyperstruck.access import Person, Right
from hyperstruck.models import Agent, AuditEvent
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope, scoped

AT_A_TIME = 500
COLUMNS = (
    *("entity", "attribute", "qualifiers", "value", "standing", "valid_from", "valid_until", "recorded_at"),
    *("anyone_could_write", "source", "author", "channel", "said_at", "document", "sentence", "claim_id"),
)


def export_entity(scope: Scope, entity: Entity, *, actor_id: UUID, now: datetime) -> Json:
    """For a curator's scope. It has every version, and the claims of others in which this entity is the value."""
    own = _claims().filter(entity_id=entity.id).order_by("attribute", "line", "began_at", "id")
    naming = _claims().filter(related_id=entity.id).exclude(entity_id=entity.id).order_by("began_at")
    _audit(scope, "entity_exported", entity.id, actor_id, now)
    return {
        "exported_at": now,
        "entity": {"id": entity.id, "name": entity.name, "type": entity.kind, "aliases": aliases_of(entity)},
        "claims": _described(scope, [*own, *naming]),
    }


def export_agent(agent: Agent, *, actor: Person | None, now: datetime) -> Iterator[bytes]:
    """Every version of every claim, as JSON Lines. It is audited before the first byte. No `actor` is the operator."""
    if actor:
        actor.require(Right.CURATE, agent.id)
        actor.require_fresh_sign_in()
    with scoped(Scope(agent.organization_id, (agent.id,), Purpose.CURATE)) as scope:
        _audit(scope, "agent_exported", agent.id, actor.user.id if actor else None, now)
    return _in_parts(scope)


def as_rows(export: Json) -> list[list[object]]:
    """One for each claim and source."""
    return [
        [_cell((claim | source)[name]) for name in COLUMNS] for claim in export["claims"] for source in claim["sources"]
    ]


def _in_parts(scope: Scope) -> Iterator[bytes]:
    """Each part has a transaction of its own, so a slow reader holds none open. Ids never change, so none is missed."""
    last = UUID(int=0)
    while True:
        with scoped(scope):
            # Just after a bulk load the planner may think the agent small, and sort all its claims for each part.
            fetch("SELECT set_config('enable_sort', 'off', true)")
            found = list(_claims().filter(agent_id=scope.agent_id, id__gt=last).order_by("id")[:AT_A_TIME])
            rows = _described(scope, found)
        if not found:
            return
        last = found[-1].id
        yield b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z) for row in rows)


def _claims() -> QuerySet[Claim]:
    return Claim.objects.exclude(standing=Standing.ABSORBED.value).select_related("entity")


def _audit(scope: Scope, kind: str, subject_id: UUID, actor_id: UUID | None, now: datetime) -> None:
    marks = {"kind": kind, "actor_id": actor_id, "subject_id": subject_id, "at": now}
    AuditEvent.objects.create(organization_id=scope.organization_id, **marks)


def _described(scope: Scope, claims: list[Claim]) -> list[Json]:
    cited = {b.last.citation.unit_id(b.last.document_id) for claim in claims for b in claim.backings}
    words, decided = shown_units(scope, units_by_id(cited)), defaultdict(list)
    for each in Decision.objects.filter(claim__any=[claim.id for claim in claims]).order_by("at"):
        decided[each.claim_id].append({"kind": each.kind, "by": each.actor_label, "at": each.at, "note": each.note})
    return [_claim(claim, words) | {"decisions": decided[claim.id]} for claim in with_masks(claims)]


def _claim(claim: Claim, words: dict[UUID, str]) -> Json:
    return {
        "claim_id": claim.id,
        "entity_id": claim.entity_id,
        "entity": subject_name(claim),
        "end_user": claim.end_user or None,
        "attribute": claim.attribute,
        "qualifiers": claim.qualifiers,
        "value": spoken(claim.value),
        "standing": "ended" if claim.ended_at and claim.standing == Standing.IN_USE else claim.standing,
        "valid_from": claim.began_at,
        "valid_until": held_until(claim),
        "recorded_at": claim.recorded_at,
        "anyone_could_write": claim.is_reachable,
        "sources": [
            {
                "source": seen.origin.label,
                "author": seen.origin.author,
                "channel": seen.origin.channel,
                "said_at": seen.moment.at,
                "document": seen.origin.title,
                "sentence": words.get(seen.citation.unit_id(seen.document_id)),
                "citation": asdict(seen.citation),
            }
            for seen in (backing.last for backing in claim.backings)
        ],
    }


def _cell(value: object) -> object:
    if isinstance(value, dict):
        return ", ".join(f"{name}: {each}" for name, each in value.items())
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value
