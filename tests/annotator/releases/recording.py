"""Records what a release stores, and what it shows of that, for every later release to open.

At the release's commit: python -m tests.annotator.releases.recording VERSION
"""

import gzip
import json
import os
import sqlite3
import sys
import zipfile
from contextlib import closing
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

PASSWORD = "a password for tests"


def demo(task):
    return list(map(json.loads, (files("annotator.demo") / f"{task}.jsonl").open("rb")))


def fill_metaphors():
    from classifier.tasks import METAPHORS
    from tests.annotator.cast import Team, work

    team, rows = Team(METAPHORS, "Metaphors", audit_percent=15), demo("metaphors")
    rows[5]["decisions"] = [{"by": "a1", "label": "literal"}, {"by": "a2", "label": "dead"}]
    team.ada.upload(rows[:12])
    team.ada.upload(rows[12:15], "mistaken.jsonl")
    team.ada.call("delete", f"imports/{team.ada.get('imports')['results'][0]['id']}?wait=true")
    team.ada.upload([row for row in rows[:12] if "label" in row], predictions="outside")
    work()
    team.ann.decide(1, "live", note="Żywa.", flagged=True, seconds=2.5)
    team.bob.decide(1, "live", borderline=True)
    team.ann.decide(2, "live")
    team.bob.decide(2, "dead")
    team.rui.decide(2, "live", ruling=True)
    team.ann.decide(4, "literal")
    team.ann.undo(4)
    team.bob.decide(4, "dead")
    team.ann.decide(7, "live")
    team.ann.decide(9, "skip")
    team.rui.call("patch", "items/7", {"text": "The whole second act is a swamp.", "version": 1})
    team.ada.call("put", "guideline", {"text": "Label what the word does here."})
    work()
    team.ada.download(format="csv")
    return team


def fill_idioms():
    from classifier.tasks import IDIOMS
    from tests.annotator.cast import Team, spans
    from tests.annotator.dictionary.test_dictionary import settle

    team, rows = Team(IDIOMS, "Idioms"), demo("idioms")
    team.ada.upload(rows[:10])
    texts = [row["text"] for row in rows[10:14]]
    texts += [rows[2]["text"].replace("przysłowiowa ", ""), rows[0]["text"]]
    corpus = BytesIO("\n".join(texts).encode())
    corpus.name = "demo.txt"
    team.ada.call("post", "corpora?wait=true", {"files": [corpus]}, format="multipart")
    settle()
    team.ann.decide(1, "idiom", words=spans(rows[0]["text"], "wisienką na torcie"))
    team.ann.decide(6, "stereotype")
    settle()
    candidate = team.rui.get("candidates")["results"][0]
    team.rui.post(f"entries/{candidate['id']}/group", label="idiom")
    settle()
    entry = team.rui.get("entries", q="kropla")["results"][0]
    team.rui.get(f"entries/{entry['id']}")
    settle()
    entry = team.rui.get(f"entries/{entry['id']}")
    changes = {
        "version": entry["version"],
        "definition": "O czymś, czego jest o wiele za mało.",
        "translations": [{"language": "en", "text": "a drop in the ocean"}],
        "citations": [entry["evidence"]["concordance"][0]["id"], "item-3"],
        "confirm": True,
    }
    team.rui.call("patch", f"entries/{entry['id']}", changes)
    team.rui.post("entries", citation_form="bułka z masłem")
    settle()
    team.ada.download(format="tei")


def shown():
    """What the site in FIGURA_HOME shows. An export comes last, since making one stores it."""
    from django.contrib.auth.models import User
    from rest_framework.test import APIClient

    from annotator.models import Project
    from classifier.corpus.index import Corpus

    ada, client = User.objects.get(username="ada"), APIClient(SERVER_NAME="localhost")
    client.force_authenticate(ada)

    def of(project):
        def read(path, method="get"):
            reply = getattr(client, method)(f"/api/projects/{project.pk}/{path}", format="json")
            assert reply.status_code == 200, reply.content
            return b"".join(reply).decode() if reply.streaming else reply.json()

        found = {path: read(path) for path in ("members", "guideline", "imports", "report")}
        del found["report"]["pace"]  # It depends on the day.
        for query in "q=the", "q=whole", "q=KROPLA", "q=przyslow", "column.genre=news":
            found[query] = [item["number"] for item in read(f"items?{query}")["results"]]
        paths = [f"items/{item['number']}" for item in read("items")["results"]]
        paths += [f"exports/{each['id']}" for each in read("exports")["results"]]
        if folders := [corpus.folder for corpus in project.corpora.all()]:
            lines = Corpus(folders).concordance(["w", "morze"])
            found["corpus"] = [[line.source, line.text] for line in lines]
            paths += [f"entries/{each['id']}" for each in read("entries")["results"]]
            paths += ["candidates", "by-catch?label=stereotype", "dictionary?form=tei"]
        found |= {path: read(path) for path in paths}
        made = read("exports?wait=true", "post")["result"]["export"]
        return found | {"export": list(map(json.loads, read(f"exports/{made}").splitlines()))}

    projects = {project.name: of(project) for project in Project.objects.all()}
    return {"password": ada.check_password(PASSWORD), **projects}


def record(folder, home):
    from django.conf import settings
    from django.core.management import call_command

    from annotator.backup.preparing import prepare

    settings.ALLOWED_HOSTS.append("testserver")
    prepare()
    ada = fill_metaphors().ada.user
    ada.set_password(PASSWORD)
    ada.save()
    fill_idioms()
    folder.mkdir()
    call_command("backup", folder / "backup.zip")
    with (
        zipfile.ZipFile(folder / "data-folder.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        closing(sqlite3.connect(home / "figura.sqlite3")) as database,
    ):
        database.execute("DELETE FROM django_session").connection.commit()
        database.execute("VACUUM INTO ?", [str(home / "compact")])
        archive.write(home / "compact", "figura.sqlite3")
        for path in sorted((home / "files").glob("project-*/**/*")):
            archive.write(path, path.relative_to(home))
    (folder / "shown.json.gz").write_bytes(gzip.compress(json.dumps(shown()).encode()))


def set_up():
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    django.setup()


if __name__ == "__main__":
    with TemporaryDirectory() as home, patch("socket.gethostname", return_value="host"):
        os.environ.update(FIGURA_HOME=home, FIGURA_FILES="", DATABASE_URL="", CELERY_BROKER_URL="")
        set_up()
        record(Path(__file__).with_name(sys.argv[1]), Path(home))
