"""Running a job in a process of its own, to kill or to freeze."""

import io
import json
import multiprocessing
import os
import signal
from pkgutil import resolve_name

import pytest
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone

from annotator.importing.uploads import Upload, start_import
from annotator.jobs import queueing, running
from annotator.jobs.kinds import HANDLERS
from annotator.models import Job
from classifier.files.records import ReadOptions

ITEMS = 450
# Python warns of a fork beside threads. These children use none of the parent's.
FORKS = pytest.mark.filterwarnings("ignore:.*use of fork")


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def in_a_process(function):
    connection.close()
    process = multiprocessing.get_context("fork").Process(target=function)
    process.start()
    return process


def kill_during(job, commits=None):
    """As it is about to make a commit after this many or, with none given, has done its work."""

    def doomed():
        # On any thread's connection.
        handler, commit, made = resolve_name(HANDLERS[job.kind]), BaseDatabaseWrapper.commit, []

        def counted(self):
            made.append(die() if len(made) == commits else commit(self))

        def doomed_handler(*arguments):
            BaseDatabaseWrapper.commit = counted
            die(handler(*arguments))

        running.handler_of = lambda _: doomed_handler
        running.run(job.pk)

    process = in_a_process(doomed)
    process.join()
    assert process.exitcode == -signal.SIGKILL


def miss(job):
    """What any worker's round does once the job has been silent for long enough."""
    Job.objects.filter(pk=job.pk).update(beat_at=timezone.now() - 2 * queueing.SILENCE)
    queueing.recover()
    job.refresh_from_db()
    return job.state


def uploaded(team, name, content):
    return Upload.create(team.project, [(name, io.BytesIO(content.encode()))])


def import_job(team, rows):
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    return start_import(team.project, uploaded(team, "a.jsonl", lines), ReadOptions())
