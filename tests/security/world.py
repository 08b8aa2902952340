"""A project that holds one of everything, and a way to try any route on it without a trace."""

import io
import shutil
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from annotator.dictionary.updating import regroup
from annotator.importing.uploads import Upload
from annotator.ledger.changing import changing, writing
from annotator.models import ApiToken, Bulk, Corpus
from annotator.predicting.runs import current_run
from annotator.reviewing.queue import hold
from annotator.team import links
from classifier.items import Prediction
from classifier.methods import methods_of
from classifier.tasks import IDIOMS
from tests.annotator.cast import Team
from tests.security.rules import ADMIN, ANNOTATOR, ANYONE, REVIEWER, RULES, SIGNED_IN

PEOPLE = {ANYONE: None, SIGNED_IN: "out", ANNOTATOR: "ann", REVIEWER: "rui", ADMIN: "ada"}
TEXT = "To przysłowiowa bułka z masłem, numer {}."
WORDS = (16, 21), (22, 23), (24, 30)


def routes(resolver=None, namespace="", parameters=()):
    """The name of every route in the URL map, with the names of its parameters."""
    for entry in (resolver or get_resolver()).url_patterns:
        names = (*parameters, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from routes(entry, f"{entry.namespace}:" if entry.namespace else namespace, names)
        else:
            yield f"{namespace}{entry.name or entry.pattern}", names


class Things:
    """The ids that routes name. What belongs to one person is a dictionary by name."""

    def __init__(self, task, name):
        self.team = team = Team(task, name, people_per_item=2)
        self.project = project = team.project
        done = team.ada.upload([{"text": TEXT.format(n), "genre": "news"} for n in range(1, 5)])
        self.job, self.source = done["id"], done["result"]["import"]
        self.export = team.ada.post("exports?wait=true")["result"]["export"]
        self.member = team.bob.member.pk
        self.corpus = Corpus.objects.create(project=project, name="Corpus").pk
        self.token = Upload.create(project, [("a.txt", io.BytesIO(TEXT.encode()))]).token
        self.secret = links.invitation_link(project, "annotator", None).rpartition("/")[2]
        self.number, self.key, self.suffix = 1, "intervals-all", "svg"
        self.format, self.entry, self.revision = "tei", 0, 0
        self.lexicon = project.lexicons.create(name="Lexicon", job_id=0, ready=True).pk
        self.predict(2, Prediction("idiom" if task is IDIOMS else "dead", 0.7, WORDS))
        if task is IDIOMS:
            entry = project.entries.get(is_bare=False)
            edit = entry.revisions.create(member=team.rui.member, kind="edit", version=1)
            self.entry, self.revision = entry.pk, edit.pk
        self.bulk, self.api_token = {}, {}
        for who in team.ada, team.rui, team.ann, team.out:
            links.new_api_token(who.user, "A script")
            self.api_token[who.name] = ApiToken.objects.latest("id").pk
            if who.member:
                self.bulk[who.name] = Bulk.objects.create(member=who.member, label="none").pk
                hold(who.member, project.item_id(1))

    def predict(self, number, prediction):
        """As every method that has a run."""
        project = self.project
        with writing(project), changing(project, [project.item_id(number)]) as (case,):
            for method in methods_of(project.task):
                if run := current_run(project, method.name):
                    case.predicted(method.name, run.pk, prediction)
        if project.task is IDIOMS:
            regroup(project)

    def url(self, route, parameters, person, project=None):
        def value(parameter):
            if parameter == "project_id":
                return (project or self.project).pk
            found = getattr(self, RULES[route].pk if parameter == "pk" else parameter)
            return found.get(person, found["ada"]) if isinstance(found, dict) else found

        return reverse(route, kwargs={name: value(name) for name in parameters})


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    headers: dict[str, str]


class Visitor:
    def __init__(self, name):
        self.name, self.session = name, ""
        if name:
            client = Client()
            client.force_login(User.objects.get(username=name))
            self.session = client.cookies[settings.SESSION_COOKIE_NAME].value
        self.client = Client(raise_request_exception=False)

    def tries(self, method, url, body=None):
        """Whatever the request changes in the database is rolled back."""
        self.client.cookies.clear()
        self.client.cookies[settings.SESSION_COOKIE_NAME] = self.session
        options = {"content_type": "application/json"} if url.startswith("/api/") else {}
        with transaction.atomic():
            if method == "get":
                reply = self.client.get(url, body)
            else:
                reply = getattr(self.client, method)(url, body or {}, **options)
            content = b"".join(reply.streaming_content) if reply.streaming else reply.content
            transaction.set_rollback(True)
        return Reply(reply.status_code, content, dict(reply.headers))


def keep_files(folder):
    """Returns the function that puts back any file deleted since."""
    shutil.copytree(settings.FIGURA_FILES, folder)
    return lambda: shutil.copytree(folder, settings.FIGURA_FILES, dirs_exist_ok=True)
