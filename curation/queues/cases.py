"""What each kind of queue gives the one page that shows them all."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from claims.actions.desk import Ask
from claims.models import Decision
from claims.waiting import Queue, Waiting
from hyperstruck.scope import Scope

Titles = dict[UUID, tuple[str, str]]


@dataclass(frozen=True)
class Choice:
    value: str
    verb: str
    key: str
    effect: str  # what it does for the agent
    done: str
    act: Callable[[Ask], list[Decision]]


@dataclass(frozen=True)
class Case:
    """One thing to decide. It is no longer open once it has left the queue."""

    queue: Queue
    waiting: Waiting
    subject: str
    topic: str
    badge: str
    why: str
    is_open: bool
    choices: Sequence[Choice] = ()
    revision: int = 0
    line: UUID | None = None  # if the item is not a line itself
    entity_id: UUID | None = None
    also_about: Sequence[UUID] = ()  # lines and entities on which a decision can have closed it
    qualifiers: Mapping[str, str] = field(default_factory=dict)
    evidence: Callable[[Scope], dict[str, Any]] = lambda _: {}  # for its template; a decision does not load it


@dataclass(frozen=True)
class Kind:
    queue: Queue
    template: str
    titles: Callable[[list[UUID]], Titles]
    case: Callable[[UUID], Case]
    lands_here: str


def short(text: str, most: int = 40) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
