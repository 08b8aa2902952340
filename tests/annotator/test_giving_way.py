"""Predictions make room for the people who review and for the jobs that someone waits for."""

import threading
import time
from io import BytesIO

import pytest
from django.db import connection
from django.utils import timezone
from filelock import FileLock

from annotator import courtesy
from annotator.database import write_transaction
from annotator.dictionary.due import (
    ask_for_update,
    grouping_of,
    is_behind,
    update_dictionaries_where_due,
)
from annotator.exporting.exports import ExportOptions, start_export
from annotator.importing.uploads import Upload, start_import
from annotator.jobs.pacing import ITEMS_PER_JOB
from annotator.jobs.queueing import add_job, dispatch
from annotator.jobs.running import run, run_here
from annotator.models import Job, Occurrence, Prediction, Worker
from annotator.predicting.batches import PREDICTED_AT_ONCE
from classifier.files.records import ReadOptions
from tests.annotator.cast import work

ITEMS = 2 * PREDICTED_AT_ONCE + 1


@pytest.fixture
def sent(idioms, monkeypatch):
    """The ids that the broker is given, with two live workers that take none of them."""
    idioms.ada.upload([{"text": f"To przysłowiowa bułka z masłem {n}."} for n in range(ITEMS)])
    Job.objects.filter(run__method="learned").delete()
    for name in "1@here", "2@here":
        Worker.objects.create(name=name, beat_at="2999-01-01T00:00Z")
    ids = []
    monkeypatch.setattr("annotator.jobs.queueing._send", ids.extend)
    return ids


def test_every_worker_predicts_while_nobody_reviews(sent):
    dispatch()
    assert len(sent) == 2
    run(sent[0])
    assert Prediction.objects.count() == ITEMS


def test_one_worker_stays_idle_while_someone_reviews(idioms, sent):
    idioms.ann.next()
    dispatch()
    assert len(sent) == 1


def test_a_lone_worker_goes_on_predicting_while_someone_reviews(idioms, sent):
    Worker.objects.filter(name="2@here").delete()
    idioms.ann.next()
    dispatch()
    run(sent[0])
    assert Prediction.objects.count() == ITEMS


def test_a_batch_gives_way_to_an_export_and_resumes_after_it(idioms, sent, monkeypatch):
    monkeypatch.setattr("annotator.models.projects.FEW_ITEMS", 0)
    dispatch()
    export = idioms.ada.post("exports", status=202)["id"]
    batch = sent[0]

    run(batch)
    assert Prediction.objects.count() == PREDICTED_AT_ONCE
    assert sent[2:] == [export]

    run(export)
    assert sent[3:] == [batch]
    run(batch)
    assert Prediction.objects.count() == ITEMS


def test_grouping_gives_way_to_an_export_and_resumes_after_it(idioms, sent, monkeypatch):
    monkeypatch.setattr("annotator.models.projects.FEW_ITEMS", 0)
    ask_for_update(idioms.project)
    export = idioms.ada.post("exports", status=202)["id"]
    grouping = Job.objects.get(kind="dictionary").pk

    run(grouping)
    assert not Occurrence.objects.exists()
    assert [job for job in sent if job in (export, grouping)] == [grouping, export, grouping]
    run(export)
    run(grouping)
    assert Occurrence.objects.count() == ITEMS


def test_grouping_starts_beside_a_retraining_and_is_not_sent_twice(idioms, sent):
    def running(job):
        Job.objects.filter(pk=job).update(state="running", sent_at=timezone.now())

    running(add_job(idioms.project, "learn", "Retrain", priority=1).pk)
    idioms.ann.next()
    ask_for_update(idioms.project)
    assert [Job.objects.get(pk=job).kind for job in sent] == ["dictionary"]
    running(sent[0])
    ask_for_update(idioms.project)
    assert (len(sent), Job.objects.filter(kind="dictionary").count()) == (1, 2)


def test_a_large_import_is_grouped_a_part_at_a_time(idioms, sent, monkeypatch):
    monkeypatch.setattr("annotator.dictionary.updating.NEW_ITEMS_AT_ONCE", 60)
    for grouped in 60, ITEMS:
        update_dictionaries_where_due()
        work("dictionary")
        assert grouping_of(idioms.project).size == grouped
    assert not is_behind(idioms.project)


@pytest.fixture
def waits(metaphors, monkeypatch):
    """The pauses that are made after a request, when no lull ever comes."""
    made = []
    monkeypatch.setattr(courtesy, "LULL_SECONDS", 60)
    monkeypatch.setattr(courtesy, "LONGEST_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(courtesy, "FEW_CORES", 0)
    monkeypatch.setattr(courtesy.time, "sleep", made.append)
    metaphors.ann.get("report")
    return made


def compute(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(range(10_000))


def test_background_work_waits_for_a_lull_in_requests_and_then_has_a_turn(waits, monkeypatch):
    monkeypatch.setattr(courtesy, "TURN_SECONDS", 60)
    courtesy.wait_for_lull()
    assert not waits
    with courtesy.in_background():
        courtesy.wait_for_lull()
        assert waits
        waits.clear()
        courtesy.wait_for_lull()
    assert not waits


def test_on_few_cores_any_work_is_paused_unless_it_holds_the_database(waits, monkeypatch):
    monkeypatch.setattr(courtesy, "FEW_CORES", 10**6)
    monkeypatch.setattr(courtesy, "TURN_SECONDS", 0)
    with courtesy.in_background():
        with write_transaction():
            waits.clear()
            compute(0.05)
            assert not waits
        compute(0.05)
    assert waits


def test_a_runs_progress_follows_its_batches(idioms):
    def done():
        return {job["title"]: job["done"] for job in idioms.ada.get("jobs")["results"]}

    idioms.ada.upload([{"text": f"To przysłowiowy kruk {n}."} for n in range(2 * ITEMS_PER_JOB)])
    first, second = Job.objects.filter(run__method="baseline").order_by("id")
    assert done()["Predict with baseline"] == 0
    run(first.pk)
    assert done()["Predict with baseline"] == ITEMS_PER_JOB
    run(second.pk)
    assert "Predict with baseline" not in done()


@pytest.mark.parametrize("kind", ["import", "export"])
def test_on_few_cores_an_import_or_export_holds_background_work(
    metaphors, settings, monkeypatch, kind
):
    metaphors.ada.upload([{"text": "Time is money."}])
    project, noted = metaphors.project, settings.FIGURA_HOME / "last-request"
    for cores, is_held in (0, False), (10**6, True):
        monkeypatch.setattr(courtesy, "FEW_CORES", cores)
        noted.unlink(missing_ok=True)
        upload = Upload.create(project, [("more.txt", BytesIO(b"Love is a journey."))])
        run_here(
            start_import(project, upload, ReadOptions())
            if kind == "import"
            else start_export(project, ExportOptions())
        )
        assert noted.exists() == is_held


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has many writers at once.")
def test_a_decision_does_not_join_the_line_of_jobs_that_wait_to_write(metaphors, settings):
    metaphors.ada.upload([{"text": "Time is money."}])
    has_written = threading.Event()

    def write_as_a_job():
        with write_transaction():
            has_written.set()
        connection.close()

    job = threading.Thread(target=write_as_a_job)
    with FileLock(settings.FIGURA_HOME / "job-write.lock"):
        job.start()
        metaphors.ann.decide(1, "dead")
        assert not has_written.wait(0.1)
    job.join()
    assert has_written.is_set()
