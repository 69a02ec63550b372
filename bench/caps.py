"""Runs a piece of work in a child process, under caps on its memory and its processor time. Linux only."""

import multiprocessing
import re
import resource
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from time import process_time
from typing import NamedTuple

from documents.formats import Unreadable
from hyperstruck.errors import Refusal


class Cost(NamedTuple):
    outcome: str  # "read", a refusal's words, or how it broke
    seconds: float = 0
    mib: float = 0


def cost_of(work: Callable[[], object]) -> Cost:
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    outcome, resident, began = "read", _mib("VmRSS"), process_time()
    try:
        work()
    except (Unreadable, Refusal) as refusal:
        outcome = str(refusal)
    return Cost(outcome, process_time() - began, _mib("VmHWM") - resident)


def capped(work: Callable[[], object], *, mib: int, seconds: int) -> Cost:
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_work_capped, args=(work, mib, seconds, theirs))
    child.start()
    child.join()
    if ours.poll():
        return Cost(*ours.recv())
    return Cost("out of time" if child.exitcode == -signal.SIGXCPU else f"crashed with {child.exitcode}", seconds)


def _work_capped(work: Callable[[], object], mib: int, seconds: int, parent: Connection) -> None:
    room = int(_mib("VmSize") + mib) << 20
    for limit, most in ((resource.RLIMIT_AS, room), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_CORE, 0)):
        resource.setrlimit(limit, (most, resource.getrlimit(limit)[1]))
    parent.send(cost_of(work))


def _mib(name: str) -> float:
    return int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
