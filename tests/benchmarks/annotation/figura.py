"""Figura, by the requests that its pages make."""

import re
import secrets
from contextlib import contextmanager

from tests.benchmarks.annotation.items import LABELS, fresh_rows, json_lines, worked_rows
from tests.benchmarks.annotation.tool import RefusedError, User, poll
from tests.server import Person, Site

CARDS_HELD = 4
GOLD_ADDED = 5000


@contextmanager
def serve(home, task):
    """Yields an admin with an empty project, and the server's processes."""
    with Site(home).start() as site:
        yield Figura(site.admin().http, None, task).new_project("bench"), [site.process]


def _page_pause(waited):
    """As in static/js/page.js."""
    return min(max(waited / 10, 0.1), 1)


class Figura(User):
    def __init__(self, http, project, task):
        super().__init__(http, project)
        self.task, self.pages, self.api = task, f"/projects/{project}", f"/api/projects/{project}"

    def new_project(self, name):
        project = self.post("/api/projects", {"name": name, "task": self.task, "language": "en"})
        return Figura(self.http, project["id"], self.task)

    def new_annotator(self):
        link = self.post(f"{self.api}/invitations", {"role": "annotator"})["url"]
        person = Person(self.http.base_url, f"u{secrets.token_hex(4)}").join(link)
        return Figura(person.http, self.project, self.task)

    def page(self, path, method="GET", **options):
        return self.call(method, f"{self.pages}/{path}", follow_redirects=True, **options)

    def encode(self, items):
        return b"".join(json_lines(fresh_rows(self.task, items)))

    def import_file(self, content):
        name = f"{secrets.token_hex(4)}.jsonl"
        preview = self.page("uploads", "POST", files={"file": (name, content)})
        self.call("POST", preview.url, data={"import": ""}, follow_redirects=True)
        poll(lambda: f"<span>{name}</span>" in self._watch("data"), pause=_page_pause)

    def export(self, seconds):
        self.page("exports", "POST", data={"format": "jsonl"})
        link = poll(
            lambda: re.search(r'href="(\S+)" download', self._watch("export")), seconds, _page_pause
        )
        return self.call("GET", link[1]).content

    def _watch(self, path):
        page = self.page(path).text
        if 'class="job failed"' in page:
            raise RefusedError(re.findall('class="job-message">(.*)', page))
        return page

    def open_item(self, position=0):
        self.card = self.post(f"{self.api}/queue", {"count": CARDS_HELD})["next"][0]

    def decide(self):
        card = self.card
        suggestion = card["suggestion"] or {"label": None, "words": []}
        # An audit item has no suggestion, and a method may abstain.
        label = suggestion["label"] if suggestion["label"] in LABELS[self.task] else None
        body = {
            "label": label or LABELS[self.task][1],
            "words": suggestion["words"],
            "note": "",
            "borderline": False,
            "flagged": False,
            "seconds": 1.0,
            "assisted": bool(label),
            "guideline": 1,
            "ruling": False,
            "token": secrets.token_hex(10),
            "seen": card["seen"],
            "count": CARDS_HELD,
        }
        self.card = self.post(f"{self.api}/items/{card['number']}/decisions", body)["next"][0]

    def search(self, word):
        page = self.page("browse", params={"q": word}).text
        return int(re.search(r'id="matches">\D*([\d,]+)', page)[1].replace(",", ""))

    def progress(self):
        assert "<svg" in self.page("").text

    def add_gold(self, items):
        """Decisions and every method's predictions, for items at the far end of the queue."""
        last = items[-min(GOLD_ADDED, len(items) // 10) :]
        self.import_file(b"".join(json_lines(worked_rows(self.task, last, range(len(last))))))
        poll(lambda: all(job["kind"] != "import" for job in self.active_jobs()))

    def active_jobs(self):
        jobs = self.get(f"{self.api}/jobs")["results"]
        return [job for job in jobs if job["state"] in ("queued", "running")]
