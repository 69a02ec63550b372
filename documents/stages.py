"""How far each document's latest upload has come."""

from collections.abc import Sequence
from enum import StrEnum
from uuid import UUID

from documents.models import Document
from hyperstruck.models import Job
from hyperstruck.rows import fetch

_LOCK = "hashtextextended('indexing ' || {job}, 0)"
_INDEXING = (
    f"SELECT job FROM unnest(%s::uuid[]) job WHERE NOT pg_try_advisory_xact_lock_shared({_LOCK.format(job='job')})"
)


class Stage(StrEnum):
    QUEUED = "queued"
    READING = "reading"
    INDEXING = "indexing"
    READ = "read"
    FAILED = "failed"


UNDER_WAY = (Stage.QUEUED, Stage.READING, Stage.INDEXING)
_STAGES = {Job.State.QUEUED: Stage.QUEUED, Job.State.RUNNING: Stage.READING, Job.State.FINISHED: Stage.READ}


def begin_indexing(job_id: UUID) -> None:
    """A job is one transaction, so nobody would see a row that it wrote. A lock shows, and ends with the attempt."""
    fetch(f"SELECT pg_advisory_xact_lock({_LOCK.format(job='%s::uuid')})", [job_id])


def stages_of(documents: Sequence[Document]) -> list[Stage]:
    running = [each.job_id for each in documents if each.job and each.job.state == Job.State.RUNNING]
    indexing = {job for (job,) in fetch(_INDEXING, [running])} if running else set()
    return [Stage.INDEXING if each.job_id in indexing else _stage_of(each.job) for each in documents]


def _stage_of(job: Job | None) -> Stage:
    return _STAGES.get(Job.State(job.state), Stage.FAILED) if job else Stage.READ
