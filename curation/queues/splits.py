"""Lines whose value keeps flipping, and may be two lines under one name."""

from functools import partial
from typing import Any
from uuid import UUID

from claims.actions.desk import Ask
from claims.actions.proposals import resolve_proposal
from claims.book import Book
from claims.filing import Splits
from claims.models import Claim, Decision, Proposal, Support
from claims.recall.reveal import with_masks
from claims.waiting import SPLITS, Waiting
from curation.decisions.asking import revision_of
from curation.queues.cases import Case, Choice, Kind, Titles
from hyperstruck.errors import NotFound
from hyperstruck.scope import Scope

Status = Proposal.Status
_LATEST = 8


def _titles(ids: list[UUID]) -> Titles:
    rows = Proposal.objects.filter(id__any=ids).values_list("id", "entity__name", "attribute")
    return {own: (name, attribute) for own, name, attribute in rows}


def _case(proposal_id: UUID) -> Case:
    if not (proposal := Proposal.objects.filter(id=proposal_id).select_related("entity").first()):
        raise NotFound("There is no such proposal.")
    what, by = f"“{proposal.attribute}” for {proposal.entity.name}", proposal.qualifier
    confirm, dismiss = (partial(_resolve, proposal.id, status) for status in (Status.CONFIRMED, Status.REJECTED))
    refiles = f"Each {by} gets a line of its own, with its history. The agent is told each value with its {by}."
    split = Choice("split", f"Split by {by}", "1", refiles, f"Split {what} by {by}.", confirm)
    stays = "It stays one line, on which a newer value can replace an older one. You are not asked again."
    return Case(
        queue=SPLITS,
        waiting=Waiting(proposal.created_at, proposal.id, proposal.agent_id),
        subject=proposal.entity.name,
        topic=proposal.attribute,
        badge="open",
        why="Its value has reversed three times, so the line has stopped overwriting. "
        + (f"The value follows the {by}." if by else "Nothing tells the values apart."),
        is_open=proposal.status == Status.PROPOSED,
        choices=[*[split][: bool(by)], Choice("dismiss", "Dismiss", "x", stays, f"Kept {what} as one line.", dismiss)],
        revision=revision_of(proposal.id),
        entity_id=proposal.entity_id,
        evidence=partial(_evidence, proposal),
    )


def _resolve(proposal_id: UUID, status: Proposal.Status, ask: Ask) -> list[Decision]:
    return resolve_proposal(ask=ask, proposal_id=proposal_id, status=status)


def _evidence(proposal: Proposal, scope: Scope) -> dict[str, Any]:
    latest = Claim.objects.filter(line=proposal.id, standing="in_use").order_by("-ended_at")[:_LATEST]
    claims = {claim.id: claim for claim in with_masks(list(latest))}
    supports = Support.objects.filter(claim__any=claims, is_void=False).order_by("-said_at", "-arrived_at")[:_LATEST]
    splits = Splits(Book(Scope(scope.organization_id, (proposal.agent_id,), scope.purpose), proposal.created_at))
    by = proposal.qualifier if proposal.qualifier != "source" else ""
    words = [(claims[s.claim_id], s.sighting, by and splits.facets(s.sighting).get(by)) for s in supports]
    return {"words": words[::-1], "by": by}


SPLIT_PROPOSALS = Kind(
    SPLITS,
    "queue/split.html",
    _titles,
    _case,
    "A line waits here when its value keeps flipping back and forth. That usually means two things share one name, "
    "such as a status that differs between two systems.",
)
