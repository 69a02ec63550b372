"""Starts a child again when it dies, unless it keeps dying."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Self

from hyperstruck.errors import CannotStart
from hyperstruck.launcher.processes import Child, say

MOST_DEATHS, WITHIN_SECONDS = 6, 120
_FIRST_PAUSE = 0.25


class Service:
    def __init__(self, run: Callable[[], AbstractContextManager[Child]]) -> None:
        self._run, self._running = run, ExitStack()
        self._deaths: list[float] = []
        self._restart_at: float | None = None

    def __enter__(self) -> Self:
        self.child = self._running.enter_context(self._run())
        self._restart_at = None
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def keep_alive(self, now: float) -> None:
        """Never sleeps through a pause, since the others need watching meanwhile."""
        if self._restart_at is None and (status := self.child.process.poll()) is not None:
            self._running.close()  # and with it whatever the child left behind
            self._note_death(now, f"signal {-status}" if status < 0 else f"status {status}")
        elif self._restart_at is not None and now >= self._restart_at:
            try:
                self.__enter__()
            except CannotStart:
                # PostgreSQL will not start while a backend of the dead one is still finishing a statement.
                self._note_death(now, "a failed start")

    def _note_death(self, now: float, cause: str) -> None:
        self._deaths = [at for at in self._deaths if now - at < WITHIN_SECONDS] + [now]
        name, log = self.child.name, self.child.log
        if len(self._deaths) >= MOST_DEATHS:
            raise CannotStart(
                f"The {name} process stopped {MOST_DEATHS} times within {WITHIN_SECONDS} s, "
                f"so everything is stopping. Its log is {log}."
            )
        say(f"{time.strftime('%F %T')} The {name} process ended with {cause}. Starting it again. Its log is {log}.")
        self._restart_at = now + _FIRST_PAUSE * 3 ** (len(self._deaths) - 1)
