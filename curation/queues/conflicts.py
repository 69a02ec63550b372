"""Lines that wait for a verdict: conflicts, protected changes and payment routes."""

from dataclasses import replace
from functools import partial
from typing import Any
from uuid import UUID

from claims.actions.desk import Ask
from claims.actions.held import refuse_change
from claims.actions.verdicts import CONTENDING, give_verdict
from claims.models import Claim, Decision, Line
from claims.precedents import protected_attributes
from claims.queues import subject_name
from claims.recall.reveal import with_masks
from claims.rules.evidence import bearing_of, first_moment
from claims.rules.guards import ROUTE_ATTRIBUTE, families_of
from claims.rules.names import Mention
from claims.rules.settlement import Place
from claims.rules.states import Bearing, LineState, Standing
from claims.rules.values import spoken
from claims.statements import Json, statements_in
from claims.waiting import CONFLICTS, PROTECTED, ROUTES, Waiting
from curation.decisions.asking import revision_of
from curation.evidence import evidence_for
from curation.queues.cases import Case, Choice, Kind, Titles, short
from hyperstruck.errors import NotFound
from hyperstruck.scope import Scope

_MOST_SHOWN = 9  # each has a number key
_ROUTE_WAITS = "The agent is told not to pay until a steward has confirmed one route by a call-back."
_AS_REFERENCE = "Anyone could have written it, so the agent can look it up but never put it into a call."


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
        waiting=Waiting(line.waits_since or line.changed_at, line.line, line.agent_id),
        subject=subject,
        topic=line.attribute,
        badge="not_confirmed" if is_route and line.is_waiting else line.state,
        why=_ROUTE_WAITS if is_route else line.item.get("reason_sentence", ""),
        is_open=line.state == LineState.CONFLICTING,
        choices=[] if is_route or not claims else _choices(line, claims, f"“{line.attribute}” for {subject}"),
        revision=line.revision,
        entity_id=line.entity_id,
        qualifiers=line.item["qualifiers"],
        evidence=partial(_evidence, line, claims),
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
    places = [each["place"] for each in statements_in(line.item or {}) if each["place"] in CONTENDING]
    own = [claim for claim in claims if claim.line == line.line]
    choices = [
        _stands(line, claim, str(number), _effect(line, claim, claims, is_a_list=Place.ONE_OF_SEVERAL in places), what)
        for number, claim in enumerate(claims, 1)
    ]
    if len(claims) > 1 and len(own) == len(places):  # nothing is let in unseen
        verb, act = "Both stand" if len(claims) == 2 else "All stand", partial(_give, own[0].id, True, {})
        effect = "The values stay side by side. The agent is told each, and may put any of them into a call."
        if any(claim.is_reachable for claim in claims):
            effect = "Your own sources’ values stand. An outsider’s can be looked up, but never goes into a call."
        choices.append(Choice("both", verb, "b", effect, f"{verb} as {what}.", act))
    elif len(claims) == 1 and own[0].standing == Standing.WAITING:
        effect = "The agent never gets it, and this source cannot queue the same value again."
        choices.append(Choice("reject", "Reject", "x", effect, f"Rejected {what}.", partial(_refuse, own[0].id)))
    return choices


def _effect(line: Line, claim: Claim, claims: list[Claim], *, is_a_list: bool) -> str:
    if line.is_waiting and claim.standing != Standing.WAITING:
        return "It stays in use, and what waits is rejected."
    if bearing_of(claim) in (Bearing.ENDING, Bearing.DENIAL):
        return "The value that it speaks of ends, and nothing takes its place."
    use = _AS_REFERENCE if claim.is_reachable else "The agent uses it from its next run."
    if len(claims) == 1 or (is_a_list and line.is_waiting):
        return f"{use} No value in use ends."
    return f"{use} What it replaces becomes history."


def _stands(line: Line, claim: Claim, key: str, effect: str, what: str) -> Choice:
    # A neighbouring line has a revision of its own, which is a part of what was chosen.
    seen = {} if claim.line == line.line else {"revision": revision_of(claim.line)}
    verb, act = f"“{short(spoken(claim.value))}” stands", partial(_give, claim.id, False, seen)
    return Choice(f"{claim.id} {seen.get('revision')}", verb, key, effect, f"{verb} as {what}.", act)


def _give(claim_id: UUID, both: bool, seen: dict[str, Any], ask: Ask) -> list[Decision]:
    return give_verdict(ask=replace(ask, **seen), claim_id=claim_id, both=both)


def _refuse(claim_id: UUID, ask: Ask) -> list[Decision]:
    return refuse_change(ask=ask, claim_id=claim_id)


def _evidence(line: Line, claims: list[Claim], scope: Scope) -> dict[str, Any]:
    is_a_change = line.is_waiting and line.attribute != ROUTE_ATTRIBUTE
    return {"contenders": evidence_for(scope, claims, each_side=1), "kin": _kin_of(line) if is_a_change else []}


def _kin_of(line: Line) -> list[tuple[Json, list[Json]]]:
    """A guard holds under other wordings and qualifiers, so what a change would stand beside can be on another line."""
    families = families_of(line.attribute, line.item["qualifiers"] if line.item else {})
    others = Line.objects.filter(entity__any=[line.entity_id], end_user__any={"", line.end_user}).exclude(
        line=line.line
    )
    guarded = others.filter(attribute__any={line.attribute, *protected_attributes(line.agent_id)})
    items = [item for item in guarded.values_list("item", flat=True)[:50] if item]
    alike = [item for item in items if families & families_of(item["attribute"]["name"], item["qualifiers"])]
    return [(item, statements_in(item)) for item in alike if item["current"]][:5]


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
