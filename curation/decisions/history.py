"""Decisions in words, each with whether it can still be undone."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, OuterRef, QuerySet, Subquery

from claims.history import overtaken_among, undone_among
from claims.models import Attribute, Decision, Duplicate, Entity, Line, Proposal
from claims.queues import subject_name
from claims.recall.reveal import with_masks
from claims.rules.values import spoken

Kind = Decision.Kind
_DONE: dict[str, str] = {
    Kind.RELEASE: "Released",
    Kind.REJECT: "Rejected",
    Kind.VERDICT: "Settled on",
    Kind.CORRECTION: "Corrected to",
    Kind.NATURE: "Changed the nature of",
    Kind.FOLD: "Folded",
    Kind.ADOPT: "Filed",
    Kind.MERGE: "Merged",
    Kind.SPLIT: "Split off",
    Kind.ALIAS: "Added an alias for",
    Kind.APART: "Told apart",
    Kind.PROPOSAL: "Answered the split of",
    Kind.RETIRE: "Retired",
    Kind.UNDO: "Undid a decision on",
    Kind.CORROBORATION: "A second source agreed with",
    Kind.LAPSE: "The release lapsed for",
}


@dataclass(frozen=True)
class Told:
    decision: Decision
    verb: str
    what: str  # a value, or a name
    where: str  # for a claim: its entity and attribute
    revision: int  # of its line, now
    count: int  # of the claims that the same request decided on
    is_undone: bool
    is_overtaken: bool

    @property
    def can_be_undone(self) -> bool:
        return (
            bool(self.decision.request_id)
            and self.decision.kind != Kind.UNDO
            and not (self.is_undone or self.is_overtaken)
        )


def newest_first(**filters: object) -> QuerySet[Decision]:
    revision = Subquery(Line.objects.filter(line=OuterRef("claim__line")).values("revision")[:1])
    decisions = Decision.objects.filter(**filters).select_related("claim__entity").annotate(line_revision=revision)
    return decisions.order_by("-at", "-id")


def in_words(decisions: Iterable[Decision]) -> list[Told]:
    """They come from `newest_first`."""
    if not (decisions := list(decisions)):
        return []
    requests = {each.request_id for each in decisions if each.request_id}
    counts = dict(Decision.objects.filter(request_id__any=requests).values_list("request_id").annotate(Count("id")))
    undone, names = undone_among(requests), _names({each.subject_id for each in decisions if not each.claim})
    overtaken = overtaken_among(decisions)
    with_masks([each.claim for each in decisions if each.claim])
    return [
        Told(
            decision=each,
            verb=_verb(each),
            what=spoken(each.claim.value) if each.claim else names.get(each.subject_id, "something since erased"),
            where=f"{subject_name(each.claim)}: {each.claim.attribute}" if each.claim else "",
            revision=getattr(each, "line_revision", 0) or 0 if count == 1 else 0,
            count=count,
            is_overtaken=each.id in overtaken,
            is_undone=each.request_id in undone,
        )
        for each in decisions
        for count in [1 if each.kind == Kind.VERDICT else counts.get(each.request_id, 1)]
    ]


def _verb(decision: Decision) -> str:
    if decision.kind == Kind.VERDICT and decision.claim and decision.claim.route:
        return "Confirmed"
    if len(decision.effects.get("verdict", {}).get("stands", ())) > 1:
        return "Let both stand, with"
    return _DONE.get(decision.kind, decision.kind.capitalize())


def _names(ids: set[UUID | None]) -> dict[UUID | None, str]:
    if not ids:
        return {}
    pairs = Duplicate.objects.filter(id__any=ids).values_list("id", "first__name", "second__name")
    proposals = Proposal.objects.filter(id__any=ids).values_list("id", "entity__name", "attribute")
    return {
        **dict(Entity.objects.filter(id__any=ids).values_list("id", "name")),
        **dict(Attribute.objects.filter(id__any=ids).values_list("id", "name")),
        **{own: f"{first} and {second}" for own, first, second in pairs},
        **{own: f"{name}: {attribute}" for own, name, attribute in proposals},
    }
