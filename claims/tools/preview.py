"""Reads results as a profile would have them read, and writes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

import orjson

from claims.attributes import Attributes
from claims.episodes import Episode, Outcome, Step
from claims.observations import Arrival, Observation, observe, read_run
from claims.precedents import route_numbers_ending
from claims.reading.profiles import Profile
from claims.recall.gists import masked_labels, qualified
from claims.rules.guards import account_number_in
from claims.rules.states import PROTECTING
from claims.rules.values import spoken
from claims.scanned import scan_episode
from documents import blobs
from documents.masking import Masker
from documents.models import Document, Version
from hyperstruck.scope import Scope

MOST_RESULTS, MOST_ROWS = 5, 60
_NOBODYS = Arrival(UUID(int=0), UUID(int=0))


@dataclass(frozen=True)
class Row:
    subject: str
    attribute: str
    value: str
    source: str
    is_reachable: bool
    is_route: bool
    is_reading: bool


@dataclass(frozen=True)
class Comparison:
    """One result, read with the saved profile and with the proposed one."""

    rows: list[tuple[Row, bool]]  # each with whether it is new or changed
    dropped: list[Row]
    more: int


def stored_calls(scope: Scope, tool: str) -> list[Step]:
    """The latest result of each of the latest calls."""
    results = Document.objects.filter(agent_id=scope.agent_id, tool=tool, is_withdrawn=False).exclude(tool__fixed="")
    heads = dict(results.order_by("-created_at").values_list("id", "head_version")[:MOST_RESULTS])
    versions = Version.objects.filter(document__any=heads, sha256__any=heads.values())
    channels = dict(versions.values_list("document_id", "channel"))
    return [_step(orjson.loads(blobs.read(each, head)), channels.get(each)) for each, head in heads.items()]


def read_with(
    scope: Scope, step: Step, profile: Profile, now: datetime, *, is_pasted: bool = False
) -> list[Observation]:
    episode = Episode(run_id="preview", goal="", outcome=Outcome(is_success=True), steps=[step])
    read = read_run(scan_episode(episode, arrived_at=now, profiles={step.name: profile}))
    endings = () if is_pasted else read.possible_endings
    known_routes = route_numbers_ending(scope.agent_id, endings, or_protected=True, or_held=True)
    return observe(read, scope=scope, arrival=_NOBODYS, known_routes=known_routes).observations


def compare(
    scope: Scope, step: Step, *, saved: Profile, proposed: Profile, now: datetime, is_pasted: bool
) -> Comparison:
    """What was pasted is not masked by the numbers on record, which would tell whoever guessed one."""
    read = [read_with(scope, step, profile, now, is_pasted=is_pasted) for profile in (saved, proposed, Profile())]
    masker = _masker(scope, [each for found in read for each in found])
    before, after = (_rows(scope, found, masker, is_pasted) for found in read[:2])
    was, kept = set(before), {(row.subject, row.attribute, row.value) for row in after}
    rows = sorted(((row, row not in was) for row in after), key=lambda pair: not pair[1])
    dropped = [row for row in before if (row.subject, row.attribute, row.value) not in kept]
    return Comparison(rows[:MOST_ROWS], dropped[:MOST_ROWS], sum(len(each[MOST_ROWS:]) for each in (rows, dropped)))


def _step(stored: dict[str, Any], channel: str | None) -> Step:
    declared = {"subject": stored["subject"], "provenance": {"channel": channel} | stored["provenance"]}
    given = {"name": stored["tool"], "args": stored["args"], "result": stored["result"]}
    return Step.model_validate({"id": "1", "declared_sensitivity": declared} | given)


def _masker(scope: Scope, observations: Sequence[Observation]) -> Masker:
    """A protected number stays masked wherever a profile would move it."""
    attributes, read = Attributes(scope), [each.candidate for each in observations]
    attributes.load(each.attribute for each in read)
    protected = [each for each in read if attributes.guard_of(attributes.filed_as(each.attribute)) in PROTECTING]
    return Masker(filter(None, (account_number_in(each.attribute, each.value.shown) for each in protected)))


def _rows(scope: Scope, observations: Sequence[Observation], masker: Masker, is_pasted: bool) -> list[Row]:
    rows = []
    for seen in observations:
        read = seen.candidate
        words = read.subject.label, qualified(read.attribute, read.qualifiers), spoken(read.value.shown)
        marks = seen.is_reachable, bool(read.route), read.is_reading
        rows.append((tuple(map(masker.mask, (*words, seen.sighting.origin.label))), marks))
    shown = {} if is_pasted else masked_labels(scope, (text for words, _ in rows for text in words))
    return [Row(*(shown.get(text, text) for text in words), *marks) for words, marks in rows]  # type: ignore[call-arg, arg-type]
