"""Background work waits for a lull in people's requests, which then meet no lock and no rival.

Requests touch a file in the data folder, so this holds between the processes of one machine.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponse

LULL_SECONDS = 0.03
# So that a script that never pauses cannot stop the work: after such a wait it has a turn.
LONGEST_WAIT_SECONDS = 1
TURN_SECONDS = 0.1
# With more cores than this, the default two workers leave requests some.
FEW_CORES = 3
_LOOK_SECONDS = 0.004

Responder = Callable[[HttpRequest], HttpResponse]


@dataclass
class _Background:
    turn_ends_at: float = 0


_background: ContextVar[_Background | None] = ContextVar("background", default=None)
_is_in_request = ContextVar("is_in_request", default=False)


def noting_requests(respond: Responder) -> Responder:
    """Middleware."""

    def note_and_respond(request: HttpRequest) -> HttpResponse:
        _note_request()
        before = _is_in_request.set(True)
        try:
            return respond(request)
        finally:
            _is_in_request.reset(before)

    return note_and_respond


def is_in_request() -> bool:
    return _is_in_request.get()


def ask_for_room() -> None:
    """For a job that someone is waiting for. On a small machine it then counts as a request."""
    if _has_few_cores():
        _note_request()


def _last_request() -> Path:
    return Path(settings.FIGURA_HOME, "last-request")


def _note_request() -> None:
    with suppress(OSError):
        _last_request().touch()


def _has_few_cores() -> bool:
    return (os.cpu_count() or 1) <= FEW_CORES


@contextmanager
def in_background() -> Iterator[None]:
    """On a small machine a timer also stops work that never asks, such as loading a model."""
    has_timer = _has_few_cores() and threading.current_thread() is threading.main_thread()
    before = _background.set(_Background())
    if has_timer:
        signal.signal(signal.SIGVTALRM, lambda *_: wait_for_lull())
        signal.siginterrupt(signal.SIGVTALRM, False)
        signal.setitimer(signal.ITIMER_VIRTUAL, _LOOK_SECONDS, _LOOK_SECONDS)
    try:
        yield
    finally:
        if has_timer:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        _background.reset(before)


@contextmanager
def without_pause() -> Iterator[None]:
    """For work that holds something which requests may be waiting for."""
    before = _background.set(None)
    try:
        yield
    finally:
        _background.reset(before)


def wait_for_lull() -> None:
    background, began = _background.get(), time.monotonic()
    if background is None or began < background.turn_ends_at:
        return
    with without_pause(), suppress(OSError):
        while 0 <= (quiet_for := _seconds_since_request()) < LULL_SECONDS:
            if time.monotonic() - began > LONGEST_WAIT_SECONDS:
                background.turn_ends_at = time.monotonic() + TURN_SECONDS
                return
            time.sleep(LULL_SECONDS - quiet_for)


def _seconds_since_request() -> float:
    return time.time() - _last_request().stat().st_mtime
