"""One worker process: Celery's loop, and beside it the housekeeping that any worker may do."""

import os

from django.utils import timezone

from annotator.database import write_transaction
from annotator.importing.uploads import delete_old_uploads
from annotator.jobs.celery import app
from annotator.jobs.queueing import BEAT_SECONDS, WORKER_SILENCE, dispatch, recover, worker_name
from annotator.jobs.running import repeating
from annotator.models import Worker
from annotator.predicting.learning import retrain_where_due
from annotator.team.projects import purge_deleted_projects


def work() -> None:
    name = worker_name(os.getpid())
    _keep_house(name)
    try:
        with repeating(lambda: _keep_house(name), BEAT_SECONDS):
            # Solo, since a job may start processes of its own and holds its models in memory.
            options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
            app.start(["--quiet", "worker", f"--hostname={name}", *options])
    finally:
        Worker.objects.filter(name=name).delete()


def _keep_house(name: str) -> None:
    now = timezone.now()
    with write_transaction():
        Worker.objects.filter(beat_at__lt=now - WORKER_SILENCE).delete()
        Worker(name, now).save()
    recover()
    retrain_where_due()
    dispatch()
    purge_deleted_projects()
    delete_old_uploads()
