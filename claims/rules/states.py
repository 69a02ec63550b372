"""The words that the rules, the tables and the API share."""

from enum import StrEnum


class Standing(StrEnum):
    """Where a claim stands. It moves only by a decision, which is kept."""

    IN_USE = "in_use"
    HELD = "held"
    WAITING = "waiting"  # a protected change or a payment route: no release lets it in
    RELEASED = "released"  # reachable, so reference only
    REJECTED = "rejected"


class Cause(StrEnum):
    """Why a claim was not put to use when it arrived."""

    NONE = ""
    ROUTE = "payment_route"
    PROTECTED = "protected_change"
    REACHABLE = "untrusted"
    CONSEQUENTIAL = "high_stakes"


class Guard(StrEnum):
    NONE = "none"
    CONSEQUENTIAL = "consequential"
    PROTECTED = "protected"
    ROUTE = "payment_route"


class Listing(StrEnum):
    ALONE = "alone"
    WHOLE = "whole"  # one of a complete list, so what the list leaves out has ended
    PART = "part"  # one of a page or a filtered list, which ends nothing


class Bearing(StrEnum):
    """How a statement bears on its line. Only an answer can lead; the others are on record."""

    ANSWER = ""
    OCCASION = "occasion"
    VIEW = "view"
    FORECAST = "forecast"
    CONDITION = "condition"
    PAST = "past"
    PART = "part"
    NEIGHBOUR = "neighbour"
    ASIDE = "aside"
    DENIAL = "denial"  # says what the value is not
    ENDING = "ending"  # says what it is no longer


class Mode(StrEnum):
    """Where an obligation stands."""

    OWED = "owed"
    DONE = "done"
    DROPPED = "dropped"


class LineState(StrEnum):
    SETTLED = "settled"
    UNANSWERED = "unanswered"
    CONFLICTING = "conflicting"
    OPEN = "open"
    DONE = "done"
    ENDED = "ended"
    REPORTED = "reported"


class ConflictKind(StrEnum):
    PROTECTED_CHANGE = "protected_change"
    READERS_DISAGREE = "readers_disagree"
