"""The jobs that read a document. Each is one transaction, so a version that fails half-read changes nothing."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from uuid import UUID

from django.utils import timezone
from pydantic import BaseModel

from claims.directory import mention_of_entity
from claims.ingest.earlier import Earlier
from claims.ingest.notes import Notes, notes_on, take_notes
from claims.ingest.obligations import given_units, read_obligations
from claims.ingest.observations import Observer
from claims.ingest.readers import Prepared, prepare
from claims.ingest.retirement import Retirer, in_scopes, undecided
from claims.ingest.scanned import ScannedUpload, scan_upload
from claims.ledger import Ledger, count_in_use
from claims.models import Claim, Run
from claims.reading.candidates import Candidate, Reading
from claims.reading.masks import masked
from claims.rules.evidence import Moment
from claims.rules.states import Listing
from documents import blobs
from documents.citation import document_id
from documents.models import Document, Passage, Version
from documents.segmenter import segment
from documents.texts import Edition, is_copy, store_edition
from documents.uploads import Upload
from documents.versions import add_version, require_turn
from hyperstruck.errors import Outage
from hyperstruck.models import Job
from hyperstruck.rows import lock_agent
from hyperstruck.scope import Scope

_CUT = "The language model could not read some of its sentences."

Retiring = Callable[[Earlier, Collection[UUID]], Sequence[Claim]]


class Again(BaseModel):
    """A request to read a stored document again."""

    document_id: UUID
    is_whole: bool  # or only the units that today's segmenter draws differently
    replies: dict[str, str] = {}


def read_upload(*, scope: Scope, job: Job, payload: bytes) -> None:
    sent, content = Upload.from_payload(payload)
    document = Document.objects.get(id=document_id(scope.agent_id, sent.doc_id, scope.end_user))
    require_turn(document, sent, job)
    scanned, before = scan_upload(sent, content), notes_on(document.head)
    upload, outline = scanned.upload, scanned.outline
    notes, frames = take_notes(document, upload, outline, before, arrived_at=job.accepted_at)
    prepared = prepare(document, outline, frames, scope.agent_id)
    edition, keys = prepared.edition, prepared.keys(is_reachable=notes.is_reachable)
    wanted = {index for index, key in enumerate(keys) if not before or key not in before.keys}
    given = _given(notes, edition)
    reading = _read(prepared, wanted - given, sent.replies, lambda: sent.payload(content))
    notes.is_copy, notes.keys = is_copy(edition), set() if reading.is_cut else set(keys)

    observer = Observer(edition, notes, Moment(notes.said_at, job.accepted_at, 0))
    earlier = Earlier(observer, wanted | given)
    unread = scanned.unread + [_CUT] * reading.is_cut
    store_edition(scope, edition)
    is_complete = upload.relation == Version.Relation.REPLACES and not unread
    scopes = upload.complete_scopes if is_complete else []
    run = Run.objects.create(id=job.id, job=job, label=upload.doc_id, dropped=scanned.dropped, **scope.owner)
    candidates = reading.candidates + _obligations(scanned, prepared)
    _record(scope, run, observer, earlier, candidates, upload.actor[0], partial(_omitted, scopes), was_misread=False)
    add_version(
        scope,
        job,
        edition,
        upload.model_copy(update={"complete_scopes": list(map(prepared.masker.mask, upload.complete_scopes))}),
        content,
        source=notes.origin.source,
        is_reachable=notes.is_reachable,
        keeps_original=not (scanned.dropped or scanned.unread),
        unread=unread,
        notes=notes.model_dump_json().encode(),
    )


def read_again(*, scope: Scope, job: Job, payload: bytes) -> None:
    asked = Again.model_validate_json(payload)
    document = Document.objects.select_related("head", "text").get(id=asked.document_id)
    notes = notes_on(document.head)
    assert notes and document.text
    outline = segment(blobs.read(document.id, document.text.sha256).decode())
    prepared = prepare(document, outline, notes.frames(outline), scope.agent_id)
    edition = prepared.edition
    known = () if asked.is_whole else set(Passage.objects.filter(document=document).values_list("id", flat=True))
    wanted = {index for index, each in enumerate(edition.passage_ids) if each not in known} - _given(notes, edition)
    reading = _read(prepared, wanted, asked.replies, lambda: asked.model_dump_json().encode())

    observer = Observer(edition, notes, Moment(notes.said_at, job.accepted_at, 0))
    earlier = Earlier(observer, wanted)
    store_edition(scope, edition)
    run = Run.objects.create(id=job.id, job=job, label=document.doc_id, dropped=Counter(), **scope.owner)
    retiring = partial(_omitted, []) if reading.is_cut else _misread
    _record(scope, run, observer, earlier, reading.candidates, UUID(int=0), retiring, was_misread=True)
    Document.objects.filter(id=document.id).update(text_id=edition.id)


def _read(prepared: Prepared, wanted: set[int], replies: dict[str, str], progress: Callable[[], bytes]) -> Reading:
    answered = len(replies)
    try:
        return prepared.read(wanted, replies)
    except Outage as outage:
        outage.payload = progress() if len(replies) > answered else None
        raise


def _given(notes: Notes, edition: Edition) -> set[int]:
    return {unit.index for unit in given_units(edition.outline)} if notes.has_obligations else set()


def _obligations(scanned: ScannedUpload, prepared: Prepared) -> list[Candidate]:
    given = read_obligations(scanned.obligations, scanned.outline, mention_of_entity) if scanned.obligations else ()
    return [masked(each, prepared.masker) for each in given]


def _omitted(scopes: Sequence[str], earlier: Earlier, said_anew: Collection[UUID]) -> list[Claim]:
    return in_scopes(earlier.left_out(said_anew), scopes) if scopes else []


def _misread(earlier: Earlier, said_anew: Collection[UUID]) -> list[Claim]:
    return undecided(earlier.misread(said_anew))


def _record(
    scope: Scope,
    run: Run,
    observer: Observer,
    earlier: Earlier,
    candidates: list[Candidate],
    actor_id: UUID,
    retiring: Retiring,
    *,
    was_misread: bool,
) -> None:
    observations = earlier.new_among(map(observer.observe, candidates))
    lock_agent(scope.agent_id)
    now = timezone.now()
    claims = Ledger(scope, now, run.id, actor_id).record(observations, still_says=earlier.still_says)
    lines_said = {claim.line for claim in claims if claim.backings[-1].last.listing != Listing.PART}
    retirer = Retirer(scope, observer, run.id, now, was_misread)
    retired, endings = retirer.retire(retiring(earlier, {claim.id for claim in claims}), lines_said=lines_said)
    claims += Ledger(scope, now, run.id, actor_id).record(endings)
    in_use = count_in_use(claims)
    Run.objects.filter(id=run.id).update(claim_count=in_use, held_count=len(claims) - in_use, retired_count=retired)
