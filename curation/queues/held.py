"""Held claims: release one, or reject it."""

from functools import partial
from typing import Any
from uuid import UUID

from claims.actions.desk import Ask
from claims.actions.held import decide_held
from claims.models import Claim, Decision, Line
from claims.queues import access_claim_by_id, subject_name
from claims.rules.evidence import last_sighting
from claims.rules.names import Mention
from claims.rules.settlement import Place
from claims.rules.states import Standing
from claims.sources import queued_from
from claims.statements import Json, statements_in
from claims.waiting import HELD, QUIET, Waiting
from curation.evidence import badge_of, evidence_for
from curation.queues.cases import Case, Choice, Kind, Titles
from hyperstruck.scope import Scope

_AS_REFERENCE = "The agent can find it by search, as reference material. It replaces nothing and never goes into a run."
_INTO_USE = "It goes into use from the agent’s next run."
_BESIDE = "The agent is told of it, but the value in use has more sources, so this does not replace it by itself."
_HIDDEN = "It stays hidden, and this source cannot queue the same value again."


def _titles(ids: list[UUID]) -> Titles:
    rows = Claim.objects.filter(id__any=ids).values_list("id", "entity__name", "subject", "attribute")
    return {own: (name or Mention.of(subject).label, attribute) for own, name, subject, attribute in rows}


def _case(claim_id: UUID) -> Case:
    claim = access_claim_by_id(claim_id)
    line, subject = Line.objects.filter(line=claim.line).first(), subject_name(claim)
    what = f"“{claim.attribute}” for {subject}."
    release, reject = (partial(_decide, claim_id, kind) for kind in (Decision.Kind.RELEASE, Decision.Kind.REJECT))
    statements = statements_in(line.item) if line and line.item else []
    is_outnumbered = any(each["place"] == Place.LEADS and each["source_count"] > 1 for each in statements)
    effect = _AS_REFERENCE if claim.is_reachable else _BESIDE if is_outnumbered else _INTO_USE
    return Case(
        queue=HELD if claim.is_queued else QUIET,
        waiting=Waiting(claim.recorded_at, claim.id, claim.agent_id),
        subject=subject,
        topic=claim.attribute,
        badge=badge_of(claim),
        why=_why(claim),
        is_open=claim.standing == Standing.HELD and not claim.ended_at,
        choices=[
            Choice("release", "Release", "r", effect, f"Released {what}", release),
            Choice("reject", "Reject", "x", _HIDDEN, f"Rejected {what}", reject),
        ],
        revision=line.revision if line else 0,
        line=claim.line,
        entity_id=claim.entity_id,
        also_about=[claim.line],
        qualifiers=claim.qualifiers,
        evidence=partial(_evidence, claim, statements),
    )


def _decide(claim_id: UUID, kind: Decision.Kind, ask: Ask) -> list[Decision]:
    return decide_held(ask=ask, claim_id=claim_id, kind=kind)


def _why(claim: Claim) -> str:
    seen = last_sighting(claim.backings)
    if not claim.is_reachable:
        return "It changes a consequential value on one source’s word. If a second agrees, it goes into use by itself."
    if claim.is_quiet:
        return "It is free text, or the agent’s echo of it, in one of your records. An outsider could have written it."
    if seen.is_echo and seen.moment.step:
        return "The agent had this value from an outside source, sent it to a tool and got it back."
    return "It came through a channel that an outsider could write to."


def _evidence(claim: Claim, statements: list[Json], scope: Scope) -> dict[str, Any]:
    return {
        "evidence": evidence_for(scope, [claim])[0],
        "statements": statements,
        "from_its_source": queued_from(claim.agent_id, claim.sole_source),
    }


HELD_CLAIMS = Kind(
    HELD,
    "queue/held.html",
    _titles,
    _case,
    "A claim waits here when an outsider could have written it, or when one source alone changes something "
    "consequential, such as a credit limit. The agent cannot see it until you release it.",
)
QUIETLY_HELD = Kind(
    QUIET,
    "queue/held.html",
    _titles,
    _case,
    "Notes, comments and links in your own systems’ records land here, because an outsider could have written them. "
    "They need no decision unless they contradict a value in use.",
)
