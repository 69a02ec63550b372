"""All that is held about one entity, for a data request. Masked values stay masked."""

from collections import defaultdict
from dataclasses import asdict
from datetime import datetime
from uuid import UUID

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
from hyperstruck.models import AuditEvent
from hyperstruck.scope import Scope

COLUMNS = (
    *("entity", "attribute", "qualifiers", "value", "standing", "valid_from", "valid_until", "recorded_at"),
    *("anyone_could_write", "source", "author", "channel", "said_at", "document", "sentence", "claim_id"),
)


def export_entity(scope: Scope, entity: Entity, *, actor_id: UUID, now: datetime) -> Json:
    """For a curator's scope. It has every version, and the claims of others in which this entity is the value."""
    claims = Claim.objects.exclude(standing=Standing.ABSORBED.value).select_related("entity")
    own = claims.filter(entity_id=entity.id).order_by("attribute", "line", "began_at", "id")
    found = with_masks([*own, *claims.filter(related_id=entity.id).exclude(entity_id=entity.id).order_by("began_at")])
    cited = {b.last.citation.unit_id(b.last.document_id) for claim in found for b in claim.backings}
    words, decided = shown_units(scope, units_by_id(cited)), defaultdict(list)
    for each in Decision.objects.filter(claim__any=[claim.id for claim in found]).order_by("at"):
        decided[each.claim_id].append({"kind": each.kind, "by": each.actor_label, "at": each.at, "note": each.note})
    marks = {"kind": "entity_exported", "actor_id": actor_id, "subject_id": entity.id, "at": now}
    AuditEvent.objects.create(organization_id=scope.organization_id, **marks)
    return {
        "exported_at": now,
        "entity": {"id": entity.id, "name": entity.name, "type": entity.kind, "aliases": aliases_of(entity)},
        "claims": [_claim(claim, words) | {"decisions": decided[claim.id]} for claim in found],
    }


def as_rows(export: Json) -> list[list[object]]:
    """One for each claim and source."""
    return [
        [_cell((claim | source)[name]) for name in COLUMNS] for claim in export["claims"] for source in claim["sources"]
    ]


def _claim(claim: Claim, words: dict[UUID, str]) -> Json:
    return {
        "claim_id": claim.id,
        "entity": subject_name(claim),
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
