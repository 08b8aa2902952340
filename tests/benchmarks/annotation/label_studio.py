"""Label Studio's community edition, by the requests that its pages make."""

import secrets
import uuid
from contextlib import contextmanager

import httpx
import orjson

from tests.benchmarks.annotation.peers import Processes, client, free_port, installed
from tests.benchmarks.annotation.tool import RefusedError, User
from tests.server import PASSWORD

VERSION = "1.23.2"
ADMIN = "admin@example.com"
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
LAYOUT = (
    '<View><Labels name="label" toName="text"><Label value="SPAN"/></Labels>'
    '<Text name="text" value="$text"/></View>'
)
COUNTERS = (
    "id,description,num_tasks_with_annotations,task_number,skipped_annotations_number,"
    "total_annotations_number,total_predictions_number,ground_truth_number,finished_task_number"
)


@contextmanager
def serve(home):
    """Yields an admin with an empty project, and the server's processes."""
    folder, port = installed("label-studio", f"label-studio=={VERSION}"), free_port()
    processes = Processes(home, LABEL_STUDIO_BASE_DATA_DIR=str(home), **OFFLINE)
    with processes.running(
        *(folder / "bin/label-studio", "start", "--no-browser"),
        *("--internal-host", "127.0.0.1", "--port", str(port)),
        *("--username", ADMIN, "--password", PASSWORD),
    ):
        admin = LabelStudio(processes.connect(port)).enter("/user/login/", ADMIN)
        project = {"title": "bench", "label_config": LAYOUT, "model_version": "outside"}
        admin.project = admin.post("/api/projects", project)["id"]
        yield admin, processes.started


class LabelStudio(User):
    view = None

    def enter(self, path, email):
        self.call("GET", path)
        token = self.http.cookies["csrftoken"]
        form = {"email": email, "password": PASSWORD, "csrfmiddlewaretoken": token}
        if not self.call("POST", path, data=form).is_redirect:
            raise RefusedError(f"{path} refused {email}.")
        return self

    def new_annotator(self):
        annotator = LabelStudio(client(self.http.base_url), self.project)
        return annotator.enter("/user/signup/", f"u{secrets.token_hex(4)}@example.com")

    def encode(self, items):
        def task(item):
            text = item.text[item.start : item.end]
            value = {"start": item.start, "end": item.end, "text": text, "labels": ["SPAN"]}
            span = {"from_name": "label", "to_name": "text", "type": "labels", "value": value}
            prediction = {"model_version": "outside", "result": [span]}
            return {"data": {"text": item.text}, "predictions": [prediction]}

        return orjson.dumps(list(map(task, items)))

    def import_file(self, content):
        upload = self.call(
            "POST",
            f"/api/projects/{self.project}/import",
            params={"commit_to_project": "false"},
            files={"items.json": ("items.json", content)},
        ).json()
        body = {"file_upload_ids": upload["file_upload_ids"], "files_as_tasks_list": False}
        self.post(f"/api/projects/{self.project}/reimport", body)

    def export(self, seconds):
        path = f"/api/projects/{self.project}/export?exportType=JSON&download_all_tasks=true"
        try:
            return self.call("GET", path, timeout=seconds).content
        except httpx.ReadTimeout as error:
            raise TimeoutError from error

    def open_item(self, position):
        body = {"project": str(self.project)}
        self.task = self.post("/api/dm/actions", body, id="next_task", project=self.project)
        self.get("/api/label_links", project=self.project, expand="label")

    def decide(self):
        prediction = self.task["predictions"][0]
        body = {
            "lead_time": 1.0,
            "result": [{**span, "origin": "prediction"} for span in prediction["result"]],
            "draft_id": 0,
            "parent_prediction": prediction["id"],
            "parent_annotation": None,
            "unique_id": str(uuid.uuid4()),
            "project": str(self.project),
        }
        self.post(f"/api/tasks/{self.task['id']}/annotations", body, project=self.project)
        self.open_item(0)

    def search(self, word):
        if self.view is None:
            # Its Data Manager keeps a filter in a saved view.
            rule = {
                "filter": "filter:tasks:data.text",
                "operator": "contains",
                "type": "String",
                "value": word,
            }
            data = {"title": "search", "filters": {"conjunction": "and", "items": [rule]}}
            self.view = self.post("/api/dm/views", {"project": self.project, "data": data})["id"]
        page = self.get("/api/tasks", page=1, page_size=30, view=self.view, project=self.project)
        return page["total"]

    def progress(self):
        # This edition shows progress as counters on the project's card.
        self.get("/api/projects", ids=self.project, include=COUNTERS, page_size=30)
