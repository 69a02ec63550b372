"""What there is to hear about."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from claims import waiting
from claims.models import Notice
from claims.waiting import Queue
from hyperstruck.ids import derived_id
from hyperstruck.rows import fetch
from hyperstruck.scope import Scope


@dataclass(frozen=True)
class Topic:
    """A set of items that can be listed at any time. News is whatever has joined it, however it came to."""

    event: str
    ids: str  # what an event calls its items

    @property
    def items(self) -> str:
        """SQL for the `id` of each item of the agent `each_agent`."""
        raise NotImplementedError

    @property
    def of_agents(self) -> str:
        return f"SELECT each_agent, own.id FROM unnest(%(agents)s::uuid[]) each_agent, LATERAL ({self.items}) own"

    def subjects(self, item_ids: list[UUID]) -> list[UUID]:
        """The ids that an event about them carries."""
        return item_ids

    def notice(self, scope: Scope, agent_id: UUID, item_id: UUID, **marks: Any) -> Notice:
        marks |= {"organization_id": scope.organization_id, "agent_id": agent_id, "item_id": item_id}
        return Notice(id=derived_id("notice", agent_id, self.event, item_id), topic=self.event, **marks)


@dataclass(frozen=True)
class Queued(Topic):
    queue: Queue
    one: str
    many: str

    @cached_property
    def items(self) -> str:
        if self not in GUARDED:
            return f"SELECT id FROM {self.queue.sql}"
        # These queues list lines, and a second route on a line that already waits is news too.
        return (
            f"SELECT claim.id FROM {self.queue.sql}, LATERAL (SELECT id FROM claims_claim "
            "WHERE line = waiting.id AND ended_at IS NULL AND standing = 'waiting' OFFSET 0) claim"
        )

    def counted(self, number: int) -> str:
        return f"{number:,} {self.one if number == 1 else self.many}"


@dataclass(frozen=True)
class Failed(Topic):
    """Its items are jobs, so that each failed version of one document is news."""

    kind: str
    subject: str  # SQL for the run or the document of `job`

    @property
    def items(self) -> str:
        """A failed job still waits to be retried. A refusal is over, and is no news to a later webhook."""
        return (
            "SELECT id FROM hyperstruck_job WHERE agent_id = each_agent AND state IN ('failed', 'refused') "
            f"AND kind = '{self.kind}' AND (state = 'failed' OR finished_at >= (SELECT min(created_at) "
            f"FROM claims_webhook WHERE organization_id = %(organization)s AND '{self.event}' = ANY(events)))"
        )

    def subjects(self, item_ids: list[UUID]) -> list[UUID]:
        found = fetch(f"SELECT DISTINCT own.* FROM unnest(%s::uuid[]) job, LATERAL ({self.subject}) own", [item_ids])
        return [own for (own,) in found]


ROUTES = Queued("routes.waiting", "claim_ids", waiting.ROUTES, "payment route", "payment routes")
PROTECTED = Queued("protected.waiting", "claim_ids", waiting.PROTECTED, "protected change", "protected changes")
CONFLICTS = Queued("conflicts.waiting", "line_ids", waiting.CONFLICTS, "conflict", "conflicts")
HELD = Queued("held.waiting", "claim_ids", waiting.HELD, "held claim", "held claims")
GUARDED = (ROUTES, PROTECTED)
QUEUED = (
    *GUARDED,
    CONFLICTS,
    HELD,
    Queued("unfiled.waiting", "attribute_ids", waiting.UNFILED, "unfiled wording", "unfiled wordings"),
    Queued("splits.waiting", "proposal_ids", waiting.SPLITS, "split proposal", "split proposals"),
    Queued("look_alikes.waiting", "duplicate_ids", waiting.LOOK_ALIKES, "pair of look-alikes", "pairs of look-alikes"),
)
RUN_FAILED = Failed("run.failed", "run_ids", "harvest", "SELECT id FROM claims_run WHERE job_id = job")
UPLOAD_FAILED = Failed(
    "upload.failed", "document_ids", "upload", "SELECT document_id FROM documents_submission WHERE id = job"
)
TOPICS = (*QUEUED, RUN_FAILED, UPLOAD_FAILED)
