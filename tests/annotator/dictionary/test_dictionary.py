import csv
import io
from importlib.resources import files

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from lxml import etree

from annotator.dictionary.due import is_behind, update_dictionaries_where_due
from annotator.models import Decision, Prediction
from annotator.predicting.runs import rerun
from tests.annotator.cast import spans, work
from tests.server import SHARED

BONES = [
    "Budżet stał się przysłowiową kością niezgody.",
    "Most to przysłowiowa kość niezgody w gminie.",
    "Nie szukajmy przysłowiowej kości niezgody.",
]
TOPS = [f"{who} przysłowiowy fioletowy czajnik na dachu." for who in ("Oto", "To jest", "Mamy")]


def settle():
    work()
    update_dictionaries_where_due()
    work()


def gold(text, words, label="idiom", **more):
    return {"text": text, "label": label, "words": spans(text, words), **more}


def fill(team, rows):
    team.ada.upload([{"text": row} if isinstance(row, str) else row for row in rows])
    settle()


def entries(team):
    return {each["citation_form"]: each for each in team.rui.get("entries")["results"]}


def path(team, form):
    return f"entries/{entries(team)[form]['id']}"


def said(team, number):
    found = Prediction.objects.get(item=team.project.item_id(number), method="learned")
    return found.label, found.evidence


def add_lexicon(team, content, name="list.txt", **options):
    body = {"file": SimpleUploadedFile(name, content), **options}
    team.ada.call("post", "lexicons", body, format="multipart")
    settle()


def test_one_verdict_decides_each_line_of_a_group_and_one_undo_takes_it_back(idioms):
    fill(idioms, [{"text": text, "source": f"s{n % 2}"} for n, text in enumerate(BONES)])
    (found,) = idioms.rui.get("candidates")["results"]
    assert (found["citation_form"], found["waiting"], found["sources"]) == ("kość niezgody", 3, 2)
    group = f"entries/{found['id']}/group"
    idioms.ann.get(group, 403)
    verdict = idioms.rui.post(group, label="idiom", lines=[{"number": 1}, {"number": 3}])
    assert [idioms.rui.gold(n) for n in (1, 2)] == [("idiom", "agreed"), "open"]
    assert Decision.objects.filter(in_bulk=True).count() == 2
    assert entries(idioms)["kość niezgody"]["status"] == "accepted"
    idioms.rui.post(group, 409, label="none", lines=[{"number": 1}])
    settle()
    idioms.rui.call("delete", f"revisions/{verdict['id']}")
    assert len(idioms.rui.get(group)["lines"]) == 3
    settle()
    assert entries(idioms)["kość niezgody"]["status"] == "candidate"
    assert entries(idioms)["kość niezgody"]["waiting"] == 3


def test_an_undone_verdict_with_another_boundary_leaves_its_lines_in_their_group(idioms):
    texts = [f"{who} pokazał przysłowiową kość niezgody." for who in ("Jan", "Wójt", "Sąd")]
    fill(idioms, texts)
    group = path(idioms, "kość niezgody") + "/group"
    lines = [{"number": n, "words": spans(t, "pokazał kość")} for n, t in enumerate(texts, 1)]
    verdict = idioms.rui.post(group, label="idiom", lines=lines)
    settle()
    idioms.rui.call("delete", f"revisions/{verdict['id']}")
    settle()
    assert len(idioms.rui.get(group)["lines"]) == 3


def test_a_boundary_applies_to_each_line_that_it_fits(idioms):
    texts = [f"{verb} przysłowiową kość niezgody." for verb in ("Pokazał", "Pokazały im", "Widzę")]
    fill(idioms, texts)
    fitted = idioms.rui.post(
        path(idioms, "kość niezgody") + "/boundary",
        number=1,
        words=spans(texts[0], "Pokazał kość niezgody"),
    )["lines"]
    assert [line["number"] for line in fitted] == [1, 2]
    assert fitted[1]["words"] == spans(texts[1], "Pokazały kość niezgody")


def test_a_rejection_reaches_the_lines_left_out_until_it_is_undone(idioms):
    fill(idioms, BONES)
    lines = [{"number": 1}, {"number": 2}]
    verdict = idioms.rui.post(path(idioms, "kość niezgody") + "/group", label="none", lines=lines)
    settle()
    assert [said(idioms, n)[0] for n in (1, 2, 3)] == ["idiom", "idiom", "none"]
    idioms.rui.call("delete", f"bulks/{Decision.objects.first().bulk_id}")
    settle()
    assert said(idioms, 3)[0] == "idiom"
    assert idioms.rui.get(path(idioms, "kość niezgody"))["history"][0] == verdict | {"undone": True}


def test_an_entry_informs_undecided_items_and_never_its_own_gold(idioms):
    fill(idioms, TOPS)
    idioms.rui.decide(1, "idiom", words=spans(TOPS[0], "fioletowy czajnik na dachu"))
    settle()
    assert said(idioms, 2)[0] == "idiom"
    assert "marked as an idiom in this project" in said(idioms, 2)[1]
    rerun(idioms.project, "learned")
    settle()
    assert "in this project" in said(idioms, 3)[1]
    assert "in this project" not in said(idioms, 1)[1]


def test_audit_items_join_no_group_and_teach_nothing_but_their_gold_is_exported(idioms):
    audited = gold(TOPS[0], "fioletowy czajnik na dachu", audit=True)
    fill(idioms, [audited, TOPS[1], BONES[0], {"text": BONES[1], "audit": True}])
    lines = idioms.rui.get(path(idioms, "kość niezgody") + "/group")["lines"]
    assert [line["number"] for line in lines] == [3]
    assert "in this project" not in said(idioms, 2)[1]
    assert "fioletowy czajnik na dachu" in idioms.ada.download(format="tei").decode()


def test_two_people_editing_one_entry_get_a_conflict_that_loses_nothing(idioms):
    fill(idioms, [gold(BONES[0], "kością niezgody")])
    entry = path(idioms, "kość niezgody")
    change = {"version": 1, "definition": "powód sporu", "citations": ["item-1"]}
    assert idioms.ada.call("patch", entry, change)["citations"][0]["text"] == BONES[0]
    idioms.rui.call("patch", entry, {"version": 1, "notes": "mine"}, status=409)
    form = {"citation_form": "kość niezgody", "status": "accepted", "notes": "my note"}
    reply = idioms.rui.client.post(f"/projects/{idioms.project.pk}/{entry}", {"version": 1, **form})
    page = reply.content.decode()
    assert reply.status_code == 409
    assert "powód sporu</textarea>" in page
    assert "my note</textarea>" in page


def test_merges_and_splits_can_be_undone(idioms):
    apple = gold("To przysłowiowe jabłko niezgody.", "jabłko niezgody")
    fill(idioms, [gold(BONES[0], "kością niezgody"), gold(BONES[1], "kość niezgody"), apple])

    def counts():
        settle()
        return sorted(
            (e["citation_form"], e["confirmed"]) for e in idioms.rui.get("entries")["results"]
        )

    before, bone = counts(), path(idioms, "kość niezgody")
    other = entries(idioms)["jabłko niezgody"]["id"]
    merged = idioms.rui.post(f"{bone}/merge", version=1, other=other)
    assert counts() == [("kość niezgody", 3)]
    assert idioms.rui.get(bone)["variants"] == ["jabłko niezgody"]
    idioms.rui.call("delete", f"revisions/{merged['id']}")
    assert counts() == before
    idioms.rui.post(f"{bone}/split", 400, version=3, numbers=[1, 2])
    parted = idioms.rui.post(f"{bone}/split", version=3, numbers=[2])
    assert [count for _, count in counts()] == [1, 1, 1]
    idioms.rui.call("delete", f"revisions/{parted['id']}")
    assert counts() == before


def test_differing_answers_and_by_catch_are_listed_on_their_pages(idioms):
    thrown = "Rzucił przysłowiową kość niezgody."
    rows = [
        gold(thrown, "Rzucił kość niezgody"),
        gold("Rzuciła przysłowiową kość niezgody.", "kość niezgody"),
        {"text": "Rzucili przysłowiową kość niezgody psu.", "label": "none"},
        {"text": "Pytam przysłowiowego Kowalskiego.", "label": "stereotype"},
        {"text": "Oto przysłowiowy Kowalski.", "label": "stereotype"},
    ]
    fill(idioms, rows)
    found = idioms.rui.get("consistency")["results"][0]
    assert found["citation_form"] == "rzucić kość niezgody"
    assert [found[kind][0]["number"] for kind in ("other_boundaries", "other_verdicts")] == [2, 3]
    (caught,) = idioms.rui.get("by-catch", label="stereotype")["results"]
    assert (caught["phrase"], caught["numbers"]) == ("Kowalski", [4, 5])
    assert "another boundary" in idioms.rui.page("dictionary/consistency")
    assert "Kowalski" in idioms.rui.page("dictionary/by-catch", label="stereotype")
    for page in "candidates", "dictionary", "dictionary/files", "dictionary/download/none":
        idioms.rui.page(page, 404 if "none" in page else 200)
        idioms.ann.page(page, 403)


def test_a_lexicon_says_what_is_not_new_and_informs_the_method(idioms):
    fill(idioms, [BONES[0], TOPS[0]])
    paper_run = idioms.project.runs.get(method="baseline").pk
    add_lexicon(idioms, b"fioletowy czajnik na dachu\npies\n")
    assert "this project's lexicon" in said(idioms, 2)[1]
    new = idioms.rui.get("candidates", kind="new")["results"]
    assert [each["citation_form"] for each in new] == ["kość niezgody"]
    assert idioms.project.runs.get(method="baseline").pk == paper_run


def test_a_corpus_gives_evidence_whose_lines_can_be_cited(idioms, tmp_path):
    (tmp_path / "c.txt").write_text(f"{BONES[0]}\n\nSpadek był kością niezgody.\n\nPies ma kość.\n")
    call_command("corpus", str(tmp_path / "c.txt"), project="Idioms")
    settle()
    entry = path(idioms, "kość niezgody")
    assert idioms.rui.get(entry)["evidence"] is None
    settle()
    evidence = idioms.rui.get(entry)["evidence"]
    (line,) = evidence["concordance"]
    assert (evidence["frequency"], line["text"]) == (2, "Spadek był kością niezgody.")
    assert evidence["association"] > 0
    idioms.rui.call("patch", entry, {"version": 1, "citations": [line["id"]]})
    assert "Spadek był" in idioms.rui.page(entry)


@pytest.fixture
def written(idioms):
    fill(idioms, [gold(BONES[0], "kością niezgody", source="Sejm")])
    change = {
        "version": 1,
        "definition": "=powód <sporu>",
        "usage": "książk.",
        "slots": "coś jest kością niezgody",
        "notes": "Do sprawdzenia.",
        "variants": ["jabłko niezgody"],
        "translations": [{"language": "en", "text": "bone of contention"}],
    }
    idioms.rui.call("patch", path(idioms, "kość niezgody"), change)
    return idioms


def test_the_tei_export_is_valid(written):
    schema = SHARED / "data/formats/TEILex0.rng"
    if not schema.exists():
        pytest.skip("The TEI Lex-0 schema is not here.")
    etree.RelaxNG(file=str(schema)).assertValid(etree.XML(written.ada.download(format="tei")))


def test_each_format_holds_the_entry_and_runs_none_of_its_text(written):
    get = written.ada.download
    glossary = list(csv.reader(get(format="glossary").decode("utf-8-sig").splitlines()))
    assert glossary[::2] == [["pl", "en"], ["jabłko niezgody", "bone of contention"]]
    assert "'=powód" in get(format="dictionary-csv").decode()
    assert "&lt;sporu&gt;" in get(format="print").decode()
    cell = openpyxl.load_workbook(io.BytesIO(get(format="dictionary-xlsx"))).active["D2"]
    assert (cell.value, cell.data_type) == ("=powód <sporu>", "s")


def test_the_table_calls_an_entry_new_only_once_there_is_a_lexicon(written):
    def is_new():
        table = written.ada.download(format="dictionary-csv").decode("utf-8-sig")
        return [row["new"] for row in csv.DictReader(table.splitlines())]

    assert is_new() == [""]
    add_lexicon(written, b"fioletowy czajnik na dachu\n")
    assert is_new() == ["yes"]


@pytest.mark.parametrize(("format", "name"), [("tei", "a.xml"), ("dictionary-csv", "a.csv")])
def test_an_export_comes_back_as_entries(written, format, name):
    other = type(written)(written.project.task, "Other")
    add_lexicon(other, written.ada.download(format=format), name, as_entries=True)
    old, new = (team.rui.get(path(team, "kość niezgody")) for team in (written, other))
    for field in "definition", "usage", "slots", "notes", "variants", "translations", "status":
        assert new[field] == old[field]
    assert [(each["text"], each["source"]) for each in new["citations"]] == [(BONES[0], "Sejm")]


def test_the_command_exports_imported_gold_with_no_worker(idioms, tmp_path):
    idioms.ada.upload([gold(BONES[0], "kością niezgody", audit=True)])
    idioms.project.refresh_from_db()
    assert is_behind(idioms.project)
    call_command("export", project="Idioms", format="tei", output=tmp_path / "out.xml")
    assert "<orth>kość niezgody</orth>" in (tmp_path / "out.xml").read_text()


def test_merges_are_undone_from_the_latest_back(idioms):
    phrases = ["kość niezgody", "jabłko niezgody", "gwóźdź do trumny"]
    fill(idioms, [gold(f"To przysłowiowo {phrase}.", phrase) for phrase in phrases])
    bone, others = (
        path(idioms, phrases[0]),
        [entries(idioms)[phrase]["id"] for phrase in phrases[1:]],
    )
    first, second = (
        idioms.rui.post(f"{bone}/merge", version=idioms.rui.get(bone)["version"], other=other)["id"]
        for other in others
    )
    idioms.rui.call("delete", f"revisions/{first}", status=400)
    for revision in second, first:
        idioms.rui.call("delete", f"revisions/{revision}")
    assert idioms.rui.get(bone)["variants"] == []


def test_the_demo_has_groups_of_several_lines_from_several_sources(idioms):
    idioms.ada.upload((files("annotator.demo") / "idioms.jsonl").read_bytes())
    settle()
    candidates = idioms.rui.get("candidates")["results"]
    assert all(each["waiting"] >= 3 and each["sources"] >= 3 for each in candidates[:4])
    assert all(each["sources"] for each in candidates)
