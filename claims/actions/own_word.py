"""What a person says on their own word. A claim cites a passage, so it is stored as a document of one line."""

from dataclasses import replace
from typing import Any
from uuid import UUID

import orjson

from claims.actions.desk import Desk
from claims.ledger import Ledger
from claims.models import Claim, Run
from claims.observations import Arrival, Observation, Spot
from claims.reading.candidates import Candidate
from claims.rules.evidence import Moment, Origin, Sighting
from claims.rules.states import Listing
from documents.store import Draft, store_versions
from hyperstruck.scope import Scope


def say(
    desk: Desk,
    scope: Scope,
    candidate: Candidate,
    *,
    title: str,
    words: str,
    entity_id: UUID | None,
    is_approved: bool = False,
    **marks: Any,
) -> tuple[Claim, UUID]:
    """Returns the claim that it made or supports, and the document, by which an undo finds it."""
    actor, run = desk.actor, Run.objects.create(label="correction", **scope.owner)
    draft = Draft(
        agent_id=scope.agent_id,
        doc_id=f"tool:{run.id.hex}",
        title=title,
        channel="api",
        source=f"corrected:{actor.id}",
        content=orjson.dumps({"correction": words}),
        segmenter_version="correction-1",
        units=[words],
        masked_spans=[[]],
    )
    store_versions(scope=scope, drafts=[draft], now=desk.now)
    origin = Origin(draft.source, actor.label, "api", title, "", actor.label, "correction")
    seen = Sighting(Moment(desk.now, desk.now, 0), origin, draft.document_id, draft.cite(0), Listing.ALONE, False)
    spot, arrival = Spot(seen.citation, (0, len(words))), Arrival(run.id, actor.id)
    observed = Observation(arrival, candidate, replace(seen, **marks), False, False, candidate.subject, spot)
    observed = replace(observed, is_approved=is_approved, entity_id=entity_id)
    (claim,) = Ledger(scope, desk.now).record([observed])
    return claim, draft.document_id
