"""A person's decision on a held claim. It settles its line at once."""

from dataclasses import replace
from datetime import datetime
from uuid import UUID

from claims.attributes import Attributes
from claims.book import Book
from claims.directory import Directory
from claims.models import Claim, Decision, Line
from claims.rules.admission import standing_after_release
from claims.rules.evidence import first_moment
from claims.rules.states import Standing
from documents.masking import Masker
from documents.scan import Scanner
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, NotFound, Refusal
from hyperstruck.ids import digest
from hyperstruck.models import AuditEvent, User
from hyperstruck.purposes import Purpose
from hyperstruck.rows import lock_agent
from hyperstruck.scope import Scope, scoped

_DONE = {Decision.Kind.RELEASE: "released", Decision.Kind.REJECT: "rejected"}


def access_claim_by_id(claim_id: UUID) -> Claim:
    """In the caller's scope, where a hidden claim and a missing one are the same."""
    claim = Claim.objects.filter(id=claim_id).select_related("entity").first()
    if not claim:
        raise NotFound("There is no such claim.")
    return claim


def decide_claim(
    *,
    person: Person,
    agent_id: UUID,
    claim_id: UUID,
    kind: Decision.Kind,
    request_id: UUID,
    revision: int | None,
    note: str,
    now: datetime,
) -> Claim:
    """Releases or rejects. Repeating a request writes nothing."""
    person.require(Right.CURATE, agent_id)
    note = Masker().mask(Scanner().text(note))
    request_digest = digest(kind.value, claim_id, str(revision), note)
    with scoped(person.scope(Purpose.CURATE, (agent_id,))) as scope:
        lock_agent(agent_id)
        claim = access_claim_by_id(claim_id)
        if earlier := Decision.objects.filter(agent_id=agent_id, request_id=request_id).first():
            if earlier.request_digest != request_digest:
                raise Refusal("This request_id was used for another request.", code="request_id_reused")
            return claim
        seen = _require_undecided(claim, revision)
        with scoped(replace(scope, purpose=Purpose.INGEST, end_user=claim.end_user)) as owners:
            _apply(owners, claim, kind, now)
            Decision.objects.create(
                kind=kind.value,
                claim=claim,
                actor_id=person.user.id,
                note=note,
                request_id=request_id,
                request_digest=request_digest,
                revision=seen,
                at=now,
                **owners.owner,
            )
        AuditEvent.objects.create(
            organization_id=scope.organization_id,
            kind=f"claim_{_DONE[kind]}",
            actor_id=person.user.id,
            subject_id=claim.id,
            at=now,
        )
        return access_claim_by_id(claim_id)


def _require_undecided(claim: Claim, revision: int | None) -> int:
    if claim.standing == Standing.WAITING:
        message = "A payment route or a protected change takes a verdict, and no release or rejection."
        raise Conflict(message, code="needs_verdict")
    line = Line.objects.get(agent_id=claim.agent_id, line=claim.line)
    if revision is not None and revision != line.revision:
        raise Conflict(f"The line has changed since you saw it. {_what_became_of(claim)}")
    if claim.standing != Standing.HELD:
        raise Conflict(f"The claim is not held. {_what_became_of(claim)}", code="not_held")
    return line.revision


def _what_became_of(claim: Claim) -> str:
    last = Decision.objects.filter(agent_id=claim.agent_id, claim=claim).order_by("at").last()
    if not last:
        return "Nothing was written."
    if not last.actor_id:
        return "A second source agreed with this claim, so it is in use."
    return f"{User.objects.get(id=last.actor_id)} has already {_DONE[Decision.Kind(last.kind)]} this claim."


def _apply(scope: Scope, claim: Claim, kind: Decision.Kind, now: datetime) -> None:
    book, is_release = Book(scope), kind == Decision.Kind.RELEASE
    if is_release and not claim.entity_id:
        directory = Directory(scope, [claim.mention])
        entity = directory.learn(
            claim.mention, claim.backings[0].source, first_moment(claim.backings).at, is_reachable=True
        )
        directory.save()
        book.place_strays(directory, [entity])
        book.place(claim, entity)
    claim.standing = standing_after_release(is_reachable=claim.is_reachable) if is_release else Standing.REJECTED
    book.touch(claim)
    book.load([], since=first_moment(claim.backings).at)
    attributes = Attributes(scope, book.attribute_names())
    if is_release:
        attributes.file(claim)
    book.settle_and_save(attributes, now)
