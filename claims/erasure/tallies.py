"""Counts what an erasure takes. A dry run and the erasure itself count in the same way."""

from collections import Counter
from uuid import UUID

from django.db.models import Exists, OuterRef

from claims.erasure.plans import Part, Plan
from claims.erasure.reach import Reach
from claims.erasure.tables import count_in, scanning
from claims.models import Claim, Decision, Entity
from claims.recall.lists import aliases_of
from claims.rules.states import LET_IN, Standing
from documents.models import Document, Passage, Version
from hyperstruck.models import ApiKey, Membership


def count_reach(reach: Reach, part: Part) -> Counter[str]:
    erased, subjects = reach.erased, set(part.entities)
    decisions = Decision.objects.filter(claim__any=reach.claims).values_list("kind", flat=True)
    counts = Counter(
        documents=Document.objects.filter(id__any=reach.documents).count(),
        versions=Version.objects.filter(text__any=reach.texts).count(),
        passages=Passage.objects.filter(document__any=reach.documents).count(),
        claims=len(erased),
        held=sum(row.standing not in LET_IN for row in erased),
        supports=len(reach.supports),
        surviving=len(reach.survivors),
        lines=len({row.line for row in reach.touched}),
        entities=len(reach.entities),
        verdicts=list(decisions).count(Decision.Kind.VERDICT),
        unconfirmed_routes=len(reach.unconfirmed),
    )
    if subjects:
        mentions = set(part.mentions)
        for row in erased:
            is_mention = row.id in mentions or (row.entity_id and row.entity_id not in reach.entities)
            kind = "obligations" if row.mode else "relations" if row.related_id else "statements"
            counts["references" if is_mention else kind] += 1
    if len(survivors := [each for each in Entity.objects.filter(id__any=subjects) if not each.merged_into]) == 1:
        counts["aliases"] = len(aliases_of(survivors[0]))
    return counts


def leavers_of(plan: Plan) -> list[UUID]:
    """Members who belong to no other organization. Whoever deletes it keeps their account, to read the receipt with."""
    members = Membership.objects.filter(organization_id=plan.organization_id)
    elsewhere = Membership.objects.exclude(organization_id=plan.organization_id).filter(user=OuterRef("user"))
    alone = members.exclude(Exists(elsewhere)).values_list("user_id", flat=True)
    return [each for each in alone if each != plan.actor_id]


def count_agent(agent_id: UUID) -> Counter[str]:
    with scanning():
        claims = Claim.objects.filter(agent_id=agent_id).exclude(standing=Standing.ABSORBED.value).count()
    tables = {"documents": Document, "versions": Version, "passages": Passage, "entities": Entity}
    counts = Counter({name: count_in(model, agent_id=agent_id) for name, model in tables.items()})
    return counts + Counter(agents=1, claims=claims, api_keys=ApiKey.objects.filter(agent_id=agent_id).count())
