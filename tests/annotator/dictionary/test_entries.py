import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from lxml import etree

from annotator.dictionary.due import grouping_of
from annotator.jobs import running
from tests.annotator.cast import work
from tests.annotator.dictionary.test_dictionary import (
    BONES,
    TOPS,
    add_lexicon,
    entries,
    fill,
    gold,
    path,
    settle,
)
from tests.server import SHARED


def test_a_corrected_form_replaces_the_proposal_and_its_evidence(idioms, tmp_path):
    fill(idioms, [gold("Ryby idą przysłowiowo pod górkę.", "idą pod górkę")])
    lines = ["On ma pod górkę.", "Oni mają pod górkę.", "Pchał moje pod górkę."]
    (tmp_path / "c.txt").write_text("\n\n".join(lines))
    call_command("corpus", str(tmp_path / "c.txt"), project="Idioms")
    settle()
    entry = path(idioms, "iść pod górkę")
    assert idioms.rui.get(entry)["evidence"]["frequency"] == 0
    idioms.rui.call("patch", entry, {"version": 1, "citation_form": "mieć pod górkę"})
    settle()
    evidence = idioms.rui.get(entry)["evidence"]
    assert evidence["frequency"] == 2
    assert {line["text"] for line in evidence["concordance"]} == set(lines[:2])
    for format in "print", "tei", "dictionary-csv":
        assert "iść" not in idioms.ada.download(format=format).decode()


@pytest.fixture
def by_model(idioms):
    idioms.ada.upload([gold(BONES[0], "kością niezgody")], origin="model-labelled")
    settle()
    change = {"version": 1, "translations": [{"language": "en", "text": "bone of contention"}]}
    idioms.rui.call("patch", path(idioms, "kość niezgody"), change)
    return idioms


def marks(team):
    get = team.ada.download
    sheet = openpyxl.load_workbook(io.BytesIO(get(format="dictionary-xlsx"))).active
    pages = [team.rui.page(page) for page in ("dictionary", path(team, "kość niezgody"))]
    return [
        *('data-label="model-labelled"' in page for page in pages),
        *(b"model-labelled" in get(format=name) for name in ("tei", "print", "glossary")),
        get(format="dictionary-csv").rstrip().endswith(b"yes"),
        [cell.value for cell in sheet[2]][-1] == "yes",
    ]


@pytest.mark.parametrize("confirmed", ["entry", "occurrence"])
def test_a_model_labelled_entry_says_so_until_a_person_confirms_it(by_model, confirmed):
    assert all(marks(by_model))
    if confirmed == "entry":
        form = {"citation_form": "kość niezgody", "status": "accepted", "confirm": "on"}
        address = f"/projects/{by_model.project.pk}/{path(by_model, 'kość niezgody')}"
        by_model.rui.client.post(address, {"version": 2, **form})
    else:
        by_model.rui.decide(1, "idiom", words=gold(BONES[0], "kością niezgody")["words"])
    settle()
    assert not any(marks(by_model))


def test_model_labelled_tei_is_valid_and_names_no_publisher(by_model):
    schema = SHARED / "data/formats/TEILex0.rng"
    if not schema.exists():
        pytest.skip("The TEI Lex-0 schema is not here.")
    root = etree.XML(by_model.ada.download(format="tei"))
    etree.RelaxNG(file=str(schema)).assertValid(root)
    assert root.findtext(".//{*}publisher") == ""


@pytest.mark.parametrize(("format", "name"), [("tei", "a.xml"), ("dictionary-csv", "a.csv")])
def test_importing_a_model_labelled_entry_does_not_confirm_it(by_model, format, name):
    add_lexicon(by_model, by_model.ada.download(format=format), name, as_entries=True)
    entry = by_model.rui.get(path(by_model, "kość niezgody"))
    assert (entry["is_model_labelled"], entry["notes"]) == (True, "")


def test_a_passage_is_cited_once_and_a_cut_one_has_ellipses(idioms):
    cut = "stał się przysłowiową kością niezgody, o którą"
    texts = [BONES[1], f"Tak. {BONES[1]} I co dalej?", cut]
    fill(idioms, [gold(t, "kością niezgody" if t == cut else "kość niezgody") for t in texts])
    quotes = list(etree.XML(idioms.ada.download(format="tei")).iter("{*}quote"))
    assert ["".join(quote.itertext()) for quote in quotes] == [texts[1], f"…{cut}…"]
    assert [word.text for word in quotes[1]] == ["kością", "niezgody"]


def test_candidates_are_filtered_by_marker(idioms):
    idioms.ada.call("patch", "", {"markers": ["przysłowiowy", "jak to mówią"]})
    fill(idioms, [BONES[0], "To, jak to mówią, bułka z masłem."])
    found = idioms.rui.get("candidates", marker="jak to mówią")["results"]
    assert [each["citation_form"] for each in found] == ["bułka z masłem"]
    page = idioms.rui.page("candidates", marker="przysłowiowy")
    assert "kość niezgody" in page
    assert "bułka z masłem" not in page


def test_a_chosen_marker_leaves_only_its_lines_to_count_rank_show_and_decide(idioms):
    aside = "jak to mówią"
    idioms.ada.call("patch", "", {"markers": ["przysłowiowy", aside]})
    texts = [*BONES, f"Płot to, {aside}, kość niezgody."]
    texts += [f"{what} to, {aside}, bułka z masłem." for what in ("Test", "Egzamin")]
    fill(idioms, [{"text": text, "source": f"s{n}" * (n < 5)} for n, text in enumerate(texts)])

    def listed(**query):
        found = idioms.rui.get("candidates", **query)["results"]
        return [(each["citation_form"], each["waiting"], each["sources"]) for each in found]

    assert listed() == [("kość niezgody", 4, 4), ("bułka z masłem", 2, 1)]
    assert listed(marker=aside) == [("bułka z masłem", 2, 1), ("kość niezgody", 1, 1)]
    bone = entries(idioms)["kość niezgody"]["id"]
    page = idioms.rui.page(f"candidates/{bone}", marker=aside)
    assert ("ot to, jak" in page, "w gminie" in page) == (True, False)
    idioms.rui.post(f"entries/{bone}/group?marker={aside}", label="none")
    assert idioms.rui.found(label="none") == [4]
    assert listed(marker=aside) == [("bułka z masłem", 2, 1)]
    assert entries(idioms)["kość niezgody"]["status"] == "candidate"
    assert ("kość niezgody", 3, 3) in listed()


def test_the_candidate_list_says_when_suggestions_last_changed_it(idioms):
    fill(idioms, [BONES[0], TOPS[0]])
    first = grouping_of(idioms.project).changed_at
    idioms.rui.post(path(idioms, "kość niezgody") + "/group", label="idiom")
    settle()
    assert grouping_of(idioms.project).changed_at == first
    add_lexicon(idioms, b"czajnik na dachu\nfioletowy czajnik na dachu\n")
    assert grouping_of(idioms.project).changed_at > first
    assert "They last changed it on" in idioms.rui.page("candidates")


def test_an_entry_with_the_lemmas_of_another_is_flagged_until_they_are_merged(idioms):
    first, second = (
        idioms.rui.post("entries", citation_form=form)["id"]
        for form in ("bułka z masłem", "bułki z masłem")
    )
    settle()
    assert [each["twin"] for each in entries(idioms).values()] == [None, first]
    assert "Another entry has the same words" in idioms.rui.page(f"entries/{second}")
    idioms.rui.post(f"entries/{second}/merge", version=2, other=first)
    settle()
    assert [each["twin"] for each in entries(idioms).values()] == [None]


def test_a_request_that_waits_leaves_the_analyser_to_a_worker(idioms, monkeypatch):
    idioms.ada.upload([gold(BONES[0], "kością niezgody")])
    monkeypatch.setattr(running, "live_workers", lambda: 1)
    monkeypatch.setattr(running, "run", lambda *_: pytest.fail("The request ran the job."))
    monkeypatch.setattr(running, "recover", lambda: work("export", "lexicon"))
    assert "kość niezgody" in idioms.ada.download(format="tei").decode()
    body = {"file": SimpleUploadedFile("a.txt", b"czarna owca\n")}
    assert (
        idioms.ada.call("post", "lexicons?wait=true", body, format="multipart")["state"] == "done"
    )
