"""Storing one batch on another core while the next is read."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from django.db import connections

# The storing thread needs the interpreter only between statements, and should not wait 5 ms for it.
_SWITCH_SECONDS = 0.0002


class SideWriter:
    """Does one piece of work at a time, on a connection of its own."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1)
        self._last: Future[None] | None = None
        self._usual_switch = sys.getswitchinterval()
        self.may_be_busy = False
        """Only an interrupt can leave it so after the `with`."""

    def __enter__(self) -> Self:
        return self

    def start(self, work: Callable[[], None]) -> None:
        self.wait()
        sys.setswitchinterval(_SWITCH_SECONDS)
        self.may_be_busy = True
        self._last = self._pool.submit(work)

    def wait(self) -> None:
        """Raises what the last piece of work raised."""
        if self._last:
            self._last.result()

    def __exit__(self, *_: object) -> None:
        if self.may_be_busy:
            sys.setswitchinterval(self._usual_switch)
            self._pool.submit(connections.close_all)
            self._pool.shutdown()
            self.may_be_busy = False
