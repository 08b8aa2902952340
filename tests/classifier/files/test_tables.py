import csv
import io
import unicodedata
from dataclasses import replace

import openpyxl
import pytest
from odf import opendocument, table, text

from classifier.errors import FiguraError
from classifier.files.records import Problem, Record
from classifier.items import Prediction

ROWS = [
    ["id", "text", "label", "idiom", "rok"],
    ["1", "To przysłowiowa bułka z masłem; „łatwizna”.", "idiom", "bułka z masłem", "2020"],
    ["2", 'Przysłowiowy Kowalski mówi "źle",\nwięc płaci.', "stereotype", "", "2021"],
]


def saved(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(out)
    return out.getvalue()


def open_document(rows):
    sheet, out = table.Table(name="Dane"), io.BytesIO()
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for value in row:
            line.addElement(cell := table.TableCell(valuetype="string"))
            for paragraph in value.split("\n"):
                cell.addElement(text.P(text=paragraph))
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet)
    document.write(out)
    return out.getvalue()


TITLED = [["Tekst"], ["Zebrane w maju", ""], [], *(["", *row, ""] for row in ROWS), ["", ""]]
SAVES = {
    "polish-excel.csv": saved(delimiter=";").encode("cp1250"),
    "bom.csv": saved().encode("utf-8-sig"),
    "unicode-text.txt": saved(delimiter="\t").encode("utf-16"),
    "no-bom.csv": saved().encode("utf-16-le"),
    "decomposed.csv": unicodedata.normalize("NFD", saved()),
    "stated-separator.csv": "sep=|\n" + saved(delimiter="|"),
    "old-mac.csv": saved().replace("\r\n", "\r").replace("\n", "\r"),
    "doubled-returns.csv": saved().replace("\r\n", "\r\r\n"),
    "titled.csv": saved(TITLED, delimiter=";"),
    "spaced.csv": saved([[f" {cell} " for cell in row] for row in ROWS], delimiter=";"),
    "polish-header.csv": saved([["ID", "Zdanie", "ETYKIETA", "Frazeologizm", "rok"], *ROWS[1:]]),
    "joined.csv": saved(ROWS[:2]) + "\ufeff" + saved(ROWS[::2]),
    "book.xlsx": workbook(Notes=[["Read me"]], Data=TITLED),
    "misnamed.csv": workbook(Data=ROWS),
    "book.ods": open_document(ROWS),
}


@pytest.mark.parametrize("name", SAVES)
def test_a_table_as_people_save_it_reads_as_the_clean_one(idioms, name):
    first, second = (replace(record, line=0) for record in idioms.read(name, SAVES[name]))
    words = ((16, 21), (22, 23), (24, 30))
    gold = {"label": "idiom", "words": words, "origin": "imported"}
    assert first == Record(
        ROWS[1][1], "1", (3, 15), "przysłowiowy", **gold, metadata={"rok": "2020"}
    )
    assert (second.text, second.label) == (ROWS[2][1], "stereotype")


def test_an_english_file_from_excel_keeps_its_typographic_signs(metaphors):
    sentence = "“It’s a café – for £5”"
    assert metaphors.read("a.csv", f"text\n{sentence}".encode("cp1252"))[0].text == sentence


@pytest.mark.parametrize("encoding", ["iso-8859-2", "cp852", "mac-latin2"])
def test_an_encoding_that_cannot_be_told_is_refused_until_it_is_named(idioms, encoding):
    content = "text\nZażółć gęślą jaźń\n".encode(encoding)
    with pytest.raises(FiguraError, match=r"Line 2: .*--encoding"):
        idioms.read("a.csv", content)
    assert idioms.read("a.csv", content, encoding=encoding)[0].text == "Zażółć gęślą jaźń"


@pytest.mark.parametrize("rows", [3, 20_000])
def test_utf8_with_one_damaged_byte_is_not_read_as_a_code_page(idioms, rows):
    content = ("text\n" + "Żółw ma kota\n" * rows).encode() + b"\xff\n"
    with pytest.raises(FiguraError, match=f"Line {rows + 2}: "):
        idioms.read("a.csv", content)


def test_utf8_whose_first_accent_is_far_down_is_utf8(metaphors):
    assert metaphors.read("a.txt", "Plain words here.\n" * 5000 + "café")[-1].text == "café"


def test_bad_rows_are_listed_by_line_and_the_others_are_read(metaphors):
    content = 'text,label\n"Two\nlines",live\n"Open quote,live\nOne,two,three\n,dead\n\nLast,dead\n'
    results = metaphors.read("a.csv", content)
    kinds = [Record, Problem, Problem, Problem, Record]
    assert [(type(one), one.line) for one in results] == list(
        zip(kinds, [2, 4, 5, 6, 8], strict=True)
    )


def test_quotation_marks_in_a_tsv_that_quotes_nothing_are_text(metaphors):
    texts = ['"No," he said.', '"Unclosed', "Plain", 'closed here"']
    content = "text\tsource\n" + "".join(f"{one}\tbook\n" for one in texts)
    assert [record.text for record in metaphors.read("a.tsv", content)] == texts


@pytest.mark.parametrize("header", ["", "Sentence\n"])
def test_a_single_column_is_the_text_commas_and_all(metaphors, header):
    texts = ["Well, time is money.", "Yes, prices fell."]
    assert [r.text for r in metaphors.read("a.csv", header + "\n".join(texts))] == texts


def test_a_table_with_no_header_loses_no_row_once_its_text_is_chosen(metaphors):
    content = "Time is money.,dead\nPrices fell.,literal\n"
    assert metaphors.preview("a.csv", content).columns == ["column 1", "column 2"]
    records = metaphors.read("a.csv", content, columns={"text": "column 1", "label": "column 2"})
    assert [record.label for record in records] == ["dead", "literal"]


def test_two_columns_of_one_name_need_a_choice(metaphors):
    content = "text,label,label\nPrices fell.,live,dead\n"
    with pytest.raises(FiguraError, match="two columns named “label”"):
        metaphors.read("a.csv", content)
    assert metaphors.read("a.csv", content, columns={"label": "label (2)"})[0].label == "dead"


def test_two_sheets_with_text_need_a_choice(idioms):
    content = workbook(Maj=ROWS[:2], Lipiec=ROWS[::2])
    found = idioms.preview("a.xlsx", content)
    assert (found.sheets, "--sheet" in found.error) == (["Maj", "Lipiec"], True)
    assert [record.id for record in idioms.read("a.xlsx", content, sheet="lipiec")] == ["2"]


def test_a_sheets_problem_names_the_row_that_excel_shows(metaphors):
    content = workbook(Data=[[], [], ["text", "label"], ["Prices fell.", "lvie"]])
    assert str(metaphors.read("a.xlsx", content)[0]).startswith("Row 4: ")


def test_spelled_words_that_were_edited_without_their_offsets_are_not_ignored(metaphors):
    content = 'text,target,Target Text\nPrices fell.,"[0,6]",fell\nPrices fell.,,fell\n'
    problem, record = metaphors.read("a.csv", content)
    assert "Empty the cell that is wrong" in problem.reason
    assert record.focus == (7, 11)


FORMULAS = ["=1+1", "+48 600", "- Tak.", "@home", "'=kept", "-1+1"]


def test_no_csv_cell_runs_as_a_formula_and_each_reads_back(metaphors):
    records = [Record(one, one, metadata={"=key": one, "n": -0.5}) for one in FORMULAS]
    content = metaphors.write("csv", records)
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert content.startswith(b"\xef\xbb\xbf")
    assert {cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))} == {"-0.5"}
    assert "apostrophe" in metaphors.notes[0]
    assert [record.text for record in metaphors.read("a.csv", content)] == FORMULAS


def test_another_reader_finds_text_and_numbers_but_no_formula_in_a_workbook(metaphors):
    texts = [*FORMULAS, "<r>&</r>"]
    records = [Record(one, predictions={"paper": Prediction("live", 0.5)}) for one in texts]
    sheet = openpyxl.load_workbook(io.BytesIO(metaphors.write("xlsx", records))).active
    assert [(c.value.strip(), c.data_type) for c in sheet["B"][1:]] == [(t, "s") for t in texts]
    assert [cell.value for cell in sheet["J"][:2]] == ["predictions.paper.score", 0.5]


def test_a_workbook_says_when_a_cell_was_too_long_for_excel(metaphors):
    metaphors.write("xlsx", [Record("a", metadata={"page": "x" * 40_000})])
    assert "cut short" in metaphors.notes[0]
