"""doccano, by the requests that its sequence labelling pages make."""

import io
import secrets
import zipfile
from contextlib import contextmanager, suppress

from tests.benchmarks.annotation.items import json_lines
from tests.benchmarks.annotation.peers import Processes, client, free_port, installed
from tests.benchmarks.annotation.tool import LONGEST_SECONDS, RefusedError, User, poll
from tests.server import PASSWORD

VERSION = "1.8.4"


@contextmanager
def serve(home):
    """Yields an admin with an empty project, and the server's processes."""
    # It does not start with the latest of these three.
    folder = installed(
        "doccano", f"doccano=={VERSION}", "marshmallow<4", "numpy<2", "setuptools<81"
    )
    doccano, port = folder / "bin/doccano", free_port()
    processes = Processes(home, DOCCANO_HOME=str(home))
    processes.run(doccano, "init")
    processes.run(doccano, "createuser", "--username", "admin", "--password", PASSWORD)
    # What `doccano webserver` starts on two cores, but on loopback rather than every interface.
    web = processes.running(
        folder / "bin/gunicorn",
        f"--bind=127.0.0.1:{port}",
        "--workers=5",
        f"--chdir={next(folder.glob('lib/*/site-packages/backend'))}",
        "config.wsgi",
        STANDALONE="True",
        DJANGO_SETTINGS_MODULE="config.settings.production",
        DATABASE_URL=f"sqlite:///{home}/db.sqlite3",
        MEDIA_ROOT=f"{home}/media",
    )
    with processes.running(doccano, "task"), web:
        admin = Doccano(processes.connect(port)).sign_in("admin")
        admin.create_project()
        yield admin, processes.started


class Doccano(User):
    def sign_in(self, name):
        self.post("/v1/auth/login/", {"username": name, "password": PASSWORD})
        return self

    def create_project(self):
        body = {
            "name": "bench",
            "description": "bench",
            "project_type": "SequenceLabeling",
            "resourcetype": "SequenceLabelingProject",
            # Otherwise only the importer sees the suggestions.
            "collaborative_annotation": True,
        }
        self.project = f"/v1/projects/{self.post('/v1/projects', body)['id']}"

    def new_annotator(self):
        name = f"u{secrets.token_hex(4)}"
        account = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
        user = self.post("/v1/users/create", account)["id"]
        role = next(role["id"] for role in self.get("/v1/roles") if role["name"] == "annotator")
        self.post(f"{self.project}/members", {"user": user, "role": role})
        return Doccano(client(self.http.base_url), self.project).sign_in(name)

    def encode(self, items):
        rows = ({"text": item.text, "label": [[item.start, item.end, "SPAN"]]} for item in items)
        return b"".join(json_lines(rows))

    def import_file(self, content):
        upload = self.call("POST", "/v1/fp/process/", files={"filepond": ("items.jsonl", content)})
        body = {
            "format": "JSONL",
            "task": "SequenceLabeling",
            "uploadIds": [upload.text],
            "column_data": "text",
            "column_label": "label",
            "encoding": "utf_8",
        }
        self._wait_for(self.post(f"{self.project}/upload", body)["task_id"])

    def export(self, seconds):
        body = {"format": "JSONL", "exportApproved": False}
        task = self.post(f"{self.project}/download", body)["task_id"]
        self._wait_for(task, seconds)
        reply = self.call("GET", f"{self.project}/download", params={"taskId": task})
        with zipfile.ZipFile(io.BytesIO(reply.content)) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    def _wait_for(self, task, seconds=LONGEST_SECONDS):
        def ended():
            # Its page also keeps asking while the database is locked.
            with suppress(RefusedError):
                status = self.get(f"/v1/tasks/status/{task}")
                return status["ready"] and status

        status = poll(ended, seconds)
        if status["error"] or (isinstance(status["result"], dict) and status["result"]["error"]):
            raise RefusedError(str(status)[:200])

    def open_item(self, position):
        page = self.get(
            f"{self.project}/examples", limit=1, offset=position, confirmed="", ordering="", q=""
        )
        self.position = position
        self.example = f"{self.project}/examples/{page['results'][0]['id']}"
        self.get(f"{self.example}/spans")
        self.get(f"{self.example}/relations")

    def decide(self):
        # Enter confirms, reloads the item and refreshes the progress bar. An arrow key moves on.
        self.post(f"{self.example}/states", {})
        self.open_item(self.position)
        self.get(f"{self.project}/metrics/progress")
        self.open_item(self.position + 1)

    def search(self, word):
        return self.get(f"{self.project}/examples", limit=10, offset=0, q=word)["count"]

    def progress(self):
        for path in "span-types", "metrics/span-distribution", "metrics/member-progress":
            self.get(f"{self.project}/{path}")
