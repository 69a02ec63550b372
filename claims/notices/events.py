"""Promises an event to each webhook that wants it, in the transaction of what happened."""

from collections.abc import Sequence
from uuid import UUID

from django.utils import timezone

from claims.models import Decision
from hyperstruck.rows import as_json, fetch

DECISION_MADE, ERASURE_FINISHED, TEST = "decision.made", "erasure.finished", "webhook.test"
MOST_IDS = 100

# The lock passes over a webhook that is being removed, whose foreign key would fail the caller's transaction.
_ANNOUNCE = """
INSERT INTO claims_delivery (id, organization_id, webhook_id, event, data, created_at, due_at)
SELECT gen_random_uuid(), organization_id, id, %(event)s::varchar, data, %(now)s, %(now)s
FROM (SELECT organization_id, id FROM claims_webhook
      WHERE organization_id = %(organization)s AND %(event)s::varchar = ANY(events) FOR KEY SHARE) wanting,
    jsonb_array_elements(%(parts)s::jsonb) data
"""


def announce(organization_id: UUID, event: str, name: str, ids: Sequence[UUID], **about: object) -> None:
    """The ids go under `name`, in as many events as it takes."""
    parts = [about | {name: ids[at : at + MOST_IDS]} for at in range(0, len(ids), MOST_IDS)]
    fetch(_ANNOUNCE, {"organization": organization_id, "event": event, "parts": as_json(parts), "now": timezone.now()})


def announce_decisions(decisions: Sequence[Decision]) -> None:
    """Of one request. A lapse and a corroboration are nobody's request, and never come here."""
    for first in decisions[:1]:
        about = {"agent_id": first.agent_id, "request_id": first.request_id, "actor_id": first.actor_id}
        ids = [each.subject_id for each in decisions if each.subject_id]
        announce(first.organization_id, DECISION_MADE, "subject_ids", ids, kind=first.kind, **about)
