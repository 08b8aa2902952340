"""Running one job: claiming it, reporting its progress and recording how it ended."""

import errno
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from django.db import DatabaseError, IntegrityError, InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import override

from annotator.courtesy import in_background
from annotator.database import select, write_transaction
from annotator.jobs.kinds import UNHURRIED, handler_of
from annotator.jobs.presence import holding, lock_of_job
from annotator.jobs.queueing import (
    State,
    dispatch,
    is_anyone_waiting,
    live_workers,
    recover,
    spare_workers,
    worker_name,
)
from annotator.models import Job, Run
from classifier.errors import FiguraError
from classifier.progress import Progress, silent
from classifier.translation import tr

logger = logging.getLogger(__name__)

REPORT_SECONDS = 1


class StoppedError(Exception):
    """The job was cancelled, or given to another worker."""


def run(job_id: int, watcher: Progress = silent) -> None:
    """Do the job if nobody else has it."""
    queued = Job.objects.filter(pk=job_id, state=State.QUEUED)
    if (waiting := queued.first()) is None:
        return
    lock = lock_of_job(waiting)
    # Held to the very end: a cancelled job that is still clearing up must have no successor yet.
    with holding(lock) as is_ours:
        if job := _claim(waiting) if is_ours else None:
            with override(job.language):
                _do(job, watcher)
        if is_ours and not waiting.lock:
            lock.unlink(missing_ok=True)
    if job:
        dispatch()
    else:
        # It is sent again when the job that holds its lock ends.
        with write_transaction():
            queued.update(sent_at=None)


def _do(job: Job, watcher: Progress) -> None:
    try:
        reporter = _Reporter(job, watcher)
        pace = in_background() if job.priority or job.kind in UNHURRIED else nullcontext()
        with repeating(reporter.store, REPORT_SECONDS), pace:
            outcome = handler_of(job)(job, reporter)
        if job.run_id:
            with write_transaction():
                deleted, _ = _while_ours(job).delete()
                Run.objects.filter(pk=job.run_id).update(batches_left=F("batches_left") - deleted)
            return
        if outcome.wording:
            remember(job, message=outcome.wording)
        is_done = _update(job, state=State.DONE, message=outcome.message, result=outcome.result)
        if is_done and outcome.afterwards:
            outcome.afterwards()
    except StoppedError:
        pass
    except Exception as error:
        _fail(job, error)


def run_here(job: Job, watcher: Progress = silent, *, prefers_worker: bool = False) -> Job:
    """Do the job here, or wait for the worker that took it. Raise what it failed with."""
    try:
        while True:
            if prefers_worker and live_workers():
                # A language model, once loaded, would stay in the web process's memory.
                dispatch()
            else:
                run(job.pk, watcher)
            job.refresh_from_db()
            if not job.is_active:
                break
            watcher(job.step or tr("Waiting for another job"), job.done, job.total)
            time.sleep(0.1)
            recover()
    except KeyboardInterrupt:
        Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE).update(state=State.CANCELLED)
        raise
    if job.state != State.DONE:
        raise FiguraError(job.message or tr("The job was cancelled."))
    return job


def start(job: Job, *, is_quick: bool = False) -> Job:
    """Hand it to a worker. Quick work is done here instead, and so needs no waiting page."""
    if is_quick:
        run(job.pk)
        job.refresh_from_db()
    else:
        dispatch()
    return job


def ensure_ours(job: Job) -> None:
    """Call inside a transaction that a cancelled or superseded job must not commit."""
    sql = "SELECT 1 FROM annotator_job WHERE id = %s AND state = %s AND attempt = %s"
    if not select(sql, [job.pk, State.RUNNING.value, job.attempt]):
        raise StoppedError


def give_way(job: Job) -> None:
    """Go back to the queue if more pressing work needs the room. For jobs that resume cheaply."""
    if job.sent_at and (spare_workers(live_workers()) < 0 if job.priority else is_anyone_waiting()):
        _update(job, state=State.QUEUED, sent_at=None)
        raise StoppedError


def remember(job: Job, **arguments: Any) -> None:
    """Note how far the job got, for whoever takes it up after a crash."""
    job.arguments.update(arguments)
    if not _update(job, arguments=job.arguments):
        raise StoppedError


def _claim(waiting: Job) -> Job | None:
    # Two workers can hold the same id, as when a message was sent again: one update wins.
    try:
        with write_transaction():
            if not Job.objects.filter(pk=waiting.pk, state=State.QUEUED).update(
                state=State.RUNNING,
                attempt=F("attempt") + 1,
                beat_at=timezone.now(),
                worker=worker_name(os.getpid()),
            ):
                return None
            return Job.objects.select_related("project").get(pk=waiting.pk)
    except IntegrityError:
        # A job with the same lock has died, and has not been missed yet.
        return None


def _while_ours(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=State.RUNNING, attempt=job.attempt)


def _update(job: Job, **fields: Any) -> int:
    with write_transaction():
        return _while_ours(job).update(**fields)


def _fail(job: Job, error: Exception) -> None:
    if isinstance(error, FiguraError):
        message = str(error)
    elif is_disk_full(error):
        message = tr("The disk is full. Free some space, then try again.")
    elif isinstance(error, OperationalError | InterfaceError):
        logger.warning("The database failed during “%s” (%s). The job will resume.", job, error)
        connection.close()
        return
    else:
        logger.error("The job “%s” failed.", job, exc_info=error)
        message = tr(
            "A fault in Figura stopped this job ({name}). The server's log has the details.",
            name=type(error).__name__,
        )
    with write_transaction():
        if _while_ours(job).update(state=State.FAILED, message=message) and job.run_id:
            # The run's other batches would fail in the same way.
            Job.objects.filter(run=job.run_id, state=State.QUEUED).update(
                state=State.FAILED, message=message
            )


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    causes = ("database or disk is full", "No space left on device")
    return isinstance(error, DatabaseError) and any(cause in str(error) for cause in causes)


class _Reporter:
    """Keeps a job's progress, with the time left at the pace of its present step.

    Another thread stores it, so a report never joins the job's own transaction or snapshot.
    """

    def __init__(self, job: Job, watcher: Progress) -> None:
        self.job, self.watcher = job, watcher
        self.step, self.step_began, self.done_at_start = "", 0.0, 0
        self.fields: dict[str, Any] = {}
        self.is_stopped = False

    def __call__(self, step: str, done: int, total: int) -> None:
        if self.is_stopped:
            raise StoppedError
        self.watcher(step, done, total)
        now = time.monotonic()
        if step != self.step:
            self.step, self.step_began, self.done_at_start = step, now, done
        gained = done - self.done_at_start
        left = (now - self.step_began) * (total - done) / gained if total and gained > 0 else None
        self.fields = {"step": step[:200], "done": done, "total": total, "seconds_left": left}

    def store(self) -> None:
        self.is_stopped = not _update(self.job, beat_at=timezone.now(), **self.fields)


@contextmanager
def repeating(action: Callable[[], object], seconds: float) -> Iterator[None]:
    """Call the action again and again from another thread, outliving a database that restarts."""
    stop = threading.Event()

    def loop() -> None:
        while not stop.wait(seconds):
            try:
                action()
            except (DatabaseError, InterfaceError, OSError) as error:
                logger.warning("The database cannot be written to (%s). Trying again.", error)
                connection.close()
            except Exception:
                logger.exception("A recurring chore failed. Trying again.")
        connection.close()

    threading.Thread(target=loop, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
