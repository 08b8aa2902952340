"""What a project's admin can and cannot make the server do."""

import io
import json
import time
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotator.importing.uploads import Upload
from tests.annotator.cast import sentences

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def document(entities, text):
    body = f"<w:body><w:p><w:r><w:t>Before {text} after.</w:t></w:r></w:p></w:body>"
    xml = f'<!DOCTYPE d [{entities}]><w:document xmlns:w="{WORD}">{body}</w:document>'
    return zipped({"word/document.xml": xml})


def import_whatever_comes(team, content, name):
    """All that the admin then gets to see."""
    url = f"/api/projects/{team.project.pk}/imports"
    reply = team.ada.client.post(url, {"file": SimpleUploadedFile(name, content)})
    assert reply.status_code in (200, 400)
    return reply.text + json.dumps(team.ada.export())


@pytest.fixture
def private(tmp_path):
    path = tmp_path / "private.txt"
    path.write_text("To przysłowiowy TELLTALE.")
    return path


@pytest.mark.parametrize("route", ["imports", "master-list", "corpora", "counts"])
def test_a_path_or_an_address_is_never_taken_in_place_of_a_file(metaphors, private, route):
    for field in "file", "files", "paths", "upload", "url":
        for value in str(private), private.as_uri():
            metaphors.ada.call("post", route, {field: value}, status=400, format="multipart")
    assert not metaphors.project.jobs.exists()


def test_a_document_cannot_bring_in_one_of_the_servers_files(metaphors, private):
    assert "Before it after." in import_whatever_comes(metaphors, document("", "it"), "a.docx")
    content = document(f'<!ENTITY x SYSTEM "{private.as_uri()}">', "&x;")
    assert "TELLTALE" not in import_whatever_comes(metaphors, content, "a.docx")


def test_a_documents_entities_cannot_expand_without_bound(metaphors):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    content = document(f'<!ENTITY e0 "ha ">{levels}', "&e7;")
    assert "ha ha" not in import_whatever_comes(metaphors, content, "a.docx")


def test_an_archive_writes_nothing_outside_the_upload(metaphors, tmp_path):
    row = json.dumps({"text": "Her inbox is a swamp.", "label": []})
    names = "../../../../out.jsonl", str(tmp_path / "out.jsonl")
    import_whatever_comes(metaphors, zipped(dict.fromkeys(names, row)), "a.zip")
    assert not list(tmp_path.rglob("out.jsonl"))


@pytest.mark.parametrize("name", ["../../out.txt", "..", "/", "ż" * 300, "😀" * 300, "a\0b"])
def test_an_uploads_name_keeps_it_in_its_folder(metaphors, name):
    upload = Upload.create(metaphors.project, [(name, io.BytesIO(b"Text."))])
    assert [file.read_bytes() for file in upload.files] == [b"Text."]


@pytest.mark.parametrize("pattern", ["(a+)+$", "a*a*a*a*b", "(?:x|x)*y", ".*", "a{1,99999}"])
def test_a_marker_cannot_be_a_regular_expression(idioms, pattern):
    idioms.ada.call("patch", "", {"markers": [pattern]}, status=400)


def test_the_most_repetitive_marker_takes_linear_time(idioms):
    idioms.set(markers=["aa* " * 13 + "ab*"])
    idioms.project.refresh_from_db()
    markers, began = idioms.project.marker_set, time.process_time()
    assert markers.find("a" * 20_000) == markers.find("aaaa " * 4_000) == []
    assert time.process_time() - began < 2


def test_an_upload_over_the_limit_is_refused_and_not_kept(metaphors, settings):
    settings.FIGURA_UPLOAD_MB = 1
    refusal = metaphors.ada.upload(sentences(40_000), status=400)
    assert "larger than 1 MB" in refusal["error"]["message"]
    assert not metaphors.project.folder.exists()


def test_only_an_admin_may_send_more_than_a_form_holds(metaphors, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    reply = Client().post("/sign-in", {"file": SimpleUploadedFile("a", b"x" * 2000)})
    assert reply.status_code == 400
    assert "Only an admin" in reply.text
    assert metaphors.ada.upload(sentences(100))["result"]["added"] == 100


def test_a_json_body_is_limited_too(metaphors, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    refusal = metaphors.ann.post("queue", status=400, padding="x" * 2000)
    assert "larger than" in refusal["error"]["message"]
