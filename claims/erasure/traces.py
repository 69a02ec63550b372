"""The jobs, runs and offers that an erasure has to deal with."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.core.files.storage import storages
from django.db.models import Min

from claims.erasure.plans import Part, Plan
from claims.erasure.reach import Reach
from claims.erasure.tables import require_gone, scanning
from claims.erasure.tombstones import CANCELLED
from claims.models import Offer, Run
from documents.citation import document_id
from documents.models import Document, Submission
from hyperstruck import vault
from hyperstruck.models import Job
from hyperstruck.rows import delete, fetch, insert
from hyperstruck.scope import Scope

_UNREAD = (*Job.WAITING, Job.State.FAILED)
# A worker holds the row of the job that it is reading, and deletes it when it finds that the job was cancelled.
_UNSPOOL = """
DELETE FROM hyperstruck_spool WHERE id IN (SELECT id FROM hyperstruck_spool WHERE id = ANY(%s) FOR UPDATE SKIP LOCKED)
"""
# IS TRUE makes it one hash table of the ids, and not a join that could go through them all for each offer.
_OFFERS = """
SELECT DISTINCT id FROM claims_offer, unnest(entity_ids || claim_ids) offered
WHERE agent_id = %s AND (offered IN (SELECT unnest(%s::uuid[]))) IS TRUE
"""


def jobs_of(plan: Plan, part: Part) -> list[Job]:
    """Those that could still read what is erased, or have yet to destroy their key."""
    if plan.takes_agents or plan.end_user:
        jobs = Job.objects.filter(agent_id=part.agent_id, **({"end_user": plan.end_user} if plan.end_user else {}))
    else:
        jobs = Job.objects.filter(id__any=_submitted(part.documents))
    with scanning():
        return list(jobs.exclude(state__in=(Job.State.FINISHED, Job.State.REFUSED), due_at=None))


def count_unread(jobs: Collection[Job]) -> int:
    return sum(job.state in _UNREAD for job in jobs)


def cancel(jobs: Collection[Job], now: datetime) -> None:
    ids = [job.id for job in jobs]
    # They stay due, so that a worker comes by for a spooled body that is skipped here.
    unread = Job.objects.filter(id__any=ids, state__in=_UNREAD)
    unread.update(state=Job.State.REFUSED, reason=CANCELLED, finished_at=now, due_at=now)
    for name in (vault.key_name("jobs", job.id) for job in jobs):
        vault.destroy_key(name)
        if storages["keys"].exists(name):
            raise OSError("The key store kept a key that it was told to destroy.")
    fetch(_UNSPOOL, [ids])


def distills_of(agent_id: UUID, document_ids: Collection[UUID]) -> list[Run]:
    """Each with the items that named those documents blanked, and not yet saved."""
    uploads = Document.objects.filter(id__any=document_ids, job__isnull=False)
    if not (since := uploads.aggregate(at=Min("created_at"))["at"]):
        return []
    found, gone = [], set(document_ids)
    for run in Run.objects.filter(agent_id=agent_id, items__isnull=False, observed_at__gte=since):
        items = [
            {"index": item["index"], "item_id": "", "outcome": "refused", "reason": "Its document was withdrawn."}
            if "doc_id" in item and document_id(agent_id, item["doc_id"], run.end_user) in gone
            else item
            for item in run.items or ()
        ]
        if items != run.items:
            run.items = items
            found.append(run)
    return found


def blank_runs(scope: Scope, plan: Plan, part: Part) -> None:
    """A run's row is what makes a replay a duplicate, so it stays, and is put back if a restore took it away."""
    insert(distills_of(part.agent_id, part.documents), update=("items",))
    Run.objects.filter(id__any=_submitted(part.documents)).update(label="")
    closed = {"observed_at": plan.at, "reinforced_at": plan.at, **scope.owner}
    blanked = ("end_user", "label", "job_id", "items", "dropped", "reported_at", *closed) if plan.end_user else ()
    insert([Run(id=each, **closed) for each in part.runs], update=tuple(dict.fromkeys(blanked)))


def forget_offers(scope: Scope, reach: Reach) -> int:
    """Which runs were told of an erased entity. Returns how many offers said so."""
    gone = {*reach.entities, *reach.claims}
    offers = list(Offer.objects.filter(id__any=[each for (each,) in fetch(_OFFERS, [scope.agent_id, list(gone)])]))
    for offer in offers:
        offer.claim_ids = [each for each in offer.claim_ids if each not in gone]
        offer.entity_ids = [each for each in offer.entity_ids if each not in gone]
    delete(Offer, id=[offer.id for offer in offers])
    insert([offer for offer in offers if offer.claim_ids or offer.entity_ids])
    require_gone(len(fetch(_OFFERS, [scope.agent_id, list(gone)])) if offers else 0)
    return len(offers)


def _submitted(document_ids: Collection[UUID]) -> list[UUID]:
    return list(Submission.objects.filter(document__any=document_ids).values_list("id", flat=True))
