"""Work that survives a crash, and that any number of processes can share through a folder.

A piece is done when its output exists, and an output appears whole or not at all. Whoever holds a
piece's lock makes it. The system frees the lock of a process that dies, so another takes over.
"""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_EXCEPTION,
    Executor,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from contextvars import Context, copy_context
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from classifier.errors import FiguraError
from classifier.translation import tr

PROCESSES = 2
"""Each needs under 1 GB. For more, call again on the same folder."""
WORTH_A_PROCESS = 1_000_000
"""Bytes. Less is done sooner than a process can start."""
TICK = 0.25

Report = Callable[[float], None]
"""Called with the share of a piece that is done."""


@dataclass(frozen=True)
class Piece:
    output: Path
    size: int
    """In bytes of input."""
    make: Callable[[IO[bytes], Report], None]
    """Writes the output. It must be picklable."""
    scratch: Path
    """The stem of its lock and its note of progress."""

    def share_done(self) -> float:
        if self.output.exists():
            return 1.0
        try:
            return int(self.scratch.with_suffix(".progress").read_text()) / 1000
        except (OSError, ValueError):  # Not begun, or caught in the middle of a write.
            return 0.0


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """The file takes its name once it is safely on disk. The caller holds a lock on that name."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def complete(pieces: Sequence[Piece], report: Report) -> None:
    """Return when every piece is done, by whichever process."""
    total = sum(piece.size for piece in pieces) or 1
    waiting = sorted((p for p in pieces if not p.output.exists()), key=lambda p: -p.size)
    with _workers(sum(piece.size for piece in waiting)) as (workers, count):
        running = {workers.submit(_work, waiting) for _ in range(min(count, len(waiting)))}
        while running:
            report(sum(piece.size * piece.share_done() for piece in pieces) / total)
            finished, running = wait(running, TICK, FIRST_EXCEPTION)
            for future in finished:
                future.result()


def _adopt(context: Context) -> None:
    """The caller's context says which language the reasons for leaving a file out are in."""
    for variable, value in context.items():
        variable.set(value)


@contextmanager
def _workers(size: int) -> Iterator[tuple[Executor, int]]:
    if size < WORTH_A_PROCESS:
        with ThreadPoolExecutor(1, initializer=_adopt, initargs=(copy_context(),)) as thread:
            yield thread, 1
        return
    # Spawned, since a fork would inherit the caller's threads, connections and models.
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    try:
        # `held` closes first, so that an error or a cancellation does not wait for the pieces.
        with lifeline, ProcessPoolExecutor(PROCESSES, context, _follow, (lifeline,)) as pool, held:
            yield pool, PROCESSES
    except BrokenProcessPool:
        raise FiguraError(
            tr(
                "An indexing process was killed, perhaps for lack of memory. Try again: indexing"
                " continues where it stopped."
            )
        ) from None


def _follow(lifeline: Connection) -> None:
    """End this process as soon as its caller gives up or is killed."""

    def watch() -> None:
        with suppress(OSError):
            lifeline.poll(None)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _work(pieces: Sequence[Piece]) -> None:
    """Make the pieces that nobody is making, then wait for the rest in case their maker dies."""
    for blocking in (False, True):
        for piece in pieces:
            lock = FileLock(piece.scratch.with_suffix(".lock"), blocking=blocking)
            with suppress(Timeout), lock:
                if not piece.output.exists():
                    with whole_file(piece.output) as file:
                        piece.make(file, _noting(piece))


def _noting(piece: Piece) -> Report:
    due = 0.0

    def note(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + TICK
            with suppress(OSError):  # A full disk is reported when the output is written.
                piece.scratch.with_suffix(".progress").write_text(str(int(1000 * share)))

    return note
