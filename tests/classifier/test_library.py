import doctest
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from classifier.library import (
    FiguraError,
    Item,
    Record,
    find_idioms,
    find_metaphors,
    read_file,
    write_file,
)

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "library.md"
POLISH = "Żółć. To przysłowiowa bułka z masłem. Był tam przysłowiowy kozioł ofiarny."


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_the_manuals_examples_give_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert attempted > 20
    assert not failed


def test_importing_the_library_loads_no_heavy_package():
    loaded = python("import sys, classifier.library; print(*sys.modules)").stdout.split()
    assert not {"spacy", "nltk", "numpy", "onnxruntime", "django"}.intersection(loaded)


def test_spacy_finds_both_components_without_an_import():
    names = ["figura_metaphors", "figura_idioms"]
    code = (
        f"import spacy; nlp = spacy.blank('en'); [*map(nlp.add_pipe, {names})];"
        " print(*nlp.pipe_names)"
    )
    assert python(code).stdout.split() == names


def test_each_marker_of_each_text_gets_a_finding():
    found = find_idioms(["Nic tu nie ma.", POLISH])
    assert [(one.index, one.phrase) for one in found] == [
        (1, "bułka z masłem"),
        (1, "kozioł ofiarny"),
    ]


def test_offsets_are_those_of_the_text_as_it_was_given():
    text = "  \r\n" + unicodedata.normalize("NFD", "😀 Żółć.\r\nTo przysłowiowy gwóźdź do trumny. ")
    (found,) = find_idioms(text)
    assert found.text == text
    assert unicodedata.normalize("NFC", found.phrase) == "gwóźdź do trumny"
    assert text[slice(*found.focus)] == "przysłowiowy"


def test_a_corpus_and_markers_of_ones_own_are_used(tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("It is a piece of cake.\n" * 20)
    options = {"language": "en", "markers": ["legendary"], "method": "frequency"}
    (found,) = find_idioms("So the legendary piece of cake won.", corpus=corpus, **options)
    assert "piece of cake" in found.phrase
    with pytest.raises(FiguraError, match="needs a corpus"):
        find_idioms("So the legendary piece of cake won.", **options)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: find_metaphors("A.", method="magic"), "no method “magic”"),
        (lambda: find_metaphors(Item("A.", (1, 9))), "not a span"),
        (lambda: find_idioms("A.", language="de"), "not in “de”"),
        (lambda: find_idioms("A.", threshold=2), "at most 1"),
        (lambda: read_file("a.csv", "puns"), "no task “puns”"),
        (lambda: spacy.blank("pl").add_pipe("figura_metaphors"), "not in “pl”"),
    ],
)
def test_a_wrong_choice_is_refused_with_its_cause(call, cause):
    with pytest.raises(FiguraError, match=cause):
        call()


def test_a_bad_row_is_named_and_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "items.jsonl"
    path.write_text(content := '{"text": "One."}\n{"text": 2, "target": [5, 9]}\n')
    with pytest.raises(FiguraError, match="Line 2"):
        read_file(path, "metaphors")
    with pytest.raises(FiguraError, match="no format “cupt”"):
        write_file(path, [Record("One.")], "metaphors", format="cupt")
    assert path.read_text() == content


def test_a_pipeline_and_its_documents_can_be_saved_and_loaded(tmp_path):
    nlp = spacy.blank("pl")
    nlp.add_pipe("figura_idioms", config={"markers": ["przysłowiow*"]})
    nlp.to_disk(tmp_path)
    stored = DocBin(docs=spacy.load(tmp_path).pipe([POLISH, ""]), store_user_data=True).to_bytes()
    doc, empty = DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab)
    assert [span.text for span in doc.spans["idioms"]] == ["bułka z masłem", "kozioł ofiarny"]
    assert list(doc.spans["idioms"][0]._.figura_tokens) == [4, 5, 6]
    assert not empty.spans["idioms"]


def test_the_metaphor_component_sets_no_sentence_boundaries_and_takes_blank_text():
    nlp = spacy.blank("en")
    nlp.add_pipe("figura_metaphors", config={"method": "paper"})
    assert not nlp("A dog is an animal. Her inbox is a swamp.").has_annotation("SENT_START")
    assert [len(doc.spans["metaphors"]) for doc in nlp.pipe(["", " \n "])] == [0, 0]
