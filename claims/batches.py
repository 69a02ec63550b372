"""Runs that wait together share their statements, as far as that cannot change what any of them gives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar
from uuid import UUID

from claims.directory import entities_by_key
from claims.observations import Observation
from hyperstruck.scope import Scope

Run = TypeVar("Run")


def up_to_each_route(
    runs: Iterable[Run], has_routes: Callable[[Run], bool], is_alone: Callable[[Run], bool] = lambda _: False
) -> Iterator[list[Run]]:
    """A route is masked in every later run, so it has to be on record before the next is taken from `runs`."""
    stretch: list[Run] = []
    for each in runs:
        if is_alone(each) and stretch:
            yield stretch
            stretch = []
        stretch.append(each)
        if is_alone(each) or has_routes(each):
            yield stretch
            stretch = []
    if stretch:
        yield stretch


def about_different_things(
    scope: Scope,
    runs: Sequence[Run],
    observations: Callable[[Run], Sequence[Observation]],
    worked_with: Callable[[Run], set[UUID]] = lambda _: set(),
) -> Iterator[list[Run]]:
    """In their order. No two runs of a group name the same entity, so none depends on another.

    Nor does one name an entity that an earlier one `worked_with`, whose release may lapse when that run is closed.
    """
    names = [_names_in(observations(run)) for run in runs]
    circles = _circles(scope, set().union(*names)) if len(runs) > 1 else {}
    group, taken = list[Run](), set[int]()
    for run, own in zip(runs, names, strict=True):
        about = {id(circles[keys[0]]) for keys in own} if circles else set()
        if not taken.isdisjoint(about):
            yield group
            group, taken = [], set()
        group.append(run)
        taken |= about | {id(circles[each]) for each in (worked_with(run) if circles else ()) if each in circles}
    yield group


def _names_in(observations: Sequence[Observation]) -> set[tuple[str, ...]]:
    mentions = {mention for each in observations for mention in (each.candidate.subject, each.candidate.related)}
    return {(*mention.id_keys, *mention.name_keys) or ("",) for mention in mentions if mention}


def _circles(scope: Scope, names: set[tuple[str, ...]]) -> dict[object, set[object]]:
    """Keys that one mention or one known entity has in common could all come to mean the same."""
    circles: dict[object, set[object]] = {}
    for linked in (*names, *entities_by_key(scope, {key for keys in names for key in keys})):
        *smaller, largest = sorted((circles.setdefault(each, {each}) for each in linked), key=len)
        for member in [member for circle in smaller if circle is not largest for member in circle]:
            largest.add(member)
            circles[member] = largest
    return circles
