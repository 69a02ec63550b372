"""Works a line out again from some moment on: after a late word, a decision or a merge, and for `as_of`."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any
from uuid import UUID

from claims.rules.evidence import Backing, Course, Evidence, Moment, Sighting, Verdict, is_open_at
from claims.rules.states import Standing
from claims.rules.timeline import Known, Timeline


@dataclass(slots=True)
class Word:
    """A support, whose claim a replay may change."""

    id: UUID
    claim_id: UUID
    seen: Sighting
    is_new_passage: bool


@dataclass(frozen=True, slots=True)
class Leaving:
    """A document stopped saying a value."""

    moment: Moment
    value_key: str
    is_reachable: bool
    source: str
    was_wrong: bool


@dataclass(frozen=True, slots=True)
class Volatile:
    """A line's third reversal."""

    moment: Moment


Event = Verdict | Leaving | Volatile
_ENDABLE = (Standing.IN_USE, Standing.RELEASED, Standing.HELD)


def can_rewind(claims: Sequence[Evidence], events: Sequence[Event], cut: Moment) -> bool:
    """Whether the claims' summaries still say how things stood just before `cut`."""
    has_returned = any(b.first < cut <= b.since for claim in claims for b in claim.backings)
    verdicts = [claim.course.verdict for claim in claims if claim.course.verdict]
    return not has_returned and all(event.moment < cut for event in (*events, *verdicts))


def replay(
    claims: Sequence[Known],
    words: Sequence[Word],
    events: Sequence[Event],
    *,
    cut: Moment,
    before: Mapping[tuple[UUID, str], Sighting],
    is_many_valued: bool,
    clone: Callable[[Known], Known],
) -> list[Known]:
    """Returns the line's claims. A late word can part one stretch of a value into two, or join two into one.

    `words` are those from `cut` on. `before` is the last earlier word of each source that has also spoken since.
    """
    by_id, undone = {claim.id: claim for claim in claims}, Counter[tuple[UUID, str]]()
    for word in words:
        undone[word.claim_id, word.seen.origin.source] += word.is_new_passage
    summaries = {claim.id: claim.backings for claim in claims}
    for claim in claims:
        _rewind(claim, cut, before, undone)
    timeline = Timeline([claim for claim in claims if claim.backings], is_many_valued=is_many_valued)
    heirs: dict[UUID, UUID] = {}

    def in_order(step: Word | Event) -> tuple[Any, ...]:
        if isinstance(step, Word):
            return step.seen.moment, 1, step.seen.citation.unit_index, by_id[step.claim_id].value_key
        return step.moment, 0 if isinstance(step, Volatile) else 2

    steps: list[Word | Event] = [*words, *(event for event in events if event.moment >= cut)]
    for step in sorted(steps, key=in_order):
        if isinstance(step, Word):
            claim = _stretch_of(by_id[step.claim_id], step.seen, timeline, clone)
            heirs[step.claim_id], step.claim_id, by_id[claim.id] = claim.id, claim.id, claim
            timeline.hear(claim, step.seen, is_new_passage=step.is_new_passage)
        else:
            _apply(step, timeline)
    for claim in (each for each in claims if not each.backings):
        claim.standing, claim.backings, claim.replaced_by = Standing.ABSORBED, summaries[claim.id], heirs.get(claim.id)
    return list(by_id.values())


def _stretch_of(claim: Known, seen: Sighting, timeline: Timeline[Known], clone: Callable[[Known], Known]) -> Known:
    """What was not let in keeps its words, since people have decided on it or are about to."""
    if claim.standing != Standing.IN_USE:
        return claim
    for each in islice(timeline.like(claim.value_key, Standing.IN_USE), 1):
        if is_open_at(each, seen.moment):
            return each
    if claim.backings:
        claim = clone(claim)
        claim.backings, claim.course = [], _unplayed(claim.course)
    return claim


def _apply(event: Event, timeline: Timeline[Any]) -> None:
    match event:
        case Verdict():
            timeline.rule(event)
        case Volatile():
            timeline.turn_volatile(event.moment)
        case Leaving():
            for claim in timeline.like(event.value_key, *_ENDABLE):
                if claim.is_reachable == event.is_reachable:
                    timeline.leave(claim, event.source, event.moment, was_wrong=event.was_wrong)


def _rewind(
    claim: Evidence, cut: Moment, before: Mapping[tuple[UUID, str], Sighting], undone: Mapping[tuple[UUID, str], int]
) -> None:
    def earlier(moment: Moment | None) -> Moment | None:
        return moment if moment and moment < cut else None

    kept: list[Backing] = []
    for each in (backing for backing in claim.backings if backing.first < cut):
        key = claim.id, each.source
        if each.last.moment >= cut:
            each = replace(each, last=before[key], passages=each.passages - undone[key])
        if each.left and each.left >= cut:
            each = replace(each, left=None, until=None, was_wrong=False)
        kept.append(replace(each, independent_from=earlier(each.independent_from)))
    course, claim.backings = claim.course, kept
    marks = {"established_at": earlier(course.established_at), "restated_at": earlier(course.restated_at)}
    claim.course = replace(course, **marks) if kept else _unplayed(course)


def _unplayed(course: Course) -> Course:
    return replace(course, established_at=None, is_successor=False, restated_at=None, volatile_at=None, verdict=None)
