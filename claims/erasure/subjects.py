"""Turns what someone wants erased into a plan, and a dry run of it. Nothing here writes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from uuid import UUID

from claims.attributes import Attributes
from claims.erasure import tombstones, traces
from claims.erasure.mentions import mentions_of
from claims.erasure.plans import Kind, Part, Plan, Tally
from claims.erasure.reach import Reach, with_merged
from claims.erasure.tables import ids_in
from claims.erasure.tallies import count_agent, count_reach, leavers_of
from claims.models import Entity, Run, Term
from claims.rules.guards import families_of, starting_guard
from claims.rules.states import Guard, Standing
from documents.models import TOOL_RESULT, Document, Text, Version
from documents.withdrawal import fingerprint_of_key, withdrawn_mark
from hyperstruck.errors import Conflict
from hyperstruck.ids import derived_id, digest
from hyperstruck.scope import Scope, scoped

MOST_NAMED = 50  # of the documents and entities that a receipt offers to erase too


@dataclass
class DryRun:
    plan: Plan
    tally: Tally = field(default_factory=Tally)
    going: set[UUID] = field(default_factory=set)

    @property
    def fingerprint(self) -> str:
        """Changes with what would go. One more word for a claim that goes anyway changes nothing."""
        counts = [self.tally.of(name) for name in ("agents", "documents", "claims", "entities")]
        return digest(self.plan.subject_id, sorted(self.going), counts, self.tally.versions)[:32]

    def require_as(self, previewed: str | None) -> None:
        """`previewed` is the fingerprint of the dry run that a person saw."""
        if previewed not in (None, self.fingerprint):
            raise Conflict("What would be erased has changed since your preview.", code="scope_changed")

    def add(self, counts: Counter[str]) -> None:
        self.tally.counts = dict(Counter(self.tally.counts) + counts)


def source_id(agent_id: UUID, source: str) -> UUID:
    return derived_id("source", agent_id, source)


def document_part(document: Document) -> Part:
    return _with_documents(document.agent_id, [document.id])


def source_part(agent_id: UUID, source: str) -> Part:
    versions = Version.objects.filter(id__any=ids_in(Version, agent_id=agent_id, source=source))
    part = _with_documents(agent_id, set(versions.values_list("document_id", flat=True)))
    part.tombstones.append(tombstones.source_mark(agent_id, source))
    return part


def end_user_part(agent_id: UUID, end_user: str) -> Part:
    own = {"agent_id": agent_id, "end_user": end_user}
    part = _with_documents(agent_id, ids_in(Document, **own))
    part.entities, part.runs = ids_in(Entity, **own), ids_in(Run, **own)
    part.tombstones.append(tombstones.end_user_mark(agent_id, end_user))
    return part


def agent_part(agent_id: UUID) -> Part:
    return Part(agent_id=agent_id, documents=keys_of(ids_in(Document, agent_id=agent_id)))


def keys_of(document_ids: Iterable[UUID]) -> dict[UUID, str]:
    """Reading each key proves the master key, so a wrong one stops an erasure before it has begun."""
    return {each: fingerprint_of_key(each) for each in document_ids}


def dry_run_of(plan: Plan) -> DryRun:
    """Completes the plan with the tombstones and runs that follow from what it reaches."""
    dry = DryRun(plan)
    for part in plan.parts:
        with scoped(plan.scope_of(part)) as scope:
            counts = count_agent(part.agent_id) if plan.takes_agents else _follow(dry, scope, part)
            counts["keys"] = sum(map(bool, part.documents.values()))
            counts["jobs"] = traces.count_unread(traces.jobs_of(plan, part))
            dry.add(counts)
    if plan.kind == Kind.DOCUMENT:
        dry.tally.versions = _versions_of(plan.subject_id)
    if plan.kind == Kind.ORGANIZATION:
        dry.add(Counter(accounts=len(leavers_of(plan))))
    return dry


def _with_documents(agent_id: UUID, document_ids: Iterable[UUID]) -> Part:
    part = Part(agent_id=agent_id, documents=keys_of(document_ids))
    results = Text.objects.filter(document__any=part.documents, document__kind=TOOL_RESULT)
    part.tombstones = [mark(each) for each in part.documents for mark in (withdrawn_mark, tombstones.document_mark)]
    part.tombstones += map(tombstones.passage_mark, results.values_list("id", flat=True))
    return part


def _follow(dry: DryRun, scope: Scope, part: Part) -> Counter[str]:
    plan = dry.plan
    reach = _reach_of_entity(dry, part) if plan.kind == Kind.ENTITY else Reach(part)
    if plan.end_user:
        reach.staying = {}
    else:
        part.tombstones += _guard_marks(scope, reach)
    if plan.kind != Kind.RETENTION:
        distills = [run.id for run in traces.distills_of(part.agent_id, part.documents)]
        part.runs = sorted({*part.runs, *distills})
    dry.going |= {*reach.claims, *reach.documents, *reach.entities}
    return count_reach(reach, part)


def _reach_of_entity(dry: DryRun, part: Part) -> Reach:
    entity = Entity.objects.get(id=dry.plan.subject_id)
    family = with_merged([entity.id])
    terms = [term for term in Term.objects.filter(entity__any=family) if term.role != Term.Role.LATER_WORDS]
    mentions = mentions_of(entity, family, terms)
    part.entities, part.claims, part.mentions = sorted(family), mentions.strays, mentions.values
    reach = Reach(part)
    rows = reach.claims.values()
    keys = {term.key for term in terms} | {k for row in rows if row.entity_id in family for k in row.mention.keys}
    part.tombstones = [tombstones.name_mark(part.agent_id, entity.end_user, key) for key in keys]
    part.tombstones += {tombstones.passage_mark(each.words_id or each.text_id) for each in reach.supports}

    documents = {each.document_id for each in reach.supports}
    passing = {claim: owner for claim, owner in mentions.passing.items() if claim not in reach.claims}
    near = {each for row in rows for each in (row.entity_id, row.related_id)}
    linked = {each for each in (*near, *passing.values(), *mentions.namesakes) if each and each not in family}
    uploads = set(Document.objects.filter(id__any=documents, job__isnull=False).values_list("id", flat=True))
    dry.tally.documents = sorted(documents, key=lambda each: (each not in uploads, each))[:MOST_NAMED]
    dry.tally.linked = sorted(linked)[:MOST_NAMED]
    dry.add(Counter(uploads=len(uploads), results=len(documents - uploads), linked=len(linked), passing=len(passing)))
    return reach


def _guard_marks(scope: Scope, reach: Reach) -> Iterator[UUID]:
    """So that the next value for a protected line waits, though nothing else says that it had one."""
    attributes = Attributes(scope)
    in_use = [row for row in reach.claims.values() if row.standing == Standing.IN_USE and row.entity_id]
    attributes.load({row.attribute for row in in_use})
    protected = {
        (row.entity_id, row.end_user, family)
        for row in in_use
        if Guard.PROTECTED in (attributes.guard_of(row.attribute), starting_guard(row.attribute, row.qualifiers))
        for family in families_of(row.attribute, row.qualifiers)
    }
    terms = Term.objects.filter(entity__any={entity for entity, _, _ in protected}, role__lt=Term.Role.LATER_WORDS)
    keys: dict[UUID | None, list[str]] = {}
    for entity, key in terms.values_list("entity_id", "key"):
        keys.setdefault(entity, []).append(key)
    for owner, end_user, family in protected:
        yield from (tombstones.guard_mark(scope.agent_id, end_user, key, family) for key in keys.get(owner, ()))


def _versions_of(document_id: UUID) -> list[str]:
    read = Version.objects.filter(document_id=document_id).order_by("created_at").values_list("sha256", flat=True)
    latest = Document.objects.filter(id=document_id).values_list("latest_version", flat=True)
    return list(dict.fromkeys(filter(None, [*read, *latest])))
