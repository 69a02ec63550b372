"""What the commands that read documents and runs print."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from django.core.management import CommandError

from claims.models import Run
from documents.models import Version
from hyperstruck import jobs
from hyperstruck.models import Job
from hyperstruck.scope import scoped

Label = TypeVar("Label")
Outcome = tuple[str, str]  # one word to count by, and the rest of the line


def in_turn(begun: Iterator[tuple[Label, Outcome | Callable[[], Outcome]]]) -> Iterator[tuple[Label, Outcome]]:
    """Several are stored before any is waited for, so that they are read together."""
    while several := list(islice(begun, jobs.MOST_TOGETHER)):
        yield from ((label, outcome() if callable(outcome) else outcome) for label, outcome in several)


def word_for_unfinished(job: Job) -> str:
    return "waiting" if job.state in Job.WAITING else "failed"


def outcome_of(job: Job, success: str) -> Outcome:
    if job.state != Job.State.FINISHED:
        return word_for_unfinished(job), f". {job.reason}"
    with scoped(jobs.scope_of(job)):
        run = Run.objects.get(id=job.id)
        unread = Version.objects.filter(id=job.id).values_list("unread", flat=True).first() or []
    counts = {"in use": run.claim_count, "held": run.held_count, "retired": run.retired_count}
    said = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count) or "none new"
    return success, f". Claims: {said}." + "".join(f" {note}" for note in unread)


def summed_up(outcomes: Counter[str]) -> str:
    """Raises if anything is left to do, so that the command's exit status says so."""
    line = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items()) or "There are no documents"
    if outcomes["waiting"]:
        raise CommandError(f"{line}. What waits is stored, and `hyperstruck up` will read it.")
    if outcomes["failed"]:
        raise CommandError(f"{line}.")
    return f"{line}."
