import io
import json
import subprocess
import sys
import tracemalloc
import zipfile

import docx
import pytest

from classifier.errors import FiguraError
from classifier.files import limits, reading
from classifier.files.records import Record
from classifier.text import spelled

SENTENCES = ["Dr. Lee said that time is money.", "“Is it?” she asked.", "Prices fell by 2.5%."]


def zipped(name, content):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return out.getvalue()


def test_a_list_of_sentences_gives_one_item_for_each_line(metaphors):
    lines = ["Time is money. Spend it.", "a bright idea", "the long arm of the law", *SENTENCES]
    records = metaphors.read("a.txt", "\r\n\r\n".join(lines))
    assert [(record.text, record.line) for record in records] == [
        (line, 2 * index + 1) for index, line in enumerate(lines)
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Title\n\n" + " ".join(SENTENCES),
        "Title\nDr. Lee said that time is money. “Is it?” she\nasked. Prices fell by 2.5%.\n",
    ],
)
def test_running_text_is_split_into_sentences(metaphors, content):
    assert [record.text for record in metaphors.read("a.txt", content)] == ["Title", *SENTENCES]


def test_running_text_gives_each_distinct_snippet_once(idioms):
    content = "Nic tu nie ma. To przysłowiowa bułka z masłem. Cisza.\n\n" * 2
    (record,) = idioms.read("a.txt", content)
    assert (record.text, record.focus) == ("To przysłowiowa bułka z masłem.", (3, 15))
    with pytest.raises(FiguraError, match="none of the project's markers"):
        idioms.read("a.txt", "Nic tu nie ma.", format="text")


def test_a_word_document_gives_the_sentences_of_its_paragraphs_and_tables(metaphors):
    document, out = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("Dr. Lee said that ti")
    paragraph.add_run("me is\tmoney. ").bold = True
    paragraph.add_run(SENTENCES[1])
    document.add_table(1, 1).cell(0, 0).text = SENTENCES[2]
    document.save(out)
    assert [record.text for record in metaphors.read("a.docx", out.getvalue())] == SENTENCES


def test_json_lines_go_on_after_a_bad_line(metaphors):
    content = '{"text": "a"}\n{"text": \n\n[1]\n{"text": "\\ud83d"}\n{"text": "b"}'
    results = metaphors.read("a.jsonl", content)
    assert [one.line for one in results if not isinstance(one, Record)] == [2, 4, 5]
    assert results[-1].text == "b"


def test_nan_from_pandas_is_an_empty_value(metaphors):
    (record,) = metaphors.read("a.jsonl", '{"id": 1.0, "text": "a", "label": NaN, "target": NaN}')
    assert (repr(record.id), record.label, record.focus) == ("1", None, None)


def test_a_label_that_first_appears_far_down_is_still_a_label(metaphors):
    content = '{"text": "a"}\n' * 2000 + '{"text": "b", "label": "live"}'
    assert metaphors.read("a.jsonl", content)[-1].label == "live"


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_list_is_read_across_blocks_and_a_cut_one_is_refused(metaphors, indent):
    texts = [f"Sentence {number} ] }}" for number in range(6000)]
    content = json.dumps([{"text": text} for text in texts], indent=indent)
    assert [record.text for record in metaphors.read("a.json", content)] == texts
    for cut in (1, 9):
        with pytest.raises(FiguraError, match="cut short"):
            metaphors.read("a.json", content[:-cut])


def test_a_preview_proposes_columns_and_shows_what_each_label_becomes(metaphors):
    content = "Sentence;Target word;Gold;Note\n" + "Prices fell.;fell;Conventional;x\n" * 20
    found = metaphors.preview("a.csv", content + "Prices rose.;rose;M;\n")
    assert (found.format, found.encoding, found.error) == ("csv", "utf-8", "")
    chosen = {role: column for role, column in found.roles.items() if column}
    assert chosen == {"text": "Sentence", "target": "Target word", "label": "Gold"}
    assert found.label_values == {"Conventional": "dead", "M": None}
    assert (len(found.records), [problem.line for problem in found.problems]) == (8, [22])


def test_a_preview_shows_no_character_that_a_database_would_refuse(metaphors):
    found = metaphors.preview("a.json", '[{"text": "a", "label": "\\ud83d"}, {"\\u0000": 1}]')
    assert (found.columns, found.label_values) == (["text", "label", "\ufffd"], {"\ufffd": None})


def test_a_preview_with_no_text_column_still_lists_the_columns_to_choose_from(metaphors):
    found = metaphors.preview("a.csv", "nr,body\n1,Prices fell.\n")
    assert (found.columns, "no text column" in found.error) == (["nr", "body"], True)
    chosen = metaphors.preview("a.csv", "nr,body\n1,Prices fell.\n", columns={"text": "Body"})
    assert chosen.records[0].text == "Prices fell."


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.csv", "", {}, "empty"),
        ("a.csv", "text,label\n\n", {}, "empty"),
        ("a.json", "[]", {}, "empty"),
        ("a.txt", " \n", {}, "empty"),
        ("a.jsonl", '{"body": "a"}', {}, "no text column"),
        ("a.csv", "text\na", {"columns": {"label": "gold"}}, "no column “gold”"),
        ("a.csv", "text\na", {"encoding": "klingon"}, "no encoding"),
        ("a.csv", "text\na", {"encoding": "hex"}, "no encoding"),
        ("a.csv", "text\na", {"format": "pdf"}, "no format"),
        ("a.csv", bytes(range(256)) * 20, {}, "not text"),
        ("a.txt", "%PDF-1.7", {}, "a PDF"),
        ("a.xlsx", "text\na", {}, "damaged"),
        ("a.xlsx", zipped("xl/workbook.xml", "<"), {}, "cannot be read"),
        ("a.docx", zipped("word/document.xml", "<a>"), {}, "damaged"),
        ("a.zip", zipped("a.jsonl", '{"text": "a"}')[:-30], {}, "cut short"),
        ("a.zip", zipped("a.png", ""), {}, "no JSON"),
        ("a.csv", "text" + ",x" * 1000, {}, "1,000 columns"),
        ("a.json", '[{"text": "a", "x": ' + "[" * 100_000, {}, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_fault_of_the_whole_file_names_its_cause(metaphors, name, content, options, cause):
    with pytest.raises(FiguraError, match=cause):
        metaphors.read(name, content, **options)


@pytest.mark.parametrize(
    ("name", "start", "filling"),
    [
        ("a.jsonl", '{"text": "', "a"),
        ("a.json", '[{"text": "', "a"),
        ("a.csv", 'text,label\n"', "a" * 99 + "\n"),
        ("a.txt", "", "a "),
        ("a.cupt", "", "# comment " * 9 + "\n"),
    ],
    ids=lambda value: value[:7],
)
def test_an_endless_row_is_refused_in_bounded_memory(metaphors, name, start, filling):
    metaphors.preview(name, start)  # Loads the format's modules, which are not the file's cost.
    path = metaphors.path(name, start + filling * (40_000_000 // len(filling)))
    tracemalloc.start()
    try:
        with pytest.raises(FiguraError, match="longer than the limit"):
            list(reading.read(path, metaphors.task, None))
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()
        path.unlink()


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("FILE_BYTES", "a.txt", "a\n" * 1000),
        ("FILE_BYTES", "a.zip", zipped("a.jsonl", " " * 2000)),
        ("OFFICE_BYTES", "a.xlsx", zipped("xl/workbook.xml", " " * 2000)),
        ("OFFICE_BYTES", "a.docx", zipped("word/document.xml", " " * 2000)),
    ],
    ids=["file", "zip", "xlsx", "docx"],
)
def test_a_file_too_large_packed_or_unpacked_is_refused(
    metaphors, monkeypatch, limit, name, content
):
    monkeypatch.setattr(limits, limit, 1000)
    with pytest.raises(FiguraError, match="the limit of"):
        metaphors.read(name, content)


def test_progress_rises_to_the_files_size(metaphors):
    path, heard = metaphors.path("a.jsonl", '{"text": "Prices fell."}\n' * 5000), []
    list(reading.read(path, metaphors.task, None, progress=lambda *step: heard.append(step[1:])))
    assert heard == sorted(set(heard))
    assert (len(heard), heard[-1]) == (4, (125_000, 125_000))


def test_the_registries_load_no_formats_library():
    code = "import sys, classifier.files.reading, classifier.files.writing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"spacy", "numpy", "lxml", "python_calamine", "xlsxwriter"} & set(loaded)


def test_the_real_data_sets_read_as_they_are(shared, metaphors, idioms):
    counts = {
        "metaphors/master-metaphor-list.csv": (1702, 0),
        "metaphors/train/trofi.csv": (3737, 3737),
        "metaphors/train/lcc.jsonl": (12_238, 12_238),
        "idioms/proverbial.tsv": (92, 0),
        "idioms/przyslowiowy.jsonl": (86, 86),
    }
    for name, expected in counts.items():
        files = idioms if name.startswith("idioms") else metaphors
        records = list(reading.read(shared / name, files.task, files.markers))
        assert (len(records), sum(record.label is not None for record in records)) == expected
    assert sum(len(spelled(r.text, r.words).split()) > 1 for r in records) == 34
