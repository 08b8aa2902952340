"""One worker process: Celery's loop, and beside it the housekeeping that any worker may do."""

import os

from django.utils import timezone

from annotator.corpora.helping import call_for_help
from annotator.database import write_transaction
from annotator.dictionary.due import update_dictionaries_where_due
from annotator.importing.tidying import tidy_where_due
from annotator.importing.uploads import delete_old_uploads
from annotator.jobs.celery import app
from annotator.jobs.presence import holding, lock_of_worker
from annotator.jobs.queueing import (
    BEAT_SECONDS,
    dispatch,
    forget_worker,
    is_alive,
    recover,
    retry_failed_predictions,
    worker_name,
)
from annotator.jobs.running import repeating
from annotator.models import Worker
from annotator.predicting.learning import retrain_where_due
from annotator.team.deleting import purge_deleted_projects


def work() -> None:
    name = worker_name(os.getpid())
    try:
        with holding(lock_of_worker(name)), repeating(lambda: _keep_house(name), BEAT_SECONDS):
            retry_failed_predictions()
            _keep_house(name)
            # Solo, since a job may start processes of its own and holds its models in memory.
            options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
            app.start(["--quiet", "worker", f"--hostname={name}", *options])
    finally:
        forget_worker(name, crashed=False)


def _keep_house(name: str) -> None:
    with write_transaction():
        Worker(name, timezone.now()).save()
    for worker in Worker.objects.all():
        if not is_alive(worker):
            forget_worker(worker.name, crashed=True)
    recover()
    tidy_where_due()
    call_for_help()
    retrain_where_due()
    update_dictionaries_where_due()
    dispatch()
    purge_deleted_projects()
    delete_old_uploads()
