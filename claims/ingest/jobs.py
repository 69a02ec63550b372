"""The jobs that read a document. Each is one transaction, so a version that fails half-read changes nothing."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from uuid import UUID

from pydantic import BaseModel

from claims.directory import mention_of_entity
from claims.erasure.tombstones import CANCELLED, Gate
from claims.ingest.earlier import Earlier
from claims.ingest.notes import Notes, frames_for, notes_on, take_notes
from claims.ingest.obligations import given_units, read_obligations
from claims.ingest.observations import Observer
from claims.ingest.omissions import edited, in_scopes, undecided
from claims.ingest.readers import Prepared, prepare
from claims.ingest.recorder import Recorder
from claims.ingest.scanned import ScannedUpload, scan_upload
from claims.models import Run
from claims.observations import Arrival
from claims.reading.candidates import Candidate, Reading
from claims.reading.masks import masked
from claims.rules.evidence import Moment
from documents import blobs
from documents.citation import document_id
from documents.models import Document, Passage, Version
from documents.passages import AT_A_TIME, indexing
from documents.segmenter import segment
from documents.stages import begin_indexing
from documents.texts import Edition, is_copy, store_edition
from documents.uploads import Upload, harmless
from documents.versions import adding_version, require_turn
from hyperstruck.errors import Outage, Refusal
from hyperstruck.models import Job
from hyperstruck.rows import append
from hyperstruck.scope import Scope

_CUT = "The language model could not read some of its sentences."


class Again(BaseModel):
    """A request to read a stored document again."""

    document_id: UUID
    is_whole: bool  # or only the units that today's segmenter draws differently
    replies: dict[str, str] = {}


def read_upload(*, scope: Scope, job: Job, payload: bytes) -> None:
    sent, content = Upload.from_payload(payload)
    document = _unless_withdrawn(document_id(scope.agent_id, sent.doc_id, scope.end_user))
    require_turn(document, sent, job)
    scanned, before = scan_upload(sent, content), notes_on(document.head)
    frames = frames_for(scanned.upload, scanned.outline, before)
    prepared = prepare(document, scanned.outline, frames, scope.agent_id)
    upload = scanned.upload.relabelled(partial(harmless, masker=prepared.masker))
    edition, notes = prepared.edition, take_notes(document, upload, frames, before, job.accepted_at)
    with indexing(scope, edition) as store_passages:
        keys, given = prepared.keys(is_reachable=notes.is_reachable), _given(notes, edition)
        wanted = {index for index, key in enumerate(keys) if not before or key not in before.keys}
        reading = _read(prepared, wanted - given, sent.replies, lambda: sent.payload(content))
        # What a late version says goes straight into history, so the next one has to say it anew.
        notes.is_copy, notes.keys = is_copy(edition), set() if reading.is_cut or notes.is_late else set(keys)

        gate, unread = Gate(scope, job), scanned.unread + [_CUT] * reading.is_cut
        gate.require_source(notes.origin.source)
        observer = Observer(edition, notes, Moment(notes.said_at, job.accepted_at, 0), Arrival(job.id, upload.actor[0]))
        earlier = Earlier(observer, wanted | given, says_anew=bool(before and before.is_late))
        begin_indexing(job.id)
        with adding_version(
            scope,
            job,
            edition,
            upload,
            content,
            source=notes.origin.source,
            is_reachable=notes.is_reachable,
            keeps_original=not (scanned.dropped or scanned.unread),
            unread=unread,
            notes=notes.model_dump_json().encode(),
        ):
            store_edition(scope, edition)
            store_passages(leaving=AT_A_TIME)  # the rest would keep curators waiting for the agent's lock
            append([Run(id=job.id, job_id=job.id, label=upload.doc_id, dropped=scanned.dropped, **scope.owner)])
            recorder = Recorder(scope, observer, earlier)
            said = recorder.record(reading.candidates + _obligations(scanned, prepared), gate)
            if not unread:
                left_out = earlier.left_out({claim.id for claim in said})
                scopes = upload.complete_scopes if upload.relation == Version.Relation.REPLACES else []
                superseded = edited(earlier.just_gone(left_out), earlier.new_units(), said, observer)
                recorder.retire([*superseded, *in_scopes(left_out, scopes, observer)], was_misread=False)
            recorder.count()


def read_again(*, scope: Scope, job: Job, payload: bytes) -> None:
    asked = Again.model_validate_json(payload)
    document = _unless_withdrawn(asked.document_id)
    notes = notes_on(document.head)
    assert notes and document.text
    outline = segment(blobs.read(document.id, document.text.sha256).decode())
    prepared = prepare(document, outline, notes.frames(outline), scope.agent_id)
    edition = prepared.edition
    known = () if asked.is_whole else set(Passage.objects.filter(document=document).values_list("words_id", flat=True))
    wanted = {index for index, each in enumerate(edition.words_ids) if each not in known} - _given(notes, edition)
    reading = _read(prepared, wanted, asked.replies, lambda: asked.model_dump_json().encode())

    gate = Gate(scope, job)
    observer = Observer(edition, notes, Moment(notes.said_at, job.accepted_at, 0), Arrival(job.id, UUID(int=0)))
    earlier = Earlier(observer, wanted)
    store_edition(scope, edition)
    with indexing(scope, edition):
        pass
    Run.objects.create(id=job.id, job=job, label=document.doc_id, dropped=Counter(), **scope.owner)
    recorder = Recorder(scope, observer, earlier)
    said = recorder.record(reading.candidates, gate)
    if not reading.is_cut:
        recorder.retire(undecided(earlier.misread(earlier.left_out({claim.id for claim in said}))), was_misread=True)
    recorder.count()
    Document.objects.filter(id=document.id).update(text_id=edition.id)


def _unless_withdrawn(own_id: UUID) -> Document:
    if not (document := Document.objects.filter(id=own_id, is_withdrawn=False).first()):
        raise Refusal(CANCELLED)
    return document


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
