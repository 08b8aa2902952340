"""A project with a fixed cast, each of whom calls its API as a script would."""

import json

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from annotator.jobs.running import run
from annotator.models import Job
from annotator.team.members import admit
from annotator.team.projects import configure, create_project
from classifier.text import word_spans

ROLES = {"ada": "admin", "rui": "reviewer", "ann": "annotator", "bob": "annotator", "out": None}


def work(*kinds):
    """Do the queued jobs, or those of these kinds, as a worker would."""
    queued = Job.objects.filter(state="queued").order_by("priority", "id")
    while job := (queued.filter(kind__in=kinds) if kinds else queued).first():
        run(job.pk)
    assert not list(Job.objects.filter(state="failed", run__isnull=False).values("message"))


def spans(text, words):
    """The offsets of the first occurrence of each word."""
    places = {text[start:end]: [start, end] for start, end in reversed(word_spans(text))}
    return [places[word] for word in words.split()]


def sentences(count, start=1, **fields):
    return [{"text": f"Sentence {n} is a river.", **fields} for n in range(start, start + count)]


class Caller:
    def __init__(self, project, name):
        self.project, self.name = project, name
        self.user = User.objects.get_or_create(username=name)[0]
        self.member = admit(project, self.user, ROLES[name]) if ROLES[name] else None
        self.client = APIClient()
        self.client.force_login(self.user)

    def call(self, method, path, body=None, *, status=None, format="json"):
        url = f"/api/projects/{self.project.pk}/{path}".rstrip("/")
        reply = getattr(self.client, method)(url, body, format=format)
        assert reply.status_code == status if status else reply.status_code < 300, reply.content
        return json.loads(reply.content) if reply.content else None

    def get(self, path, status=None, **query):
        return self.call("get", path, query, status=status)

    def post(self, path, status=None, **body):
        return self.call("post", path, body, status=status)

    def page(self, path="", status=200, **query):
        reply = self.client.get(f"/projects/{self.project.pk}/{path}", query)
        assert reply.status_code == status, reply.content
        return reply.content.decode()

    def submit(self, path, status=200, **form):
        """The page that a form leads to."""
        reply = self.client.post(f"/projects/{self.project.pk}/{path}", form, follow=True)
        assert reply.status_code == status, reply.content
        return reply.content.decode()

    def upload(self, content, name="items.jsonl", status=None, **options):
        """Bytes, text, or rows to write as JSON Lines."""
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        body = {"file": file, **options}
        return self.call("post", "imports?wait=true", body, status=status, format="multipart")

    def download(self, **options):
        kept = self.post("exports?wait=true", **options)["result"]["export"]
        reply = self.client.get(f"/api/projects/{self.project.pk}/exports/{kept}")
        return b"".join(reply.streaming_content)

    def export(self, **options):
        return [json.loads(line) for line in self.download(**options).splitlines()]

    def next(self, count=1):
        return [card["number"] for card in self.post("queue", count=count)["next"]]

    def decide(self, number, label, **details):
        return self.post(f"items/{number}/decisions", **{"label": label, "count": 0, **details})

    def undo(self, number, **details):
        return self.post(f"items/{number}/undo", **{"count": 0, **details})

    def gold(self, number):
        gold = self.get(f"items/{number}")["item"]["gold"]
        return (gold["label"], gold["origin"]) if gold["label"] else gold["state"]

    def found(self, **filters):
        return [item["number"] for item in self.get("items", limit=1000, **filters)["results"]]


class Team:
    """Ada is the admin, Rui a reviewer, Ann and Bob annotators, and Out an outsider."""

    def __init__(self, task, name="Study", language="", **settings):
        self.project = create_project(name, task, language)
        # No audit sample unless a test asks, so that every item behaves alike.
        configure(self.project, {"audit_percent": 0, **settings})
        self.ada, self.rui, self.ann, self.bob, self.out = (Caller(self.project, n) for n in ROLES)

    def set(self, **settings):
        self.ada.call("patch", "", settings)
        work("resettle")
