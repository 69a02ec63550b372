"""Lines that wait for a verdict: conflicts, protected changes and payment routes."""

from dataclasses import replace
from functools import partial
from typing import Any
from uuid import UUID

from claims.actions.desk import Ask
from claims.actions.held import refuse_change
from claims.actions.verdicts import CONTENDING, give_verdict
from claims.models import Claim, Decision, Line
from claims.queues import subject_name
from claims.recall.reveal import with_masks
from claims.rules.evidence import first_moment
from claims.rules.guards import ROUTE_ATTRIBUTE
from claims.rules.names import Mention
from claims.rules.states import LineState, Standing
from claims.rules.values import spoken
from claims.statements import statements_in
from claims.waiting import CONFLICTS, PROTECTED, ROUTES, Waiting
from curation.decisions.asking import revision_of
from curation.evidence import evidence_for
from curation.queues.cases import Case, Choice, Kind, Titles, short
from hyperstruck.errors import NotFound
from hyperstruck.scope import Scope

_MOST_SHOWN = 9  # each has a number key
_ROUTE_WAITS = "The agent is told not to pay until a steward has confirmed one route by a call-back."
_REACHABLE_STANDS = (
    "The value that it replaces ends. Anyone could have written it, so the agent can look it up but never put it into "
    "a call."
)


def _titles(ids: list[UUID]) -> Titles:
    rows = list(Line.objects.filter(line__any=ids).values_list("line", "entity__name", "attribute"))
    strays = [line for line, name, _ in rows if not name]
    named = dict(Claim.objects.filter(line__any=strays).values_list("line", "subject")) if strays else {}
    return {line: (name or Mention.of(named[line]).label, attribute) for line, name, attribute in rows}


def _case(line_id: UUID) -> Case:
    line = Line.objects.filter(line=line_id).first()
    if not line or not line.item:
        raise NotFound("There is no such line.")
    claims, is_route = contenders_on(line), line.attribute == ROUTE_ATTRIBUTE
    subject = subject_name(claims[0] if claims else Claim.objects.filter(line=line_id)[0])
    across = next((claim.course.neighbour for claim in claims if claim.course.neighbour), None)
    claims += _with_ids([across.claim_id]) if across and not line.is_waiting else []
    return Case(
        queue=ROUTES if is_route else PROTECTED if line.is_waiting else CONFLICTS,
        waiting=Waiting(line.changed_at, line.line, line.agent_id),
        subject=subject,
        topic=line.attribute,
        badge="not_confirmed" if is_route and line.is_waiting else line.state,
        why=_ROUTE_WAITS if is_route else line.item.get("reason_sentence", ""),
        is_open=line.state == LineState.CONFLICTING,
        choices=[] if is_route or not claims else _choices(line, claims, f"“{line.attribute}” for {subject}"),
        revision=line.revision,
        entity_id=line.entity_id,
        qualifiers=line.item["qualifiers"],
        evidence=partial(_evidence, claims),
    )


def contenders_on(line: Line) -> list[Claim]:
    """Oldest first. Of a long list, those that wait, and the newest of the rest."""
    places = (*CONTENDING, "reference") if line.attribute == ROUTE_ATTRIBUTE else CONTENDING
    statements = [each for each in statements_in(line.item or {}) if each["place"] in places]
    waiting = [each for each in statements if each["place"] == "waiting"][: _MOST_SHOWN - 2]
    others = sorted((each for each in statements if each["place"] != "waiting"), key=lambda each: each["valid_from"])
    return _with_ids([UUID(each["id"]) for each in [*others[len(waiting) + 1 - _MOST_SHOWN :], *waiting]])


def _with_ids(ids: list[UUID]) -> list[Claim]:
    claims = with_masks(list(Claim.objects.filter(id__any=ids).select_related("entity")))
    return sorted(claims, key=lambda claim: (claim.standing == Standing.WAITING, first_moment(claim.backings)))


def _choices(line: Line, claims: list[Claim], what: str) -> list[Choice]:
    choices = [_stands(line, claim, number, what) for number, claim in enumerate(claims, 1)]
    own = next(claim for claim in claims if claim.line == line.line)
    if len(claims) > 1:
        verb, act = "Both stand" if len(claims) == 2 else "All stand", partial(_give, own.id, True, None)
        effect = "The values stay side by side. The agent is told of each, and none is chosen for a call."
        choices.append(Choice("both", verb, "b", effect, f"{verb} as {what}.", act))
    elif own.standing == Standing.WAITING:
        effect = "The agent never gets it, and this source cannot queue the same value again."
        choices.append(Choice("reject", "Reject", "x", effect, f"Rejected {what}.", partial(_refuse, own.id)))
    return choices


def _stands(line: Line, claim: Claim, number: int, what: str) -> Choice:
    value, revision = short(spoken(claim.value)), None if claim.line == line.line else revision_of(claim.line)
    if claim.is_reachable:
        effect = _REACHABLE_STANDS
    elif line.is_waiting and claim.standing != Standing.WAITING:
        effect = "It stays in use, and the change is rejected."
    else:
        effect = "The agent uses it from its next run. What it replaces becomes history."
    act = partial(_give, claim.id, False, revision)
    # A neighbouring line has a revision of its own, which is a part of what was chosen.
    return Choice(
        f"{claim.id} {revision}", f"“{value}” stands", str(number), effect, f"“{value}” stands as {what}.", act
    )


def _give(claim_id: UUID, both: bool, revision: int | None, ask: Ask) -> list[Decision]:
    return give_verdict(ask=replace(ask, revision=revision or ask.revision), claim_id=claim_id, both=both)


def _refuse(claim_id: UUID, ask: Ask) -> list[Decision]:
    return refuse_change(ask=ask, claim_id=claim_id)


def _evidence(claims: list[Claim], scope: Scope) -> dict[str, Any]:
    return {"contenders": evidence_for(scope, claims, each_side=1)}


_on_lines = partial(Kind, template="queue/conflict.html", titles=_titles, case=_case)
CONFLICTING = _on_lines(
    CONFLICTS,
    lands_here="A line waits here when its sources disagree and nothing shows whether a change was meant. Until you "
    "settle it, the agent is told both values and can put neither into a call.",
)
PROTECTED_CHANGES = _on_lines(
    PROTECTED,
    lands_here="A change to a protected value, such as a payee or a delivery address, waits here for a steward or an "
    "admin. The agent keeps the value that it had.",
)
PAYMENT_ROUTES = _on_lines(
    ROUTES,
    lands_here="Every new bank account, PayID or wallet waits here, whoever sent it, until a steward confirms it by a "
    "call-back. The agent is told not to pay it.",
)
