"""Child processes that never outlive the launcher."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hyperstruck.errors import CannotStart
from hyperstruck.files import make_private_folder
from hyperstruck.home import home

_PR_SET_PDEATHSIG = 1
_PATIENCE_TO_START = 120
_PATIENCE_TO_STOP = 15


def say(line: str) -> None:
    """Progress goes to standard error, so that a command's result stands alone on standard output."""
    print(line, file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Child:
    name: str
    process: "subprocess.Popen[bytes]"
    log: Path

    def require_alive(self) -> None:
        if self.process.poll() is not None:
            raise CannotStart(f"The {self.name} process stopped unexpectedly. Its log is {self.log}.")


def ending_with_us(stop_with: int = signal.SIGTERM) -> Callable[[], object]:
    """A `preexec_fn`, by which the child gets that signal however this process ends."""
    prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else lambda *_: None
    return lambda: prctl(_PR_SET_PDEATHSIG, stop_with)


@contextmanager
def running(
    name: str, command: Sequence[str | Path], *, stop_with: int = signal.SIGTERM, **options: Any
) -> Iterator[Child]:
    log = home() / "logs" / f"{name}.log"
    make_private_folder(log.parent)
    with log.open("ab") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd="/",
            # Ctrl-C then reaches only the launcher, which stops the database last.
            start_new_session=True,
            preexec_fn=ending_with_us(stop_with),
            **options,
        )
    try:
        yield Child(name, process, log)
    finally:
        process.send_signal(stop_with)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_PATIENCE_TO_STOP)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)  # whatever it left behind
        process.wait()


def wait_until(is_ready: Callable[[], bool], children: Sequence[Child]) -> None:
    deadline = time.monotonic() + _PATIENCE_TO_START
    while not is_ready():
        for child in children:
            child.require_alive()
        if time.monotonic() > deadline:
            raise CannotStart(f"Not ready after {_PATIENCE_TO_START} s. The logs are in {home() / 'logs'}.")
        time.sleep(0.05)
