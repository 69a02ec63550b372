"""Evidence that an agent sends in bulk. Each item becomes an upload of its own."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from pydantic import Field, model_validator

from claims.episodes import Channel, Label, Lenient, Name, RunLoopRequest, Sensitivity, Time, site_in
from claims.ingest.obligations import Obligation
from claims.models import Run
from claims.runs import run_id_of
from documents.blobs import sha256_of
from documents.uploads import Upload, accept_upload, fault_in_doc_id, harmless
from hyperstruck import jsontext
from hyperstruck.errors import BadRequest, TooLarge
from hyperstruck.rows import insert
from hyperstruck.scope import Scope

PREFIX = "distill:"
MOST_ITEMS, MOST_OBLIGATIONS = 1000, 50


class Identifier(Lenient):
    scheme: str
    value: str


class RecordContext(Lenient):
    identifiers: list[Identifier] | None = None


class Item(Lenient):
    id: Annotated[str, Field(min_length=1, max_length=512)]
    content: str
    channel: Channel | None = None
    subject: Label | None = None
    source_ref: Annotated[str, Field(max_length=500)] | None = None
    source_url: str | None = None
    declared_sensitivity: Sensitivity | None = None
    record_context: RecordContext | None = None
    obligations: Annotated[list[Obligation], Field(max_length=8)] | None = None

    @property
    def doc_id(self) -> str:
        identifiers = (self.record_context.identifiers or []) if self.record_context else []
        named = f"{identifiers[0].scheme}:{identifiers[0].value}" if identifiers else self.source_ref
        if not named:
            return f"sha256:{sha256_of((self.content + (self.subject or '')).encode())}"
        # Refused, the item would be lost. A digest of its name still gathers its versions.
        return f"sha256:{sha256_of(named.encode())}" if fault_in_doc_id(named) else named


class Distill(RunLoopRequest):
    run_id: Name
    evidence: Annotated[list[Item], Field(min_length=1, max_length=MOST_ITEMS)]
    occurred_at: Time | None = None

    @model_validator(mode="after")
    def _obligations_are_few(self) -> "Distill":
        if sum(len(item.obligations or ()) for item in self.evidence) > MOST_OBLIGATIONS:
            raise ValueError(f"A request takes at most {MOST_OBLIGATIONS} obligations")
        return self


def accept_distill(*, scope: Scope, request: Distill, actor: tuple[UUID, str], now: datetime) -> bool:
    """Returns whether it is a duplicate."""
    if not request.run_id.startswith(PREFIX):
        raise BadRequest(f"A distill's run_id must start with {PREFIX}")
    run = Run(id=run_id_of(scope.agent_id, request.run_id), label=harmless(request.run_id), **scope.owner)
    if not insert([run]):
        return True
    # In one order, so that two requests which share documents cannot each wait for the other.
    ordered = sorted(enumerate(request.evidence), key=lambda pair: pair[1].doc_id)
    done = {index: _accept(scope, item, request.occurred_at, actor, now) for index, item in ordered}
    items = [{"index": at, "item_id": harmless(item.id), **done[at]} for at, item in enumerate(request.evidence)]
    Run.objects.filter(id=run.id).update(reported_at=now, observed_at=now, items=items)
    return False


def _accept(scope: Scope, item: Item, at: datetime | None, actor: tuple[UUID, str], now: datetime) -> dict[str, Any]:
    declared = item.declared_sensitivity and item.declared_sensitivity.provenance
    upload = Upload(
        doc_id=item.doc_id,
        document_type="json" if _is_json(item.content) else "markdown",
        actor=actor,
        channel=item.channel or "unknown",
        is_declared_reachable=bool(declared and declared.attacker_reachable),
        subject=item.subject or "",
        source_id=(declared and declared.source_id) or "",
        site=site_in(item.source_url or ""),
        author=((declared and declared.author) or "")[:200],
        occurred_at=(declared and declared.source_time) or at,
        obligations=[each.model_dump(mode="json", exclude_none=True) for each in item.obligations or ()],
    )
    try:
        accepted = accept_upload(scope=scope, upload=upload, content=item.content.encode(), now=now)
    except (BadRequest, TooLarge) as refusal:
        return {"outcome": "refused", "reason": str(refusal)}
    named = {"doc_id": upload.doc_id, "version": accepted.version, "job": str(accepted.document.job_id)}
    return {"outcome": accepted.outcome, **named}


def _is_json(content: str) -> bool:
    try:
        return content.lstrip().startswith(("{", "[")) and isinstance(jsontext.loads(content), dict | list)
    except ValueError:
        return False
