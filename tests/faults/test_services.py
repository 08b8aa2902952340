"""A team's server: PostgreSQL, Redis, and workers that share only those and FIGURA_FILES."""

import os
import random
import time
from contextlib import ExitStack
from types import SimpleNamespace

import psycopg
import pytest
from filelock import FileLock

from tests.faults.stream import Stream
from tests.server import Site, eventually
from tests.services import PostgreSQL, Redis

pytestmark = pytest.mark.skipif(
    not os.environ.get("FIGURA_TEST_DATABASE_URL"),
    reason="It starts PostgreSQL and Redis. Run it as .ci/run does.",
)


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    with ExitStack() as stack:
        database, broker = stack.enter_context(PostgreSQL()), stack.enter_context(Redis())

        def machine(name):
            site = Site(
                folder / name,
                DATABASE_URL=database.url,
                CELERY_BROKER_URL=broker.url,
                FIGURA_FILES=str(folder / "files"),
            )
            return stack.enter_context(site)

        def select(sql):
            with psycopg.connect(database.url) as connection:
                return connection.execute(sql).fetchall()

        # All at once on an empty database, as Compose starts them.
        workers = [machine(name).worker() for name in ("one", "two")]
        web = machine("web").start("--workers", "0")
        eventually(lambda: len(select("SELECT name FROM annotator_worker")) == 2)
        admin = web.admin()
        project = admin.api("POST", "projects", {"name": "Study", "task": "idioms"})["id"]
        yield SimpleNamespace(**locals())


def add_snippets(team, count):
    """Too many to store before the reply, so that a worker must."""
    lines = (f"To przysłowiowa bułka z masłem, {random.random()}.\n" for _ in range(count))
    content = ("".join(lines) + "\n" * 2**20).encode()
    return call(team, "POST", "imports", files={"file": ("a.txt", content)})["id"]


def call(team, method, path, **options):
    return team.admin.api(method, f"projects/{team.project}/{path}", **options)


def wait_until_done(team, job):
    eventually(lambda: call(team, "GET", f"jobs/{job}")["state"] not in ("queued", "running"))
    ended = call(team, "GET", f"jobs/{job}")
    assert ended["state"] == "done", ended
    return ended["result"]


def test_two_workers_share_the_predictions(team):
    add_snippets(team, 2000)
    seen = set()

    def is_predicted():
        jobs = team.select("SELECT kind, worker FROM annotator_job WHERE state <> 'done'")
        seen.update(worker for kind, worker in jobs if worker and kind == "predict")
        return not jobs

    eventually(is_predicted, 180)
    assert len(seen) == 2
    counts = team.select("SELECT COUNT(*) FROM annotator_prediction GROUP BY method")
    assert set(counts) == {(2000,)}


def test_a_broker_that_goes_down_and_comes_back_empty_loses_no_job(team):
    team.broker.stop()
    began = time.monotonic()
    job = add_snippets(team, 10)
    assert time.monotonic() - began < 5
    page = f"/projects/{team.project}/data"
    eventually(lambda: "The broker cannot be reached" in team.admin.http.get(page).text, 15)
    team.broker.start()
    assert wait_until_done(team, job)["added"] == 10
    assert "The broker cannot be reached" not in team.admin.http.get(page).text


def test_a_database_that_crashes_and_restarts_loses_nothing(team):
    wait_until_done(team, add_snippets(team, 1000))
    job = add_snippets(team, 3000)
    people = [team.admin, team.admin.invite(team.project, "ann")]
    with Stream(people, team.project, label="none") as stream:
        stream.flows()
        team.database.stop()
        eventually(lambda: stream.refusals)
        team.database.start()
        stream.flows()
    assert all("database is not answering" in message for message in stream.refusals)
    assert stream.faults(team.web) == (0, 0)
    assert wait_until_done(team, job)["added"] == 3000
    assert [worker.poll() for worker in team.workers] == [None, None]


def test_a_third_worker_joins_in_indexing_a_corpus(team):
    team.admin.api("DELETE", f"projects/{team.project}?name=Study")
    team.project = team.admin.api("POST", "projects", {"name": "Words", "task": "idioms"})["id"]
    team.machine("three").worker()
    eventually(lambda: call(team, "GET", "jobs")["workers"] == 3)
    text = "To przysłowiowa bułka z masłem i wiele innych słów.\n" * 1000
    options = {"files": {"files": ("a.txt", text.encode())}, "data": {"index_only": True}}
    indexing = "SELECT state FROM annotator_job WHERE kind LIKE 'index%' AND total > 0"
    # Holding the first piece makes a small corpus last until both are at work on it.
    work = team.folder / f"files/project-{team.project}/corpus-1/work"
    with FileLock(work / "reading-00000.lock"):
        job = call(team, "POST", "corpora", **options)["id"]
        eventually(lambda: team.select(indexing) == [("running",)] * 2)
    assert wait_until_done(team, job)["words"] == 9 * 1000
    eventually(lambda: team.select(indexing) == [("done",)] * 2)
