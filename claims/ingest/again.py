"""The job that reads a stored document again, with today's reader or segmenter."""

from collections import Counter
from uuid import UUID

from pydantic import BaseModel

from claims.erasure.tombstones import Gate
from claims.ingest.earlier import Earlier
from claims.ingest.jobs import given_in, read_units, unless_withdrawn
from claims.ingest.notes import notes_on
from claims.ingest.observations import Observer
from claims.ingest.omissions import undecided
from claims.ingest.readers import prepare
from claims.ingest.recorder import Recorder, record_together
from claims.models import Run
from claims.observations import Arrival
from claims.rules.evidence import Moment
from documents import blobs
from documents.models import Document, Passage
from documents.passages import indexing
from documents.segmenter import segment
from documents.texts import store_edition
from hyperstruck.models import Job
from hyperstruck.rows import lock_agent
from hyperstruck.scope import Scope


class Again(BaseModel):
    """A request to read a stored document again."""

    document_id: UUID
    is_whole: bool  # or only the units that today's segmenter draws differently
    replies: dict[str, str] = {}


def read_again(*, scope: Scope, job: Job, payload: bytes) -> None:
    asked = Again.model_validate_json(payload)
    document = unless_withdrawn(asked.document_id)
    notes = notes_on(document.head)
    assert notes and document.text
    outline = segment(blobs.read(document.id, document.text.sha256).decode())
    prepared = prepare(document, outline, notes.frames(outline), scope.agent_id)
    edition = prepared.edition
    known = () if asked.is_whole else set(Passage.objects.filter(document=document).values_list("words_id", flat=True))
    wanted = {index for index, each in enumerate(edition.words_ids) if each not in known} - given_in(notes, edition)
    reading = read_units(prepared, wanted, asked.replies, lambda: asked.model_dump_json().encode())

    gate = Gate(scope, job)
    observer = Observer(edition, notes, Moment(notes.said_at, job.accepted_at, 0), Arrival(job.id, UUID(int=0)))
    earlier = Earlier(observer, wanted)
    store_edition(scope, edition)
    with indexing(scope, edition):
        pass
    Run.objects.create(id=job.id, job=job, label=document.doc_id, dropped=Counter(), **scope.owner)
    recorder = Recorder(scope, observer, earlier, reading.candidates)
    lock_agent(scope.agent_id)
    record_together([recorder], gate)
    if not reading.is_cut:
        recorder.retire(
            undecided(earlier.misread(earlier.left_out({claim.id for claim in recorder.said}))), was_misread=True
        )
    recorder.count()
    Document.objects.filter(id=document.id).update(text_id=edition.id)
