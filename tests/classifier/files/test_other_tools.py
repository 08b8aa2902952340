import io
import json
import zipfile
from collections import defaultdict
from dataclasses import replace
from xml.etree import ElementTree

import conllu
import pytest
import spacy
from huggingface_hub import DatasetCard
from spacy.tokens import DocBin

from classifier.errors import FiguraError
from classifier.files import reading
from classifier.files.records import FileDecision, Record
from classifier.items import Prediction
from classifier.text import spelled

GAPPED = Record(
    "😀 Odesłała mnie z przysłowiowym  kwitkiem.",
    "p1",
    (18, 31),
    label="idiom",
    words=((2, 10), (16, 17), (33, 41)),
    origin="model-labelled",
    decisions=[FileDecision("Ania", "none")],
    predictions={"pmi": Prediction("none", 0.25)},
)


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_doccano_spans_on_metaphors_are_targets_in_either_unit(metaphors):
    text = "😀 Prices fell and hopes soared."
    row = {"text": text, "label": [[9, 13, "dead"], [25, 31, "Live"]], "Comments": []}
    records = metaphors.read("a.jsonl", lines(row))
    assert [(spelled(text, [r.focus]), r.label, r.metadata) for r in records] == [
        ("fell", "dead", {}),
        ("soared", "live", {}),
    ]


def test_a_doccano_span_that_fits_two_words_is_not_guessed(metaphors):
    row = {"text": "😀😀😀😀 cat dog", "label": [[9, 12, "live"]]}
    assert "“dog” or “cat”" in metaphors.read("a.jsonl", lines(row))[0].reason


def test_doccano_classes_are_labels_and_two_at_once_are_a_problem(metaphors):
    rows = [{"data": "a", "labels": labels} for labels in (["live"], [], ["live", "dead"])]
    first, second, third = metaphors.read("a.jsonl", lines(*rows))
    assert (first.label, second.label, "several labels" in third.reason) == ("live", None, True)


def test_each_file_in_a_doccano_zip_is_one_persons_decisions(metaphors):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("ania.jsonl", lines({"text": "Prices fell.", "label": ["dead"]}))
        archive.writestr("__MACOSX/._ania.jsonl", b"\0\5")
        archive.writestr("jan.jsonl", lines(*({"text": "a", "label": [x]} for x in ("live", "?"))))
    first, second, problem = metaphors.read("a.zip", out.getvalue())
    assert (first.label, first.decisions) == (None, [FileDecision("ania", "dead")])
    assert second.decisions == [FileDecision("jan", "live")]
    assert str(problem).startswith("In “jan.jsonl”, line 2: ")


def test_every_row_for_doccano_has_the_same_keys_as_its_importer_needs(idioms):
    content = idioms.write("doccano", [GAPPED, Record("a", metadata={"page": 3})])
    assert {tuple(json.loads(line)) for line in content.splitlines()} == {
        ("text", "label", "figura")
    }


def test_label_studio_annotations_are_decisions_unless_skipped(metaphors):
    span = {"value": {"start": 10, "end": 14, "text": "fell", "labels": ["dead"]}}
    annotations = [
        {"completed_by": {"email": "a@example.org"}, "result": [span], "lead_time": 2.5},
        {"completed_by": 2, "result": [span], "parent_prediction": 4},
        {"completed_by": 3, "result": [span], "was_cancelled": True},
    ]
    task = {"id": 9, "data": {"sentence": "😀 Prices fell."}, "annotations": annotations}
    (record,) = metaphors.read("a.json", json.dumps([task]))
    assert (record.id, record.focus) == (9, (9, 13))
    assert record.decisions == [
        FileDecision("a@example.org", "dead", seconds=2.5),
        FileDecision("user 2", "dead", assisted=True),
    ]


@pytest.mark.parametrize("name", ["doccano-export.jsonl", "label-studio-export.json"])
def test_real_exports_mark_the_words_that_were_selected(shared, metaphors, name):
    content = (shared / "formats" / name).read_bytes()
    assert metaphors.preview(name, content).label_values == {"PER": None}
    records = metaphors.read(name, content, labels={"PER": "live"})
    marked = [spelled(record.text, [record.focus]) for record in records[:3]]
    assert marked == ["Anna Nowak", "Łódź", "Łukasz Żak"]


def token(number, form, code="*", misc="_"):
    return "\t".join([number, form, *"_______", misc, code]) + "\n"


def test_cupt_idioms_are_found_through_gaps_and_contractions(idioms):
    content = "".join(
        [
            *(token("1-2", "Wziąłem", "_"), token("1", "Wziął", "1:VID"), token("2", "em")),
            *(token("3", "szybko"), token("4", "nogi", "1"), token("4.1", "x", "_")),
            *(
                token("5", "za", "1"),
                token("6", "pas", "1", "SpaceAfter=No"),
                token("7", "."),
                "\n",
            ),
            *(token("1", "Boi", "1:IRV"), token("2", "się", "1"), "\n"),
            *(token("1", "Nic", "_"), "\n", "1 Nic\n"),
        ]
    )
    idiom, reflexive, unannotated, problem = idioms.read("a.cupt", content)
    assert idiom.text == "Wziąłem szybko nogi za pas."
    assert spelled(idiom.text, idiom.words) == "Wziąłem nogi za pas"
    assert (reflexive.label, reflexive.metadata) == ("none", {"expressions": ["IRV: Boi się"]})
    assert (unannotated.label, problem.line) == (None, 16)


def test_the_real_parseme_file_reads_whole(shared, idioms):
    path = shared / "idioms" / "parseme-pl.cupt"
    records = list(reading.read(path, idioms.task, idioms.markers))
    with path.open(encoding="utf-8") as file:
        sentences = list(conllu.parse_incr(file))
    expected = [any(":VID" in t["parseme:mwe"] for t in sentence) for sentence in sentences]
    assert [record.label == "idiom" for record in records] == expected


def test_the_conllu_library_reads_a_cupt_export(idioms):
    (sentence,) = conllu.parse(idioms.write("cupt", [GAPPED]).decode())
    coded = [(t["form"], t["parseme:mwe"]) for t in sentence if t["parseme:mwe"] != "*"]
    assert coded == [("Odesłała", "1:ID"), ("z", "1"), ("kwitkiem", "1")]
    assert sentence.metadata["text"] == GAPPED.text


def test_spacy_reads_a_docbin_export(idioms):
    (shard,) = unzipped(idioms.write("docbin", [GAPPED, Record("a \n\tb")])).values()
    doc, unlabelled = DocBin().from_bytes(shard).get_docs(spacy.blank("pl").vocab)
    assert (doc.text, unlabelled.text, unlabelled.cats) == (GAPPED.text, "a \n\tb", {})
    assert [(ent.text, ent.label_) for ent in doc.ents] == [
        (word, "idiom") for word in ("Odesłała", "z", "kwitkiem")
    ]
    assert (doc.cats["idiom"], doc.user_data["figura"]["marker"]) == (1, (18, 31))


@pytest.mark.parametrize("format", ["doccano", "label-studio", "docbin"])
def test_a_format_with_no_gaps_says_what_it_did(idioms, format):
    idioms.write(format, [GAPPED])
    assert "no gaps" in idioms.notes[0]


def test_a_label_studio_export_names_only_what_its_config_has(idioms):
    files = unzipped(idioms.write("label-studio", [GAPPED]))
    config = ElementTree.fromstring(files["config.xml"])
    offered = {(tag.get("name"), one.get("value")) for tag in config.iter() for one in tag}
    (task,) = json.loads(files["tasks.json"])
    results = [r for one in task["annotations"] + task["predictions"] for r in one["result"]]
    used = {(result["from_name"], result["value"][result["type"]][0]) for result in results}
    assert len(used) == 4
    assert used <= offered


def test_gold_only_leaves_out_decisions_and_predictions(idioms):
    row = json.loads(idioms.write("jsonl", [GAPPED], gold_only=True))
    assert list(row) == ["id", "text", "marker", "label", "words", "origin"]


def test_a_format_that_does_not_fit_the_task_is_refused(metaphors):
    with pytest.raises(FiguraError, match="no format “cupt” for metaphors"):
        metaphors.write("cupt", [])


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "cupt", "docbin", "label-studio"])
def test_an_empty_selection_can_be_exported(idioms, format):
    assert bool(idioms.write(format, [])) == (format != "jsonl")


def splits_by_id(files, records, seed):
    folder = unzipped(files.write("huggingface", records, seed=seed))
    return {
        json.loads(line)["id"]: name
        for name, content in folder.items()
        if name != "README.md"
        for line in content.splitlines()
    }


def test_splits_are_seeded_and_share_no_idiom_and_no_sentence(idioms):
    records = []
    for n in range(100, 300):
        idiom = Record("", label="idiom", words=((0, 5), (6, 9)), origin="agreed")
        records += [
            replace(idiom, id=f"{n}-a", text=f"bułka {n} i {n} masło"),
            replace(idiom, id=f"{n}-b", text=f"{n} bułką", words=((0, 3), (4, 9))),
            replace(idiom, id=f"{n}-c", text=f"bułka {n} i {n} masło", words=((12, 15), (16, 21))),
            replace(idiom, id=f"{n}-d", text=f"masła {n}"),
            Record(f"MASŁA  {n}", f"{n}-e"),
        ]
    splits, groups = splits_by_id(idioms, records, 1), defaultdict(set)
    for name, split in splits.items():
        groups[name[:3]].add(split)
    assert {len(group) for group in groups.values()} == {1}
    assert len(set(splits.values())) == 3
    assert 700 < list(splits.values()).count("data/train.jsonl") < 900
    assert splits == splits_by_id(idioms, records[::-1], 1) != splits_by_id(idioms, records, 2)


def test_only_a_card_for_idioms_speaks_of_idioms(idioms, metaphors):
    for task, is_said in (idioms, True), (metaphors, False):
        card = unzipped(task.write("huggingface", [Record(GAPPED.text)]))["README.md"]
        assert (b"same lemmas" in card) == is_said


def test_the_hub_library_reads_the_data_card(idioms):
    facts = {"guideline": "Mark the headword.", "summary": "Alpha is 0.8."}
    folder = unzipped(idioms.write("huggingface", [GAPPED, Record(GAPPED.text)], **facts))
    card = DatasetCard(folder.pop("README.md").decode())
    assert [file["path"] for file in card.data["configs"][0]["data_files"]] == list(folder)
    assert card.data.pretty_name == "Test: “data”"
    for part in ["| idiom | 1 | 1 |", "| all | 2 | 2 |", "`model-labelled` | 1 |", *facts.values()]:
        assert part in card.text
    assert len(idioms.notes) == 2
