"""Storing one batch on another core while the next is read."""

import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from django.db import connections

# The storing thread needs the interpreter only between statements, and should not wait 5 ms for it.
_SWITCH_SECONDS = 0.0002


class SideWriter:
    """Does one piece of work at a time, on a connection of its own. None outlives the `with`."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1)
        self._last: Future[None] | None = None
        self._usual_switch = sys.getswitchinterval()

    def __enter__(self) -> Self:
        return self

    def start(self, work: Callable[[], None]) -> None:
        self.wait()
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._last = self._pool.submit(work)

    def wait(self) -> None:
        """Raises what the last piece of work raised."""
        if self._last:
            self._last.result()

    def __exit__(self, *_: object) -> None:
        if self._last:
            self._pool.submit(connections.close_all)
            self._pool.shutdown()
            sys.setswitchinterval(self._usual_switch)
