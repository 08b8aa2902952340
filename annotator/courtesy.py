"""Background work waits for a lull in people's requests, which then meet no lock and no rival.

Requests touch a file in the data folder, so this holds between the processes of one machine.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse

LULL_SECONDS = 0.03
# So that even a script that never pauses cannot stop the work.
LONGEST_WAIT_SECONDS = 1

_is_background = ContextVar("_is_background", default=False)
Responder = Callable[[HttpRequest], HttpResponse]


def noting_requests(respond: Responder) -> Responder:
    """Middleware."""

    def note_and_respond(request: HttpRequest) -> HttpResponse:
        with suppress(OSError):
            (settings.FIGURA_HOME / "last-request").touch()
        return respond(request)

    return note_and_respond


@contextmanager
def in_background(is_so: bool) -> Iterator[None]:
    before = _is_background.set(is_so)
    try:
        yield
    finally:
        _is_background.reset(before)


def wait_for_lull() -> None:
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    with suppress(OSError):
        while _is_background.get() and time.monotonic() < deadline:
            quiet_for = time.time() - (settings.FIGURA_HOME / "last-request").stat().st_mtime
            if not 0 <= quiet_for < LULL_SECONDS:
                return
            time.sleep(LULL_SECONDS - quiet_for)
