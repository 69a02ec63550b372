"""Confirming or dismissing the split of a line."""

from uuid import UUID

from claims.actions.desk import Ask, Desk
from claims.book import books_of
from claims.filing import refile
from claims.models import Attribute, Claim, Decision, Proposal
from claims.rules.evidence import BEGINNING
from claims.rules.states import Guard
from hyperstruck.errors import Conflict, NotFound, Refusal

Status = Proposal.Status


def resolve_proposal(*, ask: Ask, proposal_id: UUID, status: Proposal.Status) -> list[Decision]:
    def decide(desk: Desk) -> None:
        if not (proposal := Proposal.objects.filter(id=proposal_id).first()):
            raise NotFound("There is no such proposal.")
        if proposal.status != Status.PROPOSED:
            raise Conflict(f"That proposal is already {proposal.status}.", code="already_resolved")
        for claim in Claim.objects.filter(line=proposal.id)[:1]:
            desk.require_revision(claim)
        if status == Status.CONFIRMED and not proposal.qualifier:
            raise Refusal("Nothing tells these values apart, so there is nothing to split by. Dismiss it.")
        set_status(desk, proposal, status)
        desk.record(proposal.id, {})

    ask.actor.require_person()
    return ask.once(Decision.Kind.PROPOSAL, (proposal_id, status.value), decide)


def set_status(desk: Desk, proposal: Proposal, status: Proposal.Status) -> None:
    """Confirming refiles the line's history under the qualifier, and taking that back refiles it again."""
    attribute = Attribute.objects.filter(agent_id=proposal.agent_id, name=proposal.attribute)
    if attribute.filter(guard=Guard.PROTECTED.value).exists():
        desk.actor.require_change()
    attribute.update(has_splits=True)
    Proposal.objects.filter(id=proposal.id).update(status=status.value)
    claims = Claim.objects.filter(
        entity_id=proposal.entity_id, attribute=proposal.attribute, end_user=proposal.end_user
    )
    for book, own in books_of(desk.scope, claims, desk.now):
        book.replay_from(proposal.id, BEGINNING)
        refile(book, own)
