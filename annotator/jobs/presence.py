"""Locks in the shared folder, which show that a worker or a job is still alive.

A heartbeat stops while a library holds the interpreter or the database is away. A lock does not,
and the system frees it the moment that its process dies.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from annotator.models import Job


def lock_of_job(job: Job) -> Path:
    """Jobs that must run one after another share theirs."""
    return _lock(f"project-{job.project_id}-{job.lock}" if job.lock else f"job-{job.pk}")


def lock_of_worker(name: str) -> Path:
    return _lock(f"worker-{name}")


def _lock(name: str) -> Path:
    return Path(settings.FIGURA_FILES, "locks", name)


@contextmanager
def holding(path: Path) -> Iterator[bool]:
    """Whether the lock was free, and so is now ours."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        yield _take(file.fileno(), fcntl.LOCK_EX)


def is_held(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return not _take(file.fileno(), fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _take(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
