"""The job that reads uploads. It is one transaction, so a version that fails half-read changes nothing."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from uuid import UUID

from claims.batches import about_different_things, up_to_each_route
from claims.directory import mention_of_entity
from claims.erasure.tombstones import CANCELLED, Gate
from claims.ingest.earlier import Earlier
from claims.ingest.notes import Notes, frames_for, notes_on, take_notes
from claims.ingest.obligations import given_units, read_obligations
from claims.ingest.observations import Observer
from claims.ingest.omissions import edited, in_scopes
from claims.ingest.readers import Prepared, prepare
from claims.ingest.recorder import Recorder, record_together
from claims.ingest.scanned import ScannedUpload, scan_upload
from claims.models import Run
from claims.observations import Arrival
from claims.reading.candidates import Candidate, Reading
from claims.reading.masks import masked
from claims.rules.evidence import Moment
from documents.citation import document_id
from documents.models import Document, Version
from documents.passages import AT_A_TIME, indexing
from documents.stages import begin_indexing
from documents.texts import Edition, is_copy, store_edition
from documents.uploads import Upload, harmless
from documents.versions import NewVersion, adding_versions, new_version, require_turn
from hyperstruck.errors import Outage, Refusal
from hyperstruck.models import Job
from hyperstruck.rows import append, lock_agent
from hyperstruck.scope import Scope

_CUT = "The language model could not read some of its sentences."


class _Sent:
    """One upload, on its way from bytes to claims."""

    def __init__(self, scope: Scope, job: Job, payload: bytes) -> None:
        self.scope, self.job, (self._as_sent, self._content) = scope, job, Upload.from_payload(payload)
        document = unless_withdrawn(document_id(scope.agent_id, self._as_sent.doc_id, scope.end_user))
        require_turn(document, self._as_sent, job)
        self._scanned, self.before = scan_upload(self._as_sent, self._content), notes_on(document.head)
        frames = frames_for(self._scanned.upload, self._scanned.outline, self.before)
        self.prepared = prepare(document, self._scanned.outline, frames, scope.agent_id, self._scanned.upload.labels)
        self._upload = self._scanned.upload.relabelled(partial(harmless, masker=self.prepared.masker))
        self.edition = self.prepared.edition
        self.notes = take_notes(document, self._upload, frames, self.before, job.accepted_at)

    def read(self, ordinary_texts: set[str]) -> None:
        """`ordinary_texts` are those that came before it in this transaction."""
        notes, sent, keys = self.notes, self._as_sent, self.prepared.keys(is_reachable=self.notes.is_reachable)
        given = given_in(notes, self.edition)
        wanted = {index for index, key in enumerate(keys) if not self.before or key not in self.before.keys}
        reading = read_units(self.prepared, wanted - given, sent.replies, lambda: sent.payload(self._content))
        self._read_units, self._candidates = wanted | given, reading.candidates
        self._unread = self._scanned.unread + [_CUT] * reading.is_cut
        notes.is_copy = self.edition.sha256 in ordinary_texts or is_copy(self.edition)
        # What a late version says goes straight into history, so the next one has to say it anew.
        notes.keys = set() if reading.is_cut or notes.is_late else set(keys)

    def version(self) -> NewVersion:
        return new_version(
            self.scope,
            self.job,
            self.edition,
            self._upload,
            self._content,
            source=self.notes.origin.source,
            is_reachable=self.notes.is_reachable,
            keeps_original=not (self._scanned.dropped or self._scanned.unread),
            unread=self._unread,
            notes=self.notes.model_dump_json().encode(),
        )

    def store(self) -> Recorder:
        """All but its passages and its claims."""
        job, upload = self.job, self._upload
        moment, arrival = Moment(self.notes.said_at, job.accepted_at, 0), Arrival(job.id, upload.actor[0])
        observer = Observer(self.edition, self.notes, moment, arrival)
        earlier = Earlier(observer, self._read_units, says_anew=bool(self.before and self.before.is_late))
        begin_indexing(job.id)
        store_edition(self.scope, self.edition)
        append([Run(id=job.id, job_id=job.id, label=upload.doc_id, dropped=self._scanned.dropped, **self.scope.owner)])
        return Recorder(self.scope, observer, earlier, self._candidates + _obligations(self._scanned, self.prepared))

    def retire_what_it_left_out(self, recorder: Recorder) -> None:
        if self.before and not self._unread:
            earlier, observer, upload = recorder.earlier, recorder.observer, self._upload
            left_out = earlier.left_out({claim.id for claim in recorder.said})
            scopes = upload.complete_scopes if upload.relation == Version.Relation.REPLACES else []
            superseded = edited(earlier.just_gone(left_out), earlier.new_units(), recorder.said, observer)
            recorder.retire([*superseded, *in_scopes(left_out, scopes, observer)], was_misread=False)


def read_uploads(*, scope: Scope, payloads: Mapping[Job, bytes]) -> None:
    waiting = (_Sent(scope, job, payload) for job, payload in payloads.items())
    # A later version goes by what is on record, so it shares with no other.
    for stretch in up_to_each_route(waiting, lambda each: each.prepared.has_routes, lambda each: bool(each.before)):
        with ExitStack() as stack:
            storers = [stack.enter_context(indexing(scope, each.edition)) for each in stretch]
            ordinary_texts = set[str]()
            for each in stretch:
                each.read(ordinary_texts)
                ordinary_texts |= set() if each.notes.is_reachable else {each.edition.sha256}
            gate = Gate(scope, *(each.job for each in stretch))
            for each in stretch:  # before any file is written
                gate.require_source(each.notes.origin.source, each.job.accepted_at)
            with adding_versions([each.version() for each in stretch]):
                recorders = {each: each.store() for each in stretch}
                for store_passages in storers:
                    store_passages(leaving=AT_A_TIME)  # the rest would keep curators waiting for the agent's lock
                lock_agent(scope.agent_id)
                for group in about_different_things(scope, stretch, lambda each: recorders[each].observations):  # noqa: B023
                    record_together([recorders[each] for each in group], gate)
                for each, recorder in recorders.items():
                    each.retire_what_it_left_out(recorder)
                    recorder.count()


def unless_withdrawn(own_id: UUID) -> Document:
    if not (document := Document.objects.filter(id=own_id, is_withdrawn=False).select_related("job").first()):
        raise Refusal(CANCELLED)
    return document


def read_units(prepared: Prepared, wanted: set[int], replies: dict[str, str], progress: Callable[[], bytes]) -> Reading:
    answered = len(replies)
    try:
        return prepared.read(wanted, replies)
    except Outage as outage:
        outage.payload = progress() if len(replies) > answered else None
        raise


def given_in(notes: Notes, edition: Edition) -> set[int]:
    return {unit.index for unit in given_units(edition.outline)} if notes.has_obligations else set()


def _obligations(scanned: ScannedUpload, prepared: Prepared) -> list[Candidate]:
    given = read_obligations(scanned.obligations, scanned.outline, mention_of_entity) if scanned.obligations else ()
    return [masked(each, prepared.masker) for each in given]
