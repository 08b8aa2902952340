"""Starting the web server and the workers, keeping them running, and stopping them."""

import errno
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from django.db import DatabaseError, InterfaceError, connection

from annotator.jobs.queueing import forget_worker, worker_name
from classifier.errors import FiguraError

logger = logging.getLogger(__name__)

FIGURA = [sys.executable, "-P", "-m", "annotator"]
SUPERVISED = "FIGURA_SUPERVISED"
STOP_SECONDS = 3
# A process that exits sooner than this could not start.
START_SECONDS = 20
LONGEST_PAUSE = 60
MOST_FAILED_STARTS = 4


def open_socket(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise FiguraError(f"Port {port} is in use. Choose another with --port.") from error
        raise FiguraError(f"Figura cannot listen on {host}, port {port}: {error}") from error


def supervise(listener: socket.socket, workers: int) -> None:
    """Returns after Ctrl-C or SIGTERM, with every process stopped."""
    stop = threading.Event()
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda *_: stop.set())
    # Inherited, so that children outside the terminal's own group may always write to it.
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    web = _Child(["web", str(listener.fileno())], [listener.fileno()])
    children = [web, *(_Child(["worker"]) for _ in range(workers))]
    try:
        while not stop.wait(0.5):
            for child in children:
                child.restart_if_ended()
            # Workers may be waiting for the database. With no web server, nothing is served.
            if web.failed_starts >= MOST_FAILED_STARTS:
                raise FiguraError("The web server cannot start. The lines above say why.")
    finally:
        for child in children:
            child.process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(0, deadline - time.monotonic()))
            child.bury(crashed=False)


class _Child:
    def __init__(self, arguments: list[str], descriptors: Sequence[int] = ()) -> None:
        self.arguments, self.descriptors = arguments, descriptors
        self.failed_starts = 0
        self.restart_at: float | None = None
        self.process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        self.started_at, self.restart_at = time.monotonic(), None
        # A group of its own keeps the terminal's Ctrl-C from it, and holds what it starts. Not a
        # session, as Linux shares the cores equally among those, however nice a worker is.
        return subprocess.Popen(
            [*FIGURA, *self.arguments],
            stdin=subprocess.PIPE,
            pass_fds=self.descriptors,
            process_group=0,
            env={**os.environ, SUPERVISED: "1"},
        )

    def restart_if_ended(self) -> None:
        now = time.monotonic()
        if self.restart_at is None and (code := self.process.poll()) is not None:
            could_not_start = code >= 0 and now - self.started_at < START_SECONDS
            self.failed_starts = self.failed_starts + 1 if could_not_start else 0
            pause = min(2**self.failed_starts // 2, LONGEST_PAUSE)
            logger.warning(
                "The %s process ended with code %d. Starting another in %d s.",
                self.arguments[0],
                code,
                pause,
            )
            self.bury(crashed=True)
            self.restart_at = now + pause
        if self.restart_at is not None and now >= self.restart_at:
            self.process = self._start()

    def bury(self, *, crashed: bool) -> None:
        if self.restart_at is not None:
            # Buried already, and its number may be another process's by now.
            return
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        # Without the database this can wait: other workers notice the silence.
        with suppress(DatabaseError, InterfaceError, OSError):
            forget_worker(worker_name(self.process.pid), crashed=crashed)
        connection.close()


def end_with_supervisor() -> None:
    """In a child: its standard input closes even if the supervisor is killed outright."""

    def watch() -> None:
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)

    if os.environ.pop(SUPERVISED, None):
        threading.Thread(target=watch, daemon=True).start()
