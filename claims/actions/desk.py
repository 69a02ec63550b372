"""What every decision shares: who asks, the lock, doing it once, the revision that was seen, and the record."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from claims.activity import note_activity
from claims.models import Claim, Decision, Line, Support
from claims.notices.events import announce_decisions
from claims.precedents import route_numbers_ending
from claims.rules.states import Standing
from documents.masking import Masker, possible_endings
from documents.uploads import harmless
from hyperstruck.access import Person, Right
from hyperstruck.errors import Conflict, Forbidden, NotFound, Refusal
from hyperstruck.ids import digest
from hyperstruck.models import AuditEvent
from hyperstruck.purposes import Purpose
from hyperstruck.rows import fetch, insert, lock_agent
from hyperstruck.scope import Scope, scoped

_KNOWN_TO_AGENTS = (Standing.IN_USE, Standing.RELEASED, Standing.WAITING)
_DONE = {"release": "released", "reject": "rejected"}
_EVENTS = {"release": "claim_released", "reject": "claim_rejected"}
_SETTLE_NOTHING = (Decision.Kind.UNDO, Decision.Kind.NATURE, Decision.Kind.ALIAS)

Effects = dict[str, Any]


@dataclass(frozen=True)
class Actor:
    """A person or a key, and what it may do with one agent."""

    id: UUID
    label: str
    organization_id: UUID
    agent_id: UUID
    is_person: bool = False
    sees_held: bool = False
    may_change: bool = False
    is_steward: bool = False
    has_just_signed_in: bool = False
    end_user: str = ""  # whose claims a key that cannot curate may decide on, besides the shared ones

    @classmethod
    def of(cls, person: Person, agent_id: UUID) -> "Actor":
        person.require(Right.CURATE, agent_id)
        rights = person.may(Right.CHANGE, agent_id), person.may(Right.STEWARD, agent_id), person.has_just_signed_in
        return cls(person.user.id, str(person.user), person.membership.organization_id, agent_id, True, True, *rights)

    def viewing(self, end_user: str = "") -> Scope:
        purpose = Purpose.CURATE if self.sees_held else Purpose.READ
        return Scope(self.organization_id, (self.agent_id,), purpose, end_user)

    def require_person(self) -> None:
        if not self.is_person:
            raise Forbidden("Only a signed-in person can do this.", code="person_required")

    def require_change(self) -> None:
        """For whatever can move a protected value."""
        self.require_person()
        if not self.may_change:
            raise Forbidden("This is protected. Ask the agent's steward or an admin.", code="agent_write_required")

    def require_steward(self) -> None:
        """The one door for payment routes."""
        self.require_person()
        if not self.is_steward:
            raise Forbidden("Only a steward or an admin decides on a payment route.", code="steward_required")
        if not self.has_just_signed_in:
            raise Forbidden("Sign in again, then decide on the route within five minutes.", code="sign_in_again")


@dataclass(frozen=True)
class Ask:
    actor: Actor
    request_id: UUID
    now: datetime
    revision: int | None = None
    note: str = ""
    line: UUID | None = None  # that the revision is of, since a merge or a fold can move a claim to another

    def once(self, kind: Decision.Kind, body: object, decide: Callable[["Desk"], None]) -> list[Decision]:
        """Repeating a request writes nothing, and returns what it decided the first time."""
        actor, note = self.actor, harmless(self.note)
        request_digest = digest(kind.value, body, str(self.revision), note, actor.id)
        with scoped(Scope(actor.organization_id, (actor.agent_id,), Purpose.CURATE)) as scope:
            lock = f"request {actor.agent_id} {self.request_id}"
            if not fetch("SELECT pg_try_advisory_xact_lock(hashtextextended(%s, 0))", [lock])[0][0]:
                raise Conflict("This request is still running.", code="request_in_progress")
            lock_agent(actor.agent_id)
            made = Decision.objects.filter(request_id=self.request_id).select_related("claim").order_by("id")
            if earlier := fetch("SELECT request_digest FROM claims_decision WHERE request_id = %s", [self.request_id]):
                if earlier[0][0] != request_digest:
                    raise Refusal("This request_id was used for another request.", code="request_id_reused")
            else:
                marks = {
                    "kind": kind.value,
                    "note": _without_known_numbers(note, actor.agent_id),
                    "request_digest": request_digest,
                }
                decide(Desk(self, scope, marks))
            return list(made)


def _without_known_numbers(note: str, agent_id: UUID) -> str:
    """Someone who has just heard an account number may well write it down."""
    if not (endings := possible_endings(note)):
        return note
    return Masker(route_numbers_ending(agent_id, endings, or_protected=True, or_held=True)).mask(note)


class Desk:
    """One decision in the making. Its scope sees everything, so it checks what the actor may know of."""

    def __init__(self, ask: Ask, scope: Scope, marks: dict[str, Any]) -> None:
        self.actor, self.now, self.scope, self._ask, self._marks = ask.actor, ask.now, scope, ask, marks

    def claim(self, claim_id: UUID) -> Claim:
        claim = Claim.objects.filter(id=claim_id).exclude(standing=Standing.ABSORBED.value).first()
        is_known = claim and claim.entity_id and claim.standing in _KNOWN_TO_AGENTS
        if not claim or not (self.actor.sees_held or (is_known and claim.end_user in ("", self.actor.end_user))):
            raise NotFound("There is no such claim.")
        return claim

    def require_revision(self, claim: Claim) -> None:
        """A request posts one revision, of the first line that it touches."""
        if "revision" in self._marks:
            return
        viewing = self.actor.viewing(claim.end_user)
        rows = Line.objects.filter(line=claim.line, purposes__contains=[viewing.purpose.value])
        with nullcontext() if self.actor.sees_held else scoped(viewing):
            seen = self._marks["revision"] = next(iter(rows.values_list("revision", flat=True)), None)
        if self._ask.line not in (None, claim.line):
            raise Conflict("It has moved to another entity or attribute since you saw it. Nothing was written.")
        if self._ask.revision not in (None, seen):
            raise Conflict(f"The line has changed since you saw it. {self.what_became_of(claim)}")

    def what_became_of(self, claim: Claim) -> str:
        if not self.actor.sees_held:
            return "Nothing was written."
        last = Decision.objects.filter(claim__line=claim.line).order_by("at").last()
        words = Support.objects.filter(claim__line=claim.line, claim__ended_at=None)
        word = (words.filter(arrived_at__gt=last.at) if last else words).order_by("arrived_at").last()
        if word:
            return f"The latest word on it is from {word.sighting.origin.label}. Nothing was written."
        if last and last.kind == Decision.Kind.CORROBORATION:
            return "A second source agreed with this claim, so it is in use."
        if not last or not last.actor_id:
            return "Nothing was written."
        what = "this claim" if last.claim_id == claim.id else "another claim on this line"
        return f"{last.actor_label} has already {_DONE.get(last.kind, 'decided on')} {what}."

    def record(self, about: Claim | UUID, effects: Effects, *, undoes: UUID | None = None, event: str = "") -> None:
        """With its audit event. `about` is a claim, or the id of whatever else was decided on."""
        self.record_each([(about, effects)], undoes=undoes, event=event)

    def record_each(
        self, decided: Sequence[tuple[Claim | UUID, Effects]], *, undoes: UUID | None = None, event: str = ""
    ) -> None:
        kind, who = self._marks["kind"], {"actor_id": self.actor.id, "at": self.now}
        marks = who | self._marks | {"actor_label": self.actor.label, "request_id": self._ask.request_id}
        decisions = [
            Decision(
                claim_id=None if isinstance(about, UUID) else about.id,
                subject_id=about if isinstance(about, UUID) else about.id,
                effects=effects,
                undoes=undoes,
                **marks | self.scope.owner | {"end_user": "" if isinstance(about, UUID) else about.end_user},
            )
            for about, effects in decided
        ]
        insert(decisions)
        announce_decisions(decisions)
        who |= {"organization_id": self.scope.organization_id, "kind": event or _EVENTS.get(kind, kind)}
        insert([AuditEvent(**who | {"subject_id": each.subject_id}) for each in decisions])
        note_activity(self.scope, self.now, settled=len(decisions) if kind not in _SETTLE_NOTHING else 0)
