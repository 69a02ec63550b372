"""The base of the commands that go over stored documents."""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from uuid import uuid4

from django.core.management import BaseCommand, CommandParser
from django.utils import timezone
from tqdm import tqdm

from claims.ingest.again import Again
from claims.management.reporting import outcome_of, summed_up
from documents import segmenter
from documents.catalogue import OLDEST_FIRST, uploads_of
from documents.models import Document, Submission
from hyperstruck import jobs
from hyperstruck.errors import NotFound
from hyperstruck.launcher.downloads import ensure_models
from hyperstruck.organizations import agents_named
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped


class Rereading(BaseCommand):
    requires_system_checks = []
    is_whole: bool
    done: str

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("doc_ids", nargs="*", metavar="DOC_ID", help="by default, every document")
        parser.add_argument("--org", metavar="NAME", help="by default, every organization")
        parser.add_argument("--agent", metavar="NAME", help="by default, every agent")

    def handle(self, *, doc_ids: list[str], org: str | None, agent: str | None, **_: Any) -> None:
        documents, outcomes = list(_stored(org, agent, doc_ids)), Counter[str]()
        if missing := set(doc_ids) - {document.doc_id for document in documents}:
            raise NotFound(f"No document with the id {min(missing)} has been read.")
        ensure_models()
        for document in tqdm(documents, unit=" documents", disable=None, leave=False):
            outcome, detail = self._read(document)
            outcomes[outcome] += 1
            with tqdm.external_write_mode():
                self.stdout.write(f"{document.doc_id}: {outcome}{detail}")
        self.stdout.write(summed_up(outcomes))

    def _read(self, document: Document) -> tuple[str, str]:
        if not self.is_whole and document.text and document.text.segmenter_version == segmenter.VERSION:
            return "unchanged", ""
        payload = Again(document_id=document.id, is_whole=self.is_whole).model_dump_json().encode()
        with scoped(Scope(document.organization_id, (document.agent_id,), Purpose.INGEST, document.end_user)) as scope:
            job = jobs.enqueue(
                scope=scope, job_id=uuid4(), kind="again", payload=payload, now=timezone.now(), rings=False
            )
            Submission.objects.create(id=job.id, document=document, **scope.owner)
        return outcome_of(jobs.see_through(job), self.done)


def _stored(org: str | None, agent_name: str | None, doc_ids: list[str]) -> Iterator[Document]:
    for agent in agents_named(org, agent_name):
        with scoped(Scope(agent.organization_id, (agent.id,), Purpose.CURATE)) as scope:
            read = uploads_of(scope).filter(head__isnull=False).order_by(*OLDEST_FIRST)
            documents = list(read.filter(doc_id__any=doc_ids) if doc_ids else read)
        yield from documents
