"""What the rules know of a claim: who has said it, and when."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple, Protocol
from uuid import UUID

from claims.rules.states import Bearing, Listing, Mode
from documents.citation import Citation

ANY_VALUE = "*"

Voice = tuple[str, Bearing]


class Moment(NamedTuple):
    """Evidence is ordered by the source's time, then arrival, then step."""

    at: datetime
    arrived_at: datetime
    step: int  # 0 for all of a document


@dataclass(frozen=True, slots=True)
class Origin:
    source: str  # equal for all that counts as one source
    label: str
    channel: str
    title: str  # a tool's name, or a document's
    author: str
    delivered_by: str
    genre: str = "tool_result"  # or a document's type


@dataclass(frozen=True, slots=True)
class Sighting:
    moment: Moment
    origin: Origin
    document_id: UUID
    citation: Citation
    listing: Listing
    is_echo: bool  # the agent put the value there itself, or another document has the same text
    is_sentence: bool = False  # and not a field, a cell or a line
    bearing: Bearing = Bearing.ANSWER
    replaces: str = ""  # the key of the value that it says has ended, or ANY_VALUE
    effective_at: datetime | None = None  # since when it says that this holds
    mode: Mode | None = None  # of an obligation

    @property
    def voice(self) -> Voice:
        """A source's forecast takes back its earlier forecast, and not its answer."""
        return self.origin.source, self.bearing


@dataclass(frozen=True, slots=True)
class Backing:
    """All that one source has said for one claim, summed up so that one more sighting replays nothing."""

    first: Moment
    since: Moment  # later than `first` if the source said something else in between
    last: Sighting
    left: Moment | None  # when it went on to say something else
    passages: int
    is_independent: bool
    until: datetime | None = None  # when it stopped holding, if what replaced it says so
    was_misread: bool = False  # a better reader found that the source never said it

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
        own = replace(own, since=moment if is_resumed else own.since, last=sighting, left=None, until=None)
        own = replace(own, was_misread=False) if own.was_misread else own
    elif own.since == own.first or is_resumed:
        own = replace(own, since=min(own.since, moment))
    is_independent = own.is_independent or not sighting.is_echo
    passages = own.passages + is_new_passage
    return [*others, replace(own, first=min(own.first, moment), passages=passages, is_independent=is_independent)]


def left_by(backings: Sequence[Backing], source: str, moment: Moment, *, was_misread: bool = False) -> list[Backing]:
    """The source stops standing behind the claim, and says nothing in its place."""
    return [
        replace(backing, left=moment, was_misread=was_misread)
        if backing.source == source and backing.left in (None, moment) and backing.last.moment < moment
        else backing
        for backing in backings
    ]


def bearing_of(claim: Evidence) -> Bearing:
    """It is a part of the value's key, so all of a claim's sightings agree."""
    return claim.backings[0].last.bearing


def first_moment(backings: Iterable[Backing]) -> Moment:
    return min(backing.first for backing in backings)


def last_sighting(backings: Iterable[Backing]) -> Sighting:
    return max((backing.last for backing in backings), key=lambda sighting: sighting.moment)
