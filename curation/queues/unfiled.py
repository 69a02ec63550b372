"""Wordings that might mean an attribute which their entity already has."""

from functools import partial
from typing import Any
from uuid import UUID

from claims.actions.attributes import adopt
from claims.actions.desk import Ask
from claims.models import Attribute, Claim, Decision, Line
from claims.queues import access_claim_by_id, subject_name, with_first_claim
from claims.statements import statements_in
from claims.waiting import UNFILED, Waiting
from curation.decisions.asking import revision_of
from curation.evidence import evidence_for
from curation.queues.cases import Case, Choice, Kind, Titles, short
from hyperstruck.errors import NotFound
from hyperstruck.scope import Scope

_WHY = "Its wording might mean an attribute that this entity has. Until it is filed, it cannot go into a call."
_FILES = "Every claim in this wording goes there, now and from now on. A newer value may then replace an older one."
_APART = "It becomes an attribute of its own."


def _titles(ids: list[UUID]) -> Titles:
    rows = Attribute.objects.filter(id__any=ids).values_list("id", "name", "homes")
    return {own: (name, f"or {', '.join(homes)}") for own, name, homes in rows}


def _case(attribute_id: UUID) -> Case:
    if not (wording := with_first_claim(Attribute.objects.filter(id=attribute_id)).first()):
        raise NotFound("There is no such wording.")
    waiting = Waiting(wording.made_at, wording.id, wording.agent_id)
    if not wording.is_unfiled or not wording.claim_id:
        filings = Decision.objects.filter(agent_id=wording.agent_id, kind=Decision.Kind.ADOPT).order_by("-at")
        lines = filings.filter(effects__attribute=str(wording.id)).values_list("claim__line", flat=True)[:1]
        return Case(UNFILED, waiting, wording.name, "", "", "", is_open=False, also_about=list(lines))
    claim = access_claim_by_id(wording.claim_id)
    homes = Attribute.objects.filter(agent_id=claim.agent_id, name__any=wording.homes).defer("embedding")
    choices = [
        Choice(
            value=str(home.id),
            verb=f"File under “{short(home.name)}”",
            key=str(number),
            effect=_FILES,
            done=f"Filed “{wording.name}” under “{home.name}”.",
            act=partial(_file, claim.id, home.id),
        )
        for number, home in enumerate(sorted(homes, key=lambda each: wording.homes.index(each.name))[:9], 1)
    ]
    apart = partial(_file, claim.id, wording.id)
    return Case(
        queue=UNFILED,
        waiting=waiting,
        subject=subject_name(claim),
        topic=wording.name,
        badge="unfiled",
        why=_WHY,
        is_open=True,
        choices=[*choices, Choice("apart", "Keep apart", "b", _APART, f"Kept “{wording.name}” apart.", apart)],
        revision=revision_of(claim.line),
        line=claim.line,
        entity_id=claim.entity_id,
        evidence=partial(_evidence, claim, wording),
    )


def _file(claim_id: UUID, attribute_id: UUID, ask: Ask) -> list[Decision]:
    return adopt(ask=ask, claim_id=claim_id, attribute_id=attribute_id)


def _evidence(claim: Claim, wording: Attribute, scope: Scope) -> dict[str, Any]:
    lines = Line.objects.filter(entity=claim.entity, end_user__any={"", claim.end_user})
    homes = [
        (line.attribute, statements_in(line.item or {})) for line in lines.filter(attribute__any=wording.homes)[:9]
    ]
    return {"evidence": evidence_for(scope, [claim])[0], "homes": homes, "wording": wording}


UNFILED_WORDINGS = Kind(
    UNFILED,
    "queue/unfiled.html",
    _titles,
    _case,
    "A wording waits here when it might mean an attribute that is already known, as “contact for billing” might mean "
    "“billing contact”. A wrong guess would overwrite a value, so you are asked, once for each wording.",
)
