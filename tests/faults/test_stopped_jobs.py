"""Jobs whose process has frozen, and jobs that are cancelled."""

import os
import signal
import time

import pytest

from annotator.importing import storing
from annotator.jobs import queueing, running
from annotator.jobs.activity import activity
from annotator.jobs.pacing import BatchSize
from annotator.models import Item
from classifier.files.records import Record
from tests.annotator.cast import sentences, work
from tests.faults.jobs import FORKS, ITEMS, import_job, in_a_process, miss
from tests.server import eventually

pytestmark = FORKS


@pytest.fixture
def frozen(metaphors):
    """An import whose process is alive but gives no sign, as when a library holds the GIL."""
    job = import_job(metaphors, sentences(ITEMS))

    def freeze():
        running.handler_of = lambda _: lambda *_: os.kill(os.getpid(), signal.SIGSTOP)
        running.run(job.pk)

    process = in_a_process(freeze)
    os.waitpid(process.pid, os.WUNTRACED)
    yield job, process
    process.kill()
    process.join()


def test_a_silent_job_is_given_to_another_only_once_its_process_is_dead(frozen):
    job, process = frozen
    assert miss(job) == "running"
    assert not activity(job.project).is_stalled
    process.kill()
    process.join()
    assert activity(job.project).is_stalled
    assert miss(job) == "queued"


def test_nothing_follows_a_cancelled_import_until_its_process_lets_go(metaphors, frozen):
    job, process = frozen
    queueing.cancel(job)
    queueing.retry(job)
    following = import_job(metaphors, sentences(1, start=1000))
    for each in job, following:
        assert running.start(each, is_quick=True).state == "queued"
    process.kill()
    process.join()
    work("import")
    assert metaphors.ada.get("report")["items"] == ITEMS + 1


def test_a_running_job_stops_when_it_is_cancelled_and_leaves_nothing(metaphors, monkeypatch):
    monkeypatch.setattr(running, "REPORT_SECONDS", 0.01)
    monkeypatch.setattr(storing, "STORED_AT_ONCE", BatchSize(25, storing.BATCH))
    job = import_job(metaphors, sentences(ITEMS))

    def endless(job, progress):
        def rows():
            for number in range(10**9):
                progress("Reading", number, 0)
                time.sleep(0.001)
                yield Record(f"Sentence {number}.")

        return storing.store_records(job, "Endless", rows())

    monkeypatch.setattr(running, "handler_of", lambda _: endless)
    process = in_a_process(lambda: running.run(job.pk))
    try:
        eventually(Item.objects.exists, 20)
        metaphors.ada.call("delete", f"jobs/{job.pk}")
        process.join(20)
        assert process.exitcode == 0
    finally:
        process.kill()
    assert not Item.objects.exists()
    assert metaphors.ada.get(f"jobs/{job.pk}")["state"] == "cancelled"
