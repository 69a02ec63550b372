"""A finished run, as an agent reports it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal
from uuid import uuid4

MOST_STEPS, LONGEST_NAME, LONGEST_TEXT = 500, 200, 8000


def new_run_id() -> str:
    return uuid4().hex


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What a tool's owner knows of its results."""

    subject: str | None = None  # the argument whose value they are about
    source_id: str | None = None
    channel: str | None = None
    source_time: datetime | None = None
    is_reachable: bool = False  # an outsider could have written them
    secret: Sequence[str] = ()  # arguments and fields that the server drops
    personal: Sequence[str] = ()  # those that only the agent and curators may see


@dataclass(frozen=True)
class Step:
    name: str
    args: dict[str, Any]
    result: Any = None
    declared: Declaration = field(default_factory=Declaration)
    status: Literal["completed", "failed", "skipped"] = "completed"  # only a completed one gives claims


@dataclass(frozen=True)
class Episode:
    goal: str
    steps: Sequence[Step]
    run_id: str = field(default_factory=new_run_id)
    is_success: bool = True
    final_output: str | None = None
    occurred_at: datetime | None = None


def parts_of(episode: Episode) -> Iterator[dict[str, Any]]:
    """The server follows a value from an outsider's text within one request only, so later parts are sent as held."""
    for part, start in enumerate(range(0, len(episode.steps) or 1, MOST_STEPS), 1):
        steps = episode.steps[start : start + MOST_STEPS]
        if start:
            steps = [replace(step, declared=replace(step.declared, is_reachable=True)) for step in steps]
        yield {
            "run_id": f"{episode.run_id}:{part}" if start else episode.run_id,
            "goal": episode.goal[:LONGEST_TEXT],
            "steps": [_step(step, number) for number, step in enumerate(steps, start + 1)],
            "outcome": {"is_success": episode.is_success, "final_output": None if start else episode.final_output},
            "occurred_at": _with_offset(episode.occurred_at),
        }


def _step(step: Step, number: int) -> dict[str, Any]:
    declared = step.declared
    labels = dict.fromkeys(_names(declared.personal), "user_data") | dict.fromkeys(_names(declared.secret), "secret")
    provenance = {
        "source_id": declared.source_id,
        "channel": declared.channel,
        "source_time": _with_offset(declared.source_time),
        "attacker_reachable": declared.is_reachable,
    }
    return {
        "id": str(number),
        "name": step.name[:LONGEST_NAME],
        "args": step.args,
        "result": step.result,
        "status": step.status,
        "declared_sensitivity": {"subject": declared.subject, "args": labels, "result": labels}
        | {"provenance": provenance},
    }


def _names(names: Sequence[str]) -> Sequence[str]:
    """Taken letter by letter, `secret="pin"` would hide nothing."""
    return [names] if isinstance(names, str) else names


def _with_offset(moment: datetime | None) -> datetime | None:
    return moment and moment.astimezone()
