"""Adding jobs, handing them to the broker, and recovering those that were lost."""

import logging
import socket
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.database import select_all, write_transaction
from annotator.jobs.kinds import UNHURRIED
from annotator.jobs.pacing import is_anyone_reviewing
from annotator.jobs.presence import is_held, lock_of_job, lock_of_worker
from annotator.models import Job, Project, Worker
from classifier.errors import FiguraError
from classifier.translation import tr, translatable
from classifier.wording import Wording, worded

logger = logging.getLogger(__name__)

BEAT_SECONDS = 3
SILENCE = timedelta(seconds=8)
RESEND_AFTER = timedelta(seconds=15)
MOST_CRASHES = 3
# Stored in English by whichever process notices, and translated when a page shows them.
NO_BROKER = translatable("Waiting for the broker")
CRASHED = translatable("Its worker stopped 3 times while doing it, perhaps out of memory.")

State = Job.State


def add_job(
    project: Project,
    kind: str,
    title: Wording | str,
    *,
    lock: str = "",
    priority: int = 0,
    **arguments: Any,
) -> Job:
    """Pass it to `start` or `run_here`. Failing that, the next worker to look takes it."""
    if not isinstance(title, str):
        arguments["title"] = title
    return Job.objects.create(
        project=project,
        kind=kind,
        title=worded(title).text[:300],
        lock=lock,
        priority=priority,
        arguments=arguments,
    )


def dispatch_on_commit() -> None:
    transaction.on_commit(dispatch)


def worker_name(process_id: int) -> str:
    return f"{process_id}@{socket.gethostname()}"


def live_workers() -> int:
    return sum(map(is_alive, select_all(Worker)))


def is_alive(worker: Worker) -> bool:
    return worker.beat_at > timezone.now() - SILENCE or is_held(lock_of_worker(worker.name))


def is_abandoned(job: Job) -> bool:
    is_silent = job.beat_at is None or job.beat_at < timezone.now() - SILENCE
    return job.state == State.RUNNING and is_silent and not is_held(lock_of_job(job))


def dispatch() -> None:
    """Send what someone waits for at once, and other jobs only as workers fall idle.

    The broker's queue stays short, so an import never waits behind a million predictions.
    """
    workers = live_workers()
    if not workers:
        return
    ahead = Job.objects.filter(
        project=OuterRef("project"), lock=OuterRef("lock"), state=State.RUNNING
    ).exclude(lock="")
    queued = Job.objects.filter(~Exists(ahead), state=State.QUEUED, project__deleted_at=None)
    unsent = queued.filter(sent_at=None).order_by("priority", "id").values_list("id", flat=True)
    if not unsent.exists():
        return
    with write_transaction():
        spare = max(0, spare_workers(workers))
        ids = [*unsent.filter(priority=0), *unsent.filter(priority__gt=0)[:spare]]
        Job.objects.filter(pk__in=ids).update(sent_at=timezone.now(), step="")
    if ids:
        _send(ids)


def spare_workers(workers: int) -> int:
    """How many more background jobs there is room for. Below zero, some should give way.

    While people review, one worker stays idle, which on a small machine leaves them a core.
    """
    sent = Job.objects.filter(state__in=Job.ACTIVE, sent_at__isnull=False)
    # A long job that someone started, such as indexing, must not hold up predictions for hours.
    brief = Q(kind__in=["import", "export", *UNHURRIED])
    busy = sent.filter(Q(priority__gt=0) | Q(state=State.QUEUED) | brief)
    return workers - (workers > 1 and is_anyone_reviewing()) - busy.count()


def is_anyone_waiting() -> bool:
    """For a job that has been sent, and that no worker has taken yet."""
    waiting = Job.objects.filter(state=State.QUEUED, sent_at__isnull=False, priority=0)
    return waiting.exclude(kind__in=UNHURRIED).exists()


def _send(ids: list[int]) -> None:
    # Imported late: commands that find no worker start quicker without Celery.
    from annotator.jobs.celery import run_job

    try:
        for job_id in ids:
            # One retry replaces a connection that died with the broker's last run.
            run_job.apply_async((job_id,), retry_policy={"max_retries": 1, "interval_start": 0})
    except Exception as error:  # Each transport has errors of its own; `recover` sends again.
        logger.warning("The broker cannot be reached (%s). Jobs wait until it is back.", error)
        with write_transaction():
            Job.objects.filter(pk__in=ids, state=State.QUEUED).update(step=NO_BROKER)


def recover() -> None:
    """Queue again the jobs whose worker died, or whose message never arrived."""
    now = timezone.now()
    silent = Job.objects.filter(state=State.RUNNING, beat_at__lt=now - SILENCE)
    # Still only the silent: another worker may have recovered and started one meanwhile.
    abandoned = silent.filter(pk__in=[job.pk for job in silent if is_abandoned(job)])
    lost = Job.objects.filter(state=State.QUEUED, sent_at__lt=now - RESEND_AFTER)
    if not (abandoned | lost).exists():
        return
    with write_transaction():
        abandoned.filter(crashes__gte=MOST_CRASHES - 1).update(
            state=State.FAILED,
            message=CRASHED,
        )
        abandoned.update(state=State.QUEUED, sent_at=None, crashes=F("crashes") + 1)
        lost.update(sent_at=None)


def forget_worker(name: str, *, crashed: bool) -> None:
    """For whoever saw the worker end: its job need not wait to be missed."""
    with write_transaction():
        Worker.objects.filter(name=name).delete()
        lock_of_worker(name).unlink(missing_ok=True)
        its_jobs = Job.objects.filter(state=State.RUNNING, worker=name)
        if crashed:
            its_jobs.update(beat_at=timezone.now() - 2 * SILENCE)
        else:
            its_jobs.update(state=State.QUEUED, sent_at=None)


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress."""
    if (
        not _with_its_run(job)
        .filter(state__in=Job.ACTIVE)
        .update(state=State.CANCELLED, message="")
    ):
        raise FiguraError(tr("This job has already ended."))


def retry(job: Job) -> None:
    stopped = _with_its_run(job).filter(state__in=[State.FAILED, State.CANCELLED])
    if not stopped.update(state=State.QUEUED, sent_at=None, crashes=0, message=""):
        raise FiguraError(tr("Only a job that failed or was cancelled can be tried again."))
    dispatch_on_commit()


def retry_failed_predictions() -> None:
    """When a worker starts, as the model that they lacked may have arrived."""
    # Not those that kill their worker, whose replacement would try them for ever.
    failed = Job.objects.filter(run__current=True, state=State.FAILED, crashes__lt=MOST_CRASHES - 1)
    failed.update(state=State.QUEUED, sent_at=None, crashes=0, message="")


def _with_its_run(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(Q(run=job.run_id) if job.run_id else Q(pk=job.pk))
