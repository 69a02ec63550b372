"""Follows values through a run, so that writing one to a trusted system and reading it back launders nothing."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import Any

from claims.rules import times
from claims.rules.names import tokens_of
from claims.rules.timeline import Known
from claims.rules.values import DIGITS, Scalar, number_of, plain_number, typed, written
from claims.rules.words import COMMON

_NUMBER = re.compile(rf"(?<![\w.]){DIGITS}(?!\w)", re.IGNORECASE | re.ASCII)


class Echo(IntEnum):
    NONE = 0
    OWN = 1  # the agent sent it, so it corroborates nothing
    ASKED_FOR = 2  # the agent had it from outside, and searched by it
    PLANTED = 3  # the agent had it from outside, and wrote it


class Trail:
    """What has entered a run from outside, and what the agent has since put into calls.

    Values are compared as bags of words, numbers and dates, which survive the agent's rewording.
    """

    def __init__(self) -> None:
        self._outside: set[str] = set()
        self._unread: list[Any] = []
        self._written: set[str] = set()
        self._planted: set[str] = set()
        self._sent: set[str] = set()

    def take_in(self, reachable: Any) -> None:
        self._unread.append(reachable)

    def call(self, args: dict[str, Any], *, may_write: bool) -> None:
        self._sent = _atoms_in(args)
        if self._sent:
            self._outside |= _atoms_in(self._unread)
            self._unread.clear()
        if may_write:
            self._written |= self._sent
            self._planted |= self._sent & self._outside

    def trace(self, leaves: Iterable[Scalar]) -> Echo:
        """Where a value in the latest call's result came from, if it repeats the agent's own word."""
        found = Echo.NONE
        for leaf in leaves if self._sent or self._written else ():
            atoms = _atoms_of_value(leaf)
            # A planted figure stays planted whatever words are put around it.
            if self._planted and any(atom.isdigit() and len(atom) > 2 for atom in atoms & self._planted):
                return Echo.PLANTED
            if not atoms or not all(atom in self._sent or atom in self._written for atom in atoms):
                continue
            if atoms & self._planted:
                return Echo.PLANTED
            found = max(found, Echo.ASKED_FOR if atoms & self._sent & self._outside else Echo.OWN)
        return found


def could_be_from(leaves: Iterable[Scalar], texts: list[str]) -> bool:
    atoms = _atoms_in(texts)
    return any((own := _atoms_of_value(leaf)) and own <= atoms for leaf in leaves)


def values_used_in(work: Any, claims: Iterable[Known]) -> list[Known]:
    """Those whose values stand in what a run sent to its tools, or said at its end."""
    atoms = _atoms_in(work)
    return [claim for claim in claims if (own := _atoms_of_value(written(claim.value))) and own <= atoms]


def _atoms_of_value(leaf: Scalar) -> set[str]:
    shown = typed(leaf).shown
    if "number" in shown:
        return {typed(abs(shown["number"])).key.removeprefix("text:")}
    if shown["type"] == "time" and (day := times.day_of(shown.get("time", shown["text"])[:10])):
        return {day}
    return _words(shown["text"])


def _atoms_in(value: Any) -> set[str]:
    if isinstance(value, dict | list):
        return set().union(*map(_atoms_in, value.values() if isinstance(value, dict) else value))
    if not isinstance(value, str):
        return set() if value is None else _atoms_of_value(value)
    atoms = _words(value)
    if any(map(str.isdigit, value)):
        atoms |= {plain_number(number_of(match)) for match in _NUMBER.finditer(value)}
        atoms |= times.days_in(value) | _atoms_of_value(value)
    return atoms


def _words(text: str) -> set[str]:
    return {token.piece.lstrip(".") for token in tokens_of(text)} - COMMON
