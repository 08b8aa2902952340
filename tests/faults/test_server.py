"""A real `figura serve` on SQLite, with things going wrong around it."""

import json
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from classifier.metaphors.learned.files import ENCODER, TUNED_ENCODER
from classifier.resources.catalogue import COUNTS, PARSER, WORDNET
from tests.faults.stream import Stream, children, kill, new_project, write_items
from tests.server import Person, Site, eventually


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """With no worker, so that nothing competes with the requests."""
    with Site(tmp_path_factory.mktemp("home")).start("--workers", "0") as site:
        admin = site.admin()
        yield site, admin, new_project(site, admin, 20_000)


def test_every_acknowledged_decision_is_there_once_after_kill_9(served):
    site, admin, project = served
    with Stream([admin, admin.invite(project, "ann")], project) as stream:
        for _ in range(3):
            stream.flows()
            kill(children(site, "web"))
        stream.flows()
        # The supervisor too, which must take its children with it and leave no lock behind.
        orphans = children(site, "web")
        site.process.kill()
        site.process.wait()
        eventually(lambda: not any(map(is_alive, orphans)), 10)
        site.start("--workers", "0")
        stream.flows()
    assert stream.resent >= 4
    assert stream.faults(site) == (0, 0)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_second_server_on_the_same_folder_is_refused_and_harms_nothing(served):
    site, admin, project = served
    second = site.command("serve", "--port", "0", check=False)
    assert second.returncode
    assert "Figura is already serving" in second.stderr
    assert admin.api("GET", f"projects/{project}/report")["items"] == 20_000


CAST = """
from django.contrib.auth.models import User
from annotator.models import Project
from annotator.team.links import new_api_token
from annotator.team.members import admit
for number in range(32):
    user = User.objects.create(username=f"a{number}")
    admit(Project.objects.get(), user, "annotator")
    print(user, new_api_token(user, "Test"))
"""


def test_32_annotators_meet_no_lock_error_and_never_share_an_item(served):
    site, admin, project = served
    people = []
    # By token, since hashing 32 passwords would take longer than the test.
    for line in site.command("shell", "--no-imports", "-c", CAST).stdout.splitlines():
        name, token = line.split()
        people.append(Person(site.url, name))
        people[-1].http.headers["Authorization"] = f"Bearer {token}"
    gold = admin.api("GET", f"projects/{project}/report")["gold"]
    with Stream(people, project, patient=False) as stream:
        stream.flows(640)
    numbers, names, _ = zip(*stream.acknowledged, strict=True)
    assert len(set(names)) == 32
    assert len(set(numbers)) == len(numbers)
    assert admin.api("GET", f"projects/{project}/report")["gold"] == gold + len(numbers)


def send_file(admin, project, path):
    with path.open("rb") as file:
        return admin.send("POST", f"/api/projects/{project}/imports", files={"file": file})


def state_of(admin, project, job):
    return admin.api("GET", f"projects/{project}/jobs/{job}")["state"]


def test_pages_say_when_the_last_worker_dies_and_the_next_one_finishes_its_job(tmp_path):
    with Site(tmp_path).start("--workers", "0") as site:
        admin = site.admin()
        project = new_project(site, admin, 10)
        job = send_file(admin, project, write_items(tmp_path / "more.jsonl", 30_000)).json()["id"]
        first = site.worker()
        eventually(lambda: state_of(admin, project, job) == "running")
        first.kill()

        def page():
            return admin.http.get(f"/projects/{project}/").text

        eventually(lambda: "No worker is running" in page(), 15)
        with Stream([admin], project, patient=False) as stream:
            stream.flows(3)

        # The broker's folder goes too, with any message in it.
        shutil.rmtree(tmp_path / "broker")
        site.worker()
        eventually(lambda: state_of(admin, project, job) == "done")
        assert "No worker is running" not in page()
        assert admin.api("GET", f"projects/{project}/report")["items"] == 30_000


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = "mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("Mounting a small disk needs root on Linux.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_named_loses_nothing_and_needs_only_space(small_disk, tmp_path):
    with Site(small_disk).start("--workers", "0") as site:
        admin = site.admin()
        project = new_project(site, admin, 5000)
        more = write_items(tmp_path / "more.jsonl", 2000, start=5000)
        with Stream([admin], project) as stream:
            stream.flows()
            ballast = small_disk / "ballast"
            with pytest.raises(OSError, match="No space"):
                ballast.write_bytes(bytes(32 * 2**20))
            eventually(lambda: stream.refusals)
            refused = send_file(admin, project, more)
            assert admin.http.get(f"/projects/{project}/").status_code == 200
            ballast.unlink()
            stream.flows()
        assert all("disk is full" in message for message in stream.refusals)
        assert "disk is full" in refused.text
        assert stream.faults(site) == (0, 0)
        assert send_file(admin, project, more).json()["result"]["added"] == 2000


class CutShort(BaseHTTPRequestHandler):
    """A model hub that has only the first kilobyte of each file."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("Content-Length", "1000")
        self.send_header("ETag", '"cut"')
        self.send_header("X-Repo-Commit", ENCODER.revision)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(bytes(1000))

    def log_message(self, *_):
        pass


def test_a_download_cut_short_is_not_kept_and_predictions_resume_once_it_is_whole(tmp_path):
    cache = tmp_path / "cache"
    cache.mkdir()

    def provide(*resources):
        for resource in resources:
            (cache / resource.folder.name).symlink_to(resource.fetch())

    provide(PARSER, WORDNET, COUNTS)
    with ThreadingHTTPServer(("127.0.0.1", 0), CutShort) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        endpoint = f"http://127.0.0.1:{hub.server_port}"
        # The hub's client would otherwise copy the model from a cache of its own.
        client = {"HF_ENDPOINT": endpoint, "HF_HUB_CACHE": str(tmp_path), "HF_HOME": str(tmp_path)}
        site = Site(tmp_path / "home", FIGURA_CACHE=str(cache), HF_TOKEN="", **client)
        with site.start("--workers", "1"):
            assert "Starting without those models" in site.log
            admin = site.admin()
            project = new_project(site, admin, 3)

            def failures():
                jobs = admin.api("GET", f"projects/{project}/jobs")["results"]
                return [job["message"] for job in jobs if job["state"] == "failed"]

            assert "Try again" in eventually(failures)[0]
            assert not list(cache.glob(f"{ENCODER.name}*/*"))

            provide(ENCODER, TUNED_ENCODER)
            kill(children(site, "worker"))
            eventually(lambda: not failures())
            admin.wait_for_jobs(project)
            exported = site.command("export", "--project", "Study").stdout.splitlines()
            assert all(json.loads(line)["predictions"]["learned"]["label"] for line in exported)
        hub.shutdown()
