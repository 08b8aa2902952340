"""The routes that the tests of their services do not go through."""

import hashlib

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Export, Item
from tests.annotator.cast import sentences, work


def form(caller, path, status=None, **fields):
    return caller.call("post", path, fields, status=status, format="multipart")


def test_an_admin_creates_changes_and_deletes_a_project(metaphors):
    ada, new = metaphors.ada, {"name": "Przysłowia", "task": "idioms"}
    assert metaphors.ann.client.post("/api/projects", new, format="json").status_code == 403
    made = ada.client.post("/api/projects", new, format="json")
    assert (made.status_code, made.json()["language"]) == (201, "pl")
    assert ada.client.post("/api/projects", new, format="json").status_code == 400

    assert ada.call("patch", "", {"queue_order": "random"})["queue_order"] == "random"
    assert ada.call("patch", "", {"language": "pl"}, status=400)["error"]["fields"] == {
        "language": "This cannot be changed."
    }
    for name, status in ("Wrong", 400), ("Metaphors", 204):
        reply = ada.client.delete(f"/api/projects/{metaphors.project.pk}?name={name}")
        assert reply.status_code == status
    assert [one["name"] for one in ada.client.get("/api/projects").json()["results"]] == [
        new["name"]
    ]


def test_a_revised_guideline_is_a_new_version_that_everyone_reads(metaphors):
    metaphors.ada.call("put", "guideline", {"text": "Ask the dictionary."})
    assert metaphors.ann.get("guideline") == {"version": 2, "text": "Ask the dictionary."}


def test_members_are_admitted_promoted_and_removed(metaphors):
    ada, out = metaphors.ada, metaphors.out
    member = ada.post("members", 201, name="out", role="annotator")["id"]
    out.get("items", 403)
    ada.call("patch", f"members/{member}", {"role": "reviewer"})
    out.get("items", 200)
    ada.call("delete", f"members/{member}", status=204)
    out.get("items", 404)
    assert {"id": member, "name": "out", "role": ""} in ada.get("members")["results"]


def test_invitation_and_reset_links_work(metaphors, client):
    passwords = dict.fromkeys(
        ["password1", "password2", "new_password1", "new_password2"], "a long phrase"
    )
    invitation = metaphors.ada.post("invitations", 201, role="reviewer")["url"]
    client.post(invitation, {"username": "eve", **passwords})
    assert metaphors.project.members.get(name="eve").role == "reviewer"
    client.logout()
    client.post(
        metaphors.ada.post(f"members/{metaphors.ann.member.pk}/reset", 201)["url"], passwords
    )
    assert User.objects.get(username="ann").check_password("a long phrase")


def test_a_preview_follows_the_choices_and_stores_nothing(metaphors):
    def preview(status=None, **choices):
        file = SimpleUploadedFile("a.csv", b"a;b\nTime flies.;1\n")
        return form(metaphors.ada, "imports/preview", status, file=file, **choices)

    shown = preview(columns='{"text": "a", "label": "b"}', labels='{"1": "dead"}')
    assert [(row["text"], row["label"]) for row in shown["records"]] == [("Time flies.", "dead")]
    for odd in "[", "[1]", '{"text": 1}', '{"\\u0000": "a"}', '{"text": "\\ud800"}':
        assert "columns" in preview(400, columns=odd)["error"]["fields"]
    assert not Item.objects.exists()
    assert not list(metaphors.project.folder.glob("uploads/*"))


def test_a_corpus_is_indexed_by_a_job_and_mined_on_request(idioms):
    ada, file = idioms.ada, SimpleUploadedFile("a.txt", "To przysłowiowa bułka z masłem.".encode())
    job = form(ada, "corpora", 202, files=[file], name="Prasa", index_only=True)["id"]
    ada.call("delete", f"jobs/{job}", status=204)
    assert ada.get(f"jobs/{job}")["state"] == "cancelled"
    ada.post(f"jobs/{job}/retry", 204)
    work("index")
    ada.post(f"jobs/{job}/retry", 400)
    (corpus,) = ada.get("corpora")["results"]
    assert (corpus["name"], corpus["ready"], corpus["words"], ada.found()) == ("Prasa", True, 5, [])
    ada.post(f"corpora/{corpus['id']}/mine?wait=true", 200)
    assert ada.found() == [1]


def test_a_kept_export_has_its_checksum_until_it_is_deleted(metaphors):
    metaphors.ada.upload(sentences(2))
    content = metaphors.ada.download(format="csv")
    (kept,) = metaphors.ada.get("exports")["results"]
    assert (kept["items"], kept["sha256"]) == (2, hashlib.sha256(content).hexdigest())
    path = Export.objects.get().path
    metaphors.ada.call("delete", f"exports/{kept['id']}", status=204)
    metaphors.ada.get(f"exports/{kept['id']}", 404)
    assert not path.exists()


def test_an_annotator_reads_the_cards_and_senses_only_of_their_own_items(metaphors):
    ann = metaphors.ann
    metaphors.ada.upload(sentences(3))
    assert ann.next() == [1]
    senses = ann.get("items/1/senses", start=16, end=21)["results"]
    assert {sense["lemma"] for sense in senses} == {"river"}
    ann.get("items/1/senses", 400, start=16, end=99)
    ann.get("items/3/card", 403)
    ann.decide(1, "live", sense=senses[0]["key"])
    assert ann.get("items/1/card")["mine"]["sense"] == senses[0]["key"]
    assert [card["number"] for card in ann.get("recent")["results"]] == [1]
