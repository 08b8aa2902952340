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
    children = [_Child(["web", str(listener.fileno())], [listener.fileno()])]
    children += [_Child(["worker"]) for _ in range(workers)]
    try:
        while not stop.wait(1):
            for child in children:
                child.restart_if_ended()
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
        self.process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        # A session of its own keeps the terminal's Ctrl-C from it, and groups what it starts.
        return subprocess.Popen(
            [*FIGURA, *self.arguments],
            stdin=subprocess.PIPE,
            pass_fds=self.descriptors,
            start_new_session=True,
            env={**os.environ, SUPERVISED: "1"},
        )

    def restart_if_ended(self) -> None:
        if (code := self.process.poll()) is not None:
            logger.warning(
                "The %s process ended with code %d. Starting another.", self.arguments[0], code
            )
            self.bury(crashed=True)
            self.process = self._start()

    def bury(self, *, crashed: bool) -> None:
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
