"""The erasures that can be asked for. Each is a `Request`, which can be previewed and then carried out."""

import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID, uuid4

from django.utils import timezone

from claims.erasure import steps, subjects
from claims.erasure.plans import Kind, Part, Plan
from claims.erasure.subjects import DryRun
from claims.recall.lists import access_entity_by_id
from documents.models import Document
from hyperstruck.access import Person, Right
from hyperstruck.errors import CannotStart, Conflict, Forbidden, NotFound, Refusal
from hyperstruck.ids import derived_id
from hyperstruck.models import Agent, Erasure, Role
from hyperstruck.organizations import agent_name_key
from hyperstruck.scope import Scope, end_user_key, scoped

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Eraser:
    """A person or a key, and the agents that it may erase from."""

    id: UUID | None
    organization_id: UUID
    agent_ids: tuple[UUID, ...]

    @classmethod
    def of(cls, person: Person, agent_id: UUID | None = None) -> "Eraser":
        if agent_id:
            person.require(Right.ERASE, agent_id)
        elif not (person.agents_with(Right.ERASE) or person.is_admin):
            raise Forbidden("You may not erase from any agent. Ask an admin for that right.")
        agent_ids = (agent_id,) if agent_id else person.agents_with(Right.ERASE)
        return cls(person.user.id, person.membership.organization_id, agent_ids)

    @property
    def scope(self) -> Scope:
        return steps.erasing(self.organization_id, *self.agent_ids)


@dataclass(frozen=True)
class Request:
    eraser: Eraser
    kind: Kind
    subject_id: UUID
    part_of: Callable[[UUID], Part]  # for an agent. It raises NotFound if the subject is not there.
    erasure_id: UUID | None = None
    name_key: UUID | None = None

    def preview(self) -> DryRun:
        with scoped(self.eraser.scope):
            plan = Plan(
                id=self.erasure_id or uuid4(),
                organization_id=self.eraser.organization_id,
                kind=self.kind,
                subject_id=self.subject_id,
                name_key=self.name_key,
                actor_id=self.eraser.id,
                at=timezone.now(),
                parts=list(map(self.part_of, self.eraser.agent_ids)),
            )
            dry = subjects.dry_run_of(plan)
            if others := Agent.objects.exclude(id__any=plan.agent_ids).count() if plan.end_user else 0:
                dry.add(Counter(other_agents=others))
            return dry

    def carry_out(self, *, previewed: str | None = None) -> Erasure:
        """A repeat returns the first receipt."""
        scope = self.eraser.scope
        steps.finish_earlier(scope)
        with steps.alone_with(scope.agent_ids, waits_for_jobs=self.kind in (Kind.AGENT, Kind.ORGANIZATION)):
            try:
                dry = self.preview()
            except NotFound:
                if earlier := self.earlier():
                    return earlier
                raise
            dry.require_as(previewed)
            steps.begin(dry.plan, dry.tally)
            try:
                steps.finish(scope.organization_id, dry.plan.id)
            except (OSError, CannotStart):
                # It has been promised, so the caller gets the receipt, which says what the sweep has yet to do.
                logger.exception("Erasure %s waits for a file store.", dry.plan.id)
        with scoped(scope):
            return Erasure.objects.get(id=dry.plan.id)

    def earlier(self) -> Erasure | None:
        with scoped(self.eraser.scope):
            done = Erasure.objects.filter(subject_id=self.subject_id, agent_ids=list(self.eraser.agent_ids))
            return done.filter(kind=self.kind).order_by("at").last()


def withdraw_document(*, eraser: Eraser, document_id: UUID) -> Request:
    def part_of(_: UUID) -> Part:
        document = Document.objects.filter(id=document_id, is_withdrawn=False).first()
        if not document:
            raise NotFound("There is no such document.")
        return subjects.document_part(document)

    return Request(eraser, Kind.DOCUMENT, document_id, part_of)


def withdraw_source(*, eraser: Eraser, source: str) -> Request:
    def part_of(agent_id: UUID) -> Part:
        if "\0" in source or not (part := subjects.source_part(agent_id, source)).documents:
            raise NotFound("There is no such source.")
        return part

    return Request(eraser, Kind.SOURCE, subjects.source_id(eraser.scope.agent_id, source), part_of)


def erase_entity(*, eraser: Eraser, entity_id: UUID) -> Request:
    """A merged entity stands for its survivor, which goes with all that was merged into it."""
    with scoped(eraser.scope), suppress(NotFound):  # one that is gone may have a receipt
        entity_id = access_entity_by_id(entity_id).id

    def part_of(agent_id: UUID) -> Part:
        if access_entity_by_id(entity_id).id != entity_id:
            raise Conflict("That entity has just been merged into another.")
        return Part(agent_id=agent_id)

    return Request(eraser, Kind.ENTITY, entity_id, part_of, erasure_id=derived_id("erasure", entity_id))


def erase_end_user(*, eraser: Eraser, user_id: str) -> Request:
    """One who is not known gets a receipt too, which counts nothing."""
    if not user_id:
        raise Refusal("Give the end user's id, as the agent sent it in `user_id`.")
    end_user = end_user_key(user_id)
    return Request(eraser, Kind.END_USER, UUID(end_user), lambda agent_id: subjects.end_user_part(agent_id, end_user))


def delete_agent(*, person: Person, agent_id: UUID) -> Request:
    eraser = Eraser.of(person, agent_id)
    person.require(Right.CHANGE, agent_id)
    person.require_fresh_sign_in()
    name_key = agent_name_key(eraser.organization_id, person.agents[agent_id].name)
    return Request(eraser, Kind.AGENT, agent_id, _whole_agent, name_key=name_key)


def delete_organization(*, person: Person) -> Request:
    if person.membership.role != Role.OWNER:
        raise Forbidden("Only an owner can delete the organization.", code="owner_required")
    person.require_fresh_sign_in()
    eraser = Eraser.of(person)
    return Request(eraser, Kind.ORGANIZATION, eraser.organization_id, _whole_agent, erasure_id=eraser.organization_id)


def _whole_agent(agent_id: UUID) -> Part:
    if not Agent.objects.filter(id=agent_id).exists():
        raise NotFound("There is no such agent.")
    return subjects.agent_part(agent_id)
