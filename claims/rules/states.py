"""The words that the rules, the tables and the API share."""

from enum import StrEnum


class Standing(StrEnum):
    """Where a claim stands. It moves only by a decision, which is kept."""

    IN_USE = "in_use"
    HELD = "held"
    WAITING = "waiting"  # a protected change or a payment route: no release lets it in
    RELEASED = "released"  # reachable, so reference only
    REJECTED = "rejected"
    LAPSED = "lapsed"  # it was released, and nothing bore it out
    REPORTED = "reported"  # the agent's own conclusion
    ABSORBED = "absorbed"  # a late word or an undo left it with no support of its own


LET_IN = (Standing.IN_USE, Standing.RELEASED)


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


PROTECTING = (Guard.PROTECTED, Guard.ROUTE)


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


class Force(StrEnum):
    """What a word can do on its line. Only a person moves a protected value, so a word there can do little."""

    FULL = ""
    QUIET = "quiet"  # it supports its own claim, and ends no other
    NONE = "none"  # it only shows that the claim is still fresh
    CORRECTS = "wrong"  # it ends what it replaces even if that is established: we were wrong
    UPDATES = "changed"  # the same, but the world changed


CORRECTING = (Force.CORRECTS, Force.UPDATES)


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
    SAME_VALUE_CHANGE_STATED = "same_value_change_stated"
    PARTIAL_CHANGE = "partial_change"
    CROSS_KEY_UNDECIDED = "cross_key_undecided"
    TWO_VALUES_ONE_KEY = "two_values_one_key"
    READERS_DISAGREE = "readers_disagree"
