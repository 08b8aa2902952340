import gzip
import zipfile

import pytest

from classifier.errors import FiguraError
from classifier.metaphors.counts import tally
from classifier.metaphors.counts.bigrams import table_from_bigrams
from classifier.metaphors.counts.corpus import table_from_corpus
from classifier.metaphors.counts.table import load_table
from classifier.metaphors.relations import Role
from classifier.metaphors.wordnet.lexicon import load_lexicon

WEB_1T = (
    "<S> planted\t900\nPlanted trees\t10\nplanted a\t70\nplanted trees\t20\nplanted wheat\t10\n"
)
BIGRAMS = {
    "Web 1T": WEB_1T,
    "Windows": "\ufeffMy bigrams\r\n\r\n" + WEB_1T.replace("\n", "\r\n"),
    "Books 2009": "planted trees\t1999\t10\t7\t5\nplanted trees\t2000\t20\t9\t9\n"
    "planted wheat\t2000\t10\t9\t9\n",
    "Books 2012": "planted trees\t2000\t99\t9\nplanted_VERB trees\t2000\t99\t9\n"
    "planted_VERB _NOUN_\t2000\t99\t9\nplanted_VERB trees_NOUN\t2000\t30\t9\n"
    "planted_VERB wheat_NOUN\t2000\t10\t9\nplanted_ADJ bombs_NOUN\t2000\t10\t9\n",
    "Books 2020": "planted trees\t1999,10,5\t2000,20,9\nplanted wheat\t2000,10,9\n",
}
TREEBANK = """# text = Trees were planted by farmers.
1 Trees tree NOUN NNS _ 3 nsubj:pass _ _
2 were be AUX VBD _ 3 aux:pass _ _
3 planted plant VERB VBN _ 0 root _ _
4 by by ADP IN _ 5 case _ _
5 farmers farmer NOUN NNS _ 3 obl:agent _ _

1-2 Soil's _ _ _ _ _ _ _ _
1 Soil soil NOUN _ _ 3 nsubj _ _
2 's be AUX _ _ 3 cop _ _
3 fertile fertile ADJ _ _ 0 root _ _

1 Plant plant VERB VB _ 0 root _ _
2 trees tree NOUN NNS _ 1 obj _ _
""".replace(" ", "\t")


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        if name.endswith(".zip"):
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr("2gram.csv", text)
        else:
            path.write_bytes(
                gzip.compress(text.encode()) if name.endswith(".gz") else text.encode()
            )
        return path

    return write


def row(path, word, role=Role.OBJECT):
    usual = load_table(path).usual_nouns(word, role)
    nouns = load_lexicon().nouns
    return {nouns[noun]: count for noun, count in zip(usual.nouns, usual.counts, strict=True)}


@pytest.mark.parametrize("name", ["2gm-0001", "2gm.gz", "2gram.csv.zip"])
@pytest.mark.parametrize("version", BIGRAMS)
def test_every_version_of_a_bigram_file_gives_the_same_row(write, tmp_path, version, name):
    report = table_from_bigrams([write(name, BIGRAMS[version])], tmp_path / "table")
    assert report.unreadable == ()
    counts = row(tmp_path / "table", "plant")
    assert list(counts) == ["tree", "wheat"]
    assert counts["tree"] == pytest.approx(3 * counts["wheat"])


def test_counts_add_up_across_files_and_spills_to_disk(write, tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "PAIRS_IN_MEMORY", 2)
    lines = "plant_VERB trees_NOUN\t1\nplant_VERB wheat_NOUN\t2\n" * 5
    report = table_from_bigrams([write("a", lines), write("b", lines)], tmp_path / "table")
    assert report.pairs == 2
    assert list(row(tmp_path / "table", "plant").items()) == [("wheat", 20), ("tree", 10)]


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("cut.gz", gzip.compress(b"planted bombs\t9\nplanted oaks\t9\n" * 999)[:-9], "not be read"),
        ("not.zip", b"planted bombs\t9\n", "not be read"),
        ("commas", b"planted bombs\t9\nplanted oaks\t9\nplanted elms\t1,234,567\n", "Line 3"),
        ("grouped", b"planted elms\t1,234\nplanted bombs\t9\n", "Line 1"),
        ("trigrams", b"planted the bombs\t9\n", "does not begin with bigrams"),
        ("wide", "planted bombs\t9\n".encode("utf-16"), "UTF-8"),
        ("empty", b"", "does not begin with bigrams"),
    ],
)
def test_an_unreadable_file_is_reported_and_none_of_it_counts(
    write, tmp_path, monkeypatch, name, content, why
):
    monkeypatch.setattr(tally, "PAIRS_IN_MEMORY", 1)
    (tmp_path / name).write_bytes(content)
    report = table_from_bigrams([tmp_path / name, write("good", WEB_1T)], tmp_path / "table")
    [unreadable] = report.unreadable
    assert unreadable.file.name == name
    assert why in unreadable.why
    assert set(row(tmp_path / "table", "plant")) == {"tree", "wheat"}


def test_a_build_with_nothing_to_count_keeps_the_old_table(write, tmp_path):
    old = write("table", "old")
    with pytest.raises(FiguraError, match=r"no table was written\. absent: "):
        table_from_bigrams([tmp_path / "absent"], old)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(old, "old")]


def test_a_destination_that_cannot_be_written_is_explained(write):
    with pytest.raises(FiguraError, match="Choose another place"):
        table_from_bigrams([write("a", WEB_1T)], write("file", "") / "table")


def test_a_corpus_is_counted_by_its_relations(write, tmp_path):
    english = "Farmers planted a tree. " * 100 + "\nThe wheat was planted.\nThey planted it.\n"
    files = [write("en.txt.gz", english), write("pl.txt", "Rolnicy posadzili stare drzewo.")]
    report = table_from_corpus(files, tmp_path / "table")
    assert row(tmp_path / "table", "plant") == {"tree": 100, "wheat": 1}
    assert row(tmp_path / "table", "plant", Role.SUBJECT) == {"farmer": 100, "person": 1}
    assert [(left.file.name, left.why) for left in report.unreadable] == [
        ("pl.txt", "It holds no English text.")
    ]


def test_a_treebank_keeps_its_own_parses(write, tmp_path):
    assert table_from_corpus([write("ud.conllu.gz", TREEBANK)], tmp_path / "table").pairs == 3
    assert row(tmp_path / "table", "plant") == {"tree": 2}
    assert row(tmp_path / "table", "plant", Role.SUBJECT) == {"farmer": 1}
    assert row(tmp_path / "table", "fertile", Role.MODIFIED) == {"soil": 1}


@pytest.mark.parametrize(
    ("right", "wrong", "why"),
    [
        ("5\tcase", "_\t_", "Line 5 is not parsed"),
        ("5\tcase", "4\tconj", "line 5 do not lead to a root"),
        ("5\tcase", "9\tcase", "line 5 do not lead to a root"),
        ("\n\n1\tPlant", "\n1\tPlant", "Line 12 should be word 4"),
    ],
)
def test_a_broken_treebank_names_the_line(write, tmp_path, right, wrong, why):
    with pytest.raises(FiguraError, match=why):
        table_from_corpus([write("ud.conllu", TREEBANK.replace(right, wrong))], tmp_path / "table")
