import gzip
import json
from importlib.resources import files

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Item, Job, Prediction, Run
from annotator.predicting.learning import retrain_where_due
from classifier.idioms.paper import baseline
from classifier.metaphors import parsing
from classifier.methods import Setup
from tests.annotator.cast import work
from tests.server import SHARED

MASTER_LIST = SHARED / "data/metaphors/master-metaphor-list.csv"


def demo(task, origin="imported"):
    lines = (files("annotator.demo") / f"{task}.jsonl").read_text(encoding="utf-8").splitlines()
    return [{**row, "origin": origin} if "label" in row else row for row in map(json.loads, lines)]


def send_files(person, path, contents, **options):
    uploads = [SimpleUploadedFile(name, content) for name, content in contents.items()]
    return person.call(
        "post", f"{path}?wait=true", {"files": uploads, **options}, format="multipart"
    )


def test_progress_is_shown_and_a_missing_worker_is_named(idioms):
    idioms.ada.upload([{"text": f"To przysłowiowa bułka z masłem {n}."} for n in range(3)])
    assert "No worker is running" in idioms.ada.page("data")
    assert {
        (job["done"], job["total"])
        for job in idioms.ada.get("jobs")["results"]
        if job["kind"] == "predict"
    } == {(0, 3)}
    work("predict")
    assert "No worker is running" not in idioms.ada.page("data")
    assert idioms.ann.post("queue")["next"][0]["suggestion"]["method"] == "learned"
    assert "Needs a corpus" in idioms.ada.page("methods")


def test_an_item_that_makes_a_method_raise_fails_alone(idioms, monkeypatch):
    method = type(baseline(Setup("pl")))
    predict = method.predict
    monkeypatch.setattr(
        method,
        "predict",
        lambda self, items: 1 / all("2" not in i.text for i in items) and predict(self, items),
    )
    idioms.ada.upload([{"text": f"{n}: przysłowiowa bułka z masłem."} for n in range(1, 6)])
    work("predict")
    assert [row["predictions"]["baseline"]["label"] for row in idioms.ada.export()] == [
        "idiom",
        None,
        "idiom",
        "idiom",
        "idiom",
    ]


@pytest.mark.parametrize("task", ["metaphors", "idioms"])
def test_learned_retrains_by_itself_and_never_on_the_audit_sample(site, task, request):
    team = request.getfixturevalue(task)
    team.set(audit_percent=20)
    rows = demo(task)
    # A house style that the shipped model cannot know, so that there is something to learn.
    for row in rows:
        if row.get("label") == "dead":
            row["label"] = "live"
        elif row.get("label") == "idiom" and len(row["words"]) > 2:
            row |= {"label": "none", "words": []}
    team.ada.upload(rows)
    team.ada.post("runs", method="learned", threshold=0.45)
    work("predict")
    retrain_where_due()
    work()
    run, (training,) = (
        Run.objects.get(method="learned", current=True),
        team.ada.get("report")["trainings"],
    )
    assert (training["accepted"], run.threshold) == (True, 0.45)
    assert run.taught == team.rui.found(state="gold", audit="no")
    assert set(Prediction.objects.filter(method="learned").values_list("run", flat=True)) == {
        run.pk
    }

    # Running it again must not replace the held-out predictions with ones that saw the answers.
    before = team.ada.get("report")["methods"]["learned"]
    team.ada.post("runs", method="learned")
    work()
    assert team.ada.get("report")["methods"]["learned"] == before
    retrain_where_due()
    assert not Job.objects.filter(state="queued").exists()

    # But a new threshold must reach them.
    def called_figurative():
        label = "live" if task == "metaphors" else "idiom"
        return set(team.rui.found(predicted=label)) & set(run.taught)

    before = called_figurative()
    team.ada.post("runs", method="learned", threshold=1)
    work()
    assert called_figurative() < before


def test_model_labelled_gold_teaches_nothing(idioms):
    idioms.ada.upload(demo("idioms", "model-labelled"))
    retrain_where_due()
    assert not Job.objects.filter(kind="learn").exists()
    assert (
        "20 or more"
        in idioms.ada.post("trainings?wait=true", 400, method="learned")["error"]["message"]
    )


def test_the_papers_threshold_is_set_and_tuned_with_no_second_parse(metaphors, monkeypatch):
    metaphors.ada.upload(demo("metaphors"))
    work("predict")
    usual = metaphors.rui.found(method="paper", predicted="live")
    monkeypatch.setattr(type(parsing.load_parser()), "pipe", None)
    metaphors.ada.post("runs", method="paper", threshold=0.05)
    work("predict")
    assert set(metaphors.rui.found(method="paper", predicted="live")) > set(usual)
    assert metaphors.ada.post("trainings?wait=true", method="paper")["result"]["accepted"]
    assert Run.objects.get(method="paper", current=True).threshold > 0.05


def test_a_projects_own_counts_change_the_papers_verdicts(metaphors):
    metaphors.ada.upload([{"text": "She drank water."}])
    work("predict")
    assert metaphors.ada.export()[0]["predictions"]["paper"]["label"] == "normal"
    send_files(
        metaphors.ada,
        "counts",
        {"2gm-0000": b"drank ideas\t900\ndrank music\t100\n"},
        kind="bigrams",
    )
    work("predict")
    assert metaphors.ada.export()[0]["predictions"]["paper"]["label"] == "live"
    metaphors.ada.call("delete", "counts")
    work("predict")
    assert metaphors.ada.export()[0]["predictions"]["paper"]["label"] == "normal"


def test_a_corpus_is_indexed_and_mined_and_a_corrupt_file_is_named(idioms):
    text = (
        "Lubi bułkę z masłem.\nZjadł bułkę z masłem.\nTo przysłowiowa bułka z masłem dla nas.\nOto"
        " osławiony złoty środek.\n"
    )
    idioms.set(markers=["przysłowiowy", "osławion*"])
    contents = {
        "a.txt.gz": gzip.compress(text.encode()),
        "b.txt.gz": gzip.compress(text.encode())[:30],
    }
    job = send_files(idioms.ada, "corpora", contents)
    assert "b.txt.gz" in job["message"]
    work("mine", "predict")
    first, second = idioms.ada.export()
    assert (first["source"], second["text"]) == ("a.txt.gz:3", "Oto osławiony złoty środek.")
    assert [len(first["predictions"][name]["words"]) for name in ("baseline", "frequency")] == [
        4,
        3,
    ]

    corpus = job["result"]["corpus"]
    assert idioms.ada.post(f"corpora/{corpus}/mine?wait=true")["result"]["added"] == 0
    idioms.set(markers=["tzw."])
    again = send_files(idioms.ada, "corpora", contents)["result"]
    work("mine")
    assert (
        [each["id"] for each in idioms.ada.get("corpora")["results"]]
        == [again["corpus"]]
        == [corpus]
    )
    assert "has no sentence with: tzw." in idioms.ada.get(f"jobs/{again['mining_job']}")["message"]
    idioms.ada.call("delete", f"corpora/{corpus}")
    work("predict")
    assert "needs a corpus" in idioms.ada.post("runs", 400, method="pmi")["error"]["message"]
    assert Item.objects.count() == 2


@pytest.mark.skipif(
    not MASTER_LIST.exists(), reason="The reference data is not beside this checkout."
)
def test_the_master_list_brings_its_domains_and_gold_marked_as_model_labelled(metaphors):
    with MASTER_LIST.open("rb") as file:
        assert "Added 1,683 items" in metaphors.ada.submit(
            "master-list", file=file, model_labels="on"
        )
    assert list(metaphors.ada.get("report")["gold_by_origin"]) == ["model-labelled"]
    assert {row.get("origin") for row in metaphors.ada.export()} <= {"model-labelled", None}
    commonest = metaphors.ada.get("breakdown")["Target Domain"][0]
    assert (
        len(metaphors.rui.found(**{"column.Target Domain": commonest["value"]}))
        == commonest["items"]
    )


def test_another_file_is_not_taken_for_the_master_list(metaphors):
    page = metaphors.ada.submit(
        "master-list", file=SimpleUploadedFile("list.csv", b";Example\n0;Time flies.\n")
    )
    assert "checksum" in page
    assert not Item.objects.exists()


def test_a_typed_sentence_gets_each_methods_verdict_unless_it_is_an_audit_item(idioms):
    assert "No worker is running" in idioms.rui.submit(
        "try", text="To przysłowiowa bułka z masłem."
    )
    work("try")
    page = idioms.rui.page("try", job=Job.objects.get(kind="try").pk)
    assert page.count("<mark>bułka</mark> <mark>z</mark> <mark>masłem</mark>") == 3
    assert "Known idiom" in page
    idioms.set(audit_percent=100)
    idioms.ada.upload([{"text": "To przysłowiowy pikuś."}])
    assert "in the audit sample" in idioms.rui.submit("try", text="to przyslowiowy pikus")
