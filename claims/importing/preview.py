"""What some runs have given, for a terminal. Values are masked as they are for a curator."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from uuid import UUID

from claims import queues
from claims.models import Claim, Support
from claims.recall.display import rendered
from claims.recall.reveal import with_masks
from claims.rules.states import Cause, Standing
from claims.rules.values import spoken
from hyperstruck.models import Agent
from hyperstruck.purposes import Purpose
from hyperstruck.scope import Scope, scoped

_LONGEST_VALUE = 200
_SECTIONS = _IN_USE, _EARLIER, _REFERENCE, _QUIET, _ROUTES, _CHANGES, _CONFLICTS, _HELD, _UNFILED = (
    "In use",
    "Earlier values",
    "Reference material",
    "Free text, held quietly",
    "Queue: payment routes to confirm",
    "Queue: protected changes",
    "Queue: in conflict",
    "Queue: held",
    "Queue: unfiled",
)


def preview(agent: Agent, run_ids: Sequence[UUID]) -> Iterator[str]:
    sections = defaultdict(list)
    with scoped(Scope(agent.organization_id, (agent.id,), Purpose.CURATE)):
        said = set(Support.objects.filter(run__any=run_ids).values_list("claim_id", flat=True))
        conflicts = set(queues.conflicts().filter(agent_id=agent.id).values_list("line", flat=True))
        unfiled = set(queues.unfiled_wordings().filter(agent_id=agent.id).values_list("name", flat=True))
        for claim in with_masks(list(Claim.objects.filter(id__any=said).select_related("entity"))):
            sections[_section(claim, conflicts, unfiled)].append(_line(claim))
    for title in (each for each in _SECTIONS if sections[each]):
        yield f"{title} ({len(sections[title]):,})"
        yield from (f"  {line}" for line in sorted(sections[title]))


def _section(claim: Claim, conflicts: set[UUID], unfiled: set[str]) -> str | None:
    """None for what is neither used nor asked about, such as the agent's own conclusions."""
    if claim.standing == Standing.IN_USE:
        if claim.ended_at:
            return _EARLIER
        return _CONFLICTS if claim.line in conflicts else _UNFILED if claim.attribute in unfiled else _IN_USE
    if claim.ended_at:
        return None
    if claim.standing == Standing.WAITING:
        return _ROUTES if claim.cause == Cause.ROUTE else _CHANGES
    if claim.standing == Standing.HELD:
        return _HELD if claim.is_queued else _QUIET
    return _REFERENCE if claim.standing == Standing.RELEASED else None


def _line(claim: Claim) -> str:
    qualifiers = ", ".join(f"{name}: {value}" for name, value in claim.qualifiers.items())
    value = spoken(claim.value)
    value = value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}…"
    line = f"{queues.subject_name(claim)}, {claim.attribute}{qualifiers and f' ({qualifiers})'}: {value}"
    return " ".join(rendered(line)["display_text"].split())
