"""Reads a scanned run, and gives each candidate its source, its time, its citation and its trust."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from uuid import UUID

import orjson

from claims.reading.candidates import Candidate, Reading
from claims.reading.masks import masked
from claims.reading.profiles import declared_source
from claims.reading.results import SEGMENTER_VERSION, read_result
from claims.rules import reach
from claims.rules.echoes import Echo, Trail
from claims.rules.evidence import Moment, Origin, Sighting
from claims.rules.free_text import free_text_in
from claims.rules.names import Mention
from claims.scanned import ScannedRun, ScannedStep
from documents.citation import Citation
from documents.masking import Masker, Span, possible_endings
from documents.store import Draft
from hyperstruck.ids import digest
from hyperstruck.scope import Scope

MOST_CLAIMS_IN_A_RUN = 50_000


class Spot(NamedTuple):
    """Where a value stands."""

    citation: Citation
    span: Span  # of the value itself, within its unit
    words_id: UUID | None = None


class Arrival(NamedTuple):
    """The run that brought a word, and the key or the person that sent it."""

    run_id: UUID
    actor_id: UUID
    actor_label: str = ""


@dataclass(frozen=True, slots=True)
class Observation:
    arrival: Arrival
    candidate: Candidate
    sighting: Sighting
    is_reachable: bool
    is_quiet: bool  # if it is held, it asks for nobody's time
    trusted_subject: Mention  # without a name that the agent brought in from outside
    spot: Spot
    is_inferred: bool = False  # the agent concluded it
    is_approved: bool = False  # a correction by a person who may make this change
    entity_id: UUID | None = None  # if it is known without its name


@dataclass
class Observed:
    run_label: str
    drafts: list[Draft] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)


@dataclass(frozen=True)
class ReadRun:
    run: ScannedRun
    readings: list[Reading]  # of each step

    @property
    def route_numbers(self) -> list[str]:
        return [number for reading in self.readings for number in reading.route_numbers]

    @property
    def possible_endings(self) -> set[str]:
        """Of whatever in it could be a route that is already on record."""
        labels = [f"{step.call.name}\n{step.call.args}\n{step.source_id}\n{step.author}" for step in self.run.steps]
        units = [unit for reading in self.readings for unit in reading.units]
        return possible_endings("\n".join([self.run.label, *labels, *units]))


def read_run(run: ScannedRun) -> ReadRun:
    readings, room = [], MOST_CLAIMS_IN_A_RUN
    for step in run.steps:
        readings.append(reading := read_result(step.call, step.result if step.went_well else None, most_claims=room))
        room -= len(reading.candidates)
        run.dropped.update({"results_cut_short": 1} if reading.is_cut else {})
    return ReadRun(run, readings)


def observe(read: ReadRun, *, scope: Scope, arrival: Arrival, known_routes: Iterable[str]) -> Observed:
    run, readings, masker = read.run, read.readings, Masker([*read.route_numbers, *known_routes])
    observed, trail = Observed(masker.mask(run.label)), Trail()
    for step, reading in zip(run.steps, readings, strict=True):
        call = step.call
        is_open = reach.is_reachable(
            is_declared=step.is_declared_reachable or call.profile.is_reachable,
            channel=step.channel,
            tool=call.name,
            args=call.args,
            result=step.result,
        )
        if not call.is_thinking:
            trail.call(call.args, may_write=not call.is_read_only or not (call.is_known_to_read or is_open))
        if reading.candidates:
            origin = _origin(step, is_open, masker, arrival.actor_label)
            observed.drafts.append(draft := _draft(step, reading, origin, masker, scope))
            observed.observations += _judged(run, arrival, step, reading, draft, origin, trail, masker, is_open)
        if is_open:
            trail.take_in(step.result)
        elif (step.went_well or step.is_skipped) and not call.is_thinking:  # an ordinary tool's error is its own word
            trail.take_in([text for text in free_text_in(step.result) if text.strip() not in reading.trusted_texts])
    return observed


def masker_for(units: Iterable[str], numbers: Iterable[str], known_routes: Callable[[set[str]], list[str]]) -> Masker:
    """`known_routes` gives the numbers of earlier routes that have one of the given endings."""
    endings = {ending for unit in units for ending in possible_endings(unit)}
    return Masker([*numbers, *(known_routes(endings) if endings else ())])


def _judged(
    run: ScannedRun,
    arrival: Arrival,
    step: ScannedStep,
    reading: Reading,
    draft: Draft,
    origin: Origin,
    trail: Trail,
    masker: Masker,
    is_open: bool,
) -> list[Observation]:
    personal = {str(each.value) for each in step.call.arguments if each.phrase in step.personal_args}
    echoes = [trail.trace(candidate.leaves) for candidate in reading.candidates]
    planted_names = {
        c.subject for c, echo in zip(reading.candidates, echoes, strict=True) if c.is_name and echo == Echo.PLANTED
    }
    found = []
    for read, echo in zip(reading.candidates, echoes, strict=True):
        if read.is_name and echo == Echo.ASKED_FOR:
            echo = Echo.OWN  # the system's own name for what was looked up
        candidate = masked(read, masker)
        if personal and not personal.isdisjoint([*map(str, read.leaves), *read.qualifiers.values()]):
            candidate.is_personal = True
        said_at = min(step.declared_time or read.at or run.occurred_at, run.arrived_at)
        moment, citation = Moment(said_at, run.arrived_at, step.number), draft.cite(read.unit)
        found.append(
            Observation(
                arrival,
                candidate,
                Sighting(moment, origin, draft.document_id, citation, read.listing, echo > Echo.NONE),
                is_reachable=is_open or read.is_free_text or echo > Echo.OWN,
                is_quiet=not is_open and (read.is_free_text or read.is_name or echo == Echo.ASKED_FOR),
                trusted_subject=replace(candidate.subject, name="")
                if read.subject in planted_names
                else candidate.subject,
                spot=Spot(citation, (0, len(reading.units[read.unit]))),
            )
        )
    return found


def _origin(step: ScannedStep, is_open: bool, masker: Masker, delivered_by: str) -> Origin:
    tool = masker.mask(step.call.name)
    if step.source_id:
        label = masker.mask(step.source_id)
        source = declared_source(label)
    elif is_open and ((site := reach.site_of(step.call.args, step.result)) or not step.call.profile.source):
        label = site or tool
        source = f"outside:{label}"
    else:
        source, label = step.call.profile.source_of(tool)
    return Origin(source, label, step.channel, tool, masker.mask(step.author), delivered_by)


def _draft(step: ScannedStep, reading: Reading, origin: Origin, masker: Masker, scope: Scope) -> Draft:
    call = step.call
    declared = {"source_id": step.source_id, "attacker_reachable": step.is_declared_reachable}
    return Draft(
        agent_id=scope.agent_id,
        doc_id=f"tool:{digest(scope.end_user, origin.source, call.name, call.args)[:32]}",
        title=origin.title,
        channel=origin.channel,
        source=origin.source,
        content=orjson.dumps(
            {
                "tool": call.name,
                "args": call.args,
                "subject": call.declared.key if call.declared and call.subject_arg else None,
                "provenance": {name: value for name, value in declared.items() if value},
                "result": step.result,
            }
        ),
        segmenter_version=SEGMENTER_VERSION,
        units=reading.units,
        masked_spans=[masker.spans(unit) for unit in reading.units],
        tool=origin.title,
    )
