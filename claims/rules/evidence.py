"""What the rules know of a claim: who has said it, and when."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple, Protocol
from uuid import UUID

from claims.rules.states import Bearing, Force, Listing, Mode
from documents.citation import Citation

ANY_VALUE = "*"

Voice = tuple[str, Bearing]


class Moment(NamedTuple):
    """Evidence is ordered by the source's time, then arrival, then step."""

    at: datetime
    arrived_at: datetime
    step: int  # 0 for all of a document, and for a decision


BEGINNING = Moment(datetime.min.replace(tzinfo=UTC), datetime.min.replace(tzinfo=UTC), 0)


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
    """One word of one source's."""

    moment: Moment
    origin: Origin
    document_id: UUID
    citation: Citation
    listing: Listing
    is_echo: bool  # the agent put the value there itself, or another document has the same text
    is_sentence: bool = False  # and not a field, a cell or a line
    bearing: Bearing = Bearing.ANSWER
    replaces: str = ""  # the key of the value that it says has ended, or ANY_VALUE
    is_bare_change: bool = False  # it says that something changed, and not from what
    effective_at: datetime | None = None  # since when it says that this holds
    mode: Mode | None = None  # of an obligation
    force: Force = Force.FULL
    apart_since: datetime | None = None  # it was said of another entity, which was merged into this one then

    @property
    def voice(self) -> Voice:
        """A source's forecast takes back its earlier forecast, and not its answer."""
        return self.origin.source, self.bearing


@dataclass(frozen=True, slots=True)
class Backing:
    """All that one source has said for one claim, summed up so that one more word replays nothing."""

    first: Moment
    since: Moment  # later than `first` if the source said something else in between
    last: Sighting
    passages: int
    independent_from: Moment | None  # None while it has only echoed
    left: Moment | None = None  # when it stopped standing behind the claim
    until: datetime | None = None  # when the value stopped holding, if what replaced it says so
    was_wrong: bool = False  # and not overtaken by a change in the world

    @property
    def source(self) -> str:
        return self.last.origin.source


@dataclass(frozen=True, slots=True)
class Verdict:
    """A person's or a key's word on a line. Values are given by their keys."""

    moment: Moment
    by: str
    stands: tuple[str, ...]
    considered: tuple[str, ...]
    ends: tuple[str, ...] = ()
    were_wrong: bool = True
    apart_since: datetime | None = None  # as a sighting's


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A claim on another line that this one may replace, or be replaced by."""

    claim_id: UUID
    line: UUID
    attribute_id: UUID
    attribute: str
    is_later: bool


@dataclass(frozen=True, slots=True)
class Course:
    """What has befallen a claim. The first five follow from the words on its line, and a replay works them out anew."""

    established_at: Moment | None = None  # when two independent sources first stood behind it at once
    is_successor: bool = False  # another value stood when it was first said
    restated_at: Moment | None = None  # a source said that it had changed, to what it already was
    volatile_at: Moment | None = None  # from here on, its line keeps values side by side
    verdict: Verdict | None = None

    neighbour: Neighbour | None = None
    is_pinned: bool = False  # it led when its attribute was protected
    admitted_at: datetime | None = None  # if it had to wait
    refreshed_at: datetime | None = None  # used in a successful run, or repeated on a guarded line
    doubted_at: datetime | None = None  # it came back only because what had replaced it lapsed
    runs: tuple[UUID, ...] = ()  # that have worked with its entity since it was released


class Evidence(Protocol):
    """A claim, as far as the rules go."""

    id: Any
    value: Any
    value_key: Any
    standing: Any
    is_reachable: Any
    is_quiet: Any
    backings: Any  # list[Backing]
    course: Any  # Course
    replaced_by: Any


def are_apart(later: Sighting | Verdict, earlier: Sighting) -> bool:
    """Whether they were about different things when the later one came, and only a merge has put them on one line."""
    merged_at = later.apart_since or earlier.apart_since
    return later.apart_since != earlier.apart_since and bool(merged_at and later.moment.arrived_at < merged_at)


def is_open_at(claim: Evidence, moment: Moment) -> bool:
    """A list's first member leaves the others, and each is then taken up again at the same moment."""
    return moment <= (ending_of(claim) or moment)


def behind(claim: Evidence) -> list[Backing]:
    return [backing for backing in claim.backings if not backing.left]


def ending_of(claim: Evidence) -> Moment | None:
    """When the last source behind it left."""
    return None if any(not b.left for b in claim.backings) else max(b.left for b in claim.backings)


def held_until(claim: Evidence) -> datetime | None:
    """The same, or the day from which its successor says that it holds."""
    return max(b.until or b.left.at for b in claim.backings) if ending_of(claim) else None


def bearing_of(claim: Evidence) -> Bearing:
    """It is a part of the value's key, so all of a claim's sightings agree."""
    return Bearing(claim.backings[0].last.bearing)


def first_moment(backings: Iterable[Backing]) -> Moment:
    return min(backing.first for backing in backings)


def last_sighting(backings: Iterable[Backing]) -> Sighting:
    return max((backing.last for backing in backings), key=lambda sighting: sighting.moment)
