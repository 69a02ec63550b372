"""A run after the scan. Nothing past this point sees what was dropped."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from claims.episodes import Episode, Provenance, Sensitivity, Step
from claims.reading.calls import ToolCall
from claims.reading.profiles import NO_PROFILE, Profile
from claims.reading.unpack import unpack, unpack_values
from claims.rules.reach import channel_of
from documents.scan import Scanner
from documents.wording import phrase_of

_LONGEST_OUTPUT = 8000


@dataclass(frozen=True)
class ScannedStep:
    number: int
    call: ToolCall
    result: Any
    went_well: bool
    is_skipped: bool
    source_id: str
    author: str
    channel: str
    is_declared_reachable: bool
    declared_time: datetime | None
    personal_args: frozenset[str]


@dataclass(frozen=True)
class ScannedRun:
    label: str
    occurred_at: datetime
    arrived_at: datetime
    steps: list[ScannedStep]
    final_output: str
    dropped: Counter[str]


def scan_episode(episode: Episode, *, arrived_at: datetime, profiles: Mapping[str, Profile]) -> ScannedRun:
    scanner = Scanner()
    # These are not kept, but a secret in one must be known when a result repeats it.
    for text in (episode.goal, episode.principal_utterance):
        scanner.text(text or "")
    label = scanner.text(episode.run_id)
    steps = [
        _scan(scanner, step, at, profiles.get(step.name, NO_PROFILE)) for at, step in enumerate(episode.steps or (), 1)
    ]
    output = episode.outcome.final_output
    output = scanner.text(output) if isinstance(output, str) and len(output) <= _LONGEST_OUTPUT else ""
    clean = scanner.without_repeats
    return ScannedRun(
        label=clean(label),
        occurred_at=episode.occurred_at or arrived_at,
        arrived_at=arrived_at,
        steps=[
            replace(
                step,
                call=replace(step.call, name=clean(step.call.name), args=clean(step.call.args)),
                result=clean(step.result),
                source_id=clean(step.source_id)[:200],
                author=clean(step.author)[:200],
            )
            for step in steps
        ],
        final_output=clean(output),
        dropped=scanner.dropped,
    )


def _scan(scanner: Scanner, step: Step, number: int, profile: Profile) -> ScannedStep:
    declared = step.declared_sensitivity or Sensitivity()
    provenance = declared.provenance or Provenance()
    args = unpack_values(step.args or {}, scanner.dropped)
    args = scanner.tree(args, secret_fields=_labelled(declared.args, "secret"), about=step.name)
    result = unpack(step.result, scanner.dropped)
    secret_fields = _labelled(declared.result, "secret")
    return ScannedStep(
        number=number,
        call=ToolCall(
            scanner.text(step.name), args, declared.subject, _labelled(declared.result, "user_data"), profile
        ),
        result=scanner.tree(result, secret_fields=secret_fields, about=step.name),
        went_well=step.went_well,
        is_skipped=step.status == "skipped",
        source_id=scanner.text((provenance.source_id or "").strip()),
        author=scanner.text(provenance.author or ""),
        channel=channel_of(provenance.channel),
        is_declared_reachable=bool(provenance.attacker_reachable),
        declared_time=provenance.source_time,
        personal_args=_labelled(declared.args, "user_data"),
    )


def _labelled(labels: dict[str, Any] | None, label: str) -> frozenset[str]:
    return frozenset(phrase_of(name) for name, given in (labels or {}).items() if given == label)
