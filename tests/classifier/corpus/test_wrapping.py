import json
import random
import re
import textwrap
from importlib.resources import files

import pytest

from classifier.corpus.building import build_index
from classifier.corpus.index import Corpus
from classifier.corpus.wrapping import STRETCH_LINES, unwrapped
from classifier.idioms.markers import MarkerSet

DEMO = files("annotator.demo") / "idioms.jsonl"
SENTENCES = [json.loads(line)["text"] for line in DEMO.read_text(encoding="utf-8").splitlines()]
BARE = [" ".join(re.findall(r"\w+", sentence.lower())) for sentence in SENTENCES]


def prose(seed, count=300):
    chance = random.Random(seed)
    return [" ".join(chance.choices(SENTENCES, k=chance.randint(1, 6))) for _ in range(count)]


def wrapped(paragraphs, width, gap="\n\n"):
    return gap.join(textwrap.fill(paragraph, width) for paragraph in paragraphs)


def read(text):
    warnings = {}
    found = unwrapped(enumerate(text.splitlines(), 1), warnings.setdefault)
    return [paragraph for _, paragraph in found if paragraph], " ".join(warnings)


def indexed(folder, name, text):
    (folder / name).write_text(text)
    report = build_index([folder / name], folder / f"{name}.index", "pl")
    return report, Corpus([folder / f"{name}.index"])


@pytest.mark.parametrize("width", [55, 70, 80, 100])
@pytest.mark.parametrize("count", [5, 300])
def test_wrapped_paragraphs_come_back_as_they_were(width, count):
    paragraphs = prose(width, count)
    assert read(wrapped(paragraphs, width)) == (paragraphs, "")


@pytest.mark.parametrize("kind", ["blank lines", "no blank lines", "json"])
def test_a_wrapped_corpus_has_the_snippets_and_counts_of_a_clean_one(tmp_path, kind):
    paragraphs, markers = prose(1), MarkerSet("pl", ["przysłowiowy"])
    name, text = {
        "blank lines": ("b.txt", wrapped(paragraphs, 72)),
        "no blank lines": ("b.txt", wrapped(paragraphs, 72, "\n")),
        "json": ("b.jsonl", "\n".join(json.dumps({"text": wrapped([p], 72)}) for p in paragraphs)),
    }[kind]

    def facts(report, corpus):
        snippets = [(found.text, found.marker) for found in corpus.mine(markers)]
        return report, snippets, [corpus.frequency(corpus.lemmas(each)) for each in SENTENCES]

    clean = facts(*indexed(tmp_path, "a.txt", "\n".join(paragraphs)))
    assert len(clean[1]) > 100
    assert facts(*indexed(tmp_path, name, text)) == clean


@pytest.mark.parametrize(
    "lines",
    [
        SENTENCES,
        BARE,
        [sentence.rstrip(".") for sentence in SENTENCES],
        [sentence.lower() for sentence in SENTENCES],
        [bare + "." * (place % 30 == 0) for place, bare in enumerate(BARE)],
        [bare + "." * (place % 2) for place, bare in enumerate(BARE)],
        prose(1),
    ],
    ids=["plain", "bare", "no stops", "small", "few stops", "some stops", "paragraphs"],
)
def test_a_sentence_or_a_paragraph_on_each_line_stays_so(lines):
    assert read("\n".join(lines))[0] == lines


def test_each_stretch_of_a_file_is_judged_by_itself():
    listed, paragraphs = (BARE * 4)[:STRETCH_LINES], prose(2)
    assert read("\n".join([*listed, wrapped(paragraphs, 72)]))[0] == listed + paragraphs


def test_doubtful_files_are_read_by_line_and_named_once(tmp_path):
    (folder := tmp_path / "texts").mkdir()
    for name in "a.txt", "b.txt":
        (folder / name).write_text(textwrap.fill(" ".join(BARE), 72))
    (folder / "c.txt").write_text("\n".join(SENTENCES))
    (remark,) = build_index([folder], tmp_path / "index", "pl").remarks
    assert remark.startswith("texts/a.txt:1 and 1 more: A part of it may be hard-wrapped")


def test_words_that_were_split_to_fill_a_line_are_whole_again():
    lines = [
        "Radni przez trzy lata zamiatali ten problem pod przysło-",
        "wiowy dywan. Nowa dotacja to tylko kropla w morzu po-",
        "trzeb, a nad urzędem od rana powiewa wielka flaga biało-",
        "-czerwona. Opozycja znów rzuca nam wszystkim kło\u00ad",
        "dy pod nogi.",
    ]
    (paragraph,), warning = read("\n".join(lines))
    assert {"przysłowiowy", "potrzeb,", "biało-czerwona.", "kłody"} < set(paragraph.split())
    assert "words are split" in warning
