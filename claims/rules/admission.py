"""Decides once, on arrival, whether a claim is in use or waits."""

from claims.rules.states import Cause, Guard, Standing

RUNS_UNTIL_LAPSE = 20


def admit(
    *, guard: Guard, is_reachable: bool, changes_value: bool, sources: int, looks_up: bool = False
) -> tuple[Standing, Cause]:
    """The first rule that fits decides.

    `changes_value` is whether it would change, end or add to a value in use, and `sources` counts the
    independent ordinary sources that stand behind it. An agent that `looks_up` needs no release to read.
    """
    if guard == Guard.ROUTE:
        return Standing.WAITING, Cause.ROUTE
    if guard == Guard.PROTECTED and changes_value:
        return Standing.WAITING, Cause.PROTECTED
    if is_reachable:
        return Standing.RELEASED if looks_up else Standing.HELD, Cause.REACHABLE
    if guard == Guard.CONSEQUENTIAL and changes_value and sources < 2:
        return Standing.HELD, Cause.CONSEQUENTIAL
    return Standing.IN_USE, Cause.NONE


def standing_when_let_in(*, is_reachable: bool) -> Standing:
    """An approval is evidence: it cannot change where a value came from."""
    return Standing.RELEASED if is_reachable else Standing.IN_USE
