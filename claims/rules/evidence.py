"""What the rules know of a claim: who has said it, and when."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, Protocol
from uuid import UUID

from claims.rules.states import Listing
from documents.citation import Citation


class Moment(NamedTuple):
    """Evidence is ordered by the source's time, then arrival, then step."""

    at: datetime
    arrived_at: datetime
    step: int


@dataclass(frozen=True, slots=True)
class Origin:
    source: str  # equal for all that counts as one source
    label: str
    channel: str
    tool: str
    author: str
    delivered_by: str


@dataclass(frozen=True, slots=True)
class Sighting:
    moment: Moment
    origin: Origin
    document_id: UUID
    citation: Citation
    listing: Listing
    is_echo: bool  # the agent put the value there itself


@dataclass(frozen=True, slots=True)
class Backing:
    """All that one source has said for one claim, summed up so that one more sighting replays nothing."""

    first: Moment
    since: Moment  # later than `first` if the source said something else in between
    last: Sighting
    left: Moment | None  # when it went on to say something else
    passages: int
    is_independent: bool

    @property
    def source(self) -> str:
        return self.last.origin.source


class Evidence(Protocol):
    @property
    def id(self) -> UUID: ...
    @property
    def backings(self) -> Sequence[Backing]: ...
    @property
    def value_key(self) -> str: ...
    @property
    def standing(self) -> str: ...
    @property
    def is_reachable(self) -> bool: ...
    @property
    def is_quiet(self) -> bool: ...


def with_sighting(
    backings: Sequence[Backing], sighting: Sighting, *, is_new_passage: bool, is_resumed: bool = False
) -> list[Backing]:
    moment = sighting.moment
    others = [backing for backing in backings if backing.source != sighting.origin.source]
    own = next((backing for backing in backings if backing.source == sighting.origin.source), None)
    own = own or Backing(moment, moment, sighting, None, passages=0, is_independent=False)
    if moment > own.last.moment:
        own = replace(own, since=moment if is_resumed else own.since, last=sighting, left=None)
    elif own.since == own.first or is_resumed:
        own = replace(own, since=min(own.since, moment))
    is_independent = own.is_independent or not sighting.is_echo
    passages = own.passages + is_new_passage
    return [*others, replace(own, first=min(own.first, moment), passages=passages, is_independent=is_independent)]


def first_moment(backings: Iterable[Backing]) -> Moment:
    return min(backing.first for backing in backings)


def last_sighting(backings: Iterable[Backing]) -> Sighting:
    return max((backing.last for backing in backings), key=lambda sighting: sighting.moment)
